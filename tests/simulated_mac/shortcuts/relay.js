// The process of `shortcuts` or `open`. The simulated Mac does the work; this passes it on, and ends as told.
const [socketPath, ...command] = Deno.args;

// Like the real one, a run waits for the end of its stdin.
if (command[1] === "run") await new Response(Deno.stdin.readable).bytes();
const socket = await Deno.connect({ transport: "unix", path: socketPath });
await new Blob([`${encodeURIComponent(JSON.stringify(command))}\n`]).stream()
  .pipeTo(socket.writable, { preventClose: true });
const { success, stdout, stderr } = await new Response(socket.readable).json();
if (stdout) console.log(stdout);
if (stderr) console.error(stderr.trimEnd());
Deno.exit(success ? 0 : 1);

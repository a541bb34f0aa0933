// The process of `osascript`, `shortcuts` or `open`. The simulated Mac does the work; this passes it on, and ends as told.
const [socketPath, path, ...args] = Deno.args;
const program = path.split("/").at(-1);
const write = (stream, text) => new Blob([text]).stream().pipeTo(stream, { preventClose: true });

// Like the real ones, these wait for the end of their stdin.
const stdin = program === "osascript" || args[0] === "run"
  ? await new Response(Deno.stdin.readable).text()
  : "";
const socket = await Deno.connect({ transport: "unix", path: socketPath });
await write(socket.writable, `${encodeURIComponent(JSON.stringify({ program, args, stdin }))}\n`);
const { success, stdout, stderr } = await new Response(socket.readable).json();
if (!success && !stderr) Deno.kill(Deno.pid, "SIGKILL");
await write(Deno.stdout.writable, stdout);
await write(Deno.stderr.writable, stderr);
Deno.exit(success ? 0 : 1);

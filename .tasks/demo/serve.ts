// Runs the real server, with the given options, on a simulated Mac that has a fresh sample library and has been
// through `setup`. Codex leaves out a server that takes a second to start, so the Mac is made only when a request
// needs it. Until then the server has paths through a link that is not there yet.
import { join } from "node:path";
import { parseCommandLine } from "../../lib/cli/options.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { ROOT } from "../programs.ts";

const STORE_LAG_MS = 1000;
const PATHS = {
  "--notes-dir": "notes",
  "--osascript": "osascript",
  "--data-dir": "data",
  "--shortcuts": "usr/bin/shortcuts",
  "--reminders-dir": "reminders/Stores",
  "--reminders-daemon": "reminders/reminders-daemon",
};
const OPENING = /^(initialize|server\/discover|notifications\/initialized|.*\/list)$/;

function isOpening(chunk: Uint8Array): boolean {
  try {
    return new TextDecoder().decode(chunk).trim().split("\n").every((line) =>
      OPENING.test(JSON.parse(line).method)
    );
  } catch {
    return false;
  }
}

function isServing(): boolean {
  try {
    return parseCommandLine(Deno.args).command.name === "serve";
  } catch {
    return false;
  }
}

async function serve(): Promise<number> {
  const stopped = new AbortController();
  // Before the folders exist, so that no signal can leave them behind.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, () => stopped.abort());
  }
  await using made = new AsyncDisposableStack();
  const folder = made.adopt(Deno.makeTempDirSync(), (path) => Deno.remove(path, { recursive: true }));
  const home = join(folder, "mac");
  let mac: Promise<void> | undefined;
  const makeMac = (): Promise<void> =>
    mac ??= import("./borrowed.js").then(({ createMac, installReminders }) => {
      if (made.disposed) return;
      const mac = made.use(createMac({ lagging: STORE_LAG_MS, shortcuts: { setUp: true } }));
      installReminders(mac.home);
      Deno.symlinkSync(mac.home, home);
    });

  if (!isServing()) await makeMac();
  const paths = Object.entries(PATHS).flatMap(([option, path]) => [option, join(home, path)]);
  const server = new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "--quiet",
      ...DENO_FLAGS,
      "--config",
      `${ROOT}deno.json`,
      `${ROOT}main.ts`,
      ...paths,
      ...Deno.args,
    ],
    stdin: mac ? "inherit" : "piped",
    signal: stopped.signal,
  }).spawn();
  if (!mac) {
    const held = new TransformStream<Uint8Array, Uint8Array>({
      async transform(chunk, requests): Promise<void> {
        if (mac || !isOpening(chunk)) await makeMac();
        requests.enqueue(chunk);
      },
    });
    Deno.stdin.readable.pipeThrough(held).pipeTo(server.stdin).catch(console.error);
  }
  return (await server.status).code;
}

Deno.exit(await serve());

// Runs the real server, with the given options, on a simulated Mac that has a fresh sample library
// and has been through `setup`.
import { createMac, installReminders, RUN_MAIN } from "./borrowed.js";

const STORE_LAG_MS = 1000;

async function serve(): Promise<number> {
  // Before the folder exists, so that no signal can leave it behind.
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, () => server.kill(signal));
  }
  using mac = createMac({ lagging: STORE_LAG_MS, shortcuts: { setUp: true } });
  const args = [...RUN_MAIN, ...mac.args, ...installReminders(mac.home).args, ...Deno.args];
  const server = new Deno.Command(Deno.execPath(), { args }).spawn();
  return (await server.status).code;
}

Deno.exit(await serve());

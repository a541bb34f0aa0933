import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, WITH_VIEWS } from "../support/client.ts";
import { UNPACED } from "../support/notes.ts";

/** A Mac with both apps, a server that is given `args`, and an unrestricted one on the same data folder. */
export async function openBoth(args, { notes = {}, reminders, lagging = false, ...options } = {}) {
  const mac = createMac({ library: notes, rateLimit: false, lagging, ...options });
  const world = reminders && installReminders(mac.home, { library: reminders, lagging });
  const servers = [];
  const start = async (more) => {
    const server = await connect([...mac.args, ...world?.args ?? [], ...more], {
      capabilities: WITH_VIEWS,
      osascript: new Osascript(mac.launch, UNPACED),
      ...mac.shortcuts && { launchShortcuts: mac.shortcuts.launch },
    });
    servers.push(server);
    return server;
  };
  const server = await start(args);
  return {
    ...server,
    mac,
    world,
    start,
    other: await start([]),
    names: async (tool, given) => (await server.all(tool, given)).map(({ name }) => name).sort(),
    async [Symbol.asyncDispose]() {
      await Promise.all(servers.map((each) => each.close()));
      mac[Symbol.dispose]();
    },
  };
}

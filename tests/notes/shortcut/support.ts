import { startCall } from "../../../lib/common/call.ts";
import { readSetup } from "../../../lib/notes/app/shortcut/record.ts";
import { runShortcut } from "../../../lib/notes/app/shortcut/run.ts";
import { ShortcutsApp } from "../../../lib/notes/app/shortcut/shortcuts_app.ts";
import { runProgram } from "../../../lib/system/process.ts";
import { createMac } from "../../simulated_mac/mac.ts";

export const NEVER = new AbortController().signal;
export const GROCERIES = {
  title: "Groceries",
  lines: [{ done: true, text: "Rye bread" }, { done: false, text: "Eggs" }],
};
export const note = { title: "Groceries", phrase: "Rye bread" };

/** A Mac that has been through setup, with the product's `app` and `run`. No process starts unless asked for. */
export function macWith({ notes = [GROCERIES], accounts, lagging, processes, ...shortcuts } = {}) {
  const mac = createMac({ library: { notes, accounts }, lagging, shortcuts: { setUp: true, ...shortcuts } });
  const app = new ShortcutsApp(
    mac.shortcuts.path,
    processes ? runProgram : mac.shortcuts.launch,
    "the-server setup",
  );
  async function run(request, overrides = {}) {
    using call = startCall({ now: Temporal.Now.zonedDateTimeISO(), limitMs: 120_000 });
    const { copy } = await readSetup(app, mac.dataDir, NEVER);
    return await runShortcut(app, copy, request, { ...call, ...overrides });
  }
  return Object.assign(mac, { app, run, outcome: async (request) => (await run(request)).outcome });
}

/**
 * Adds Reminders to a simulated Mac.
 *
 *   using mac = createMac();
 *   const reminders = installReminders(mac.home, { access: "denied" });
 *   await using server = await connect([...mac.args, ...reminders.args]);
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sample from "../../../fixtures/reminders/library.json" with { type: "json" };
import { LIVE_FILE, openDatabase, saveDatabase } from "./database.ts";
import { picturePath } from "./pictures.ts";
import { folderIn, loadState, saveState, stateOf, subtasksOf } from "./state.ts";
import { userOf } from "./user.ts";

const TYPESCRIPT_DAEMON = [
  Deno.execPath(),
  ...["run", "-A", "--no-config", "--no-lock", fileURLToPath(new URL("daemon.ts", import.meta.url))],
];

export function installReminders(home, {
  /** A spec, as in state.ts. */
  library = sample,
  /** What its dates are relative to. */
  now = Temporal.Now.zonedDateTimeISO(),
  /**
   * "granted" or "denied"; a prompt: "will_grant", "will_deny", "unanswered"; or a refusal without one:
   * "never_prompts", or "only_undisclaimed", where the app that started the server has access.
   */
  access = "granted",
  /** "readable", "missing", "garbage", or "forbidden" (which does not stop root). */
  database = "readable",
  /** The macOS release: 13, 14 (sections), 15 (Recently Deleted), 26 (urgent) or 27 (ReminderKit tells a section). */
  generation = 26,
  /** The database changes only on `flush()`. What the Swift daemon writes always waits for that. */
  lagging = false,
  withoutReminderKit = false,
  /**
   * "working"; "crashes_before_save", "crashes_in_save" or "crashes_after_save"; "unreachable", where every
   * fetch fails; or a save that reports success and "saves_nothing", or "deletes" what it touched.
   */
  reminderKit = "working",
  /** Classes and selectors that ReminderKit lacks, such as "setFlagged:". */
  withoutSelectors = [],
  /** What every account lacks: any of CAPABILITIES in state.ts. */
  withoutCapabilities = [],
  /** The command that runs the daemon, and its further environment. */
  daemon = TYPESCRIPT_DAEMON,
  env = {},
  /** Keeps what the daemons are sent, for `requests()`. */
  logsRequests = false,
} = {}) {
  const folder = folderIn(home);
  const storesDir = join(folder, "Stores");
  const daemonPath = join(folder, "reminders-daemon");
  const livePath = join(storesDir, LIVE_FILE);
  Deno.mkdirSync(storesDir, { recursive: true });

  const state = { ...stateOf(library, now), access, generation, withoutReminderKit };
  Object.assign(state, { reminderKit, withoutSelectors, withoutCapabilities });
  state.lagging = lagging || database !== "readable";
  saveState(folder, state);
  if (database !== "missing") {
    openDatabase(join(storesDir, "Data-local.sqlite"), generation).close();
    if (state.lagging) saveDatabase(storesDir, state);
  }
  if (database === "garbage") Deno.writeTextFileSync(livePath, "This is no database. ".repeat(100));
  if (database === "forbidden") Deno.chmodSync(livePath, 0);

  const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
  const variables = Object.entries({ ...env, SIMULATED_REMINDERS: folder }).map((pair) => pair.join("="));
  const pidsPath = join(folder, "pids");
  const requestsPath = join(folder, "requests");
  const tee = logsRequests ? `tee -a ${quote(requestsPath)} | ` : "";
  const launcher = `#!/bin/sh\necho $$ >> ${quote(pidsPath)}\n${tee}exec env ${
    [...variables, ...daemon].map(quote).join(" ")
  }\n`;
  Deno.writeTextFileSync(daemonPath, launcher, { mode: 0o755 });

  function edit(change) {
    const current = loadState(folder);
    change(current);
    saveState(folder, current);
  }

  return {
    args: ["--reminders-dir", storesDir, "--reminders-daemon", daemonPath],
    folder,
    storesDir,
    livePath,
    daemonPath,
    /** The library's true state, as a copy. */
    state: () => loadState(folder),
    reminder: (title) => loadState(folder).reminders.find((reminder) => reminder.title === title),
    /** The titles, in the app's order. The parent is named by its id or its title. */
    subtasks(name) {
      const current = loadState(folder);
      const parent = current.reminders.find(({ id, title }) => id === name || title === name);
      return subtasksOf(current, parent).map(({ title }) => title);
    },
    /** Where the picture of this file name is kept, to remove or damage it. */
    pictureFile: (name) => picturePath(storesDir, name),
    /** A change made in the app, or on another device. */
    edit,
    user: userOf(edit),
    flush: () => saveDatabase(storesDir, loadState(folder)),
    /**
     * Once, at "fetch", before a "commit" or when "committed": "crash", "hang", "garbage" or "error". The
     * TypeScript daemon can let that step pass `skip` times first.
     */
    fault: (step, kind, skip = 0) =>
      Deno.writeTextFileSync(join(folder, `fault-${step}`), "-".repeat(skip) + kind),
    hasStruck: (step) => !existsSync(join(folder, `fault-${step}`)),
    /** The `op` of each. */
    requests: () => Deno.readTextFileSync(requestsPath).trim().split("\n").map((line) => JSON.parse(line).op),
    /** Of every daemon that was started. */
    pids: () => existsSync(pidsPath) ? Deno.readTextFileSync(pidsPath).trim().split("\n").map(Number) : [],
  };
}

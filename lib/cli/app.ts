import { LIMITS } from "../common/limits.ts";
import { History } from "../history/history.ts";
import type { Toolbox } from "../mcp/dispatch.ts";
import { bind } from "../mcp/tool.ts";
import { ShortcutsApp, SYSTEM_SHORTCUTS } from "../notes/app/shortcut/shortcuts_app.ts";
import type { Notes } from "../notes/notes.ts";
import type { Reminders } from "../reminders/reminders.ts";
import { launchProgram, Osascript, SAFE_PACE } from "../system/osascript.ts";
import { runProgram } from "../system/process.ts";
import { doctorTool } from "../tools/doctor.ts";
import { historyTools } from "../tools/history.ts";
import { notesFolderTools } from "../tools/notes_folders.ts";
import { notesReadTools } from "../tools/notes_read.ts";
import { notesWriteTools } from "../tools/notes_write.ts";
import { noteTitles, PROMPTS } from "../tools/prompts.ts";
import { remindersBulkTools } from "../tools/reminders_bulk.ts";
import { remindersListTools } from "../tools/reminders_lists.ts";
import { remindersReadTools } from "../tools/reminders_read.ts";
import { remindersSavedTools } from "../tools/reminders_saved.ts";
import { remindersShowTool } from "../tools/reminders_show.ts";
import { remindersWriteTools } from "../tools/reminders_write.ts";
import { setupCommand } from "./config.ts";
import type { Options } from "./options.ts";
import { recoveringFirst } from "./recovery.ts";
import { toolSet } from "./tool_set.ts";

/** What the server takes from the machine it runs on. */
export interface Host {
  now(): Temporal.ZonedDateTime;
  limitMs: number;
  /** False where the process ends with its one call. */
  isLasting: boolean;
  /** Where writes are recorded, if not in the data folder. */
  historyDir?: string;
  osascript: Osascript;
  /** Starts `shortcuts` and the programs around it. */
  launchShortcuts: typeof runProgram;
}

export interface App {
  toolbox: Toolbox;
  readNotes: Notes["read"];
  close(): Promise<void>;
}

export function realHost(options: Options): Host {
  const program = options.osascript ?? "/usr/bin/osascript";
  return {
    now: localNow,
    limitMs: LIMITS.callMs,
    isLasting: true,
    osascript: new Osascript(
      launchProgram(program),
      SAFE_PACE,
      program,
    ),
    launchShortcuts: runProgram,
  };
}

/** The present moment, in the time zone that the Mac has now. A `TZ` in the environment wins. */
function localNow(): Temporal.ZonedDateTime {
  // V8 keeps the zone that it found at the start. Deno has it look again, for Temporal, Date and Intl alike,
  // whenever TZ is set or deleted, even if there was none to delete.
  if (!Deno.env.get("TZ")) Deno.env.delete("TZ");
  return Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(Temporal.Now.timeZoneId());
}

/** Nothing for a backup, whose ids mean nothing, or something else, to the Notes.app of this Mac. */
export function notesAppOf({ notesDir, osascript }: Options, host: Host): Osascript | undefined {
  return notesDir && !osascript ? undefined : host.osascript;
}

/** Nothing if Shortcuts is switched off. A backup's titles would find other notes on this Mac. */
export function shortcutsOf(options: Options, host: Host): ShortcutsApp | undefined {
  const path = options.shortcuts ?? (options.notesDir ? "off" : SYSTEM_SHORTCUTS);
  return path === "off" ? undefined : new ShortcutsApp(path, host.launchShortcuts, setupCommand(options));
}

/** Wires the tools to the two apps. Each app's code is loaded by the first call that needs it. */
export function createApp(options: Options, host: Host): App {
  const { now, limitMs, osascript } = host;
  const history = new History(host.historyDir ?? options.dataDir, host.isLasting);
  let notes: Promise<Notes> | undefined;
  let reminders: Promise<Reminders> | undefined;
  const loadNotes = (): Promise<Notes> =>
    notes ??= import("../notes/notes.ts").then(({ Notes }) =>
      new Notes({
        storeDir: options.notesDir,
        dataDir: options.dataDir,
        history,
        osascript: notesAppOf(options, host),
        shortcuts: shortcutsOf(options, host),
        excludeFolders: options.excludeFolders,
        attachFrom: options.attachFrom,
        remindersDir: options.remindersDir,
      })
    );
  const loadReminders = (): Promise<Reminders> =>
    reminders ??= import("../reminders/reminders.ts").then(({ Reminders }) =>
      new Reminders({
        storesDir: options.remindersDir,
        dataDir: options.dataDir,
        excludeLists: options.excludeLists,
        history,
        daemonPath: options.remindersDaemon,
        osascript,
      })
    );
  const readNotes: Notes["read"] = async (call, work) => (await loadNotes()).read(call, work);
  const apps = new Map<string, () => Promise<Notes | Reminders>>();
  if (options.tools !== "reminders") apps.set("notes", loadNotes);
  if (options.tools !== "notes") apps.set("reminders", loadReminders);

  const tools = [
    ...bind(notesReadTools, readNotes),
    ...bind(
      [...notesWriteTools, ...notesFolderTools],
      async (call, work) => (await loadNotes()).write(call, work),
    ),
    ...bind(
      [...remindersReadTools, remindersShowTool(!options.readOnly)],
      async (call, work) => (await loadReminders()).read(call, work),
    ),
    ...bind(
      [...remindersWriteTools, ...remindersBulkTools, ...remindersListTools],
      async (call, work) => (await loadReminders()).write(call, work),
    ),
    ...bind(remindersSavedTools, async (call, work) => (await loadReminders()).save(call, work)),
    ...bind(historyTools, (call, work) => work({ call, history, apps })),
    ...bind([doctorTool], async (call, work) => {
      const loaded = await Promise.all(apps.values().map((load) => load()));
      return work((await Promise.all(loaded.map((app) => app.check(call)))).flat());
    }),
  ];
  return {
    toolbox: {
      ...toolSet(recoveringFirst(tools, options, loadNotes), options),
      prompts: PROMPTS,
      noteTitles: { ...noteTitles, invoke: (args, call) => noteTitles.invoke(args, call, readNotes) },
      now,
      limitMs,
      previews: new Map(),
    },
    readNotes,
    async close() {
      (await notes)?.close();
      await (await reminders)?.close();
    },
  };
}

/**
 * A simulated Mac, in a temporary folder: Notes.app with its store, and an osascript that drives it.
 *
 *   using mac = createMac({ library: { notes: ["Plan\nA line"] }, lagging: true });
 *   await using server = await connect(mac.args);     // starts no process, and skips every wait
 *   mac.fault({ on: "move", error: -1728, after: true });
 *   mac.user.edit("Plan", ["Plan", "Another line"]);  // see notes/user.ts
 *
 * It lives in this process, so never wait for its osascript synchronously. A script that uses a form not known to
 * work on a Mac is stopped, whatever it catches, and disposing of the Mac then throws.
 */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sharedFolder } from "../../lib/system/shared_queue.ts";
import { resetClock } from "../support/clock.ts";
import { tempDir } from "../support/temp.ts";
import { NotesApp } from "./notes/app.ts";
import { plainText, titleOf } from "./notes/content.ts";
import { Library } from "./notes/library.ts";
import { notesApplication, notesWidget } from "./notes/scripting.ts";
import { sampleLibrary, Store } from "./notes/store.ts";
import { userOf } from "./notes/user.ts";
import { endIdleThreads } from "./osascript/engines.ts";
import { Osascript } from "./osascript/osascript.ts";
import { unlisted } from "./osascript/specifier.ts";
import { openRelay } from "./relay.ts";
import { remindersApplication } from "./reminders/app.ts";
import { folderIn } from "./reminders/state.ts";
import { finishSetup } from "./shortcuts/set_up.ts";
import { Shortcuts } from "./shortcuts/shortcuts.ts";
import { withDefaults } from "./with_defaults.ts";

export { hasJsc } from "./osascript/engines.ts";

const DEFAULTS = {
  /** A spec, as in notes/store.ts; by default the sample library. */
  library: undefined,
  /** True: the store changes only on `flush()`. A number: that many milliseconds late. */
  lagging: false,
  /** "jsc" runs scripts under JavaScriptCore, as osascript does. */
  engine: "v8",
  /** A seed: scripts that run at the same time take turns, command by command. By default each runs whole. */
  interleave: undefined,
  /** More than 40 runs in 10 s break Notes until `restartNotes()`. */
  rateLimit: true,
  /** A script that changes a note within 4 s of a shortcut hangs, and jams that note until `restartNotes()`. */
  jams: true,
  /** The step of the user's default text size: 0, 1 or 2. */
  textSize: 1,
  /** A name or type; by default the first. */
  defaultAccount: undefined,
  /** The container of a note trashed since launch cannot be read. */
  unreadableTrash: true,
  /** An error number, such as -1728 or -10000, with which `container` fails for every live note. */
  containerError: undefined,
  /** What a script's move into the trash does: "works", "fails" or "ignored". */
  trashMove: "works",
  /** Not established either way: whether scripts see an empty trash, and whether a written body ends in a newline. */
  hidesEmptyTrash: false,
  finalNewline: false,
  /** Whether Notes is open at first. Any event starts it, and `quitNotes()` ends it. */
  running: true,
  /** Scripts take as long as others have measured: see osascript/osascript.ts. */
  measuredCosts: false,
  /** Not established either way: whether an edit reorders the notes in a column, and whether a smart folder lists
   * any (here, all of its account). */
  newestFirst: false,
  smartFoldersList: false,
  /** As after the user has typed the password: locked notes give their text. */
  locksOpen: false,
  /** Gives the Mac Shortcuts, as `mac.shortcuts`: `{macOS: 26, setUp: true}`. See shortcuts/options.ts. */
  shortcuts: undefined,
  now: () => Date.now(),
};

/** Each Mac that is open, by the path of its osascript. */
export const openMacs = new Map();

export function createMac(given = {}) {
  if (openMacs.size === 0) resetClock();
  const options = withDefaults(DEFAULTS, given);
  const library = new Library(options.library ?? sampleLibrary());
  const app = new NotesApp(library, options);
  const dir = tempDir();
  const home = dir.path;
  const notesDir = join(home, "notes");
  const dataDir = join(home, "data");
  const store = new Store(notesDir, library);
  const closed = new AbortController();
  let lag;

  function flush() {
    clearTimeout(lag);
    lag = undefined;
    store.save();
  }

  function saveInTime() {
    if (closed.signal.aborted || mac.lagging === true) return;
    if (mac.lagging) lag ??= setTimeout(flush, mac.lagging);
    else flush();
  }

  function open(name) {
    if (name === "com.apple.Notes") return notesApplication(app);
    if (name === "com.apple.reminders") return remindersApplication(home);
    return name === "Notes" ? notesWidget() : unlisted(`Application("${name}")`);
  }

  const osascript = new Osascript({
    ...options,
    open,
    afterRun: saveInTime,
    startNotes: () => app.isRunning = true,
  });
  const launch = (source, kill = closed.signal) =>
    osascript.launch(source, AbortSignal.any([kill, closed.signal]));
  const relay = openRelay(({ program, args, stdin }, kill) => {
    if (program !== "osascript") return shortcuts.launch(program, args, { kill });
    if (args.join(" ") === "-l JavaScript -") return launch(stdin, kill);
    return { success: false, stdout: "", stderr: "usage: osascript -l JavaScript -\n" };
  });
  const executable = join(home, "osascript");
  Deno.writeTextFileSync(executable, `#!/bin/sh\n${relay.exec}`, { mode: 0o755 });
  function afterWrite(noteId) {
    app.isRunning = true;
    osascript.shortcutWrote(noteId);
    saveInTime();
  }
  // What servers share lies outside the Mac's folder, and must go with it.
  const shared = [];
  for (const path of [notesDir, executable, join(folderIn(home), "reminders-daemon")]) {
    sharedFolder(path).then((folder) => shared.push(folder));
  }
  const { violations } = osascript;
  const shortcuts = options.shortcuts &&
    new Shortcuts(
      { app, home, relay, violations, afterWrite, closed: closed.signal },
      options.shortcuts,
    );
  if (shortcuts?.setUp) finishSetup(shortcuts, dataDir);

  const mac = {
    home,
    notesDir,
    dataDir,
    osascript: executable,
    args: ["--notes-dir", notesDir, "--osascript", executable, "--data-dir", dataDir]
      .concat(shortcuts ? ["--shortcuts", shortcuts.path] : []),
    /** Named on the command line of each of its running programs. */
    socket: relay.path,
    shortcuts,
    launch,
    lagging: options.lagging,
    flush,
    checkpoint: () => store.checkpoint(),
    library,
    user: userOf(app, saveInTime),
    /** Selects these notes in Notes' window. */
    select: (...refs) => void (app.selection = refs.map((ref) => library.note(ref))),

    /** The app's true state, as copies. What is gone for good is there too, with `erased` or `deleted`. */
    notes: () => library.notes.map((note) => noteView(library, note)),
    folders: () => library.folders.map((folder) => folderView(library, folder)),
    note: (ref) => noteView(library, library.note(ref)),
    folder: (ref, account) => folderView(library, library.folder(ref, account)),
    state: () => ({ notes: mac.notes(), folders: mac.folders() }),

    /** Each run: `{source, commands, waitedMs}`. A command is `{app, name, target, changes}`, with `column` if it reads one. */
    runs: osascript.runs,
    /** The commands sent to change something, whether or not they did. */
    changes: () => osascript.runs.flatMap(({ commands }) => commands.filter(({ changes }) => changes)),
    violations,

    /** Sets a fault, and returns the function that lifts it. */
    fault(spec) {
      const fault = withDefaults(FAULT, spec);
      osascript.faults.push(fault);
      return () => void (fault.times = 0);
    },
    refuseAutomation: (name = "Notes") => mac.fault({ app: name, error: -1743, times: Infinity }),
    leavePromptUnanswered: (name = "Notes") => mac.fault({ app: name, hang: true, times: Infinity }),
    /** With `interleave`: `const letGo = await mac.hold("set body")` stops the next script just before that. */
    hold: (on) => osascript.hold(on),
    clearFaults: () => void osascript.faults.splice(0),
    slow: (msPerCommand) => void (osascript.msPerCommand = msPerCommand),
    setTextSize: (step) => void (app.textSize = step),
    isNotesRunning: () => app.isRunning,
    openNotes: () => void (app.isRunning = true),
    quitNotes() {
      mac.restartNotes();
      app.isRunning = false;
    },
    restartNotes() {
      app.restart();
      osascript.restartNotes();
      flush();
    },

    [Symbol.dispose]() {
      closed.abort();
      clearTimeout(lag);
      relay.close();
      openMacs.delete(executable);
      if (openMacs.size === 0) resetClock();
      endIdleThreads();
      store.close();
      for (const folder of shared) rmSync(folder, { recursive: true, force: true });
      dir[Symbol.dispose]();
      if (osascript.violations.length > 0) throw osascript.violations[0];
    },
  };
  openMacs.set(executable, mac);
  return mac;
}

const FAULT = {
  /**
   * The command: "make note", "make folder", "set body", "set name", "move note", "delete note", "delete folder",
   * "get plaintext" and so on; or its first word; or "change" for any that changes something. By default, any.
   */
  on: undefined,
  /** "Notes" or "Reminders". */
  app: undefined,
  /** The id of the note or folder; for "make", of where it is made. */
  target: undefined,
  /** True for only those that read a column. With `meanwhile`, the library changes between two columns. */
  column: undefined,
  /** How many matching commands pass first, and how many it then strikes. */
  skip: 0,
  times: 1,
  /** Whether it strikes after the command has had its effect. */
  after: false,
  /** What happens: an error number, a hang, a crash, nothing at all (`ignore`), or a function such as a user's edit. */
  error: undefined,
  hang: false,
  /** A hang in which the test clock runs on until the call gives up. */
  timeOut: false,
  crash: false,
  ignore: false,
  meanwhile: undefined,
};

function noteView(library, note) {
  const folder = library.folderOf(note);
  const paragraphs = note.formerParagraphs ?? note.paragraphs;
  return {
    id: note.id,
    identifier: note.identifier,
    name: note.name ?? titleOf(paragraphs),
    text: plainText(paragraphs),
    paragraphs: structuredClone(paragraphs),
    folder: library.pathOf(folder),
    folderId: folder.id,
    account: library.accountOf(note).name,
    created: note.created,
    modified: note.modified,
    pinned: Boolean(note.pinned),
    locked: Boolean(note.locked),
    trashed: folder.role === "trash" && !note.marked,
    erased: Boolean(note.marked),
  };
}

function folderView(library, folder) {
  const { id, identifier, name, role, smart, marked } = folder;
  const account = library.accountOf(folder).name;
  return {
    id,
    identifier,
    name,
    path: library.pathOf(folder),
    account,
    role,
    smart: Boolean(smart),
    deleted: Boolean(marked),
  };
}

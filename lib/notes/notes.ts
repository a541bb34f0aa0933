import { join } from "node:path";
import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import { asToolError, ToolError } from "../common/errors.ts";
import type { Reply } from "../common/replies.ts";
import type { Present, RecordedApp, Undoer } from "../history/app.ts";
import { type History, unknownItems } from "../history/history.ts";
import type { Journal as HistoryJournal } from "../history/journal.ts";
import { UndoMemory } from "../history/memory.ts";
import type { Osascript } from "../system/osascript.ts";
import { sharedFolder, SharedQueue } from "../system/shared_queue.ts";
import { NotesApp } from "./app/app.ts";
import { CoolDown } from "./app/cool_down.ts";
import { Shortcut } from "./app/shortcut/shortcut.ts";
import type { ShortcutsApp } from "./app/shortcut/shortcuts_app.ts";
import type { ReadContext, WriteContext } from "./context.ts";
import { formatWritten } from "./format/written.ts";
import { Libraries, type Opened, USUAL_STORE_DIR } from "./library/libraries.ts";
import type { Library } from "./library/library.ts";
import { noteWithId } from "./library/lookup.ts";
import { Revisions } from "./library/revisions.ts";
import { isMailId } from "./model.ts";
import { checkNotes } from "./read/checks.ts";
import { FileTexts } from "./search/files.ts";
import { presentIn } from "./undo/present.ts";
import type { NotesJournal } from "./write/journal.ts";
import type { OldText } from "./write/record.ts";
import { readRefills } from "./write/refills.ts";
import type { Change, Written } from "./written.ts";

const BUSY = "The Notes store is changing too fast to copy, as during a sync";

export interface NotesSettings {
  storeDir?: string;
  dataDir: string;
  history: History;
  /** Absent when the store is not this Mac's own. */
  osascript?: Osascript;
  /** Absent when it is switched off. */
  shortcuts?: ShortcutsApp;
  excludeFolders?: string[];
  attachFrom?: string[];
  /** Nothing is attached from there. */
  remindersDir?: string;
}

/** Held during each write to Notes, by every server and by `setup`. */
export function writeLock(storeDir: string = USUAL_STORE_DIR): SharedQueue {
  return new SharedQueue(storeDir, "notes");
}

/** Holds what outlives a call, and hands each call its context. */
export class Notes implements RecordedApp {
  readonly #app: NotesApp;
  readonly #libraries: Libraries;
  readonly #lock: SharedQueue;
  readonly #memory: UndoMemory<OldText>;
  readonly #revisions = new Revisions();
  readonly #files = new FileTexts();

  constructor(private readonly settings: NotesSettings) {
    this.#app = new NotesApp(settings.osascript);
    this.#memory = new UndoMemory(settings.history.isLasting);
    // Locking a note gives it a new id, so text is kept only for the notes that are still there.
    this.#libraries = new Libraries(settings, (library) => {
      this.#memory.forget(({ id }) => noteWithId(library, id)?.locked !== false);
      this.#files.keepOnly(library);
    });
    this.#lock = writeLock(settings.storeDir);
  }

  async read<Result>(call: Call, work: (context: ReadContext) => Promise<Result>): Promise<Result> {
    // An export must be whole, so it takes nothing from Notes.app.
    const isExport = call.tool === "export";
    const { library, isStale, warnings, unaskedMail } = await this.#libraries
      [isExport ? "openStored" : "openAny"](call);
    const context = { ...this.#context(call, library), library, unaskedMail };
    context.warn(...warnings);
    if (isExport && (library.withMail || unaskedMail)) {
      context.warn("The notes of mail accounts, such as Gmail, are left out.");
    }
    if (isStale) context.warn(`${BUSY}, so this shows it as it was a little earlier.`);
    try {
      return await work(context);
    } catch (error) {
      throw unaskedMail && error instanceof ToolError && error.code === "not_found"
        ? error.adding(unaskedMail)
        : error;
    }
  }

  /** A write reads, decides and saves without another write, of any server, in between. */
  write(call: Call, work: (context: WriteContext) => Promise<Written>): Promise<Reply> {
    this.#app.requireInUse();
    return this.#lock.run(call, (lockDir) =>
      this.settings.history.write(call, "notes", async (journal) => {
        const opening = this.#libraries.openStored(call);
        const before = await opening.then(currentOnly).catch((error) => this.#doWithout(error));
        const context = await this.#writeContext(call, before, lockDir, journal);
        if (!(before instanceof ToolError)) context.warn(...(await opening).warnings);
        const written = await work(context);
        const unknown = unknownItems(written.kind === "bulk" ? written.steps : undefined);
        if (unknown.length > 0) {
          // What the step was to do can still be taken back, wherever it was done.
          const expected = new Map(journal.expected.map((item) => [item.id, item]));
          await journal.did(
            unknown.map((item) =>
              expected.get(item.id) ?? { ...context.journal.items.get(item.id), ...item }
            ),
          );
        }
        if (written.kind === "note" && isMailId(written.note.id)) this.#libraries.askAgain();
        // The write has been made by now, so a store that has just become unreadable is no failure.
        const after = await this.#libraries.openStored(call, placedIn(context.journal.changes)).then(
          ({ library }) => library,
          (error) => before instanceof ToolError ? asToolError(error) : context.libraryWithWrites(),
        );
        if (!(after instanceof ToolError)) context.journal.checkAgainst(after);
        return formatWritten(context, written, after);
      }));
  }

  /** Sees to the refills that were cut short, and returns what the caller must hear. It never fails the call. */
  async recover(call: Call, mayWrite: boolean): Promise<string[]> {
    const { storeDir = USUAL_STORE_DIR, dataDir, history } = this.settings;
    if (!this.#app.isInUse) return [];
    const sharedDir = await sharedFolder(storeDir).then(
      (dir) => join(dir, "notes", "shared"),
      () => undefined,
    );
    if ((await readRefills({ dataDir, sharedDir })).length === 0) return [];
    const { recoverRefills } = await import("./write/recovery.ts");
    const messages: string[] = [];
    // Whoever holds the lock for longer is probably still making that refill.
    const briefly = { ...call, stopping: AbortSignal.any([call.stopping, AbortSignal.timeout(1_000)]) };
    await this.#lock.run(briefly, (lockDir) => {
      const work = async (journal?: HistoryJournal): Promise<Reply> => {
        const opened = await this.#libraries.openStored(call).then(currentOnly).catch(asToolError);
        messages.push(
          ...await recoverRefills(await this.#writeContext(call, opened, lockDir, journal), mayWrite),
        );
        return {};
      };
      return mayWrite ? history.write({ ...call, tool: "notes_update" }, "notes", work) : work();
    }).catch(asToolError);
    return messages;
  }

  async present(call: Call): Promise<Present> {
    const opened = await this.#libraries.open(call).catch((error) => this.#doWithout(error));
    const { library, warnings } = opened instanceof ToolError ? { library: opened, warnings: [] } : opened;
    const present = presentIn(library, await this.settings.history.records(), this.#memory);
    return { ...present, warnings: [...present.warnings, ...warnings] };
  }

  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T> {
    this.#app.requireInUse();
    return this.#lock.run(call, async (lockDir) => {
      const { undoItems } = await import("./undo/undo.ts");
      const open = async () =>
        this.#writeContext(call, currentOnly(await this.#libraries.openStored(call)), lockDir);
      const [records, memory] = [await this.settings.history.records(), this.#memory];
      const { isHidden } = presentIn((await open()).library, records, memory);
      return work({
        isHidden,
        undo: (items, record) => undoItems({ call, open, records, memory, record }, items),
      });
    });
  }

  check(call: Call): Promise<Check[]> {
    return checkNotes(this.#libraries, this.#app, this.settings, call);
  }

  close(): void {
    this.#files.close();
    this.#libraries.close();
  }

  /** Some work needs no library, but only a library tells what is hidden. */
  #doWithout(error: unknown): ToolError {
    if (this.#libraries.hidesFolders) throw error;
    return asToolError(error);
  }

  #context(call: Call, library: Library | undefined, coolDown?: CoolDown): Omit<ReadContext, "library"> {
    const { shortcuts, dataDir, history } = this.settings;
    const warnings: string[] = [];
    let shortcut: Promise<Shortcut> | undefined;
    return {
      call,
      app: this.#app.forCall(library?.hidden?.forScript(), coolDown),
      shortcut: () => shortcut ??= Shortcut.open(shortcuts, dataDir, call),
      revisions: this.#revisions,
      files: this.#files,
      history,
      warnings,
      warn: (...said) => void warnings.push(...new Set(said).difference(new Set(warnings))),
    };
  }

  async #writeContext(
    call: Call,
    opened: Library | ToolError,
    lockDir: string,
    journal?: HistoryJournal,
  ): Promise<WriteContext & { journal: NotesJournal }> {
    const { NotesJournal } = await import("./write/journal.ts");
    const { storeDir, dataDir, remindersDir, attachFrom = [] } = this.settings;
    // The lock's own folder cannot be locked again to replace a file in it.
    const [libraries, coolDown, sharedDir] = [
      this.#libraries,
      new CoolDown(lockDir),
      join(lockDir, "shared"),
    ];
    const library = opened instanceof ToolError ? undefined : opened;
    const context = this.#context(call, library, coolDown);
    let latest = library;
    return {
      ...context,
      journal: new NotesJournal(
        context,
        library,
        libraries.pending,
        journal && { journal, memory: this.#memory },
      ),
      // Opening drops the pending writes that the store has caught up with, so the old snapshot must go too.
      reopen: async () => latest = (await this.#libraries.openStored(call)).library,
      coolDown,
      sharedDir,
      dataDir,
      attachable: { from: attachFrom, never: [storeDir, remindersDir, dataDir].flatMap((dir) => dir ?? []) },
      libraryWithWrites(): Library {
        if (opened instanceof ToolError) throw opened;
        return libraries.withWrites(latest ?? opened);
      },
      get library(): Library {
        if (opened instanceof ToolError) throw opened;
        return opened;
      },
    };
  }
}

function currentOnly({ library, isStale }: Opened): Library {
  if (isStale) throw new ToolError("unavailable", `${BUSY}. Try again in a moment.`);
  return library;
}

/** Whichever of these is in the trash came from a visible folder, which history does not know yet. */
function placedIn(changes: readonly Change[]): string[] {
  return changes.flatMap((change) => change.kind === "move" ? change.note.id : []);
}

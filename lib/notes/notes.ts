import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import { asToolError, ToolError } from "../common/errors.ts";
import { Exclusions } from "../common/exclusions.ts";
import type { Reply } from "../common/replies.ts";
import type { Present, RecordedApp, Undoer } from "../history/app.ts";
import { type History, unknownItems } from "../history/history.ts";
import { UndoMemory } from "../history/memory.ts";
import type { Osascript } from "../system/osascript.ts";
import { SharedQueue } from "../system/shared_queue.ts";
import { NotesApp } from "./app/app.ts";
import { Shortcut } from "./app/shortcut/shortcut.ts";
import type { ShortcutsApp } from "./app/shortcut/shortcuts_app.ts";
import type { ReadContext, WriteContext } from "./context.ts";
import { formatWritten } from "./format/written.ts";
import type { Library } from "./library/library.ts";
import { noteWithId } from "./library/lookup.ts";
import { Revisions } from "./library/revisions.ts";
import { LibrarySource } from "./library/source.ts";
import { checkNotes } from "./read/checks.ts";
import { storeSnapshots, USUAL_STORE_DIR } from "./store/store.ts";
import { presentIn } from "./undo/look.ts";
import { isIrreversiblePreview, itemsOf, type Kept } from "./undo/record.ts";
import { PartlyWritten, type Written } from "./written.ts";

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
  readonly #exclusions: Exclusions;
  readonly #source: LibrarySource;
  readonly #lock: SharedQueue;
  readonly #memory: UndoMemory<Kept>;
  readonly #revisions = new Revisions();

  constructor(private readonly settings: NotesSettings) {
    const { storeDir, osascript } = settings;
    this.#app = new NotesApp(osascript);
    this.#exclusions = new Exclusions("folder", settings.excludeFolders);
    this.#memory = new UndoMemory(settings.history.isLasting);
    // Locking a note gives it a new id, so text is kept only for the notes that are still there.
    this.#source = new LibrarySource(
      storeSnapshots(storeDir),
      this.#exclusions,
      settings.history,
      (library) => this.#memory.forget(({ id }) => noteWithId(library, id)?.locked !== false),
    );
    this.#lock = writeLock(storeDir);
  }

  async read<Result>(call: Call, work: (context: ReadContext) => Promise<Result>): Promise<Result> {
    const { library, isStale } = await this.#source.open(call);
    const context = this.#context(call, library);
    if (isStale) context.warn(`${BUSY}, so this shows it as it was a little earlier.`);
    return work(context);
  }

  /** A write reads, decides and saves without another write, of any server, in between. */
  write(call: Call, work: (context: WriteContext) => Promise<Written>): Promise<Reply> {
    this.#app.requireInUse();
    const { history } = this.settings;
    return this.#lock.run(call, () =>
      history.write(call, "notes", async (journal) => {
        const before = await this.#source.open(call).then(currentOnly).catch((error) =>
          this.#doWithout(error)
        );
        const context = this.#context(call, before);
        const written = await work(context).catch(async (error) => {
          if (error instanceof PartlyWritten) {
            await journal.did(itemsOf(error.changes, { before: ifRead(before) }, this.#memory));
          }
          throw error;
        });
        // The write has been made by now, so a store that has just become unreadable is no failure.
        const after = await this.#source.open(call, movedIn(written)).then(
          ({ library }) => library,
          (error) => before instanceof ToolError ? asToolError(error) : this.#source.over(before.store),
        );
        const usedShortcut = written.changes.some(({ kind }) => kind === "tags" || kind === "pin");
        const shortcut = usedShortcut ? await context.shortcut() : undefined;
        await journal.did([
          ...itemsOf(
            written.changes,
            { before: ifRead(before), after: ifRead(after), shortcut },
            this.#memory,
          ),
          ...unknownItems(written.kind === "bulk" ? written.steps : undefined),
        ]);
        const reply = formatWritten(context, written, after);
        return isIrreversiblePreview(written, history.isLasting) ? { ...reply, irreversible: true } : reply;
      }));
  }

  async present(call: Call): Promise<Present> {
    const library = await this.#source.open(call).then(
      ({ library }) => library,
      (error) => this.#doWithout(error),
    );
    return presentIn(library, await this.settings.history.records(), this.#memory);
  }

  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T> {
    this.#app.requireInUse();
    return this.#lock.run(call, async () => {
      const { undoItems } = await import("./undo/undo.ts");
      const open = async () => this.#context(call, currentOnly(await this.#source.open(call)));
      const records = await this.settings.history.records();
      const { isHidden } = presentIn((await open()).library, records, this.#memory);
      return work({ isHidden, undo: (items) => undoItems(call, open, records, this.#memory, items) });
    });
  }

  check(call: Call): Promise<Check[]> {
    const library = this.#source.open(call).then(({ library }) => library);
    return checkNotes(library, this.#app, this.settings, call);
  }

  close(): void {
    this.#source.close();
  }

  /** Some work needs no library, but only a library tells what is hidden. */
  #doWithout(error: unknown): ToolError {
    if (this.#exclusions.isOn) throw error;
    return asToolError(error);
  }

  #context(call: Call, library: Library | ToolError): WriteContext {
    const { shortcuts, storeDir, dataDir, remindersDir, attachFrom = [] } = this.settings;
    const source = this.#source;
    const warnings: string[] = [];
    let shortcut: Promise<Shortcut> | undefined;
    return {
      call,
      app: this.#app.keptFrom(ifRead(library)?.hidden?.forScript()),
      shortcut: () => shortcut ??= Shortcut.open(shortcuts, dataDir, call),
      history: this.settings.history,
      dataDir,
      attachable: { from: attachFrom, never: [storeDir, remindersDir, dataDir].flatMap((dir) => dir ?? []) },
      libraryWithWrites(): Library {
        return source.over(this.library.store);
      },
      libraryNow: () => this.#source.open(call).then(({ library }) => library),
      pending: this.#source.pending,
      revisions: this.#revisions,
      warnings,
      warn: (...said) => void warnings.push(...new Set(said).difference(new Set(warnings))),
      get library(): Library {
        if (library instanceof ToolError) throw library;
        return library;
      },
    };
  }
}

function currentOnly({ library, isStale }: { library: Library; isStale: boolean }): Library {
  if (isStale) throw new ToolError("unavailable", `${BUSY}. Try again in a moment.`);
  return library;
}

/** Whichever of these is in the trash came from a visible folder, which history does not know yet. */
function movedIn({ changes }: Written): string[] {
  return changes.flatMap((change) => change.kind === "note" ? change.after.id : []);
}

function ifRead(library: Library | ToolError): Library | undefined {
  return library instanceof ToolError ? undefined : library;
}

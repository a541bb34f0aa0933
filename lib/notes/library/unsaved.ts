// The store can lag by minutes, and never has the notes of a mail account. A running Notes.app knows both.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Call, startCall } from "../../common/call.ts";
import { asToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { replaceFile } from "../../system/atomic_file.ts";
import type { Osascript } from "../../system/osascript.ts";
import type { HiddenFolders } from "../app/protocol.ts";
import { askIfRunning } from "../app/reading/ask.ts";
import { ANSWERS, type UnsavedAnswer } from "../app/reading/protocol.ts";
import type { AppReader } from "../app/reading/reader.ts";
import { isMailId, parseScriptId } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { lastMoveOf, trashIdsIn } from "./copies.ts";

const SERVES_MS = 1_000;
// With the rest of the call, under a second.
const WAITED_FOR_MS = 850;
// A late answer still serves the next call.
const LIMIT_MS = 10_000;
// Naming the locked notes takes three columns, which for more notes than this would always come too late.
const MAX_NOTES_NAMED = 3_000;

/** The ids of what Notes.app has changed, and the store does not show yet. */
export interface Unsaved {
  locked: ReadonlySet<string>;
  /** Notes and folders. */
  hidden: ReadonlySet<string>;
  /** Only known to a server that hides folders. */
  trashed: ReadonlySet<string>;
}

export const ALL_SAVED: Unsaved = { locked: new Set(), hidden: new Set(), trashed: new Set() };

/** What the server believes, for Notes.app to correct. */
export interface Believed {
  store: NoteSource;
  /** With the pending writes. */
  catalog: Catalog;
  hidden?: HiddenFolders;
}

/** Asks a running Notes.app, at most once a second and never for long. */
export class RunningNotes {
  /** False if Notes.app is running, and failed or is late. */
  hasAnswered = true;
  /** Whether it had a mail account when it last answered, to this server or to an earlier one. */
  hasMail?: boolean;
  /** False while Notes.app is closed, or has not said what mail accounts hold. */
  isMailCurrent = false;
  /** While an answer is late, that of the one before. */
  mail?: NoteSource;
  #unsaved = ALL_SAVED;
  #answeredFor = new WeakSet<NoteSource>();
  #mailReader?: AppReader;
  #asking?: { ended: Promise<void>; dueAt: number; stop: AbortController; isLate?: boolean };
  #answeredAt = -Infinity;
  /** The last answer that named the locked notes, and the ids that the question knew. */
  #named?: { known: string; answer: UnsavedAnswer };
  #noteCount?: number;
  /** Notes.app's counts allow for a lock that is not known, and it is being asked which notes are locked. */
  #mayHaveNewLock = false;

  constructor(private readonly osascript: Osascript, private readonly dataDir: string) {}

  /** An answer is still on its way. */
  get isLate(): boolean {
    return this.#asking?.isLate === true;
  }

  /** What was said once holds until the store changes, even if Notes.app has fallen silent since. */
  unsavedIn(store: NoteSource): Unsaved {
    return this.hasAnswered || this.#answeredFor.has(store) ? this.#unsaved : ALL_SAVED;
  }

  async ask({ now, tool }: Call, believed: () => Believed): Promise<void> {
    const isOld = performance.now() - this.#answeredAt >= SERVES_MS;
    if (isOld && !this.#asking) {
      const stop = new AbortController();
      const ended = this.#refresh(now, believed(), stop.signal).finally(() => this.#asking = undefined);
      this.#asking = { ended, stop, dueAt: performance.now() + WAITED_FOR_MS };
    }
    const asking = this.#asking;
    if (!asking) return;
    // Mail accounts can take so long that the answer before them has grown old.
    if (isOld) this.hasAnswered = false;
    const due = Promise.withResolvers<boolean>();
    const timer = setTimeout(due.resolve, Math.max(0, asking.dueAt - performance.now()), true);
    asking.isLate = await Promise.race([asking.ended.then(() => false), due.promise]);
    clearTimeout(timer);
    // Both are worth more than a second: any note could be the locked one, and an export puts its text on disk.
    if (this.#mayHaveNewLock || tool === "export") await asking.ended;
  }

  /** The next call asks again, however soon it comes. */
  expire(): void {
    this.#answeredAt = -Infinity;
  }

  /** Scripts run one at a time, so a late one would hold up a write. */
  stopIfLate(): void {
    if (this.isLate) this.stop();
  }

  stop(): void {
    this.#asking?.stop.abort();
  }

  async #refresh(now: Call["now"], believed: Believed, cancelled: AbortSignal): Promise<void> {
    using call = startCall({ now, limitMs: LIMIT_MS, cancelled });
    this.hasAnswered = this.isMailCurrent = false;
    try {
      this.hasMail ??= existsSync(this.#mailFile);
      const answer = await this.#askWhatChanged(believed, call).finally(() => {
        this.#answeredAt = performance.now();
        this.#mayHaveNewLock = false;
      });
      const unsaved = answer ? unsavedOf(answer, believed) : ALL_SAVED;
      // The library is built anew only for another object.
      if (describe(unsaved) !== describe(this.#unsaved)) this.#unsaved = unsaved;
      this.#answeredFor = new WeakSet([believed.store]);
      this.hasAnswered = true;
      if (answer && answer.hasMail !== this.hasMail) await this.#remember(answer.hasMail);
      this.mail = answer?.hasMail ? await this.#readMail(call) : undefined;
      this.isMailCurrent = answer !== undefined;
    } catch (error) {
      this.mail = undefined;
      asToolError(error);
    }
  }

  async #askWhatChanged({ catalog, hidden }: Believed, call: Call): Promise<UnsavedAnswer | undefined> {
    const knownIds = catalog.notes.filter(({ locked }) => locked).map(({ id }) => id);
    // A note may have reached the trash by way of a hidden folder.
    const watched = hidden && { ...hidden, ids: [...hidden.ids, ...trashIdsIn(catalog)] };
    const ask = (lockedIds?: string[]): Promise<UnsavedAnswer | undefined> =>
      askIfRunning(this.osascript, { op: "unsaved", lockedIds, hidden: watched }, ANSWERS.unsaved, call);
    if (catalog.notes.length <= MAX_NOTES_NAMED) return ask(knownIds);

    const known = knownIds.join();
    const named = this.#named?.known === known ? this.#named.answer : undefined;
    const expected = named?.lockedCount ?? knownIds.length;
    const counted = await ask();
    if (!counted) return undefined;
    // A locked note that is erased would cancel out a new lock.
    const hasShrunk = counted.noteCount < (this.#noteCount ?? catalog.notes.length);
    if (counted.lockedCount === expected && (expected === 0 || !hasShrunk)) {
      this.#noteCount = counted.noteCount;
      return { ...counted, lockedIds: named?.lockedIds ?? [], allIds: named?.allIds };
    }
    this.#mayHaveNewLock = true;
    const answer = await ask(knownIds);
    this.#noteCount = answer?.noteCount;
    this.#named = answer && { known, answer };
    return answer;
  }

  /** It exists while Notes has a mail account. Only a warning depends on it, so a failure to write is none. */
  get #mailFile(): string {
    return join(this.dataDir, "mail.json");
  }

  async #remember(hasMail: boolean): Promise<void> {
    this.hasMail = hasMail;
    const bytes = new TextEncoder().encode('{"version":1}\n');
    await (hasMail ? replaceFile(this.#mailFile, bytes, 0o600) : Deno.remove(this.#mailFile)).catch(() => {});
  }

  async #readMail(call: Call): Promise<NoteSource> {
    this.#mailReader ??= new (await import("../app/reading/reader.ts")).AppReader(this.osascript, true);
    const source = await this.#mailReader.read(call);
    if (source.unread) throw source.unread;
    return source;
  }
}

/**
 * The catalog with the notes that have just been locked marked so. What was just locked or hidden may be a note that
 * another server made in place of an original, so that original goes to the trash, where it counts as a copy.
 */
export function withUnsaved(catalog: Catalog, { locked, hidden }: Unsaved, records: ItemRecords): Catalog {
  if (locked.size === 0 && hidden.size === 0) return catalog;
  const trashIds = trashIdsIn(catalog);
  const notes = catalog.notes.map((note) => {
    if (locked.has(note.id)) return { ...note, locked: true, pending: undefined };
    const to = lastMoveOf(note, records)?.to;
    return to && trashIds.has(to) ? { ...note, folderId: to } : note;
  });
  return { ...catalog, notes };
}

function unsavedOf(answer: UnsavedAnswer, { catalog, hidden: given }: Believed): Unsaved {
  const [hidden, trashed] = [new Set<string>(), new Set<string>()];
  const trashIds = [...trashIdsIn(catalog)].filter((id) => !given?.ids.includes(id));
  // Mail folders are read whole, and need no correcting.
  const folders = Object.entries(answer.hidden).filter(([id]) => !isMailId(id));
  const homes = new Map(folders.flatMap(([folderId, ids]) => ids.map((id) => [id, folderId])));
  for (const [id] of folders) if (!trashIds.includes(id) && !given?.ids.includes(id)) hidden.add(id);
  const saved = new Map(homes.size > 0 ? catalog.notes.map(({ id, folderId }) => [id, folderId]) : []);
  for (const [id, home] of homes) {
    if (home !== saved.get(id)) (trashIds.includes(home) ? trashed : hidden).add(id);
  }

  // Locking puts a note in a new row, so the note that was locked is one of the older ones that are gone.
  const present = new Set(answer.allIds);
  const newRows = answer.lockedIds.flatMap((id) => parseScriptId(id) ?? []);
  const gone = newRows.length === 0
    ? []
    : catalog.notes.filter(({ id, key }) =>
      !present.has(id) && newRows.some((row) => row.key > key && row.store === parseScriptId(id)?.store)
    ).map(({ id }) => id);
  if (answer.lockedIds.some((id) => homes.has(id))) { for (const id of gone) hidden.add(id); }
  return { locked: new Set([...answer.lockedIds, ...gone]), hidden, trashed };
}

function describe({ locked, hidden, trashed }: Unsaved): string {
  return [locked, hidden, trashed].map((ids) => [...ids].sort().join()).join(" ");
}

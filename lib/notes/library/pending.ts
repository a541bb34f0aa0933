import { nameKey } from "../../common/names.ts";
import type { NoteState } from "../app/protocol.ts";
import { tagsIn } from "../document/tags.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { type Content, type Folder, type Note, parseScriptId } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { editStamp } from "./revisions.ts";

// No script can read a pin back, so one that never reaches the store must not be shown for ever.
const PIN_BELIEVED_MS = 10 * 60_000;

interface PendingPin {
  pinned: boolean;
  writtenAt: number;
  /** The row's save counter before, unless another write that raises it was waiting too. */
  rowVersion?: number;
}

/** A note that only Notes.app has so far. */
export function unsavedNote({ id, name, createdAt, modifiedAt }: NoteState, folderId: string): Note {
  const key = parseScriptId(id)?.key ?? 0;
  const flags = { pinned: false, locked: false, shared: false, version: 0, bodyVersion: 0 };
  return { id, key, name, folderId, createdAt, modifiedAt, movedAt: createdAt, ...flags };
}

/** The writes that the store does not show yet, by id. It can lag behind Notes.app by minutes. */
export class PendingWrites {
  /** Rises with every change, so that a library laid out before it is not used again. */
  version = 0;
  readonly #newNotes = new Map<string, Note>();
  readonly #contents = new Map<string, PendingContent>();
  readonly #places = new Map<string, PendingValue>();
  readonly #pins = new Map<string, PendingPin>();
  readonly #newFolders = new Map<string, Folder>();
  readonly #folderNames = new Map<string, PendingValue>();
  readonly #deleted = new Set<string>();

  noteCreated(state: NoteState, folderId: string, content: Content): Note {
    const note = unsavedNote(state, folderId);
    this.#newNotes.set(note.id, note);
    return this.#setContent(note, new PendingContent(state, content));
  }

  noteRewritten(note: Note, state: NoteState, content: Content): Note {
    return this.#setContent(note, new PendingContent(state, content, this.#contents.get(note.id) ?? note));
  }

  noteMoved(note: Note, folderId: string, writtenAt: number): Note {
    const storedAt = note.identifier === undefined ? undefined : note.movedAt;
    this.#places.getOrInsert(note.id, new PendingValue(note.folderId, storedAt)).set(folderId, writtenAt);
    this.version++;
    return { ...note, folderId, movedAt: writtenAt };
  }

  notePinned(note: Note, pinned: boolean, writtenAt: number): void {
    const isAlone = [this.#contents, this.#places, this.#pins].every((writes) => !writes.has(note.id));
    this.#pins.set(note.id, {
      pinned,
      writtenAt,
      rowVersion: isAlone ? note.version : undefined,
    });
    this.version++;
  }

  /** Time passes in an idle store too. */
  expire(now: number): void {
    for (const [id, { writtenAt }] of this.#pins) {
      if (Math.abs(now - writtenAt) >= PIN_BELIEVED_MS && this.#pins.delete(id)) this.version++;
    }
  }

  /** Whether the store has yet to show a text or pin that was written to this note. */
  awaits(id: string): boolean {
    return this.#contents.has(id) || this.#pins.has(id);
  }

  folderCreated(folder: Folder): Folder {
    this.#newFolders.set(folder.id, folder);
    this.version++;
    return folder;
  }

  folderRenamed(folder: Folder, name: string, writtenAt: number): void {
    this.#folderNames.getOrInsert(folder.id, new PendingValue(folder.name, folder.renamedAt)).set(
      name,
      writtenAt,
    );
    this.version++;
  }

  /** A folder that was deleted, or a note that Notes.app no longer has. */
  gone(id: string): void {
    this.#deleted.add(id);
    this.forget(id);
  }

  forget(id: string): void {
    for (
      const writes of [
        this.#newNotes,
        this.#contents,
        this.#places,
        this.#pins,
        this.#newFolders,
        this.#folderNames,
      ]
    ) {
      writes.delete(id);
    }
    this.version++;
  }

  /** The store's catalog with these writes laid over it. Those that it has caught up with are dropped. */
  over(store: NoteSource): Catalog {
    const { accounts, folders, notes } = store.catalog;
    if (this.version === 0) return store.catalog;
    const isStored = (id: string): boolean => store.hasSaved(id);
    for (const made of [this.#newNotes, this.#newFolders]) {
      for (const id of made.keys()) if (isStored(id)) made.delete(id);
    }
    // Locking puts a note in a new row, and its old one may have come and gone between two calls.
    for (const { id, key } of this.#newNotes.values()) {
      if (notes.some((note) => note.locked && note.key > key)) this.#newNotes.delete(id);
    }
    const catalog = {
      accounts,
      folders: [...folders, ...this.#newFolders.values()].map((folder) => this.#folder(folder)),
      notes: [...notes, ...this.#newNotes.values()].map((note) => this.#withPin(this.#note(note, store))),
    };
    this.#dropVanished(catalog, isStored);
    const exists = ({ id }: { id: string }): boolean => !this.#deleted.has(id);
    return { accounts, folders: catalog.folders.filter(exists), notes: catalog.notes.filter(exists) };
  }

  #setContent(note: Note, content: PendingContent): Note {
    this.#contents.set(note.id, content);
    this.version++;
    return content.over(note);
  }

  #folder(folder: Folder): Folder {
    const { id, name, renamedAt } = folder;
    if (!this.#newFolders.has(id) && this.#folderNames.get(id)?.isOver(name, renamedAt)) {
      this.#folderNames.delete(id);
    }
    return { ...folder, name: this.#folderNames.get(id)?.value ?? name };
  }

  #note(note: Note, store: NoteSource): Note {
    const { id } = note;
    if (!this.#contents.has(id) && !this.#places.has(id)) return note;
    if (!this.#newNotes.has(id)) {
      if (this.#contents.get(id)?.isOver(note, store)) this.#contents.delete(id);
      if (this.#places.get(id)?.isOver(note.folderId, note.movedAt)) this.#places.delete(id);
    }
    const place = this.#places.get(id);
    const moved = place ? { ...note, folderId: place.value, movedAt: place.writtenAt } : note;
    return this.#contents.get(id)?.over(moved) ?? moved;
  }

  #withPin(note: Note): Note {
    const pin = this.#pins.get(note.id);
    if (!pin) return note;
    const isSaved = !this.#newNotes.has(note.id) &&
      (note.pinned === pin.pinned || (pin.rowVersion ?? note.version) !== note.version);
    if (!isSaved) return { ...note, pinned: pin.pinned };
    this.#pins.delete(note.id);
    return note;
  }

  /** Locking a note, or erasing it, takes its row out of the catalog; its text must not linger here. */
  #dropVanished({ folders, notes }: Catalog, isStored: (id: string) => boolean): void {
    const tracked = new Set([
      ...this.#contents.keys(),
      ...this.#places.keys(),
      ...this.#folderNames.keys(),
      ...this.#deleted,
    ]);
    if (tracked.size === 0) return;
    for (const { id } of [...folders, ...notes]) tracked.delete(id);
    for (const id of tracked) {
      for (const writes of [this.#contents, this.#places, this.#folderNames]) writes.delete(id);
      // A folder that was made and deleted unseen may yet pass through the store.
      if (isStored(id)) this.#deleted.delete(id);
    }
  }
}

/** A body that Notes.app holds, and that the store may not have yet. */
class PendingContent {
  /** The stamps of the writes before this one, which the store may still pass through. */
  readonly #earlier: string[];
  readonly #stamp: string;
  /** The stored note that the first of those writes started from; nothing for a new note. */
  readonly #original?: Note;

  constructor(readonly state: NoteState, readonly content: Content, before?: PendingContent | Note) {
    this.#stamp = editStamp(state.modifiedAt, state.plaintext);
    this.#earlier = before instanceof PendingContent ? [...before.#earlier, before.#stamp] : [];
    this.#original = before instanceof PendingContent ? before.#original : before;
  }

  /** Whether the store now shows this write, or a later edit. A synced edit can carry an older date. */
  isOver(stored: Note, store: NoteSource): boolean {
    if (stored.locked) return true;
    const original = this.#original;
    if (original?.bodyVersion === stored.bodyVersion && original.modifiedAt === stored.modifiedAt) {
      return false;
    }
    const content = store.contentOf(stored);
    const stamp = editStamp(stored.modifiedAt, content.text);
    if (!original && content.state === "not_downloaded") return false;
    if (!this.#earlier.includes(stamp)) return true;
    // An edit of a table cell within the second of our write has that write's stamp.
    if (this.content.state === "awaiting_store") return stamp === this.#stamp;
    // Where Notes puts a tag is not known.
    const tagsOf = ({ document }: Content): string => tagsIn(document).map(nameKey).sort().join();
    if (this.content.expected) return stamp === this.#stamp && tagsOf(content) === tagsOf(this.content);
    // Two writes in one second that differ only in style have one stamp.
    return stamp === this.#stamp && toMarkdown(content.document) === toMarkdown(this.content.document);
  }

  over(note: Note): Note {
    return { ...note, name: this.state.name, modifiedAt: this.state.modifiedAt, pending: this.content };
  }
}

/** A note's folder or a folder's name that was just written, and that the store may not show yet. */
class PendingValue {
  value: string;
  writtenAt = 0;
  readonly #earlier = new Set<string>();

  /** What the store said before the first write, and when it says that this was set. */
  constructor(private readonly original: string, private readonly originalSetAt?: number) {
    this.value = original;
  }

  /** `writtenAt` is from before the script ran. */
  set(value: string, writtenAt: number): void {
    this.#earlier.add(this.value);
    this.value = value;
    this.writtenAt = writtenAt;
  }

  /** Whether the store now shows this write, or a later change. */
  isOver(stored: string, setAt: number | undefined): boolean {
    // After a change and its reversal, a store that has seen neither shows this value too. Only the date tells.
    if (!this.#earlier.has(stored) || (stored === this.value && setAt === undefined)) return true;
    // An earlier value that was set anew: someone has put it back.
    const wasSetAgain = stored === this.original && this.originalSetAt !== undefined &&
      this.#earlier.size === 1;
    return wasSetAgain ? setAt !== this.originalSetAt : (setAt ?? 0) >= this.writtenAt;
  }
}

import type { Call } from "../../common/call.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { fullDiskAccessAdvice } from "../../system/permissions.ts";
import { plainText } from "../document/plain_text.ts";
import { type Digest, type Digests, wordsOf, wordsOfPreview } from "./digests.ts";
import { FolderTree } from "./folder_tree.ts";
import type { Hidden } from "./hidden.ts";
import type { Account, Content, Folder, Note } from "../model.ts";
import {
  type Attachment,
  type AttachmentFiles,
  type Catalog,
  type DatabaseInfo,
  type NoteFlags,
  type NoteReader,
  type NoteSource,
  type Words,
} from "../source.ts";

/** The notes and folders at one moment: a snapshot, with the writes that it does not have yet. */
export class Library {
  readonly accounts: Account[];
  readonly folders: FolderTree;
  /** The most recently modified first, as are `trashed`. */
  readonly live: Note[] = [];
  readonly trashed: Note[] = [];
  readonly #byKey = new Map<number, Note>();
  #liveDigests?: Digest[];

  constructor(
    private readonly source: NoteSource,
    { accounts, folders, notes }: Catalog,
    readonly digests: Digests,
    /** What it lacks because of --exclude-folder. Only for guards: nothing of it may reach a reply. */
    readonly hidden?: Hidden,
    /** Of a write's library, which lacks the notes of mail accounts: the one that has them. */
    readonly withMail?: Library,
  ) {
    this.accounts = accounts;
    this.folders = new FolderTree(folders);
    for (const note of notes.toSorted(newestFirst)) {
      const folder = this.folders.withId(note.folderId);
      // An abandoned draft has no folder.
      if (!folder) continue;
      (folder.isTrash ? this.trashed : this.live).push(note);
      this.#byKey.set(note.key, note);
    }
  }

  get database(): DatabaseInfo | undefined {
    return this.source.database;
  }

  /** All that is saved, hidden or not, and without pending writes. Only for guards: none of it may reach a reply. */
  get unfiltered(): Catalog {
    return this.source.catalog;
  }

  /** Whether this id was ever saved, even if it is hidden or erased. Only for guards. */
  hasSaved(id: string): boolean {
    return this.source.hasSaved(id);
  }

  keyOf(id: string): number | undefined {
    return this.source.keyOf(id);
  }

  noteWithKey(key: number | undefined): Note | undefined {
    return key === undefined ? undefined : this.#byKey.get(key);
  }

  folderOf(note: Note): Folder {
    const folder = this.folders.withId(note.folderId);
    if (!folder) throw new Error(`${note.id} is not in this library`);
    return folder;
  }

  isShared(note: Note): boolean {
    return note.shared || this.folders.isShared(this.folderOf(note));
  }

  contentOf(note: Note, reader: NoteReader = this.source): Content {
    return note.pending ?? reader.contentOf(note);
  }

  /** A `contentOf` that is quicker for these notes. */
  contentReaderFor(notes: readonly Note[]): (note: Note) => Content {
    const reader = this.source.readerFor(notes);
    return (note) => this.contentOf(note, reader);
  }

  /** For an undecodable body, its title and snippet. */
  wordsOf(note: Note): Words {
    return wordsOf(this.source, note) ?? wordsOfPreview(this.source, note);
  }

  flagsOf(note: Note): NoteFlags | undefined {
    return this.source.flagsOf(note);
  }

  /** `id` is one that the note's content names. */
  attachmentOf(note: Note, id: string): Attachment | undefined {
    return this.noteWithKey(note.key)?.locked === false ? this.source.attachment(id) : undefined;
  }

  /** Any id that a caller gives. An attachment outlives its removal from a note, so a body must still name it. */
  async findAttachment(id: string, call: Call): Promise<{ note: Note; attachment: Attachment } | undefined> {
    requireStore(this, "attachments");
    const attachment = this.source.attachment(id.trim().replace(/^attachment:/i, ""));
    if (!attachment) return undefined;
    const wanted = attachment.id.toUpperCase();
    const namesIt = ({ identifiers }: Digest): boolean =>
      identifiers.some((id) => id.toUpperCase() === wanted);
    const recorded = this.noteWithKey(attachment.noteKey);
    if (recorded && (recorded.locked || namesIt(this.digestOf(recorded)))) {
      return { note: recorded, attachment };
    }
    const notes = [...this.live, ...this.trashed];
    const note = notes[(await this.digestsOf(notes, call)).findIndex(namesIt)];
    return note && { note, attachment };
  }

  filesOf(note: Note): AttachmentFiles {
    return this.source.filesOf(this.folderOf(note).account);
  }

  digestOf(note: Note): Digest {
    return this.digests.digestOf(this.source, note);
  }

  /** What a first search would wait for, in small steps. */
  prepare(): Generator<void> {
    return this.digests.prepare(this.source, this.live, (digests) => this.#liveDigests ??= digests);
  }

  async digestsOf(notes: readonly Note[], call: Call): Promise<Digest[]> {
    if (this.source.unread) throw this.source.unread;
    if (notes !== this.live) return this.digests.digestsOf(this.source, notes, call);
    return this.#liveDigests ??= await this.digests.digestsOf(this.source, notes, call);
  }

  /** The line below the title. */
  snippetOf(note: Note): string {
    if (!note.pending) return this.source.snippetOf(note);
    return plainText(note.pending.document).split("\n").filter((line) => line.trim())[1] ?? "";
  }
}

/** What a selection needs of a call's context. */
export interface Scope {
  call: Call;
  library: Library;
  /** Adds to the reply's warnings. */
  warn(...warnings: string[]): void;
}

export function requireStore({ database }: Library, what: string): void {
  if (database) return;
  throw new ToolError(
    "permission_denied",
    `Notes.app does not show ${what}, and the Notes store may not be read. ${fullDiskAccessAdvice()}`,
  );
}

/** Those of `notes` that `what` can be checked for, which Notes.app does not show. It fails if that is none. */
export function checkable({ library, warn }: Scope, notes: Note[], what: string): Note[] {
  const whole = notes.filter((note) => !note.partial);
  requireStore(library, what);
  if (whole.length === notes.length) return notes;
  const cause = `Notes.app does not show ${what} for the notes of a mail account`;
  if (whole.length === 0) throw new ToolError("unsupported", `${cause}. Look for them with notes_search.`);
  warn(`${cause}, so ${counted(notes.length - whole.length, "such note")} could not be checked.`);
  return whole;
}

/** The notes whose digest passes. It warns of bodies that could not be looked into. */
export async function withDigest(
  { library, call, warn }: Scope,
  notes: readonly Note[],
  test: (digest: Digest, note: Note) => boolean,
): Promise<Note[]> {
  const digests = await library.digestsOf(notes, call);
  let damaged = 0;
  const passed: Note[] = [];
  for (let index = 0; index < notes.length; index++) {
    const digest = digests[index], note = notes[index];
    if (digest?.damaged) damaged++;
    if (digest && note && test(digest, note)) passed.push(note);
  }
  if (damaged > 0) {
    warn(
      `${counted(damaged, "note")} could not be decoded, so only the title and first line were looked at.`,
    );
  }
  return passed;
}

export function oldestFirst(a: Note, b: Note): number {
  return (a.createdAt ?? 0) - (b.createdAt ?? 0) || a.key - b.key;
}

function newestFirst(a: Note, b: Note): number {
  return (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0) || b.key - a.key;
}

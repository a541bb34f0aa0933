import type { Call } from "../../common/call.ts";
import type { Document } from "../document/model.ts";
import { plainText } from "../document/plain_text.ts";
import { tagsIn } from "../document/tags.ts";
import type { Digest, Digests } from "./digests.ts";
import { FolderTree } from "./folder_tree.ts";
import type { Hidden } from "./hidden.ts";
import type { Account, Content, Folder, Note } from "../model.ts";
import type { Catalog } from "../store/catalog.ts";
import { AttachmentFiles } from "../store/files.ts";
import type { NotesStore } from "../store/store.ts";
import { plainWords, type Words } from "../store/words.ts";

/** The notes and folders at one moment: a snapshot, with the writes that it does not have yet. */
export class Library {
  static #count = 0;
  readonly serial: number = ++Library.#count;
  readonly accounts: Account[];
  readonly folders: FolderTree;
  /** The most recently modified first, as are `trashed`. */
  readonly live: Note[] = [];
  readonly trashed: Note[] = [];
  readonly #byKey = new Map<number, Note>();

  constructor(
    readonly store: NotesStore,
    { accounts, folders, notes }: Catalog,
    private readonly digests: Digests,
    /** What it lacks because of --exclude-folder. Only for guards: nothing of it may reach a reply. */
    readonly hidden?: Hidden,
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

  contentOf(note: Note): Content {
    return note.pending ?? this.store.contentOf(note);
  }

  /** Nothing if the body is undecodable. */
  wordsOf(note: Note): Words | undefined {
    if (!note.pending) return this.store.wordsOf(note);
    const { document, expected } = note.pending;
    const words = wordsIn(document);
    // A change in place leaves the attachments as they are.
    const stored = expected && this.store.wordsOf(note);
    if (!stored) return words;
    const tags = tagsIn(document).map((name) =>
      stored.tags.find((tag) => tag.name === name) ?? { name, token: name.toUpperCase() }
    );
    const { attached, mentions, sections, identifiers } = stored;
    return { ...words, tags, attached, mentions, sections, identifiers };
  }

  filesOf(note: Note): AttachmentFiles {
    return new AttachmentFiles(this.store.dir, this.folderOf(note).account);
  }

  digestOf(note: Note): Digest {
    return this.digests.digestOf(this, note);
  }

  digestsOf(notes: readonly Note[], call: Call): Promise<Digest[]> {
    return this.digests.digestsOf(this, notes, call);
  }

  /** The line below the title. */
  snippetOf(note: Note): string {
    if (!note.pending) return this.store.snippetOf(note);
    return plainText(note.pending.document).split("\n").filter((line) => line.trim())[1] ?? "";
  }
}

function wordsIn(document: Document): Words {
  const spans = document.blocks.flatMap((block) => block.kind === "table" ? block.rows.flat(2) : block.spans);
  return plainWords(plainText(document), [...new Set(spans.flatMap(({ link }) => link ?? []))]);
}

function newestFirst(a: Note, b: Note): number {
  return (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0) || b.key - a.key;
}

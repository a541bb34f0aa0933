import type { Call } from "../common/call.ts";
import { cutToFit, firstToFit, formatInstant, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Library } from "./library.ts";
import type { Folder, Note } from "./model.ts";
import { excerpt } from "./search.ts";
import type { Digest, SearchIndex } from "./search_index.ts";

const ROOM_FOR_NAME = 2_500;
const ROOM_FOR_TAGS = 6_000;

/** One call's view of the library, with what its reply must mention. */
export class Session {
  /** The dates of a filter, as they were read. */
  readonly understood: Reply = {};
  readonly #warnings = new Set<string>();

  constructor(
    readonly library: Library,
    readonly call: Call,
    private readonly index: SearchIndex,
    /** The store has changed since, but was too busy to copy. */
    readonly isStale: boolean,
  ) {
    if (isStale) {
      this.warn("The Notes store is changing too fast to copy, so this shows it as it was a little earlier.");
    }
  }

  warn(...warnings: string[]): void {
    for (const warning of warnings) this.#warnings.add(warning);
  }

  get warnings(): string[] {
    return [...this.#warnings];
  }

  /** The fields that end a reply. */
  remarks(): Reply {
    return withoutEmpty({ ...this.understood, warnings: this.warnings });
  }

  digestOf(note: Note): Digest {
    return this.index.digestOf(this.library, note);
  }

  digestsOf(notes: readonly Note[]): Promise<Digest[]> {
    return this.index.digestsOf(this.library, notes, this.call);
  }

  showNote(note: Note, snippet: string = excerpt(this.library.snippetOf(note))): Reply {
    const { library, call } = this;
    const folder = library.folderOf(note);
    const date = (ms?: number): string => ms === undefined ? "" : formatInstant(ms, call.now.timeZoneId);
    const allTags = [...new Set(this.digestOf(note).tags.map(({ name }) => name))];
    const tags = firstToFit(allTags, ROOM_FOR_TAGS);
    return {
      id: note.id,
      name: shortName(note.name),
      folder: shortName(library.folders.pathOf(folder)),
      account: folder.account.name,
      ...withoutEmpty({
        creationDate: date(note.createdAt),
        modificationDate: date(note.modifiedAt),
        snippet,
        tags,
        tagCount: tags.length < allTags.length && allTags.length,
        pinned: note.pinned,
        locked: note.locked,
        shared: library.isShared(note),
        trashed: folder.isTrash,
      }),
    };
  }

  showFolder(folder: Folder, noteCount?: number): Reply {
    const { folders } = this.library;
    return {
      id: folder.id,
      name: folder.name,
      path: folders.pathOf(folder),
      account: folder.account.name,
      ...withoutEmpty({
        noteCount,
        isTrash: folder.isTrash,
        isSmartFolder: folder.smartQuery !== undefined,
        shared: folders.isShared(folder),
      }),
    };
  }
}

function shortName(name: string): string {
  const shown = cutToFit(name, ROOM_FOR_NAME);
  return shown === name ? name : `${shown}…`;
}

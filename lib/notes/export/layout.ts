import { nameKey } from "../../common/names.ts";
import { titleOf } from "../document/plain_text.ts";
import { type Library, oldestFirst } from "../library/library.ts";
import { type Folder, type Note, parseScriptId } from "../model.ts";
import type { AttachmentFiles } from "../source.ts";
import { UNFINISHED } from "./destination.ts";
import { linkable, Names } from "./names.ts";

// In characters. Windows takes paths of 260, of which the export's own folder needs some.
const LONGEST = { path: 220, folderPath: 150, folderName: 100 };
const SHORTEST_FOLDER_NAME = 16;

/** A folder of the export. Paths start at the export's top, and are parted by `/`. */
export class Directory {
  readonly #names = new Names();
  #attachments?: Directory;

  constructor(readonly path: string, private readonly parent?: Directory) {}

  newFile(name: string, extension: string): string {
    return this.#claim(name, extension, LONGEST.path);
  }

  /** One that is nested too deep for any name goes beside its parent. */
  newDirectory(name: string): Directory {
    const isFull = LONGEST.folderPath - this.path.length <= SHORTEST_FOLDER_NAME;
    if (isFull && this.parent) return this.parent.newDirectory(name);
    return new Directory(this.#claim(name, "", LONGEST.folderPath, LONGEST.folderName), this);
  }

  /** Where the files of this folder's notes go. It is named last, so that no real folder has to give way. */
  get attachments(): Directory {
    return this.#attachments ??= new Directory(this.newFile("attachments", ""), this);
  }

  #claim(name: string, extension: string, longestPath: number, longestName = Infinity): string {
    const prefix = this.path && `${this.path}/`;
    const room = Math.min(longestName, longestPath - prefix.length);
    return prefix + this.#names.claim(linkable(name), extension, room);
  }
}

export interface PlacedNote {
  note: Note;
  directory: Directory;
  path: string;
  /** Finds its attachments in the store. */
  files: AttachmentFiles;
}

/** Where every folder and live note goes. The oldest is named first, so a new note renames no other. */
export class Layout {
  readonly notes: PlacedNote[];
  readonly #top = new Directory("");
  readonly #accounts = new Map<number, Directory>();
  readonly #folders = new Map<Folder, Directory>();
  readonly #pathsByIdentifier = new Map<string, string>();

  constructor(private readonly library: Library) {
    this.#top.newDirectory(UNFINISHED);
    const keyOf = ({ id }: Folder): number => parseScriptId(id)?.key ?? 0;
    for (const folder of library.folders.all.toSorted((a, b) => keyOf(a) - keyOf(b))) {
      if (!folder.isTrash && folder.smartQuery === undefined) this.#directoryOf(folder);
    }
    const filesByAccount = new Map<number, AttachmentFiles>();
    this.notes = library.live.toSorted(oldestFirst).map((note) => {
      const folder = library.folderOf(note);
      const directory = this.#directoryOf(folder);
      const path = directory.newFile(wholeName(library, note), ".md");
      if (note.identifier) this.#pathsByIdentifier.set(note.identifier.toUpperCase(), path);
      const files = filesByAccount.getOrInsertComputed(folder.account.key, () => library.filesOf(note));
      return { note, directory, path, files };
    });
  }

  get directories(): Directory[] {
    return [...this.#folders.values()];
  }

  /** Nothing for a note that is not exported. */
  pathOf(identifier: string): string | undefined {
    return this.#pathsByIdentifier.get(identifier.toUpperCase());
  }

  #directoryOf(folder: Folder): Directory {
    const { key, name } = folder.account;
    return this.#folders.get(folder) ?? this.library.folders.lineageOf(folder).reduceRight(
      (parent, member) => this.#folders.getOrInsertComputed(member, () => parent.newDirectory(member.name)),
      this.#accounts.getOrInsertComputed(key, () => this.#top.newDirectory(name)),
    );
  }
}

/** Notes cuts a long first line, and ends the name with "…". */
function wholeName(library: Library, note: Note): string {
  if (!note.name.endsWith("…")) return note.name;
  const line = titleOf(library.contentOf(note).document);
  return nameKey(line).startsWith(nameKey(note.name.slice(0, -1))) ? line : note.name;
}

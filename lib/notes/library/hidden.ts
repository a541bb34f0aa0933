import type { ToolError } from "../../common/errors.ts";
import type { Exclusions } from "../../common/exclusions.ts";
import { nameKey } from "../../common/names.ts";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { HiddenFolders } from "../app/protocol.ts";
import { type Account, type Folder, isMailId, type Note } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { copiesOf, lastMoveOf } from "./copies.ts";
import { FolderTree } from "./folder_tree.ts";
import { type FolderItem, parseItem, type RecordedMove } from "./recorded.ts";
import type { Unsaved } from "./unsaved.ts";

/** What is known beside the catalog. */
export interface Seen {
  /** With `justTrashed`, it tells where a trashed note came from, which Notes does not record. */
  records: ItemRecords;
  justTrashed: readonly string[];
  unsaved: Unsaved;
  /** Notes.app could have been asked for the folders of mail accounts, but was closed or silent. */
  lacksMail: boolean;
}

/** What --exclude-folder takes out of one catalog. */
export class Hidden {
  /** The catalog without it. */
  readonly visible: Catalog;
  readonly folders: Folder[];
  readonly notes: Note[];
  readonly #tree: FolderTree;
  readonly #noteIds: Set<string>;

  constructor(
    private readonly exclusions: Exclusions,
    private readonly source: NoteSource,
    catalog: Catalog,
    private readonly seen: Seen,
    /** Which of the notes the smart ones among the folders show. */
    selectedBy: (folders: Folder[], notes: Note[]) => Note[],
  ) {
    const { accounts, folders, notes } = catalog;
    const tree = this.#tree = new FolderTree(folders);
    exclusions.apply(
      folders,
      (folder) => [folder.id, folder.identifier ?? folder.id, ...tree.namesOf(folder)],
      // The identifier outlasts a store that is built anew, but those of built-in folders are not unique.
      ({ id, identifier, isDefault, isTrash }) =>
        identifier && !isDefault && !isTrash ? [id, identifier] : [id],
      (folder) => tree.lineageOf(folder),
      (id) => seen.lacksMail && isMailId(id),
    );
    this.folders = folders.filter(({ id }) => this.#hides(id));
    const selected = selectedBy(this.folders, notes.map((note) => this.#beforeTrashing(note)));
    this.#noteIds = new Set(
      [...notes.filter((note) => this.#isInHiddenFolder(note)), ...selected].map(({ id }) => id),
    );
    const isHidden = ({ id }: Note): boolean => this.#noteIds.has(id);
    // A note whose title links to a hidden one is hidden too: writes and their errors need its true title.
    for (let count = -1; count < this.#noteIds.size;) {
      count = this.#noteIds.size;
      for (const id of copiesOf(catalog, seen.records, (id) => this.#noteIds.has(id))) this.#noteIds.add(id);
      for (const { id } of source.hideLinksTo(notes.filter(isHidden))) this.#noteIds.add(id);
    }
    this.notes = notes.filter(isHidden);
    this.visible = {
      accounts,
      folders: folders.filter(({ id }) => !this.#hides(id)),
      notes: notes.filter((note) => !isHidden(note)),
    };
  }

  /** For `doctor`. */
  get counts(): { folders: number; notes: number; trashed: number } {
    const trashed = this.notes.filter(({ folderId }) => this.#tree.withId(folderId)?.isTrash).length;
    return { folders: this.folders.length, notes: this.notes.length - trashed, trashed };
  }

  /** Whether a record in history tells of anything hidden, or its undo would reach into that. */
  hasItem(raw: Item): boolean {
    const item = parseItem(raw);
    if (!item) return !this.visible.notes.some(({ id }) => id === raw.id);
    if (item.kind === "note") {
      return [item, item.previous].some((note) =>
        note &&
        (this.#noteIds.has(note.id) || this.#hides(note.id) ||
          [note.folder, note.from].some((id) => id && this.#hasFolder(id)))
      );
    }

    return this.#hasFolder(item.id) || !this.#recordedPath(item, new Set());
  }

  /** For the script, which finds what has become hidden in Notes.app since the store was saved. */
  forScript(): HiddenFolders {
    return foldersForScript(this.exclusions, this.#tree.all);
  }

  /** For what is to be done to a visible folder. Only a new name leaves its notes where they are. */
  requireNoneBelow(folder: Folder, verb: string): void {
    const inside = new Set(this.#tree.subtreeOf(folder).map(({ id }) => id));
    const held = this.folders.some(({ id }) => inside.has(id))
      ? "folder"
      : verb !== "renamed" && this.notes.some(({ folderId }) => inside.has(folderId)) && "note";
    if (!held) return;
    throw this.exclusions.refusal(
      `"${folder.name}" cannot be ${verb}, because it holds a ${held} that is`,
      "Ask the user to do this in Notes.",
    );
  }

  /** For a path that is to be made. Without `account`, in any. */
  requireFreePath(account: Account | undefined, path: string[]): void {
    const accounts = account ? [account] : this.visible.accounts;
    const fits = path.some((_, end) => accounts.some((each) => this.#fits(each, path.slice(0, end + 1))));
    if (fits) throw this.#nameTaken();
  }

  /** For a new name, under which neither the folder nor any below it may be hidden. */
  requireFreeName(folder: Folder, name: string): void {
    for (const inner of this.#tree.subtreeOf(folder)) {
      const path = this.#tree.lineageOf(inner).map((each) => each === folder ? name : each.name).reverse();
      if (this.#fits(folder.account, path)) throw this.#nameTaken();
    }
  }

  #hides(id: string): boolean {
    return this.exclusions.has(id) || this.seen.unsaved.hidden.has(id);
  }

  #passedTrash(move: RecordedMove | undefined): boolean {
    return [move?.from, move?.to].some((id) => this.#tree.withId(id)?.isTrash);
  }

  #nameTaken(): ToolError {
    return this.exclusions.refusal("Folders of that name are", "Choose another name.");
  }

  #fits(account: Account | undefined, path: string[]): boolean {
    return this.exclusions.fits([path.at(-1) ?? "", path.join("/"), [account?.name, ...path].join("/")]);
  }

  /** Whether it is in one, is on its way to one, or may have been trashed from one. */
  #isInHiddenFolder(note: Note): boolean {
    const folder = this.#tree.withId(note.folderId);
    if (!folder) return false;
    if (this.#hides(folder.id) || this.#hides(note.id)) return true;
    const move = lastMoveOf(note, this.seen.records);
    // Notes.app has it in the trash, and only history can tell by which way.
    if (this.seen.unsaved.trashed.has(note.id) && !folder.isTrash && !this.#passedTrash(move)) return true;
    if (folder.isTrash && !this.seen.justTrashed.includes(note.id)) {
      return move?.to !== folder.id || this.#hasFolder(move.from);
    }
    if (!move || move.to === folder.id) return false;
    // The store does not show this move yet. A folder that only the user knows of is no reason to hide.
    const id = this.#tree.withId(move.to)?.isTrash ? move.from : move.to;
    return (this.exclusions.has(id) || this.seen.records.has(id)) && this.#hasFolder(id);
  }

  /** A smart folder shows no trashed note, but trashing one must not reveal it. */
  #beforeTrashing(note: Note): Note {
    const trash = this.#tree.withId(note.folderId);
    if (!trash?.isTrash) return note;
    const home = this.#tree.withId(lastMoveOf(note, this.seen.records)?.from) ??
      this.#tree.defaultOf(trash.account);
    return home ? { ...note, folderId: home.id } : note;
  }

  /** One that is gone, or not saved yet, counts as hidden unless history tells where it was. */
  #hasFolder(id: string): boolean {
    return this.#visiblePath(id, new Set()) === undefined;
  }

  /** The names from the top down. Nothing for a folder that is, or may be, hidden. */
  #visiblePath(id: string, below: Set<string>): string[] | undefined {
    if (this.#hides(id) || below.has(id)) return undefined;
    const folder = this.#tree.withId(id);
    if (folder) return this.#tree.lineageOf(folder).map(({ name }) => name).reverse();
    const last = this.seen.records.get(id)?.map(parseItem).at(-1);
    if (last?.kind !== "folder") return undefined;
    // The user may have moved or renamed it before deleting it.
    if (last.name !== undefined && this.source.hasSaved(id)) return undefined;
    const passed = new Set(below).add(id);
    return this.#isRemadeHidden(last, passed) ? undefined : this.#recordedPath(last, passed);
  }

  /** A folder that an undo made again is the same folder to the user. Until it is saved, it is where it was. */
  #isRemadeHidden({ remadeAs: id }: FolderItem, below: Set<string>): boolean {
    if (!id || !(this.source.hasSaved(id) || this.seen.records.has(id))) return false;
    return this.#visiblePath(id, below) === undefined;
  }

  #recordedPath({ parent, name, nameBefore, account }: FolderItem, below: Set<string>): string[] | undefined {
    const above = parent === undefined ? [] : this.#visiblePath(parent, below);
    const owner = this.source.catalog.accounts.find(({ key }) => key === account);
    const paths = [name, nameBefore].flatMap((each) => above && each !== undefined ? [[...above, each]] : []);
    return paths.some((path) => this.#fits(owner, path)) ? undefined : paths[0];
  }
}

/** For a script to tell what is hidden. The exclusions must have been applied to `folders`. */
export function foldersForScript(
  exclusions: Exclusions,
  folders: Folder[],
): HiddenFolders {
  const names = exclusions.names.flatMap((name) => [name, name.replace(/^.*\/(?=.*[^/\s])|[/\s]+$/g, "")]);
  const keys = new Set(names.map(nameKey));
  const idsOf = (test: (folder: Folder) => boolean): string[] => folders.filter(test).map(({ id }) => id);
  return {
    ids: idsOf(({ id }) => exclusions.has(id)),
    names: [...new Set(names)],
    smartIds: idsOf(({ smartQuery }) => smartQuery !== undefined),
    except: idsOf(({ id, name }) => !exclusions.has(id) && keys.has(nameKey(name))),
  };
}

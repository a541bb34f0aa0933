import type { ToolError } from "../../common/errors.ts";
import type { Exclusions } from "../../common/exclusions.ts";
import { nameKey } from "../../common/names.ts";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { HiddenFolders } from "../app/protocol.ts";
import type { Account, Folder, Note } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { FolderTree } from "./folder_tree.ts";
import { type FolderItem, lastMoves, parseItem, type SeenMove } from "./recorded.ts";

/** What history saw, and the notes that the running write has trashed, which it has yet to record. */
export interface Seen {
  records: ItemRecords;
  justTrashed: readonly string[];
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
    { accounts, folders, notes }: Catalog,
    private readonly seen: Seen,
  ) {
    const tree = this.#tree = new FolderTree(folders);
    exclusions.apply(
      folders,
      (folder) => [folder.id, folder.identifier ?? folder.id, ...tree.namesOf(folder)],
    );
    this.folders = folders.filter((folder) => tree.lineageOf(folder).some(({ id }) => exclusions.has(id)));
    for (const { id } of this.folders) exclusions.add(id);
    this.#noteIds = this.#hiddenAmong(notes);
    this.notes = notes.filter(({ id }) => this.#noteIds.has(id));
    this.visible = {
      accounts,
      folders: folders.filter(({ id }) => !exclusions.has(id)),
      notes: notes.filter(({ id }) => !this.#noteIds.has(id)),
    };
  }

  /** Whether a record in history tells of anything hidden, or its undo would reach into that. */
  hasItem(raw: Item): boolean {
    const item = parseItem(raw);
    if (!item) return !this.visible.notes.some(({ id }) => id === raw.id);
    if (item.kind === "note") {
      return [item, item.previous].some((note) =>
        note &&
        (this.#noteIds.has(note.id) || [note.folder, note.from].some((id) => id && this.#hasFolder(id)))
      );
    }

    return this.#hasFolder(item.id) || !this.#recordedPath(item, new Set());
  }

  /** For the script, which finds what has become hidden in Notes.app since the store was saved. */
  forScript(): HiddenFolders {
    const names = this.exclusions.names.flatMap((
      name,
    ) => [name, name.replace(/^.*\/(?=.*[^/\s])|[/\s]+$/g, "")]);
    const keys = new Set(names.map(nameKey));
    return {
      ids: this.folders.map(({ id }) => id),
      names: [...new Set(names)],
      smartIds: this.#tree.all.filter(({ smartQuery }) => smartQuery !== undefined).map(({ id }) => id),
      except: this.visible.folders.filter(({ name }) => keys.has(nameKey(name))).map(({ id }) => id),
    };
  }

  /** For the renaming or deletion of a visible folder. */
  requireNoneBelow(folder: Folder, verb: string): void {
    if (!this.folders.some((inner) => this.#tree.lineageOf(inner).includes(folder))) return;
    throw this.exclusions.refusal(
      `"${folder.name}" cannot be ${verb}, because it holds a folder that is`,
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

  #nameTaken(): ToolError {
    return this.exclusions.refusal("Folders of that name are", "Choose another name.");
  }

  #fits(account: Account | undefined, path: string[]): boolean {
    return this.exclusions.fits([path.at(-1) ?? "", path.join("/"), [account?.name, ...path].join("/")]);
  }

  #hiddenAmong(notes: Note[]): Set<string> {
    const moves = lastMoves(this.seen.records);
    const justTrashed = new Set(this.seen.justTrashed);
    const hidden = new Set<string>();
    for (const note of notes) {
      const folder = this.#tree.withId(note.folderId);
      if (!folder) continue;
      const move = moves.get(note.id);
      // The store dates a move before history does, so a later date is a move that history did not see.
      const isLastMove = move !== undefined && (note.movedAt ?? note.modifiedAt ?? Infinity) <= move.at;
      const isVisible = folder.isTrash && !justTrashed.has(note.id)
        ? isLastMove && move.to === folder.id && !this.#hasFolder(move.from)
        : !isLastMove || move.to === folder.id || !this.#leadsOutOfSight(move);
      if (!isVisible || this.exclusions.has(folder.id)) hidden.add(note.id);
    }
    // An earlier version in the trash goes where its note has gone.
    const versions = Map.groupBy(
      notes.filter(({ id, folderId }) => moves.get(id)?.versionOf && this.#tree.withId(folderId)?.isTrash),
      ({ id }) => moves.get(id)?.versionOf,
    );
    for (const id of hidden) versions.get(id)?.forEach((version) => hidden.add(version.id));
    return hidden;
  }

  /** For a move that the store does not show yet. A folder that only the user knows of is no reason. */
  #leadsOutOfSight({ from, to }: SeenMove): boolean {
    const id = this.#tree.withId(to)?.isTrash ? from : to;
    return (this.exclusions.has(id) || this.seen.records.has(id)) && this.#hasFolder(id);
  }

  /** One that is gone, or not saved yet, counts as hidden unless history tells where it was. */
  #hasFolder(id: string): boolean {
    return this.#visiblePath(id, new Set()) === undefined;
  }

  /** The names from the top down. Nothing for a folder that is, or may be, hidden. */
  #visiblePath(id: string, below: Set<string>): string[] | undefined {
    if (this.exclusions.has(id) || below.has(id)) return undefined;
    const folder = this.#tree.withId(id);
    if (folder) return this.#tree.lineageOf(folder).map(({ name }) => name).reverse();
    const last = this.seen.records.get(id)?.map(parseItem).at(-1);
    if (last?.kind !== "folder") return undefined;
    // The user may have moved or renamed it before deleting it.
    if (last.name !== undefined && this.source.hasSaved(id)) return undefined;
    const passed = new Set(below).add(id);
    return this.#isRemadeOutOfSight(last, passed) ? undefined : this.#recordedPath(last, passed);
  }

  /** A folder that an undo made again is the same folder to the user. Until it is saved, it is where it was. */
  #isRemadeOutOfSight({ remadeAs: id }: FolderItem, below: Set<string>): boolean {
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

// A write leaves the old text in the trash. That copy must not be a way round a lock, or round hiding.
import type { ItemRecords } from "../../history/history.ts";
import type { Note } from "../model.ts";
import type { Catalog } from "../source.ts";
import { lastMoves, type NoteItem, parseItem, type RecordedMove } from "./recorded.ts";

// A write makes one note and trashes another well within this time.
const SAME_WRITE_MS = 120_000;

interface Copy {
  id: string;
  /** The note whose text it holds. */
  of: string;
  /** Where the write left it: the trash, unless the write was cut short. */
  folder: string;
  /** For a new note whose original never reached the trash: when that was made. */
  ofCreatedAt?: number;
}

/** The catalog without the copies whose note is locked, or is not in it. Locking also gives a note a new id. */
export function withoutOrphanedCopies(catalog: Catalog, records: ItemRecords): Catalog {
  let readable: Set<string> | undefined;
  // A note in use outlives an original that is erased. Only one that is locked takes it along.
  const isLocked = (createdAt: number): boolean =>
    catalog.notes.some((note) => note.locked && Math.abs(Number(note.createdAt) - createdAt) < 1000);
  const orphans = copiesOf(catalog, records, (id) => {
    readable ??= new Set(catalog.notes.filter(({ locked }) => !locked).map((note) => note.id));
    return !readable.has(id);
  }, isLocked);
  for (const { id } of unrecordedCopies(catalog)) if (!records.has(id)) orphans.add(id);
  return orphans.size === 0
    ? catalog
    : { ...catalog, notes: catalog.notes.filter(({ id }) => !orphans.has(id)) };
}

/** The ids of the copies of the chosen notes, and of their copies. One that was restored is a note like any other. */
export function copiesOf(
  catalog: Catalog,
  records: ItemRecords,
  isChosen: (id: string) => boolean,
  isChosenOriginal: (createdAt: number) => boolean = () => true,
): Set<string> {
  const byNote = recordedCopies(records);
  const found = new Set<string>();
  if (byNote.size === 0) return found;
  const trashIds = trashIdsIn(catalog);
  const folderIds = new Map(catalog.notes.map(({ id, folderId }) => [id, folderId]));
  const notes = new Set(byNote.keys().filter(isChosen));
  for (const note of notes) {
    for (const { id, folder, ofCreatedAt } of byNote.get(note) ?? []) {
      if (ofCreatedAt !== undefined && !isChosenOriginal(ofCreatedAt)) continue;
      const now = folderIds.get(id);
      if (now === undefined || (now !== folder && !trashIds.has(now))) continue;
      found.add(id);
      notes.add(id);
    }
  }
  return found;
}

const knownCopies = new WeakMap<ItemRecords, Map<string, Copy[]>>();

/** By the id of their note. */
function recordedCopies(records: ItemRecords): Map<string, Copy[]> {
  return knownCopies.getOrInsertComputed(records, () => {
    const items = [...records.values()].flat().filter((item) => item.previous ?? item.replaces).map(
      parseItem,
    );
    const copies = items.flatMap((item) => item?.kind === "note" ? copyIn(item, records) : []);
    return Map.groupBy(copies, ({ of }) => of);
  });
}

function copyIn(item: NoteItem, records: ItemRecords): Copy | Copy[] {
  const { id, created, previous, replaces } = item;
  if (!previous) {
    // Either may be the one that the user keeps.
    const { id: original = id, createdAt = 0 } = replaces ?? {};
    return [{ id, of: original, folder: item.folder, ofCreatedAt: createdAt }, {
      id: original,
      of: id,
      folder: "",
    }];
  }
  const { folder } = previous;
  // Undoing a replacement brings the original back, and leaves the new note in the trash as its copy.
  const isUndone = created && records.get(previous.id)?.some(({ from }) => from === folder) &&
    records.get(id)?.some((item) => item.folder === folder);
  return isUndone ? { id, of: previous.id, folder } : { id: previous.id, of: id, folder };
}

/**
 * The history can be another data folder's, or have dropped a write before Notes empties its trash. A copy is then
 * known by a locked note's title, and by having been trashed just when it, or that note, was made.
 */
function unrecordedCopies(catalog: Catalog): Note[] {
  const locked = Map.groupBy(catalog.notes.filter((note) => note.locked), ({ name }) => name);
  if (locked.size === 0) return [];
  const trashIds = trashIdsIn(catalog);
  return catalog.notes.filter((note) => {
    const namesakes = trashIds.has(note.folderId) && !note.locked && locked.get(note.name);
    // Notes.app does not tell when a note was trashed.
    return namesakes && (note.partial ||
      [note, ...namesakes].some(({ createdAt }) =>
        Math.abs(Number(createdAt) - Number(note.movedAt)) < SAME_WRITE_MS
      ));
  });
}

/** Nothing if it has moved since, unseen. The store dates a move before history does, so a later date tells. */
export function lastMoveOf(note: Note, records: ItemRecords): RecordedMove | undefined {
  const move = lastMoves(records).get(note.id);
  return move && (note.movedAt ?? note.modifiedAt ?? Infinity) <= move.at ? move : undefined;
}

export function trashIdsIn({ folders }: Catalog): Set<string> {
  return new Set(folders.filter(({ isTrash }) => isTrash).map(({ id }) => id));
}

/** The ids of the note that `force` made in place of this one, of the one in its place, and so on. */
export function successorsOf(records: ItemRecords, id: string): string[] {
  const made = [...records.values()].flat().filter((item) => item.created && item.previous).map(parseItem);
  const successors = new Map(
    made.flatMap((item) => item?.kind === "note" ? [[item.previous?.id, item.id]] : []),
  );
  const line = new Set([id]);
  for (const each of line) line.add(successors.get(each) ?? each);
  return [...line].slice(1);
}

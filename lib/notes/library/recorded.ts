import * as z from "zod";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";

/** What the history holds of notes and folders. docs/history.md describes this stored format. */

/** A note as a change left it. write/stamps.ts explains `stamp`. */
const placed = z.object({ id: z.string(), folder: z.string(), stamp: z.string() });
export type Placed = z.infer<typeof placed>;

const noteItem = placed.extend({
  kind: z.literal("note"),
  /** Its stamp before the change. */
  stampBefore: z.string().optional(),
  /** After an undo: the earlier stamp that `stamp` stands for. */
  sameAs: z.string().optional(),
  /** A hash that also covers table cells and link targets, which scripts cannot see. */
  deepHash: z.string().optional(),
  /** Its `styleCounts`, since a tick or a style leaves the text as it is. */
  styles: z.record(z.string(), z.number()).optional(),
  /** The folder that it was moved from, and when, by the Mac's clock. */
  from: z.string().optional(),
  movedAt: z.number().optional(),
  /** Whether that folder was shared then, and whether the note was when its text was changed. */
  fromShared: z.boolean().optional(),
  wasShared: z.boolean().optional(),
  created: z.boolean().optional(),
  /** Of a created note. */
  isPinned: z.boolean().optional(),
  /** The note in the trash with the old text: a copy, or the original in whose place this one was created. */
  previous: placed.extend({ from: z.string(), stampBefore: z.string().optional() }).optional(),
  /** How line 1 was styled, if the shortcut made that copy. */
  title: z.object({ isPlain: z.boolean(), size: z.number().optional() }).optional(),
  /** The original of a created note, from before that reaches the trash. */
  replaces: z.object({ id: z.string(), createdAt: z.number().optional() }).optional(),
  /** If lines were only added: where the old ones stand, and a hash of their text. */
  oldLines: z.object({
    runs: z.array(z.tuple([z.int(), z.int()])),
    hash: z.string().optional(),
    inPlace: z.boolean(),
  })
    .optional(),
  /** The key of the old text and tags in the memory of the server that made the change. */
  memory: z.string().optional(),
  wasPinned: z.boolean().optional(),
  /** The server was killed during this step, which may not have been made. */
  unconfirmed: z.boolean().optional(),
  irreversible: z.string().optional(),
});
export type NoteItem = z.infer<typeof noteItem>;

const folderItem = z.object({
  kind: z.literal("folder"),
  id: z.string(),
  account: z.number(),
  parent: z.string().optional(),
  /** Absent for a folder that was deleted, and `nameBefore` for one that was created. */
  name: z.string().optional(),
  nameBefore: z.string().optional(),
  /** Of a rename: nobody else could see the old name. */
  wasPrivate: z.boolean().optional(),
  /** The id under which an undo made it again. */
  remadeAs: z.string().optional(),
  /** Of one that a move made: the folder whose place it takes. */
  movedFrom: z.string().optional(),
  irreversible: z.string().optional(),
});
export type FolderItem = z.infer<typeof folderItem>;

const recordedItem = z.discriminatedUnion("kind", [noteItem, folderItem]);

export function parseItem(item: Item): NoteItem | FolderItem | undefined {
  return recordedItem.safeParse(item).data;
}

/** The id that a folder has now: an undo makes a deleted one again under another. */
export function currentFolderId(records: ItemRecords, id: string): string {
  const seen = new Set([id]);
  for (const known of seen) {
    const last = records.get(known)?.map(parseItem).findLast((item) =>
      item?.kind === "folder" && item.remadeAs
    );
    if (last?.kind === "folder" && last.remadeAs) seen.add(last.remadeAs);
  }
  return [...seen].at(-1) ?? id;
}

/** How a note came to where history saw it last. */
export interface RecordedMove {
  from: string;
  to: string;
  at: number;
}

const knownMoves = new WeakMap<ItemRecords, Map<string, RecordedMove>>();

/** By note, the last move that history saw. A previous version comes from its original's folder. */
export function lastMoves(records: ItemRecords): ReadonlyMap<string, RecordedMove> {
  return knownMoves.getOrInsertComputed(records, () => {
    const moves = new Map<string, RecordedMove>();
    const add = (id: string, move: RecordedMove): void => {
      if (move.at >= (moves.get(id)?.at ?? 0)) moves.set(id, move);
    };
    for (const item of [...records.values()].flat().map(parseItem)) {
      if (item?.kind !== "note" || item.movedAt === undefined) continue;
      const { id, from, folder, movedAt: at, previous } = item;
      if (from) add(id, { from, to: folder, at });
      if (previous) add(previous.id, { from: previous.from, to: previous.folder, at });
    }
    return moves;
  });
}

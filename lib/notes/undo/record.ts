import type { UndoMemory } from "../../history/memory.ts";
import type { Operation } from "../app/shortcut/request.ts";
import type { Shortcut } from "../app/shortcut/shortcut.ts";
import { whatARewriteDestroys } from "../document/losses.ts";
import type { Document } from "../document/model.ts";
import { styleCounts } from "../document/style_counts.ts";
import type { Library } from "../library/library.ts";
import { noteWithId } from "../library/lookup.ts";
import type { FolderItem, NoteItem } from "../library/recorded.ts";
import { deepHash, editStamp } from "../library/revisions.ts";
import type { Note } from "../model.ts";
import type { Change, Written } from "../written.ts";

/** What an undo needs of a note that may not go to disk. */
export interface Kept {
  id: string;
  document?: Document;
  tags?: { added: string[]; removed: string[] };
}

/** The libraries on either side of a write, where the store could be read. */
export interface Around {
  before?: Library;
  after?: Library;
  /** Given if the write used it. */
  shortcut?: Shortcut;
}

type NoteChange = Exclude<Change, { kind: "folder" }>;

/** One item for each note and folder that a write changed. Without `memory`, only how each was left. */
export function itemsOf(
  changes: Change[],
  around: Around,
  memory?: UndoMemory<Kept>,
): (NoteItem | FolderItem)[] {
  const byNote = Map.groupBy(
    changes.filter((change) => change.kind !== "folder"),
    (change) => noteOf(change).id,
  );
  const notes = [...byNote].map(([id, own]) => noteItem(id, own, around, memory));
  const folders = changes.flatMap((change) =>
    change.kind === "folder" ? folderItem(change, around.after ?? around.before) : []
  );
  // A note made in the place of another is one item with it: neither is undone without the other.
  const [made, original] = notes;
  if (!made?.created || !original?.from) return [...notes, ...folders];
  const { id, folder, stamp, from, stampBefore } = original;
  return [
    { ...made, movedAt: original.movedAt, previous: { id, folder, stamp, from, stampBefore } },
    ...folders,
  ];
}

/** Whether this is the preview of a write that could not be undone. */
export function isIrreversiblePreview(written: Written, isLasting: boolean): boolean {
  if (written.kind !== "bulk" || written.steps) return false;
  return Boolean(
    written.subtree?.some(({ smartQuery }) => smartQuery !== undefined) ||
      (written.changesTags && !isLasting),
  );
}

function noteItem(
  id: string,
  changes: NoteChange[],
  { before, after, shortcut }: Around,
  memory?: UndoMemory<Kept>,
): NoteItem {
  const item: NoteItem = { kind: "note", id, folder: "", stamp: "" };
  const kept: Kept = { id };
  const old = before && noteWithId(before, id);
  for (const change of changes) {
    const note = noteOf(change);
    const isMove = change.kind === "note" && change.before !== undefined;
    const stampOf = (one: Note): string =>
      editStamp(
        one.modifiedAt,
        (isMove ? change.text : undefined) ?? (one.pending ?? before?.contentOf(one))?.text ?? "",
      );
    const earlier = isMove ? change.before : old;
    // A pin is also set on a note whose last edit the library lacks.
    if (change.kind === "pin") item.stampBefore ??= stampOf({ ...note, modifiedAt: change.modifiedBefore });
    item.stampBefore ??= earlier && stampOf(earlier);
    item.stamp = stampOf(note);
    item.folder = (!isMove && after && noteWithId(after, id)?.folderId) || note.folderId;
    if (!isMove && note.pending?.state === "whole") {
      item.deepHash = deepHash(note.pending);
      item.styles = styleCounts(note.pending.document);
    }
    if (change.kind === "note" && !isMove) item.created = true;
    // Undoing a created note trashes it whole, whatever else was done to it.
    if (!item.created) addWayBack(item, kept, change);
    else if (change.kind === "pin") item.isPinned = change.pinned;
  }
  if (item.created && !hasTrash(after ?? before, item.folder)) item.irreversible = "no_trash";
  // The old text has none of the tags that were added to it.
  if (kept.document || item.previous) delete kept.tags;
  if (shortcut && !operationsToUndo(item, kept).every((operation) => shortcut.can(operation))) {
    item.irreversible ??= "not_set_up";
  }
  if (memory && (kept.document || kept.tags) && !item.irreversible) {
    item.memory = memory.keep(kept, JSON.stringify(kept).length);
    if (!item.memory) item.irreversible = "not_kept";
  }
  return item;
}

function hasTrash(library: Library | undefined, folderId: string): boolean {
  const home = library?.folders.withId(folderId);
  return Boolean(home && library?.folders.trashOf(home.account));
}

function addWayBack(item: NoteItem, kept: Kept, change: NoteChange): void {
  switch (change.kind) {
    case "note":
      item.from ??= change.before?.folderId;
      item.movedAt = Date.now();
      break;
    case "content": {
      const { before, previousVersion: copy } = change;
      if (before.state !== "whole" || whatARewriteDestroys(before.document).length > 0) {
        item.irreversible = "in_place";
      } else if (!copy) kept.document ??= before.document;
      else {
        const stamp = editStamp(copy.modifiedAt, copy.pending?.text ?? "");
        item.previous = { id: copy.id, folder: copy.folderId, stamp, from: item.folder };
        item.movedAt = Date.now();
      }
      break;
    }
    case "tags":
      kept.tags = {
        added: [...kept.tags?.added ?? [], ...change.added],
        removed: [...kept.tags?.removed ?? [], ...change.removed],
      };
      break;
    case "pin":
      item.wasPinned ??= !change.pinned;
      break;
    case "attachment":
      item.irreversible = "attachment";
  }
}

function operationsToUndo({ wasPinned }: NoteItem, { tags }: Kept): Operation[] {
  const operations: Operation[] = wasPinned === undefined ? [] : [wasPinned ? "pin" : "unpin"];
  if (tags?.added.length) operations.push("removeTags");
  if (tags?.removed.length) operations.push("addTags");
  return operations;
}

function folderItem({ before, after }: Extract<Change, { kind: "folder" }>, library?: Library): FolderItem[] {
  const folder = after ?? before;
  if (!folder) return [];
  const { id, account, parentId: parent, smartQuery } = folder;
  const isMadeShared = !before && library?.folders.isShared(folder);
  const irreversible = isMadeShared
    ? "shared_folder"
    : !after && smartQuery !== undefined
    ? "smart_folder"
    : undefined;
  return [{
    kind: "folder",
    id,
    account: account.key,
    parent,
    name: after?.name,
    nameBefore: before?.name,
    irreversible,
  }];
}

export function noteOf(change: NoteChange): Note {
  return change.kind === "note" ? change.after : change.note;
}

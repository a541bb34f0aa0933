import type { UndoMemory } from "../../history/memory.ts";
import type { Operation } from "../app/shortcut/request.ts";
import type { Document } from "../document/model.ts";
import { arePartOfText } from "../document/tags.ts";
import type { Library } from "../library/library.ts";
import type { FolderItem, NoteItem } from "../library/recorded.ts";
import type { Content, Note } from "../model.ts";
import type { Change, ContentChange } from "../written.ts";
import { Salt } from "./stamps.ts";

/** What an undo needs of a note that may not go to disk. */
export interface OldText {
  id: string;
  document?: Document;
  addedTags?: string[];
  removedTags?: string[];
}

/** Why a change cannot be undone. undo/present.ts words each. */
export type Irreversible =
  | "in_place"
  | "attachment"
  | "tag_in_text"
  | "not_set_up"
  | "no_trash"
  | "shared_folder"
  | "smart_folder"
  | "pin_unknown"
  | "only_copy"
  | "rescued"
  | "edited_meanwhile"
  | "text_size";

/** What an undo could do. Nothing for the steps of an undo, which is not undone itself. */
export interface UndoMeans {
  memory: UndoMemory<OldText>;
  can(operation: Operation): boolean;
  /** Whether a route could write back just what the note held. */
  canPutBack(change: ContentChange): boolean;
}

type NoteChange = Extract<Change, { note: Note }>;

interface NoteRecord {
  item: NoteItem;
  old: OldText;
  salt: Salt;
  /** What it held before its text was first changed. */
  held?: Document;
}

/** Turns the steps of one write into history items: one for each note and folder. */
export class Recorder {
  readonly #notes = new Map<string, NoteRecord>();
  /** By the id of a note, the record of the one that takes its place. Neither is undone without the other. */
  readonly #successors = new Map<string, NoteRecord>();

  constructor(private readonly library: Library | undefined) {}

  /** The item as it stands after this step. */
  add(change: Change, means?: UndoMeans): NoteItem | FolderItem {
    if ("folder" in change) return this.#folderItem(change);
    const { id, folderId } = change.note;
    const successor = this.#successors.get(id);
    if (successor && change.kind === "move") {
      const { item, salt } = successor;
      const { from, to, before, after } = change;
      item.previous = { id, folder: to, from, stamp: salt.stamp(after), stampBefore: salt.stamp(before) };
      item.movedAt = Date.now();
      return { ...item };
    }
    const isFirst = !this.#notes.has(id);
    const record = this.#notes.getOrInsertComputed(id, () => ({
      item: { kind: "note", id, folder: folderId, stamp: "" },
      old: { id },
      salt: Salt.for(this.library, change.note),
    }));
    const { item, salt } = record;
    if (isFirst && "before" in change) item.stampBefore = salt.stamp(change.before);
    item.stamp = salt.stamp(change.after);
    item.folder = change.kind === "move"
      ? change.to
      : ("folderId" in change.after && change.after.folderId) || item.folder;
    if (change.kind !== "copy" && "content" in change) {
      const isWhole = change.content.state === "whole";
      item.deepHash = isWhole ? salt.deepHash(change.content) : undefined;
      item.styles = isWhole ? salt.styles(change.content) : undefined;
    }
    // These stand only while nothing else was done.
    if (item.irreversible === "pin_unknown" || item.irreversible === "only_copy") delete item.irreversible;
    const reason = this.#addWayBack(record, change, isFirst, means);
    if (reason && means) item.irreversible ??= reason;
    return { ...item };
  }

  /** Returns why there is none. */
  #addWayBack(
    record: NoteRecord,
    change: NoteChange,
    isFirst: boolean,
    means?: UndoMeans,
  ): Irreversible | "not_kept" | undefined {
    const { item, old, salt } = record;
    const folders = this.library?.folders;
    const isShared = (id: string): boolean => [folders?.withId(id)].some((it) => it && folders?.isShared(it));
    // Undoing a created note trashes it whole, whatever else was done to it.
    if (item.created) return void (change.kind === "pin" && (item.isPinned = change.pinned));
    switch (change.kind) {
      case "create": {
        item.created = true;
        if (change.replaces) {
          this.#successors.set(change.replaces.id, record);
          item.replaces = { id: change.replaces.id, createdAt: change.replaces.createdAt };
        }
        const home = folders?.withId(item.folder);
        return home && folders?.trashOf(home.account) ? undefined : "no_trash";
      }
      case "move":
        item.from ??= change.from;
        item.fromShared = isShared(item.from) || undefined;
        item.movedAt = Date.now();
        // Also before the step, in case the server is killed during it.
        if (change.isRescue) item.irreversible = "rescued" satisfies Irreversible;
        return undefined;
      case "copy": {
        const { id, folderId = change.madeIn } = change.copy;
        item.previous = { id, folder: folderId, stamp: salt.stamp(change.copy), from: item.folder };
        item.movedAt = Date.now();
        const { title } = change;
        if (title?.kind === "paragraph") {
          item.title = { isPlain: title.style === "body", size: title.headingSize };
        }
        return "only_copy";
      }
      case "pin":
        if (change.note.pinned === change.pinned) return isFirst ? "pin_unknown" : undefined;
        item.wasPinned ??= !change.pinned;
        return means?.can(change.pinned ? "unpin" : "pin") ? undefined : "not_set_up";
      case "attach":
        return "attachment";
      case "addTags":
      case "removeTags": {
        // Writing the old text back also takes out the tags that were added to it.
        if (record.held && change.content.state !== "whole") return "edited_meanwhile";
        if (old.document || item.previous) return undefined;
        if (record.held && means) {
          delete item.oldLines;
          old.document = record.held;
          return keep(record, means);
        }
        old[change.kind === "addTags" ? "addedTags" : "removedTags"] = change.tags;
        return means &&
          (whyTagsStay(change.kind, change.tags ?? [], change.held, means.can) ?? keep(record, means));
      }
      case "replace":
      case "rewrite":
      case "append": {
        item.wasShared = change.note.shared || isShared(item.folder) || undefined;
        const isFirstText = !record.held;
        record.held ??= change.held.document;
        if (!means || (isFirstText && !means.canPutBack(change))) return "in_place";
        // An undo would remove what the user typed between two steps.
        if (change.content.state !== "whole") return "edited_meanwhile";
        // That copy is of a refill which was given up, so it may lack something.
        if (item.previous && isFirstText && change.oldLines) return "in_place";
        if (change.isResized) return "text_size";
        if (item.previous || !isFirstText) return undefined;
        if (change.oldLines) {
          item.oldLines = {
            runs: change.oldLines,
            hash: salt.wordsHash(record.held),
            inPlace: change.kind === "append",
          };
          return undefined;
        }
        // There is no place for a copy.
        old.document = record.held;
        return keep(record, means);
      }
      default:
        return change satisfies never;
    }
  }

  #folderItem(change: Exclude<Change, NoteChange>): FolderItem {
    const { folder, folder: { id, name, account, parentId: parent } } = change;
    const item = { kind: "folder", id, account: account.key, parent } as const;
    switch (change.kind) {
      case "renameFolder":
        return {
          ...item,
          name: change.name,
          nameBefore: change.nameBefore,
          wasPrivate: !this.library?.folders.isShared(folder),
        };
      case "createFolder":
        return {
          ...item,
          name,
          movedFrom: change.movedFrom,
          irreversible: folder.shared ? "shared_folder" : undefined,
        };
      case "deleteFolder":
        return {
          ...item,
          nameBefore: name,
          irreversible: folder.smartQuery === undefined ? undefined : "smart_folder",
        };
    }
  }
}

/** Why adding or removing these tags could not be undone, if so. */
export function whyTagsStay(
  kind: ContentChange["kind"],
  tags: string[],
  held: Content,
  can: UndoMeans["can"],
): Irreversible | undefined {
  if (kind === "removeTags" && arePartOfText(held.document, tags)) return "tag_in_text";
  return can(kind === "addTags" ? "removeTags" : "addTags") ? undefined : "not_set_up";
}

function keep({ item, old }: NoteRecord, { memory }: UndoMeans): "not_kept" | undefined {
  if (!item.irreversible) item.memory ??= memory.keep(old, JSON.stringify(old).length);
  return item.memory ? undefined : "not_kept";
}

import type { Bulk } from "../common/bulk.ts";
import type { ToolError } from "../common/errors.ts";
import type { NoteState, Refusal } from "./app/protocol.ts";
import type { OldLines } from "./document/added_lines.ts";
import type { Block } from "./document/model.ts";
import type { FilterDates } from "./library/selection.ts";
import type { Content, Folder, Note } from "./model.ts";

/** What tells one edit of a note from the next. */
export type NoteText = Pick<NoteState, "modifiedAt" | "plaintext">;

/** `note` is as the library had it, and `before` and `after` as Notes.app showed it. */
interface OfNote<After extends NoteText = NoteState> {
  note: Note;
  before: NoteText;
  after: After;
}

export interface ContentChange extends OfNote {
  kind: "replace" | "rewrite" | "append" | "attach" | "addTags" | "removeTags";
  held: Content;
  content: Content;
  /** Those that really changed, without `#`. */
  tags?: string[];
  /** Given if lines were only added. */
  oldLines?: OldLines;
  /** Neither the note nor its copy has the old lines as they stood. */
  addsLines?: boolean;
  /** Notes gave the text a size that nobody asked for. */
  isResized?: boolean;
}

/** One step of a write that Notes.app has made. Times are from before it was sent. */
export type Change =
  | ContentChange
  /** `base`: the content that it builds on, unless the caller gave all of it. */
  | { kind: "create"; note: Note; after: NoteState; content: Content; replaces?: Note; base?: Content }
  /** A copy of the note's text, made before that is overwritten. The shortcut restyles line 1, which was `title`. */
  | { kind: "copy"; copy: NoteState; madeIn: string; content: Content; title?: Block } & OfNote<NoteText>
  /** A trashed note has only moved. */
  | { kind: "move"; from: string; to: string; startedAt: number; isRescue?: boolean } & OfNote<NoteText>
  | { kind: "pin"; pinned: boolean } & OfNote
  /** `movedFrom`: the id of the folder whose place it takes. */
  | { kind: "createFolder"; folder: Folder; movedFrom?: string }
  | { kind: "deleteFolder"; folder: Folder }
  | { kind: "renameFolder"; folder: Folder; nameBefore: string; name: string; startedAt: number };

/** Where a write takes effect in this server. Each step is told to it as soon as Notes.app has made it. */
export interface Journal {
  readonly changes: readonly Change[];
  /** Before a step, in case the server is killed during it. */
  expect(changes: Change[]): Promise<void>;
  did(...changes: Change[]): Promise<void>;
  /** What Notes.app shows wins over the store and over our own writes. `edit` is a text that the library lacks. */
  saw(note: Note, seen: { folderId?: string; edit?: NoteState }): void;
  /** Nothing for `folder` if it is gone. */
  sawFolder(id: string, folder: Folder | undefined, since: number): void;
  /** Learns what a refusal tells of the note, and words it. */
  refused(note: Note, refusal: Refusal): ToolError;
}

export interface NoteWritten {
  kind: "note";
  note: Note;
  /** The call was about its text, so the reply has a `revision`. */
  isEdit?: boolean;
  /** For a new note: where Notes.app says that it is, since the store may not tell. */
  madeIn?: { folder: string; account?: string };
}

export interface FolderWritten {
  kind: "folder";
  /** One in an account that the store lacks has only an id and a name. */
  folder: Folder | Pick<Folder, "id" | "name">;
}

export interface BulkWritten extends Bulk<Note, unknown> {
  kind: "bulk";
  dates?: FilterDates;
  /** For the deletion or move of a folder: it and all below it, the deepest first. */
  subtree?: Folder[];
  /** Where that folder is moved to. A preview has no id. */
  movedTo?: { id?: string; path: string };
  /** What a preview says of its undo. */
  undo?: "irreversible" | "undoEndsWithServer";
}

/** What the reply to a write is about. What was changed is in the journal. */
export type Written = NoteWritten | FolderWritten | BulkWritten;

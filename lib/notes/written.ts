import type { Bulk } from "../common/bulk.ts";
import { ToolError } from "../common/errors.ts";
import type { FilterDates } from "./library/selection.ts";
import type { Content, Folder, Note } from "./model.ts";

/** Without `before` it was created, and without `after` deleted. A trashed note has only moved. */
export type Change =
  /** `text`: the plain text of a moved note, as Notes.app has it. */
  | { kind: "note"; before?: Note; after: Note; text?: string }
  /** `inPlace`: Shortcuts added to it, so it may hold what a rewrite would destroy. */
  | { kind: "content"; note: Note; before: Content; after: Content; previousVersion?: Note; inPlace?: true }
  /** Only the tags that really changed, without `#`. */
  | { kind: "tags"; note: Note; added: string[]; removed: string[] }
  | { kind: "pin"; note: Note; pinned: boolean; modifiedBefore: number }
  | { kind: "attachment"; note: Note }
  | { kind: "folder"; before?: Folder; after?: Folder };

export interface NoteWritten {
  kind: "note";
  changes: Change[];
  note: Note;
  revision?: string;
  /** The note in the trash that has the old text. */
  previousVersion?: Note;
  unchanged?: boolean;
  /** For a new note: where Notes.app says that it is, since the store may not tell. */
  madeIn?: { folder: string; account?: string };
}

export interface FolderWritten {
  kind: "folder";
  changes: Change[];
  /** One in an account that the store lacks has only an id and a name. */
  folder: Folder | Pick<Folder, "id" | "name">;
}

export interface BulkWritten extends Bulk<Note, unknown> {
  kind: "bulk";
  changes: Change[];
  dates?: FilterDates;
  /** For the deletion of a folder: it and all below it, the deepest first. */
  subtree?: Folder[];
  changesTags?: boolean;
}

/** What a write did. */
export type Written = NoteWritten | FolderWritten | BulkWritten;

/** The failure of a write that had already changed something. */
export class PartlyWritten extends ToolError {
  constructor({ code, message }: Pick<ToolError, "code" | "message">, readonly changes: Change[]) {
    super(code, message);
  }
}

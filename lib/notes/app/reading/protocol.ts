import * as z from "zod";
import type { HiddenFolders } from "../protocol.ts";

/** What the server and the reading script say to each other. Times are Unix milliseconds. */

/** With `ifRunning`, Notes is never started: the answer is then `null`. */
export type Question = Operation & { ifRunning?: boolean };

type Operation =
  | { op: "ping" }
  | { op: "selection" }
  /** `lockedIds`: the notes that are known to be locked. Without it, locked notes are only counted. */
  | { op: "unsaved"; lockedIds?: string[]; hidden?: HiddenFolders }
  /** `placed`: the folders that an earlier run got through. */
  | { op: "catalog"; mailOnly: boolean; placed: FolderContents }
  | { op: "texts"; batches: Batch[] };

/** Notes whose text is wanted, and the column that has it: a folder's, that of all notes, or none. */
export interface Batch {
  ids: string[];
  column?: "all" | { accountId: string; folderId: string };
}

const ids = z.array(z.string());

/** What each folder holds, by its id. */
const placed = z.record(z.string(), z.object({ noteIds: ids, childIds: ids, isSmart: z.boolean() }));
export type FolderContents = z.infer<typeof placed>;

const account = z.object({
  id: z.string(),
  name: z.string(),
  defaultFolderId: z.string().optional(),
  folders: z.array(z.object({ id: z.string(), name: z.string(), shared: z.boolean() })),
});
export type ListedAccount = z.infer<typeof account>;

const note = z.object({
  id: z.string(),
  name: z.string(),
  createdAt: z.number().optional(),
  modifiedAt: z.number().optional(),
  locked: z.boolean(),
  shared: z.boolean(),
});
export type ListedNote = z.infer<typeof note>;

const unsaved = z.object({
  noteCount: z.number(),
  lockedCount: z.number(),
  /** Apart from those that were known. If there are any, `allIds` has every note. */
  lockedIds: ids,
  allIds: ids.optional(),
  /** The notes of each hidden folder, by its id. */
  hidden: z.record(z.string(), ids),
  hasMail: z.boolean(),
});
export type UnsavedAnswer = z.infer<typeof unsaved>;

export const ANSWERS = {
  selection: ids,
  unsaved,
  /** Without `notes` if the run stopped before the last folder. */
  catalog: z.object({ accounts: z.array(account), placed, notes: z.array(note).optional() }),
  /** As far as the run got. The text is `null` if Notes failed to give it. */
  texts: z.array(z.tuple([z.string(), z.string().nullable()])),
};

/** The part of Notes' scripting dictionary that the script uses. Calling a property of elements gives a column. */
export interface ReadApplication {
  running(): boolean;
  selection(): { id(): string }[];
  accounts: { (): ReadAccount[]; id(): string[] };
  notes: NoteColumns & { byId(id: string): ReadNote };
}

export interface ReadAccount {
  id(): string;
  name(): string;
  defaultFolder(): { id(): string };
  folders: { id(): string[]; name(): string[]; shared(): boolean[]; byId(id: string): ReadFolder };
}

export interface ReadFolder {
  notes: NoteColumns;
  folders: { id(): string[] };
}

export interface NoteColumns {
  id(): string[];
  name(): (string | null)[];
  plaintext(): (string | null)[];
  creationDate(): (Date | null)[];
  modificationDate(): (Date | null)[];
  passwordProtected(): boolean[];
  shared(): boolean[];
}

interface ReadNote {
  plaintext(): string;
  passwordProtected(): boolean;
  container(): { id(): string };
}

import * as z from "zod";

/** What the server and the Notes script say to each other. Times are Unix milliseconds. */

/** Where to look for a note that does not tell its folder. */
export interface Place {
  /** The folder that it is believed to be in. */
  homeId?: string;
  /** Its account's trash. */
  trashId?: string;
}

/** A note as the server believes it to be. The script refuses to change one that differs. */
export interface Expected extends Place {
  id: string;
  /** Checked only when given, as is all that follows. */
  folderId?: string;
  name?: string;
  modifiedAt?: number;
  /** Without white space. */
  text?: string;
  cells?: Cells;
  isPrivate?: boolean;
  /** Whether it is shared, itself or by one of these folders. */
  sharing?: { isShared: boolean; folderIds: string[] };
  /** The other notes because of which a filter selected it. */
  reliesOn?: Expected[];
}

/** The text of each cell of a note's tables. */
export interface Cells {
  texts: string[];
  inAnyOrder: boolean;
}

/** A folder as the server believes it to be. Only what is given is checked. */
export interface ExpectedFolder {
  id: string;
  name?: string;
  parentId?: string;
  isPrivate?: boolean;
}

/** A path from the top of an account, of which the script makes what Notes.app lacks. */
export interface NewPath {
  names: string[];
  /** The folders that the store has for the first of the names. */
  storedIds: string[];
  /** Any folder of the account; without it, the default account is meant. */
  besideId?: string;
}

/** HTML to write, and the text that it should come out as, without white space or attachments. */
export interface Body {
  html: string;
  text: string;
  /** For a copy: it is no true one if Notes gives its text a size. */
  keepsSize?: boolean;
}

export interface FolderContents {
  noteIds: string[];
  folderIds: string[];
}

export interface FolderTarget {
  id: string;
  /** What a smart folder shows lives elsewhere, so it is always empty. */
  isSmart: boolean;
}

export interface Search {
  title: string;
  /** The trash of every account. */
  trashIds: string[];
  /** Notes that need not be read. */
  knownIds?: string[];
}

/** What the script neither reads nor changes, with all that is below it. */
export interface HiddenFolders {
  ids: string[];
  /** A folder with one of these names is hidden too, unless it is among `except`. */
  names: string[];
  except: string[];
  /** What these show lives elsewhere. */
  smartIds: string[];
}

/** `via`: the folders through which the request found its target. If one differs, nothing is done. */
export type Request = Operation & { via?: ExpectedFolder[]; hidden?: HiddenFolders };

type Operation =
  | { op: "ping" }
  | { op: "accounts" }
  | { op: "read"; id: string }
  | { op: "states"; notes: (Place & { id: string })[] }
  | { op: "check"; note: Expected }
  /** `check`, and the note's namesakes: those of its own title, or of the one that it is about to get. */
  | { op: "survey"; note: Expected; trashIds: string[]; title?: string }
  | { op: "namesakes" } & Search
  | { op: "create"; body: Body; folderId?: string }
  | { op: "rewrite"; note: Expected; body: Body; keepCopy?: Body }
  | { op: "supersede"; note: Expected; body: Body }
  /** Without `to`, into the trash. */
  | { op: "move"; notes: Expected[]; to?: string; restoring?: boolean }
  | { op: "createFolders" } & NewPath
  | { op: "renameFolder"; id: string; name: string; parentId?: string }
  /** Deletes those that are empty. With `allowed`, it only checks that they hold nothing else. */
  | { op: "deleteFolders"; folders: FolderTarget[]; allowed?: FolderContents };

const noteState = z.object({
  id: z.string(),
  name: z.string(),
  plaintext: z.string(),
  createdAt: z.number(),
  modifiedAt: z.number(),
  /** It may be the trash. Absent if Notes did not tell. */
  folderId: z.string().optional(),
});
export type NoteState = z.infer<typeof noteState>;

const folderState = z.object({ id: z.string(), name: z.string() });

/** A precondition that failed. The note or folder was left as it was, unless it is `unconfirmed`. */
export const refusal = z.object({
  refused: z.enum([
    "no_note",
    "no_folder",
    "locked",
    "trashed",
    "not_trashed",
    "moved",
    "edited",
    "renamed",
    "unmatched",
    "folder_changed",
    "name_taken",
    "unplaced",
    "unconfirmed",
    "copy_not_trashed",
    "shared",
    "now_shared",
    "no_trash",
    "not_empty",
    "copy_differs",
    "adds_size",
    "no_effect",
    "busy",
    "default_hidden",
    "no_place_for_copy",
    "holds_hidden",
  ]),
  /** The note as it is, after `moved`, `edited` or `renamed`. */
  note: noteState.optional(),
  /** After `no_note`: the folder in which it is hidden. */
  hiddenIn: z.string().optional(),
  /** The folder as it is, after `folder_changed`. */
  folder: folderState.optional(),
  /** A copy of the old text that this run made. */
  copy: noteState.optional(),
});
export type Refusal = z.infer<typeof refusal>;

/** `unknown`: an error came after the command was sent, and reading back did not show it done. */
const stepResult = z.union([
  z.object({ outcome: z.enum(["done", "already"]) }),
  z.object({ outcome: z.enum(["failed", "unknown"]), errorNumber: z.number() }),
  refusal,
]);
export type StepResult = z.infer<typeof stepResult>;

/** Where a note was and its date then, and the note as read back. */
const moved = z.object({ from: z.string(), modifiedBefore: z.number(), note: noteState.optional() });
export type Moved = z.infer<typeof moved>;

/** A note whose title may be taken for another's. It has no `state` if it is locked, trashed or was not read. */
const namesake = z.object({
  id: z.string(),
  name: z.string(),
  trashed: z.boolean().optional(),
  state: noteState.optional(),
});
export type Namesake = z.infer<typeof namesake>;

const accountInApp = z.object({ name: z.string(), folderIds: z.array(z.string()) });
export type AccountInApp = z.infer<typeof accountInApp>;

export const RESULTS = {
  accounts: z.array(accountInApp),
  read: z.object({ html: z.string(), plaintext: z.string() }),
  states: z.array(
    z.union([refusal, z.object({ note: noteState, locked: z.boolean(), shared: z.boolean() })]),
  ),
  check: z.object({ note: noteState }),
  survey: z.object({ note: noteState, shared: z.boolean(), namesakes: z.array(namesake) }),
  namesakes: z.object({ namesakes: z.array(namesake), defaultFolderId: z.string() }),
  create: z.object({
    note: noteState,
    folderId: z.string(),
    folderName: z.string(),
    accountName: z.string().optional(),
  }),
  rewrite: z.object({ note: noteState, copy: noteState.optional(), addsSize: z.boolean() }),
  supersede: z.object({ note: noteState, original: stepResult }),
  /** One for each note, in order; fewer if the script stopped early. `moved` is by id. */
  move: z.object({ steps: z.array(stepResult), moved: z.record(z.string(), moved) }),
  createFolders: z.object({
    folders: z.array(folderState),
    /** Those of `storedIds` that still exist. */
    stored: z.array(folderState),
    defaultFolderId: z.string(),
    /** How many of the last `folders` are new. */
    created: z.number(),
  }),
  renameFolder: z.object({ folder: folderState, formerName: z.string() }),
  deleteFolders: z.object({ steps: z.array(stepResult) }),
};

// Where notes come from. `store/` is one source, and `app/reading/` another.
// Only `library/` holds one, and it takes out what is hidden.
import type { ToolError } from "../common/errors.ts";
import type { Account, Content, Folder, Note, Tag } from "./model.ts";

/** The notes of one place at one moment. Of a locked note it gives only the title, folder and dates. */
export interface NoteSource extends NoteReader {
  readonly catalog: Catalog;
  /** Absent if no notes come from Notes' database. */
  readonly database?: DatabaseInfo;
  /** Why the text of some notes is not known yet. Whatever looks through all text fails with it. */
  readonly unread?: ToolError;

  /** The `key` that this id has here, or will have once it is saved. Nothing for an id from elsewhere. */
  keyOf(id: string): number | undefined;
  /** Whether it has ever saved this note or folder, even if that has been erased since. */
  hasSaved(id: string): boolean;

  /** A reader that is quicker for these notes. A source that gains nothing by that returns itself. */
  readerFor(notes: readonly Note[]): NoteReader;
  /** The line that Notes shows below the title. */
  snippetOf(note: Note): string;
  /** Nothing if it does not know them. */
  flagsOf(note: Note): NoteFlags | undefined;

  /**
   * From now on, a link shows neither the title, which Notes keeps current, nor the address of one of these, or of a
   * note that is gone and may have been one. Returns the notes that have such a title in their own.
   */
  hideLinksTo(notes: readonly Note[]): Note[];

  /** By its identifier or script id. It can outlive its removal from a note. */
  attachment(id: string): Attachment | undefined;
  /** Changes whenever the attachment does. Recognised text arrives without its note changing. */
  attachmentVersion(id: string): string;
  filesOf(account: Account): AttachmentFiles;

  /** Does ahead of time what a first search would have to, a little at each step. */
  prepare(): Iterable<void>;
}

export interface NoteReader {
  contentOf(note: Note): Content;
  /** Nothing if the body is undecodable, or has more than `maxBytes` to decode. */
  wordsOf(note: Note, maxBytes?: number): Words | undefined;
}

/** What exists, without any content. */
export interface Catalog {
  accounts: Account[];
  folders: Folder[];
  /** Live and trashed, each with a `key` of its own. One whose folder is not among `folders` is a leftover. */
  notes: Note[];
}

export interface DatabaseInfo {
  dir: string;
  /** In upper case, as `parseScriptId` gives it. */
  uuid: string;
  missingColumns: string[];
  isFromMacOS26OrLater: boolean;
}

/** What only the rules of smart folders ask about. */
export interface NoteFlags {
  quickNote: boolean;
  checklist: boolean;
  checklistInProgress: boolean;
  /** The ids of the people that it is shared with. Absent in a release that does not record them. */
  participants?: readonly string[];
}

/** All that a search or a smart folder asks of a note's content, read without building a Document. */
export interface Words {
  /** With tables and inline attachments in their places. */
  body: string;
  /** Link targets, file names, recognised text and transcripts. */
  attached: string;
  /** What Notes saw in its photos, such as "beach". */
  labels?: string;
  /** The identifiers of those attachments whose file may hold text. */
  documents?: readonly string[];
  tags: readonly Tag[];
  /** The ids of the people mentioned. */
  mentions: readonly string[];
  /** Of each attachment but tables, the kind that smart folders know it by. */
  sections: readonly number[];
  /** Every attachment that the body names, found or not. */
  identifiers: readonly string[];
}

// Shared, since the words of thousands of notes are kept.
export const NONE: readonly never[] = [];

/** The words of a note without attachments. */
export function wordsOfText(body: string, links: string[] = []): Words {
  return { body, attached: links.join("\n"), tags: NONE, mentions: NONE, sections: NONE, identifiers: NONE };
}

export type AttachmentKind = "picture" | "drawing" | "gallery" | "paper_document" | "audio" | "link" | "file";

export interface Attachment {
  readonly id: string;
  /** Apple's name for its type, such as `public.jpeg`. */
  readonly uti: string;
  readonly kind: AttachmentKind;
  readonly name: string;
  readonly details: AttachmentDetails;
  /** The note that it was last recorded in. */
  readonly noteKey: number | undefined;
  /** A scan's page, or a recording's fragment. */
  readonly isPart: boolean;
  /** A table, tag, mention or the like, which is read with the body. */
  readonly isInBody: boolean;

  /** A scan's pages in page order, or a recording's fragments. */
  parts(): Attachment[];
  /** A recording's parts in the order in which they play. */
  fragments(): Attachment[];
  /** Print and handwriting. */
  recognisedText(): string;
  /** Nothing if the recording's data is damaged. */
  recording(): Recording | undefined;
}

export interface AttachmentDetails {
  title?: string;
  url?: string;
  summary?: string;
  /** What Notes saw in a photo, such as "beach". */
  labels?: string;
  /** In seconds. */
  duration?: number;
  locked: boolean;
  media?: { filename: string };
}

export interface Recording {
  transcript: string;
  summary: string;
}

/** The paths of attachments' files. Each gives nothing if the file is not on this Mac. */
export interface AttachmentFiles {
  /** It can be a folder, as an .rtfd or a Pages document is. */
  fileOf(attachment: Attachment): string | undefined;
  /** A scanned page as it was cropped; its own file is the whole photo. */
  croppedPageOf(attachment: Attachment): string | undefined;
  /** The picture that Notes shows in place of a document. */
  previewOf(attachment: Attachment): string | undefined;
}

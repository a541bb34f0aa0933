import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { itemsOf, type Pages } from "../../system/paged_rows.ts";
import { Snapshots } from "../../system/snapshot.ts";
import { asBytes, asText, type Database, type Row } from "../../system/sqlite.ts";
import { type Content, type Note, parseScriptId } from "../model.ts";
import { type AttachmentRow, AttachmentRows, readAttachmentRows } from "./attachment_rows.ts";
import { decoded, required, unwrapAll } from "./blobs/protobuf.ts";
import { readTicks } from "./blobs/text_object.ts";
import { type Catalog, readAccounts, readFolders, readNotes } from "./catalog.ts";
import { noContent, readContent, readUnwrappedContent } from "./content.ts";
import { OBJECTS, Schema } from "./schema.ts";
import { plainWords, readUnwrappedWords, readWords, type Words } from "./words.ts";

const STORE_FILE = "NoteStore.sqlite";
const MAX_BATCHED_BYTES = 100_000;
const WAITING = "ZNEEDSINITIALFETCHFROMCLOUD";
export const USUAL_STORE_DIR: string = join(homedir(), "Library/Group Containers/group.com.apple.notes");

export function storeSnapshots(dir: string = USUAL_STORE_DIR): Snapshots<NotesStore> {
  const path = basename(dir) === STORE_FILE ? dir : join(dir, STORE_FILE);
  return new Snapshots({
    path,
    label: "Notes store",
    adviceIfMissing:
      `On a Mac, open Notes once; for a backup, pass the folder that holds ${STORE_FILE} as --notes-dir.`,
    read: (db, earlier) => new NotesStore(db, path, earlier),
  });
}

export interface NoteFlags {
  quickNote: boolean;
  checklist: boolean;
  checklistInProgress: boolean;
}

/** One snapshot of the Notes store. Nothing of a locked note is read but its title, place and dates. */
export class NotesStore {
  readonly dir: string;
  readonly schema: Schema;
  readonly catalog: Catalog;
  readonly #notePages: Pages<Note>;
  #attachmentPages?: Pages<AttachmentRow>;
  #attachments?: AttachmentRows;

  constructor(private readonly db: Database, path: string, previous?: NotesStore) {
    const schema = this.schema = new Schema(db, path);
    const earlier = previous?.schema.uuid === schema.uuid ? previous : undefined;
    const accounts = readAccounts(db, schema);
    this.dir = dirname(path);
    this.#notePages = new Map(readNotes(db, schema, earlier && earlier.#notePages));
    this.#attachmentPages = earlier && earlier.#attachmentPages;
    this.catalog = { accounts, folders: readFolders(db, schema, accounts), notes: itemsOf(this.#notePages) };
  }

  attachments(): AttachmentRows {
    return this.#attachments ??
      this.#keepAttachments(new Map(readAttachmentRows(this.db, this.schema, this.#attachmentPages)));
  }

  /** Does the work of `attachments` ahead of time, a little at each step. */
  *prepareAttachments(): Generator<void> {
    const pages: Pages<AttachmentRow> = new Map();
    for (const [after, page] of readAttachmentRows(this.db, this.schema, this.#attachmentPages)) {
      if (this.#attachments) return;
      pages.set(after, page);
      yield;
    }
    if (!this.#attachments) this.#keepAttachments(pages);
  }

  contentOf(note: Note): Content {
    if (note.locked) return noContent("locked");
    const body = this.#body(note);
    const content = body && readContent(body, this.attachments());
    if (content && !this.#row(note, { waiting: WAITING }).waiting) return content;
    const warning = "This note has not been downloaded yet. Open it in Notes, then read it again.";
    return { ...content ?? noContent("not_downloaded"), state: "not_downloaded", warnings: [warning] };
  }

  /** A `contentOf` that is quicker for these notes, since their bodies are fetched and inflated together. */
  contentReaderFor(notes: Note[]): (note: Note) => Content {
    const byKey = this.#unwrappedBodies(notes);
    const waiting = this.db.all(
      `SELECT Z_PK FROM ${OBJECTS} WHERE Z_PK IN (SELECT value FROM json_each(?)) AND ${
        this.schema.property(WAITING)
      }`,
      JSON.stringify(notes.map(({ key }) => key)),
    );
    for (const { Z_PK } of waiting) byKey.delete(Z_PK);
    return (note) => {
      const body = byKey.get(note.key);
      return body ? readUnwrappedContent(body, this.attachments()) : this.contentOf(note);
    };
  }

  /** `readTicks` for these notes. It has nothing for a body that cannot be read with the others. */
  ticksReaderFor(notes: Note[]): (note: Note) => boolean[] | undefined {
    const byKey = this.#unwrappedBodies(notes);
    return ({ key }) => {
      const body = byKey.get(key);
      return body && decoded(() => readTicks(body));
    };
  }

  /** Nothing if the body is undecodable, or has more than `maxBytes` to decode. */
  wordsOf(note: Note, maxBytes?: number): Words | undefined {
    const body = note.locked ? undefined : this.#body(note);
    return body ? readWords(body, () => this.attachments(), maxBytes) : plainWords("");
  }

  /** A `wordsOf` that is quicker for these notes, since their bodies are fetched and inflated together. */
  wordsReaderFor(notes: Note[]): (note: Note) => Words | undefined {
    const byKey = this.#unwrappedBodies(notes);
    return (note) => {
      const body = byKey.get(note.key);
      return body ? readUnwrappedWords(body, () => this.attachments()) : this.wordsOf(note);
    };
  }

  /** The line that Notes shows below a title. Never `ZWIDGETSNIPPET`: it can hold locked text in clear. */
  snippetOf(note: Note): string {
    return note.locked ? "" : asText(this.#row(note, { snippet: "ZSNIPPET" }).snippet) ?? "";
  }

  flagsOf(note: Note): NoteFlags {
    const row = this.#row(note, {
      quick: "ZISSYSTEMPAPER",
      list: "ZHASCHECKLIST",
      open: "ZHASCHECKLISTINPROGRESS",
    });
    return {
      quickNote: Boolean(row.quick),
      checklist: Boolean(row.list),
      checklistInProgress: Boolean(row.open),
    };
  }

  /** The keys of the notes shared with this person; nothing in a release that does not record it. */
  notesSharedWith(participant: string): Set<unknown> | undefined {
    const columns = this.db.columnsOf("ZICNOTEPARTICIPANT");
    if (!["ZNOTE", "ZPARTICIPANTID", "ZUSERID"].every((column) => columns.includes(column))) return undefined;
    const rows = this.db.all(
      "SELECT ZNOTE FROM ZICNOTEPARTICIPANT WHERE ? IN (ZPARTICIPANTID, ZUSERID)",
      participant,
    );
    return new Set(rows.map((row) => row.ZNOTE));
  }

  /** Whether the store has ever seen this note or folder, even if it is now marked for deletion. */
  hasRow(id: string): boolean {
    const key = parseScriptId(id)?.key ?? 0;
    return this.db.first(`SELECT 1 FROM ${OBJECTS} WHERE Z_PK = ?`, key) !== undefined;
  }

  #keepAttachments(pages: Pages<AttachmentRow>): AttachmentRows {
    this.#attachmentPages = pages;
    return this.#attachments = new AttachmentRows(this.db, this.schema, itemsOf(pages));
  }

  /** By note key. It lacks the large ones, and all of them if one is damaged. */
  #unwrappedBodies(notes: Note[]): Map<unknown, Uint8Array> {
    const rows = notes.length === 0 ? [] : this.db.all(
      `SELECT ZNOTE, ZDATA FROM ZICNOTEDATA
       WHERE ZNOTE IN (SELECT value FROM json_each(?)) AND length(ZDATA) BETWEEN 1 AND ${MAX_BATCHED_BYTES}`,
      JSON.stringify(notes.filter(({ locked }) => !locked).map(({ key }) => key)),
    );
    const bodies = rows.length > 1
      ? decoded(() => unwrapAll(rows.map((row) => required(asBytes(row.ZDATA)))))
      : [];
    return new Map(bodies?.map((body, index) => [rows[index]?.ZNOTE, body]));
  }

  #body({ key }: Note): Uint8Array | undefined {
    const body = asBytes(this.db.first("SELECT ZDATA FROM ZICNOTEDATA WHERE ZNOTE = ?", key)?.ZDATA);
    return body?.length ? body : undefined;
  }

  #row({ key }: Note, properties: Record<string, string>): Row {
    return this.db.first(`SELECT ${this.schema.columns(properties)} FROM ${OBJECTS} WHERE Z_PK = ?`, key) ??
      {};
  }
}

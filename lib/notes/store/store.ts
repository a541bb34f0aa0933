import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { itemsOf, type Pages } from "../../system/paged_rows.ts";
import { Snapshots } from "../../system/snapshot.ts";
import { asBytes, asText, type Database, type Row } from "../../system/sqlite.ts";
import { type Account, type Content, type Note, parseScriptId } from "../model.ts";
import {
  type Catalog,
  type DatabaseInfo,
  type NoteFlags,
  type NoteReader,
  type NoteSource,
  type Words,
  wordsOfText,
} from "../source.ts";
import { StoredAttachment } from "./attachment.ts";
import { type AttachmentRow, AttachmentRows, HIDDEN_LINK, readAttachmentRows } from "./attachment_rows.ts";
import { decoded, required, unwrapAll } from "./blobs/protobuf.ts";
import { readAccounts, readFolders, readNotes } from "./catalog.ts";
import { noContent, readContent, readUnwrappedContent } from "./content.ts";
import { StoredFiles } from "./files.ts";
import { OBJECTS, Schema } from "./schema.ts";
import { readUnwrappedWords, readWords } from "./words.ts";

const STORE_FILE = "NoteStore.sqlite";
const MAX_BATCHED_BYTES = 100_000;
const WAITING = "ZNEEDSINITIALFETCHFROMCLOUD";
export const USUAL_STORE_DIR: string = join(homedir(), "Library/Group Containers/group.com.apple.notes");

export function storeSnapshots(dir: string = USUAL_STORE_DIR): Snapshots<NoteSource> {
  const path = basename(dir) === STORE_FILE ? dir : join(dir, STORE_FILE);
  return new Snapshots<NoteSource>({
    path,
    label: "Notes store",
    adviceIfMissing:
      `On a Mac, open Notes once; for a backup, pass the folder that holds ${STORE_FILE} as --notes-dir.`,
    read: (db, earlier) => new NotesStore(db, path, earlier instanceof NotesStore ? earlier : undefined),
  });
}

/** One snapshot of the Notes store. */
class NotesStore implements NoteSource {
  readonly database: DatabaseInfo;
  private readonly schema: Schema;
  readonly catalog: Catalog;
  readonly #notePages: Pages<Note>;
  #attachmentPages?: Pages<AttachmentRow>;
  #attachments?: AttachmentRows;
  /** The identifiers of the notes that a link may name. Absent while nothing is hidden. */
  #linkable?: Set<string | undefined>;
  /** The keys of the notes that link to any other. */
  #linkingToHidden = new Set<number | undefined>();
  #hasParticipants?: boolean;

  constructor(private readonly db: Database, path: string, previous?: NotesStore) {
    const schema = this.schema = new Schema(db, path);
    const earlier = previous?.schema.uuid === schema.uuid ? previous : undefined;
    const accounts = readAccounts(db, schema);
    this.database = {
      dir: dirname(path),
      uuid: schema.uuid.toUpperCase(),
      missingColumns: schema.missingColumns(),
      isFromMacOS26OrLater: schema.isFromMacOS26OrLater,
    };
    this.#notePages = new Map(readNotes(db, schema, earlier && earlier.#notePages));
    this.#attachmentPages = earlier && earlier.#attachmentPages;
    this.catalog = { accounts, folders: readFolders(db, schema, accounts), notes: itemsOf(this.#notePages) };
  }

  #rows(): AttachmentRows {
    return this.#attachments ??
      this.#keepAttachments(new Map(readAttachmentRows(this.db, this.schema, this.#attachmentPages)));
  }

  attachment(id: string): StoredAttachment | undefined {
    const rows = this.#rows();
    const row = parseScriptId(id)?.entity === "icattachment" ? rows.withKey(this.keyOf(id)) : rows.find(id);
    return row && new StoredAttachment(row, rows);
  }

  hideLinksTo(notes: readonly Note[]): Note[] {
    this.#linkable ??= new Set(this.catalog.notes.map(({ identifier }) => identifier?.toUpperCase()));
    for (const { identifier } of notes) this.#linkable.delete(identifier?.toUpperCase());
    this.#linkingToHidden = this.#rows().hideLinksExceptTo(this.#linkable);
    return this.catalog.notes.filter((note) => {
      const [title] = this.#linesIfLinkingToHidden(note) ?? [];
      return title?.includes(HIDDEN_LINK) && !title.startsWith(note.name.replace(/…$/, ""));
    });
  }

  attachmentVersion(id: string): string {
    return this.#rows().versionOf(id);
  }

  filesOf(account: Account): StoredFiles {
    return new StoredFiles(this.database.dir, account);
  }

  *prepare(): Generator<void> {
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
    const content = body && readContent(body, this.#rows());
    if (content && !this.#row(note, { waiting: WAITING }).waiting) return content;
    const warning = "This note has not been downloaded yet. Open it in Notes, then read it again.";
    return { ...content ?? noContent("not_downloaded"), state: "not_downloaded", warnings: [warning] };
  }

  /** The bodies are fetched and inflated together. */
  readerFor(notes: readonly Note[]): NoteReader {
    const bodies = this.#unwrappedBodies(notes);
    let waiting: Set<unknown> | undefined;
    return {
      contentOf: (note) => {
        const body = bodies.get(note.key);
        waiting ??= this.#waitingAmong(notes);
        return body && !waiting.has(note.key)
          ? readUnwrappedContent(body, this.#rows())
          : this.contentOf(note);
      },
      wordsOf: (note) => {
        const body = bodies.get(note.key);
        return body ? readUnwrappedWords(body, () => this.#rows()) : this.wordsOf(note);
      },
    };
  }

  wordsOf(note: Note, maxBytes?: number): Words | undefined {
    const body = note.locked ? undefined : this.#body(note);
    return body ? readWords(body, () => this.#rows(), maxBytes) : wordsOfText("");
  }

  /** Never `ZWIDGETSNIPPET`: it can hold locked text in clear. */
  snippetOf(note: Note): string {
    const lines = note.locked ? [] : this.#linesIfLinkingToHidden(note);
    return (lines ? lines[1] : asText(this.#row(note, { snippet: "ZSNIPPET" }).snippet)) ?? "";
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
      participants: this.#participantsOf(note),
    };
  }

  keyOf(id: string): number | undefined {
    const parsed = parseScriptId(id);
    return parsed?.store === this.database.uuid ? parsed.key : undefined;
  }

  hasSaved(id: string): boolean {
    return this.db.first(`SELECT 1 FROM ${OBJECTS} WHERE Z_PK = ?`, this.keyOf(id) ?? 0) !== undefined;
  }

  /** The stored title and snippet spell out the titles of linked notes. */
  #linesIfLinkingToHidden(note: Note): string[] | undefined {
    return this.#linkingToHidden.has(note.key) ? this.wordsOf(note)?.body.match(/\S.*/g) ?? [] : undefined;
  }

  #participantsOf({ key }: Note): string[] | undefined {
    this.#hasParticipants ??= new Set(this.db.columnsOf("ZICNOTEPARTICIPANT"))
      .isSupersetOf(new Set(["ZNOTE", "ZPARTICIPANTID", "ZUSERID"]));
    if (!this.#hasParticipants) return undefined;
    return this.db.all("SELECT ZPARTICIPANTID, ZUSERID FROM ZICNOTEPARTICIPANT WHERE ZNOTE = ?", key)
      .flatMap((row) => Object.values(row).flatMap((id) => asText(id) ?? []));
  }

  /** The keys of those that have not been downloaded yet. */
  #waitingAmong(notes: readonly Note[]): Set<unknown> {
    const rows = this.db.all(
      `SELECT Z_PK FROM ${OBJECTS}
       WHERE Z_PK IN (SELECT value FROM json_each(?)) AND ${this.schema.property(WAITING)}`,
      JSON.stringify(notes.map(({ key }) => key)),
    );
    return new Set(rows.map((row) => row.Z_PK));
  }

  #keepAttachments(pages: Pages<AttachmentRow>): AttachmentRows {
    this.#attachmentPages = pages;
    return this.#attachments = new AttachmentRows(this.db, this.schema, itemsOf(pages));
  }

  /** By note key. It lacks the large ones, and all of them if one is damaged. */
  #unwrappedBodies(notes: readonly Note[]): Map<unknown, Uint8Array> {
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

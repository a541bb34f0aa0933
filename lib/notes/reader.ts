import { counted, ToolError } from "../common/errors.ts";
import { queryTerms } from "../common/fold.ts";
import { LIMITS } from "../common/limits.ts";
import { compareNames } from "../common/names.ts";
import {
  cut,
  cutToFit,
  firstToFit,
  type Illustrated,
  Listing,
  type Reply,
  withoutEmpty,
} from "../common/replies.ts";
import { getAttachment, listAttachments } from "./attachments.ts";
import { toMarkdown } from "./document/to_markdown.ts";
import { findNote, noteWithId } from "./lookup.ts";
import type { Content, Folder, Note } from "./model.ts";
import { revisionOf, type Revisions } from "./revisions.ts";
import { matchesAll, ranking, snippetFor } from "./search.ts";
import { knownWords } from "./search_index.ts";
import { membersOf, type NoteFilter, selectNotes, type Sort, sorted, withContent } from "./selection.ts";
import type { Session } from "./session.ts";

// For `truncated`, `nextOffset`, and the page and warnings round a listed note.
const MARGIN_CHARS = 1_000;
// Attachments, tags and names are bounded too, so that a reply always has room for some of the body.
const ROOM_FOR_WARNINGS = 2_000;
const LOCKED = "This note is locked, so its text is encrypted. It can only be read in Notes.";
const UNDECODABLE = "This note's stored body could not be decoded.";

export interface BodyWindow {
  offset?: number;
  max_chars?: number;
}

export interface SearchRequest extends NoteFilter {
  query: string;
  sort?: Sort | "relevance";
  with_body?: boolean;
  max_chars: number;
}

/** Reads through Notes.app a note whose stored body is undecodable. */
export type ReadInApp = (note: Note) => Promise<Content>;

/** The read tools, for one call. */
export class Reader {
  constructor(
    private readonly session: Session,
    private readonly revisions: Revisions,
    private readonly readInApp: ReadInApp,
  ) {}

  async listFolders(): Promise<Listing> {
    const { session } = this;
    const { live, trashed, folders } = session.library;
    const notesByFolder = Map.groupBy([...live, ...trashed], (note) => note.folderId);
    const rows: Reply[] = [];
    for (const folder of folders.sorted()) {
      const count = folder.smartQuery === undefined
        ? notesByFolder.get(folder.id)?.length ?? 0
        : await this.#smartCount(folder);
      rows.push(session.showFolder(folder, count));
    }
    return Listing.of(rows, (row) => row, session.remarks());
  }

  async list(filter: NoteFilter & { sort?: Sort; count_only?: boolean }): Promise<Listing | Reply> {
    const { session } = this;
    const notes = await selectNotes(session, filter);
    if (filter.count_only) return { count: notes.length, ...session.remarks() };
    return this.#listing(sorted(notes, filter.sort), (note) => session.showNote(note));
  }

  async listWithBodies(request: NoteFilter & { sort?: Sort; max_chars?: number }): Promise<Listing> {
    const notes = sorted(await selectNotes(this.session, request), request.sort);
    return this.#listing(
      notes,
      (note) => this.#withStoredBody(this.session.showNote(note), note, request.max_chars),
    );
  }

  /** The last to be trashed first. */
  listTrashed(): Listing {
    const notes = this.session.library.trashed.toSorted((a, b) => (b.movedAt ?? 0) - (a.movedAt ?? 0));
    return this.#listing(notes, (note) => this.session.showNote(note));
  }

  async listTags(): Promise<Listing> {
    const tags = new Map<string, { tag: string; notes: Set<Note> }>();
    await withContent(this.session, this.session.library.live, (digest, note) => {
      for (const { name, token } of digest.tags) {
        tags.getOrInsert(token.toUpperCase(), { tag: name, notes: new Set() }).notes.add(note);
      }
      return true;
    });
    const rows = [...tags.values()].sort((a, b) => compareNames(a.tag, b.tag));
    return Listing.of(rows, ({ tag, notes }) => ({ tag, noteCount: notes.size }), this.session.remarks());
  }

  async search(request: SearchRequest): Promise<Listing> {
    const { session } = this;
    const { sort = "relevance" } = request;
    const terms = queryTerms(request.query);
    const found = await withContent(
      session,
      await selectNotes(session, request),
      (digest) => matchesAll(digest, terms),
    );
    const rank = ranking(request.query, terms);
    const byRank = Map.groupBy(found, (note) => rank(session.digestOf(note)));
    const ranked = (): Note[] => [...byRank].sort(([a], [b]) => b - a).flatMap(([, notes]) => notes);
    return this.#listing(sort === "relevance" ? ranked() : sorted(found, sort), (note) => {
      const shown = session.showNote(
        note,
        snippetFor(knownWords(session.library, note), session.digestOf(note), terms),
      );
      return request.with_body ? this.#withStoredBody(shown, note, request.max_chars) : shown;
    });
  }

  async get(identifier: string, window: BodyWindow): Promise<Reply> {
    const { session } = this;
    const note = findNote(session.library, identifier);
    let content = session.library.contentOf(note);
    if (content.state === "undecodable") {
      content = await this.readInApp(note).catch((error) => {
        if (!(error instanceof ToolError)) throw error;
        return { ...content, warnings: [`Notes.app could not be asked for it instead. ${error.message}`] };
      });
    }
    const attachments = content.attachments.length > 0
      ? listAttachments(session, note, content.attachments)
      : [];
    const link = note.identifier && `notes://showNote?identifier=${note.identifier}`;
    const shown = { ...session.showNote(note), ...withoutEmpty({ link, attachments }) };
    const reply = withBody(shown, content, window, session.warnings);
    this.#noteShown(note, content, reply, window.offset);
    return reply;
  }

  getAttachment(id: string, offset?: number): Promise<Reply | Illustrated> {
    return getAttachment(this.session, id, offset);
  }

  #listing(notes: Note[], show: (note: Note) => Reply): Listing {
    const { library } = this.session;
    return Listing.of(notes, show, this.session.remarks(), (results) => {
      for (const result of results) {
        const note = "body" in result && noteWithId(library, String(result.id));
        if (note) this.#noteShown(note, library.contentOf(note), result);
      }
    });
  }

  #withStoredBody(shown: Reply, note: Note, max_chars?: number): Reply {
    const reply = withBody(shown, this.session.library.contentOf(note), { max_chars }, []);
    // A glimpse of a note is no ground for replacing it.
    return reply.truncated ? { ...reply, revision: undefined } : reply;
  }

  #noteShown(note: Note, content: Content, { body }: Reply, offset = 0): void {
    if (typeof body !== "string") return;
    this.revisions.noteShown(note, content, toMarkdown(content.document), [offset, offset + body.length]);
  }

  async #smartCount(folder: Folder): Promise<number | undefined> {
    try {
      return (await membersOf(this.session, folder, this.session.library.live)).length;
    } catch (error) {
      if (!(error instanceof ToolError && error.code === "unsupported")) throw error;
      this.session.warn(error.message);
      return undefined;
    }
  }
}

/** Adds as much of the body as was asked for and fits one reply. */
function withBody(shown: Reply, content: Content, window: BodyWindow, otherWarnings: string[]): Reply {
  const all = [...otherWarnings, ...content.warnings].map((warning) =>
    cutToFit(warning, ROOM_FOR_WARNINGS / 4)
  );
  const warnings = firstToFit(all, ROOM_FOR_WARNINGS);
  if (warnings.length < all.length) {
    warnings.push(`${counted(all.length - warnings.length, "more warning")} did not fit.`);
  }
  if (content.state === "locked") return { ...shown, locked: true, warnings: [...warnings, LOCKED] };
  if (content.state === "undecodable") return { ...shown, warnings: [UNDECODABLE, ...warnings] };
  const markdown = toMarkdown(content.document);
  const { offset = 0, max_chars = Infinity } = window;
  if (offset > markdown.length) {
    throw new ToolError(
      "invalid_argument",
      `offset is past the end: the body has ${markdown.length} characters.`,
    );
  }
  const rest = { revision: revisionOf(markdown), ...withoutEmpty({ warnings }) };
  const room = LIMITS.replyChars - MARGIN_CHARS - JSON.stringify({ ...shown, ...rest }).length;
  // Two units at the least, so that an emoji cannot stall the paging.
  const body = cutToFit(cut(markdown.slice(offset), max_chars) || cut(markdown.slice(offset), 2), room);
  const end = offset + body.length;
  return { ...shown, body, ...(end < markdown.length && { truncated: true, nextOffset: end }), ...rest };
}

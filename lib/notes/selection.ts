import { counted, ToolError } from "../common/errors.ts";
import { phraseTerm } from "../common/fold.ts";
import { compareNames, nameKey, tagMatcher } from "../common/names.ts";
import { explainFreshId, findFolder, noteWithId } from "./lookup.ts";
import type { Folder, Note } from "./model.ts";
import type { Digest } from "./search_index.ts";
import type { Session } from "./session.ts";
import { compileSmartFolder } from "./smart_folder.ts";

export type Sort =
  | "modified_desc"
  | "modified_asc"
  | "created_desc"
  | "created_asc"
  | "name_asc"
  | "name_desc";

export interface NoteFilter {
  folder?: string;
  include_subfolders?: boolean;
  search?: string;
  tag?: string;
  ids?: string[];
  pinned?: boolean;
  modified_before?: string;
  modified_after?: string;
}

/** The notes that meet every condition, the most recently modified first. Trashed ones only by id. */
export async function selectNotes(session: Session, filter: NoteFilter): Promise<Note[]> {
  const { search, tag, pinned } = filter;
  const phrase = search === undefined ? undefined : phraseTerm(search);
  const hasTag = tag === undefined ? undefined : await tagTest(session, tag);
  let notes = filter.ids ? notesWithIds(session, filter.ids) : session.library.live;
  if (filter.folder !== undefined) {
    notes = await inFolder(session, notes, filter.folder, filter.include_subfolders);
  }
  if (pinned !== undefined) notes = notes.filter((note) => note.pinned === pinned);
  const before = await bound(session, filter.modified_before, "before");
  const after = await bound(session, filter.modified_after, "after");
  if (before !== undefined) notes = notes.filter(({ modifiedAt = Infinity }) => modifiedAt < before);
  if (after !== undefined) notes = notes.filter(({ modifiedAt = -Infinity }) => modifiedAt >= after);
  if (hasTag) notes = await withContent(session, notes, hasTag);
  if (phrase) {
    notes = await withContent(
      session,
      notes,
      ({ title, body }) => phrase.indexIn(body) >= 0 || phrase.indexIn(title) >= 0,
    );
  }
  return notes;
}

/** The notes whose digest passes. The session is warned of bodies that could not be looked into. */
export async function withContent(
  session: Session,
  notes: readonly Note[],
  test: (digest: Digest, note: Note) => boolean,
): Promise<Note[]> {
  const digests = await session.digestsOf(notes);
  let damaged = 0;
  const passed = notes.filter((note, index) => {
    const digest = digests[index];
    if (digest?.damaged) damaged++;
    return digest !== undefined && test(digest, note);
  });
  if (damaged > 0) {
    session.warn(
      `${counted(damaged, "note")} could not be decoded, so only the title and first line were looked at.`,
    );
  }
  return passed;
}

/** Which of `notes` a folder shows. A smart folder draws on its own account. */
export async function membersOf(session: Session, folder: Folder, notes: readonly Note[]): Promise<Note[]> {
  const { library, call } = session;
  if (folder.smartQuery === undefined) return notes.filter((note) => note.folderId === folder.id);
  const { selects, readsContent } = compileSmartFolder(folder, library, call.now);
  const own = notes.filter((note) => library.folderOf(note).account.key === folder.account.key);
  return readsContent
    ? await withContent(session, own, (digest, note) => selects(note, () => digest))
    : own.filter((note) => selects(note, () => session.digestOf(note)));
}

/** `notes` must be in their default order, which settles ties. */
export function sorted(notes: Note[], sort: Sort = "modified_desc"): Note[] {
  if (sort === "modified_desc") return notes;
  const sign = sort.endsWith("_asc") ? 1 : -1;
  if (sort.startsWith("name")) return notes.toSorted((a, b) => sign * compareNames(a.name, b.name));
  const field = sort.startsWith("created") ? "createdAt" : "modifiedAt";
  return notes.toSorted((a, b) => sign * ((a[field] ?? 0) - (b[field] ?? 0) || a.key - b.key));
}

async function inFolder(
  session: Session,
  notes: Note[],
  name: string,
  withSubfolders = false,
): Promise<Note[]> {
  const { library } = session;
  const folder = findFolder(library, name);
  if (folder.isTrash) {
    throw new ToolError(
      "invalid_argument",
      `"${folder.name}" is the trash. notes_recently_deleted lists its notes.`,
    );
  }
  if (!withSubfolders || folder.smartQuery !== undefined) return await membersOf(session, folder, notes);
  // A smart subfolder adds nothing: its notes live elsewhere.
  const ids = new Set(library.folders.subtreeOf(folder).map(({ id }) => id));
  return notes.filter((note) => ids.has(note.folderId));
}

function notesWithIds({ library }: Session, ids: string[]): Note[] {
  const wanted = new Set(ids.map((id) => {
    const note = noteWithId(library, id);
    if (note) return note;
    explainFreshId(library, id);
    throw new ToolError("not_found", `No note has the id "${id}". Leave it out; ids takes ids, not names.`);
  }));
  return [...library.live, ...library.trashed].filter((note) => wanted.has(note));
}

async function tagTest(session: Session, tag: string): Promise<(digest: Digest) => boolean> {
  if (/^#?$/.test(nameKey(tag))) {
    throw new ToolError("invalid_argument", "tag is blank. Give a tag such as travel.");
  }
  const digests = await session.digestsOf(session.library.live);
  const isWanted = tagMatcher(
    tag,
    digests.flatMap(({ tags }) => tags).flatMap(({ name, token }) => [name, token]),
  );
  return ({ tags }) => tags.some(({ name, token }) => isWanted(name) || isWanted(token));
}

async function bound(
  session: Session,
  text: string | undefined,
  side: "before" | "after",
): Promise<number | undefined> {
  if (text === undefined) return undefined;
  const { boundOf, formatWhen, parsePastDate } = await import("../common/dates/dates.ts");
  const { now } = session.call;
  const when = parsePastDate(text, now, `modified_${side}`);
  session.understood[side === "before" ? "modifiedBefore" : "modifiedAfter"] = formatWhen(when);
  return boundOf(when, side, now.timeZoneId).epochMilliseconds;
}

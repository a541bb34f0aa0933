import type { Call } from "../../common/call.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { phraseTerm } from "../../common/fold.ts";
import { nameKey, tagMatcher } from "../../common/names.ts";
import { explainFreshId, findFolder, noteWithId } from "./lookup.ts";
import type { Folder, Note } from "../model.ts";
import type { Digest } from "./digests.ts";
import type { Library } from "./library.ts";
import { compileSmartFolder } from "./smart_folder.ts";

/** What a selection needs of a call's context. */
export interface Scope {
  call: Call;
  library: Library;
  /** Adds to the reply's warnings. */
  warn(...warnings: string[]): void;
}

/** A filter's dates as they were understood. */
export type FilterDates = Record<string, string>;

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

const DATE_CONDITIONS = [
  { name: "modified_before", echo: "modifiedBefore", field: "modifiedAt", side: "before" },
  { name: "modified_after", echo: "modifiedAfter", field: "modifiedAt", side: "after" },
  { name: "modified_since", echo: "modifiedSince", field: "modifiedAt", side: "since" },
  { name: "created_before", echo: "createdBefore", field: "createdAt", side: "before" },
  { name: "created_since", echo: "createdSince", field: "createdAt", side: "since" },
] as const;

export type DateConditions = Partial<Record<typeof DATE_CONDITIONS[number]["name"], string>>;

/** The notes that meet every condition, the most recently modified first. Trashed ones only by id. */
export async function selectNotes(
  scope: Scope,
  filter: NoteFilter & DateConditions,
): Promise<{ notes: Note[]; dates: FilterDates }> {
  const dates: FilterDates = {};
  const { search, tag, pinned } = filter;
  const phrase = search === undefined ? undefined : phraseTerm(search);
  const hasTag = tag === undefined ? undefined : await tagTest(scope, tag);
  let notes = filter.ids ? notesWithIds(scope, filter.ids) : scope.library.live;
  if (filter.folder !== undefined) {
    notes = await inFolder(scope, notes, filter.folder, filter.include_subfolders);
  }
  if (pinned !== undefined) notes = notes.filter((note) => note.pinned === pinned);
  notes = await withinDates(scope, notes, filter, dates);
  if (hasTag) notes = await withDigest(scope, notes, hasTag);
  if (phrase) {
    notes = await withDigest(
      scope,
      notes,
      ({ title, body }) => phrase.indexIn(body) >= 0 || phrase.indexIn(title) >= 0,
    );
  }
  return { notes, dates };
}

/** The notes whose digest passes. It warns of bodies that could not be looked into. */
export async function withDigest(
  scope: Scope,
  notes: readonly Note[],
  test: (digest: Digest, note: Note) => boolean,
): Promise<Note[]> {
  const digests = await scope.library.digestsOf(notes, scope.call);
  let damaged = 0;
  const passed = notes.filter((note, index) => {
    const digest = digests[index];
    if (digest?.damaged) damaged++;
    return digest !== undefined && test(digest, note);
  });
  if (damaged > 0) {
    scope.warn(
      `${counted(damaged, "note")} could not be decoded, so only the title and first line were looked at.`,
    );
  }
  return passed;
}

/** Which of `notes` a folder shows. A smart folder draws on its own account. */
export async function membersOf(scope: Scope, folder: Folder, notes: readonly Note[]): Promise<Note[]> {
  const { library, call } = scope;
  if (folder.smartQuery === undefined) return notes.filter((note) => note.folderId === folder.id);
  const { selects, readsContent } = compileSmartFolder(folder, library, call.now);
  const own = notes.filter((note) => library.folderOf(note).account.key === folder.account.key);
  return readsContent
    ? await withDigest(scope, own, (digest, note) => selects(note, () => digest))
    : own.filter((note) => selects(note, () => library.digestOf(note)));
}

async function inFolder(
  scope: Scope,
  notes: Note[],
  name: string,
  withSubfolders = false,
): Promise<Note[]> {
  const { library } = scope;
  const folder = findFolder(library, name);
  if (folder.isTrash) {
    throw new ToolError(
      "invalid_argument",
      `"${folder.name}" is the trash. notes_recently_deleted lists its notes.`,
    );
  }
  if (!withSubfolders || folder.smartQuery !== undefined) return await membersOf(scope, folder, notes);
  // A smart subfolder adds nothing: its notes live elsewhere.
  const ids = new Set(library.folders.subtreeOf(folder).map(({ id }) => id));
  return notes.filter((note) => ids.has(note.folderId));
}

function notesWithIds({ library }: Scope, ids: string[]): Note[] {
  const wanted = new Set(ids.map((id) => {
    const note = noteWithId(library, id);
    if (note) return note;
    explainFreshId(library, id);
    throw new ToolError(
      "not_found",
      `No note has the id "${id}". Take it out of ids, which holds ids and not titles.`,
    );
  }));
  return [...library.live, ...library.trashed].filter((note) => wanted.has(note));
}

async function tagTest(scope: Scope, tag: string): Promise<(digest: Digest) => boolean> {
  if (/^#?$/.test(nameKey(tag))) {
    throw new ToolError("invalid_argument", "tag is blank. Give a tag such as travel.");
  }
  const digests = await scope.library.digestsOf(scope.library.live, scope.call);
  const isWanted = tagMatcher(
    tag,
    digests.flatMap(({ tags }) => tags).flatMap(({ name, token }) => [name, token]),
  );
  return ({ tags }) => tags.some(({ name, token }) => isWanted(name) || isWanted(token));
}

/** Adds to `dates` how each date was understood. */
async function withinDates(
  scope: Scope,
  notes: Note[],
  filter: DateConditions,
  dates: FilterDates,
): Promise<Note[]> {
  const { now } = scope.call;
  for (const { name, echo, field, side } of DATE_CONDITIONS) {
    const text = filter[name];
    if (text === undefined) continue;
    const { boundOf, formatWhen, parsePastDate } = await import("../../common/dates/dates.ts");
    const when = parsePastDate(text, now, name);
    const bound = boundOf(when, side, now.timeZoneId).epochMilliseconds;
    dates[echo] = formatWhen(when);
    if (side === "after" && bound > now.epochMilliseconds) {
      scope.warn(
        `${name} means after ${dates[echo]} is over, which is in the future. ` +
          "To include a day, give the day before, or use modified_since in notes_query_where.",
      );
    }
    notes = notes.filter(({ [field]: at }) =>
      at !== undefined && (side === "before" ? at < bound : at >= bound)
    );
  }
  return notes;
}

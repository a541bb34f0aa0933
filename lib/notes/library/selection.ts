import { ToolError } from "../../common/errors.ts";
import { phraseTerm } from "../../common/fold.ts";
import { compareNames, nameKey, tagMatcher } from "../../common/names.ts";
import type { Folder, Note } from "../model.ts";
import { linkingTo, originalsOf, withFeature } from "./features.ts";
import type { NoteFilter, Sort } from "./filter.ts";
import { checkable, type Scope, withDigest } from "./library.ts";
import { explainFreshId, findFolder, findNote, noteWithId } from "./lookup.ts";
import { compileSmartFolder } from "./smart_folder.ts";

/** A filter's dates as they were understood. */
export type FilterDates = Record<string, string>;

export interface Selection {
  notes: Note[];
  dates: FilterDates;
  /** With the condition `duplicate`: for each duplicate, the note that it repeats. */
  originals?: Map<Note, Note>;
}

interface Condition<Value> {
  /** An edit of a note can change whether it holds, so a write first checks that there was none. */
  changesWithEdit: boolean;
  /** Those of the selection's notes that meet it. */
  select(value: Value, selection: Selection, scope: Scope, filter: NoteFilter): Note[] | Promise<Note[]>;
}

type Values = Required<Omit<NoteFilter, "include_subfolders">>;

/** In the order in which they are applied: `ids`, which alone reaches the trash, and then the cheapest first. */
const CONDITIONS: { [Name in keyof Values]: Condition<Values[Name]> } = {
  ids: { changesWithEdit: false, select: (ids, _, scope) => notesWithIds(scope, ids) },
  folder: {
    changesWithEdit: false,
    select: (name, { notes }, scope, filter) => inFolder(scope, notes, name, filter.include_subfolders),
  },
  pinned: {
    changesWithEdit: false,
    select: (pinned, { notes }, scope) =>
      checkable(scope, notes, "pins").filter((note) => note.pinned === pinned),
  },
  shared: {
    changesWithEdit: false,
    select: (shared, { notes }, { library }) => notes.filter((note) => library.isShared(note) === shared),
  },
  modified_before: dateCondition("modified", "before"),
  modified_after: dateCondition("modified", "after"),
  modified_since: dateCondition("modified", "since"),
  created_before: dateCondition("created", "before"),
  created_since: dateCondition("created", "since"),
  tag: {
    changesWithEdit: true,
    select: (tag, { notes }, scope) => withTag(scope, checkable(scope, notes, "tags"), tag),
  },
  search: {
    changesWithEdit: true,
    select(search, { notes }, scope) {
      const phrase = phraseTerm(search);
      return withDigest(
        scope,
        notes,
        ({ title, body }) => phrase.indexIn(body) >= 0 || phrase.indexIn(title) >= 0,
      );
    },
  },
  links_to: {
    changesWithEdit: true,
    select: (target, { notes }, scope) =>
      linkingTo(scope, checkable(scope, notes, "link targets"), findNote(scope.library, target)),
  },
  has: {
    changesWithEdit: true,
    select: (feature, { notes }, scope) =>
      withFeature(scope, checkable(scope, notes, "checklists, links or attachments"), feature),
  },
  duplicate: {
    changesWithEdit: true,
    async select(duplicate, selection, scope) {
      const notes = checkable(scope, selection.notes, "enough to tell duplicates");
      const originals = selection.originals = await originalsOf(scope, notes);
      return notes.filter((note) => originals.has(note) === duplicate);
    },
  },
};
const NAMES = Object.keys(CONDITIONS) as (keyof Values)[];

/** The notes that meet every condition, the most recently modified first. */
export async function selectNotes(scope: Scope, filter: NoteFilter): Promise<Selection> {
  const selection: Selection = { notes: scope.library.live, dates: {} };
  async function apply<Name extends keyof Values>(
    name: Name,
    value: Values[Name] | undefined,
  ): Promise<void> {
    if (value !== undefined) selection.notes = await CONDITIONS[name].select(value, selection, scope, filter);
  }
  for (const name of NAMES) await apply(name, filter[name]);
  return selection;
}

/** Whether editing a note could take it out of this filter. A smart folder's rules are not considered. */
export function changesWithEdit(filter: NoteFilter): boolean {
  return NAMES.some((name) => filter[name] !== undefined && CONDITIONS[name].changesWithEdit);
}

/** `notes` must be in their default order, which settles ties. */
export function sorted(notes: Note[], sort: Sort = "modified_desc"): Note[] {
  if (sort === "modified_desc") return notes;
  const sign = sort.endsWith("_asc") ? 1 : -1;
  if (sort.startsWith("name")) return notes.toSorted((a, b) => sign * compareNames(a.name, b.name));
  const field = sort.startsWith("created") ? "createdAt" : "modifiedAt";
  return notes.toSorted((a, b) => sign * ((a[field] ?? 0) - (b[field] ?? 0) || a.key - b.key));
}

/** Which of `notes` a folder shows. */
export async function membersOf(scope: Scope, folder: Folder, notes: readonly Note[]): Promise<Note[]> {
  if (folder.smartQuery === undefined) return notes.filter((note) => note.folderId === folder.id);
  const { selects, readsContent } = compileSmartFolder(folder, scope.library, scope.call.now);
  // A rule such as "has no tags" must not select a note because it could not be read.
  return readsContent
    ? await withDigest(scope, notes, ({ damaged }, note) => !damaged && selects(note))
    : notes.filter(selects);
}

async function inFolder(scope: Scope, notes: Note[], name: string, withSubfolders = false): Promise<Note[]> {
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

async function withTag(scope: Scope, notes: Note[], tag: string): Promise<Note[]> {
  if (/^#?$/.test(nameKey(tag))) {
    throw new ToolError("invalid_argument", "tag is blank. Give a tag such as travel.");
  }
  const digests = await scope.library.digestsOf(scope.library.live, scope.call);
  const isWanted = tagMatcher(
    tag,
    digests.flatMap(({ tags }) => tags).flatMap(({ name, token }) => [name, token]),
  );
  return withDigest(
    scope,
    notes,
    ({ tags }) => tags.some(({ name, token }) => isWanted(name) || isWanted(token)),
  );
}

function dateCondition(event: "modified" | "created", side: "before" | "after" | "since"): Condition<string> {
  const name = `${event}_${side}`;
  return {
    changesWithEdit: event === "modified",
    async select(text, { notes, dates }, { call: { now }, warn }) {
      const { boundOf, formatWhen, parsePastDate } = await import("../../common/dates/dates.ts");
      const when = parsePastDate(text, now, name);
      const bound = boundOf(when, side, now.timeZoneId).epochMilliseconds;
      dates[event + { before: "Before", after: "After", since: "Since" }[side]] = formatWhen(when);
      if (side === "after" && bound > now.epochMilliseconds) {
        warn(
          `${name} means after ${formatWhen(when)} is over, which is in the future. ` +
            "To include a day, give the day before, or use modified_since.",
        );
      }
      return notes.filter(({ [`${event}At` as const]: at }) =>
        at !== undefined && (side === "before" ? at < bound : at >= bound)
      );
    },
  };
}

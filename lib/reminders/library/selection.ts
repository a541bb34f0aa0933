import { boundOf, formatWhen, parseFilterDate, parsePastDate, type When } from "../../common/dates/dates.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { fold, phraseTerm } from "../../common/fold.ts";
import { nameKey, tagMatcher } from "../../common/names.ts";
import { dueStarts, type Filter, idKey, type Query, type Reminder } from "../model.ts";
import type { Library } from "./library.ts";
import { fetchList } from "./lookup.ts";
import type { LibrarySource } from "./source.ts";

type Test = (reminder: Reminder) => boolean;

/** A filter's dates as they were understood. */
export type FilterDates = Partial<
  Record<"dueBefore" | "dueAfter" | "completedAfter" | "completedSince" | "modifiedSince", When>
>;

export interface Selection {
  matches: Reminder[];
  library: Library;
  dates: FilterDates;
  /** Warnings of what the filter could not check. */
  unchecked: string[];
  /** Those, and what the reminders are shown without. */
  warnings: string[];
}

/**
 * Finds the reminders that a filter selects. A condition that cannot be read fails; it is never dropped.
 * For a `write`, the library holds the whole list, and flags and tags must be current.
 */
export async function select(
  source: LibrarySource,
  filter: Query,
  purpose: "read" | "write" = "read",
): Promise<Selection> {
  const { now } = source.call;
  const { tests, dates } = compileFilter(filter, now);
  const openOnly = purpose === "read" && filter.completed === false && !filter.ids;
  const library = await fetchList(source, filter.list, openOnly);
  let matches = library.reminders.filter((reminder) => tests.every((test) => test(reminder)));
  const unchecked = [...unknownIds(filter, library), ...futureBound(dates, now)];
  const keepKnown = (topic: "flagged" | "tags" | "section", test: Test): void => {
    const known = matches.filter(({ extras }) => extras[topic] !== undefined);
    if (known.length < matches.length) {
      const left = counted(matches.length - known.length, "reminder");
      unchecked.push(`Left out: ${left} whose ${topic === "flagged" ? "flag" : topic} could not be read.`);
    }
    matches = known.filter(test);
  };
  const busy = purpose === "write" && library.isStale
    ? new ToolError("unavailable", "The Reminders database is changing too fast to be read. Try again.")
    : undefined;

  const requireReadable = (topic: "tags" | "section", name: string): void => {
    const problem = library.whyUnreadable(topic) ?? busy;
    if (problem) {
      throw new ToolError(problem.code, `The ${name} filter cannot be applied. ${problem.message}`);
    }
  };

  if (filter.section !== undefined) {
    requireReadable("section", "section");
    const wanted = nameKey(filter.section);
    keepKnown("section", ({ extras: { section } }) => Boolean(section && nameKey(section) === wanted));
  }
  if (filter.tag !== undefined) {
    requireReadable("tags", "tag");
    const isWanted = tagMatcher(filter.tag, library.reminders.flatMap(({ extras }) => extras.tags ?? []));
    keepKnown("tags", ({ extras }) => extras.tags?.some(isWanted) ?? false);
  }
  const flagProblem = filter.flagged === undefined ? undefined : library.whyUnreadable("flagged") ?? busy;
  if (flagProblem) {
    matches = await source.withScriptedFlags(matches).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      const cause = "Flags can be read neither from the database nor by script. Fixing either is enough.";
      throw new ToolError(error.code, `${cause} ${flagProblem.message} ${error.message}`);
    });
  }
  if (filter.flagged !== undefined) keepKnown("flagged", ({ extras }) => extras.flagged === filter.flagged);
  const warnings = [...unchecked, ...(flagProblem ? library.warnings("flagged") : library.warnings())];
  return { matches, library, dates, unchecked, warnings };
}

/** The conditions that EventKit's fields answer. It throws for any that is not understood. */
export function compileFilter(
  filter: Query,
  now: Temporal.ZonedDateTime,
): { tests: Test[]; dates: FilterDates } {
  const tests: Test[] = [];
  const where = <T>(condition: T | undefined, test: (reminder: Reminder, value: T) => boolean): void => {
    if (condition !== undefined) tests.push((reminder) => test(reminder, condition));
  };
  const read = (
    field: `due_${"before" | "after"}` | "completed_after" | `${"completed" | "modified"}_since`,
  ): When | undefined => {
    const parse = field.startsWith("due") ? parseFilterDate : parsePastDate;
    return filter[field] === undefined ? undefined : parse(filter[field], now, field);
  };
  const dueBefore = read("due_before");
  const dueAfter = read("due_after");
  const completedAfter = read("completed_after");
  const completedSince = read("completed_since");
  const modifiedSince = read("modified_since");
  const zone = now.timeZoneId;
  const startOf = dueStarts(zone);
  // The first millisecond that counts as after: the next day's very start does, a given time itself does not.
  const after = (when: When): number =>
    boundOf(when, "after", zone).epochMilliseconds + (when instanceof Temporal.PlainDate ? 0 : 1);
  const since = (when: When): number => boundOf(when, "since", zone).epochMilliseconds;
  if (filter.tag !== undefined && tagKey(filter.tag) === "") {
    throw new ToolError("invalid_argument", "tag has no name after the #. Give one, such as #work.");
  }

  where(filter.ids && new Set(filter.ids.map(idKey)), ({ id }, ids) => ids.has(id.toUpperCase()));
  where(filter.completed, ({ completed }, wanted) => completed === wanted);
  where(filter.priority, ({ priority }, wanted) => priority === wanted);
  where(filter.priority_at_most, ({ priority }, most) => priority !== 0 && priority <= most);
  where(filter.priority_at_least, ({ priority }, least) => priority !== 0 && priority >= least);
  where(filter.has_due_date, ({ due }, wanted) => (due !== undefined) === wanted);
  where(
    dueBefore && boundOf(dueBefore, "before", zone).epochMilliseconds,
    ({ due }, end) => due !== undefined && startOf(due) < end,
  );
  where(dueAfter && after(dueAfter), ({ due }, start) => due !== undefined && startOf(due) >= start);
  where(
    completedAfter && after(completedAfter),
    ({ completedAt = -Infinity }, start) => completedAt >= start,
  );
  where(
    completedSince && since(completedSince),
    ({ completedAt = -Infinity }, start) => completedAt >= start,
  );
  where(modifiedSince && since(modifiedSince), ({ modifiedAt = -Infinity }, start) => modifiedAt >= start);
  where(
    filter.search === undefined ? undefined : phraseTerm(filter.search),
    ({ title, notes = "" }, phrase) => phrase.indexIn(fold(title)) >= 0 || phrase.indexIn(fold(notes)) >= 0,
  );
  return { tests, dates: { dueBefore, dueAfter, completedAfter, completedSince, modifiedSince } };
}

function futureBound({ completedAfter }: FilterDates, now: Temporal.ZonedDateTime): string[] {
  if (!completedAfter) return [];
  if (boundOf(completedAfter, "after", now.timeZoneId).epochMilliseconds <= now.epochMilliseconds) return [];
  return [
    `completed_after means after ${formatWhen(completedAfter)} is over, which is in the future. ` +
    "To include a day, give the day before, or use completed_since in reminders_query_where.",
  ];
}

function tagKey(tag: string): string {
  return nameKey(tag).replace(/^#\s*/, "");
}

function unknownIds({ ids, list }: Filter, { reminders }: Library): string[] {
  if (!ids) return [];
  const unknown = new Set(ids.map(idKey)).difference(new Set(reminders.map(({ id }) => id.toUpperCase())));
  const where = list === undefined ? "" : " in this list";
  return unknown.size === 0
    ? []
    : [`Not found${where}: ${counted(unknown.size, "id")}, such as ${[...unknown][0]}.`];
}

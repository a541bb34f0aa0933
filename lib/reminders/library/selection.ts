import { boundOf, formatWhen, parseFilterDate, parsePastDate, type When } from "../../common/dates/dates.ts";
import { asToolError, counted, invalid, ToolError } from "../../common/errors.ts";
import { fold, phraseTerm } from "../../common/fold.ts";
import { namedAlike, nameKey, tagMatcher } from "../../common/names.ts";
import { dueStarts, type Filter, idKey, type Reminder } from "../model.ts";
import { smartFilter } from "../smart/rules.ts";
import type { Library, Topic } from "./library.ts";
import { findAnyList, findListToChange } from "./lookup.ts";
import type { LibrarySource } from "./source.ts";

type Test = (reminder: Reminder) => boolean;

/** A filter's dates as they were understood, by their names in a reply. */
export type FilterDates = Partial<
  Record<`${"due" | "completed" | "modified"}${"Before" | "After" | "Since"}`, When>
>;

export interface Selection {
  matches: Reminder[];
  library: Library;
  dates: FilterDates;
  /** Of the ordinary list that the filter names. */
  listId?: string;
  /** Warnings of what the filter could not check. */
  unchecked: string[];
  /** Those, and what the reminders are shown without. */
  warnings: string[];
}

/** A condition that EventKit cannot answer. */
interface OnExtras {
  topic: Topic;
  noun: string;
  /** Whether it fails, rather than leave out the reminders of which it cannot be told. */
  isAllOrNone?: boolean;
  among(all: Reminder[]): Test;
}

/** One for each condition, or nothing where the fetch answers it. It throws for any that is not understood. */
export function compileFilter(
  filter: Filter,
  now: Temporal.ZonedDateTime,
): { tests: Test[]; onExtras: OnExtras[]; dates: FilterDates } {
  const dates: FilterDates = {};
  const startOf = dueStarts(now.timeZoneId);
  const bound = (
    text: string,
    field: string,
    name: keyof FilterDates,
    side: "before" | "after" | "since",
  ) => {
    const when = dates[name] = (field.startsWith("due") ? parseFilterDate : parsePastDate)(text, now, field);
    // The next day's very start counts as after, and a given time itself does not.
    const gap = side === "after" && !(when instanceof Temporal.PlainDate) ? 1 : 0;
    return boundOf(when, side, now.timeZoneId).epochMilliseconds + gap;
  };
  const dueAt = ({ due }: Reminder) => due === undefined ? undefined : startOf(due);
  type DateOf = (reminder: Reminder) => number | undefined;
  const from = (start: number, dateOf: DateOf): Test => (one) => (dateOf(one) ?? -Infinity) >= start;
  const upTo = (end: number, dateOf: DateOf): Test => (one) => (dateOf(one) ?? Infinity) < end;

  const conditions: {
    [Name in keyof Required<Filter>]: (value: Required<Filter>[Name]) => Test | OnExtras | undefined;
  } = {
    list: () => undefined,
    ids(ids) {
      const keys = new Set(ids.map(idKey));
      return ({ id }) => keys.has(id.toUpperCase());
    },
    completed: (wanted) => ({ completed }) => completed === wanted,
    priority: (wanted) => ({ priority }) => priority === wanted,
    priority_at_most: (most) => ({ priority }) => priority !== 0 && priority <= most,
    priority_at_least: (least) => ({ priority }) => priority !== 0 && priority >= least,
    has_due_date: (wanted) => ({ due }) => (due !== undefined) === wanted,
    due_before: (text) => upTo(bound(text, "due_before", "dueBefore", "before"), dueAt),
    due_after: (text) => from(bound(text, "due_after", "dueAfter", "after"), dueAt),
    completed_before: (text) =>
      upTo(bound(text, "completed_before", "completedBefore", "before"), (one) => one.completedAt),
    completed_after: (text) =>
      from(bound(text, "completed_after", "completedAfter", "after"), (one) => one.completedAt),
    completed_since: (text) =>
      from(bound(text, "completed_since", "completedSince", "since"), (one) => one.completedAt),
    modified_before: (text) =>
      upTo(bound(text, "modified_before", "modifiedBefore", "before"), (one) => one.modifiedAt),
    modified_since: (text) =>
      from(bound(text, "modified_since", "modifiedSince", "since"), (one) => one.modifiedAt),
    search(text) {
      const phrase = phraseTerm(text);
      return ({ title, notes = "" }) => phrase.indexIn(fold(title)) >= 0 || phrase.indexIn(fold(notes)) >= 0;
    },
    section: (name) => ({
      topic: "section",
      noun: "section",
      among(all) {
        const inUse = [...new Set(all.flatMap(({ extras }) => extras.section ?? []))];
        const wanted = new Set<unknown>(namedAlike(inUse, name, (section) => [section]));
        return ({ extras }) => wanted.has(extras.section);
      },
    }),
    tag(name) {
      if (/^#?\s*$/.test(nameKey(name))) {
        throw invalid("tag has no name after the #. Give one, such as #work.");
      }
      const among = (all: Reminder[]): Test => {
        const isWanted = tagMatcher(name, all.flatMap(({ extras }) => extras.tags ?? []));
        return ({ extras }) => extras.tags?.some(isWanted) ?? false;
      };
      return { topic: "tags", noun: "tag", among };
    },
    flagged: (wanted) => ({
      topic: "flagged",
      noun: "flag",
      among: () => ({ extras }) => extras.flagged === wanted,
    }),
  };
  const compile = <Name extends keyof Filter>(name: Name) => {
    const value = (filter as Required<Filter>)[name];
    return value === undefined ? undefined : conditions[name](value);
  };
  const all = (Object.keys(conditions) as (keyof Filter)[]).map(compile);
  return {
    tests: all.filter((one) => typeof one === "function"),
    onExtras: all.filter((one) => typeof one === "object"),
    dates,
  };
}

/** Finds the reminders that a filter selects. For a `write`, the library holds the whole list. */
export async function select(
  source: LibrarySource,
  filter: Filter,
  purpose: "read" | "write" = "read",
): Promise<Selection> {
  // A bad condition is refused before the app is asked.
  compileFilter(filter, source.call.now);
  const openOnly = purpose === "read" && filter.completed === false && !filter.ids;
  const find = purpose === "read" ? findAnyList : findListToChange;
  const list = filter.list === undefined ? undefined : await find(source, await source.lists(), filter.list);
  if (!list || !("rules" in list)) {
    const listId = list?.id;
    return { ...await selectIn(source, await source.fetch({ listId, openOnly }), filter, purpose), listId };
  }
  const { needs, test } = smartFilter(list, source.call.now);
  const readable = needs.map((topic) => ({
    topic,
    noun: topic === "tags" ? "tag" : "flag",
    isAllOrNone: true,
    among: () => () => true,
  }));
  const selection = await selectIn(source, await source.fetch({ openOnly }), filter, purpose, readable);
  return { ...selection, matches: selection.matches.filter(test) };
}

/** A condition that cannot be read fails; it is never dropped. A `write` trusts nothing that may be out of date. */
export async function selectIn(
  source: LibrarySource,
  stored: Library,
  filter: Filter,
  purpose: "read" | "write",
  more: OnExtras[] = [],
): Promise<Selection> {
  const { tests, onExtras, dates } = compileFilter(filter, source.call.now);
  onExtras.push(...more);
  let matches = stored.reminders.filter((reminder) => tests.every((test) => test(reminder)));
  const unchecked = [...unknownIds(filter, stored), ...futureBound(dates, source.call.now)];
  const mustBeCurrent = purpose === "write";
  const asksApp = onExtras.length > 0 && (mustBeCurrent || !stored.databaseProblem);
  // A new section leaves no modification date, so any of them may be out of date.
  const doubtsAll = mustBeCurrent && filter.section !== undefined;
  const doubtful = asksApp ? matches.filter((one) => doubtsAll || !stored.isCurrent(one)) : [];
  const library = await source.inspect(stored, doubtful.map(({ id }) => id));
  if (library !== stored) matches = library.versionsOf(matches);
  const scripted: Topic[] = [];
  for (const { topic, noun, isAllOrNone, among } of onExtras) {
    const problem = stored.whyUnreadable(topic);
    if (problem && topic !== "flagged") {
      throw new ToolError(problem.code, `The ${noun} filter cannot be applied. ${problem.message}`);
    }
    if (problem) {
      scripted.push(topic);
      matches = await source.withScriptedFlags(matches).catch((error) => {
        const cause = "Flags can be read neither from the database nor by script. Fixing either is enough.";
        const { code, message } = asToolError(error);
        throw new ToolError(code, `${cause} ${problem.message} ${message}`);
      });
    }
    const known = matches.filter((one) =>
      one.extras[topic] !== undefined && (problem || !mustBeCurrent || library.isCurrent(one))
    );
    if (known.length < matches.length) {
      const unread = `${counted(matches.length - known.length, "reminder")} whose ${noun} could not be read`;
      if (isAllOrNone) {
        throw new ToolError(
          "unavailable",
          `The smart list may hold ${unread}. Try again in a moment, or run doctor.`,
        );
      }
      unchecked.push(`Left out: ${unread}.`);
    }
    matches = known.filter(among(library.reminders));
  }
  return { matches, library, dates, unchecked, warnings: [...unchecked, ...stored.warnings(...scripted)] };
}

function futureBound({ completedAfter }: FilterDates, now: Temporal.ZonedDateTime): string[] {
  if (!completedAfter) return [];
  if (boundOf(completedAfter, "after", now.timeZoneId).epochMilliseconds <= now.epochMilliseconds) return [];
  return [
    `completed_after means after ${formatWhen(completedAfter)} is over, which is in the future. ` +
    "To include a day, give the day before, or use completed_since.",
  ];
}

function unknownIds({ ids, list }: Filter, { reminders }: Library): string[] {
  if (!ids) return [];
  const unknown = new Set(ids.map(idKey)).difference(new Set(reminders.map(({ id }) => id.toUpperCase())));
  const where = list === undefined ? "" : " in this list";
  return unknown.size === 0
    ? []
    : [`Not found${where}: ${counted(unknown.size, "id")}, such as ${[...unknown][0]}.`];
}

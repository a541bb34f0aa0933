import type { Call } from "../common/call.ts";
import { boundOf, formatWhen, parseFilterDate, parsePastDate, type When } from "../common/dates/dates.ts";
import { counted, ToolError } from "../common/errors.ts";
import { fold, phraseTerm } from "../common/fold.ts";
import { nameKey, tagMatcher } from "../common/names.ts";
import { type Reply, withoutEmpty } from "../common/replies.ts";
import type { Flags } from "./flags.ts";
import type { Library } from "./library.ts";
import { dueStarts, type Filter, idKey, type Reminder } from "./model.ts";
import type { Reading } from "./reading.ts";

type Test = (reminder: Reminder) => boolean;

export interface Selection {
  matches: Reminder[];
  reading: Reading;
  /** The filter's dates as they were understood, as fields of the reply. */
  dates: Reply;
  /** What the filter could not check. */
  doubts: string[];
  /** The doubts, and what the reminders are shown without. */
  warnings: string[];
}

/** Finds the reminders that a filter selects. A condition that cannot be read fails; it is never dropped. */
export class Selector {
  constructor(private readonly library: Library, private readonly flags: Flags) {}

  /** For a `write`, the reading holds the whole list, and flags and tags must be current. */
  async select(filter: Filter, call: Call, purpose: "read" | "write" = "read"): Promise<Selection> {
    const { tests, dates } = compileFilter(filter, call.now);
    const openOnly = purpose === "read" && filter.completed === false && !filter.ids;
    const reading = await this.library.readList(filter.list, call, openOnly);
    let matches = reading.reminders.filter((reminder) => tests.every((test) => test(reminder)));
    const doubts = unknownIds(filter, reading);
    const keepKnown = (topic: "flagged" | "tags", test: Test): void => {
      const known = matches.filter(({ extras }) => extras[topic] !== undefined);
      if (known.length < matches.length) {
        const left = counted(matches.length - known.length, "reminder");
        doubts.push(`Left out: ${left} whose ${topic === "tags" ? "tags" : "flag"} could not be read.`);
      }
      matches = known.filter(test);
    };
    const busy = purpose === "write" && reading.isStale
      ? new ToolError("unavailable", "The Reminders database is changing too fast to copy. Try again.")
      : undefined;

    if (filter.tag !== undefined) {
      const gap = reading.gap("tags") ?? busy;
      if (gap) throw new ToolError(gap.code, `The tag filter cannot be applied. ${gap.message}`);
      const isWanted = tagMatcher(filter.tag, reading.reminders.flatMap(({ extras }) => extras.tags ?? []));
      keepKnown("tags", ({ extras }) => extras.tags?.some(isWanted) ?? false);
    }
    const flagGap = filter.flagged === undefined ? undefined : reading.gap("flagged") ?? busy;
    if (flagGap) matches = await this.#withScriptedFlags(matches, flagGap, call);
    if (filter.flagged !== undefined) keepKnown("flagged", ({ extras }) => extras.flagged === filter.flagged);
    const warnings = [...doubts, ...(flagGap ? reading.warnings("flagged") : reading.warnings())];
    return { matches, reading, dates, doubts, warnings };
  }

  async #withScriptedFlags(reminders: Reminder[], gap: ToolError, call: Call): Promise<Reminder[]> {
    const flags = await this.flags.readAll(call).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      throw new ToolError(
        error.code,
        `Flags can be read neither from the database nor by script; one is enough. ${gap.message} ${error.message}`,
      );
    });
    return reminders.map((one) => ({ ...one, extras: { ...one.extras, flagged: flags.get(idKey(one.id)) } }));
  }
}

/** The conditions that EventKit's fields answer. It throws for any that is not understood. */
export function compileFilter(filter: Filter, now: Temporal.ZonedDateTime): { tests: Test[]; dates: Reply } {
  const tests: Test[] = [];
  const where = <T>(condition: T | undefined, test: (reminder: Reminder, value: T) => boolean): void => {
    if (condition !== undefined) tests.push((reminder) => test(reminder, condition));
  };
  const read = (field: "due_before" | "due_after" | "completed_after"): When | undefined => {
    const parse = field === "completed_after" ? parsePastDate : parseFilterDate;
    return filter[field] === undefined ? undefined : parse(filter[field], now, field);
  };
  const [dueBefore, dueAfter, completedAfter] = [
    read("due_before"),
    read("due_after"),
    read("completed_after"),
  ];
  const zone = now.timeZoneId;
  const startOf = dueStarts(zone);
  // The first millisecond that counts as after: the next day's very start does, a given time itself does not.
  const after = (when: When): number =>
    boundOf(when, "after", zone).epochMilliseconds + (when instanceof Temporal.PlainDate ? 0 : 1);
  if (filter.tag !== undefined && tagKey(filter.tag) === "") {
    throw new ToolError("invalid_argument", "tag is only a #. Give the tag's name.");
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
    filter.search === undefined ? undefined : phraseTerm(filter.search),
    ({ title, notes = "" }, phrase) => phrase.indexIn(fold(title)) >= 0 || phrase.indexIn(fold(notes)) >= 0,
  );
  const dates = withoutEmpty({
    dueBefore: dueBefore && formatWhen(dueBefore),
    dueAfter: dueAfter && formatWhen(dueAfter),
    completedAfter: completedAfter && formatWhen(completedAfter),
  });
  return { tests, dates };
}

function tagKey(tag: string): string {
  return nameKey(tag).replace(/^#\s*/, "");
}

function unknownIds({ ids, list }: Filter, { reminders }: Reading): string[] {
  if (!ids) return [];
  const unknown = new Set(ids.map(idKey)).difference(new Set(reminders.map(({ id }) => id.toUpperCase())));
  const where = list === undefined ? "" : " in this list";
  return unknown.size === 0
    ? []
    : [`Not found${where}: ${counted(unknown.size, "id")}, such as ${[...unknown][0]}.`];
}

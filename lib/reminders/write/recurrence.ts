import { boundOf } from "../../common/dates/dates.ts";
import { readDue } from "../../common/dates/due.ts";
import { invalid } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import { formatRule } from "../library/wording.ts";
import { type Due, dueStarts, type Recurrence, type Rule, WEEKDAYS } from "../model.ts";

export function ruleOf(
  recurrence: Recurrence,
  due: Due | undefined,
  now: Temporal.ZonedDateTime,
  warnings: string[],
): Rule | undefined {
  const rule = parseRecurrence(recurrence, now, warnings);
  if (!rule) return undefined;
  if (due === undefined) throw invalid("A repeating reminder needs a due date. Give due_date too.");
  if (rule.until !== undefined && rule.until < dueStarts(now.timeZoneId)(due)) {
    throw invalid("recurrence.until is before the due date. Give a later end, or an earlier due_date.");
  }
  // Only a template of the original can have both.
  if (rule.count && recurrence.until) {
    warnings.push("recurrence takes either count or until: count was used, and until was ignored.");
  }
  return rule;
}

/** What a patch does to the old series without naming it. */
export function ruleWarnings(
  old: Rule | undefined,
  { rule, clearRule, due }: Patch,
  timeZone: string,
): string[] {
  if (!old || clearRule) return [];
  if (!rule) {
    if (due === undefined) return [];
    return [
      old.until !== undefined && old.until < dueStarts(timeZone)(due)
        ? "The series ends before the new due date, so it will not repeat. Give a new recurrence."
        : "It repeats, so the whole series moves: later occurrences follow from the new due date. " +
          "To move only one, put the date back, complete it, and create a separate reminder.",
    ];
  }
  const keepsAll = (old.interval === 1 || rule.interval > 1) && (!hasEnd(old) || hasEnd(rule)) &&
    (!old.weekdays || rule.weekdays) && (!old.monthDays || rule.monthDays) && !old.months;
  if (keepsAll) return [];
  const shown = JSON.stringify(formatRule(old, timeZone));
  return [`The new recurrence replaces the whole of the old one, which was ${shown}.`];
}

/** A series that ends on a bare day includes that day. */
export function parseRecurrence(
  recurrence: Recurrence,
  now: Temporal.ZonedDateTime,
  warnings: string[],
): Rule | undefined {
  const { frequency, interval = 1, count, until, weekdays = [], month_days = [], week_of_month: week = 0 } =
    recurrence;
  if (frequency === "none") return undefined;
  if ((month_days.length > 0 || week !== 0) && frequency !== "monthly") {
    throw invalid('recurrence.month_days and week_of_month need the frequency "monthly".');
  }
  if (month_days.length > 0 && (week !== 0 || weekdays.length > 0)) {
    throw invalid("recurrence takes either month_days, or week_of_month with weekdays, but not both.");
  }
  if (week !== 0 && weekdays.length === 0) throw invalid("recurrence.week_of_month needs weekdays.");
  if (weekdays.length > 0 && frequency !== "weekly" && week === 0) {
    throw invalid('recurrence.weekdays needs the frequency "weekly", or "monthly" with week_of_month.');
  }
  const read = until === undefined || count ? undefined : readDue(until, now, "recurrence.until");
  const end = read?.when;
  warnings.push(...read?.warnings ?? []);
  const days = WEEKDAYS.flatMap((name, index) => weekdays.includes(name) ? [index + 1] : []);
  // Several days are counted together: Monday to Friday with 4 is the fourth working day, once a month.
  const isPosition = week !== 0 && days.length > 1;
  return {
    frequency,
    interval,
    count,
    until: end &&
      boundOf(end, "after", now.timeZoneId).epochMilliseconds -
        (end instanceof Temporal.PlainDate ? 1000 : 0),
    weekdays: days.length > 0 ? days.map((day) => ({ day, week: isPosition ? 0 : week })) : undefined,
    setPositions: isPosition ? [week] : undefined,
    monthDays: month_days.length > 0 ? [...new Set(month_days)] : undefined,
  };
}

function hasEnd({ count, until }: Rule): boolean {
  return count !== undefined || until !== undefined;
}

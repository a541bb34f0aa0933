import { boundOf } from "../../common/dates/dates.ts";
import { readDue } from "../../common/dates/due.ts";
import { counted, ToolError } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import { formatRule } from "../library/wording.ts";
import type { Due, Fields, Recurrence, Reminder, ReminderRecord, Rule } from "../model.ts";
import { dueOf, dueStarts, isNone, WEEKDAYS } from "../model.ts";
import { planAlarms } from "./alarms.ts";
import { planLink } from "./link.ts";

export interface Plan {
  patch: Patch;
  warnings: string[];
  /** What came out other than planned. */
  surprises(saved: ReminderRecord): string[];
}

/**
 * Turns fields into the smallest patch that gives them to `old`, which is empty for a new reminder.
 * `prefix` goes before a field's name in errors.
 */
export function planFields(
  fields: Fields,
  old: Partial<Reminder>,
  now: Temporal.ZonedDateTime,
  prefix = "",
): Plan {
  const warnings: string[] = [];
  const due = planDue(fields, old.due, now, `${prefix}due_date`, warnings);
  const losesDue = due === undefined && old.due !== undefined;
  const rule = fields.recurrence && ruleOf(fields.recurrence, due, now, warnings);
  const patch: Patch = {
    title: fields.name,
    priority: fields.priority,
    ...planLink(fields, old, `${prefix}url`, warnings),
    ...(due !== old.due && (losesDue ? { clearDue: true } : { due })),
    ...(rule ? { rule } : (fields.recurrence || losesDue) && { clearRule: true }),
    ...planAlarms(fields, old, due, warnings),
  };
  warnings.push(...ruleWarnings(old.rule, patch, now.timeZoneId));
  if (fields.all_day === false && typeof due === "string") {
    warnings.push("It is all-day, since due_date has no time.");
  }
  const alarms = (old.alarms?.length ?? 0) + (patch.addAlarms?.length ?? 0) -
    (patch.removeAlarms?.length ?? 0);
  const surprises = (saved: ReminderRecord): string[] => {
    const dropped = alarms - (saved.alarms?.length ?? 0);
    return [
      saved.due !== due && "Reminders saved a different due date from the one given; see dueDate.",
      dropped > 0 && `This account keeps fewer alarms, and dropped ${counted(dropped, "alarm")}.`,
      rule && !saved.rule && "This account did not keep the recurrence.",
      Boolean(patch.url) && !saved.url && "This account did not keep the url.",
    ].filter((warning) => typeof warning === "string");
  };
  return { patch, warnings: [...new Set(warnings)], surprises };
}

/** The due date that the reminder will have. */
function planDue(
  fields: Fields,
  old: Due | undefined,
  now: Temporal.ZonedDateTime,
  field: string,
  warnings: string[],
): Due | undefined {
  if (isNone(fields.due_date)) return undefined;
  const oldTime = typeof old === "number"
    ? Temporal.Instant.fromEpochMilliseconds(old).toZonedDateTimeISO(now.timeZoneId)
    : undefined;
  if (fields.due_date === undefined) {
    if (fields.all_day && old === undefined) throw invalid("all_day needs a day. Give due_date too.");
    return fields.all_day && oldTime ? dueOf(oldTime.toPlainDate()) : old;
  }
  const read = readDue(fields.due_date, now, field, fields.all_day ? undefined : oldTime?.toPlainTime());
  if (fields.all_day && read.when instanceof Temporal.ZonedDateTime) {
    throw invalid("due_date has a time, but all_day is true. Leave out one of the two.");
  }
  warnings.push(...read.warnings);
  return dueOf(read.when);
}

function ruleOf(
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
  if (rule.count && recurrence.until) {
    warnings.push("recurrence takes either count or until: count was used, and until was ignored.");
  }
  return rule;
}

/** What a patch does to the old series without naming it. */
function ruleWarnings(old: Rule | undefined, { rule, clearRule, due }: Patch, timeZone: string): string[] {
  if (!old || clearRule) return [];
  if (!rule) {
    if (due === undefined) return [];
    return [
      old.until !== undefined && old.until < dueStarts(timeZone)(due)
        ? "The series ends before the new due date, so it will not repeat. Give a new recurrence."
        : "It repeats, so the whole series moved: later occurrences follow from the new due date. " +
          "To move only one, put the date back, complete it, and create a separate reminder.",
    ];
  }
  const keepsAll = (old.interval === 1 || rule.interval > 1) && (!hasEnd(old) || hasEnd(rule)) &&
    (!old.weekdays || rule.weekdays) && !old.monthDays && !old.months;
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
  const { frequency, interval = 1, count, until, weekdays = [] } = recurrence;
  if (frequency === "none") return undefined;
  if (weekdays.length > 0 && frequency !== "weekly") {
    throw invalid('recurrence.weekdays needs the frequency "weekly".');
  }
  const read = until === undefined || count ? undefined : readDue(until, now, "recurrence.until");
  const end = read?.when;
  warnings.push(...read?.warnings ?? []);
  const days = WEEKDAYS.flatMap((name, index) =>
    weekdays.includes(name) ? [{ day: index + 1, week: 0 }] : []
  );
  return {
    frequency,
    interval,
    count,
    until: end &&
      boundOf(end, "after", now.timeZoneId).epochMilliseconds -
        (end instanceof Temporal.PlainDate ? 1000 : 0),
    weekdays: days.length > 0 ? days : undefined,
  };
}

function hasEnd({ count, until }: Rule): boolean {
  return count !== undefined || until !== undefined;
}

function invalid(message: string): ToolError {
  return new ToolError("invalid_argument", message);
}

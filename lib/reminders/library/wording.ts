// The shapes that errors and warnings share with replies.
import { type Candidate, counted } from "../../common/errors.ts";
import { formatInstant, type Reply, withoutEmpty } from "../../common/replies.ts";
import { type Due, type Reminder, type Rule, WEEKDAYS } from "../model.ts";

const MAX_WARNINGS = 20;

/** For a write to many reminders, where hundreds of warnings would push the rest out of the reply. */
export function fewWarnings(warnings: readonly string[]): string[] {
  const shown = [...new Set(warnings)];
  const more = shown.splice(MAX_WARNINGS).length;
  return more > 0 ? [...shown, `Not shown: ${counted(more, "more warning")}.`] : shown;
}

/** Enough to recognise a reminder in a preview, or among others of its name. */
export function formatBriefly(
  { id, title, listName, completed, due }: Reminder,
  timeZone: string,
): Candidate {
  return { id, name: title, list: listName, isCompleted: completed, dueDate: formatDate(due, timeZone) };
}

export function formatDate(date: Due | undefined, timeZone: string): string | undefined {
  return typeof date === "number" ? formatInstant(date, timeZone) : date;
}

/** A monthly rule that the tools can make reads as they take it. `monthDays` stays for older clients. */
export function formatRule({ until, weekdays, ...rule }: Rule, timeZone: string): Reply {
  const [position, otherPosition] = rule.setPositions ?? [];
  const countsWeekdays = !otherPosition && !rule.monthDays && weekdays?.every(({ week }) => week === 0);
  const isPlainMonthly = rule.frequency === "monthly" && !rule.months && (!position || countsWeekdays);
  // "The first Monday and the first Friday" is not what week_of_month means.
  const week = position ?? (weekdays?.length === 1 && weekdays[0]?.week);
  const weekOfMonth = isPlainMonthly && week || undefined;
  return withoutEmpty({
    ...rule,
    until: formatDate(until, timeZone),
    setPositions: !weekOfMonth && rule.setPositions,
    month_days: isPlainMonthly && rule.monthDays,
    week_of_month: weekOfMonth,
    weekdays: weekdays?.map(({ day, week }) => formatWeekday({ day, week: weekOfMonth ? 0 : week })),
  });
}

function formatWeekday({ day, week }: { day: number; week: number }): string {
  const name = WEEKDAYS[day - 1] ?? "";
  return week === 0 ? name : week === -1 ? `last ${name}` : `${name} number ${week}`;
}

// The shapes that errors and warnings share with replies.
import type { Candidate } from "../../common/errors.ts";
import { formatInstant, type Reply, withoutEmpty } from "../../common/replies.ts";
import { type Due, type Reminder, type Rule, WEEKDAYS } from "../model.ts";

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

export function formatRule({ until, weekdays, ...rule }: Rule, timeZone: string): Reply {
  return withoutEmpty({
    ...rule,
    until: formatDate(until, timeZone),
    weekdays: weekdays?.map(formatWeekday),
  });
}

function formatWeekday({ day, week }: { day: number; week: number }): string {
  const name = WEEKDAYS[day - 1] ?? "";
  return week === 0 ? name : week === -1 ? `last ${name}` : `${name} number ${week}`;
}

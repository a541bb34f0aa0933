import { compareNames } from "../../common/names.ts";
import { dueStarts, type Reminder } from "../model.ts";

export type Order =
  | "modified_desc"
  | "modified_asc"
  | "due_asc"
  | "due_desc"
  | "name_asc"
  | "name_desc"
  | "completed_desc";

/** Those without the date come last. Ties are settled by id, so that pages do not overlap. */
export function sorted(reminders: readonly Reminder[], order: Order, timeZone: string): Reminder[] {
  const direction = order.endsWith("_asc") ? 1 : -1;
  const byId = (a: Reminder, b: Reminder): number => a.id < b.id ? -1 : 1;
  if (order.startsWith("name")) {
    return reminders.toSorted((a, b) => direction * compareNames(a.title, b.title) || byId(a, b));
  }
  const startOf = dueStarts(timeZone);
  const dateOf = ({ due, completedAt, modifiedAt }: Reminder): number | undefined => {
    if (order.startsWith("due")) return due === undefined ? undefined : startOf(due);
    return order === "completed_desc" ? completedAt : modifiedAt;
  };
  return reminders
    .map((reminder) => ({ reminder, key: direction * (dateOf(reminder) ?? direction * Number.MAX_VALUE) }))
    .sort((a, b) => a.key - b.key || byId(a.reminder, b.reminder))
    .map(({ reminder }) => reminder);
}

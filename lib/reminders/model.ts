import type { When } from "../common/dates/dates.ts";
import type { Due, List, ReminderRecord } from "./app/protocol.ts";

/** What only the Reminders database knows. `undefined` is "not known"; `null` is "has none". */
export interface Extras {
  flagged?: boolean;
  parentId?: string | null;
  section?: string | null;
  tags?: string[];
  /** The app's own URL field, which EventKit reads as empty. */
  link?: string;
}

export interface Reminder extends ReminderRecord {
  listName: string;
  extras: Extras;
}

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

export interface Recurrence {
  frequency: "daily" | "weekly" | "monthly" | "yearly" | "none";
  interval?: number;
  count?: number;
  until?: string;
  weekdays?: string[];
}

export interface LocationAlarm {
  latitude: number;
  longitude: number;
  radius?: number;
  proximity?: "arrive" | "leave";
  title?: string;
}

/** A reminder's fields as the tools take them. */
export interface Fields {
  name?: string;
  body?: string;
  list?: string;
  due_date?: string;
  priority?: number;
  url?: string;
  flagged?: boolean;
  recurrence?: Recurrence;
  early_reminders?: number[];
  location_alarm?: LocationAlarm;
  all_day?: boolean;
  clear_alarms?: boolean;
}

export type NewFields = Fields & { name: string };

export interface Filter {
  list?: string;
  completed?: boolean;
  search?: string;
  due_before?: string;
  due_after?: string;
  priority?: number;
  priority_at_most?: number;
  priority_at_least?: number;
  has_due_date?: boolean;
  flagged?: boolean;
  tag?: string;
  completed_after?: string;
  ids?: string[];
}

/** The word that clears a field. */
export function isNone(text: string | undefined): boolean {
  return text?.trim().toLowerCase() === "none";
}

/** Equal for an id as EventKit, the database and scripts spell it. */
export function idKey(id: string): string {
  return id.trim().replace(/^x-apple-reminder:\/\//i, "").toUpperCase();
}

/** Two accounts can have one name. */
export function accountKey({ accountId, account }: List): string {
  return accountId ?? account;
}

export function dueOf(when: When): Due {
  return when instanceof Temporal.PlainDate
    ? when.toString()
    : Math.floor(when.epochMilliseconds / 1000) * 1000;
}

/** When due dates begin, in Unix milliseconds. Many reminders share a day, so each is worked out once. */
export function dueStarts(timeZone: string): (due: Due) => number {
  const days = new Map<string, number>();
  const startOf = (day: string): number =>
    Temporal.PlainDate.from(day).toZonedDateTime(timeZone).epochMilliseconds;
  return (due) => typeof due === "number" ? due : days.getOrInsertComputed(due, startOf);
}

/** Written out, so that all reminders have one shape: a spread makes every later scan several times slower. */
export function inList(record: ReminderRecord, list: List | undefined, extras: Extras): Reminder {
  const { id, listId, title, notes, url, priority, completed, completedAt, modifiedAt, due, alarms, rule } =
    record;
  const listName = list?.name ?? "";
  return {
    id,
    listId,
    title,
    notes,
    url,
    priority,
    completed,
    completedAt,
    modifiedAt,
    due,
    alarms,
    rule,
    listName,
    extras,
  };
}

import * as z from "zod";
import type { When } from "../common/dates/dates.ts";

export type { Fields, Filter, NewFields, Recurrence } from "./arguments.ts";

// What EventKit knows, as the daemon sends it. Instants are Unix milliseconds.
export const listSchema = z.object({
  id: z.string(),
  name: z.string(),
  account: z.string(),
  accountId: z.string(),
  /** An iCloud account that the user has renamed reads as "caldav". */
  accountKind: z.enum(["icloud", "local", "caldav", "exchange", "other"]),
  isDefault: z.boolean(),
  /** Its reminders cannot be changed. */
  readOnly: z.boolean(),
  /** It cannot be renamed or deleted. */
  immutable: z.boolean(),
});

/** One of: seconds from the due date, an instant, or a place. */
const alarmSchema = z.object({
  offset: z.number().optional(),
  at: z.number().optional(),
  place: z.object({
    title: z.string().optional(),
    latitude: z.number().optional(),
    longitude: z.number().optional(),
    radius: z.number(),
    leaving: z.boolean(),
  }).optional(),
});

const ruleSchema = z.object({
  frequency: z.string(),
  interval: z.number(),
  count: z.number().optional(),
  until: z.number().optional(),
  /** Day 1 is Sunday; week 0 is every week, and -1 the last of the month or year. */
  weekdays: z.array(z.object({ day: z.number(), week: z.number() })).optional(),
  /** -1 is the last. */
  monthDays: z.array(z.number()).optional(),
  months: z.array(z.number()).optional(),
  setPositions: z.array(z.number()).optional(),
});

// Not a union, which builds an error for every value of its second type.
const dueSchema = z.custom<Due>((due) => typeof due === "number" || typeof due === "string");

export const recordSchema = z.object({
  id: z.string(),
  listId: z.string(),
  title: z.string(),
  notes: z.string().optional(),
  url: z.string().optional(),
  priority: z.number(),
  completed: z.boolean(),
  completedAt: z.number().optional(),
  modifiedAt: z.number().optional(),
  due: dueSchema.optional(),
  /** Of a due date with a time: the id of its zone, or "floating". */
  dueZone: z.string().optional(),
  /** Only where it differs from the due date. */
  start: dueSchema.optional(),
  alarms: z.array(alarmSchema).optional(),
  rule: ruleSchema.optional(),
  /** `rule` is only a part: there are several, or it names weeks or days of the year. */
  hasRicherRule: z.literal(true).optional(),
});

/** The app's own field, which is no alarm. A negative count is before the due date. */
export const earlyReminderSchema = z.object({
  unit: z.enum(["minutes", "hours", "days", "weeks", "months"]),
  count: z.number(),
});

export type EarlyReminder = z.infer<typeof earlyReminderSchema>;
export type List = z.infer<typeof listSchema>;
export type Alarm = z.infer<typeof alarmSchema>;
export type Rule = z.infer<typeof ruleSchema>;
export type ReminderRecord = z.infer<typeof recordSchema>;
/** "2027-01-16" for a whole day, or an instant. */
export type Due = string | number;

/** What EventKit does not know. `undefined` is "not known"; `null` is "has none". */
export interface Extras {
  flagged?: boolean;
  parentId?: string | null;
  section?: string | null;
  tags?: string[];
  /** The links that the app shows. One that equals the reminder's `url` is ours; any other is the user's. */
  links?: string[];
  /** Whether its rule counts hours. EventKit reads such a rule as daily. */
  hourly?: boolean;
  /** Pictures and files. One that the database has not seen yet has neither id nor name. */
  pictures?: { id?: string; filename?: string }[];
  assignee?: string | null;
  /** The app's own Early Reminders, which are no alarms. A negative count is before the due date. */
  earlyReminders?: EarlyReminder[];
  urgent?: boolean;
  /** Its place in the list's manual order. Those without one come last. */
  position?: number;
}

/** The same for a list. */
export interface ListExtras {
  group?: string;
  sections?: string[];
  shared?: boolean;
  /** It puts new reminders into sections by itself, as a grocery list does. */
  sortsItself?: boolean;
}

export interface Reminder extends ReminderRecord {
  listName: string;
  extras: Extras;
}

/**
 * Every field of a reminder. For a new one, the compiler asks how it is read (`inList`), recorded (`stateOf`), put back
 * (`planBack`) and whether a copy keeps it (`lostInCopy`).
 */
export type Field = keyof ReminderRecord | keyof Extras;

export const WEEKDAYS = [
  "sunday",
  "monday",
  "tuesday",
  "wednesday",
  "thursday",
  "friday",
  "saturday",
] as const;

/** The word that clears a field. */
export function isNone(text: string | undefined): boolean {
  return text?.trim().toLowerCase() === "none";
}

/** Equal for an id as EventKit, the database and scripts spell it. */
export function idKey(id: string): string {
  return id.trim().replace(/^x-apple-reminder:\/\//i, "").toUpperCase();
}

export function dueOf(when: When): Due {
  return when instanceof Temporal.PlainDate
    ? when.toString()
    : Math.floor(when.epochMilliseconds / 1000) * 1000;
}

export function dayOf(due: Due, timeZone: string): Temporal.PlainDate {
  return typeof due === "string"
    ? Temporal.PlainDate.from(due)
    : Temporal.Instant.fromEpochMilliseconds(due).toZonedDateTimeISO(timeZone).toPlainDate();
}

/** The alarm at the due time, which the app gives every timed reminder in one of two forms. */
export function isDueAlarm({ offset, at }: Alarm, due: Due | undefined): boolean {
  return typeof due === "number" && (offset === 0 || at === due);
}

export const MINUTES_IN = { weeks: 10_080, days: 1_440, hours: 60, minutes: 1 } as const;

/** How long before the due date each comes. Without one, none rings. */
export function earlyMinutes(
  early: EarlyReminder[] | undefined,
  due: Due | undefined,
  timeZone: string,
): number[] {
  if (!early || due === undefined) return [];
  return early.map(({ unit, count }) => {
    if (unit !== "months") return -count * MINUTES_IN[unit];
    const day = dayOf(due, timeZone);
    return day.add({ months: count }).until(day).days * MINUTES_IN.days;
  });
}

/** When due dates begin, in Unix milliseconds. Many reminders share a day, so each is worked out once. */
export function dueStarts(timeZone: string): (due: Due) => number {
  const days = new Map<string, number>();
  const startOf = (day: string): number =>
    Temporal.PlainDate.from(day).toZonedDateTime(timeZone).epochMilliseconds;
  return (due) => typeof due === "number" ? due : days.getOrInsertComputed(due, startOf);
}

/** The links in the app that this server did not put there. */
export function userLinks({ url, extras }: Partial<Reminder>): string[] {
  return extras?.links?.filter((link) => link !== url) ?? [];
}

/** EventKit reads an hourly rule as daily, and would save it so. */
export function mayBeHourly({ rule, extras }: Partial<Reminder>): boolean {
  return rule?.frequency === "daily" && extras?.hourly !== false;
}

/** Written out, so that all reminders have one shape: a spread makes every later scan several times slower. */
export function inList(
  record: ReminderRecord,
  list: Pick<List, "name"> | undefined,
  extras: Extras,
): Reminder {
  return {
    id: record.id,
    listId: record.listId,
    title: record.title,
    notes: record.notes,
    url: record.url,
    priority: record.priority,
    completed: record.completed,
    completedAt: record.completedAt,
    modifiedAt: record.modifiedAt,
    due: record.due,
    dueZone: record.dueZone,
    start: record.start,
    alarms: record.alarms,
    rule: record.rule,
    hasRicherRule: record.hasRicherRule,
    listName: list?.name ?? "",
    extras,
  } satisfies Record<keyof Reminder, unknown>;
}

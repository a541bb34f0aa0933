import * as z from "zod";
import { shortHash } from "../../common/hash.ts";
import type { Item } from "../../history/file.ts";
import { earlyReminderSchema, type Field, idKey, recordSchema, type Reminder } from "../model.ts";

/** What the history holds of reminders and lists. docs/history.md describes this stored format. */

const { alarms, due, rule } = recordSchema.shape;

/** All that an undo can put back. `null` is "has none". */
const state = z.object({
  listId: z.string(),
  priority: z.number(),
  completed: z.boolean(),
  completedAt: z.number().nullable(),
  due: due.unwrap().nullable(),
  dueZone: z.string().nullable(),
  start: due.unwrap().nullable(),
  /** The alarms that have no place. */
  times: alarms.unwrap(),
  rule: rule.unwrap().nullable(),
  flagged: z.boolean(),
  urgent: z.boolean(),
  earlyReminders: z.array(earlyReminderSchema),
  parentId: z.string().nullable(),
  /** A hash, by which it is found again among the list's sections. */
  section: z.string().nullable(),
  /** Hashes of the tags that were added, in place of `tags` if none was removed. */
  addedTags: z.array(z.string()),
  // These reach the file only when they are empty.
  title: z.string(),
  notes: z.string(),
  url: z.string(),
  places: alarms.unwrap(),
  tags: z.array(z.string()),
  links: z.array(z.string()),
}).partial();
export type State = z.infer<typeof state>;
export const TEXT_FIELDS: readonly string[] = ["title", "notes", "url", "places", "tags", "links"];

/** Tells whether a reminder is still the same. `fields` hashes what EventKit has. What is absent was not known. */
const stamp = state.pick({ flagged: true, urgent: true, earlyReminders: true, parentId: true, section: true })
  .extend({ fields: z.string(), tags: z.string().optional(), links: z.string().optional() });
export type Stamp = z.infer<typeof stamp>;

const reminderItem = z.object({
  kind: z.literal("reminder"),
  id: z.string(),
  /** Where the change left it, or deleted it from. */
  list: z.string(),
  /** What the changed fields were before. Absent for a reminder that was created. */
  was: state.optional(),
  /** The key of the rest of `was` in the memory of the server that made the change. */
  memory: z.string().optional(),
  /** How the change left it. Absent for a reminder that was deleted. */
  left: stamp.optional(),
  /** Whether the change made the section that it left the reminder in. */
  madeSection: z.boolean().optional(),
  /** Hashes of the sections that its list made by itself during the change. */
  listMade: z.array(z.string()).optional(),
  /** For one that left its place: the reminder that was above it, or "" if it was the first. */
  previousId: z.string().optional(),
  /** Whether others could already see the list that it was in before. */
  wasShared: z.boolean().optional(),
  /** For one that was deleted: an instant by which that was done. */
  deletedBy: z.number().optional(),
  modifiedAt: z.number().optional(),
  modifiedBefore: z.number().optional(),
  irreversible: z.string().optional(),
});
export type ReminderItem = z.infer<typeof reminderItem>;

const listItem = z.object({
  kind: z.literal("list"),
  id: z.string(),
  /** Absent for a list that was deleted, and `nameBefore` for one that was created. */
  name: z.string().optional(),
  nameBefore: z.string().optional(),
  /** Of a rename: nobody else could see the old name. */
  wasPrivate: z.boolean().optional(),
  irreversible: z.string().optional(),
});
export type ListItem = z.infer<typeof listItem>;

const sectionItem = z.object({
  kind: z.literal("section"),
  /** Of its list. */
  id: z.string(),
  /** A hash of its new name. Absent for a section that was deleted. */
  section: z.string().optional(),
  /** The key of its old name, which is kept as a `title`. */
  memory: z.string().optional(),
  /** The reminders that a deleted section held. */
  members: z.array(z.string()).optional(),
  wasShared: z.boolean().optional(),
  irreversible: z.string().optional(),
});
export type SectionItem = z.infer<typeof sectionItem>;

const recordedItem = z.discriminatedUnion("kind", [reminderItem, listItem, sectionItem]);
export type RecordedItem = z.infer<typeof recordedItem>;

export function parseItem(item: Item): RecordedItem | undefined {
  return recordedItem.safeParse(item).data;
}

/** The lists that an item is, is in, or came from. */
export function listIdsOf(item: RecordedItem): string[] {
  return item.kind !== "reminder" ? [item.id] : [item.list, item.was?.listId ?? item.list];
}

/** A new field is either named here as one that no write sets, or `stateOf` does not compile without it. */
type WritableField = Exclude<
  Field,
  | "id"
  | "modifiedAt"
  | "alarms"
  | "hasRicherRule"
  | "hourly"
  | "pictures"
  | "assignee"
  | "position"
>;

/** Extras that are not known are `undefined`. */
export function stateOf(reminder: Reminder): State {
  const { id, listId, title, notes = "", url = "", priority, completed, completedAt = null } = reminder;
  const { due = null, dueZone = null, start = null, rule = null, alarms = [], extras } = reminder;
  const { flagged, urgent, earlyReminders, parentId, section, tags, links } = extras;
  return {
    ...{ listId, title, notes, url, priority, completed, completedAt, due, dueZone, start, rule },
    times: alarms.filter(({ place }) => !place),
    places: alarms.filter(({ place }) => place),
    ...{ flagged, urgent, earlyReminders, parentId, section: section && hashOf(id, section), tags, links },
  } satisfies Record<WritableField | "times" | "places", unknown>;
}

export function stampOf(reminder: Reminder): Stamp {
  const { flagged, urgent, earlyReminders, parentId, section, tags, links, ...all } = stateOf(reminder);
  const hash = (value: unknown): string => hashOf(reminder.id, value);
  // Stored stamps must go on matching, so a new field needs a part of its own.
  const { title, notes, url, priority, completed, completedAt, due, rule, times, places } = all;
  return {
    fields: hash({ title, notes, url, priority, completed, completedAt, due, rule, times, places }),
    ...{
      flagged,
      urgent,
      earlyReminders,
      parentId,
      section,
      tags: tags && hash(tags),
      links: links && hash(links),
    },
  };
}

/** The fields of `old` that `current` has otherwise. */
export function differences(old: State, current: State): State {
  const now: Record<string, unknown> = current;
  return Object.fromEntries(Object.entries(old).filter(([field, value]) => !isSame(value, now[field])));
}

/** The id makes the same text hash differently in each reminder. */
export function hashOf(id: string, value: unknown): string {
  return shortHash(idKey(id) + canonical(value));
}

export function isSame(one: unknown, other: unknown): boolean {
  return one === other || canonical(one) === canonical(other);
}

/** Neither the daemon's keys nor alarms and tags come in a fixed order. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).sort()}]`;
  if (typeof value !== "object" || value === null) return String(JSON.stringify(value));
  const known = Object.entries(value).filter(([, part]) => part !== undefined);
  return `{${known.map(([key, part]) => `${key}:${canonical(part)}`).sort()}}`;
}

// Arguments that several Reminders tools take. To keep tools/list small, only the first describes them.
import * as z from "zod";
import { conditions, flag, ids, longText, searchText, shortText, withRole } from "../common/fields.ts";

const MAX_SHIFT = 36_500;
const MINUTES_IN_TEN_YEARS = 5_259_600;

export const text = shortText.optional();
export const identifier = shortText.describe("Id or name");
const priority = z.int().min(0).max(9).optional();
// Checked, not advertised: bounds that no sensible call meets would only cost tokens.
const count = (most: number) => z.int().refine((n) => n >= 1 && n <= most, `must be 1 to ${most}`);
const priorityBound = z.int().refine((n) => n >= 0 && n <= 9, "must be 0 to 9").optional();
const degrees = (most: number) =>
  withRole(z.number().refine((n) => Math.abs(n) <= most, `must be -${most} to ${most}`), {
    isMeant: () => true,
  });

const orLast = (most: number) =>
  z.int().refine((n) => n === -1 || (n >= 1 && n <= most), `must be 1 to ${most}, or -1 for the last`);

const rule = z.object({
  frequency: z.enum(["daily", "weekly", "monthly", "yearly", "none"]),
  interval: count(999).optional(),
  count: count(9_999).optional(),
  until: text,
  weekdays: z.array(z.enum(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]))
    .optional(),
  month_days: z.array(orLast(31)).optional(),
  week_of_month: orLast(4).optional(),
}).refine(({ count, until }) => !count || !until, "takes either count or until. Leave out one of the two");

// A bare word, such as "none", is taken as the frequency.
const recurrence = z.preprocess(
  (value) => typeof value === "string" ? { frequency: value.trim().toLowerCase() } : value,
  withRole(rule, { isZero: (given) => given.frequency === "none" && Object.keys(given).length > 1 }),
)
  .optional();

const place = z.object({
  latitude: degrees(90).optional(),
  longitude: degrees(180).optional(),
  radius: z.number().refine((n) => n >= 1, "must be at least 1").optional(),
  proximity: z.enum(["arrive", "leave"]).optional(),
  title: text,
}).refine(
  ({ latitude, longitude, title }) =>
    latitude === undefined ? longitude === undefined && title !== undefined : longitude !== undefined,
  "needs both latitude and longitude, or only the title of a place that a reminder already has",
);

export const tags = z.array(shortText).min(1).max(100).optional();
export const sort = z.enum([
  "modified_desc",
  "modified_asc",
  "due_asc",
  "due_desc",
  "name_asc",
  "name_desc",
  "manual",
]);

const fields = {
  name: text,
  body: withRole(longText, { clears: () => true }).optional(),
  list: text,
  due_date: text,
  priority,
  url: withRole(longText, { clears: () => true, isText: false }).optional(),
  flagged: flag,
  recurrence,
  early_reminders: z.array(count(MINUTES_IN_TEN_YEARS)).max(20).optional(),
  location_alarm: withRole(place, {
    isZero: ({ latitude, longitude, title }) => !latitude && !longitude && !title,
  })
    .optional(),
  section: text,
  parent: text,
  urgent: flag,
};

/** All that a new reminder can be given. */
export const newFields = { ...fields, name: shortText, tags, subtasks: z.array(shortText).optional() };

export const describedFields = described({ ...fields, name: shortText, tags }, {
  list: "Name, Account/Name or id; else the default list",
  due_date: 'ISO 8601, or English, German or Dutch words ("Friday 9am"). A day without a time is all-day',
  priority: "0 none, 1 high, 5 medium, 9 low",
  recurrence:
    "Needs due_date. Repeats every interval days, weeks etc. Ends after count times, or on the day until. " +
    "weekly can take weekdays. monthly can take month_days, or week_of_month (1-4) with weekdays; -1 means the last",
  tags: "One word each",
  section: "A section of the list; made if missing",
  parent: "Id or name of the reminder to make it a subtask of",
  early_reminders: "Minutes before due_date",
  location_alarm: 'Radius in metres. A title alone ("Home") reuses a known place; never guess coordinates',
});

export const changes = {
  ...fields,
  add_tags: tags,
  remove_tags: tags,
  all_day: flag.describe("true removes the due time"),
  clear_alarms: flag.describe("First remove all alarms but the one at the due time"),
};

/** What `reminders_update_where` can set. */
export const bulkChanges = z.object({
  due_date: fields.due_date,
  shift_days: z.int().refine(
    (n) => n !== 0 && Math.abs(n) <= MAX_SHIFT,
    `must be 1 to ${MAX_SHIFT} days, ahead or back`,
  )
    .optional().describe("Move each due date by this many days; negative is earlier"),
  priority,
  flagged: fields.flagged,
  urgent: fields.urgent,
  add_tags: tags,
  remove_tags: tags,
  section: fields.section,
});

/** A new condition needs a test in library/selection.ts and a place in saved/views.ts. The compiler asks for both. */
export const filter = conditions({
  list: text,
  completed: flag,
  search: searchText.optional(),
  due_before: text,
  due_after: text,
  priority,
  priority_at_most: priorityBound,
  priority_at_least: priorityBound,
  has_due_date: flag,
  flagged: flag,
  tag: text,
  section: text,
  completed_before: text,
  completed_after: text,
  completed_since: text,
  modified_before: text,
  modified_since: text,
  ids: ids.optional(),
});

export const query = described(filter, {
  completed: "Leave out for both open and completed",
  search: "One phrase, in the name or body",
  due_before: "ISO 8601 or words. A day without a time is itself excluded",
  due_after: "Excludes that day too: to include today, give yesterday",
  priority: "0 none, 1 high, 5 medium, 9 low",
  priority_at_most: "1 is highest, so 5 selects high and medium. Never matches 0",
  priority_at_least: "5 selects medium and low. Never matches 0",
  completed_since: "Unlike before and after, since includes that day",
});

type Args<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** A reminder's fields as the tools take them. */
export type Fields = Args<typeof changes & { tags: typeof tags }>;
export type NewFields = Fields & { name: string; subtasks?: string[] };
export type Recurrence = z.output<typeof rule>;
export type BulkChanges = z.output<typeof bulkChanges>;
export type Filter = Args<typeof filter>;

function described<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
  texts: { [Name in keyof Shape]?: string },
): Shape {
  const entries = Object.entries(texts).map(([name, text = ""]) => [name, shape[name]?.describe(text)]);
  return { ...shape, ...Object.fromEntries(entries) };
}

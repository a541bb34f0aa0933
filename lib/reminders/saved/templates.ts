import * as z from "zod";
import { type NewFields, type Recurrence, WEEKDAYS } from "../model.ts";
import { numeric, respelt, unset } from "./file.ts";
import { SavedEntries, type SavedEntry } from "./entries.ts";

const positive = numeric(z.int().min(1).max(2 ** 31 - 1));
const choice = <const Words extends readonly string[]>(words: Words) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const orLast = (most: number) => numeric(z.int().min(-1).max(most).refine((place) => place !== 0));

/** A field that is not understood would make another series than the one meant, so it is refused. */
const recurrence = z.strictObject(
  {
    frequency: choice(["daily", "weekly", "monthly", "yearly"]),
    interval: unset(positive),
    count: unset(positive),
    until: unset(z.string()),
    weekdays: unset(z.array(choice(WEEKDAYS))),
    month_days: unset(z.array(orLast(31))),
    week_of_month: unset(orLast(4)),
  } satisfies Record<keyof Recurrence, z.ZodType>,
);

const place = z.object({
  latitude: unset(numeric(z.number().min(-90).max(90))),
  longitude: unset(numeric(z.number().min(-180).max(180))),
  radius: unset(numeric(z.number().min(0))),
  proximity: unset(choice(["arrive", "leave"])),
  title: unset(z.string()),
}).refine(
  ({ latitude, longitude, title }) =>
    latitude === undefined ? longitude === undefined && title !== undefined : longitude !== undefined,
  "needs latitude and longitude, or only a title",
);
const names = z.array(z.string().regex(/\S/, "is blank"));

/** The original's format. A rule's days, and all after `locationAlarm`, are additions. */
const schema = z.object({
  name: z.string().regex(/\S/, "is blank"),
  body: unset(z.string()),
  listName: unset(z.string()),
  dueDateInput: unset(z.string()),
  // The original let fractions in.
  priority: unset(numeric(z.number().min(0).max(9).transform(Math.round))),
  url: unset(z.string()),
  flagged: unset(z.boolean()),
  recurrence: unset(z.preprocess((rule) => respelt(rule, recurrence.shape), recurrence)),
  earlyAlarmMinutes: unset(z.array(positive)),
  locationAlarm: unset(place),
  /** Apart, since the original takes every `locationAlarm` to have coordinates. */
  namedPlace: unset(place),
  section: unset(z.string()),
  parent: unset(z.string()),
  tags: unset(names),
  subtasks: unset(names),
  urgent: unset(z.boolean()),
});

/** Reminders to make again and again. Their date words are stored as typed and read at each use. */
export class Templates extends SavedEntries<typeof schema.shape> {
  constructor(dataDir: string) {
    super("template", schema, `${dataDir}/reminder-templates.json`);
  }
}

export function templateOf(fields: NewFields): SavedEntry {
  return {
    name: fields.name,
    body: fields.body,
    listName: fields.list,
    dueDateInput: fields.due_date,
    priority: fields.priority,
    url: fields.url,
    flagged: fields.flagged,
    recurrence: fields.recurrence,
    earlyAlarmMinutes: fields.early_reminders,
    [fields.location_alarm?.latitude === undefined ? "namedPlace" : "locationAlarm"]: fields.location_alarm,
    section: fields.section,
    parent: fields.parent,
    tags: fields.tags,
    subtasks: fields.subtasks,
    urgent: fields.urgent,
  };
}

export function fieldsOf(template: z.output<typeof schema>): NewFields {
  const { listName, dueDateInput, earlyAlarmMinutes, locationAlarm, namedPlace, ...same } = template;
  return {
    ...same,
    list: listName,
    due_date: dueDateInput,
    early_reminders: earlyAlarmMinutes,
    location_alarm: locationAlarm ?? namedPlace,
  };
}

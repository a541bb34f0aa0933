// The messages on the daemon's pipe. swift/wire.swift is the other end. Instants are Unix milliseconds.
import { z } from "zod";
import { edited, type Inspected, inspection, type KitWrite } from "./kit_protocol.ts";

const list = z.object({
  id: z.string(),
  name: z.string(),
  account: z.string(),
  /** Absent from an older daemon, like `accountKind`. */
  accountId: z.string().optional(),
  /** An iCloud account that the user has renamed reads as "caldav". */
  accountKind: z.enum(["icloud", "local", "caldav", "exchange", "other"]).optional(),
  isDefault: z.boolean(),
  /** Its reminders cannot be changed. */
  readOnly: z.boolean(),
  /** It cannot be renamed or deleted. */
  immutable: z.boolean(),
});

/** One of: seconds from the due date, an instant, or a place. */
const alarm = z.object({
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

const rule = z.object({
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

const record = z.object({
  id: z.string(),
  listId: z.string(),
  title: z.string(),
  notes: z.string().optional(),
  url: z.string().optional(),
  priority: z.number(),
  completed: z.boolean(),
  completedAt: z.number().optional(),
  modifiedAt: z.number().optional(),
  // Not a union, which builds an error for every value of its second type.
  due: z.custom<Due>((due) => typeof due === "number" || typeof due === "string").optional(),
  alarms: z.array(alarm).optional(),
  rule: rule.optional(),
});

const failure = z.object({
  /** After any kind but `unknown`, nothing has changed. */
  kind: z.enum([
    "denied",
    "unanswered",
    "invalid",
    "missing",
    "refused",
    "unsupported",
    "conflict",
    "late",
    "unknown",
  ]),
  message: z.string(),
  domain: z.string().optional(),
  code: z.number().optional(),
  /** Which of the request's changes or ids failed. */
  index: z.number().optional(),
  /** Access was refused although the user was never asked. */
  unprompted: z.boolean().optional(),
});

const outcome = z.object({
  lists: z.array(list),
  reminders: z.array(record),
  failures: z.array(failure),
  createdId: z.string().optional(),
  inspection: inspection.optional(),
  edited: z.array(edited).optional(),
});

const message = z.compile(z.union([
  z.object({ id: z.number(), result: outcome }),
  z.object({ id: z.number(), error: failure }),
  // A notice before each of ReminderKit's saves: a crash without one has changed nothing.
  z.object({ id: z.number(), saving: z.literal(true) }),
]));

/** Checks in place: `parse` would copy every reminder of a fetch. */
export function parseReply(line: string): z.infer<typeof message> {
  const reply: unknown = JSON.parse(line);
  if (!z.validate(message, reply)) throw new Error("not a reply");
  return reply;
}

export type List = z.infer<typeof list>;
export type Alarm = z.infer<typeof alarm>;
export type Rule = z.infer<typeof rule>;
/** A reminder as EventKit knows it. */
export type ReminderRecord = z.infer<typeof record>;
export type Failure = z.infer<typeof failure>;
export type Outcome = z.infer<typeof outcome>;
export type DaemonReply = Exclude<z.infer<typeof message>, { saving: true }>;
/** "2027-01-16" for a whole day, or an instant. */
export type Due = string | number;

/** What to change in one reminder. Whatever is absent stays; an empty `notes` or `url` clears it. */
export interface Change {
  id?: string;
  listId?: string;
  title?: string;
  notes?: string;
  url?: string;
  priority?: number;
  completed?: boolean;
  due?: Due;
  clearDue?: boolean;
  rule?: Rule;
  clearRule?: boolean;
  addAlarms?: Alarm[];
  removeAlarms?: Alarm[];
}

export interface Scope {
  ids?: string[];
  listId?: string;
  openOnly?: boolean;
}

export type ReadRequest = { op: "lists" } | ({ op: "fetch" } & Scope) | ({ op: "inspect" } & Inspected);

export type WriteRequest =
  /** One commit for all. */
  | { op: "create"; changes: Change[] }
  /** One commit for each, and a failure for each that was refused. */
  | { op: "update"; changes: Change[] }
  /** One commit, and a failure for each that is still there. */
  | { op: "remove"; ids: string[] }
  | { op: "createList"; title: string }
  | { op: "renameList"; listId: string; title: string }
  | { op: "removeList"; listId: string }
  | { op: "addSubtask"; parentId: string; title: string }
  | KitWrite;

// The messages on the daemon's pipe. swift/wire.swift is the other end. Instants are Unix milliseconds.
import * as z from "zod";
import { isRecord } from "../../common/replies.ts";
import { type Alarm, type Due, listSchema, recordSchema, type ReminderRecord, type Rule } from "../model.ts";
import { edited, type Inspected, inspection, type KitWrite, type SectionWrite } from "./kit_protocol.ts";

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

const wholeRecord = z.compile(recordSchema);

/** The schema would take a seventh of the time of a large fetch, so it is kept for records with nested parts. */
const record = z.custom<ReminderRecord>((value) =>
  isRecord(value) &&
  (value.alarms || value.rule ? z.validate(wholeRecord, value) : typeof value.id === "string" &&
    typeof value.listId === "string" && typeof value.title === "string" &&
    typeof value.priority === "number" &&
    typeof value.completed === "boolean")
);

const outcome = z.object({
  lists: z.array(listSchema),
  reminders: z.array(record),
  failures: z.array(failure),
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

export type Failure = z.infer<typeof failure>;
export type Outcome = z.infer<typeof outcome>;
export type DaemonReply = Exclude<z.infer<typeof message>, { saving: true }>;

/** What to change in one reminder. Whatever is absent stays; an empty `notes` or `url` clears it. */
export interface Patch {
  id?: string;
  listId?: string;
  title?: string;
  notes?: string;
  url?: string;
  priority?: number;
  completed?: boolean;
  /** For one that is completed, in place of the present time. */
  completedAt?: number;
  due?: Due;
  /** With a timed `due`: the id of its zone, or "floating". By default the user's zone. */
  dueZone?: string;
  /** With `due` or `clearDue`. By default the due date. */
  start?: Due;
  clearDue?: boolean;
  rule?: Rule;
  clearRule?: boolean;
  addAlarms?: Alarm[];
  removeAlarms?: Alarm[];
}

export interface FetchScope {
  ids?: string[];
  listId?: string;
  openOnly?: boolean;
}

export type ReadRequest = { op: "lists" } | ({ op: "fetch" } & FetchScope) | ({ op: "inspect" } & Inspected);

export type WriteRequest =
  /** One commit for all. */
  | { op: "create"; changes: Patch[] }
  /** One commit for each, and a failure for each that was refused. */
  | { op: "update"; changes: Patch[] }
  /** One commit, and a failure for each that is still there. */
  | { op: "remove"; ids: string[] }
  | { op: "createList"; title: string }
  | { op: "renameList"; listId: string; title: string }
  | { op: "removeList"; listId: string }
  | SectionWrite
  | KitWrite;

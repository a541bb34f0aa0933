// The daemon's messages for ReminderKit. swift/kit_wire.swift is the other end. Ids come back in upper case.
import * as z from "zod";
import { type EarlyReminder, earlyReminderSchema } from "../model.ts";

/** But for `parentId`, a field that is absent could not be read. */
const details = z.object({
  id: z.string(),
  listId: z.string(),
  parentId: z.string().optional(),
  /** The sibling above it in the manual order. Empty if it is first, and absent if that order lacks it. */
  previousId: z.string().optional(),
  /** In the app's order, completed ones too. */
  subtaskIds: z.array(z.string()).optional(),
  flagged: z.boolean().optional(),
  urgent: z.boolean().optional(),
  earlyReminders: z.array(earlyReminderSchema).optional(),
  tags: z.array(z.string()).optional(),
  /** The links that the app shows, which are not EventKit's `url`. */
  links: z.array(z.string()).optional(),
  hourly: z.boolean().optional(),
  /** Its attachments that are no links. */
  pictureCount: z.number().optional(),
  /** Empty if it is in none. Before macOS 27, only the database tells. */
  section: z.string().optional(),
});

const listDetails = z.object({
  id: z.string(),
  shared: z.boolean().optional(),
  group: z.string().optional(),
  sections: z.array(z.string()).optional(),
  sortsItself: z.boolean().optional(),
  /** Only if it was asked for: the manual order, which ids can be missing from. */
  order: z.array(z.string()).optional(),
  /** What its account has. `restore` means that a reminder deleted from it can be brought back. */
  can: z.record(
    z.enum(["flags", "tags", "links", "subtasks", "sections", "restore", "urgent", "earlyReminders"]),
    z.boolean(),
  ),
});

export const inspection = z.object({
  /** Those that exist. */
  reminders: z.array(details),
  /** Those that are in Recently Deleted. */
  deletedIds: z.array(z.string()),
  /** The lists that were asked for, and those of `reminders`. */
  lists: z.array(listDetails),
});

/** `before` is absent for a reminder that was made or restored. */
export const edited = z.object({ index: z.number(), before: details.optional(), after: details });

/** What ReminderKit knows of a reminder. */
export type Details = z.infer<typeof details>;
export type ListDetails = z.infer<typeof listDetails>;
export type Inspection = z.infer<typeof inspection>;

/** Whatever is absent stays. Tags, without "#", and sections match in any letter case. */
export interface DetailsEdit {
  id: string;
  flagged?: boolean;
  urgent?: boolean;
  /** In place of all that it has, and in one edit of a batch at most. Any but none need a due date. */
  earlyReminders?: EarlyReminder[];
  addTags?: string[];
  removeTags?: string[];
  /** Empty clears it. A conflict if the reminder has any link but `ownLink`, unless this one is there already. */
  link?: string;
  ownLink?: string;
  /** Made if it is missing. Empty takes the reminder out of its section. */
  section?: string;
}

/** The signs that Reminders would silently drop from a tag: white space, and most punctuation. */
export function signsLostFromTag(tag: string): string[] {
  return [...new Set(tag.match(/[^\p{L}\p{M}\p{N}\p{S}\p{Pd}\p{Pc}\p{Ps}\p{Pe}\p{Cf}]/gu))];
}

/** It comes last among its parent's subtasks. */
export interface NewSubtask {
  parentId: string;
  title: string;
}

/** It comes last among the subtasks. Without `parentId`, the reminder stops being a subtask. */
export interface Nesting {
  id: string;
  parentId?: string;
}

export interface Ordering {
  id: string;
  /** The sibling that it follows. Empty or absent, it comes first. */
  afterId?: string;
}

export interface Placing {
  id: string;
  listId: string;
}

export interface Restoring extends Placing {
  /** A conflict if it was deleted after this instant. A deleted reminder does not tell which list it was last in. */
  deletedBy?: number;
}

export interface Inspected {
  ids?: string[];
  listIds?: string[];
  withOrder?: boolean;
}

/** `title` is a section's exact name. A new name must differ from the others in more than letter case. */
export type SectionWrite =
  | { op: "addSection" | "removeSection"; listId: string; title: string }
  | { op: "renameSection"; listId: string; title: string; newTitle: string };

export type KitWrite =
  /** One save for all. */
  | { op: "setDetails"; edits: DetailsEdit[] }
  | { op: "addSubtasks"; edits: NewSubtask[] }
  /** One save for each, in order. */
  | { op: "nest"; edits: Nesting[] }
  | { op: "reorder"; edits: Ordering[] }
  | { op: "moveFamily"; edits: Placing[] }
  | { op: "restore"; edits: Restoring[] };

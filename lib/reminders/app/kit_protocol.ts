// The daemon's messages for ReminderKit. swift/kit_wire.swift is the other end. Ids come back in upper case.
import { z } from "zod";

/** But for `parentId`, a field that is absent could not be read. */
const details = z.object({
  id: z.string(),
  listId: z.string(),
  parentId: z.string().optional(),
  /** Completed ones too. Sorted, like `tags`. */
  subtaskIds: z.array(z.string()).optional(),
  flagged: z.boolean().optional(),
  tags: z.array(z.string()).optional(),
  /** The links that the app shows, which are not EventKit's `url`. */
  links: z.array(z.string()).optional(),
  /** Empty if it is in none. */
  section: z.string().optional(),
});

const listDetails = z.object({
  id: z.string(),
  shared: z.boolean().optional(),
  group: z.string().optional(),
  sections: z.array(z.string()).optional(),
  /** What its account has. `restore` means that a reminder deleted from it can be brought back. */
  can: z.record(z.enum(["flags", "tags", "links", "subtasks", "sections", "restore"]), z.boolean()),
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
  addTags?: string[];
  removeTags?: string[];
  /** Empty clears it. A conflict if the reminder has any link but `ownLink`, unless this one is there already. */
  link?: string;
  ownLink?: string;
  /** Made if it is missing. */
  section?: string;
}

export interface NewSubtask {
  parentId: string;
  title: string;
}

/** Without `parentId`, the reminder stops being a subtask. */
export interface Nesting {
  id: string;
  parentId?: string;
}

export interface Placing {
  id: string;
  listId: string;
}

export interface Inspected {
  ids?: string[];
  listIds?: string[];
}

export type KitWrite =
  /** One save for all. */
  | { op: "setDetails"; edits: DetailsEdit[] }
  | { op: "addSubtasks"; edits: NewSubtask[] }
  /** One save for each, in order. */
  | { op: "nest"; edits: Nesting[] }
  | { op: "moveFamily" | "restore"; edits: Placing[] };

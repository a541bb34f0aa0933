import { isDeepStrictEqual } from "node:util";
import type { Bulk } from "../common/bulk.ts";
import { ToolError } from "../common/errors.ts";
import type { FilterDates } from "./library/selection.ts";
import type { Due, List, Reminder } from "./model.ts";
import type { Entry } from "./saved/entries.ts";

/** Why a change cannot be undone. These codes are stored in the history. */
export type Reason =
  | "list_deleted"
  | "namesake"
  | "not_restorable"
  | "no_reminder_kit"
  | "repeating"
  | "copied"
  | "not_known"
  | "not_writable"
  | "outcome_unknown";

/** Without `before` it was created, and without `after` deleted. A move that copies gives `after` a new id. */
export type Change = ReminderChange | { kind: "list"; before?: List; after?: List; irreversible?: Reason };

export interface ReminderChange {
  kind: "reminder";
  before?: Reminder;
  after?: Reminder;
  /** Only where the two versions do not show it. */
  irreversible?: Reason;
  /** Whether ReminderKit told the extras of `after`. */
  isInspected?: boolean;
  /** Whether the section of `after` was made by this write. */
  madeSection?: boolean;
}

export interface BulkWritten extends Bulk<Reminder, unknown> {
  kind: "bulk";
  dates?: FilterDates;
  /** How many that did not match are deleted or moved with their parents. */
  subtasks?: number;
  /** By id, for a preview. `null` takes the date away. */
  newDues?: Map<string, Due | null>;
  /** How many series move to another date. */
  repeating?: number;
  list?: List;
  /** The changes that it would make, as far as they tell whether it could be undone. */
  foreseen?: Change[];
}

/** What a write did. `unread` is what it replaced or deleted that may never have been shown whole. */
export type Written =
  & { changes: Change[] }
  & (
    | { kind: "reminder"; reminder: Reminder; unread?: Reminder }
    | { kind: "occurrence"; reminder: Reminder; completedDue?: Due }
    | { kind: "deleted"; reminder: Reminder; subtasks: Reminder[] }
    | { kind: "batch"; reminders: Reminder[]; subtasks: Reminder[] }
    | { kind: "list"; list: List }
    | { kind: "entry"; entry: Entry; unread?: Entry }
    | BulkWritten
  );

/** The failure of a write that had already changed something. */
export class PartlyWritten extends ToolError {
  constructor({ code, message }: Pick<ToolError, "code" | "message">, readonly changes: Change[]) {
    super(code, message);
  }
}

export interface Updated {
  before: Reminder;
  after: Reminder;
}

export function created(after: Reminder): ReminderChange {
  return { kind: "reminder", after };
}

export function deleted(before: Reminder): ReminderChange {
  return { kind: "reminder", before };
}

/** No change if it was only saved as it already was. */
export function changed({ before, after }: Updated): ReminderChange[] {
  const isSame = isDeepStrictEqual({ ...before, modifiedAt: 0 }, { ...after, modifiedAt: 0 });
  return isSame ? [] : [{ kind: "reminder", before, after }];
}

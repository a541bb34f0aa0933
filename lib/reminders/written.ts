import { isDeepStrictEqual } from "node:util";
import type { Bulk } from "../common/bulk.ts";
import type { FilterDates } from "./library/selection.ts";
import type { Due, List, Reminder } from "./model.ts";
import type { Entry } from "./saved/shelf.ts";

/** Without `before` it was created, and without `after` deleted. A move that copies gives `after` a new id. */
export type Change =
  | { kind: "reminder"; before?: Reminder; after?: Reminder }
  | { kind: "list"; before?: List; after?: List };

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
}

/**
 * What a write did. `unread` is what it replaced or deleted that may never have been shown whole.
 * `isUncertain` means that the outcome of a part is unknown, so that `changes` may lack it.
 */
export type Written =
  & { changes: Change[]; isUncertain?: boolean }
  & (
    | { kind: "reminder"; reminder: Reminder; unread?: Reminder }
    | { kind: "occurrence"; reminder: Reminder; completedDue?: Due }
    | { kind: "deleted"; reminder: Reminder; subtasks: Reminder[] }
    | { kind: "batch"; reminders: Reminder[]; subtasks: Reminder[] }
    | { kind: "list"; list: List }
    | { kind: "entry"; entry: Entry; unread?: Entry }
    | BulkWritten
  );

export interface Updated {
  before: Reminder;
  after: Reminder;
}

export function created(after: Reminder): Change {
  return { kind: "reminder", after };
}

export function deleted(before: Reminder): Change {
  return { kind: "reminder", before };
}

/** No change if it was only saved as it already was. */
export function changed({ before, after }: Updated): Change[] {
  const isSame = isDeepStrictEqual({ ...before, modifiedAt: 0 }, { ...after, modifiedAt: 0 });
  return isSame ? [] : [{ kind: "reminder", before, after }];
}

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
  /** How many that did not match are deleted with their parents. */
  subtasks?: number;
  list?: List;
}

/** What a write did. `unread` is what it replaced or deleted that may never have been shown whole. */
export type Written =
  & { changes: Change[] }
  & (
    | { kind: "reminder"; reminder: Reminder; unread?: Reminder }
    | { kind: "occurrence"; reminder: Reminder; completedDue?: Due }
    | { kind: "deleted"; reminder: Reminder; subtasks: Reminder[] }
    | { kind: "batch"; reminders: Reminder[] }
    | { kind: "list"; list: List }
    | { kind: "entry"; entry: Entry; unread?: Entry }
    | BulkWritten
  );

export function created(after: Reminder): Change {
  return { kind: "reminder", after };
}

export function deleted(before: Reminder): Change {
  return { kind: "reminder", before };
}

/** No change if it was only saved as it already was. */
export function changed(before: Reminder, after: Reminder): Change[] {
  const isSame = isDeepStrictEqual({ ...before, modifiedAt: 0 }, { ...after, modifiedAt: 0 });
  return isSame ? [] : [{ kind: "reminder", before, after }];
}

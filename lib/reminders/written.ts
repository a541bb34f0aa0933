import type { Bulk } from "../common/bulk.ts";
import type { Outlook } from "./library/journal.ts";
import type { FilterDates } from "./library/selection.ts";
import type { Due, List, ListExtras, Reminder } from "./model.ts";
import type { SavedEntry } from "./saved/entries.ts";

export interface BulkWritten extends Bulk<Reminder, unknown> {
  kind: "bulk";
  dates?: FilterDates;
  /** How many that did not match are deleted or moved with their parents. */
  subtasks?: number;
  /** By id, for a preview. `null` takes the date away. */
  newDues?: Map<string, Due | null>;
  /** By old id, for those that a move copied. */
  newIds?: Map<string, string>;
  /** How many series move to another date. */
  repeating?: number;
  list?: List & ListExtras;
  /** For a preview. */
  outlook?: Outlook;
}

/** What the reply to a write shows. What it changed is in the journal. */
export type Written =
  | { kind: "reminder"; reminder: Reminder; subtasks?: Reminder[] }
  | { kind: "occurrence"; reminder: Reminder; completedDue?: Due }
  | { kind: "deleted"; reminder: Reminder; subtasks: Reminder[] }
  | { kind: "batch"; reminders: Reminder[]; subtasks: Reminder[] }
  | { kind: "list"; list: List & ListExtras }
  | { kind: "entry"; entry: SavedEntry }
  | BulkWritten;

import { z } from "zod";
import type { Filter } from "../model.ts";
import { numeric, SavedFile, unset } from "./file.ts";
import { type Entry, Shelf } from "./shelf.ts";

/** The original's format, with `tag`, `completedAfter` and `ids` added. */
const schema = z.object({
  list: unset(z.string()),
  completed: unset(z.boolean()),
  search: unset(z.string()),
  dueBefore: unset(z.string()),
  dueAfter: unset(z.string()),
  priority: unset(numeric(z.number())),
  priorityAtMost: unset(numeric(z.number())),
  priorityAtLeast: unset(numeric(z.number())),
  hasDueDate: unset(z.boolean()),
  flagged: unset(z.boolean()),
  tag: unset(z.string()),
  completedAfter: unset(z.string()),
  ids: unset(z.array(z.string())),
});

/** Saved filters. Their date words are stored as typed and read at each use. */
export function viewShelf(dataDir: string): Shelf<typeof schema.shape> {
  return new Shelf({ noun: "view", schema }, new SavedFile(`${dataDir}/reminder-saved-views.json`));
}

export function viewOf(filter: Filter): Entry {
  const camelCase = (field: string): string => field.replace(/_./g, (pair) => pair.slice(1).toUpperCase());
  return Object.fromEntries(Object.entries(filter).map(([field, value]) => [camelCase(field), value]));
}

export function filterOf(view: z.output<typeof schema>): Filter {
  const { dueBefore, dueAfter, priorityAtMost, priorityAtLeast, hasDueDate, completedAfter, ...same } = view;
  return {
    ...same,
    due_before: dueBefore,
    due_after: dueAfter,
    priority_at_most: priorityAtMost,
    priority_at_least: priorityAtLeast,
    has_due_date: hasDueDate,
    completed_after: completedAfter,
  };
}

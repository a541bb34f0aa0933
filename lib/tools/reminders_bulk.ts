import { z } from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../reminders/context.ts";
import type { Written } from "../reminders/written.ts";
import { confirmation, shortText } from "../common/fields.ts";
import { fields, filter, tags } from "./reminders_fields.ts";

const MAX_SHIFT = 36_500;
const { due_date, priority, flagged, section } = fields;
const set = z.object({
  due_date,
  shift_days: z.int().refine(
    (n) => n !== 0 && Math.abs(n) <= MAX_SHIFT,
    `must be 1 to ${MAX_SHIFT} days, ahead or back`,
  )
    .optional().describe("Move each due date by this many days; negative is earlier"),
  priority,
  flagged,
  add_tags: tags,
  remove_tags: tags,
  section,
});

export const remindersBulkTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "reminders_delete_completed",
    title: "Delete completed reminders",
    description: "Delete completed reminders. With list it deletes at once, unless confirm is false. " +
      "Without list it covers all lists, and only previews until confirm is true.",
    effect: "delete",
    idempotent: true,
    input: { list: filter.list, ...confirmation },
    operation: async () => (await import("../reminders/write/delete.ts")).deleteCompleted,
  }),
  defineTool({
    name: "reminders_delete_where",
    title: "Delete by filter",
    description: "Delete the reminders that a reminders_query_where filter selects, and their subtasks.",
    effect: "delete",
    idempotent: true,
    input: { ...filter, ...confirmation },
    operation: async () => (await import("../reminders/write/delete.ts")).deleteWhere,
  }),
  defineTool({
    name: "reminders_complete_where",
    title: "Complete by filter",
    description: "Complete or reopen the reminders that a reminders_query_where filter selects.",
    effect: "modify",
    input: { ...filter, set_completed: z.boolean().default(true).describe("false reopens"), ...confirmation },
    operation: async () => (await import("../reminders/write/complete.ts")).completeWhere,
  }),
  defineTool({
    name: "reminders_update_where",
    title: "Update by filter",
    description:
      "Change the reminders that a reminders_query_where filter selects, as reminders_update does. " +
      "A due_date without a time keeps each one's time.",
    effect: "modify",
    input: { ...filter, set, ...confirmation },
    operation: async () => (await import("../reminders/write/update_where.ts")).updateWhere,
  }),
  defineTool({
    name: "reminders_move_where",
    title: "Move by filter",
    description:
      "Move the reminders that a reminders_query_where filter selects, and their subtasks, to another list.",
    effect: "modify",
    idempotent: true,
    input: { ...filter, destination_list: shortText, ...confirmation },
    operation: async () => (await import("../reminders/write/move_where.ts")).moveWhere,
  }),
];

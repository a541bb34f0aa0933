import * as z from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../reminders/context.ts";
import type { Written } from "../reminders/written.ts";
import { confirmation, force, shortText } from "../common/fields.ts";
import { bulkChanges, filter } from "../reminders/arguments.ts";

export const remindersBulkTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "reminders_delete_completed",
    title: "Delete completed reminders",
    description: "Delete the completed reminders of one list, or of all.",
    effect: "delete",
    idempotent: true,
    input: { list: filter.list, completed_before: filter.completed_before, ...confirmation },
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
    input: { ...filter, set: bulkChanges, force, ...confirmation },
    operation: async () => (await import("../reminders/write/update.ts")).updateWhere,
  }),
  defineTool({
    name: "reminders_move_where",
    title: "Move by filter",
    description:
      "Move the reminders that a reminders_query_where filter selects, and their subtasks, to another list.",
    effect: "modify",
    idempotent: true,
    input: { ...filter, destination_list: shortText, force, ...confirmation },
    operation: async () => (await import("../reminders/write/move.ts")).moveWhere,
  }),
];

import * as z from "zod";
import { LIMITS } from "../common/limits.ts";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../reminders/context.ts";
import type { Written } from "../reminders/written.ts";
import { flag, force, setting, shortText } from "../common/fields.ts";
import { changes, describedFields, identifier, newFields, text } from "../reminders/arguments.ts";

const completed = z.boolean().default(true).describe("false reopens");

export const remindersWriteTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "reminders_create",
    title: "Create a reminder",
    description: "Create a reminder.",
    effect: "add",
    input: describedFields,
    operation: async () => (await import("../reminders/write/create.ts")).createReminder,
  }),
  defineTool({
    name: "reminders_create_batch",
    title: "Create many reminders",
    description: "Create reminders, all or none. Fields are as in reminders_create; subtasks are names.",
    effect: "add",
    input: {
      list: shortText,
      items: z.array(z.object(newFields)).min(1).max(LIMITS.batch),
    },
    operation: async () => (await import("../reminders/write/create.ts")).createBatch,
  }),
  defineTool({
    name: "reminders_create_from_template",
    title: "Create from a template",
    description: "Create a reminder from a template; given fields (see reminders_create) override it.",
    effect: "add",
    input: { template_name: shortText, ...newFields, name: text },
    operation: async () => (await import("../reminders/write/saved.ts")).createFromTemplate,
  }),
  defineTool({
    name: "reminders_update",
    title: "Update a reminder",
    description:
      "Change the given fields (see reminders_create); the rest stay. list moves it with its subtasks. A due_date without a time " +
      'keeps the old time. early_reminders are added to the old ones. "none" clears due_date (with recurrence), url, recurrence, section or parent.',
    effect: "modify",
    idempotent: true,
    input: {
      identifier,
      ...changes,
      force: force.describe("Replace an unread body, or accept a loss that a refusal named"),
    },
    operation: async () => (await import("../reminders/write/update.ts")).updateReminder,
  }),
  defineTool({
    name: "reminders_complete",
    title: "Complete a reminder",
    description: "Complete or reopen a reminder. A repeating one moves on to its next date with every call.",
    effect: "modify",
    input: { identifier, completed },
    operation: async () => (await import("../reminders/write/complete.ts")).completeReminder,
  }),
  defineTool({
    name: "reminders_delete",
    title: "Delete a reminder",
    description: "Delete a reminder and its subtasks. If that cannot be undone, a parent needs confirm.",
    effect: "delete",
    input: { identifier, confirm: setting(flag) },
    operation: async () => (await import("../reminders/write/delete.ts")).deleteReminder,
  }),
  defineTool({
    name: "reminders_add_subtask",
    title: "Add a subtask",
    description: "Add a subtask to a reminder.",
    effect: "add",
    input: { parent: identifier, name: shortText },
    operation: async () => (await import("../reminders/write/create.ts")).addSubtask,
  }),
  defineTool({
    name: "reminders_complete_subtask",
    title: "Complete a subtask",
    description: "Complete or reopen a subtask.",
    effect: "modify",
    input: { parent: identifier, subtask: identifier, completed },
    operation: async () => (await import("../reminders/write/complete.ts")).completeSubtask,
  }),
];

import { z } from "zod";
import { LIMITS } from "../common/limits.ts";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { Reminders } from "../reminders/reminders.ts";
import { flag, shortText } from "./fields.ts";
import { fields } from "./reminders_fields.ts";

const { body, due_date, priority, url } = fields;
const completed = z.boolean().default(true);

export const writeTools: Tool<Reminders>[] = [
  defineTool({
    name: "reminders_create",
    title: "Create a reminder",
    description:
      'Create a reminder. due_date is ISO 8601 or English, German or Dutch words ("Friday 9am"); ' +
      "a bare day is all-day. priority: 0 none, 1 high, 5 medium, 9 low.",
    effect: "add",
    input: { ...fields, name: shortText },
    run: (given, { editor }, call) => editor.create(given, call),
  }),
  defineTool({
    name: "reminders_create_batch",
    title: "Create many reminders",
    description: "Create reminders in one list, all or none.",
    effect: "add",
    input: {
      list: shortText,
      items: z.array(z.object({ name: shortText, body, due_date, priority, url })).min(1).max(LIMITS.batch),
    },
    run: ({ list, items }, { editor }, call) => editor.createBatch(list, items, call),
  }),
  defineTool({
    name: "reminders_update",
    title: "Update a reminder",
    description:
      "Change the given fields, as in reminders_create; the rest stay. A bare day keeps the time " +
      'unless all_day. Alarms are added unless clear_alarms. "none" clears due_date, url or recurrence.',
    effect: "modify",
    idempotent: true,
    clearable: ["due_date", "recurrence"],
    input: { identifier: shortText, ...fields, all_day: flag, clear_alarms: flag },
    run: ({ identifier, ...given }, { editor }, call) => editor.update(identifier, given, call),
  }),
  defineTool({
    name: "reminders_complete",
    title: "Complete a reminder",
    description: "Complete or reopen a reminder. A repeating one moves on to nextDueDate, each time.",
    effect: "modify",
    input: { identifier: shortText, completed },
    run: ({ identifier, completed }, { editor }, call) => editor.complete(identifier, completed, call),
  }),
  defineTool({
    name: "reminders_delete",
    title: "Delete a reminder",
    description: "Delete a reminder and its subtasks.",
    effect: "delete",
    input: { identifier: shortText },
    run: ({ identifier }, { editor }, call) => editor.delete(identifier, call),
  }),
  defineTool({
    name: "reminders_add_subtask",
    title: "Add a subtask",
    description: "Add a subtask to a reminder.",
    effect: "add",
    input: { parent: shortText, name: shortText },
    run: ({ parent, name }, { subtasks }, call) => subtasks.add(parent, name, call),
  }),
  defineTool({
    name: "reminders_complete_subtask",
    title: "Complete a subtask",
    description: "Complete or reopen a subtask.",
    effect: "modify",
    input: { parent: shortText, subtask: shortText, completed },
    run: ({ parent, subtask, completed }, { subtasks }, call) =>
      subtasks.complete(parent, subtask, completed, call),
  }),
];

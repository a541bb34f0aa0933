import { defineTool, type Tool } from "../mcp/tool.ts";
import type { ReadContext } from "../reminders/context.ts";
import type { Written } from "../reminders/written.ts";
import { force, shortText } from "../common/fields.ts";
import { filter, newFields } from "../reminders/arguments.ts";

/** The tools that change the files of templates and views, and nothing in Reminders. */
export const remindersSavedTools: Tool<ReadContext, Written>[] = [
  defineTool({
    name: "reminders_save_template",
    title: "Save a template",
    description: "Save reminders_create fields as a template. A date such as tomorrow counts from each use.",
    effect: "modify",
    idempotent: true,
    input: { template_name: shortText, ...newFields, force },
    operation: async () => (await import("../reminders/write/saved.ts")).saveTemplate,
  }),
  defineTool({
    name: "reminders_delete_template",
    title: "Delete a template",
    description: "Delete a saved template.",
    effect: "delete",
    input: { template_name: shortText },
    operation: async () => (await import("../reminders/write/saved.ts")).deleteTemplate,
  }),
  defineTool({
    name: "reminders_save_view",
    title: "Save a view",
    description: "Save a reminders_query_where filter under a name.",
    effect: "modify",
    idempotent: true,
    input: { view_name: shortText, ...filter },
    operation: async () => (await import("../reminders/write/saved.ts")).saveView,
  }),
  defineTool({
    name: "reminders_delete_view",
    title: "Delete a saved view",
    description: "Delete a saved view, not its reminders.",
    effect: "delete",
    input: { view_name: shortText },
    operation: async () => (await import("../reminders/write/saved.ts")).deleteView,
  }),
];

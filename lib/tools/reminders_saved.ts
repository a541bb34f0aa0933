import { defineTool, type Tool } from "../mcp/tool.ts";
import type { Reminders } from "../reminders/reminders.ts";
import { shortText } from "./fields.ts";
import { fields, filter } from "./reminders_fields.ts";

export const savedTools: Tool<Reminders>[] = [
  defineTool({
    name: "reminders_save_template",
    title: "Save a template",
    description: "Save reminders_create fields under a name. Date words are read anew at each use.",
    effect: "modify",
    idempotent: true,
    input: { template_name: shortText, ...fields, name: shortText },
    run: ({ template_name, ...given }, { templates }, call) => templates.save(template_name, given, call),
  }),
  defineTool({
    name: "reminders_list_templates",
    title: "List templates",
    description: "List the saved templates.",
    effect: "read",
    pageSize: 50,
    input: {},
    run: (_, { templates }) => templates.shelf.list(),
  }),
  defineTool({
    name: "reminders_delete_template",
    title: "Delete a template",
    description: "Delete a saved template.",
    effect: "delete",
    input: { template_name: shortText },
    run: ({ template_name }, { templates }, call) => templates.delete(template_name, call),
  }),
  defineTool({
    name: "reminders_create_from_template",
    title: "Create from a template",
    description: "Create a reminder from a template; given fields override it.",
    effect: "add",
    input: { template_name: shortText, ...fields },
    run: ({ template_name, ...given }, { templates }, call) => templates.create(template_name, given, call),
  }),
  defineTool({
    name: "reminders_save_view",
    title: "Save a view",
    description: "Save a reminders_query_where filter under a name.",
    effect: "modify",
    idempotent: true,
    input: { view_name: shortText, ...filter },
    run: ({ view_name, ...where }, { views }, call) => views.save(view_name, where, call),
  }),
  defineTool({
    name: "reminders_list_views",
    title: "List saved views",
    description: "List the saved views.",
    effect: "read",
    pageSize: 50,
    input: {},
    run: (_, { views }) => views.shelf.list(),
  }),
  defineTool({
    name: "reminders_delete_view",
    title: "Delete a saved view",
    description: "Delete a saved view, not its reminders.",
    effect: "delete",
    input: { view_name: shortText },
    run: ({ view_name }, { views }, call) => views.shelf.delete(view_name, call),
  }),
  defineTool({
    name: "reminders_run_view",
    title: "Run a saved view",
    description: "List the reminders that a saved view selects now.",
    effect: "read",
    pageSize: 50,
    input: { view_name: shortText },
    run: ({ view_name }, { views }, call) => views.run(view_name, call),
  }),
];

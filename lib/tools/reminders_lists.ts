import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../reminders/context.ts";
import type { Written } from "../reminders/written.ts";
import { confirmation, flag, shortText } from "../common/fields.ts";

export const remindersListTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "reminders_create_list",
    title: "Create a list",
    description: "Create a reminder list in the default account.",
    effect: "add",
    idempotent: true,
    input: { name: shortText },
    operation: async () => (await import("../reminders/write/lists.ts")).createList,
  }),
  defineTool({
    name: "reminders_rename_list",
    title: "Rename a list",
    description: "Rename a reminder list.",
    effect: "modify",
    idempotent: true,
    input: { name: shortText, new_name: shortText },
    operation: async () => (await import("../reminders/write/lists.ts")).renameList,
  }),
  defineTool({
    name: "reminders_update_section",
    title: "Update a section",
    description: "Rename or delete a section. Its reminders stay.",
    effect: "modify",
    input: { list: shortText, section: shortText, new_name: shortText.optional(), delete: flag },
    operation: async () => (await import("../reminders/write/sections.ts")).updateSection,
  }),
  defineTool({
    name: "reminders_delete_list",
    title: "Delete a list",
    description: "Delete a list and its reminders. It cannot be undone.",
    effect: "delete",
    input: { name: shortText, ...confirmation },
    operation: async () => (await import("../reminders/write/lists.ts")).deleteList,
  }),
];

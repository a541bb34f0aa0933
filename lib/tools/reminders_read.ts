import * as z from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { ReadContext } from "../reminders/context.ts";
import { flag, related, searchText, shortText } from "../common/fields.ts";
import { identifier, query, sort, text } from "../reminders/arguments.ts";

export const remindersReadTools: Tool<ReadContext>[] = [
  defineTool({
    name: "reminders_list_lists",
    title: "List reminder lists",
    description: "List the reminder lists with their sections, and smart lists (read-only).",
    effect: "read",
    pageSize: 50,
    input: {},
    operation: async () => (await import("../reminders/read/queries.ts")).listLists,
  }),
  defineTool({
    name: "reminders_list",
    title: "List reminders",
    description: "List the open reminders of one list, or of all.",
    effect: "read",
    pageSize: 50,
    input: {
      list: text,
      include_completed: flag,
      sort: sort.default("modified_desc"),
    },
    operation: async () => (await import("../reminders/read/queries.ts")).listReminders,
  }),
  defineTool({
    name: "reminders_get",
    title: "Get a reminder",
    description:
      "Get a reminder with its subtasks. If it is truncated, pass nextOffset as offset for the rest.",
    effect: "read",
    input: {
      identifier,
      offset: z.int().min(0).optional(),
      picture: text.describe("Id of a picture to show"),
    },
    operation: async () => (await import("../reminders/read/queries.ts")).getReminder,
  }),
  defineTool({
    name: "reminders_search",
    title: "Search reminders",
    description: 'Find reminders with every word or "phrase" in their name, body, list, tags or link. ' +
      "Plain words or a question will do: with few results, similar adds near matches.",
    effect: "read",
    pageSize: 20,
    input: { query: searchText, related },
    operation: async () => (await import("../reminders/read/search.ts")).searchReminders,
  }),
  defineTool({
    name: "reminders_view",
    title: "Show a built-in view",
    description:
      "List the open reminders due today, after today (planned) or before today (overdue), of priority 1-4 (urgent), " +
      "or flagged; or the completed ones.",
    effect: "read",
    pageSize: 50,
    input: { view: z.enum(["today", "planned", "overdue", "urgent", "flagged", "completed"]), list: text },
    operation: async () => (await import("../reminders/read/queries.ts")).showBuiltInView,
  }),
  defineTool({
    name: "reminders_query_where",
    title: "Filter reminders",
    description: "List or count the reminders that meet every given condition.",
    effect: "read",
    pageSize: 50,
    input: { ...query, sort: sort.default("due_asc"), count_only: flag },
    operation: async () => (await import("../reminders/read/queries.ts")).queryWhere,
  }),
  defineTool({
    name: "reminders_list_templates",
    title: "List templates",
    description: "List the saved templates.",
    effect: "read",
    pageSize: 50,
    input: {},
    operation: async () => (await import("../reminders/read/saved.ts")).listTemplates,
  }),
  defineTool({
    name: "reminders_list_views",
    title: "List saved views",
    description: "List the saved views.",
    effect: "read",
    pageSize: 50,
    input: {},
    operation: async () => (await import("../reminders/read/saved.ts")).listViews,
  }),
  defineTool({
    name: "reminders_run_view",
    title: "Run a saved view",
    description: "List the reminders that a saved view selects now.",
    effect: "read",
    pageSize: 50,
    input: { view_name: shortText },
    operation: async () => (await import("../reminders/read/saved.ts")).runView,
  }),
];

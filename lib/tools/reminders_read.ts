import { z } from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { Reminders } from "../reminders/reminders.ts";
import { flag, shortText } from "./fields.ts";
import { filter, text } from "./reminders_fields.ts";

export const readTools: Tool<Reminders>[] = [
  defineTool({
    name: "reminders_list",
    title: "List reminders",
    description: "List the open reminders of one list, or of all.",
    effect: "read",
    pageSize: 50,
    input: {
      list: text,
      include_completed: flag,
      sort: z.enum(["modified_desc", "modified_asc", "due_asc", "due_desc", "name_asc", "name_desc"])
        .default("modified_desc"),
    },
    run: ({ list, include_completed = false, sort }, { queries }, call) =>
      queries.list(list, include_completed, sort, call),
  }),
  defineTool({
    name: "reminders_get",
    title: "Get a reminder",
    description: "Get a reminder, by id or name, with its subtasks. If truncated, go on at nextOffset.",
    effect: "read",
    input: { identifier: shortText, offset: z.int().min(0).optional() },
    run: ({ identifier, offset = 0 }, { queries }, call) => queries.get(identifier, offset, call),
  }),
  defineTool({
    name: "reminders_search",
    title: "Search reminders",
    description: 'Find reminders with every word or "phrase" in their name, body, list or tags.',
    effect: "read",
    pageSize: 20,
    input: { query: shortText },
    run: ({ query }, { queries }, call) => queries.search(query, call),
  }),
  defineTool({
    name: "reminders_view",
    title: "Show a built-in view",
    description:
      "Reminders due today, after today (planned) or before (overdue); of priority 1-4 (urgent); " +
      "flagged; or completed.",
    effect: "read",
    pageSize: 50,
    input: { view: z.enum(["today", "planned", "overdue", "urgent", "flagged", "completed"]), list: text },
    run: ({ view, list }, { queries }, call) => queries.view(view, list, call),
  }),
  defineTool({
    name: "reminders_query_where",
    title: "Filter reminders",
    description:
      "List or count the reminders, open and completed, that meet every condition. search is one " +
      "phrase. Dates are ISO or words; before and after exclude a bare day itself. " +
      "priority_at_* compare the number (1 is high, 9 low) and skip 0.",
    effect: "read",
    pageSize: 50,
    input: { ...filter, count_only: flag },
    run: ({ count_only, ...where }, { queries }, call) =>
      count_only ? queries.count(where, call) : queries.where(where, call),
  }),
];

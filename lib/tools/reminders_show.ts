import { defineTool, type Tool } from "../mcp/tool.ts";
import { filter, sort } from "../reminders/arguments.ts";
import type { ReadContext } from "../reminders/context.ts";

/** `canTick` is false where the tools that complete a reminder are switched off. */
export function remindersShowTool(canTick: boolean): Tool<ReadContext> {
  return defineTool({
    name: "reminders_show",
    title: "Show reminders",
    description: "Like reminders_query_where, and shows the user the reminders as a list to tick.",
    effect: "read",
    pageSize: 200,
    input: { ...filter, sort: sort.default("due_asc") },
    view: {
      // A host may keep a page by its address.
      uri: `ui://apple-notes-reminders/reminders${canTick ? "" : "-read-only"}.html`,
      async html(): Promise<string> {
        const [page, script] = await Promise.all([
          import("../view/reminders.html", { with: { type: "text" } }),
          import("../view/reminders.js", { with: { type: "text" } }),
        ]);
        const tag = `<script type="module"${canTick ? "" : " data-read-only"}>${script.default}</script>`;
        return page.default.replace("</body>", () => `${tag}</body>`);
      },
    },
    operation: async () => (await import("../reminders/read/queries.ts")).queryWhere,
  });
}

import type { HistoryContext } from "../history/app.ts";
import { defineTool, type Tool } from "../mcp/tool.ts";
import { shortText } from "../common/fields.ts";

export const historyTools: Tool<HistoryContext>[] = [
  defineTool({
    name: "history",
    title: "List changes",
    description:
      "List what these tools changed in the last 30 days, newest first, and whether it can be undone.",
    effect: "read",
    pageSize: 50,
    input: { since: shortText.optional().describe("ISO 8601 or words, such as today") },
    operation: async () => (await import("../history/list.ts")).listChanges,
  }),
  defineTool({
    name: "undo",
    title: "Undo a change",
    description:
      "Take back one change, a bulk one as a whole. Whatever was edited or moved since is left alone.",
    effect: "modify",
    idempotent: true,
    input: { change: shortText.describe("The change id from a write's reply, or from history") },
    operation: async () => (await import("../history/undo.ts")).undoChange,
  }),
];

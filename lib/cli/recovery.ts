import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { Illustrated } from "../common/replies.ts";
import type { BoundTool } from "../mcp/tool.ts";
import type { Notes } from "../notes/notes.ts";
import { readRefills } from "../notes/write/refills.ts";
import type { Options } from "./options.ts";

/** Before any tool runs, a note that a killed server left cut down is seen to, and the caller is told once. */
export function recoveringFirst(
  tools: BoundTool[],
  options: Options,
  loadNotes: () => Promise<Notes>,
): BoundTool[] {
  if (options.tools === "reminders") return tools;
  const told = new Set<string>();
  const recover = async (name: string, call: Call): Promise<string[]> => {
    // These need not load Notes' code to find that there is nothing to do.
    if (name.startsWith("reminders_") && (await readRefills(options)).length === 0) return [];
    const messages = await (await loadNotes()).recover(call, !options.readOnly);
    return messages.filter((message) => !told.has(message) && told.add(message));
  };
  return tools.map((tool) => ({
    ...tool,
    async invoke(args, call) {
      const messages = await recover(tool.name, call);
      if (messages.length === 0) return tool.invoke(args, call);
      const result = await tool.invoke(args, call).catch((error) => {
        throw error instanceof ToolError ? error.adding(messages.join(" ")) : error;
      });
      const reply = result instanceof Illustrated ? result.reply : result;
      reply.warnings = [messages, reply.warnings ?? []].flat();
      return result;
    },
  }));
}

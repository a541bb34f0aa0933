import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { Illustrated } from "../common/replies.ts";
import type { BoundTool } from "../mcp/tool.ts";
import type { Notes } from "../notes/notes.ts";
import { readRefills } from "../notes/write/refills.ts";
import type { Options } from "./options.ts";

type Recover = (call: Call) => Promise<string[]>;

/** Before any tool runs, a note that a killed server left cut down is seen to, and the caller is told once. */
export function recoveringFirst(
  tools: BoundTool[],
  options: Options,
  loadNotes: () => Promise<Notes>,
): BoundTool[] {
  if (options.tools === "reminders") return tools;
  const told = new Set<string>();
  const inNotes = sharingRuns(async (call) => (await loadNotes()).recover(call, !options.readOnly));
  // These need not load Notes' code to find that there is nothing to do.
  const inReminders = sharingRuns(async (call) =>
    (await readRefills(options)).length > 0 ? inNotes(call) : []
  );
  return tools.map((tool) => ({
    ...tool,
    async invoke(args, call) {
      const messages = (await (tool.name.startsWith("reminders_") ? inReminders : inNotes)(call))
        .filter((message) => !told.has(message) && told.add(message));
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

/** Calls that come together share one run, and so go on in the order in which they came. */
function sharingRuns(recover: Recover): Recover {
  let running: Promise<string[]> | undefined;
  return (call) => running ??= recover(call).finally(() => running = undefined);
}

import { ToolError } from "../common/errors.ts";
import { Illustrated, isRecord, type Reply } from "../common/replies.ts";
import type { Toolbox } from "../mcp/dispatch.ts";
import type { BoundTool } from "../mcp/tool.ts";
import type { Options } from "./options.ts";

const CORE = new Set([
  ...["list_folders", "list", "get", "search", "get_attachment"].map((verb) => `notes_${verb}`),
  ...["create", "update", "move", "delete", "restore_note"].map((verb) => `notes_${verb}`),
  ...["list_lists", "list", "get", "search", "view", "query_where"].map((verb) => `reminders_${verb}`),
  ...["create", "create_batch", "update", "complete", "delete"].map((verb) => `reminders_${verb}`),
  ...["history", "undo", "doctor"],
]);

/** Parts the tools into those that are offered and those that an option switches off. */
export function toolSet(tools: BoundTool[], options: Options): Pick<Toolbox, "offered" | "withheld"> {
  const withheld = new Map<string, string>();
  for (const tool of tools) {
    const option = optionAgainst(tool, options);
    if (option) withheld.set(tool.name, option);
  }
  const offered = tools.filter(({ name }) => !withheld.has(name));
  return {
    offered: withheld.size > 0 ? offered.map((tool) => namingWithheld(tool, withheld)) : offered,
    withheld,
  };
}

function optionAgainst({ name, effect }: BoundTool, { readOnly, tools }: Options): string | undefined {
  const isLeftOut = tools === "core"
    ? !CORE.has(name)
    : tools && name.startsWith(tools === "notes" ? "reminders_" : "notes_");
  if (isLeftOut) return `--tools ${tools}`;
  return readOnly && effect !== "read" ? "--read-only" : undefined;
}

/** An error or a warning that points to a tool which is switched off gets a sentence that says so. */
function namingWithheld(tool: BoundTool, withheld: Toolbox["withheld"]): BoundTool {
  const told = (message: unknown): string => {
    // What stands in quotes is the user's text.
    const named = new Set(String(message).replace(/"[^"]*"/g, "").match(/\w+/g));
    const off = [...withheld].filter(([name]) => name.includes("_") && named.has(name));
    return [message, ...off.map(([name, option]) => `${name} is switched off by ${option}.`)].join(" ");
  };
  const toldIn = (reply: Reply): Reply => ({
    ...reply,
    ...Array.isArray(reply.warnings) && { warnings: reply.warnings.map(told) },
    ...Array.isArray(reply.failed) &&
      { failed: reply.failed.filter(isRecord).map((one) => ({ ...one, message: told(one.message) })) },
  });
  return {
    ...tool,
    async invoke(args, call) {
      const result = await tool.invoke(args, call).catch((error) => {
        throw error instanceof ToolError
          ? new ToolError(error.code, told(error.message), error.candidates)
          : error;
      });
      return result instanceof Illustrated ? result : toldIn(result);
    },
  };
}

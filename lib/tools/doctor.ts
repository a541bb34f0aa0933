import type { Check } from "../common/check.ts";
import { VERSION } from "../common/product.ts";
import { defineTool, type Tool } from "../mcp/tool.ts";

/** Its context is the checks of the apps that the server has. */
export const doctorTool: Tool<Check[]> = defineTool({
  name: "doctor",
  title: "Check the set-up",
  description: "Check access to Notes and Reminders, and give the exact fix for whatever is wrong.",
  effect: "read",
  input: {},
  operation: () =>
    Promise.resolve((checks) => ({ ok: checks.every(({ ok }) => ok), version: VERSION, checks })),
});

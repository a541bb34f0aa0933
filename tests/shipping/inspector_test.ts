// The official MCP Inspector, which needs Node 22.19 or later.
import assert from "node:assert/strict";
import { join } from "node:path";
import TOOL_LIST from "../mcp/tool_list.json" with { type: "json" };
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { RUN_MAIN } from "../support/client.ts";
import { outputOf } from "../support/programs.ts";

const INSPECTOR = ["npx", "--yes", "--ignore-scripts", "@modelcontextprotocol/inspector@2.12.0", "--cli"];

Deno.test("the Inspector's strict check accepts every schema, and it can read and write", async () => {
  using mac = createMac();
  const config = join(mac.home, "mcp.json");
  const args = [...RUN_MAIN, ...mac.args, ...installReminders(mac.home).args];
  Deno.writeTextFileSync(
    config,
    JSON.stringify({ mcpServers: { ours: { command: Deno.execPath(), args } } }),
  );
  const inspect = async (...words) =>
    JSON.parse(await outputOf([...INSPECTOR, "--config", config, "--server", "ours", "--method", ...words]));
  const call = async (tool, ...pairs) =>
    JSON.parse((await inspect("tools/call", "--tool-name", tool, "--tool-arg", ...pairs)).content[0].text);

  const plain = (tools) => tools.filter(({ _meta }) => !_meta).map(({ name }) => name);
  assert.deepEqual(plain((await inspect("tools/list", "--strict")).tools), plain(TOOL_LIST));
  assert.equal((await call("notes_search", "query=lisbon", "limit=1")).results[0].name, "Planning workshop");
  await call("notes_create", "name=Inspected", "body=text");
  assert.equal(mac.note("Inspected").text, "Inspected\ntext");
  assert.equal((await call("reminders_create", "name=Inspected", "priority=1")).priority, 1);
});

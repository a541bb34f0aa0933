// Tries a built server through a real MCP client, from an empty folder, on the simulated Mac.
// Usage: deno task smoke COMMAND [ARGUMENT ...]
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { VERSION } from "../../lib/common/product.ts";
import TOOL_LIST from "../mcp/tool_list.json" with { type: "json" };
import { createMac } from "../simulated_mac/mac.ts";
import { sampleLibrary } from "../simulated_mac/notes/store.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { spawnServer } from "../support/client.ts";
import { cjkPdf } from "../support/pdfs.ts";
import { tempDir } from "../support/temp.ts";

export async function smoke(command, env = {}) {
  const sample = sampleLibrary();
  const bill = [
    "Bill",
    { file: "bill.pdf", content: cjkPdf("UniJIS-UCS2-H", "Japan1", "8acb6c4266f8") },
    { file: "bill.csv", content: Buffer.from("\ufeff請求書", "utf16le") },
  ];
  using mac = createMac({ library: { ...sample, notes: [...sample.notes, bill] } });
  using empty = tempDir();
  const args = [...mac.args, ...installReminders(mac.home).args];
  await using server = await spawnServer(args, { command, env, cwd: empty.path });
  assert.equal(server.client.getServerVersion().version, VERSION);
  assert.deepEqual((await server.client.listTools()).tools, TOOL_LIST.filter((tool) => !tool._meta));

  // Each step loads another part: the decoders, both scripts, the HTML parser, the date words, the saved files.
  assert.equal((await server.call("notes_search", { query: "lisbon" })).results[0].name, "Planning workshop");
  assert.match((await server.call("notes_get", { identifier: "Weekend in Porto" })).body, /\| Train +\| €64/);
  // A PDF is read by a second copy of the program. Both files need a library that is unpacked on first use.
  const { attachments } = await server.call("notes_get", { identifier: "Bill" });
  const files = await Promise.all(attachments.map(({ id }) => server.call("notes_get_attachment", { id })));
  assert.deepEqual(files.map(({ text }) => text), ["請求書", "請求書"]);
  const { id } = await server.call("notes_create", {
    name: "Smoke",
    body: "<b>one</b> &eacute;",
    format: "html",
  });
  await server.call("notes_update", { identifier: id, mode: "append", body: "- two" });
  assert.match((await server.call("notes_get", { identifier: id })).body, /\*\*one\*\* é\n- two/);
  const fields = { name: "Smoke", due_date: "24 december 2040", flagged: true };
  await server.call("reminders_save_template", { template_name: "smoke", ...fields });
  const reminder = await server.call("reminders_create_from_template", { template_name: "smoke" });
  assert.deepEqual([reminder.dueDate, reminder.flagged], ["2040-12-24", true]);
  assert.deepEqual([...Deno.readDirSync(empty.path)], []);
}

if (import.meta.main) {
  assert.ok(Deno.args.length > 0, "Usage: deno task smoke COMMAND [ARGUMENT ...]");
  const [program, ...args] = Deno.args;
  await smoke([program.includes("/") ? Deno.realPathSync(program) : program, ...args]);
  console.log("The smoke test passed.");
}

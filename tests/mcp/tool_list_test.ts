import assert from "node:assert/strict";
import { allTools } from "../../.tasks/generate.ts";
import { toolReference } from "../../.tasks/tool_reference.ts";
import { connect, ROOT, RUN_MAIN, WITH_VIEWS } from "../support/client.ts";
import SNAPSHOT from "./tool_list.json" with { type: "json" };

const STALE = "Run deno task generate, and see in the diff that no tool or argument has gone.";
const KEYWORDS = "type description enum default minimum maximum maxItems items properties required".split(
  " ",
);

async function offered() {
  await using server = await connect([], { capabilities: WITH_VIEWS });
  return JSON.stringify((await server.client.listTools()).tools);
}

Deno.test("tools/list and the tool reference are as committed", async () => {
  assert.deepEqual(JSON.parse(await offered()), SNAPSHOT, STALE);
  assert.equal(Deno.readTextFileSync(`${ROOT}docs/tools.md`), toolReference(allTools()), STALE);
});

Deno.test("tools/list is small, and holds only what every client accepts", async () => {
  const text = await offered();
  assert.ok(new Blob([text]).size <= 44_000, `${new Blob([text]).size} bytes`);
  function assertPlain(schema, path) {
    assert.deepEqual(Object.keys(schema).filter((key) => !KEYWORDS.includes(key)), [], path);
    assert.equal(typeof schema.type, "string", path);
    if (schema.type === "array") assertPlain(schema.items, `${path}[]`);
    if (schema.type !== "object") return;
    for (const [name, member] of Object.entries(schema.properties)) assertPlain(member, `${path}.${name}`);
  }
  for (const { name, title, description, annotations, inputSchema, _meta, ...rest } of JSON.parse(text)) {
    assert.ok(title && description, name);
    assert.deepEqual(rest, {}, name);
    for (const hint of ["readOnly", "destructive", "idempotent", "openWorld"]) {
      assert.equal(typeof annotations[`${hint}Hint`], "boolean", name);
    }
    assert.equal(inputSchema.type, "object");
    assertPlain(inputSchema, name);
  }
});

Deno.test("a client that tries server/discover first can still initialize, and is given the instructions", async () => {
  const child = new Deno.Command(Deno.execPath(), { args: RUN_MAIN, stdin: "piped", stdout: "piped" })
    .spawn();
  const params = {
    protocolVersion: "2024-11-05",
    capabilities: {},
    clientInfo: { name: "old", version: "1" },
  };
  const requests = [{ method: "server/discover", params: {} }, { method: "initialize", params }];
  const lines = requests.map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`);
  await new Blob(lines).stream().pipeTo(child.stdin);
  const printed = new TextDecoder().decode((await child.output()).stdout);
  const [discover, initialize] = printed.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(discover.error.code, -32601);
  assert.equal(initialize.result.protocolVersion, "2024-11-05");
  const mentioned = initialize.result.instructions.match(/\b(notes|reminders)_\w+/g);
  assert.deepEqual(mentioned.filter((word) => !SNAPSHOT.some(({ name }) => name === word)), []);
});

import assert from "node:assert/strict";
import { createMac } from "../simulated_mac/mac.ts";
import { RUN_MAIN } from "../support/client.ts";

/** Sends these lines to a server, and gives its answers by id. */
async function exchange(lines) {
  using mac = createMac();
  const options = { args: [...RUN_MAIN, ...mac.args], stdin: "piped", stdout: "piped", stderr: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  const stderr = new Response(child.stderr).text();
  const stdin = child.stdin.getWriter();
  for (const line of lines) await stdin.write(new TextEncoder().encode(`${line}\r\n`));
  const expected = lines.filter((line) => /"id"/.test(line)).length;
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    if (printed.split("\n").length > expected) await stdin.close();
  }
  assert.equal((await child.status).code, 0);
  const answers = printed.trim().split("\n").map((line) => JSON.parse(line));
  return { answers: Object.fromEntries(answers.map((answer) => [answer.id, answer])), stderr: await stderr };
}

const call = (id, params) => JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params });

Deno.test("null in a request is absent, and a request that makes no sense is told so", async () => {
  const { answers } = await exchange([
    call(1, { name: "notes_list", arguments: null, _meta: null }),
    call(2, { name: "notes_list", arguments: '{"limit": 1}' }),
    call(3, { name: "notes_list", arguments: [1] }),
    call(4, null),
    call(5, "notes_list"),
    '{"jsonrpc": "2.0", "id": "six", "method": "tools/call", "params": {"name": ',
    "hello",
    JSON.stringify({ jsonrpc: "2.0", id: 7, method: "tools/list", params: null }),
  ]);
  const reply = (id) => JSON.parse(answers[id].result.content[0].text);
  assert.deepEqual([reply(1).results.length, reply(2).results.length], [reply(1).total, 1]);
  assert.equal(reply(3).error.message, "The arguments must be an object.");
  assert.match(answers[4].error.message, /needs the name of a tool/);
  for (const id of [5, "six"]) assert.match(answers[id].error.message, /not a JSON-RPC request/);
  assert.ok(answers[7].result.tools.length > 40);
});

Deno.test("a 70 MB request gets an error, wherever its id stands, and the server lives on", async () => {
  const params = { name: "notes_create", arguments: { name: "A", body: "x".repeat(70_000_000) } };
  const { answers, stderr } = await exchange([
    "x".repeat(70_000_000),
    call(1, params),
    JSON.stringify({ method: "tools/call", params, jsonrpc: "2.0", id: 2 }),
    call(3, { name: "notes_list" }),
  ]);
  assert.match(stderr, /limit of 64 MiB/);
  for (const id of [1, 2]) assert.match(answers[id].error.message, /limit of 64 MiB/);
  assert.equal(JSON.parse(answers[3].result.content[0].text).total, 11);
});

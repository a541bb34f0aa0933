import assert from "node:assert/strict";
import { createMac } from "../simulated_mac/mac.ts";
import { RUN_MAIN } from "../support/client.ts";
import { isLong } from "../support/random.ts";

/** Sends these lines to a server, and gives its answers by id. */
async function exchange(lines, expected = lines.length) {
  using mac = createMac();
  const options = { args: [...RUN_MAIN, ...mac.args], stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  const stdin = child.stdin.getWriter();
  for (const line of lines) await stdin.write(new TextEncoder().encode(`${line}\r\n`));
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    if (printed.split("\n").length > expected) await stdin.close();
  }
  assert.equal((await child.status).code, 0);
  const answers = printed.trim().split("\n").map((line) => JSON.parse(line));
  return { answers: Object.fromEntries(answers.map((answer) => [answer.id, answer])), lines: answers };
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
  assert.deepEqual([5, "six", null].map((id) => answers[id].error.code), [-32600, -32700, -32700]);
  assert.ok(answers[7].result.tools.length > 40);
});

Deno.test("a 70 MB request gets an error, wherever its id stands, and the server lives on", {
  ignore: !isLong,
}, async () => {
  const params = { name: "notes_create", arguments: { name: "A", body: "x".repeat(70_000_000) } };
  const { answers } = await exchange([
    "x".repeat(70_000_000),
    call(1, params),
    JSON.stringify({ method: "tools/call", params, jsonrpc: "2.0", id: 2 }),
    call(3, { name: "notes_list" }),
  ]);
  for (const id of [null, 1, 2]) assert.match(answers[id].error.message, /limit of 64 MiB/);
  assert.equal(JSON.parse(answers[3].result.content[0].text).total, 11);
});

const cancel = (requestId) =>
  JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });

Deno.test("a batch is answered as one, without its notifications and cancelled requests", async () => {
  const list = (id) => call(id, { name: "notes_list" });
  const { lines } = await exchange([
    `[${list(0)}, ${list(1)}, 7, ${list(2)}, ${cancel(2)}]`,
    `[${cancel(9)}]`,
    "[]",
  ], 2);
  const [empty, batch] = lines;
  assert.equal(empty.error.code, -32600);
  assert.deepEqual(batch.map(({ id, error }) => [id, error?.code]), [[0, undefined], [1, undefined], [
    null,
    -32600,
  ]]);
});

Deno.test("request 0 can be cancelled", async () => {
  const create = (id, name) => call(id, { name: "notes_create", arguments: { name } });
  const { lines } = await exchange([`${create(0, "Cancelled")}\n${cancel(0)}`, create(1, "Kept")], 1);
  assert.deepEqual(lines.map(({ id }) => id), [1]);
});

Deno.test("the last line needs no line break, and an id that is none is not echoed", async () => {
  using mac = createMac();
  const options = { args: [...RUN_MAIN, ...mac.args], stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(Deno.execPath(), options).spawn();
  await new Blob(['{"jsonrpc": "2.0", "id": {}, "method": "ping"}\n{broken']).stream().pipeTo(child.stdin);
  const lines = (await child.stdout.text()).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(lines.map(({ id, error }) => [id, error.code]), [[null, -32600], [null, -32700]]);
  assert.equal((await child.status).code, 0);
});

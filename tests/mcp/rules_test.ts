// The rules for all tools, seen through a few of them.
import assert from "node:assert/strict";
import { ToolError } from "../../lib/common/errors.ts";
import { dispatch } from "../../lib/mcp/dispatch.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { connect, spawnServer } from "../support/client.ts";
import { clockAt, openNotes } from "../support/notes.ts";

const MANY = {
  notes: Array.from({ length: 400 }, (_, i) => ({ title: `Note ${i}`, lines: ["a line"], pinned: i < 3 })),
};

Deno.test("numbers, booleans and arrays are read from strings, and null is absent", async () => {
  await using notes = await openNotes(MANY);
  const count = async (args) =>
    (await notes.call("notes_query_where", { ...args, count_only: "True" })).count;
  assert.equal(await count({ pinned: "false" }), 397);
  assert.equal(await count({ pinned: null, folder: null }), 400);
  assert.equal(await count({ ids: JSON.stringify([notes.mac.note("Note 1").id]) }), 1);
  assert.equal(await count({ search: 399 }), 1);
  assert.equal((await notes.call("notes_list", { limit: "5", sort: "Name_Asc" })).results[4].name, "Note 4");
});

Deno.test("a bad argument is refused with its name and what would do", async () => {
  await using notes = await openNotes({});
  const cases = [
    ["notes_list", { foldr: "A" }, /"foldr".*folder, include_subfolders, selected, sort, limit, offset/],
    ["notes_list", JSON.parse('{"constructor":1}'), /"constructor"/],
    ["notes_list", { limit: 1.5 }, /limit must be a whole number/],
    ["notes_list", { limit: 0 }, /limit must be at least 1/],
    ["notes_list", { sort: "size" }, /sort must be one of: modified_desc/],
    ["notes_get", {}, /identifier is required/],
    ["notes_query_where", { pinned: "yes please" }, /pinned must be a boolean/],
    ["notes_query_where", { ids: ["a", {}] }, /ids\[1\] must be a string/],
  ];
  for (const [tool, args, message] of cases) await notes.fails(tool, args, "invalid_argument", message);
});

Deno.test("input at a limit is taken, and input past it is refused", async () => {
  await using notes = await openNotes({ notes: ["A"] });
  const { id } = notes.mac.note("A");
  assert.equal((await notes.call("notes_search", { query: "q".repeat(1_000) })).total, 0);
  await notes.fails("notes_search", { query: "q".repeat(1_001) }, "invalid_argument", /limit of 1000/);
  assert.equal((await notes.call("notes_query_where", { ids: Array(500).fill(id) })).total, 1);
  await notes.fails("notes_query_where", { ids: Array(501).fill(id) }, "invalid_argument", /limit is 500/);
  const nested = (depth) => ({ name: "Deep", body: `${"<div>".repeat(depth)}x`, format: "html" });
  await notes.call("notes_create", nested(100));
  await notes.refuses("notes_create", nested(101), "invalid_argument", /100/);
});

Deno.test("a request far past the limits gets an error over stdio, and the server lives on", async () => {
  using mac = createMac();
  await using server = await spawnServer(mac.args);
  await server.fails(
    "notes_create",
    { name: "A", body: "x".repeat(11_000_000) },
    "invalid_argument",
    /limit/,
  );
  assert.equal((await server.call("notes_list")).total, 11);
});

Deno.test("pages cover every result once, and end early to stay small", async () => {
  await using notes = await openNotes(MANY);
  const first = await notes.call("notes_list");
  assert.deepEqual([first.total, first.results.length, first.nextOffset], [400, 50, 50]);
  const greedy = await notes.call("notes_list", { limit: 400 });
  assert.ok(greedy.results.length < 400 && greedy.nextOffset === greedy.results.length);
  assert.equal(new Set(await notes.names("notes_list", { limit: 400 })).size, 400);
  assert.deepEqual(await notes.call("notes_list", { offset: 400 }), { total: 400, results: [] });
});

Deno.test("a single result too long for a reply is cut, and says so", async () => {
  await using notes = await openNotes({
    notes: [{ title: "A", columns: { ZTITLE: "long ".repeat(20_000) } }],
  });
  const [{ truncated, id }] = await notes.all("notes_list");
  assert.deepEqual([truncated, id], [true, notes.mac.note("A").id]);
});

Deno.test("instants carry the local offset of their own day", async () => {
  const library = {
    notes: [{ title: "A", created: "2026-01-15T12:00:00.900Z", modified: "2026-07-15T12:00:00Z" }],
  };
  await using notes = await openNotes(library, { host: clockAt("2026-12-01T00:00[America/New_York]") });
  const { creationDate, modificationDate } = await notes.get("A");
  assert.deepEqual([creationDate, modificationDate], [
    "2026-01-15T07:00:00-05:00",
    "2026-07-15T08:00:00-04:00",
  ]);
});

Deno.test("a tool that never ends, or throws, is still answered", async () => {
  const codeOf = async (effect, invoke) => {
    const toolbox = {
      offered: [{ name: "t", effect, invoke }],
      withheld: new Map(),
      now: Temporal.Now.zonedDateTimeISO,
      limitMs: 20,
    };
    return JSON.parse((await dispatch(toolbox, "t", {})).text).error.code;
  };
  const never = () => new Promise(() => {});
  assert.equal(await codeOf("read", never), "unavailable");
  assert.equal(await codeOf("modify", never), "outcome_unknown");
  assert.equal(await codeOf("read", () => Promise.reject(new TypeError("bug"))), "internal");
  assert.equal(await codeOf("read", () => Promise.reject(new ToolError("locked", "x"))), "locked");
});

Deno.test("a name in capitals is found, also where they are longer than the small letters", async () => {
  await using notes = await openNotes({ notes: ["Große Straße"] });
  assert.equal((await notes.get("GROSSE STRASSE")).name, "Große Straße");
});

Deno.test("a title that looks like a switched-off tool is quoted as it is", async () => {
  using mac = createMac();
  await using server = await connect([...mac.args, "--read-only"]);
  const { message } = await server.fails("notes_get", { identifier: "notes_move ideas" }, "not_found");
  assert.match(message, /"notes_move ideas"/);
  assert.doesNotMatch(message, /switched off/);
});

import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";

const STORED = Date.parse("2025-03-01T09:00:00.250Z");
const TABLE = [["Q&A; <1>", '"x";'], ["", "a\nb"]];
const PLAN = {
  title: "Plan",
  modified: STORED,
  lines: [{ link: "https://a.example/", text: "site" }, { table: TABLE }],
};
const LONG = ["Long", ...Array.from({ length: 1400 }, (_, i) => `line ${i} ${"word ".repeat(8)}end`)];

Deno.test("a cell or link target changed just after the stored date is not written over", async () => {
  const edits = [["editCell", [1, 0, "new"], 500], ["editCell", [1, 0, "new"], 1500], ["editLink", [
    "https://b.example/",
  ], 1500]];
  for (const [edit, args, later] of edits) {
    await using notes = await openNotes({ notes: [PLAN] }, { lagging: true });
    notes.mac.user[edit]("Plan", ...args, { modified: STORED + later });
    for (const change of [{ mode: "append", body: "x" }, { body: "x" }, { name: "x" }]) {
      await notes.refuses("notes_update", { identifier: "Plan", ...change }, "conflict");
    }
    notes.mac.flush();
    await notes.append("Plan", "x");
    assert.match(await notes.body("Plan"), /new|b\.example/);
  }
});

Deno.test("a cell changed in the second of our own write is kept, and shown once it is stored", async () => {
  await using notes = await openNotes({ notes: [PLAN] }, { lagging: true, now: () => STORED + 5000 });
  await notes.append("Plan", "one");
  notes.mac.user.editCell("Plan", 1, 0, "theirs");
  await notes.refuses("notes_update", { identifier: "Plan", mode: "append", body: "two" }, "conflict");
  notes.mac.flush();
  await notes.refuses("notes_update", { identifier: "Plan", body: "x" }, "conflict");
  await notes.append("Plan", "two");
  assert.match(await notes.body("Plan"), /theirs[^]*one\ntwo/);
});

const replaceFails = (server, args, pattern) =>
  server.fails("notes_update", { identifier: "Long", body: "x", ...args }, "conflict", pattern);

Deno.test("a note of which only a part was shown is replaced by no server, however it was read", async () => {
  const reads = [
    (notes) => notes.get("Long"),
    (notes) => notes.get("Long", { offset: 60_000 }),
    async (notes) => (await notes.call("notes_search", { query: "Long", with_body: true })).results[0],
    async (notes) => (await notes.call("notes_get_folder", { folder: "Notes", max_chars: 99 })).results[0],
    () => ({}),
  ];
  for (const read of reads) {
    await using notes = await openNotes({ notes: [LONG] });
    await using other = await notes.newServer();
    const { revision } = await read(notes);
    for (const server of [notes, other]) {
      await replaceFails(server, { if_revision: revision }, /notes_get.*force/);
    }
    const appended = await notes.append("Long", "more", { if_revision: revision });
    for (const server of [notes, other]) await replaceFails(server, { if_revision: appended.revision });
    assert.match(notes.mac.note("Long").text, /line 0 [^]*line 1399 /);
  }
});

Deno.test("a note that was read to its end, in parts, can be replaced", async () => {
  await using notes = await openNotes({ notes: [LONG] });
  await notes.get("Long");
  notes.mac.user.append("Long", ["theirs"]);
  const { nextOffset } = await notes.get("Long");
  await replaceFails(notes, { force: true });
  const { revision } = await notes.get("Long", { offset: nextOffset });
  assert.equal(
    notes.mac.note((await notes.update("Long", { body: "x", if_revision: revision })).id).text,
    "Long\nx",
  );
});

Deno.test("a server that never showed a note replaces it with a whole read's revision, force, or a body that holds it", async () => {
  await using notes = await openNotes({ notes: ["A\none", "B\none", "C\none", "D"] });
  const { revision } = await notes.get("A");
  await using other = await notes.newServer();
  const calls = { A: { if_revision: revision }, B: { force: true }, C: { body: "zero\none\ntwo" }, D: {} };
  for (const [identifier, args] of Object.entries(calls)) {
    const { id, previousVersion } = await other.call("notes_update", { identifier, body: "two", ...args });
    assert.ok(notes.mac.note(id).text.endsWith("two") && notes.mac.note(previousVersion).trashed);
  }
});

Deno.test("nothing short of showing the user's edit lets a replace remove it", async () => {
  const steps = [
    (notes) => notes.append("Long", "ours"),
    (notes) => notes.update("Long", { find: "one", replace_with: "1" }),
    (notes) => notes.update("Long", { name: "Long" }),
    (notes) => notes.get("Long", { max_chars: 1 }),
  ];
  for (const step of steps) {
    await using notes = await openNotes({ notes: ["Long\none"] });
    await notes.get("Long");
    notes.mac.user.append("Long", ["theirs"]);
    const { revision } = await step(notes);
    for (const args of [{}, { force: true }, { if_revision: revision }]) await replaceFails(notes, args);
    await using restarted = await notes.newServer();
    await replaceFails(restarted);
  }
});

testPromptAndLagging(
  "the caller's own writes never stand in the way of a replace",
  { notes: ["A\none"] },
  async (notes) => {
    await notes.get("A");
    await notes.call("notes_create", { name: "B", body: "one" });
    for (const name of ["A", "B"]) {
      await notes.append(name, "two", { replace_with: "" });
      await notes.get(name, { max_chars: 1 });
      assert.equal(notes.mac.note((await notes.update(name, { body: "x" })).id).text, `${name}\nx`);
    }
  },
);

Deno.test("a partial revision permits no replace with its mark taken off either", async () => {
  await using notes = await openNotes({ notes: ["Long\none"] });
  const { revision } = await notes.get("Long", { max_chars: 1 });
  await replaceFails(notes, { if_revision: revision.replace("partial-", "") });
});

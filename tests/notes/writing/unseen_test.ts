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
const unread = ({ warnings = [] }) => warnings.find((warning) => /unread/.test(warning));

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

Deno.test("replacing a note of which only a part was shown names the rest, however it was read", async () => {
  const reads = [
    (notes) => notes.get("Long"),
    async (notes) => (await notes.call("notes_search", { query: "Long", with_body: true })).results[0],
    async (notes) => (await notes.call("notes_get_folder", { folder: "Notes", max_chars: 99 })).results[0],
  ];
  for (const read of reads) {
    for (const appends of [false, true]) {
      await using notes = await openNotes({ notes: [LONG] });
      let { body, nextOffset, revision } = await read(notes);
      if (appends) ({ revision } = await notes.append("Long", "more"));
      const reply = await notes.update("Long", { body: `${body}!`, if_revision: revision });
      assert.match(unread(reply), new RegExp(`from offset ${nextOffset} to`));
    }
  }
});

Deno.test("a note that was read to its end, in parts, is replaced without that warning", async () => {
  await using notes = await openNotes({ notes: [LONG] });
  await notes.get("Long");
  notes.mac.user.append("Long", ["theirs"]);
  const { nextOffset } = await notes.get("Long");
  await notes.refuses("notes_update", { identifier: "Long", body: "x" }, "conflict");
  await notes.get("Long", { offset: nextOffset });
  assert.equal(unread(await notes.update("Long", { body: "x" })), undefined);
});

Deno.test("nothing short of showing the user's edit lets a replace remove it unannounced", async () => {
  const steps = [
    (notes) => notes.append("A", "ours"),
    (notes) => notes.update("A", { find: "one", replace_with: "1" }),
    (notes) => notes.update("A", { name: "A" }),
    (notes) => notes.get("A", { max_chars: 1 }),
  ];
  for (const step of steps) {
    await using notes = await openNotes({ notes: ["A\none"] });
    await notes.get("A");
    notes.mac.user.append("A", ["theirs"]);
    const { revision } = await step(notes);
    await notes.refuses("notes_update", { identifier: "A", body: "x" }, "conflict");
    assert.ok(unread(await notes.update("A", { body: "x", if_revision: revision })));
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
      assert.equal(unread(await notes.update(name, { body: "x" })), undefined);
    }
  },
);

Deno.test("an append says nothing of the title, and names the headings that lose their style, once", async () => {
  await using notes = await openNotes({
    notes: [{ title: "A" }, { title: "B", lines: [{ style: "heading", text: "Costs" }] }],
  });
  assert.equal((await notes.append("A", "x")).warnings, undefined);
  const { warnings } = await notes.append("B", "x");
  assert.match(warnings.join(), /^[^#]*Costs[^#]*$/);
  assert.equal((await notes.append("B", "y")).warnings, undefined);
});

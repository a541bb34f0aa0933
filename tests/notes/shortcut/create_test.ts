import assert from "node:assert/strict";
import { plainText } from "../../simulated_mac/notes/content.ts";
import { openNotes } from "../../support/notes.ts";
import { itemsOf, LIBRARY, openSetUp, said, tagsOf, testBoth } from "../writing/in_place/library.ts";

testBoth(
  "a new note gets its tags, though Shortcuts finds it late, and one undo trashes it",
  async (notes) => {
    for (const [name, body] of [["Packing", "- [ ] socks"], ["2026-03-14", undefined]]) {
      const reply = await notes.call("notes_create", { name, body, tags: ["#trip", "Summer", "trip"] });
      assert.deepEqual(tagsOf(notes.mac.note(name)), ["trip", "Summer"]);
      await notes.call("undo", { change: reply.change });
      assert.ok(notes.mac.note(name).trashed);
    }
  },
  { shortcuts: { searchLag: 6_000 }, lagging: true },
);

Deno.test("no note is made whose tags could not be set", async () => {
  await using plain = await openNotes(LIBRARY, { shortcuts: {} });
  assert.match(
    (await plain.refuses("notes_create", { name: "N", tags: ["a"] }, "unsupported")).message,
    /setup/,
  );
  await using notes = await openSetUp();
  const refuses = (args, code) => notes.refuses("notes_create", { name: "New", tags: ["a"], ...args }, code);
  await refuses({ tags: ["two words"] }, "invalid_argument");
  await refuses({ folder: "On My Mac/Notes" }, "unsupported");
  await refuses({ name: "Plain", body: "Nothing but words" }, "ambiguous");
  await refuses({ name: "Gro" }, "ambiguous");
  notes.mac.shortcuts.remove();
  await refuses({}, "unavailable");
});

Deno.test("if tagging fails all the same, the error gives the new note's id", async () => {
  await using notes = await openSetUp(LIBRARY, { shortcuts: { searchLag: true } });
  const { message } = await notes.fails("notes_create", { name: "New", tags: ["a"] }, "ambiguous");
  assert.ok(message.includes(`do not repeat the call: its id is ${notes.mac.note("New").id}`), message);
});

Deno.test("where Markdown makes no links, tables or round bullets, a new note keeps every word and address", async () => {
  const readings = { links: "plain", tables: "plain", bullets: "dashed" };
  await using notes = await openSetUp(LIBRARY, { shortcuts: { macOS: 26, readings } });
  const body = "- [x] see [the map](https://example.com/m)\n- one\n\n| A | B |\n| --- | --- |\n| 1 | 2 |";
  const reply = await notes.call("notes_create", { name: "New", body });
  assert.match(said(reply), /makes no bullets or links or tables/);
  const note = notes.mac.note("New");
  assert.deepEqual(itemsOf(note), ["x see the map "]);
  assert.match(
    plainText(note.paragraphs),
    /\(https:\/\/example.com\/m\)\none\n.*\| A \| B \|.*\| 1 \| 2 \|/s,
  );
  await notes.call("notes_create", { name: "Linked", body: "## Map\n[map](https://example.com/m)" });
  assert.equal(notes.mac.note("Linked").paragraphs[2].spans[0].link, "https://example.com/m");
});

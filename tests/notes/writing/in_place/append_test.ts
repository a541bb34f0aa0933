import assert from "node:assert/strict";
import { openNotes } from "../../../support/notes.ts";
import { itemsOf, LIBRARY, openSetUp, testBoth } from "./library.ts";

testBoth("an append keeps the id and all that the note held, and ignores force", async (notes) => {
  for (const name of ["Groceries", "Trip", "Chores"]) {
    const before = notes.mac.note((await notes.get(name)).id);
    const reply = await notes.append(name, "- [ ] milk\n## Later\n| a | b |\n| --- | --- |\n| 1 | 2 |", {
      force: true,
    });
    const after = notes.mac.note(name);
    assert.equal(reply.id, before.id);
    assert.equal(reply.warnings, undefined);
    assert.deepEqual(after.paragraphs.slice(0, before.paragraphs.length), before.paragraphs);
    assert.equal(itemsOf(after).at(-1), "o milk");
    const read = await notes.get(name);
    assert.match(read.body, /- \[ \] milk\n## Later\n+\| a \| b \|/);
    assert.equal(read.revision, reply.revision);
  }
  assert.deepEqual(notes.mac.changes(), []);
});

testBoth(
  "an append shows at once, and without a trial of the refill the note is not rewritten until the store has it",
  async (notes) => {
    const { revision } = await notes.append("Plain", "More words");
    const second = await notes.append("Plain", "**A heading**", { if_revision: revision });
    assert.equal(second.warnings, undefined);
    assert.match(await notes.body("Plain"), /More words\n\*\*A heading\*\*$/);
    assert.deepEqual(await notes.found("heading"), ["Plain"]);
    await notes.refuses(
      "notes_update",
      { identifier: "Plain", name: "New" },
      "conflict",
      /until Notes has saved/,
    );
    await using other = await notes.newServer();
    await other.fails("notes_update", { identifier: "Plain", name: "New" }, "conflict");
    notes.mac.flush();
    await notes.update("Plain", { name: "New", if_revision: second.revision });
  },
  { lagging: true, shortcuts: { recordVersion: 1 } },
);

testBoth(
  "an append goes on top of an edit that is not saved yet, unless if_revision forbids it",
  async (notes) => {
    const { revision } = await notes.get("Groceries");
    notes.mac.user.append("Groceries", ["Typed just now"]);
    const args = { identifier: "Groceries", mode: "append", body: "tea" };
    await notes.refuses("notes_update", { ...args, if_revision: revision }, "conflict");
    await notes.call("notes_update", args);
    assert.match(await notes.body("Groceries"), /Typed just now\ntea$/);
    notes.mac.flush();
    assert.match(await notes.body("Groceries"), /- \[x\] eggs[^]*tea$/);
  },
  { lagging: true },
);

testBoth("a locked or trashed note takes no append", async (notes) => {
  await notes.refuses("notes_update", { identifier: "Secret", mode: "append", body: "x" }, "locked");
  const { id } = notes.mac.note("Trip");
  notes.mac.user.trash(id);
  await notes.refuses("notes_update", { identifier: id, mode: "append", body: "x" }, "not_found", /trash/);
  assert.deepEqual(notes.mac.shortcuts.runs, []);
}, { lagging: true });

testBoth("a note whose stored body cannot be decoded takes an append", async (notes) => {
  await notes.append("Broken", "more");
  assert.match(notes.mac.note("Broken").text, /Still there\nmore/);
}, { library: { notes: [{ title: "Broken", lines: ["Still there"], data: "rubbish" }] } });

testBoth("an append with a rename takes both routes, or neither", async (notes) => {
  await notes.append("Plain", "- [ ] milk", { name: "Shop" });
  assert.deepEqual(itemsOf(notes.mac.note("Shop")), ["o milk"]);
  const args = { identifier: "Groceries", mode: "append", body: "tea" };
  await notes.refuses("notes_update", { ...args, identifier: "Trip", name: "Food" }, "would_lose_content");
  await notes.call("notes_update", { ...args, name: "Groceries", folder: "iCloud/Notes" });
  assert.equal(notes.mac.note("Groceries").folder, "Notes");
});

testBoth("a row joins a final table where a rewrite is allowed, and is otherwise refused", async (notes) => {
  await notes.append("Budget", "| Food | 300 |\n| Gas |");
  assert.match(await notes.body("Budget"), /\| Rent \| 900 \|\n\| Food \| 300 \|\n\| Gas \| +\|$/);
  await notes.append("Trip", "| a | b |\n| --- | --- |\n| 1 | 2 |");
  const row = (identifier, body) => ({ identifier, body, mode: "append" });
  await notes.refuses("notes_update", row("Trip", "| 3 | 4 |"), "would_lose_content");
  await notes.refuses("notes_update", row("Budget", "| a | b | c |"), "invalid_argument", /more cells/);
});

testBoth("notes_get says which edits are possible", async (notes) => {
  const edits = async (name) => (await notes.get(name)).edits;
  assert.deepEqual([await edits("Plain"), await edits("Trip"), await edits("Secret")], [
    "any",
    "append",
    "none",
  ]);
});

Deno.test("without setup nothing runs Shortcuts, and each refusal names setup", async () => {
  for (
    const options of [{}, { shortcuts: {} }, { shortcuts: { setUp: true }, args: ["--shortcuts", "off"] }]
  ) {
    await using notes = await openNotes(LIBRARY, options);
    const refuses = (args, code) =>
      notes.refuses("notes_update", { identifier: "Groceries", ...args }, code, /setup|--shortcuts off/);
    await refuses({ mode: "append", body: "milk" }, "would_lose_content");
    for (
      const args of [{ add_tags: ["a"] }, { remove_tags: ["food"] }, { pinned: false }, { attach: ["/a"] }, {
        check: ["bread"],
        force: true,
      }]
    ) {
      await refuses(args, "unsupported");
    }
    await notes.refuses("notes_update_where", { set_pinned: true }, "unsupported", /setup|--shortcuts off/);
    assert.equal((await notes.get("Groceries")).edits, "none");
    await notes.append("Plain", "- [ ] milk", { add_tags: [], check: [], pinned: false });
    assert.match(notes.mac.note("Plain").text, /☐ milk/);
    assert.deepEqual(notes.mac.shortcuts?.runs ?? [], []);
  }
});

Deno.test("only the operations that passed setup are used", async () => {
  await using notes = await openSetUp(LIBRARY, { shortcuts: { setUp: ["append"] } });
  await notes.refuses(
    "notes_update",
    { identifier: "Trip", mode: "append", body: "x", pinned: true },
    "unsupported",
    /setup/,
  );
  await notes.append("Trip", "x");
  await notes.call("notes_create", { name: "List", body: "- [ ] a" });
  assert.deepEqual(itemsOf(notes.mac.note("List")), []);
});

Deno.test("a shortcut that was deleted or installed twice gives its own error", async () => {
  await using notes = await openSetUp();
  const calls = [
    ["notes_update", { identifier: "Plain", mode: "append", body: "x" }],
    ["notes_update", { identifier: "Plain", name: "Other", pinned: true }],
    ["notes_create", { name: "List", body: "- [ ] a" }],
    ["notes_update_where", { set_pinned: true, confirm: true }],
  ];
  notes.mac.shortcuts.addAgain();
  for (const call of calls) await notes.refuses(...call, "unavailable", /installed 2 times/);
  notes.mac.shortcuts.remove();
  notes.mac.shortcuts.remove();
  for (const call of calls) await notes.refuses(...call, "unavailable", /deleted.*setup/);
});

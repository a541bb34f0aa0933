import assert from "node:assert/strict";
import { hasJsc } from "../../../simulated_mac/mac.ts";
import * as setUp from "./library.ts";
import { GROCERIES, itemsOf, LIBRARY, said, tagsOf } from "./library.ts";

// A setup of the first release tried no refill, which would otherwise go before `force`.
const withoutRefill = (options = {}) => ({
  ...options,
  shortcuts: { recordVersion: 1, ...options.shortcuts },
});
const openSetUp = (library?, options?) => setUp.openSetUp(library, withoutRefill(options));
const testBoth = (name, test, options?) => setUp.testBoth(name, test, withoutRefill(options));

const LIST = { name: "Packing *list*", body: "## Clothes\n- [x] socks\n- [ ] hat\n\n---" };
const live = (notes, name) => notes.mac.notes().filter((note) => note.name === name && !note.trashed);

testBoth("notes_create makes real headings, checklists and dividers in an iCloud folder", async (notes) => {
  const reply = await notes.call("notes_create", { ...LIST, folder: "Home" });
  const made = notes.mac.note(reply.id);
  assert.deepEqual([made.name, made.folder, reply.folder, itemsOf(made)], [LIST.name, "Home", "Home", [
    "x socks",
    "o hat",
  ]]);
  assert.equal(made.paragraphs[1].style, "heading");
  assert.ok(made.paragraphs.at(-1).spans[0].attachment.divider);
  assert.match(await notes.body(reply.id), /## Clothes\n- \[x\] socks/);
  const twin = await notes.call("notes_create", LIST);
  assert.notEqual(twin.id, reply.id);
  assert.equal(notes.mac.note(twin.id).folder, "Notes");
}, { lagging: true });

testBoth("notes_create outside iCloud goes by script", async (notes) => {
  const reply = await notes.call("notes_create", LIST);
  assert.equal(reply.account, "On My Mac");
  assert.match(said(reply), /☐/);
  assert.deepEqual(notes.mac.shortcuts.runs, []);
}, { defaultAccount: "local" });

testBoth(
  "a created note that cannot be told for sure is outcome_unknown, and nothing is moved",
  async (notes) => {
    const args = { name: "List", body: "- [ ] hat", folder: "Home" };
    notes.mac.shortcuts.fault({ meanwhile: () => notes.mac.user.create({ lines: ["List", "hat"] }) });
    await notes.fails("notes_create", args, "outcome_unknown");
    notes.mac.shortcuts.fault({ ignore: true });
    await notes.fails("notes_create", args, "outcome_unknown");
    assert.deepEqual(notes.mac.changes(), []);
  },
);

testBoth("ticking makes a new note with the checklist, headings, tags and pin", async (notes) => {
  const original = notes.mac.note("Groceries");
  const args = { identifier: "Groceries", check: ["Bread"], uncheck: ["eggs"] };
  await notes.refuses(
    "notes_update",
    args,
    "would_lose_content",
    /id and the creation date.*links.*new one\. Nothing/,
  );
  const reply = await notes.call("notes_update", { ...args, force: true });
  const made = notes.mac.note(reply.id);
  assert.deepEqual([itemsOf(made), tagsOf(made), made.pinned, made.folder], [
    ["o eggs", "x bread"],
    ["food"],
    true,
    "Home",
  ]);
  assert.equal(made.paragraphs[1].style, "heading");
  assert.doesNotMatch(made.text, /#food/);
  assert.equal(reply.previousVersion, original.id);
  assert.deepEqual([notes.mac.note(original.id).trashed, notes.mac.note(original.id).paragraphs], [
    true,
    original.paragraphs,
  ]);
  assert.equal((await notes.get("Groceries", { max_chars: 5 })).revision, reply.revision);
});

testBoth("a tick that cannot be made, or is there already, changes nothing", async (notes) => {
  const refuses = (identifier, check, ...error) =>
    notes.refuses("notes_update", { identifier, check, force: true }, ...error);
  await refuses("Groceries", ["milk"], "not_found", /No checklist item/);
  await refuses("Chores", ["sweep the floor"], "unsupported", /iCloud/);
  notes.mac.user.append("Trip", [{ done: false, text: "hat" }]);
  await refuses("Trip", ["hat"], "would_lose_content", /attachments.*force does not help/);
  notes.mac.user.append("Groceries", [{ done: false, text: "bread" }]);
  await refuses("Groceries", ["bread"], "ambiguous", /2 checklist items/);
  assert.equal((await notes.update("Groceries", { check: ["eggs"] })).unchanged, true);
});

testBoth("force says what only the original will have, and keeps the rest real", async (notes) => {
  notes.mac.user.append("Trip", [{ done: true, text: "hat" }, ["Ask ", { tag: "family" }, " first"]]);
  const args = { identifier: "Trip", find: "coast", replace_with: "hills" };
  await notes.refuses(
    "notes_update",
    args,
    "would_lose_content",
    /Only the original would have the attachment "beach.png"\. Nothing/,
  );
  const reply = await notes.call("notes_update", { ...args, force: true });
  const made = notes.mac.note(reply.id);
  assert.match(said(reply), /Only the original, previousVersion, has the attachment "beach.png"\./);
  assert.match(made.text, /hills[^]*Ask #family first/);
  assert.deepEqual([itemsOf(made), tagsOf(made)], [["x hat"], ["family"]]);
});

testBoth("if the original is edited while the new note is made, both stay", async (notes) => {
  const { id } = notes.mac.note("Groceries");
  notes.mac.shortcuts.fault({
    operation: "create",
    meanwhile: () => notes.mac.user.append(id, ["Typed meanwhile"]),
  });
  const reply = await notes.update(id, { check: ["bread"], force: true });
  assert.match(said(reply), /may not have reached the trash.*edited/);
  assert.equal(live(notes, "Groceries").length, 2);
  assert.match(notes.mac.note(id).text, /Typed meanwhile/);
});

Deno.test("if the new note is not made for sure, the original stays and is held", async () => {
  await using notes = await openSetUp();
  const { id } = notes.mac.note("Groceries");
  const args = { identifier: id, check: ["bread"], force: true };
  notes.mac.shortcuts.fault({ silent: true, late: "run" });
  await notes.refuses("notes_update", args, "outcome_unknown");
  await notes.refuses("notes_update", args, "conflict", /unknown outcome/);
  notes.mac.shortcuts.landLateWrites();
  assert.equal(live(notes, "Groceries").length, 2);
  await notes.update(id, { uncheck: ["bread"] });
});

Deno.test("tags and a pin that do not follow are a warning", async () => {
  await using notes = await openSetUp({ notes: [GROCERIES] }, { shortcuts: { searchLag: true } });
  const reply = await notes.update("Groceries", { check: ["bread"], force: true });
  assert.match(said(reply), /may lack its tags \(food\)[^]*may not be pinned/);
  assert.deepEqual(live(notes, "Groceries").map(itemsOf), [["x eggs", "x bread"]]);
});

Deno.test("a checklist without a title keeps its first item when it is ticked", async () => {
  await using notes = await openSetUp({
    ...LIBRARY,
    notes: [[{ done: false, text: "milk" }, { done: false, text: "tea" }]],
  });
  const { id } = await notes.update("milk", { check: ["milk"], force: true });
  assert.deepEqual(itemsOf(notes.mac.note(id)), ["x milk", "o tea"]);
});

Deno.test("tags that Notes puts on the last line do not pile up as text", async () => {
  await using notes = await openSetUp({ notes: [GROCERIES] }, {
    shortcuts: { readings: { tags: "lastLine" } },
  });
  await notes.update("Groceries", { check: ["bread"], force: true });
  await notes.update("Groceries", { uncheck: ["eggs"], force: true });
  assert.match(await notes.body("Groceries"), /- \[ \] eggs\n- \[x\] bread #food$/);
});

Deno.test("the look for namesakes works under JavaScriptCore", { ignore: !hasJsc }, async () => {
  await using notes = await openSetUp({ notes: [GROCERIES, "Gröceries\nOther words"] }, { engine: "jsc" });
  const { id } = await notes.update("Groceries", { check: ["bread"], force: true });
  assert.deepEqual([tagsOf(notes.mac.note(id)), notes.mac.note(id).pinned], [["food"], true]);
});

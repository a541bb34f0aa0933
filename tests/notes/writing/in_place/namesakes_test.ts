import assert from "node:assert/strict";
import { READINGS } from "../../../simulated_mac/shortcuts/options.ts";
import { openSetUp, said } from "./library.ts";

const list = (title, ...items) => ({ title, lines: items.map((text) => ({ done: false, text })) });
const TARGET = { ...list("Café", "oat milk"), folder: "Mine" };
const open = (others, options) =>
  openSetUp({ accounts: ["icloud", "local", "mail"], notes: [TARGET, ...others] }, options);

Deno.test("among twins and near twins, a write reaches the note that was named", async () => {
  const twins = [
    list("Shop", "oat milk", "Room 12: left"),
    list("Shop", "oat milk", "Room 12: right"),
    { ...list("shöp", "oat milk", "candles"), account: "local" },
    list("Shop 2025", "oat milk", "batteries"),
    { ...list("Shop", "oat milk", "Room 12: left"), trashed: true },
  ];
  for (const search of READINGS.search) {
    await using notes = await openSetUp({ accounts: ["icloud", "local"], notes: twins }, {
      shortcuts: { readings: { search } },
    });
    const ids = notes.mac.notes().slice(0, 4).map(({ id }) => id);
    for (const id of ids) await notes.append(id, "more");
    assert.deepEqual(notes.mac.shortcuts.writes().map(({ note }) => note), ids);
  }
});

const NAMESAKES = {
  "a twin with the same words": { saved: list("CAFE", "Oat milk and more") },
  "a twin whose tag holds the words": { saved: { title: "Café", lines: [["oat ", { mention: "milk" }]] } },
  "a locked note": { saved: { ...list("café", "other"), locked: true } },
  "a note that cannot be decoded": { saved: { ...list("Café", "other"), data: "rubbish" } },
  "a note of a mail account": { saved: { title: "Café", lines: ["oat milk"], account: "mail" } },
  "a note that is not saved yet": { act: (user) => user.create(list("Café", "other")) },
  "a note that was just given the title": {
    saved: list("Other", "tea"),
    act: (user) => user.edit("Other", ["Café", "tea"]),
  },
  "a note just taken from the trash": {
    saved: { ...list("Café", "oat milk"), key: 900, trashed: true },
    act: (user, notes) => user.move(notes.at(-1).id, "Notes"),
  },
};

for (const [name, { saved, act }] of Object.entries(NAMESAKES)) {
  Deno.test(`${name} is in the way: nothing runs, and it is not named`, async () => {
    await using notes = await open(saved ? [saved] : [], { lagging: true });
    const [{ id }] = notes.mac.notes();
    act?.(notes.mac.user, notes.mac.notes());
    const errors = [
      await notes.refuses(
        "notes_update",
        { identifier: id, pinned: true },
        "ambiguous",
        /rename one of the two/,
      ),
      await notes.refuses(
        "notes_update",
        { identifier: id, mode: "append", body: "x" },
        "would_lose_content",
        /rename one of the two/,
      ),
    ];
    assert.doesNotMatch(JSON.stringify(errors), /x-coredata|locked|candidates/);
    assert.deepEqual(notes.mac.shortcuts.runs, []);
  });
}

Deno.test("an append to a plain note that cannot be singled out is a rewrite, unless tags go with it", async () => {
  await using notes = await openSetUp({
    notes: ["Twin\nsame words", "Twin\nsame words", "Ideas", "Ideas 2025"],
  });
  const [first, second, ideas] = notes.mac.notes();
  await notes.refuses(
    "notes_update",
    { identifier: first.id, mode: "append", body: "x", add_tags: ["a"] },
    "ambiguous",
  );
  for (const { id } of [first, ideas]) assert.match(said(await notes.append(id, "more")), /was rewritten/);
  assert.deepEqual(notes.mac.notes().map(({ text }) => text), [
    "Twin\nsame words\nmore",
    second.text,
    "Ideas\nmore",
    "Ideas 2025",
  ]);
});

Deno.test("a rename to a title that would be ambiguous is not made if a pin is to follow", async () => {
  await using notes = await openSetUp({ notes: ["One\nsame words", "Two\nsame words"] });
  await notes.refuses("notes_update", { identifier: "One", name: "Two", pinned: true }, "ambiguous");
  assert.equal((await notes.update("One", { name: "Three", pinned: true })).pinned, true);
});

Deno.test("a twin that arrives just before the run, or a search that misses, stops the write", async () => {
  await using notes = await open([list("Café 2025", "oat milk")]);
  const [{ id }] = notes.mac.notes();
  notes.mac.shortcuts.miss(id);
  await notes.refuses("notes_update", { identifier: id, pinned: true }, "ambiguous", /try again/);
  notes.mac.shortcuts.catchUp();
  notes.mac.user.erase("Café 2025");
  notes.mac.shortcuts.fault({ meanwhile: () => notes.mac.user.create(TARGET) });
  await notes.fails("notes_update", { identifier: id, pinned: true }, "ambiguous");
  assert.deepEqual(notes.mac.shortcuts.writes(), []);
});

// Calls from a model that fills every field.
import assert from "node:assert/strict";
import { test } from "../reminders/support.ts";
import { openNotes } from "../support/notes.ts";

const FILLED = { body: "", list: "", due_date: "", priority: 0, url: "", early_reminders: [0] };
const NO_RULE = { frequency: "", interval: 0, count: 0, until: "", weekdays: [""] };
const NO_PLACE = { latitude: 0, longitude: 0, radius: 0, proximity: "", title: "" };
const HOME = { library: { lists: ["Home"], reminders: [] } };

test("placeholders in a new reminder count as absent", HOME, async ({ call }) => {
  const args = { ...FILLED, name: "Milk", recurrence: NO_RULE, location_alarm: NO_PLACE, flagged: "" };
  const { id: _id, modificationDate: _date, change: _change, ...made } = await call("reminders_create", args);
  assert.deepEqual(made, { name: "Milk", list: "Home", isCompleted: false });
  const recurrence = { ...NO_RULE, frequency: "daily" };
  const daily = await call("reminders_create", { name: "Pill", due_date: "tomorrow", recurrence });
  assert.deepEqual(daily.recurrence, { frequency: "daily", interval: 1 });
  const items = [{ name: "A", due_date: " " }];
  assert.equal((await call("reminders_create_batch", { list: "Home", items })).created, 1);
  assert.equal((await call("reminders_query_where", { list: "", search: "", ids: [], limit: 0 })).total, 3);
});

test("placeholders in an update erase nothing", HOME, async ({ call, fails }) => {
  const { id: identifier } = await call("reminders_create", {
    name: "Milk",
    body: "Oat",
    due_date: "tomorrow",
  });
  assert.equal((await call("reminders_update", { identifier, name: "", body: "", priority: 1 })).body, "Oat");
  for (const blank of [{ due_date: "" }, { recurrence: "" }, { recurrence: NO_RULE }]) {
    await fails("reminders_update", { identifier, ...blank }, "invalid_argument", /leave it out.*"none"/);
  }
  assert.equal((await call("reminders_update", { identifier, body: "" })).body, undefined);
});

Deno.test("placeholders in a note's update erase nothing, and a blank replace_with is still meant", async () => {
  await using notes = await openNotes({ notes: ["Plan\nold words"], folders: ["Work"] });
  const filled = { name: "", body: "", folder: "", format: "", find: "", if_revision: "" };
  assert.equal((await notes.update("Plan", { ...filled, folder: "Work" })).folder, "Work");
  await notes.update("Plan", { ...filled, find: "old ", replace_with: "" });
  assert.match(await notes.body("Plan"), /Plan\nwords$/);
});

Deno.test("a placeholder is refused where it is required, or is a condition of a bulk write", async () => {
  await using notes = await openNotes({ notes: ["Plan"] });
  await notes.refuses("notes_create", { name: "", folder: "" }, "invalid_argument", /name must not be blank/);
  for (const blank of [{ folder: "" }, { ids: [] }, { pinned: "" }]) {
    const args = { search: "Plan", confirm: true, ...blank };
    await notes.refuses("notes_delete_where", args, "invalid_argument", new RegExp(Object.keys(blank)[0]));
  }
});

const UNUSED = { name: "", body: "", url: "", priority: 0, flagged: false, early_reminders: [] };
const FULL = { name: "Pill", due_date: "tomorrow", priority: 1, flagged: true, recurrence: "daily" };
const kept = ({ priority, flagged, recurrence }) => [priority, flagged, recurrence?.frequency];

test("a filled-in 0, false or rule clears nothing beside another change", HOME, async ({ call, fails }) => {
  const { id: identifier } = await call("reminders_create", FULL);
  const filled = { ...UNUSED, recurrence: { ...NO_RULE, frequency: "none" } };
  const moved = await call("reminders_update", { identifier, ...filled, due_date: "Friday" });
  assert.deepEqual([moved.dueDate, ...kept(moved)], ["2027-01-15", 1, true, "daily"]);
  assert.match(moved.warnings.at(-1), /not cleared: priority, flagged, recurrence/);
  assert.doesNotMatch(moved.warnings.join(), /early_reminders/);

  const set = { shift_days: 1, priority: 0, flagged: false, add_tags: [], section: "" };
  await call("reminders_update_where", { search: "Pill", set, confirm: true });
  assert.deepEqual(kept(await call("reminders_get", { identifier })), [1, true, "daily"]);
  await call("reminders_save_template", {
    template_name: "T",
    ...FULL,
    location_alarm: { latitude: 52, longitude: 4 },
  });
  const location_alarm = { ...NO_PLACE, radius: 100, proximity: "arrive" };
  const made = await call("reminders_create_from_template", {
    template_name: "T",
    ...filled,
    location_alarm,
  });
  assert.deepEqual([...kept(made), made.locationAlarm.latitude], [1, true, "daily", 52]);

  await fails("reminders_update", { identifier, ...filled }, "invalid_argument", /which to clear/);
  const unflagged = await call("reminders_update", { identifier, name: "", flagged: false });
  assert.deepEqual(kept(unflagged), [1, undefined, "daily"]);
  const cleared = await call("reminders_update", { identifier, name: "P", priority: 0, recurrence: "none" });
  assert.deepEqual(kept(cleared), [undefined, undefined, undefined]);
});

test(
  "a filled-in condition still limits a bulk write, and a preview takes expect_count 0",
  HOME,
  async ({ call, fails }) => {
    await call("reminders_create", FULL);
    const set = { shift_days: 1, section: "" };
    assert.equal((await call("reminders_update_where", { flagged: false, priority: 0, set })).matched, 0);
    const args = { search: "Pill", expect_count: 0 };
    assert.equal((await call("reminders_delete_where", { ...args, confirm: false })).matched, 1);
    await fails("reminders_delete_where", { ...args, confirm: true }, "conflict");
  },
);

Deno.test("a filled-in pin or mode neither unpins a note nor stops its change", async () => {
  const filled = { name: "", body: "", mode: "append", force: false, pinned: false, add_tags: [], check: [] };
  for (const shortcuts of [undefined, { setUp: true }]) {
    const library = { notes: [{ title: "Plan", pinned: true, lines: ["old words"] }] };
    await using notes = await openNotes(library, { shortcuts });
    for (const change of [{ body: "more" }, { find: "old", replace_with: "new" }, { name: "Trip" }]) {
      await notes.update("Plan", { ...filled, ...change });
    }
    const { text, pinned } = notes.mac.note("Trip");
    assert.deepEqual([text, pinned], ["Trip\nnew words\nmore", true]);
    if (!shortcuts) continue;
    await notes.call("notes_update_where", {
      search: "Trip",
      add_tags: ["a"],
      remove_tags: [],
      set_pinned: false,
      confirm: true,
    });
    assert.ok(notes.mac.note("Trip").pinned);
    await notes.update("Trip", filled);
    assert.ok(!notes.mac.note("Trip").pinned);
  }
});

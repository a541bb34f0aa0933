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
  const { id: _id, modificationDate: _date, ...made } = await call("reminders_create", args);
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

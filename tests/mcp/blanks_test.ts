// Calls from a model that fills every field.
import assert from "node:assert/strict";
import { test } from "../reminders/support.ts";
import { openNotes } from "../support/notes.ts";

const FILLED = { body: "", list: "", due_date: "", priority: 0, url: "", early_reminders: [0] };
const NO_RULE = { frequency: "", interval: 0, count: 0, until: "", weekdays: [""] };
const NO_PLACE = { latitude: 0, longitude: 0, radius: 0, proximity: "", title: "" };
const HOME = { library: { lists: ["Home"], reminders: [] } };

test("blanks in a new reminder count as absent", HOME, async ({ call }) => {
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

test("blanks in an update erase nothing", HOME, async ({ call, fails }) => {
  const { id: identifier } = await call("reminders_create", {
    name: "Milk",
    body: "Oat",
    due_date: "tomorrow",
  });
  assert.equal((await call("reminders_update", { identifier, name: "", body: "", priority: 1 })).body, "Oat");
  for (const blank of [{ due_date: "" }, { recurrence: "" }, { recurrence: NO_RULE }]) {
    await fails("reminders_update", { identifier, ...blank }, "invalid_argument", /left out: .*"none"/);
  }
  assert.equal((await call("reminders_update", { identifier, body: "" })).body, undefined);
});

Deno.test("blanks in a note's update erase nothing, and a blank replace_with is still meant", async () => {
  await using notes = await openNotes({ notes: ["Plan\nold words"], folders: ["Work"] });
  const filled = { name: "", body: "", folder: "", format: "", find: "", if_revision: "" };
  assert.equal((await notes.update("Plan", { ...filled, folder: "Work" })).folder, "Work");
  await notes.update("Plan", { ...filled, find: "old ", replace_with: "" });
  assert.match(await notes.body("Plan"), /Plan\nwords$/);
});

Deno.test("a blank is refused where it is required, or is a condition of a bulk write", async () => {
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
  assert.match(moved.warnings.at(-1), /not set: priority, flagged, recurrence/);
  assert.doesNotMatch(moved.warnings.join(), /early_reminders/);

  const set = { shift_days: 1, priority: 0, flagged: false, add_tags: [], section: "" };
  const bulk = { search: "Pill", set, confirm: true };
  await fails("reminders_update_where", bulk, "invalid_argument", /are meant: priority, flagged/);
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

  await fails("reminders_update", { identifier, ...filled }, "invalid_argument", /left out: .*priority/);
  await fails("reminders_update", { identifier, name: "", flagged: false }, "invalid_argument");
  const unflagged = await call("reminders_update", { identifier, name: null, url: null, flagged: false });
  assert.deepEqual(kept(unflagged), [1, undefined, "daily"]);
  const cleared = await call("reminders_update", { identifier, name: "P", priority: 0, recurrence: "none" });
  assert.deepEqual(kept(cleared), [undefined, undefined, undefined]);
});

test(
  "a bulk write is refused if its 0 or false may be a filler, and a preview takes expect_count 0",
  HOME,
  async ({ call, fails }) => {
    await call("reminders_create", FULL);
    const set = { shift_days: 1, section: "" };
    await fails("reminders_update_where", { flagged: false, set }, "invalid_argument", /are meant: flagged/);
    assert.equal(
      (await call("reminders_update_where", { flagged: false, set: { shift_days: 1 } })).matched,
      0,
    );
    assert.equal((await call("reminders_update_where", { search: "Pill", set, confirm: false })).matched, 1);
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
    await notes.refuses("notes_update", { identifier: "Trip", ...filled }, "invalid_argument", /left out/);
  }
});

test("valid blanks erase nothing either, and one that stands alone clears", HOME, async ({ call, fails }) => {
  const texts = { body: "Oat", url: "https://example.com/" };
  const { id: identifier } = await call("reminders_create", { ...FULL, ...texts });
  const filled = { body: "", url: " ", priority: 0, flagged: false };
  const moved = await call("reminders_update", { identifier, due_date: "Friday", ...filled });
  assert.deepEqual([moved.body, moved.url, ...kept(moved)], [texts.body, texts.url, 1, true, "daily"]);
  assert.equal((await call("reminders_update", { identifier, name: "Pills", body: "" })).body, "Oat");
  for (
    const blanks of [{ body: "", url: "" }, { body: "", flagged: false }, { body: "", add_tags: [] }, {
      body: "",
      name: "null",
    }, { url: "null" }]
  ) {
    await fails("reminders_update", { identifier, ...blanks }, "invalid_argument", /send it alone/);
  }
  const cleared = await call("reminders_update", { identifier, url: "", body: null });
  assert.deepEqual([cleared.body, cleared.url], ["Oat", undefined]);
});

test(
  "a 0 or false that changes nothing brings no warning, and longitude 0 is a place",
  HOME,
  async ({ call }) => {
    const location_alarm = { latitude: 51.48, longitude: 0, radius: 0, title: "" };
    const made = await call("reminders_create", { ...UNUSED, name: "Meridian", location_alarm });
    assert.deepEqual([made.locationAlarm.longitude, made.warnings], [0, undefined]);
  },
);

Deno.test("a blank body empties a note only when it stands alone and replaces", async () => {
  await using notes = await openNotes({ notes: ["Plan\nold words"], folders: ["Work"] });
  await notes.body("Plan");
  await notes.update("Plan", { folder: "Work", body: "\u200b" });
  for (const mode of ["append", "prepend"]) {
    await notes.refuses("notes_update", { identifier: "Plan", body: " ", mode }, "invalid_argument");
  }
  assert.equal(notes.mac.note("Plan").text.trim(), "Plan\nold words");
  const { id } = await notes.update("Plan", { body: "", mode: "replace", force: false });
  assert.equal((await notes.call("notes_get", { identifier: id })).body.replace("# ", "").trim(), "Plan");
});

test("a query keeps a filled-in 0 or false, and says so if it finds nothing", HOME, async ({ call }) => {
  await call("reminders_create", FULL);
  const filled = { search: "", tag: "", priority: 0, flagged: false, count_only: false };
  for (const count_only of [false, true]) {
    const { warnings } = await call("reminders_query_where", { ...filled, count_only });
    assert.match(warnings.at(-1), /count as conditions: priority, flagged\./);
  }
  assert.equal((await call("reminders_query_where", { search: "", completed: false })).warnings, undefined);
  assert.equal((await call("reminders_query_where", { flagged: false })).warnings, undefined);
});

test('"null" is no name, tag or date, but is a word in a body or a search', HOME, async ({ call, fails }) => {
  const nulls = { tags: ["null"], section: "null", due_date: "null", list: "null", priority: "null" };
  const made = await call("reminders_create", { name: "Fix", body: "null", ...nulls });
  assert.deepEqual([made.body, made.tags, made.section, made.dueDate], [
    "null",
    undefined,
    undefined,
    undefined,
  ]);
  await call("reminders_create", { name: "Other", tags: "null" });
  assert.equal((await call("reminders_search", { query: "null" })).total, 1);
  assert.equal((await call("reminders_query_where", { search: "null", tag: "null" })).total, 1);
  await fails("reminders_create", { name: "null" }, "invalid_argument", /name is required/);
});

test("no bulk tool drops a condition", HOME, async ({ client, fails }) => {
  const { tools } = await client.listTools();
  const propertiesOf = (name) => tools.find((tool) => tool.name === name).inputSchema.properties;
  const bulk = tools.filter(({ name, annotations }) =>
    /_where|_completed/.test(name) && !annotations.readOnlyHint
  );
  assert.ok(bulk.length >= 8);
  for (const { name } of bulk) {
    const query = propertiesOf(`${name.split("_")[0]}_query_where`);
    for (const condition of Object.keys(propertiesOf(name)).filter((one) => one in query)) {
      await fails(name, { [condition]: {} }, "invalid_argument", RegExp(`${condition}\\S* must be`));
      for (const blank of ["", " ", [], null, "null"]) {
        await fails(
          name,
          { [condition]: blank },
          "invalid_argument",
          RegExp(`^${condition} is (blank|null)`),
        );
      }
    }
  }
});

test(
  "arguments that clients add are ignored, and a misspelt one is refused",
  HOME,
  async ({ call, fails }) => {
    const added = { wait_for_previous: true, toolCallId: "call_1", sessionId: "1", task_progress: "- [ ] a" };
    assert.equal((await call("reminders_create", { name: "Milk", ...added })).name, "Milk");
    await fails(
      "reminders_create",
      { name: "Milk", due: "today" },
      "invalid_argument",
      /Unknown argument "due"/,
    );
  },
);

test("a filled-in 0, 0 beside a title means the place of that name", HOME, async ({ call, fails, world }) => {
  await call("reminders_create", {
    name: "Keys",
    location_alarm: { latitude: 52, longitude: 4, title: "Home" },
  });
  await call("reminders_create", { name: "Bins", location_alarm: { ...NO_PLACE, title: "home" } });
  assert.deepEqual(world.reminder("Bins").alarms, world.reminder("Keys").alarms);
  await fails(
    "reminders_create",
    { name: "Swim", location_alarm: { ...NO_PLACE, title: "Pool" } },
    "not_found",
  );
});

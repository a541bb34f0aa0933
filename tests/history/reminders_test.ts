import assert from "node:assert/strict";
import { isLong, sample } from "../support/random.ts";
import { isRunning, test, testOnBoth } from "../reminders/support.ts";
import { LIBRARY, once, shown, truth, undo } from "./reminders_support.ts";

const library = LIBRARY;
const update = (identifier, fields) => ["reminders_update", { identifier, ...fields }];
const where = (tool, args) => [`reminders_${tool}_where`, { list: "Home", confirm: true, ...args }];

const WITHOUT_TEXT = [
  ["reminders_create", { name: "Novel", flagged: true, parent: "Laundry", url: "example.com" }],
  ["reminders_create_batch", {
    list: "Home",
    items: [{ name: "A", subtasks: ["B", "C"] }, { name: "D", section: "New" }],
  }],
  ["reminders_add_subtask", { parent: "Voyage", name: "Maps" }],
  update("Dentist", { due_date: "Friday", all_day: true, priority: 5, flagged: true }),
  update("Dentist", { due_date: "none", section: "Shortly" }),
  update("Rubbish", { due_date: "Monday 7pm", early_reminders: [30], recurrence: { frequency: "daily" } }),
  update("Dentist", { section: "New" }),
  update("Laundry", { section: "Shortly" }),
  where("update", { set: { section: "New" } }),
  update("Dentist", { list: "Other", section: "Eventually" }),
  update("Voyage", { list: "Other", section: "Shortly" }),
  update("Voyage", { add_tags: ["sea"] }),
  update("Rubbish", { due_date: "none" }),
  update("Dentist", { section: "none", urgent: true, early_reminders: [60] }),
  update("Laundry", { body: "whites", add_tags: ["chore"], url: "example.org", parent: "Voyage" }),
  update("Luggage", { parent: "none" }),
  update("Luggage", { list: "Other", parent: "Faraway" }),
  update("Voyage", { list: "Other", flagged: false }),
  ["reminders_complete", { identifier: "Laundry" }],
  ["reminders_complete", { identifier: "Tickets", completed: false }],
  ["reminders_delete", { identifier: "Voyage" }],
  ["reminders_delete", { identifier: "Luggage" }],
  ["reminders_delete_completed", { list: "Home", confirm: true }],
  where("update", { set: { shift_days: 3, flagged: true } }),
  where("move", { destination_list: "Other" }),
  where("delete", {}),
  ["reminders_create_list", { name: "Fresh" }],
  ["reminders_rename_list", { name: "Home", new_name: "House" }],
];
const WITH_TEXT = [
  update("Voyage", { name: "Cruise", body: "visa", force: true, add_tags: ["sea"], remove_tags: ["wander"] }),
  update("Dentist", { url: "none" }),
  update("Bakery", { location_alarm: { latitude: 1, longitude: 2 } }),
  where("update", { set: { remove_tags: ["trunks"] } }),
];

for (const lagging of isLong ? [false, true] : [true]) {
  const suffix = lagging ? " [lagging]" : "";
  testOnBoth(
    `every kind of write is taken back by one undo, and only once${suffix}`,
    { library, lagging },
    async (s) => {
      const before = [truth(s), await shown(s)];
      for (const [tool, args] of sample([...WITHOUT_TEXT, ...WITH_TEXT])) {
        const label = `${tool} ${JSON.stringify(args)}`;
        const reply = await s.call(tool, args);
        assert.notDeepEqual(truth(s), before[0], label);
        assert.equal(reply.irreversible, undefined, label);
        const { matched, done, failed } = await undo(s, reply);
        assert.deepEqual([done, failed], [matched, undefined], label);
        assert.deepEqual([truth(s), await shown(s)], before, label);
        await s.fails("undo", { change: reply.change }, "conflict", /already been undone/);
      }
    },
  );
}

test(
  "any server undoes what needs no text, and under call the rest is irreversible",
  { library },
  async (s) => {
    const before = truth(s);
    for (const [tool, args] of sample(WITHOUT_TEXT)) {
      const reply = await once(s, tool, args);
      assert.equal(reply.irreversible, undefined, tool);
      assert.equal((await undo(s, reply)).failed, undefined, tool);
      assert.deepEqual(truth(s), before, tool);
    }
    const [tool, args] = WITH_TEXT.at(-1);
    assert.equal((await once(s, tool, { ...args, confirm: false })).irreversible, true);
    assert.equal((await s.call(tool, { ...args, confirm: false })).irreversible, undefined);
    for (const write of sample(WITH_TEXT)) {
      const { change, irreversible } = await once(s, ...write);
      assert.equal(irreversible, true);
      await s.unchanged(() => s.fails("undo", { change }, "unsupported", /never saved to disk/));
    }
  },
);

const IRREVERSIBLE = [
  [{}, ["reminders_delete_list", { name: "Other", confirm: true }], /deleted list/],
  [{}, where("delete", { list: "Job" }), /keeps no deleted/],
  [{ withoutReminderKit: true }, where("delete", { list: "Other" }), /ReminderKit/],
  [
    { withoutReminderKit: true },
    where("move", { search: "Dentist", destination_list: "Other" }),
    /ReminderKit/,
  ],
  [{}, where("complete", { search: "Rubbish" }), /series/],
  [{}, where("move", { list: "Job", destination_list: "Home" }), /copy/],
  [
    { database: "missing", withoutReminderKit: true },
    where("move", { search: "Laundry", destination_list: "Other" }),
    /could not be read/,
  ],
];
for (const [options, [tool, args], reason] of IRREVERSIBLE) {
  test(
    `${tool} says beforehand and afterwards that it is irreversible: ${reason}`,
    { library, ...options },
    async (s) => {
      const preview = await s.call(tool, { ...args, confirm: false });
      assert.deepEqual([preview.irreversible, preview.change], [true, undefined]);
      const { change, irreversible } = await s.call(tool, args);
      assert.equal(irreversible, true);
      assert.match((await s.all("history"))[0].reason, reason);
      await s.unchanged(() => s.fails("undo", { change }, "unsupported", reason));
    },
  );
}

const USER_EDITS = {
  title: (user, id) => user.edit(id, { title: "Mine" }),
  flag: (user, id) => user.flag(id),
  tag: (user, id) => user.tag(id, "mine"),
  link: (user, id) => user.link(id, "https://example.com/mine"),
  section: (user, id) => user.section(id, "Shortly"),
  subtask: (user, id) => user.addSubtask(id, "Mine"),
};
for (
  const options of [{ lagging: true, generation: 27 }, { withoutReminderKit: true }, {
    withoutReminderKit: true,
    database: "missing",
  }]
) {
  test(`a created reminder that holds anything new is left, with ${JSON.stringify(options)}`, {
    library,
    ...options,
  }, async (s) => {
    for (const [name, edit] of Object.entries(USER_EDITS)) {
      // Nothing is left there that could show a section.
      if (name === "section" && options.database) continue;
      const made = await s.call("reminders_create", { name });
      edit(s.world.user, made.id);
      const { done, failed } = await s.unchanged(() => undo(s, made));
      assert.deepEqual([done, failed[0].id, failed[0].code], [0, made.id, "conflict"], name);
    }
    const made = await s.call("reminders_create", { name: "Untouched" });
    const changed = await s.call(...update(made.id, { priority: 1 }));
    assert.deepEqual([(await undo(s, changed)).done, (await undo(s, made)).done], [1, 1]);
  });
}

test("what the user did before a change, unseen by the database, is kept by its undo", {
  library,
  generation: 27,
  lagging: true,
}, async (s) => {
  s.world.user.section("Laundry", "Eventually");
  s.world.user.flag("Bakery");
  const before = truth(s);
  for (
    const write of [
      update("Laundry", { priority: 1 }),
      update("Laundry", { list: "Other" }),
      where("delete", {}),
    ]
  ) {
    assert.equal((await undo(s, await s.call(...write))).failed, undefined);
    assert.deepEqual(truth(s), before);
  }
});

for (const options of [{ lagging: true }, { database: "missing" }]) {
  test(`a flag set by script is undone to what the app showed, with ${JSON.stringify(options)}`, {
    library,
    withoutReminderKit: true,
    ...options,
  }, async (s) => {
    s.world.user.flag("Bakery");
    const before = truth(s);
    assert.equal((await s.call(...update("Bakery", { flagged: true }))).change, undefined);
    const [tool, args] = where("update", {
      ids: [s.world.reminder("Laundry").id, s.world.reminder("Bakery").id],
      set: { flagged: true },
    });
    assert.equal((await s.call(tool, { ...args, confirm: false })).irreversible, undefined);
    const reply = await s.call(tool, args);
    assert.deepEqual([reply.irreversible, await undo(s, reply)], [undefined, { matched: 1, done: 1 }]);
    assert.deepEqual(truth(s), before);
  });
}

test("a flag that a crashed save may have set is not taken away", { library, lagging: true }, async (s) => {
  s.world.user.flag("Bakery");
  s.world.edit((state) => state.reminderKit = "crashes_in_save");
  assert.equal((await s.call(...update("Bakery", { flagged: true }))).change, undefined);
});

test("an undo that cannot reach the old section is not called done", { library }, async (s) => {
  const reply = await s.call(...update("Dentist", { section: "Shortly" }));
  const codeOfUndo = async () => (await s.unchanged(() => undo(s, reply))).failed?.[0].code;
  s.world.edit((state) => state.reminderKit = "crashes_before_save");
  assert.equal(await codeOfUndo(), "unavailable");
  s.world.edit((state) => {
    state.reminderKit = "working";
    state.lists[0].sections = ["Shortly", "Renamed"];
  });
  assert.equal(await codeOfUndo(), "conflict");
  s.world.edit((state) => state.lists[0].sections.push("Eventually"));
  assert.deepEqual([(await undo(s, reply)).done, s.world.reminder("Dentist").section], [1, "Eventually"]);
});

test("a crash of ReminderKit costs a plain write neither the daemon nor its undo", {
  library,
  reminderKit: "crashes_before_save",
}, async (s) => {
  const before = truth(s);
  const reply = await s.call(...update("Laundry", { priority: 1 }));
  assert.ok(isRunning(s.world.pids()[0]));
  await undo(s, reply);
  assert.deepEqual(truth(s), before);
});

test("a plain write starts no process, and its undo still tells an edit from a save that changed nothing", {
  library: { reminders: [{ title: "One", tags: ["old"] }, "Two"] },
}, async (s) => {
  const reply = await s.call("reminders_update_where", { search: "o", set: { priority: 1 }, confirm: true });
  assert.equal(s.world.pids().length, 1);
  s.world.user.edit("One", {});
  s.world.user.flag("Two");
  const { done, failed } = await undo(s, reply);
  assert.deepEqual([done, failed.map(({ id }) => id)], [1, [s.world.reminder("Two").id]]);
});

test("history does not offer to undo into a list that is gone", { library }, async (s) => {
  const reply = await s.call("reminders_delete", { identifier: "Faraway" });
  await s.call("reminders_delete_list", { name: "Other", confirm: true });
  assert.match((await s.all("history"))[1].reason, /list .* has been deleted/);
  assert.equal((await s.unchanged(() => undo(s, reply))).failed[0].code, "conflict");
});

test("a family that has grown is not moved back, but the rest of the change is", { library }, async (s) => {
  const reply = await s.call(...where("move", { destination_list: "Other" }));
  s.world.user.addSubtask("Voyage", "Mine");
  const { done, failed } = await undo(s, reply);
  assert.deepEqual([done, failed.map(({ code }) => code)], [4, ["conflict", "conflict", "conflict"]]);
  s.world.user.remove("Mine");
  assert.deepEqual(await undo(s, reply), { matched: 3, done: 3 });
});

test("a section that a change made stays while it holds another reminder", { library }, async (s) => {
  const made = await s.call("reminders_create", { name: "First", section: "New" });
  s.world.user.section("Laundry", "New");
  assert.deepEqual([(await undo(s, made)).done, s.world.reminder("Laundry").section], [1, "New"]);
});

test("a list that has got a reminder or another name is left", { library }, async (s) => {
  const made = await s.call("reminders_create_list", { name: "Fresh" });
  const filled = await s.call("reminders_create", { name: "Inside", list: "Fresh" });
  const renamed = await s.call("reminders_rename_list", { name: "Fresh", new_name: "Stale" });
  for (const [later, words] of [[renamed, /renamed/], [filled, /got reminders/]]) {
    assert.match((await s.unchanged(() => undo(s, made))).failed[0].message, words);
    await undo(s, later);
  }
  assert.equal((await undo(s, made)).done, 1);
});

test(
  "a reminder that has left Recently Deleted is reported, and nothing is made in its place",
  { library },
  async (s) => {
    const reply = await s.call("reminders_delete", { identifier: "Laundry" });
    s.world.user.emptyRecentlyDeleted();
    assert.match(
      (await s.unchanged(() => undo(s, reply))).failed[0].message,
      /no longer in Recently Deleted/,
    );
  },
);

test(
  "a write that fails after its move is recorded, and so is one whose end is not known",
  { library },
  async (s) => {
    const before = truth(s);
    s.world.edit(({ sources }) => sources[1].withoutPlaces = true);
    const place = { latitude: 1, longitude: 2 };
    const { message } = await s.fails(
      ...update("Laundry", { list: "Other", location_alarm: place }),
      "unsupported",
    );
    await s.call("undo", { change: /the change (\S+)\./.exec(message)[1] });
    assert.deepEqual(truth(s), before);

    s.world.fault("committed", "error");
    await s.fails(...update("Laundry", { priority: 1 }), "outcome_unknown");
    s.world.fault("committed", "error");
    assert.equal((await s.call(...where("update", { set: { priority: 9 } }))).irreversible, true);
    s.world.edit((state) => state.reminderKit = "crashes_after_save");
    assert.equal((await s.call(...update("Faraway", { priority: 1, add_tags: ["x"] }))).irreversible, true);
    const listed = (await s.all("history")).slice(0, 3);
    assert.deepEqual(listed.map(({ outcomeUnknown, undoable }) => [outcomeUnknown, Boolean(undoable)]), [
      [true, false],
      [true, true],
      [true, false],
    ]);
  },
);

test("templates, views and writes that change nothing are not recorded", { library }, async (s) => {
  await s.call("reminders_save_view", { view_name: "mine", list: "Home" });
  await s.call(...update("Voyage", { priority: 1, flagged: true }));
  assert.equal((await s.call("history")).total, 0);
});

test("the deletion of 400 reminders is undone in a handful of requests", {
  isSlow: true,
  library: { reminders: Array.from({ length: 400 }, (_, index) => `Item ${index}`) },
  lagging: true,
  logsRequests: true,
}, async (s) => {
  const reply = await s.call("reminders_delete_where", { search: "Item", confirm: true });
  const earlier = s.world.requests().length;
  assert.deepEqual(await undo(s, reply), { matched: 400, done: 400 });
  assert.equal(s.world.requests().length - earlier, 12);
});

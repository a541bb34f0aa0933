// Conditions on age, sections, the urgent mark and the app's Early Reminder, each with its undo.
import assert from "node:assert/strict";
import { truth, undo } from "../history/reminders_support.ts";
import { ACCOUNTS, test, testOnBoth } from "./support.ts";

const update = (s, identifier, fields) => s.call("reminders_update", { identifier, ...fields });
const get = (s, identifier) => s.call("reminders_get", { identifier });
const changeSection = (s, section, change) =>
  s.call("reminders_update_section", { list: "Home", section, ...change });
const sections = async (s) =>
  (await s.all("reminders_list_lists")).find(({ name }) => name === "Home").sections;

const library = {
  ...ACCOUNTS,
  reminders: [
    { title: "Call", section: "Soon", inDays: 1, at: "15:00" },
    { title: "Paint", section: "Later" },
    { title: "Old", section: "Later", completedDaysAgo: 40, modifiedAt: Date.parse("2020-01-01") },
    { title: "Recent", completedDaysAgo: 2 },
    { title: "Task", list: "Job", inDays: 1 },
  ],
};

async function undoAll(s, replies, before) {
  for (const reply of replies.toReversed()) assert.equal((await undo(s, reply)).failed, undefined);
  assert.deepEqual(truth(s), before);
}

testOnBoth("the bulk tools and views take every condition of a query", { library }, async (s) => {
  const { tools } = await s.client.listTools();
  const takes = (name) =>
    Object.keys(tools.find((tool) => tool.name === `reminders_${name}`).inputSchema.properties);
  for (const name of ["delete_where", "complete_where", "update_where", "move_where", "save_view"]) {
    const lacking = takes("query_where").filter((one) => !takes(name).includes(one));
    assert.deepEqual(lacking, ["sort", "count_only", "limit", "offset"]);
  }
  assert.deepEqual(await s.names("reminders_query_where", { modified_before: "2021-01-01" }), ["Old"]);
  assert.deepEqual(await s.names("reminders_query_where", { completed_before: "2027-01-11" }), ["Old"]);
  await s.call("reminders_save_view", {
    view_name: "Stale",
    completed_before: "a month ago",
    section: "later",
  });
  assert.deepEqual(await s.names("reminders_run_view", { view_name: "Stale" }), ["Old"]);
  assert.equal((await s.call("reminders_complete_where", { section: "Soon" })).matched, 1);
  await s.fails("reminders_delete_completed", { completed_before: "" }, "invalid_argument", /blank/);
  const { done } = await s.call("reminders_delete_completed", {
    completed_before: "a month ago",
    confirm: true,
  });
  assert.deepEqual([done, s.world.reminder("Old"), s.world.reminder("Recent").completed], [
    1,
    undefined,
    true,
  ]);
});

test(
  "a bulk write asks the app for sections where it can tell",
  { library, generation: 27, lagging: true },
  async (s) => {
    s.world.user.section("Paint", "Soon");
    await s.call("reminders_delete_where", { section: "Later", confirm: true });
    assert.deepEqual([s.world.reminder("Paint").section, s.world.reminder("Old")], ["Soon", undefined]);
  },
);

testOnBoth("a section is renamed, left and deleted, which shows at once and is undone", {
  library,
  lagging: true,
}, async (s) => {
  const before = truth(s);
  const replies = [await changeSection(s, "soon", { new_name: " This  week " })];
  assert.deepEqual([await sections(s), (await get(s, "Call")).section], [
    ["This week", "Later"],
    "This week",
  ]);
  replies.push(
    await update(s, "Call", { section: "None" }),
    await changeSection(s, "Later", { delete: true }),
  );
  assert.deepEqual([await sections(s), (await get(s, "Paint")).section], [["This week"], undefined]);
  assert.deepEqual(s.world.state().reminders.map(({ section }) => section), Array(5).fill(undefined));
  assert.deepEqual(replies.map(({ undoEndsWithServer }) => undoEndsWithServer), [true, undefined, true]);
  assert.doesNotMatch(Deno.readTextFileSync(`${s.mac.dataDir}/history.jsonl`), /week|soon|later/i);
  await undoAll(s, replies, before);
  assert.deepEqual([await sections(s), (await get(s, "Old")).section], [["Soon", "Later"], "Later"]);
});

test(
  "the undo of a section keeps later work, and is not offered where it could not be exact",
  { library },
  async (s) => {
    const renamed = await changeSection(s, "Soon", { new_name: "Now" });
    s.world.user.section("Recent", "Soon");
    assert.equal((await s.unchanged(() => undo(s, renamed))).failed[0].code, "conflict");
    assert.equal((await changeSection(s, "Now", { delete: true })).irreversible, true);
    await changeSection(s, "Soon", { delete: true });
    const deleted = await changeSection(s, "Later", { delete: true });
    s.world.user.section("Paint", "Mine");
    await undo(s, deleted);
    assert.deepEqual(["Paint", "Old"].map((title) => s.world.reminder(title).section), ["Mine", "Later"]);
  },
);

test("a bad change of a section has its own error", { library }, (s) =>
  s.unchanged(async () => {
    for (
      const [args, code, words] of [
        [{ new_name: "later" }, "conflict", /another section named "Later"/],
        [{ new_name: "none" }, "invalid_argument", /delete: true/],
        [{ new_name: "" }, "invalid_argument", /either/],
        [{ new_name: "A", delete: true }, "invalid_argument", /either/],
        [{ section: "Never", delete: true }, "not_found", /No section/],
        [{ list: "Job", delete: true }, "unsupported", /iCloud/],
        [{ list: "Fixed", delete: true }, "unsupported", /read-only/],
      ]
    ) await s.fails("reminders_update_section", { list: "Home", section: "Soon", ...args }, code, words);
  }));

testOnBoth("the urgent mark is set, shown and undone", { library, lagging: true }, async (s) => {
  const before = truth(s);
  const replies = [
    await update(s, "Call", { urgent: true }),
    await s.call("reminders_create", { name: "New", urgent: true }),
    await s.call("reminders_update_where", { search: "New", set: { urgent: false }, confirm: true }),
  ];
  assert.deepEqual([s.world.reminder("Call").urgent, (await get(s, "Call")).urgent], [true, true]);
  assert.deepEqual([replies[1].urgent, Boolean(s.world.reminder("New").urgent)], [true, false]);
  await undoAll(s, replies, before);
  const renamed = await update(s, "Call", { name: "Ring" });
  s.world.user.edit("Ring", { urgent: true });
  assert.equal((await undo(s, renamed)).failed[0].code, "conflict");
});

testOnBoth(
  "before macOS 26, urgent is refused along with the rest of the call",
  { library, generation: 15 },
  async (s) => {
    await s.unchanged(async () => {
      await s.fails(
        "reminders_update",
        { identifier: "Call", urgent: true, priority: 1 },
        "unsupported",
        /macOS 26/,
      );
      await s.fails("reminders_create", { name: "New", urgent: true }, "unsupported", /macOS 26/);
      await s.fails(
        "reminders_update_where",
        { set: { urgent: true }, confirm: true },
        "unsupported",
        /macOS 26/,
      );
    });
    assert.equal((await update(s, "Call", { urgent: false, priority: 1 })).warnings, undefined);
  },
);

testOnBoth("a single early reminder is the app's own, and further ones are alarms", {
  library,
  lagging: true,
}, async (s) => {
  const [before, replies] = [truth(s), []];
  for (
    const [fields, shown, own, offsets] of [
      [{ early_reminders: [120] }, [120], [{ unit: 1, count: -2 }], [0]],
      [{ early_reminders: [120, 15] }, [15, 120], [{ unit: 1, count: -2 }], [0, -900]],
      [{ early_reminders: [15], clear_alarms: true }, [15], [{ unit: 0, count: -15 }], [0]],
      [{ due_date: "none" }, undefined, [], []],
    ]
  ) {
    replies.push(await update(s, "Call", fields));
    const { earlyReminders = [], alarms = [] } = s.world.reminder("Call");
    assert.deepEqual(
      [(await get(s, "Call")).earlyReminders, earlyReminders, alarms.map(({ offset }) => offset)],
      [shown, own, offsets],
    );
  }
  replies.push(
    await s.call("reminders_create", { name: "New", due_date: "Friday 9am", early_reminders: [1440] }),
  );
  assert.deepEqual(s.world.reminder("New").earlyReminders, [{ unit: 2, count: -1 }]);
  await undoAll(s, replies, before);
});

for (
  const [mac, lack] of [
    [{ withoutReminderKit: true }, /ReminderKit/],
    [{ reminderKit: "saves_nothing" }, /did not make it/],
    [{ database: "missing" }, /Reminders database/],
  ]
) {
  testOnBoth(
    `an early reminder is an alarm, and says why: ${JSON.stringify(mac)}`,
    { library, ...mac },
    async (s) => {
      const made = await s.call("reminders_create", {
        name: "New",
        due_date: "Friday 9am",
        early_reminders: [15],
      });
      assert.deepEqual([made.earlyReminders, s.world.reminder("New").alarms], [[15], [{ offset: 0 }, {
        offset: -900,
      }]]);
      assert.match(made.warnings.join(), lack);
      if (mac.database) assert.equal((await changeSection(s, "Later", { delete: true })).irreversible, true);
      if (!mac.withoutReminderKit) return;
      await s.fails("reminders_update", { identifier: "Call", urgent: true }, "unsupported", lack);
      await s.fails(
        "reminders_update_section",
        { list: "Home", section: "Soon", delete: true },
        "unsupported",
        lack,
      );
    },
  );
}

testOnBoth("the items of a batch take every field of a new reminder", { library }, async (s) => {
  const before = truth(s);
  const items = [
    {
      name: "Rent",
      list: "Other",
      due_date: "Friday 9am",
      recurrence: "monthly",
      early_reminders: [15],
      subtasks: ["Pay"],
    },
    { name: "Brush", parent: "Paint", location_alarm: { latitude: 1, longitude: 2 }, urgent: true },
  ];
  const reply = await s.call("reminders_create_batch", { list: "Home", items });
  const [rent, brush] = [await get(s, "Rent"), await get(s, "Brush")];
  assert.deepEqual(
    [rent.list, rent.recurrence.frequency, rent.earlyReminders, rent.subtasks[0].name],
    ["Other", "monthly", [15], "Pay"],
  );
  assert.deepEqual([brush.parentId, brush.locationAlarm.latitude, brush.urgent], [
    s.world.reminder("Paint").id,
    1,
    true,
  ]);
  await undoAll(s, [reply], before);
  const nested = [{ name: "Good" }, { name: "Bad", parent: "Paint", subtasks: ["Deep"] }];
  await s.unchanged(() =>
    s.fails(
      "reminders_create_batch",
      { list: "Home", items: nested },
      "invalid_argument",
      /items\[1\].*one level/,
    )
  );
});

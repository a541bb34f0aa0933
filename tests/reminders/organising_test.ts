import assert from "node:assert/strict";
import { sample } from "../support/random.ts";
import { LIBRARY } from "./kit_support.ts";
import { testOnBoth, unrecorded } from "./support.ts";

const library = LIBRARY;
const update = (s, identifier, fields) => s.call("reminders_update", { identifier, ...fields });
const get = (s, identifier) => s.call("reminders_get", { identifier });

const PROJECT = [
  {
    name: "Venue",
    due_date: "Friday 9am",
    section: "Plan",
    tags: ["#party", "Big"],
    subtasks: ["Call", "Visit"],
  },
  { name: "Cake", section: "plan", flagged: true, url: "example.com/cake" },
  { name: "Tidy", section: "After" },
];

for (const database of ["readable", "missing"]) {
  testOnBoth(`a project is made in one call and shows at once (database ${database})`, {
    library,
    database,
    lagging: true,
  }, async (s) => {
    const reply = await s.call("reminders_create_batch", { list: "Other", items: PROJECT });
    const [venue, cake, first, second] = ["Venue", "Cake", "Call", "Visit"].map(s.world.reminder);
    assert.deepEqual([reply.created, reply.warnings, s.mac.runs], [3, undefined, []]);
    assert.deepEqual(reply.results[0], {
      id: venue.id,
      name: "Venue",
      dueDate: "2027-01-15T09:00:00+01:00",
      tags: ["party", "Big"],
      section: "Plan",
      subtasks: [{ id: first.id, name: "Call" }, { id: second.id, name: "Visit" }],
    });
    assert.deepEqual([venue.tags.toSorted(), venue.section, first.parentId], [
      ["Big", "party"],
      "Plan",
      venue.id,
    ]);
    assert.deepEqual([cake.section, cake.flagged, cake.link, cake.notes], [
      "Plan",
      true,
      "https://example.com/cake",
      undefined,
    ]);
    for (const _ of database === "readable" ? ["behind", "caught up"] : ["behind"]) {
      const { tags, section, subtasks } = await get(s, "Venue");
      assert.deepEqual([tags.toSorted(), section, subtasks.length], [["Big", "party"], "Plan", 2]);
      const lists = await s.all("reminders_list_lists");
      assert.deepEqual(lists.find(({ name }) => name === "Other").sections, ["Plan", "After"]);
      s.world.flush();
    }
  });
}

testOnBoth(
  "tags, section and parent are set and changed under one id",
  { library, lagging: true },
  async (s) => {
    const made = await s.call("reminders_create", { name: "New", tags: "a", parent: "away" });
    assert.deepEqual([made.list, made.parentId, made.tags], ["Other", s.world.reminder("Away").id, ["a"]]);
    const freed = await update(s, "New", { parent: "None", add_tags: ["b", "A"], section: " Later " });
    assert.deepEqual([freed.parentId, freed.tags, freed.section], [undefined, ["a", "b"], "Later"]);
    const { link: _, ...read } = await get(s, "New");
    assert.deepEqual(read, unrecorded(freed));
    await update(s, "New", { list: "Home", parent: "Trip", remove_tags: ["#A"], section: "soon" });
    const { id, parentId, tags, section } = s.world.reminder("New");
    assert.deepEqual([id, parentId, tags, section], [made.id, s.world.reminder("Trip").id, ["b"], "Soon"]);
    assert.deepEqual(await s.names("reminders_query_where", { section: "SOON", sort: "name_desc" }), [
      "Trip",
      "New",
    ]);
  },
);

testOnBoth("a section shows while the database lags, until the user picks another", {
  library,
  lagging: true,
}, async (s) => {
  await update(s, "Trip", { section: "Later" });
  assert.equal((await get(s, "Trip")).section, "Later");
  s.world.user.section("Trip", "Never");
  s.world.flush();
  assert.equal((await get(s, "Trip")).section, "Never");
  await update(s, "Trip", { list: "Other", section: "There" });
  assert.equal((await get(s, "Trip")).section, "There");
});

for (const database of ["readable", "missing"]) {
  testOnBoth(
    `what cannot be done is refused with the reason (database ${database})`,
    { library, database },
    (s) =>
      s.unchanged(async () => {
        for (
          const [identifier, fields, code, reason] of [
            ["Plain", { add_tags: ["two words"] }, "invalid_argument", /one word/],
            ["Plain", { add_tags: ["#"] }, "invalid_argument", /one word/],
            ["Plain", { add_tags: ["a"], remove_tags: ["A"] }, "invalid_argument", /both/],
            ["Plain", { parent: "Plain" }, "invalid_argument", /its own parent/],
            ["Plain", { parent: "Pack" }, "invalid_argument", /one level/],
            ["Trip", { parent: "Plain" }, "invalid_argument", /one level/],
            ["Plain", { parent: "Away" }, "invalid_argument", /"Away" is in "Other"/],
            ["Plain", { parent: "Nobody" }, "not_found", /Nobody/],
            ["Trip", { list: "Shared" }, "unsupported", /shared list/],
            ["Locked", { add_tags: ["a"] }, "unsupported", /read-only/],
          ]
        ) await s.fails("reminders_update", { identifier, priority: 1, ...fields }, code, reason);
        await s.fails("reminders_update", { identifier: "Task", add_tags: ["a"] }, "unsupported", /no tags/);
        await s.fails("reminders_update", { identifier: "Plain", section: " " }, "invalid_argument");
        await s.fails("reminders_create", { name: "x", parent: "Pack" }, "invalid_argument", /one level/);
        const items = [{ name: "Good" }, { name: "Bad", tags: ["a b"] }];
        await s.fails(
          "reminders_create_batch",
          { list: "Home", items },
          "invalid_argument",
          /items\[1\]\.tags/,
        );
      }),
  );

  testOnBoth(
    `a family moves under its own ids (database ${database})`,
    { library, database, lagging: true },
    async (s) => {
      s.world.user.addSubtask("Trip", "Late");
      const family = () => ["Trip", "Pack", "Book", "Late"].map(s.world.reminder);
      const kept = () => family().map(({ id, parentId, tags, link }) => [id, parentId, tags, link]);
      const lists = () => [
        ...new Set(family().map(({ listId }) => s.world.state().lists.find(({ id }) => id === listId).title)),
      ];
      const before = kept();
      assert.equal((await update(s, "Trip", { list: "Other" })).list, "Other");
      assert.deepEqual([kept(), lists()], [before, ["Other"]]);
      assert.deepEqual(
        (await get(s, "Trip")).subtasks.map(({ list }) => list),
        ["Other", "Other", "Other"],
      );

      const args = { ids: family().slice(0, 2).map(({ id }) => id), destination_list: "Home" };
      assert.equal((await s.call("reminders_move_where", args)).subtasks, 2);
      const { done, failed } = await s.call("reminders_move_where", { ...args, confirm: true });
      assert.deepEqual([done, failed, kept(), lists()], [2, undefined, before, ["Home"]]);
    },
  );
}

const FAULTS = ["crashes_before_save", "crashes_in_save", "unreachable", "saves_nothing"];
for (
  const fault of sample([{ withoutReminderKit: true }, ...FAULTS.map((reminderKit) => ({ reminderKit }))])
) {
  testOnBoth(`flags, links, moves and deletes do without ReminderKit: ${JSON.stringify(fault)}`, {
    library,
    lagging: true,
    ...fault,
  }, async (s) => {
    const url = "https://example.com/";
    const made = await s.call("reminders_create", { name: "New", flagged: true, url, tags: ["a"] });
    assert.deepEqual([made.flagged, made.body, made.tags], [true, url, undefined]);
    assert.match(made.warnings.join(), /was saved, but setting its tags failed/);
    assert.deepEqual([s.world.reminder("New").flagged, s.world.reminder("New").url], [true, url]);
    await s.unchanged(async () => {
      for (const fields of [{ list: "Other" }, { add_tags: ["a"] }, { section: "B" }]) {
        assert.ok((await s.raw("reminders_update", { identifier: "Trip", ...fields })).isError);
      }
    });
    assert.equal((await update(s, "Plain", { list: "Other" })).list, "Other");
    assert.equal(
      (await s.call("reminders_delete", { identifier: "Trip", confirm: true })).subtasks.length,
      2,
    );
  });
}

testOnBoth("a crash after the save is an unknown outcome, and nothing is made twice", {
  library,
  reminderKit: "crashes_after_save",
}, async (s) => {
  await s.fails("reminders_update", { identifier: "Trip", list: "Other" }, "outcome_unknown");
  assert.equal(s.world.reminder("Pack").listId, s.world.reminder("Away").listId);
  const { warnings } = await s.call("reminders_create_batch", { list: "Home", items: PROJECT });
  assert.match(warnings.join(), /subtasks failed for 1 reminder.*may or may not/);
  assert.equal(s.world.state().reminders.filter(({ title }) => title === "Call").length, 1);
});

testOnBoth(
  "our link follows the url and a move, and the user's is left alone",
  { library, lagging: true },
  async (s) => {
    const [one, two] = ["https://example.com/1", "https://example.com/2"];
    const state = (
      title,
    ) => [s.world.reminder(title).url, s.world.reminder(title).link, s.world.reminder(title).notes];
    await update(s, "Plain", { url: one });
    await update(s, "Plain", { url: two });
    assert.deepEqual(state("Plain"), [two, two, undefined]);
    assert.equal((await update(s, "Plain", { url: "none" })).url, undefined);
    assert.deepEqual(state("Plain"), [undefined, undefined, undefined]);

    const train = s.world.reminder("Book").link;
    assert.match((await update(s, "Book", { url: one })).warnings.join(), /added in Reminders stays/);
    assert.deepEqual(state("Book"), [one, train, one]);
    assert.equal((await update(s, "Book", { url: "none" })).url, train);
    assert.deepEqual(state("Book"), [undefined, train, undefined]);

    for (const name of ["Plain", "Spare"]) await update(s, name, { url: one });
    s.world.flush();
    await update(s, "Plain", { list: "Job" });
    await s.call("reminders_move_where", { search: "Spare", destination_list: "Job", confirm: true });
    assert.deepEqual([state("Plain"), state("Spare")], [[one, undefined, one], [one, undefined, one]]);
  },
);

testOnBoth("monthly rules read back as they were given", { library: {} }, async (s) => {
  const args = (rule) => ({
    name: "Rent",
    due_date: "2027-01-29",
    recurrence: { frequency: "monthly", ...rule },
  });
  for (
    const [rule, next] of [[{ month_days: [29, -1] }, "01-31"], [
      { week_of_month: -1, weekdays: ["friday"] },
      "02-26",
    ]]
  ) {
    const { id, recurrence: { monthDays: _, ...shown } } = await s.call("reminders_create", args(rule));
    assert.deepEqual(shown, { frequency: "monthly", interval: 1, ...rule });
    assert.equal((await s.call("reminders_complete", { identifier: id })).nextDueDate, `2027-${next}`);
  }
  for (
    const rule of [
      { month_days: [32] },
      { week_of_month: 5, weekdays: ["friday"] },
      { week_of_month: 1 },
      { weekdays: ["friday"] },
      { month_days: [1], week_of_month: 1, weekdays: ["friday"] },
      { month_days: [1], frequency: "weekly" },
    ]
  ) await s.fails("reminders_create", args(rule), "invalid_argument", /month/);
  const twoEnds = args({ count: 3, until: "2028-01-01" });
  await s.fails("reminders_create", twoEnds, "invalid_argument", /count.*until/);
  await s.fails(
    "reminders_save_template",
    { template_name: "T", ...twoEnds },
    "invalid_argument",
    /count.*until/,
  );
});

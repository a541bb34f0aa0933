import assert from "node:assert/strict";
import { updateWhere } from "../../lib/reminders/write/update.ts";
import { ACCOUNTS, test, testOnBoth, writeDirectly } from "./support.ts";

const TOOL = "reminders_update_where";
const library = {
  ...ACCOUNTS,
  reminders: [
    { title: "Timed", inDays: -3, at: "14:30" },
    { title: "All day", inDays: -2, tags: ["old"] },
    { title: "Series", inDays: -1, at: "08:00", rule: { frequency: "weekly", interval: 1 } },
    { title: "Today", inDays: 0 },
    { title: "Done", inDays: -5, completedDaysAgo: 1 },
    "Undated",
    { title: "Task", list: "Job" },
    { title: "Locked", list: "Fixed" },
  ],
};
const dueOf = async (s, identifier) => (await s.call("reminders_get", { identifier })).dueDate;

testOnBoth(
  "everything overdue moves to Monday in a preview and one call, each at its time",
  { library },
  async (s) => {
    assert.equal((await s.call("reminders_view", { view: "today" })).overdue, 3);
    const args = { completed: false, due_before: "today", set: { due_date: "Monday" } };
    const { matched, repeating, sample } = await s.unchanged(() => s.call(TOOL, args));
    const expected = ["2027-01-18T14:30:00+01:00", "2027-01-18", "2027-01-18T08:00:00+01:00"];
    assert.deepEqual([matched, repeating, sample.map(({ newDueDate }) => newDueDate)], [3, 1, expected]);
    assert.equal((await s.call(TOOL, { ...args, confirm: true, expect_count: 3 })).done, 3);
    assert.deepEqual(
      await Promise.all(["Timed", "All day", "Series"].map((name) => dueOf(s, name))),
      expected,
    );
    const { overdue, results } = await s.call("reminders_view", { view: "today" });
    assert.deepEqual([overdue, results.map(({ name }) => name)], [0, ["Today"]]);
  },
);

testOnBoth(
  "a shift keeps the time across a clock change, and passes over the undated",
  { library },
  async (s) => {
    const { done, warnings } = await s.call(TOOL, { list: "Home", set: { shift_days: 100 }, confirm: true });
    assert.deepEqual([done, warnings[0]], [5, "Not shifted: 1 reminder without a due date."]);
    assert.deepEqual([await dueOf(s, "Timed"), await dueOf(s, "All day")], [
      "2027-04-20T14:30:00+02:00",
      "2027-04-21",
    ]);
  },
);

testOnBoth(
  "what an account or list cannot take fails alone, or is a warning beside the rest",
  { library },
  async (s) => {
    const set = { add_tags: ["new"], remove_tags: ["old"], section: "Later" };
    const alone = await s.call(TOOL, { set, confirm: true });
    assert.deepEqual([alone.done, alone.failed.map(({ code }) => code)], [6, ["unsupported", "unsupported"]]);
    assert.deepEqual([s.world.reminder("All day").tags, s.world.reminder("Done").section], [
      ["new"],
      "Later",
    ]);
    const beside = await s.call(TOOL, {
      list: "Job",
      set: { add_tags: ["new"], priority: 1 },
      confirm: true,
    });
    assert.deepEqual([beside.done, s.world.reminder("Task").priority], [1, 1]);
    assert.match(beside.warnings[0], /setting its tags failed/);
  },
);

testOnBoth(
  "a bad condition or setting is refused with the reason",
  { library },
  (s) =>
    s.unchanged(async () => {
      for (
        const [args, reason] of [
          [{ search: " " }, /search is blank/],
          [{ list: null }, /list is null/],
          [{ due_before: "soonish" }, /due_before/],
          [{ set: {} }, /set is empty/],
          [{ set: { add_tags: [], shift_days: 0 } }, /blank/],
          [{ set: { due_date: "" } }, /set is empty/],
          [{ set: { due_date: "Monday", shift_days: 1 } }, /not both/],
          [{ set: { due_date: "at 5" }, search: "nothing" }, /set\.due_date/],
          [{ set: { add_tags: ["two words"] } }, /one word/],
        ]
      ) await s.fails(TOOL, { set: { priority: 1 }, confirm: true, ...args }, "invalid_argument", reason);
      await s.fails(TOOL, { set: { priority: 1 }, confirm: true, expect_count: 1 }, "conflict");
    }),
);

testOnBoth(
  "without ReminderKit, dates and flags are still changed",
  { library, withoutReminderKit: true },
  async (s) => {
    const { done } = await s.call(TOOL, {
      search: "day",
      set: { flagged: true, shift_days: -1 },
      confirm: true,
    });
    assert.deepEqual([done, s.world.reminder("Today").flagged, await dueOf(s, "Today")], [
      2,
      true,
      "2027-01-12",
    ]);
  },
);

const many = (length) => ({
  reminders: Array.from({ length }, (_, index) => ({ title: `R${index}`, inDays: 1 })),
});

test(
  "500 reminders take a handful of requests",
  { library: many(500), lagging: true, logsRequests: true },
  async (s) => {
    const set = { shift_days: 1, flagged: true, add_tags: ["late"] };
    assert.equal((await s.call(TOOL, { set, confirm: true })).done, 500);
    assert.deepEqual(s.world.requests(), Array(2).fill(["fetch", "update", "setDetails", "fetch"]).flat());
    assert.ok(
      s.world.state().reminders.every(({ due, flagged, tags }) =>
        due.day === 15 && flagged && tags[0] === "late"
      ),
    );
  },
);

test(
  "a shift that is cut short never invites a second one",
  { library: many(1100), lagging: true },
  async (s) => {
    const progress = () => s.world.state().commits > 0 && s.world.fault("commit", "crash");
    const { reply } = await writeDirectly(
      s.world,
      updateWhere,
      { set: { shift_days: 1 }, confirm: true },
      progress,
    );
    assert.match(reply.warnings.join(), /Do not repeat the filter.*600 remain/);
    assert.doesNotMatch(reply.warnings.join(), /same filter again/);
    const days = new Map(s.world.state().reminders.map(({ id, due }) => [id, due.day]));
    assert.deepEqual([...new Set(reply.remaining.map((id) => days.get(id)))], [14]);
  },
);

test("a reminder whose date is refused does not get its flag either", {
  library: { reminders: ["One"] },
}, async (s) => {
  s.world.edit(({ sources }) => sources[1].withoutPlaces = true);
  s.world.user.edit("One", {
    alarms: [{ place: { latitude: 1, longitude: 2, radius: 50, leaving: false } }],
  });
  const { failed } = await s.call("reminders_update_where", {
    search: "One",
    set: { flagged: true, due_date: "Monday" },
    confirm: true,
  });
  assert.equal(s.world.reminder("One").flagged, undefined);
  assert.match(failed[0].message, /no location alarms/);
});

import assert from "node:assert/strict";
import { test, testOnBoth } from "./support.ts";

const at = (text) => Temporal.ZonedDateTime.from(text);

test(
  "date words that are easy to misread come out right, or are refused",
  { library: {} },
  async (session) => {
    for (
      const [due_date, expected] of [
        ["03.04.2027", "2027-04-03"],
        ["morgen 9:00", "2027-01-14T09:00:00+01:00"],
        ["24.12.", "2027-12-24"],
        ["overmorgen", "2027-01-15"],
        ["2027\u201102\u201101", "2027-02-01"],
        ["vrijdag a.s. om 14:00", "2027-01-15T14:00:00+01:00"],
        ["in twenty minutes", "2027-01-13T10:20:00+01:00"],
        ["Jan 2", "2028-01-02"],
        ["2027-03-01T08:00Z", "2027-03-01T09:00:00+01:00"],
      ]
    ) {
      assert.equal(
        (await session.call("reminders_create", { name: "x", due_date })).dueDate,
        expected,
        due_date,
      );
    }
    for (const due_date of ["tomorrow at 5", "3/4", "Monday to Friday", "tomorrow maybe"]) {
      await session.fails("reminders_create", { name: "x", due_date }, "invalid_argument", /^due_date/);
    }
  },
);

test('in a filter, "Dec 1" does not roll into next year', {
  now: at("2027-12-20T10:00[Europe/Berlin]"),
  library: { reminders: [{ title: "Before", due: "2027-11-30" }, { title: "After", due: "2027-12-02" }] },
}, async ({ call }) => {
  const { dueBefore, sample } = await call("reminders_delete_where", { due_before: "Dec 1" });
  assert.deepEqual([dueBefore, sample.map(({ name }) => name)], ["2027-12-01", ["Before"]]);
});

testOnBoth(
  "a time of day holds across clock changes, in every zone",
  { library: {} },
  async ({ call, clock }) => {
    for (
      const [now, tomorrow] of [
        ["2027-03-27T12:00[Europe/Berlin]", "2027-03-28T09:00:00+02:00"],
        ["2027-11-06T12:00[America/New_York]", "2027-11-07T09:00:00-05:00"],
        ["2027-10-02T12:00[Australia/Lord_Howe]", "2027-10-03T09:00:00+11:00"],
        ["2027-12-31T23:59[Asia/Kathmandu]", "2028-01-01T09:00:00+05:45"],
      ]
    ) {
      clock.now = at(now);
      assert.equal(
        (await call("reminders_create", { name: "x", due_date: "tomorrow 9am" })).dueDate,
        tomorrow,
      );
      const { id } = await call("reminders_create", { name: "x", due_date: "today 9:00" });
      assert.equal(
        (await call("reminders_update", { identifier: id, due_date: "tomorrow" })).dueDate,
        tomorrow,
      );
    }
  },
);

testOnBoth(
  "of an hour that occurs twice, the one that was stored is reported",
  { library: {} },
  async ({ call }) => {
    const asked = ["2027-10-31T02:30:00+02:00", "2027-10-31T02:30:00+01:00"];
    const made = await Promise.all(
      asked.map((due_date) => call("reminders_create", { name: "x", due_date })),
    );
    assert.equal(made[0].dueDate, made[1].dueDate);
    const warned = made.map(({ warnings = [] }) => /a different due date/.test(warnings.join()));
    assert.deepEqual(warned, asked.map((date) => date !== made[0].dueDate));
  },
);

testOnBoth("today is the user's whole day, even one of 25 hours", {
  now: at("2027-10-31T00:10[Europe/Berlin]"),
  library: {
    reminders: [
      { title: "Yesterday", due: "2027-10-30T23:59[Europe/Berlin]" },
      { title: "All day", due: "2027-10-31" },
      { title: "Late", due: "2027-10-31T23:59[Europe/Berlin]" },
      { title: "Next day", due: "2027-11-01" },
    ],
  },
}, async ({ names, clock }) => {
  const views = () =>
    Promise.all(["overdue", "today", "planned"].map((view) => names("reminders_view", { view })));
  assert.deepEqual(await views(), [["Yesterday"], ["All day", "Late"], ["Next day"]]);
  clock.now = clock.now.withTimeZone("America/Los_Angeles");
  assert.deepEqual(await views(), [[], ["Yesterday"], ["All day", "Late", "Next day"]]);
});

test("words that are meant for the past never make a filter reach into the future", {
  library: { reminders: [{ title: "Recent", completedDaysAgo: 3 }, { title: "Old", completedDaysAgo: 60 }] },
}, async ({ call, fails }) => {
  const { completedAfter, results } = await call("reminders_query_where", { completed_after: "Dec 1" });
  assert.deepEqual([completedAfter, results.map(({ name }) => name)], ["2026-12-01", ["Recent"]]);
  await fails("reminders_delete_where", { due_before: "over 30 days" }, "invalid_argument", /due_before/);
});

import assert from "node:assert/strict";
import { test, testOnBoth } from "./support.ts";

const FRIDAY_9 = "2027-01-15T09:00[Europe/Berlin]";
const ms = (text) => Temporal.ZonedDateTime.from(text).epochMilliseconds;
const SHOP = { place: { title: "Shop", latitude: 1.5, longitude: -2.25, radius: 80, leaving: true } };
const RICH = {
  title: "Rich",
  notes: "Some notes",
  url: "https://example.com/a",
  due: "2027-01-15T09:00[America/New_York]",
  priority: 3,
  flagged: true,
  tags: ["kept"],
  section: "Kept",
  alarms: [{ offset: 0 }, { offset: -90 }, { at: ms("2027-01-14T20:00[UTC]") }, SHOP],
  rule: { frequency: "monthly", interval: 1, monthDays: [15, -1], setPositions: [1] },
};

testOnBoth("an update keeps every field, alarm and rule that it does not name", {
  library: { reminders: [RICH] },
}, async ({ call, fails, world }) => {
  for (
    const [fields, changed] of [
      [{ name: "Richer" }, { title: "Richer" }],
      [{ body: "Other notes" }, { notes: "Other notes" }],
      [{ priority: 0 }, { priority: 0 }],
      [{ flagged: false }, { flagged: false }],
      [{ early_reminders: [10] }, { earlyReminders: [{ unit: 0, count: -10 }] }],
      [{ early_reminders: [20] }, { alarms: [...RICH.alarms, { offset: -1200 }] }],
      [{ recurrence: "Daily" }, { rule: { frequency: "daily", interval: 1 } }],
      [{ clear_alarms: true, early_reminders: [5] }, {
        alarms: [{ offset: 0 }],
        earlyReminders: [{ unit: 0, count: -5 }],
      }],
    ]
  ) {
    const [before] = world.state().reminders;
    await call("reminders_update", { identifier: before.id, ...fields });
    const [after] = world.state().reminders;
    assert.deepEqual(after, { ...before, ...changed, modifiedAt: after.modifiedAt });
  }
  await fails("reminders_update", { identifier: "Richer" }, "invalid_argument", /nothing to change/);
});

testOnBoth('"none" clears the url, the rule, and the due date with what depends on it', {
  library: { reminders: [RICH, { ...RICH, title: "Second" }] },
}, async ({ call, world }) => {
  const cleared = await call("reminders_update", {
    identifier: "Rich",
    url: "None",
    recurrence: "none",
  });
  assert.deepEqual([cleared.url, cleared.recurrence], [undefined, undefined]);
  assert.ok(cleared.dueDate);
  const { warnings } = await call("reminders_update", { identifier: "Second", due_date: "none" });
  const { due, start, rule, alarms } = world.reminder("Second");
  assert.deepEqual([due, start, rule, alarms], [undefined, undefined, undefined, RICH.alarms.slice(2)]);
  assert.match(warnings.join(), /count from the due date were removed/);
});

testOnBoth("a bare day keeps the time of day, unless all_day", {
  library: { reminders: [{ title: "Call", due: FRIDAY_9, alarms: [{ offset: 0 }] }] },
}, async ({ call, fails, world }) => {
  const update = async (fields) =>
    (await call("reminders_update", { identifier: "Call", ...fields })).dueDate;
  assert.equal(await update({ due_date: "2027-07-01" }), "2027-07-01T09:00:00+02:00");
  await fails(
    "reminders_update",
    { identifier: "Call", due_date: "15:00", all_day: true },
    "invalid_argument",
  );
  assert.equal(await update({ all_day: true }), "2027-07-01");
  assert.deepEqual(world.reminder("Call").alarms, []);
  assert.equal(await update({ due_date: "2027-07-02 08:00" }), "2027-07-02T08:00:00+02:00");
  assert.deepEqual(world.reminder("Call").alarms, [{ offset: 0 }]);
  assert.equal(await update({ due_date: "2027-07-03", all_day: true }), "2027-07-03");
});

test("an update that does less or more than it seems to ask says so", { library: {} }, async ({ call }) => {
  const recurrence = { frequency: "weekly", until: "2027-02-01", weekdays: ["friday"] };
  for (
    const [fields, expected] of [
      [{ clear_alarms: true }, /alarm at the due time stays/],
      [{ due_date: "1 March" }, /series ends before the new due date/],
      [{ recurrence: { ...recurrence, until: null } }, /replaces the whole.*"until":"2027-02-01T/],
      [{ recurrence: { ...recurrence, weekdays: null } }, /replaces the whole.*"friday"/],
      [{ recurrence: { ...recurrence, interval: 2 } }, /^$/],
      [{ due_date: "1 Feb", all_day: false }, /^It repeats[^]*reminder\.$/],
      [{ clear_alarms: true, all_day: true }, /^It repeats[^]*reminder\.$/],
    ]
  ) {
    const { id } = await call("reminders_create", {
      name: "x",
      due_date: "Friday 9am",
      recurrence,
      early_reminders: [5],
    });
    const { warnings = [] } = await call("reminders_update", { identifier: id, ...fields });
    assert.match(warnings.join(), expected, JSON.stringify(fields));
  }
  const { id } = await call("reminders_create", { name: "x", due_date: "Friday" });
  assert.match(
    (await call("reminders_update", { identifier: id, all_day: false })).warnings[0],
    /is all-day/,
  );
});

testOnBoth("a new location alarm replaces the old one, and says so", {
  library: { reminders: [{ title: "Errand", alarms: [SHOP] }] },
}, async ({ call, world }) => {
  const location_alarm = { latitude: 3, longitude: 4, title: "Bakery" };
  const { warnings } = await call("reminders_update", { identifier: "Errand", location_alarm });
  assert.deepEqual(world.reminder("Errand").alarms.map(({ place }) => place.title), ["Bakery"]);
  assert.match(warnings[0], /replaces/);
});

testOnBoth(
  "a day without a time stays all-day, with no alarm, in every zone",
  { library: {} },
  async (session) => {
    const { call, clock, world } = session;
    const { id } = await call("reminders_create", { name: "Day", due_date: "2026-01-16" });
    assert.deepEqual(world.reminder("Day").due, { year: 2026, month: 1, day: 16 });
    await call("reminders_update", { identifier: id, due_date: "2026-01-17" });
    assert.deepEqual(world.reminder("Day").due, { year: 2026, month: 1, day: 17 });
    assert.equal(world.reminder("Day").alarms, undefined);
    for (const zone of ["Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC"]) {
      clock.now = clock.now.withTimeZone(zone);
      assert.equal((await call("reminders_get", { identifier: id })).dueDate, "2026-01-17");
    }
  },
);

testOnBoth("a due time is saved with its zone, in Gregorian components, whatever the system calendar", {
  now: Temporal.ZonedDateTime.from("2027-07-01T10:00[America/New_York]"),
  env: { LANG: "ja_JP@calendar=japanese", LC_ALL: "ja_JP@calendar=japanese", TZ: "Asia/Tokyo" },
}, async ({ call, world }) => {
  await call("reminders_create", { name: "Timed", due_date: "tomorrow 15:00" });
  const { due, start } = world.reminder("Timed");
  assert.deepEqual(due, {
    year: 2027,
    month: 7,
    day: 2,
    hour: 15,
    minute: 0,
    second: 0,
    zone: "America/New_York",
  });
  assert.deepEqual(start, due);
});

testOnBoth("rescheduling moves the start and the alarm at the due time, and no other", {
  library: { reminders: [{ title: "Move", due: FRIDAY_9, alarms: [{ at: ms(FRIDAY_9) }, SHOP] }] },
}, async ({ call, world }) => {
  await call("reminders_update", { identifier: "Move", due_date: "Thursday" });
  const { due, start, alarms } = world.reminder("Move");
  assert.deepEqual([due.day, due.hour, start], [14, 9, due]);
  assert.deepEqual(alarms, [SHOP, { at: ms("2027-01-14T09:00[Europe/Berlin]") }]);
});

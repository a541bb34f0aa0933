import assert from "node:assert/strict";
import * as fc from "fast-check";
import { runs } from "../support/random.ts";
import { ACCOUNTS, stable, testOnBoth } from "./support.ts";

testOnBoth("create saves every field, and the next read shows the same", {}, async ({ call, world }) => {
  const { warnings, ...made } = await call("reminders_create", {
    name: "Choir",
    body: "Bring the score",
    list: "home",
    due_date: "Friday 7pm",
    priority: 5,
    flagged: true,
    recurrence: { frequency: "weekly", interval: 2, until: "2027-06-30", weekdays: ["Friday", "monday"] },
    early_reminders: [60, 15, 15],
    location_alarm: { latitude: 0, longitude: 4.9 },
  });
  assert.equal(warnings, undefined);
  assert.deepEqual(stable(made), {
    name: "Choir",
    body: "Bring the score",
    list: "Home",
    isCompleted: false,
    dueDate: "2027-01-15T19:00:00+01:00",
    priority: 5,
    flagged: true,
    recurrence: {
      frequency: "weekly",
      interval: 2,
      until: "2027-06-30T23:59:59+02:00",
      weekdays: ["monday", "friday"],
    },
    earlyReminders: [15, 60],
    locationAlarm: { latitude: 0, longitude: 4.9, radius: 100, proximity: "arrive", title: "0, 4.9" },
  });
  const { link: _, ...read } = await call("reminders_get", { identifier: made.id });
  assert.deepEqual(stable(read), stable(made));
  assert.deepEqual(world.reminder("Choir").alarms.slice(0, 3), [{ offset: 0 }, { offset: -3600 }, {
    offset: -900,
  }]);
});

testOnBoth("any text is stored and read back unchanged", { library: {} }, async ({ call, all }) => {
  const text = fc.string({ unit: "binary", maxLength: 30 }).map((middle) => `a${middle}z`);
  const texts = [
    'a\u2028b\u2029c\r\nd\0"\\',
    "💻 日本語",
    ...await fc.sample(text, { seed: 1, numRuns: runs(100) }),
  ];
  const items = texts.map((text) => ({ name: text, body: text }));
  const { ids } = await call("reminders_create_batch", { list: "Reminders", items });
  const stored = new Map((await all("reminders_list")).map(({ id, name, body }) => [id, { name, body }]));
  assert.deepEqual(ids.map((id) => stored.get(id)), items);
  assert.equal((await call("reminders_create", { name: "half \ud83d" })).name, "half \ufffd");
});

testOnBoth(
  "a create that cannot work is refused, and makes nothing",
  { library: ACCOUNTS },
  (session) =>
    session.unchanged(async () => {
      for (
        const [fields, code, pattern] of [
          [{ recurrence: { frequency: "daily" } }, "invalid_argument", /needs a due date/],
          [{ early_reminders: [5] }, "invalid_argument", /Give due_date/],
          [
            { due_date: "today", recurrence: { frequency: "daily", interval: -1 } },
            "invalid_argument",
            /interval/,
          ],
          [
            { due_date: "today", recurrence: { frequency: "daily", weekdays: ["monday"] } },
            "invalid_argument",
            /weekly/,
          ],
          [
            { due_date: "1 May", recurrence: { frequency: "daily", until: "1 Feb" } },
            "invalid_argument",
            /before/,
          ],
          [{ due_date: "soonish" }, "invalid_argument", /due_date/],
          [{ priority: 10 }, "invalid_argument", /priority/],
          [{ url: "not a link" }, "invalid_argument", /url/],
          [{ location_alarm: { latitude: 91, longitude: 0 } }, "invalid_argument", /latitude/],
          [{ list: "Nowhere" }, "not_found", /list/],
          [{ list: "Fixed" }, "unsupported", /read-only/],
          [{ list: "Job", location_alarm: { latitude: 1, longitude: 1 } }, "unsupported", /location alarms/],
        ]
      ) await session.fails("reminders_create", { name: "x", ...fields }, code, pattern);
    }),
);

testOnBoth("an alarm that the account drops is reported", { library: ACCOUNTS }, async ({ call }) => {
  const made = await call("reminders_create", {
    name: "x",
    list: "Job",
    due_date: "15:00",
    early_reminders: [5],
  });
  assert.equal(made.earlyReminders, undefined);
  assert.match(made.warnings[0], /dropped 1 alarm/);
});

testOnBoth("without a default list, create asks for one", {}, async ({ fails, world }) => {
  world.edit((state) => delete state.defaultListId);
  assert.equal(
    (await fails("reminders_create", { name: "x" }, "not_found", /default list/)).candidates.length,
    5,
  );
});

testOnBoth("a batch of 500 is one commit, and one bad item stops all", { library: {} }, async (session) => {
  const { call, fails, world } = session;
  const items = Array.from({ length: 500 }, (_, index) => ({ name: `Item ${index}`, due_date: "tomorrow" }));
  const batch = (items) => ["reminders_create_batch", { list: "Reminders", items }];
  await fails(
    ...batch(items.with(7, { name: "x", due_date: "3/4" })),
    "invalid_argument",
    /^items\[7\]\.due_date/,
  );
  await fails(...batch([...items, { name: "x" }]), "invalid_argument", /limit is 500/);
  world.fault("commit", "error");
  await fails(...batch(items), "unavailable", /Nothing was changed/);
  assert.deepEqual(world.state().reminders, []);
  const { created, ids } = await call(...batch(items));
  assert.deepEqual([created, world.state().commits], [500, 1]);
  assert.equal(world.reminder("Item 499").id, ids[499]);
  world.fault("committed", "error");
  await fails(...batch(items.slice(0, 2)), "outcome_unknown");
});

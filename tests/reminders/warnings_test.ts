import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { test } from "./support.ts";

const daily = { frequency: "daily", interval: 1 };
const said = (reply) => reply.warnings?.join(" ") ?? "";
const night = (title, day, more) => ({ title, due: `${day}T02:30[Europe/Berlin]`, ...more });

test("a time that a clock change skips or repeats is never set unannounced", {
  library: {
    reminders: [
      night("Once", "2027-01-20"),
      night("Spring", "2027-03-27", { rule: daily }),
      night("Autumn", "2027-10-30", { rule: daily }),
    ],
  },
}, async ({ call, fails }) => {
  const move = async (due_date) => said(await call("reminders_update", { identifier: "Once", due_date }));
  assert.equal(await move("2027-03-27"), "");
  assert.match(await move("2027-10-31"), /02:30 .* twice/);
  assert.match(await move("2027-03-28"), /02:30 .* does not exist/);
  assert.match(said(await call("reminders_complete", { identifier: "Spring" })), /does not exist/);
  assert.match(said(await call("reminders_complete_where", { search: "Autumn", confirm: true })), /twice/);
  const typed = { name: "x", due_date: "2027-03-28 02:30" };
  await fails("reminders_create", typed, "invalid_argument", /does not exist/);
  await fails(
    "reminders_create_batch",
    { list: "Reminders", items: [typed] },
    "invalid_argument",
    /not exist/,
  );
  await fails("reminders_save_template", { template_name: "T", ...typed }, "invalid_argument", /not exist/);
});

test("reopening a completed occurrence, or rescheduling one, says what becomes of the series", {
  library: {
    reminders: [{ title: "Bins", inDays: 1, rule: daily }, { title: "Plain", completedDaysAgo: 1 }],
  },
}, async ({ call, world }) => {
  const series = world.reminder("Bins").id;
  await call("reminders_complete", { identifier: series });
  const copy = world.state().reminders.find(({ title, completed }) => title === "Bins" && completed).id;
  const reopen = async (identifier) =>
    said(await call("reminders_complete", { identifier, completed: false }));
  for (const identifier of ["Bins", copy]) {
    assert.match(await reopen(identifier), new RegExp(`duplicate.*${series}`));
    await call("reminders_complete", { identifier: copy });
  }
  assert.match(await reopen(series), /nothing changed/);
  assert.equal(await reopen("Plain"), "");
  for (const confirm of [false, true]) {
    const all = { search: "Bins", completed: true, set_completed: false, confirm };
    assert.match(said(await call("reminders_complete_where", all)), /duplicate/);
  }
  assert.match(
    said(await call("reminders_update", { identifier: series, due_date: "Feb 2" })),
    /whole series/,
  );
  assert.equal(said(await call("reminders_update", { identifier: series, priority: 1 })), "");
});

test("an implausible year gets a warning wherever a date is saved", { library: {} }, async ({ call }) => {
  const until = { due_date: "tomorrow", recurrence: { frequency: "daily", until: "2569-02-17" } };
  for (const fields of [{ due_date: "2569-02-17" }, until]) {
    const made = await call("reminders_create", { name: "x", ...fields });
    const replies = [
      made,
      await call("reminders_update", { identifier: made.id, ...fields }),
      await call("reminders_save_template", { template_name: "T", name: "x", ...fields }),
      await call("reminders_create_from_template", { template_name: "T" }),
    ];
    for (const reply of replies) assert.match(said(reply), /year 2569/);
  }
  const items = Array(500).fill({ name: "x", due_date: "2569-02-17" });
  const batch = await call("reminders_create_batch", { list: "Reminders", items });
  assert.deepEqual([batch.ids.length, batch.warnings.at(-1)], [500, "Not shown: 480 more warnings."]);
  assert.match(batch.warnings[2], /^items\[1\]\.due_date .* 2569/);
});

test("clearing a url gives no warning", { library: {} }, async ({ call }) => {
  for (const url of ["none", ""]) {
    const { id } = await call("reminders_create", { name: "x", url: "https://example.com" });
    const replies = [
      await call("reminders_update", { identifier: id, url }),
      await call("reminders_create", { name: "x", url }),
      await call("reminders_create_batch", { list: "Reminders", items: [{ name: "x", url }] }),
    ];
    assert.deepEqual(replies.map(({ warnings }) => warnings), [undefined, undefined, undefined]);
  }
});

test("a location alarm at 0, 0 does not replace a real one", { library: {} }, async ({ call }) => {
  const made = await call("reminders_create", { name: "x", location_alarm: { latitude: 52, longitude: 0 } });
  const location_alarm = { latitude: 0, longitude: 0, radius: 100, proximity: "arrive" };
  const reply = await call("reminders_update", { identifier: "x", priority: 1, location_alarm });
  assert.deepEqual([reply.locationAlarm.latitude, reply.locationAlarm], [52, made.locationAlarm]);
  assert.match(said(reply), /ignored/);
});

test("a template is blamed for its own faults, and not for an override's", { library: {} }, async (s) => {
  const use = (template_name, more) => ["reminders_create_from_template", { template_name, ...more }];
  await s.call("reminders_save_template", { template_name: "Good", name: "x", list: "Reminders" });
  for (const bad of [{ due_date: "at 5" }, { url: "no link" }, { early_reminders: [5] }]) {
    await s.fails(...use("Good", bad), "invalid_argument", /^(?!The template)/);
  }
  await s.fails(...use("Good", { list: "Nowhere" }), "not_found", /^No list/);
  await s.call("reminders_save_template", { template_name: "Lost", name: "x", list: "Nowhere" });
  await s.fails(...use("Lost", { priority: 1 }), "not_found", /^The template "Lost"/);
  await s.call("reminders_save_template", { template_name: "Dateless", name: "x", early_reminders: [5] });
  await s.fails(...use("Dateless", { priority: 1 }), "invalid_argument", /^The template "Dateless"/);
});

test("a section of a reminder's former list is not shown", {
  library: {
    lists: ["Old", "New"],
    reminders: ["Left", "Leaving", "Stays"].map((title) => ({ title, section: "Soon" })),
  },
  lagging: true,
}, async ({ all, world }) => {
  world.edit(({ lists, reminders }) => reminders[0].listId = reminders[1].listId = lists[1].id);
  using db = new DatabaseSync(world.livePath);
  db.exec("UPDATE ZREMCDREMINDER SET ZLIST = 2 WHERE ZTITLE = 'Left'");
  const shown = await all("reminders_list", { sort: "name_asc" });
  assert.deepEqual(shown.map(({ section }) => section), [undefined, undefined, "Soon"]);
});

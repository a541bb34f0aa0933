import assert from "node:assert/strict";
import { ACCOUNTS, EXCHANGE, test, testOnBoth } from "./support.ts";

testOnBoth("a move is whole and gives any new id, or changes nothing and gives the reason", {
  library: {
    ...ACCOUNTS,
    reminders: ["Parent", { title: "Child", parent: "Parent" }, { title: "Plain", section: "A" }],
  },
}, async ({ call, fails, unchanged, world }) => {
  await unchanged(async () => {
    await fails(
      "reminders_update",
      { identifier: "Parent", list: "Shared", name: "x" },
      "unsupported",
      /subtasks/,
    );
    await fails("reminders_update", { identifier: "Plain", list: "Shared" }, "unsupported", /shared list/);
    await fails("reminders_update", { identifier: "Plain", list: "Fixed" }, "unsupported", /read-only/);
    await fails(
      "reminders_update",
      { identifier: "Plain", list: "Other", due_date: "at 5" },
      "invalid_argument",
    );
  });
  const { id } = world.reminder("Plain");
  const moved = await call("reminders_update", { identifier: id, list: "Other" });
  assert.deepEqual([moved.id, moved.list], [id, "Other"]);
  assert.equal((await call("reminders_get", { identifier: id })).section, undefined);
  const copied = await call("reminders_update", { identifier: id, list: "Job", priority: 1 });
  assert.deepEqual([copied.id, copied.priority], [world.reminder("Plain").id, 1]);
  assert.notEqual(copied.id, id);
  assert.match(
    (await call("reminders_update", { identifier: "Child", list: "Other" })).warnings[0],
    /no longer/,
  );
  const location_alarm = { latitude: 1, longitude: 1 };
  await fails(
    "reminders_update",
    { identifier: "Child", list: "Job", location_alarm },
    "unsupported",
    /was moved/,
  );
});

testOnBoth("a move to another account never drops a flag, a tag or the app's link", {
  library: {
    ...ACCOUNTS,
    reminders: [
      { title: "Flag", flagged: true },
      { title: "Tags", tags: ["kept"] },
      { title: "Link", link: "https://example.com" },
      "Plain",
    ],
  },
}, async ({ call, fails, names, unchanged, world }) => {
  const all = { list: "Home", destination_list: "Job" };
  await unchanged(async () => {
    for (const identifier of ["Flag", "Tags", "Link"]) {
      const naming = new RegExp(`lose its ${identifier}`, "i");
      await fails("reminders_update", { identifier, list: "Job", priority: 1 }, "would_lose_content", naming);
    }
    assert.match((await call("reminders_move_where", all)).warnings[0], /^Not moved: 3 reminders/);
  });
  const { done, failed } = await call("reminders_move_where", { ...all, confirm: true });
  assert.deepEqual([done, failed.map(({ code }) => code)], [1, Array(3).fill("would_lose_content")]);
  assert.deepEqual(await names("reminders_list", { list: "Job" }), ["Plain"]);

  assert.deepEqual((await call("reminders_update", { identifier: "Tags", list: "Other" })).tags, ["kept"]);
  const moved = await call("reminders_update", { identifier: "Flag", list: "Job", flagged: true });
  assert.deepEqual([moved.list, world.reminder("Flag").flagged], ["Job", true]);
});

test("the preview of a move to another account says when it cannot be told what would be lost", {
  library: { ...ACCOUNTS, reminders: ["Plain"] },
  database: "missing",
  withoutReminderKit: true,
}, async ({ call }) => {
  const warnings = async (destination_list) =>
    (await call("reminders_move_where", { list: "Home", destination_list })).warnings.join();
  assert.match(await warnings("Job"), /Not moved: 1 reminder.*not known/);
  assert.doesNotMatch(await warnings("Other"), /Not moved/);
});

const COPYING = {
  sources: [
    EXCHANGE,
    { id: "namesake", title: "iCloud" },
    { id: "dav", title: "Club", kind: "caldav" },
    { id: "renamed", title: "Private", kind: "icloud" },
  ],
  lists: [
    "Home",
    ...Object.entries({ Job: "exchange", Twin: "namesake", A: "dav", B: "dav", C: "renamed", D: "renamed" })
      .map(([title, sourceId]) => ({ title, sourceId })),
  ],
  reminders: [
    "Parent",
    { title: "Child", parent: "Parent", completedDaysAgo: 1 },
    "Plain",
    "Loose",
    { title: "Club parent", list: "A" },
    { title: "Club child", list: "A", parent: "Club parent" },
    { title: "Tagged", list: "C", tags: ["kept"] },
    { title: "Task", list: "Job" },
    { title: "Other task", list: "Job" },
  ],
};

function refusesMove({ call, fails, unchanged, world }, title, list, cause) {
  const { id } = world.reminder(title);
  return unchanged(async () => {
    await fails("reminders_update", { identifier: id, list }, "would_lose_content", cause);
    const bulk = await call("reminders_move_where", { ids: [id], destination_list: list, confirm: true });
    assert.deepEqual([bulk.done, bulk.failed[0].code], [0, "would_lose_content"]);
  });
}

testOnBoth("a move that copies never deletes subtasks", { library: COPYING }, async (s) => {
  await refusesMove(s, "Parent", "Job", /1 subtask/);
  await refusesMove(s, "Parent", "Twin", /1 subtask/);
  await refusesMove(s, "Club parent", "B", /1 subtask/);
  assert.deepEqual((await s.call("reminders_update", { identifier: "Tagged", list: "D" })).tags, ["kept"]);
});

test("where subtasks cannot be read, only an account without any lets a reminder leave", {
  library: COPYING,
  database: "missing",
}, async (s) => {
  await refusesMove(s, "Parent", "Job", /is not known.*no Reminders database/);
  assert.equal((await s.call("reminders_update", { identifier: "Task", list: "Twin" })).list, "Twin");
});

test("a subtask or tag that the database does not show yet stops a copy", {
  library: COPYING,
  lagging: true,
}, async (s) => {
  const named = (state, name) => state.reminders.find(({ title }) => title === name);
  const edits = [
    (state) => Object.assign(named(state, "Plain"), { tags: ["new"], modifiedAt: Date.now() }),
    (state) =>
      Object.assign(named(state, "Loose"), { parentId: named(state, "Plain").id, modifiedAt: Date.now() }),
    (state) =>
      state.reminders.push({ ...named(state, "Child"), id: "NEW", parentId: named(state, "Plain").id }),
  ];
  const { reminders } = s.world.state();
  for (const edit of edits) {
    s.world.edit(edit);
    await refusesMove(s, "Plain", "Job", /not caught up|1 subtask/);
    s.world.edit((state) => state.reminders = reminders);
  }
  await s.call("reminders_create", { name: "Fresh" });
  assert.equal((await s.call("reminders_update", { identifier: "Fresh", list: "Job" })).list, "Job");
});

import assert from "node:assert/strict";
import { EXCHANGE, test, testOnBoth, unrecorded } from "./support.ts";

const titles = (world) => world.state().reminders.map(({ title }) => title).sort();
const many = (count) => ({
  lists: ["A", "B"],
  reminders: Array.from({ length: count }, (_, i) => `Item ${i}`),
});
const FAMILIES = {
  sources: [EXCHANGE],
  lists: ["Home", "Other", { title: "Job", sourceId: "exchange" }, { title: "Fixed", readOnly: true }],
  reminders: [
    { title: "Busy parent", completedDaysAgo: 1 },
    { title: "Open child", parent: "Busy parent" },
    { title: "Done parent", completedDaysAgo: 1 },
    { title: "Done child", parent: "Done parent", completedDaysAgo: 1 },
    "Single",
    { title: "Elsewhere", list: "Other", completedDaysAgo: 1 },
    { title: "Stuck", list: "Fixed", completedDaysAgo: 1 },
  ],
};

testOnBoth(
  "a bulk write changes nothing without confirm, or when the match has changed",
  {},
  (session) =>
    session.unchanged(async () => {
      for (
        const [tool, more] of [
          ["reminders_delete_where", {}],
          ["reminders_complete_where", {}],
          ["reminders_move_where", { destination_list: "Work" }],
        ]
      ) {
        const filter = { tag: "errands", ...more };
        const { confirmed, matched, sample } = await session.call(tool, filter);
        assert.deepEqual([confirmed, matched, sample[0].name], [false, 2, "Return the library books"]);
        await session.fails(tool, { ...filter, confirm: true, expect_count: 3 }, "conflict");
      }
    }),
);

test(
  "a filter never widens: no, blank, null, unknown and unreadable conditions are refused",
  {},
  (session) =>
    session.unchanged(async () => {
      for (
        const filter of [{}, { search: " " }, { list: "" }, { ids: [] }, { list: "Home", tag: null }, {
          colour: "red",
        }, {
          list: "Home",
          due_before: "whenever",
        }]
      ) await session.fails("reminders_delete_where", { ...filter, confirm: true }, "invalid_argument");
      await session.fails("reminders_delete_where", { list: "Nowhere", confirm: true }, "not_found");
      await session.fails("reminders_delete_completed", { list: null, confirm: true }, "invalid_argument");
      await session.fails("reminders_complete_where", { flagged: null, confirm: true }, "invalid_argument");
    }),
);

testOnBoth("a delete counts the subtasks that go with it, and reports what would not go", {
  library: FAMILIES,
}, async ({ call, world }) => {
  const preview = await call("reminders_delete_where", { completed: true });
  assert.deepEqual([preview.matched, preview.subtasks], [5, 1]);
  const { done, failed } = await call("reminders_delete_where", {
    completed: true,
    confirm: true,
    expect_count: 5,
  });
  assert.deepEqual([done, failed.map(({ id, code }) => [id, code])], [4, [[
    world.reminder("Stuck").id,
    "unsupported",
  ]]]);
  assert.deepEqual(titles(world), ["Single", "Stuck"]);
});

testOnBoth("delete_completed spares a parent with an open subtask, and always needs confirm", {
  library: FAMILIES,
}, async ({ call, unchanged, world }) => {
  assert.equal((await unchanged(() => call("reminders_delete_completed"))).matched, 4);
  await unchanged(() => call("reminders_delete_completed", { list: "Home" }));
  const { done, warnings } = await call("reminders_delete_completed", { list: "Home", confirm: true });
  assert.deepEqual([done, warnings], [2, ["Kept: 1 completed reminder with an open subtask."]]);
  assert.deepEqual(titles(world), ["Busy parent", "Elsewhere", "Open child", "Single", "Stuck"]);
});

testOnBoth("delete_completed keeps whatever may have an open subtask, where parents cannot be read", {
  library: FAMILIES,
  database: "missing",
  withoutReminderKit: true,
}, async ({ call, unchanged }) => {
  const { done, warnings } = await unchanged(() =>
    call("reminders_delete_completed", { list: "Home", confirm: true })
  );
  assert.equal(done, 0);
  assert.match(warnings[0], /^Kept: 3 completed reminders that may have an open subtask/);
});

testOnBoth(
  "complete_where leaves out those already in that state, and advances a series once",
  {},
  async (s) => {
    const complete = (filter) => s.call("reminders_complete_where", { ...filter, confirm: true });
    const { completedAt } = s.world.reminder("Oat milk");
    assert.deepEqual(unrecorded(await complete({ list: "Groceries" })), {
      confirmed: true,
      matched: 3,
      done: 3,
    });
    assert.equal(s.world.reminder("Oat milk").completedAt, completedAt);
    assert.equal((await complete({ list: "Groceries", set_completed: false })).done, 4);
    assert.match((await complete({ search: "plants" })).warnings[0], /1 repeating reminder/);
    assert.equal((await s.call("reminders_get", { identifier: "Water the plants" })).dueDate, "2027-01-16");
  },
);

testOnBoth(
  "move_where keeps a family together, and gives new ids",
  { library: FAMILIES },
  async (session) => {
    const { call, fails, names, world } = session;
    await fails("reminders_move_where", { list: "Home", destination_list: "Fixed" }, "unsupported");
    const { id } = world.reminder("Single");
    const moved = await call("reminders_move_where", {
      list: "Home",
      destination_list: "Job",
      confirm: true,
    });
    assert.deepEqual([moved.matched, moved.done, moved.failed.length], [5, 1, 4]);
    assert.deepEqual(moved.newIds, { [id]: world.reminder("Single").id });
    assert.equal(world.reminder("Open child").parentId, world.reminder("Busy parent").id);
    assert.deepEqual(await names("reminders_list", { list: "Job" }), ["Single"]);
    const preview = await call("reminders_move_where", { search: "Open child", destination_list: "Other" });
    assert.match(preview.warnings[0], /takes 1 subtask away/);
  },
);

testOnBoth("a bulk write reports progress, and after a crash says what is unknown and what remains", {
  library: many(160),
}, async ({ call, world }) => {
  const remove = (filter, options) => call("reminders_delete_where", { ...filter, confirm: true }, options);
  const progress = [];
  const onprogress = ({ progress: done }) => progress.push(done) === 1 && world.fault("commit", "crash");
  const reply = await remove({ list: "A" }, { onprogress });
  assert.equal(progress[0], 50);
  assert.equal(reply.failed[0].code, "outcome_unknown");
  assert.equal(world.state().reminders.length, 160 - reply.done);
  assert.equal(reply.remaining.length, 160 - reply.done - 50);
  assert.equal((await remove({ ids: reply.remaining })).done, reply.remaining.length);
  assert.equal(world.state().reminders.length, 50);
});

test("a cancelled bulk write stops between two steps", { library: many(400) }, async ({ call, world }) => {
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
  await assert.rejects(call("reminders_delete_where", { list: "A", confirm: true }, options));
  // Writes are queued, so this one ends after it.
  await call("reminders_create", { name: "After", list: "B" });
  assert.ok([351, 301].includes(world.state().reminders.length));
});

test("a bulk delete knows of a subtask that the database does not show yet", {
  library: { lists: ["Home"], reminders: [{ title: "Done", completedDaysAgo: 1 }, "Open"] },
  lagging: true,
}, async (s) => {
  s.world.user.edit("Open", { parentId: s.world.reminder("Done").id });
  assert.equal((await s.call("reminders_delete_where", { search: "Done" })).subtasks, 1);
  const { warnings } = await s.unchanged(() => s.call("reminders_delete_completed", { list: "Home" }));
  assert.match(warnings.join(), /Kept: 1 completed reminder/);
});

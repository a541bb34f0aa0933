import assert from "node:assert/strict";
import { testOnBoth } from "./support.ts";

testOnBoth("completing a repeating reminder succeeds, names the next date, and advances once", {
  library: {
    reminders: [{ title: "Daily", due: "2027-01-13", rule: { frequency: "daily", interval: 1, count: 2 } }],
  },
}, async ({ call, names }) => {
  const first = await call("reminders_complete", { identifier: "Daily" });
  assert.deepEqual([first.isCompleted, first.dueDate, first.nextDueDate], [true, "2027-01-13", "2027-01-14"]);
  assert.equal((await call("reminders_get", { identifier: "Daily" })).dueDate, "2027-01-14");
  const last = await call("reminders_complete", { identifier: "Daily" });
  assert.deepEqual([last.id, last.isCompleted, last.nextDueDate], [first.id, true, undefined]);
  assert.deepEqual(await names("reminders_list"), []);
});

testOnBoth("by name, completing prefers the open one, reopening the completed one, and deleting neither", {
  library: { reminders: [{ title: "Twin", completedDaysAgo: 3 }, "Twin"] },
}, async ({ call, fails, unchanged, world }) => {
  const [done, open] = world.state().reminders.map(({ id }) => id);
  await unchanged(async () => {
    assert.equal((await call("reminders_get", { identifier: "twin" })).id, open);
    assert.equal((await fails("reminders_delete", { identifier: "Twin" }, "ambiguous")).candidates.length, 2);
    assert.equal(
      (await call("reminders_complete", { identifier: done })).completionDate,
      "2027-01-10T10:00:00+01:00",
    );
  });
  const reopened = await call("reminders_complete", { identifier: "Twin", completed: false });
  assert.deepEqual([reopened.id, reopened.isCompleted, reopened.completionDate], [done, false, undefined]);
  await fails("reminders_complete", { identifier: "Twin" }, "ambiguous");
});

testOnBoth("delete returns the reminder as it was, with the subtasks that went too", {}, async (session) => {
  const gone = await session.call("reminders_delete", { identifier: "Pack for Porto" });
  assert.deepEqual([gone.subtasks.length, gone.warnings], [3, ["Also deleted: its 3 subtasks."]]);
  assert.equal(session.world.state().reminders.length, 16);
  await session.fails("reminders_delete", { identifier: gone.id }, "not_found");
});

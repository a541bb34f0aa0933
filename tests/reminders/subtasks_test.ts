import assert from "node:assert/strict";
import { ACCOUNTS, testOnBoth, unrecorded } from "./support.ts";

testOnBoth(
  "a subtask is a real one, made by a daemon that is gone afterwards",
  { lagging: true },
  async (session) => {
    const { call, fails, world } = session;
    const made = await call("reminders_add_subtask", { parent: "Call the dentist", name: "Find the card" });
    const parent = await call("reminders_get", { identifier: "Call the dentist" });
    assert.deepEqual(parent.subtasks, [unrecorded(made)]);
    assert.deepEqual([made.parentId, world.reminder("Find the card").parentId], [parent.id, parent.id]);
    assert.equal(world.pids().length, 2);
    assert.throws(() => Deno.kill(world.pids()[1], 0));
    await fails(
      "reminders_add_subtask",
      { parent: made.id, name: "Deeper" },
      "invalid_argument",
      /cannot have subtasks/,
    );
    world.fault("committed", "crash");
    await fails("reminders_add_subtask", { parent: parent.id, name: "Crash" }, "outcome_unknown");
    assert.equal(world.state().reminders.filter(({ title }) => title === "Crash").length, 1);
  },
);

testOnBoth(
  "an account without subtasks gets no imitation",
  {
    library: { ...ACCOUNTS, reminders: [{ title: "Task", list: "Job" }] },
  },
  ({ fails, unchanged }) =>
    unchanged(() => fails("reminders_add_subtask", { parent: "Task", name: "x" }, "unsupported")),
);

testOnBoth(
  "without ReminderKit, a subtask is unsupported and nothing is made",
  { withoutReminderKit: true },
  ({ fails, unchanged }) =>
    unchanged(() =>
      fails("reminders_add_subtask", { parent: "Lemons", name: "x" }, "unsupported", /ReminderKit/)
    ),
);

testOnBoth("a subtask is completed only under its own parent", {}, async ({ call, fails, world }) => {
  const complete = (
    subtask,
    completed,
  ) => ["reminders_complete_subtask", { parent: "Pack for Porto", subtask, completed }];
  assert.equal((await call(...complete("walking shoes"))).isCompleted, true);
  assert.equal((await call(...complete(world.reminder("Print the tickets").id, false))).isCompleted, false);
  assert.equal(world.reminder("Walking shoes").completed, true);
  await fails(...complete(world.reminder("Lemons").id), "not_found", /subtask of "Pack for Porto"/);
});

import assert from "node:assert/strict";
import { startCall } from "../../lib/common/call.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { swiftProbe } from "../simulated_mac/reminders/swift_daemon.ts";
import { tempDir } from "../support/temp.ts";
import { codes, kitTest, LIBRARY } from "./kit_support.ts";
import { NOW, swiftTest } from "./support.ts";

/** Each kind of write, with a selector and a capability that it needs. "Spare" must have been deleted. */
const writes = (ids) => [
  ["setDetails", { id: ids.Plain, flagged: true }, "setFlagged:", "flags"],
  ["setDetails", { id: ids.Plain, flagged: true, addTags: ["a"] }, "addHashtagWithType:name:", "tags"],
  ["setDetails", { id: ids.Trip, removeTags: ["Travel"] }, "removeHashtag:", "tags"],
  ["setDetails", { id: ids.Plain, link: "https://example.com" }, "urlAttachments", "links"],
  [
    "setDetails",
    { id: ids.Plain, section: "New" },
    "setUnsavedMembershipsOfRemindersInSections:",
    "sections",
  ],
  ["addSubtasks", { parentId: ids.Plain, title: "x" }, "subtaskContext", "subtasks"],
  ["nest", { id: ids.Plain, parentId: ids.Trip }, "addReminderChangeItem:", "subtasks"],
  [
    "moveFamily",
    { id: ids.Trip, listId: ids.Other },
    "fetchRemindersWithParentReminderIDs:error:",
    "subtasks",
  ],
  ["restore", { id: ids.Spare, listId: ids.Home }, "undeleteReminderWithID:usingUndo:", "restore"],
];

kitTest("a write is unsupported without ReminderKit, its selector or its capability", {}, async (s) => {
  s.world.user.remove("Spare");
  for (const [op, edit, selector, capability] of writes(s.ids)) {
    for (
      const [lack, words] of [
        [{ withoutReminderKit: true }, /cannot be loaded/],
        [{ withoutSelectors: [selector] }, new RegExp(`has no ${selector} on this`)],
        [{ withoutCapabilities: [capability] }, /account of this list has no/],
      ]
    ) {
      const whole = { withoutReminderKit: false, withoutSelectors: [], withoutCapabilities: [] };
      s.world.edit((state) => Object.assign(state, whole, lack));
      await s.refuses(op, [edit, "unsupported", words]);
    }
  }
});

for (
  const lack of [{ withoutCapabilities: ["restore"] }, {
    withoutSelectors: ["undeleteReminderWithID:usingUndo:"],
  }]
) {
  kitTest(`a list tells beforehand that nothing can be restored (${Object.keys(lack)})`, lack, async (s) => {
    const { lists: [{ can }] } = await s.kit.inspect({ ids: [s.ids.Plain] }, s.call);
    assert.deepEqual([can.restore, can.flags], [false, true]);
  });
}

kitTest(
  "macOS 13 has no sections, and still takes a flag",
  { generation: 13 },
  async ({ kit, ids, call }) => {
    const results = await kit.setDetails(
      [{ id: ids.Plain, section: "A" }, { id: ids.Plain, flagged: true }],
      call,
    );
    assert.deepEqual([codes(results), results[1].after.section], [["unsupported", "ok"], undefined]);
  },
);

kitTest("a crash before the save is told from one during or after it", {}, async (s) => {
  const edit = { id: s.ids.Plain, flagged: true };
  const plan = (fault) => s.world.edit((state) => state.reminderKit = fault);
  plan("crashes_before_save");
  await s.refuses("setDetails", [edit, "unavailable", /before it saved/]);
  await assert.rejects(s.kit.inspect({ ids: [edit.id] }, s.call), { code: "unavailable" });
  plan("crashes_in_save");
  await s.refuses("setDetails", [edit, "outcome_unknown", /ended/]);
  plan("crashes_after_save");
  assert.deepEqual(codes(await s.kit.setDetails([edit], s.call)), ["outcome_unknown"]);
  assert.equal(s.world.reminder("Plain").flagged, true);
});

kitTest(
  "a failed fetch is never taken for a reminder that is gone",
  { reminderKit: "unreachable" },
  async (s) => {
    await assert.rejects(s.kit.inspect({ ids: [s.ids.Plain] }, s.call), {
      code: "unavailable",
      message: /4097/,
    });
    await s.refuses("nest", [{ id: s.ids.Pack }, "unavailable", /4097/]);
  },
);

kitTest(
  "a save that reports success and does nothing is no success",
  { reminderKit: "saves_nothing" },
  async (s) => {
    s.world.user.remove("Spare");
    for (const [op, edit] of writes(s.ids)) {
      const makesSomething = ["addSubtasks", "restore"].includes(op) || edit.section;
      const [{ error }] = await s.kit[op]([edit], s.call);
      assert.match(error.code, makesSomething ? /unsupported|outcome_unknown/ : /unsupported/, op);
    }
  },
);

kitTest("a save that deletes what it touched is found out", { reminderKit: "deletes" }, async (s) => {
  const [{ error }] = await s.kit.nest([{ id: s.ids.Pack }], s.call);
  assert.equal(error.code, "outcome_unknown");
  assert.match(error.message, new RegExp(`${s.ids.Pack} is not there`));
});

kitTest("an error from a save claims that nothing changed only if that is so", {}, async (s) => {
  const edit = { parentId: s.ids.Plain, title: "Once" };
  s.world.fault("commit", "error");
  await s.refuses("addSubtasks", [edit, "unavailable", /error 5/]);
  s.world.fault("committed", "error");
  assert.deepEqual(codes(await s.kit.addSubtasks([edit], s.call)), ["outcome_unknown"]);
  assert.equal(s.world.state().reminders.filter(({ title }) => title === "Once").length, 1);
});

kitTest("no save is started when the time is up", {}, async ({ kit, ids, world }) => {
  using call = startCall({ now: NOW, limitMs: 120_000 });
  const [{ error }] = await kit.nest([{ id: ids.Pack }], { ...call, msUntilStopping: () => 0 });
  assert.match(error.message, /ran out of time/);
  assert.equal(world.state().commits, 0);
});

swiftTest("the stand-in ReminderKit deletes or raises where the real one would", async () => {
  const probe = await swiftProbe();
  async function commit(mistake, title) {
    using home = tempDir();
    const world = installReminders(home.path, { library: LIBRARY });
    const { success, stderr } = await new Deno.Command(probe, {
      args: [mistake, world.reminder(title).id],
      env: { SIMULATED_REMINDERS: world.folder, SWIFT_BACKTRACE: "enable=no" },
    }).output();
    const { deleted = [], lists } = world.state();
    if (!success) return new TextDecoder().decode(stderr);
    return [deleted.map(({ title }) => title), LIBRARY.lists.length - lists.length];
  }
  assert.deepEqual(await commit("none", "Pack"), [[], 0]);
  assert.deepEqual(await commit("removeFromParentReminder", "Pack"), [["Pack"], 0]);
  assert.deepEqual(await commit("removeFromList", "Trip"), [["Trip", "Pack", "Book"], 0]);
  assert.deepEqual(await commit("object id for uuid", "Plain"), [
    ["Trip", "Pack", "Book", "Plain", "Spare"],
    1,
  ]);
  for (
    const [mistake, reason] of Object.entries({
      "object for integer": /takes NSInteger/,
      "integer for object": /takes NSString/,
      "string for url": /takes NSURL/,
      "argument too few": /takes NSString/,
      "argument too many": /too many arguments/,
      "no error pointer": /takes error/,
      "item of another request": /incorrect saveRequest/,
    })
  ) assert.match(await commit(mistake, "Plain"), reason, mistake);
});

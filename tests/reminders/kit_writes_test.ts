// Early Reminders, urgent reminders and sections, through the ReminderKit client on each daemon.
import assert from "node:assert/strict";
import { codes, kitTest, LIBRARY } from "./kit_support.ts";

const library = {
  ...LIBRARY,
  lists: [...LIBRARY.lists, { title: "Parts", sections: ["One", "Two", "Three"] }],
  reminders: [
    ...LIBRARY.reminders,
    { title: "Dentist", due: "2027-03-01T15:00", earlyReminders: [{ unit: 2, count: -1 }] },
    { title: "Bolt", list: "Parts", section: "Two" },
    { title: "Nut", list: "Parts" },
  ],
};
const QUARTER = [{ unit: "minutes", count: -15 }];

kitTest("an Early Reminder takes the place of the old one, and urgent is saved", { library }, async (s) => {
  const id = s.ids.Dentist;
  const edits = [{ id, flagged: true }, { id, earlyReminders: QUARTER }, { id, urgent: true }];
  const results = await s.kit.setDetails([...edits, { id: s.ids.Plain, earlyReminders: QUARTER }, {
    id: s.ids.Task,
    urgent: true,
  }, { id: s.ids.Task, earlyReminders: [] }], s.call);
  assert.deepEqual(codes(results), ["ok", "ok", "ok", "invalid_argument", "unsupported", "unsupported"]);
  assert.deepEqual(results[1].before.earlyReminders, [{ unit: "days", count: -1 }]);
  const { earlyReminders, urgent } = s.world.reminder("Dentist");
  assert.deepEqual([earlyReminders, urgent], [[{ unit: 0, count: -15 }], true]);

  const [{ after }] = await s.kit.setDetails([{ id, earlyReminders: [], urgent: false }], s.call);
  assert.deepEqual([after.earlyReminders, after.urgent], [[], false]);
});

kitTest("without the fetch that shows Early Reminders none is added, nor urgent before macOS 26", {
  library,
  generation: 15,
  withoutSelectors: ["fetchReminderWithObjectID:fetchOptions:error:"],
}, async (s) => {
  const { reminders: [{ id, ...details }], lists: [{ can }] } = await s.kit.inspect(
    { ids: [s.ids.Dentist] },
    s.call,
  );
  assert.deepEqual([details.earlyReminders, details.urgent, can.earlyReminders, can.urgent], [
    undefined,
    undefined,
    false,
    false,
  ]);
  await s.refuses(
    "setDetails",
    [{ id, earlyReminders: QUARTER }, "unsupported", /this version of macOS/],
    [{ id, flagged: true, urgent: true }, "unsupported", /macOS 26/],
  );
});

kitTest(
  "a section is renamed in place, removed without its reminders, and added last",
  { library },
  async (s) => {
    const { kit, call, world, ids: { Parts } } = s;
    const seen = () => [world.state().lists.at(-1).sections, world.reminder("Bolt").section];
    await kit.renameSection(Parts, "Two", "TWO", call);
    assert.deepEqual(seen(), [["One", "TWO", "Three"], "TWO"]);
    await assert.rejects(kit.renameSection(Parts, "TWO", "one", call), {
      code: "conflict",
      message: /already has/,
    });
    await kit.removeSection(Parts, "TWO", call);
    await kit.addSection(Parts, "Two", call);
    assert.deepEqual(seen(), [["One", "Three", "Two"], undefined]);
  },
);

kitTest(
  "a section that was not renamed is not reported as renamed",
  { library, reminderKit: "saves_nothing" },
  (s) =>
    assert.rejects(s.kit.renameSection(s.ids.Parts, "Two", "2", s.call), {
      code: "unsupported",
      message: /did not make/,
    }),
);

kitTest("a list tells its manual order, which a reminder can be missing from", { library }, async (s) => {
  s.world.edit((state) => state.order = state.order.filter((id) => id !== s.ids.Bolt));
  const { lists } = await s.kit.inspect({ listIds: [s.ids.Parts], withOrder: true }, s.call);
  assert.deepEqual(lists[0].order, [s.ids.Nut]);
});

// The EventKit requests, sent straight to each daemon.
import assert from "node:assert/strict";
import { Connection } from "../../lib/reminders/app/connection.ts";
import { explain } from "../../lib/reminders/app/failures.ts";
import { testOnBoth } from "./support.ts";

function onBoth(name, library, body) {
  testOnBoth(name, { library }, async ({ world }) => {
    const connection = new Connection(world.daemonPath);
    const ask = async (request) =>
      (await connection.ask({ zone: "UTC", accessWaitMs: 0, ...request }, new AbortController().signal))
        .result;
    const update = (title, change, zone = "UTC") =>
      ask({ op: "update", changes: [{ id: world.reminder(title).id, ...change }], zone });
    const listId = (name) => world.state().lists.find(({ title }) => title === name).id;
    await body({ world, ask, update, listId }).finally(() => connection.close());
  });
}

const ACCOUNTS = {
  sources: [
    { id: "twin", title: "iCloud" },
    { id: "dav", title: "Fastmail", kind: "caldav" },
    { id: "job", title: "Job", kind: "exchange" },
    { id: "mac", title: "On My Mac", kind: "local" },
  ],
  lists: ["icloud", "twin", "dav", "job", "mac"].flatMap((sourceId) =>
    [1, 2].map((number) => ({ title: sourceId + number, sourceId }))
  ),
  reminders: ["Parent", { title: "Child", parent: "Parent" }, "Plain"],
};

onBoth("a list tells the identifier and the kind of its account", ACCOUNTS, async ({ ask }) => {
  const { lists } = await ask({ op: "lists" });
  assert.deepEqual(Object.fromEntries(lists.map(({ accountId, accountKind }) => [accountId, accountKind])), {
    icloud: "icloud",
    twin: "icloud",
    dav: "caldav",
    job: "exchange",
    mac: "local",
  });
});

onBoth("a move to another account copies a parent alone, and deletes its family", ACCOUNTS, async (s) => {
  const { id } = s.world.reminder("Parent");
  const { reminders: [copy] } = await s.update("Parent", { listId: s.listId("twin1") });
  assert.notEqual(copy.id, id);
  assert.deepEqual(s.world.state().reminders.map(({ title }) => title), ["Plain", "Parent"]);
});

onBoth(
  "a move within CalDAV or Exchange copies, and one within iCloud or the Mac does not",
  ACCOUNTS,
  async (s) => {
    for (const [account, copies] of Object.entries({ dav: true, job: true, mac: false, icloud: false })) {
      const { reminders: [before] } = await s.update("Plain", { listId: s.listId(`${account}1`) });
      const { reminders: [after] } = await s.update("Plain", { listId: s.listId(`${account}2`) });
      assert.equal(after.id !== before.id, copies, account);
    }
  },
);

onBoth("a failed validation is passed on with its own reason", ACCOUNTS, async ({ update, listId }) => {
  const { failures } = await update("Parent", { listId: listId("icloud2") });
  assert.match(explain(failures[0]).message, /A subtask is not in the list of its parent/);
});

onBoth("an all-day reminder that is given a time gets the zone of that request", {
  reminders: [{ title: "Call", due: "2027-01-16" }],
}, async ({ update, world }) => {
  const due = Date.parse("2027-01-16T08:00Z");
  for (const [zone, hour] of [["Europe/Berlin", 9], ["Asia/Tokyo", 17]]) {
    assert.equal((await update("Call", { due }, zone)).reminders[0].due, due);
    const saved = world.reminder("Call");
    assert.deepEqual([saved.due.hour, saved.due.zone, saved.start], [hour, zone, saved.due]);
    await update("Call", { due: "2027-01-16" }, zone);
    assert.deepEqual(world.reminder("Call").due, { year: 2027, month: 1, day: 16 });
  }
});

onBoth("monthly rules by day of the month or week of the month are written, read back and followed", {
  reminders: [{ title: "Rent", due: "2027-01-01" }],
}, async ({ update }) => {
  for (
    const [days, next] of [
      [{ monthDays: [1, 15] }, "2027-01-15"],
      [{ monthDays: [-1] }, "2027-01-31"],
      [{ weekdays: [{ day: 3, week: 2 }] }, "2027-01-12"],
      [{ weekdays: [{ day: 6, week: -1 }] }, "2027-01-29"],
    ]
  ) {
    const rule = { frequency: "monthly", interval: 1, ...days };
    const { reminders: [saved] } = await update("Rent", { title: "Next", due: "2027-01-01", rule });
    assert.deepEqual(saved.rule, rule);
    assert.equal((await update("Next", { id: saved.id, completed: true })).reminders[0].due, next);
    await update("Next", { id: saved.id, title: "Rent" });
  }
  for (const days of [{ monthDays: [0] }, { monthDays: [32] }, { weekdays: [{ day: 2, week: 6 }] }]) {
    const { failures } = await update("Rent", { rule: { frequency: "monthly", interval: 1, ...days } });
    assert.equal(failures[0].kind, "invalid");
  }
});

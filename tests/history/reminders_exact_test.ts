// An undo puts everything back, or is not offered; it shares nothing, and outlasts a server that is killed.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "../reminders/support.ts";
import { spawnServer } from "../support/client.ts";
import { truth, undo } from "./reminders_support.ts";

const update = (identifier, fields) => ["reminders_update", { identifier, ...fields }];
const weekly = { frequency: "weekly", interval: 1 };

test("a series keeps its own zone for a new day, and gets it back with its start date", {
  library: {
    reminders: [
      { title: "Tokyo", due: "2027-01-20T09:00[Asia/Tokyo]", rule: weekly },
      { title: "Floating", due: "2027-01-20T09:00", rule: weekly },
    ],
  },
}, async (s) => {
  s.world.edit(({ reminders }) => reminders[0].start = { ...reminders[0].start, day: 18 });
  const before = truth(s);
  for (const title of ["Tokyo", "Floating"]) {
    const { zone } = s.world.reminder(title).due;
    for (const due_date of ["2027-02-03", "Friday 5pm", "none"]) {
      const reply = await s.call(...update(title, { due_date }));
      if (due_date === "2027-02-03") assert.equal(s.world.reminder(title).due.zone, zone);
      assert.deepEqual([await undo(s, reply), truth(s)], [{ matched: 1, done: 1 }, before]);
    }
  }
});

test("a reply and a preview say when the undo ends with the server", {
  library: { reminders: [{ title: "One", tags: ["old"] }] },
}, async (s) => {
  const untag = { set: { remove_tags: ["old"] } };
  const replies = [
    await s.call(...update("One", { priority: 1 })),
    await s.call("reminders_update_where", untag),
    await s.call("reminders_update_where", { ...untag, confirm: true }),
    await s.call(...update("One", { name: "Two" })),
  ];
  assert.deepEqual(replies.map(({ undoEndsWithServer }) => undoEndsWithServer), [
    undefined,
    true,
    true,
    true,
  ]);
});

test("an undo puts nothing into a list that has been shared since", {
  library: { lists: ["Home", "Other"], reminders: ["Deleted", "Moved", "Renamed"] },
}, async (s) => {
  const made = await s.call("reminders_create_list", { name: "Fresh" });
  const replies = [
    made,
    await s.call("reminders_rename_list", { name: "Home", new_name: "Party" }),
    await s.call("reminders_delete", { identifier: "Deleted" }),
    await s.call(...update("Moved", { list: "Other" })),
    await s.call(...update("Renamed", { name: "Harmless" })),
  ];
  s.world.edit(({ lists }) => lists[0].shared = lists[2].shared = true);
  for (const reply of replies) {
    assert.match((await s.unchanged(() => undo(s, reply))).failed[0].message, /shared/);
  }
  const later = await s.call("reminders_delete", { identifier: "Harmless" });
  assert.equal((await undo(s, later)).done, 1);
  const renamed = await s.call("reminders_rename_list", { name: "Party", new_name: "Picnic" });
  assert.equal((await undo(s, renamed)).done, 1);
});

test("that a grocery list files a reminder is no edit, but a picture is", {
  library: {
    lists: [{ title: "Shop", grocery: true }, "Other"],
    reminders: [{ title: "Tea", list: "Other" }],
  },
}, async (s) => {
  const before = truth(s).reminders;
  for (const write of [["reminders_create", { name: "Milk" }], update("Tea", { list: "Shop" })]) {
    assert.deepEqual([await undo(s, await s.call(...write)), truth(s).reminders], [
      { matched: 1, done: 1 },
      before,
    ]);
  }
  const made = await s.call("reminders_create", { name: "Cheese" });
  s.world.user.section("Cheese", undefined);
  await undo(s, await s.call(...update("Cheese", { list: "Other" })));
  assert.equal(s.world.reminder("Cheese").section, undefined);
  s.world.user.edit("Cheese", { pictures: ["brie.png"] });
  assert.match((await s.unchanged(() => undo(s, made))).failed[0].message, /picture/);
});

test("a section that a grocery list made for a reminder goes with the undo, unless it is used or older", {
  library: {
    lists: [{ title: "Shop", grocery: true }, "Other"],
    reminders: [{ title: "Tea", list: "Other" }, "Salt"],
  },
}, async (s) => {
  const before = truth(s);
  for (
    const write of [
      ["reminders_create", { name: "Milk" }],
      update("Tea", { list: "Shop" }),
      update("Salt", { list: "Other" }),
    ]
  ) {
    await undo(s, await s.call(...write));
    assert.deepEqual(truth(s), before);
  }
  const replies = [];
  for (const name of ["Milk", "Eggs"]) replies.push(await s.call("reminders_create", { name }));
  for (const reply of replies) await undo(s, reply);
  assert.deepEqual(s.world.state().lists[0].sections, ["Other Items"]);
});

test("a move is not undone once the user has picked a section, even one named as the old one was", {
  library: {
    lists: ["Home", "Other", { title: "Shop", grocery: true }],
    reminders: [{ title: "One", section: "Soon" }, "Two", "Three"],
  },
}, async (s) => {
  for (const [title, list] of [["One", "Other"], ["Two", "Other"], ["Three", "Shop"]]) {
    const reply = await s.call(...update(title, { list }));
    s.world.user.section(title, "Soon");
    assert.equal((await s.unchanged(() => undo(s, reply))).failed[0].code, "conflict");
  }
});

test("a delete or move whose section is gone is not undone without it", {
  library: {
    lists: ["Home", "Other"],
    reminders: ["One", "Two"].map((title) => ({ title, section: "Soon" })),
  },
}, async (s) => {
  const replies = [
    await s.call("reminders_delete", { identifier: "One" }),
    await s.call(...update("Two", { list: "Other" })),
  ];
  s.world.edit(({ lists }) => lists[0].sections = []);
  for (const reply of replies) {
    assert.equal((await s.unchanged(() => undo(s, reply))).failed[0].code, "conflict");
  }
});

/** Kills a server just after the first save of this call. */
async function killDuring({ args, world }, tool, given) {
  await using server = await spawnServer(args);
  world.fault("committed", "hang");
  const answered = server.raw(tool, given).catch(() => {});
  while (!world.hasStruck("committed")) await sleep(10);
  Deno.kill(server.client.transport.pid, "SIGKILL");
  await answered;
}

test("a bulk delete that is killed is counted and undone, and so is an undo that is killed", {
  library: { reminders: Array.from({ length: 60 }, (_, index) => ({ title: `R${index}`, section: "Soon" })) },
  now: Temporal.Now.zonedDateTimeISO("Europe/Berlin"),
}, async (s) => {
  const before = truth(s);
  await killDuring(s, "reminders_delete_where", { search: "R", confirm: true });
  const [{ change, count, outcomeUnknown }] = await s.all("history");
  assert.deepEqual([count, outcomeUnknown, s.world.state().reminders.length], [50, true, 10]);
  await killDuring(s, "undo", { change });
  const { done, failed } = await undo(s, { change });
  assert.deepEqual([done, failed, truth(s)], [50, undefined, before]);
});

test("a delete is undone after the database has dropped the reminder, and before it has it again", {
  library: { reminders: ["One", { title: "Two", section: "Soon" }] },
  generation: 15,
  lagging: true,
}, async (s) => {
  const before = truth(s);
  const reply = await s.call("reminders_delete_where", { list: "Reminders", confirm: true });
  s.world.flush();
  assert.deepEqual([await undo(s, reply), truth(s)], [{ matched: 2, done: 2 }, before]);
});

test("an undo that cannot remove the section that was made is not done, and can be finished", {
  library: { reminders: ["One"] },
}, async (s) => {
  const before = truth(s);
  const reply = await s.call(...update("One", { section: "New" }));
  s.world.fault("commit", "error", 1);
  const { done, failed } = await undo(s, reply);
  assert.deepEqual([done, /Call undo again/.test(failed[0].message)], [0, true]);
  assert.equal((await undo(s, reply)).done, 1);
  assert.deepEqual(truth(s), before);
});

test("a list that was shared all along is no obstacle, though the database does not show that", {
  generation: 13,
  library: { lists: [{ title: "Team", shared: true }], reminders: [{ title: "One", list: "Team" }] },
}, async (s) => {
  assert.equal((await undo(s, await s.call(...update("One", { name: "Two" })))).done, 1);
});

test("a delete of several steps is undone in the old order", {
  isSlow: true,
  library: {
    reminders: Array.from({ length: 220 }, (_, at) => `${at % 90 === 7 ? "Stays" : "Goes"} ${at}`),
  },
}, async (s) => {
  s.world.edit((state) => state.order = state.order.map((_, at, ids) => ids[at * 37 % ids.length]));
  const { order } = s.world.state();
  await undo(s, await s.call("reminders_delete_where", { search: "Goes", confirm: true }));
  assert.deepEqual(s.world.state().order, order);
});

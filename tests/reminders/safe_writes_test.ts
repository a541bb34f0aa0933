// No write loses what it was not asked to remove, overwrites unseen text, or reaches further than its preview.
import assert from "node:assert/strict";
import { updateWhere } from "../../lib/reminders/write/update.ts";
import { deleteWhere } from "../../lib/reminders/write/delete.ts";
import { connect } from "../support/client.ts";
import { ACCOUNTS, test, testOnBoth, writeDirectly } from "./support.ts";

const update = (identifier, fields) => ["reminders_update", { identifier, ...fields }];
const HOURLY = { due: "2027-01-20T09:00[Europe/Berlin]", rule: { frequency: "hourly", interval: 30 } };
const place = (title) => ({ place: { title, latitude: 1, longitude: 2, radius: 50, leaving: false } });

test("a body is replaced only once it has been shown, by whatever reply", {
  library: {
    reminders: ["Get", "List", "Search", "Write", "Blind", "Kept"].map((title) => ({ title, notes: "old" })),
  },
}, async (s) => {
  for (const body of ["new", ""]) {
    await s.unchanged(() => s.fails(...update("Get", { body }), "conflict", /force/));
  }
  await s.call(...update("Kept", { body: "old\nand new" }));
  await s.call(...update("Blind", { body: "new", force: true }));
  const { ids: [made] } = await s.call("reminders_create_batch", {
    list: "Reminders",
    items: [{ name: "Made", body: "own" }],
  });
  await s.call(...update(made, { body: "new" }));
  const ways = {
    Get: ["reminders_get", { identifier: "Get" }],
    Search: ["reminders_search", { query: "Search" }],
    Write: update("Write", { priority: 1 }),
    List: ["reminders_list", {}],
  };
  for (const [title, read] of Object.entries(ways)) {
    await s.fails(...update(title, { body: "new" }), "conflict");
    await s.call(...read);
    assert.equal((await s.call(...update(title, { body: "new" }))).body, "new");
  }
  await using other = await connect(s.args);
  await other.fails(...update("Get", { body: "newer".toUpperCase() }), "conflict");
});

test("a line that the user added after the read survives, even force", {
  library: { reminders: [{ title: "Shop", notes: "milk" }, "Empty"] },
}, async (s) => {
  await s.call("reminders_list");
  for (const title of ["Shop", "Empty"]) {
    s.world.user.edit(title, { notes: "milk\neggs" });
    await s.unchanged(() =>
      s.fails(...update(title, { body: "milk\ntea", force: true }), "conflict", /has changed/)
    );
  }
});

const HOLDINGS = {
  Alarms: [
    { inDays: 1, at: "09:00", alarms: [{ offset: 0 }, { offset: -60 }, { offset: -600 }] },
    /3 alarms/,
  ],
  Picture: [{ pictures: ["a.png"] }, /1 picture/],
  Assigned: [{ assignee: "Ana Silva" }, /assignee/],
  Early: [{ inDays: 1, earlyReminders: [{ unit: 0, count: -15 }] }, /Early Reminder/],
  Hourly: [HOURLY, /hourly/],
  Several: [
    { flagged: true, tags: ["kept"], pictures: ["a.png"] },
    /flag; its tags \(kept\); its 1 picture\..*drag.*force/,
  ],
};

test("a move that copies names all that it would lose, and force accepts that", {
  library: {
    ...ACCOUNTS,
    reminders: Object.entries(HOLDINGS).map(([title, [fields]]) => ({ title, ...fields })),
  },
}, async (s) => {
  const all = { list: "Home", destination_list: "Job", confirm: true };
  await s.unchanged(async () => {
    for (const [title, [, named]] of Object.entries(HOLDINGS)) {
      await s.fails(...update(title, { list: "Job" }), "would_lose_content", named);
    }
    assert.equal((await s.call("reminders_move_where", all)).failed.length, 6);
  });
  assert.equal((await s.call(...update("Picture", { list: "Job", force: true }))).irreversible, true);
  assert.equal((await s.call("reminders_move_where", { ...all, force: true })).done, 5);
  assert.equal(s.world.reminder("Hourly").rule, undefined, "an hourly rule does not become a daily one");
});

for (const database of ["readable", "missing"]) {
  test(`an hourly rule reads as hourly, and is never written back (database ${database})`, {
    library: { lists: ["Home", "Other"], reminders: [{ title: "Pills", ...HOURLY }] },
    database,
  }, async (s) => {
    const [{ recurrence }] = await s.all("reminders_list");
    assert.deepEqual(recurrence, HOURLY.rule);
    for (
      const fields of [{ due_date: "none" }, { recurrence: { frequency: "daily", interval: 30, count: 5 } }]
    ) {
      await s.unchanged(() => s.fails(...update("Pills", fields), "would_lose_content", /hourly/));
    }
    const bulk = await s.unchanged(() =>
      s.call("reminders_update_where", { set: { due_date: "none" }, confirm: true })
    );
    assert.equal(bulk.failed[0].code, "would_lose_content");
    const { change } = await s.call(...update("Pills", { due_date: "Friday", list: "Other" }));
    assert.equal((await s.call("undo", { change })).done, 1);
    assert.deepEqual(s.world.reminder("Pills").rule, HOURLY.rule);
    const daily = await s.call(
      ...update("Pills", { recurrence: { frequency: "daily", interval: 30 }, force: true }),
    );
    assert.deepEqual([daily.recurrence.frequency, daily.irreversible], ["daily", true]);
  });
}

test("what no reply shows, or no undo brings back, does not go along with another change", {
  withoutReminderKit: true,
  library: {
    reminders: [
      { title: "Places", alarms: [place("Home"), place("Work")] },
      { title: "Early", inDays: 1, earlyReminders: [{ unit: 2, count: -1 }] },
    ],
  },
}, async (s) => {
  const location_alarm = { latitude: 3, longitude: 4 };
  await s.fails(...update("Places", { location_alarm }), "would_lose_content", /2 location alarms/);
  await s.fails(...update("Early", { due_date: "none" }), "would_lose_content", /Early Reminder/);
  await s.call(...update("Places", { location_alarm, clear_alarms: true }));
});

test("a tag that Reminders would change is refused", { library: { reminders: ["One"] } }, async (s) => {
  for (const tag of ["work/clients", "a.b", "R&D", "don't", "50%"]) {
    await s.unchanged(() => s.fails(...update("One", { add_tags: [tag] }), "invalid_argument", /would drop/));
    await s.unchanged(() => s.fails("reminders_create", { name: "x", tags: [tag] }, "invalid_argument"));
  }
  assert.deepEqual((await s.call(...update("One", { add_tags: ["c++", "to-do_1"] }))).tags, [
    "c++",
    "to-do_1",
  ]);
});

for (const withoutReminderKit of [false, true]) {
  test(
    `no bulk write goes by a tag or flag that the user has taken off (withoutReminderKit ${withoutReminderKit})`,
    {
      library: { lists: ["Home", "Other"], reminders: [{ title: "Mine", tags: ["old"], flagged: true }] },
      lagging: true,
      withoutReminderKit,
    },
    async (s) => {
      s.world.user.edit("Mine", { tags: [], flagged: false });
      const writes = {
        delete: {},
        complete: {},
        move: { destination_list: "Other" },
        update: { set: { priority: 1 } },
      };
      for (const [tool, args] of Object.entries(writes)) {
        for (const filter of [{ tag: "old" }, { flagged: true }]) {
          const reply = await s.unchanged(() =>
            s.call(`reminders_${tool}_where`, { ...filter, ...args, confirm: true })
          );
          assert.equal(reply.matched, 0);
        }
      }
    },
  );
}

test("what the user changes while a bulk write runs is left alone", {
  library: { reminders: Array.from({ length: 260 }, (_, index) => ({ title: `R${index}`, priority: 9 })) },
  lagging: true,
}, async ({ world }) => {
  const once = (edit) => (done, total) => done < total && edit && (edit(), edit = undefined);
  const set = { set: { due_date: "Monday" }, priority: 9, confirm: true };
  const raised = await writeDirectly(
    world,
    updateWhere,
    set,
    once(() => world.user.edit("R259", { priority: 1 })),
  );
  assert.deepEqual([raised.reply.done, world.reminder("R259").due], [259, undefined]);
  const ids = Array.from({ length: 60 }, (_, index) => world.reminder(`R${index}`).id);
  const { reply } = await writeDirectly(
    world,
    deleteWhere,
    { ids, confirm: true },
    once(() => world.user.addSubtask("R59", "Mine")),
  );
  assert.deepEqual([reply.done, reply.failed[0].code, Boolean(world.reminder("Mine"))], [
    59,
    "conflict",
    true,
  ]);
});

test("a confirmation does not reach what came after its preview", {
  library: { lists: ["Home", "Other"], reminders: ["Parent", { title: "Far", list: "Other" }] },
}, async (s) => {
  const calls = [
    ["reminders_delete_list", { name: "Home" }],
    ["reminders_delete_where", { search: "Parent" }],
    ["reminders_move_where", { search: "Parent", destination_list: "Other" }],
    ["reminders_delete", { identifier: "Parent" }],
  ];
  for (const [tool, args] of calls) await s.unchanged(() => s.call(tool, { ...args, confirm: false }));
  s.world.user.addSubtask("Parent", "Mine");
  for (const [tool, args] of calls) {
    await s.unchanged(() => s.fails(tool, { ...args, confirm: true }, "conflict"));
  }
});

test("a delete of several things that cannot be undone waits for confirm", {
  library: {
    ...ACCOUNTS,
    lists: [...ACCOUNTS.lists, { title: "Board", shared: true, sections: ["Doing"] }],
    reminders: ["Parent", { title: "Child", parent: "Parent" }, "Alone", {
      title: "Done",
      list: "Job",
      completedDaysAgo: 1,
    }],
  },
  generation: 14,
}, async (s) => {
  const calls = [
    ["reminders_delete_completed", { list: "Job" }],
    ["reminders_delete_list", { name: "Board" }],
    ["reminders_delete", { identifier: "Parent" }],
  ];
  for (const [tool, args] of calls) {
    const { confirmed, irreversible } = await s.unchanged(() => s.call(tool, args));
    assert.deepEqual([confirmed, irreversible], [false, true], tool);
    assert.equal((await s.call(tool, { ...args, confirm: true })).irreversible, true);
  }
  assert.equal((await s.call("reminders_delete", { identifier: "Alone" })).irreversible, true);
  assert.deepEqual(s.world.state().reminders, []);
});

test("a move whose other changes fail says that it moved, and not that nothing changed", {
  library: { ...ACCOUNTS, reminders: ["One"] },
}, async (s) => {
  const fields = { list: "Job", location_alarm: { latitude: 1, longitude: 2 } };
  const { message } = await s.fails(...update("One", fields), "unsupported", /was moved to "Job"/);
  assert.ok(message.includes(s.world.reminder("One").id) && !message.includes("Nothing was changed"));
});

test("subtasks are shown in the order in which they were made, also while the database lags", {
  library: { lists: ["Home", "Other"] },
  lagging: true,
}, async (s) => {
  const subtasks = ["Zebra", "Apple", "Mango"];
  await s.call("reminders_create_batch", { list: "Home", items: [{ name: "Zoo", subtasks }] });
  await s.call(...update("Zoo", { list: "Other" }));
  const shown = async () =>
    (await s.call("reminders_get", { identifier: "Zoo" })).subtasks.map(({ name }) => name);
  assert.deepEqual([await shown(), s.world.subtasks("Zoo")], [subtasks, subtasks]);
  s.world.flush();
  assert.deepEqual(await shown(), subtasks);
});

test("a subtask that the database is behind on is not torn from its parent, nor left out of a delete", {
  library: { lists: ["Home", "Other"], reminders: ["Parent", { title: "Child", parent: "Parent" }] },
  lagging: true,
  withoutReminderKit: true,
}, async (s) => {
  s.world.user.edit("Child", { priority: 1 });
  await s.unchanged(async () => {
    await s.fails(...update("Parent", { list: "Other" }), "unsupported");
    assert.equal(
      (await s.call("reminders_move_where", { destination_list: "Other", confirm: true })).done,
      0,
    );
  });
  s.world.user.edit("Child", { parentId: undefined });
  const { done } = await s.call("reminders_delete_where", { list: "Home", confirm: true });
  assert.deepEqual([done, s.world.state().reminders], [2, []]);
});

test("a new link leaves the old one in the body where the user wrote it", {
  library: {
    reminders: [{
      title: "Read",
      notes: "See\n\nhttps://a.example/",
      url: "https://a.example/",
      link: "https://a.example/",
    }],
  },
}, async (s) => {
  await s.call("reminders_update", { identifier: "Read", url: "https://b.example/" });
  assert.equal(s.world.reminder("Read").notes, "See\n\nhttps://a.example/");
});

testOnBoth("a start date of its own outlasts a new due date, and goes only with force", {
  library: { ...ACCOUNTS, reminders: [{ title: "Report", list: "Job", due: "2027-01-22" }] },
}, async (s) => {
  s.world.edit(({ reminders: [report] }) => report.start = { ...report.start, day: 18 });
  const move = (due_date, force) => ["reminders_update", { identifier: "Report", due_date, force }];
  const days = () => ["start", "due"].map((field) => s.world.reminder("Report")[field].day);
  for (const due of ["2027-01-25", "2027-01-25 09:00"]) {
    await s.call(...move(due));
    assert.deepEqual(days(), [18, 25]);
  }
  for (const due of ["2027-01-15", "none"]) {
    await s.unchanged(() => s.fails(...move(due), "would_lose_content", /start date/));
  }
  await s.call(...move("2027-01-15", true));
  assert.deepEqual(days(), [15, 15]);
});

for (const lagging of [false, true]) {
  test(`a subtask that was just written is shown in its present place (lagging ${lagging})`, {
    library: { reminders: ["New", "Zoo", ...["Yak", "Ape"].map((title) => ({ title, parent: "Zoo" }))] },
    lagging,
  }, async (s) => {
    const shown = async () =>
      (await s.call("reminders_get", { identifier: "Zoo" })).subtasks.map(({ name }) => name);
    await s.call(...update("New", { parent: "Zoo" }));
    assert.deepEqual(await shown(), ["Yak", "Ape", "New"]);
    await s.call("undo", { change: (await s.call(...update("Yak", { parent: "none" }))).change });
    assert.deepEqual(await shown(), ["Yak", "Ape", "New"]);
    s.world.edit(({ order }) => order.reverse());
    s.world.flush();
    assert.deepEqual(await shown(), ["New", "Ape", "Yak"]);
  });
}

import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { codes, kitTest } from "./kit_support.ts";
import { isRunning } from "./support.ts";

const GONE = "00000000-1111-4222-8333-444444444444";

kitTest(
  "reminders and lists are read from ReminderKit, without the database",
  { database: "missing", generation: 27 },
  async (s) => {
    const { ids } = s;
    const { reminders, lists, deletedIds } = await s.kit.inspect({
      ids: [ids.Trip.toLowerCase(), ids.Book, GONE, "not an id"],
      listIds: [ids.Job, ids.Shared, ids.Grouped, GONE],
    }, s.call);
    const listId = ids.Home;
    const [subtaskIds, links] = [[ids.Pack, ids.Book], ["https://example.com/train"]];
    const plain = { hourly: false, pictureCount: 0, urgent: false, earlyReminders: [] };
    assert.deepEqual(reminders, [
      {
        ...plain,
        previousId: "",
        id: ids.Trip,
        listId,
        subtaskIds,
        flagged: true,
        tags: ["Travel"],
        links: [],
        section: "Soon",
      },
      {
        ...plain,
        previousId: ids.Pack,
        id: ids.Book,
        listId,
        parentId: ids.Trip,
        subtaskIds: [],
        flagged: false,
        tags: [],
        links,
        section: "",
      },
    ]);
    const list = (title) => lists.find(({ id }) => id === ids[title]);
    const can = (able) => ({
      flags: able,
      tags: able,
      links: able,
      subtasks: able,
      sections: able,
      restore: able,
      urgent: able,
      earlyReminders: able,
    });
    assert.deepEqual(list("Home"), {
      id: listId,
      shared: false,
      sections: ["Soon"],
      sortsItself: false,
      can: can(true),
    });
    assert.deepEqual([list("Job").can, list("Shared").shared, list("Grouped").group], [
      can(false),
      true,
      "Personal",
    ]);
    assert.deepEqual([lists.length, deletedIds, s.world.state().commits], [4, [], 0]);
    assert.deepEqual(s.world.pids().map(isRunning), [false]);
  },
);

kitTest(
  "flags, tags and sections are saved at once, and a section is made once",
  { generation: 27 },
  async (s) => {
    const { ids, world } = s;
    const [trip, plain, spare] = await s.kit.setDetails([
      {
        id: ids.Trip,
        flagged: false,
        addTags: ["Zoë", "ZOË"],
        removeTags: ["travel", "absent"],
        section: "Later",
      },
      { id: ids.Plain, flagged: true, section: "later" },
      { id: ids.Spare, section: "Größe 👕" },
      { id: ids.Pack, addTags: ["BAGS"] },
      { id: ids.Away, section: "Later" },
    ], s.call);
    assert.deepEqual([trip.before.flagged, trip.before.tags, trip.before.section], [
      true,
      ["Travel"],
      "Soon",
    ]);
    assert.deepEqual([trip.after.flagged, trip.after.tags, trip.after.section], [false, ["Zoë"], "Later"]);
    assert.deepEqual([plain.after.flagged, plain.after.section, spare.after.section], [
      true,
      "Later",
      "Größe 👕",
    ]);
    assert.deepEqual([world.reminder("Pack").tags, world.reminder("Trip").tags], [["bags"], ["Zoë"]]);
    const { lists, commits } = world.state();
    assert.deepEqual([lists[0].sections, lists[1].sections, commits], [
      ["Soon", "Later", "Größe 👕"],
      ["Later"],
      1,
    ]);
  },
);

kitTest("an edit that fails changes nothing of its reminder, and stops no other", {}, async (s) => {
  const { ids, world } = s;
  world.edit(({ lists }) => lists[1].sections = ["Twice", "Twice"]);
  const results = await s.kit.setDetails([
    { id: ids.Task, flagged: true },
    { id: ids.Away, flagged: true, section: "Twice" },
    { id: ids.Locked, flagged: true },
    { id: GONE, flagged: true },
    { id: ids.Plain, flagged: true },
  ], s.call);
  assert.deepEqual(codes(results), ["unsupported", "invalid_argument", "unsupported", "not_found", "ok"]);
  assert.match(results[2].error.message, /The list is read-only/);
  assert.deepEqual(world.state().reminders.filter(({ flagged }) => flagged).map(({ title }) => title), [
    "Trip",
    "Plain",
  ]);
});

kitTest("our own link is replaced or cleared, and the user's never", {}, async (s) => {
  const [id, first, second] = [s.ids.Plain, "https://example.com/1", "https://example.com/2?q=%C3%A9#x"];
  const links = async (edit) => (await s.kit.setDetails([{ id, ...edit }], s.call))[0].after.links;
  assert.deepEqual(await links({ link: first }), [first]);
  assert.deepEqual(await links({ link: second, ownLink: first }), [second]);
  assert.deepEqual(await links({ link: "", ownLink: second }), []);
  await links({ link: first });
  s.world.user.link("Plain", "https://example.com/theirs");
  await s.refuses(
    "setDetails",
    [{ id, link: second, ownLink: first }, "conflict", /another link/],
    [{ id, link: "", ownLink: first }, "conflict", /another link/],
    [{ id: s.ids.Book, link: first }, "conflict", /another link/],
  );
  assert.deepEqual(await links({ link: first }), [first, "https://example.com/theirs"]);
});

kitTest("subtasks are made in one save, and never on a second level", {}, async (s) => {
  const { ids, world } = s;
  const made = await s.kit.addSubtasks(
    ["One", "Two"].map((title) => ({ parentId: ids.Plain, title })),
    s.call,
  );
  assert.deepEqual(made.map(({ after }) => after.id), [world.reminder("One").id, world.reminder("Two").id]);
  assert.deepEqual([made[0].before, world.reminder("Two").parentId, world.state().commits], [
    undefined,
    ids.Plain,
    1,
  ]);
  await s.refuses(
    "addSubtasks",
    [{ parentId: ids.Pack, title: "x" }, "invalid_argument", /one level/],
    [{ parentId: ids.Task, title: "x" }, "unsupported", /no subtasks/],
  );
});

kitTest("a reminder is nested, given another parent and un-nested under its own id", {}, async (s) => {
  const { ids, world } = s;
  const results = await s.kit.nest([
    { id: ids.Plain, parentId: ids.Spare },
    { id: ids.Spare, parentId: ids.Trip },
    { id: ids.Book, parentId: ids.Spare },
    { id: ids.Pack },
    { id: ids.Away },
  ], s.call);
  assert.deepEqual(codes(results), ["ok", "invalid_argument", "ok", "ok", "ok"]);
  const parents = ["Plain", "Spare", "Book", "Pack"].map((title) => world.reminder(title).parentId);
  assert.deepEqual(parents, [ids.Spare, undefined, ids.Spare, undefined]);
  assert.deepEqual([results[3].before.parentId, results[3].after.tags], [ids.Trip, ["bags"]]);
  await s.refuses(
    "nest",
    [{ id: ids.Pack, parentId: ids.Pack.toLowerCase() }, "invalid_argument", /own parent/],
    [{ id: ids.Pack, parentId: ids.Book }, "invalid_argument", /one level/],
    [{ id: ids.Pack, parentId: ids.Away }, "invalid_argument", /list of its parent/],
    [{ id: ids.Pack, parentId: GONE }, "not_found", /gone/],
  );
});

kitTest(
  "a family moves in one save, under its ids, and only where that is possible",
  { generation: 27 },
  async (s) => {
    const { ids, world } = s;
    await s.refuses(
      "moveFamily",
      [{ id: ids.Trip, listId: ids.Shared }, "unsupported", /shared list/],
      [{ id: ids.Ours, listId: ids.Home }, "unsupported", /shared list/],
      [{ id: ids.Trip, listId: ids.Twin }, "unsupported", /another account/],
      [{ id: ids.Trip, listId: ids.Fixed }, "unsupported", /read-only/],
      [{ id: ids.Trip, listId: GONE }, "not_found", /list is gone/],
    );
    const late = world.user.addSubtask("Trip", "Added a moment ago");
    const [{ before, after }] = await s.kit.moveFamily([{ id: ids.Trip, listId: ids.Other }], s.call);
    assert.deepEqual(after, { ...before, previousId: ids.Away, listId: ids.Other, section: "" });
    const moved = world.state().reminders.filter(({ listId }) => listId === ids.Other).map(({ id }) => id);
    assert.deepEqual([moved, world.state().commits], [[ids.Trip, ids.Pack, ids.Book, ids.Away, late], 1]);
  },
);

kitTest("a deleted family comes back under its ids, where the account keeps it", {}, async (s) => {
  const { ids, world } = s;
  await s.eventKit({ op: "remove", ids: [ids.Trip, ids.Task, ids.Plain] });
  const { deletedIds } = await s.kit.inspect({ ids: [ids.Trip, ids.Pack, ids.Task, ids.Spare] }, s.call);
  assert.deepEqual(deletedIds, [ids.Trip, ids.Pack]);
  await s.refuses(
    "restore",
    [{ id: ids.Task, listId: ids.Job }, "unsupported", /no Recently Deleted/],
    [{ id: ids.Trip, listId: ids.Twin }, "unsupported", /another account/],
  );
  const [trip, pack] = await s.kit.restore(
    [ids.Trip, ids.Pack].map((id) => ({ id, listId: ids.Home })),
    s.call,
  );
  assert.deepEqual([trip.before, trip.after.subtaskIds], [undefined, [ids.Book, ids.Pack]]);
  assert.deepEqual([trip.after.flagged, pack.after.parentId, pack.after.tags], [true, ids.Trip, ["bags"]]);
  world.user.emptyRecentlyDeleted();
  await s.refuses("restore", [{ id: ids.Plain, listId: ids.Home }, "not_found", /not in Recently Deleted/]);
});

kitTest("500 reminders take one process and one save", {
  library: { reminders: Array.from({ length: 500 }, (_, index) => `Item ${index}`) },
}, async ({ kit, call, world }) => {
  const edits = world.state().reminders.map(({ id }) => ({
    id,
    flagged: true,
    addTags: ["a"],
    section: "All",
  }));
  assert.deepEqual(codes(await kit.setDetails(edits, call)), Array(500).fill("ok"));
  const { reminders, commits } = world.state();
  assert.ok(reminders.every(({ flagged, tags, section }) => flagged && tags[0] === "a" && section === "All"));
  assert.deepEqual([world.pids().length, commits], [1, 1]);
});

kitTest("a lagging database shows the writes only later, with deleted things as marked rows", {
  lagging: true,
}, async ({ kit, call, world, ids }) => {
  function rows() {
    using db = new DatabaseSync(world.livePath);
    const column = (sql) => db.prepare(sql).all().map((row) => Object.values(row)[0]);
    return [
      column("SELECT ZTITLE FROM ZREMCDREMINDER WHERE ZMARKEDFORDELETION AND ZLIST IS NULL"),
      column(`SELECT l.ZNAME FROM ZREMCDOBJECT o JOIN ZREMCDHASHTAGLABEL l ON l.Z_PK = ZHASHTAGLABEL
        WHERE ZMARKEDFORDELETION`),
      column("SELECT ZDISPLAYNAME FROM ZREMCDBASESECTION"),
      column(
        `SELECT g.ZNAME FROM ZREMCDBASELIST l JOIN ZREMCDBASELIST g ON g.Z_PK = l.ZPARENTLIST AND g.ZISGROUP`,
      ),
    ];
  }
  await kit.setDetails([{ id: ids.Trip, removeTags: ["Travel"], section: "New" }], call);
  world.user.remove("Plain");
  assert.deepEqual(rows(), [[], [], ["Soon"], ["Personal"]]);
  world.flush();
  assert.deepEqual(rows(), [["Plain"], ["Travel"], ["Soon", "New"], ["Personal"]]);
});

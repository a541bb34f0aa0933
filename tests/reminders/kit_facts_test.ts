import assert from "node:assert/strict";
import { signsLostFromTag } from "../../lib/reminders/app/kit_protocol.ts";
import { Stores } from "../../lib/reminders/store/stores.ts";
import { openDatabase } from "../simulated_mac/reminders/database.ts";
import { codes, kitTest } from "./kit_support.ts";

const due = "2027-01-16T09:00[Europe/Berlin]";
const library = {
  lists: ["Home", "Other", { title: "Food", grocery: true }],
  reminders: [
    { title: "Drops", due, rule: { frequency: "hourly", interval: 30 } },
    { title: "Walk", due, rule: { frequency: "daily", interval: 30 }, section: "Soon" },
    {
      title: "Tiles",
      due,
      link: "https://example.com/",
      pictures: ["blue.png", "offer.pdf"],
      assignee: "Ana Silva",
      earlyReminders: [{ unit: 1, count: -2 }],
    },
    "Trip",
    ...["B", "C", "A"].map((title) => ({ title, parent: "Trip" })),
  ],
};

async function stored({ storesDir }) {
  const stores = new Stores(storesDir);
  return await stores.view().finally(() => stores.close());
}

kitTest("an hourly rule is told from a daily one, and outlasts other changes", { library }, async (s) => {
  const ids = [s.ids.Drops, s.ids.Walk];
  const { reminders: [saved] } = await s.eventKit({
    op: "update",
    changes: [{ id: ids[0], title: "Eye drops", due: Date.parse("2027-02-01T08:00Z") }],
  });
  assert.deepEqual([saved.rule.frequency, s.world.reminder("Eye drops").rule.frequency], ["daily", "hourly"]);
  const [{ reminders }, view] = [await s.kit.inspect({ ids }, s.call), await stored(s.world)];
  assert.deepEqual(reminders.map(({ hourly }) => hourly), [true, false]);
  assert.deepEqual(ids.map((id) => view.row(id).extras.hourly), [true, false]);
});

kitTest("pictures, the assignee, Early Reminders and grocery lists are read", { library }, async (s) => {
  const { ids, world } = s;
  {
    using db = openDatabase(world.livePath, 26);
    db.prepare("INSERT INTO ZREMCDDUEDATEDELTAALERT VALUES (1, ?, 2, -1)")
      .run(Uint8Array.fromHex(ids.Walk.replaceAll("-", "")));
  }
  const view = await stored(world);
  const facts = (id) => {
    const { pictures, assignee, earlyReminders, position } = view.row(id).extras;
    return [pictures.map(({ filename }) => filename), assignee, earlyReminders, position];
  };
  assert.deepEqual(facts(ids.Tiles), [
    ["blue.png", "offer.pdf"],
    "Ana Silva",
    [{ unit: "hours", count: -2 }],
    2,
  ]);
  assert.deepEqual(facts(ids.Walk), [[], null, [{ unit: "days", count: -1 }], 1]);
  const listIds = [ids.Food, ids.Home];
  const { reminders, lists } = await s.kit.inspect({ ids: [ids.Tiles, ids.Walk], listIds }, s.call);
  assert.deepEqual(reminders.map(({ pictureCount }) => pictureCount), [2, 0]);
  assert.deepEqual(listIds.map((id) => lists.find((list) => list.id === id).sortsItself), [true, false]);
  assert.deepEqual(listIds.map((id) => view.list(id).sortsItself), [true, false]);
});

kitTest("subtasks keep their order when they are made, nested, placed and moved", { library }, async (s) => {
  const { ids, kit, call, world } = s;
  const parentId = ids.Trip;
  const shows = (titles) => assert.equal(world.subtasks("Trip").join(" "), titles);
  await kit.addSubtasks(["E", "D"].map((title) => ({ parentId, title })), call);
  await kit.nest([{ id: ids.Tiles, parentId }], call);
  shows("B C A E D Tiles");
  await kit.reorder([{ id: ids.A }, { id: ids.Tiles, afterId: ids.B }], call);
  shows("A B Tiles C E D");
  assert.deepEqual(codes(await kit.moveFamily([{ id: parentId, listId: ids.Other }], call)), ["ok"]);
  shows("A B Tiles C E D");
  await s.refuses("reorder", [{ id: ids.A, afterId: ids.Walk }, "not_found", /should follow/]);
});

kitTest("a reminder tells its place in the list, and is put in another", { library }, async (s) => {
  const { Drops, Walk, Tiles, Trip, B } = s.ids;
  const previous = async () =>
    (await s.kit.inspect({ ids: [Drops, Walk, Tiles, Trip, B] }, s.call)).reminders.map((one) =>
      one.previousId
    );
  assert.deepEqual(await previous(), ["", Drops, Walk, Tiles, ""]);
  assert.deepEqual(codes(await s.kit.reorder([{ id: Trip }, { id: Drops, afterId: Tiles }], s.call)), [
    "ok",
    "ok",
  ]);
  assert.deepEqual(await previous(), [Tiles, Trip, Walk, "", ""]);
});

kitTest(
  "a due date keeps its zone and its start, and a rule says what a record leaves out",
  { library },
  async (s) => {
    const [due, start] = [Date.parse("2027-02-01T00:00Z"), Date.parse("2027-01-30T00:00Z")];
    s.world.user.edit("Walk", { rule: { frequency: "yearly", interval: 1, weeksOfYear: [2] } });
    const { reminders } = await s.eventKit({
      op: "update",
      changes: [{ id: s.ids.Tiles, due, dueZone: "Asia/Tokyo", start }, {
        id: s.ids.Walk,
        due,
        dueZone: "floating",
      }],
    });
    assert.deepEqual(reminders.map((one) => [one.due, one.dueZone, one.start, one.hasRicherRule]), [
      [due, "Asia/Tokyo", start, undefined],
      [due, "floating", undefined, true],
    ]);
    assert.deepEqual(["Tiles", "Walk"].map((title) => s.world.reminder(title).due.hour), [9, 1]);
  },
);

kitTest("a reminder leaves its section, although its older membership stays", { library }, async (s) => {
  const { ids, world } = s;
  assert.equal((await stored(world)).row(ids.Walk).extras.section, "Soon");
  assert.deepEqual(codes(await s.kit.setDetails([{ id: ids.Walk, section: "" }], s.call)), ["ok"]);
  world.flush();
  const view = await stored(world);
  assert.deepEqual([view.row(ids.Walk).extras.section, view.list(ids.Home).sections], [null, ["Soon"]]);
});

kitTest("a tag is stored whole exactly when none of its signs is said to be lost", { library }, async (s) => {
  const tags = ["work/clients", "R&D", "v1.2", "it’s", "a b", "c++", "to-do_(1)", "Größe", "काम", "👩‍💻", "€5"];
  await s.kit.setDetails([{ id: s.ids.Trip, addTags: tags }], s.call);
  const kept = s.world.reminder("Trip").tags.filter((tag) => tags.includes(tag));
  assert.deepEqual([kept, tags.filter((tag) => signsLostFromTag(tag).length === 0)], [tags.slice(5), kept]);
});

kitTest("a reminder that was deleted later than the caller knows is not restored", { library }, async (s) => {
  s.world.user.remove("Walk");
  const [{ id, listId, modifiedAt }] = s.world.state().deleted;
  await s.refuses("restore", [{ id, listId, deletedBy: modifiedAt - 1 }, "conflict", /deleted again/]);
  assert.deepEqual(codes(await s.kit.restore([{ id, listId, deletedBy: modifiedAt }], s.call)), ["ok"]);
});

kitTest("a restored family can be put back in order, subtasks first", { library }, async (s) => {
  const { Trip, B, C, A, Tiles, Home } = s.ids;
  s.world.user.remove("Trip");
  await s.kit.restore([{ id: Trip, listId: Home }], s.call);
  assert.deepEqual(s.world.subtasks("Trip"), ["A", "C", "B"]);
  const places = [{ id: B }, { id: C, afterId: B }, { id: A, afterId: C }, { id: Trip, afterId: Tiles }];
  assert.deepEqual(codes(await s.kit.reorder(places, s.call)), ["ok", "ok", "ok", "ok"]);
  assert.deepEqual(s.world.subtasks("Trip"), ["B", "C", "A"]);
});

for (const [generation, restores, section] of [[14, false], [15, true], [26, true], [27, true, "Soon"]]) {
  kitTest(`macOS ${generation} tells what it can restore, and a section only if it can`, {
    library,
    generation,
  }, async (s) => {
    const { reminders, lists } = await s.kit.inspect({ ids: [s.ids.Walk] }, s.call);
    assert.deepEqual([lists[0].can.restore, reminders[0].section], [restores, section]);
  });
}

// What a write reports as changed, which no reply shows.
import assert from "node:assert/strict";
import { createBatch } from "../../lib/reminders/write/create.ts";
import { deleteWhere } from "../../lib/reminders/write/delete.ts";
import { updateReminder } from "../../lib/reminders/write/update.ts";
import { updateWhere } from "../../lib/reminders/write/update_where.ts";
import { kitTest } from "./kit_support.ts";
import { writeDirectly } from "./support.ts";

async function changesOf(world, operation, args) {
  const { written } = await writeDirectly(world, operation, args);
  return Object.fromEntries(written.changes.map((change) => [(change.before ?? change.after).title, change]));
}

kitTest("every reminder that a write touches is in its changes, even without the database", {
  database: "missing",
}, async ({ world, ids }) => {
  const moved = await changesOf(world, updateReminder, {
    identifier: "Trip",
    list: "Other",
    add_tags: ["x"],
  });
  assert.deepEqual(Object.keys(moved).sort(), ["Book", "Pack", "Trip"]);
  assert.deepEqual(moved.Trip.before.extras, {
    flagged: true,
    parentId: null,
    section: "Soon",
    tags: ["Travel"],
    links: [],
  });
  assert.deepEqual(moved.Trip.after.extras, {
    ...moved.Trip.before.extras,
    section: null,
    tags: ["Travel", "x"],
  });
  assert.deepEqual([moved.Pack.before.listId, moved.Pack.after.listId], [ids.Home, ids.Other]);
  for (const title of ["Trip", "Pack"]) {
    assert.equal(moved[title].after.modifiedAt, Math.round(world.reminder(title).modifiedAt));
  }

  const flagged = await changesOf(world, updateWhere, {
    ids: [ids.Trip, ids.Plain],
    set: { flagged: true },
    confirm: true,
  });
  assert.deepEqual([Object.keys(flagged), flagged.Plain.before.extras.flagged], [["Plain"], false]);
  const nested = await changesOf(world, updateReminder, { identifier: "Spare", parent: "Plain" });
  assert.deepEqual([nested.Spare.before.extras.parentId, nested.Spare.after.extras.parentId], [
    null,
    ids.Plain,
  ]);
  const made = await changesOf(world, createBatch, { list: "Home", items: [{ name: "A", subtasks: ["B"] }] });
  assert.equal(made.B.after.extras.parentId, made.A.after.id);

  const gone = await changesOf(world, deleteWhere, { ids: [ids.Trip], confirm: true });
  assert.deepEqual(Object.keys(gone).sort(), ["Book", "Pack", "Trip"]);
  assert.deepEqual([gone.Pack.before.extras.tags, gone.Pack.before.extras.parentId], [["bags"], ids.Trip]);
});

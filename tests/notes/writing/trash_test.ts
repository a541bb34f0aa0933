import assert from "node:assert/strict";
import { openNotes } from "../../support/notes.ts";

const LIBRARY = { folders: ["Work"], notes: ["A\none", ["List", { done: true, text: "x" }]] };
const sent = (mac) => mac.changes().map(({ name }) => name);
const MACS = [{ containerError: -1728 }, { containerError: -10000 }, { trashMove: "fails" }, {
  trashMove: "ignored",
}, {
  containerError: -1728,
  trashMove: "ignored",
}];

for (const mac of MACS) {
  Deno.test(`every write works, and is reported truly, on a Mac with ${JSON.stringify(mac)}`, async () => {
    await using notes = await openNotes(LIBRARY, { lagging: true, ...mac });
    const steps = [
      ["notes_create", { name: "New" }, "Notes"],
      ["notes_update", { identifier: "A", mode: "append", body: "two" }, "Notes"],
      ["notes_update", { identifier: "A", body: "three", force: true }, "Notes"],
      ["notes_update", { identifier: "List", mode: "append", body: "y", force: true }, "Notes"],
      ["notes_move", { identifier: "A", folder: "Work" }, "Work"],
      ["notes_delete", { identifier: "New" }, "Recently Deleted"],
      ["notes_restore_note", { identifier: "New" }, "Notes"],
    ];
    for (const [tool, args, folder] of steps) {
      const reply = await notes.call(tool, args);
      assert.deepEqual([reply.folder, notes.mac.note(reply.id).folder], [folder, folder], tool);
      if (reply.previousVersion) assert.ok(notes.mac.note(reply.previousVersion).trashed);
    }
    assert.equal((await notes.call("notes_delete_folder", { identifier: "Work", confirm: true })).done, 1);
    assert.ok(notes.mac.notes().every(({ erased }) => !erased));
  });
}

Deno.test("when Notes does not tell where a note is, the error says so and the note stays in view", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true, containerError: -10000 });
  notes.mac.user.move("A", "Work");
  for (const [tool, args] of [["notes_delete"], ["notes_update", { mode: "append", body: "x" }]]) {
    await notes.refuses(tool, { identifier: "A", ...args }, "unavailable", /which folder/);
  }
  assert.ok((await notes.names("notes_list")).includes("A"));
});

Deno.test("a note that Notes once fails to find is not hidden", async () => {
  await using notes = await openNotes(LIBRARY);
  notes.mac.fault({ on: "get id", target: notes.mac.note("A").id, error: -1728 });
  await notes.refuses("notes_delete", { identifier: "A" }, "unavailable");
  assert.equal((await notes.call("notes_delete", { identifier: "A" })).trashed, true);
});

Deno.test("after a failed move, delete is sent once, and never for a note that has reached the trash", async () => {
  await using notes = await openNotes(LIBRARY, { trashMove: "ignored" });
  notes.mac.fault({ on: "move", after: true, meanwhile: () => notes.mac.user.trash("A") });
  await notes.call("notes_delete", { identifier: "A" });
  notes.mac.fault({ on: "delete", ignore: true });
  await notes.refuses("notes_delete", { identifier: "List" }, "unavailable");
  assert.deepEqual(sent(notes.mac), ["move note", "move note", "delete note"]);
});

Deno.test("a replace that fails names the copy that it made", async () => {
  const cases = [
    [{ on: "delete", ignore: true }, "unavailable", /was made in "Notes"/],
    [{ on: "delete", error: -10000 }, "unavailable", /was made in "Notes"/],
    [{ on: "set body", error: -10000 }, "outcome_unknown", /is in the trash/],
  ];
  for (const [fault, code, where] of cases) {
    await using notes = await openNotes(LIBRARY, { trashMove: "fails" });
    notes.mac.fault(fault);
    const { message } = await notes.fails(
      "notes_update",
      { identifier: "A", body: "x", force: true },
      code,
      where,
    );
    assert.ok(message.includes(notes.mac.notes().at(-1).id));
    assert.equal(notes.mac.notes()[0].text, "A\none");
  }
});

Deno.test("a trashed note among the ids of a bulk write is named", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: ["A", { title: "Old", trashed: true }] });
  const ids = notes.mac.notes().map(({ id }) => id);
  for (const confirm of [false, true]) {
    const reply = await notes.call("notes_move_where", { ids, destination_folder: "Work", confirm });
    assert.ok(reply.matched === 1 && reply.warnings[0].includes(ids[1]));
  }
});

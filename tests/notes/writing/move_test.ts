import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";

const LIBRARY = {
  accounts: ["icloud", "local"],
  folders: ["Work", { path: "Pins", smart: { pinned: true } }, { path: "Journal", account: "local" }, {
    path: "Team",
    shared: true,
  }],
  notes: [{ title: "A", lines: [{ image: "a.png" }] }, { title: "Diary", folder: "Journal" }, {
    title: "Safe",
    locked: true,
  }],
};

testPromptAndLagging("a note is moved, trashed and restored, whole", LIBRARY, async (notes) => {
  const { id, paragraphs } = notes.mac.note("A");
  const steps = [
    ["notes_move", { folder: "Work" }, "Work"],
    ["notes_move", { folder: "Work" }, "Work"],
    ["notes_delete", {}, "Recently Deleted"],
    ["notes_restore_note", {}, "Notes"],
    ["notes_delete", {}, "Recently Deleted"],
    ["notes_restore_note", { destination_folder: "Work" }, "Work"],
  ];
  for (const [tool, args, folder] of steps) {
    const reply = await notes.call(tool, { identifier: "A", ...args });
    assert.deepEqual([reply.id, reply.folder, reply.trashed], [
      id,
      folder,
      tool === "notes_delete" || undefined,
    ]);
    assert.deepEqual([notes.mac.note(id).folder, (await notes.get(id)).folder], [folder, folder]);
  }
  assert.deepEqual(notes.mac.note(id).paragraphs, paragraphs);
});

Deno.test("a note is restored to its own account, and a live one is not moved by a restore", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.refuses("notes_restore_note", { identifier: "Diary" }, "conflict", /not in the trash/);
  await notes.call("notes_delete", { identifier: "Diary" });
  const { account, folder } = await notes.call("notes_restore_note", { identifier: "Diary" });
  assert.deepEqual([account, folder], ["On My Mac", "Notes"]);
});

Deno.test("a smart folder, the trash and another account are refused as targets", async () => {
  await using notes = await openNotes(LIBRARY);
  for (
    const [folder, code] of [["Pins", "invalid_argument"], ["iCloud/Recently Deleted", "invalid_argument"], [
      "Journal",
      "unsupported",
    ]]
  ) {
    await notes.refuses("notes_move", { identifier: "A", folder }, code);
    await notes.refuses("notes_update", { identifier: "Safe", folder }, code);
    await notes.refuses("notes_restore_note", { identifier: "A", destination_folder: folder }, code);
  }
  assert.deepEqual(notes.mac.changes(), []);
});

Deno.test("a locked note can be moved, and moving into a shared folder gives a warning", async () => {
  await using notes = await openNotes(LIBRARY);
  assert.equal((await notes.call("notes_move", { identifier: "Safe", folder: "Work" })).folder, "Work");
  assert.match(
    (await notes.call("notes_move", { identifier: "A", folder: "Team" })).warnings[0],
    /other people can read/,
  );
});

for (const options of [{}, { unreadableTrash: false }, { hidesEmptyTrash: true }]) {
  Deno.test(`no repeat of a delete erases a note, on a Mac with ${JSON.stringify(options)}`, async () => {
    await using notes = await openNotes({ notes: ["A"] }, { lagging: true, ...options });
    await using second = await notes.newServer();
    await using third = await notes.newServer();
    const { id } = notes.mac.note("A");
    for (const server of [notes, notes, second]) {
      assert.equal((await server.call("notes_delete", { identifier: id })).trashed, true);
    }
    assert.equal((await notes.call("notes_delete", { identifier: "A" })).trashed, true);
    await third.call("notes_delete_where", { ids: [id], confirm: true });
    assert.deepEqual([notes.mac.note(id).trashed, notes.mac.changes().length], [true, 1]);
  });
}

Deno.test("a note that someone trashes between our look and our command is not erased", async () => {
  await using notes = await openNotes({ notes: ["A"] });
  notes.mac.fault({ on: "change", meanwhile: () => notes.mac.user.trash("A") });
  assert.equal((await notes.call("notes_delete", { identifier: "A" })).trashed, true);
  assert.equal(notes.mac.note("A").erased, false);
});

Deno.test("nothing is deleted or replaced in an account that has no trash", async () => {
  await using notes = await openNotes({ accounts: [{ type: "icloud", trash: false }], notes: ["A\nb"] });
  await notes.refuses("notes_delete", { identifier: "A" }, "unsupported", /no trash/);
  await notes.refuses("notes_update", { identifier: "A", body: "c", force: true }, "unsupported", /no trash/);
});

Deno.test("a later move in Notes.app wins over a pending one, even back to where the note was", async () => {
  await using notes = await openNotes({ folders: ["One", "Two"], notes: ["A", "B"] }, { lagging: true });
  for (const identifier of ["A", "B"]) await notes.call("notes_move", { identifier, folder: "One" });
  notes.mac.user.move("A", "Two");
  notes.mac.user.move("B", "Notes");
  notes.mac.flush();
  assert.deepEqual((await notes.all("notes_list")).map(({ folder }) => folder), ["Notes", "Two"]);
});

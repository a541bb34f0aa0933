import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";

const LIBRARY = {
  accounts: ["icloud", "local"],
  folders: ["Work", "Work/Old", "Empty", { path: "Pins", smart: { pinned: true } }, "Mixed", {
    path: "Mixed/Team",
    shared: true,
  }],
  notes: [{ title: "A", folder: "Work" }, { title: "B", folder: "Work/Old", locked: true }, {
    title: "Pin",
    pinned: true,
  }],
};
const paths = async (notes) => (await notes.all("notes_list_folders")).map(({ path }) => path);

testPromptAndLagging(
  "a new folder, with its missing parents, can be used at once",
  LIBRARY,
  async (notes) => {
    const made = await notes.call("notes_create_folder", { name: "work/2027/Q&A <1>" });
    assert.deepEqual(made, {
      id: notes.mac.folder("Work/2027/Q&A <1>").id,
      name: "Q&A <1>",
      path: "Work/2027/Q&A <1>",
      account: "iCloud",
      noteCount: 0,
      change: made.change,
    });
    assert.equal((await notes.call("notes_create", { name: "N", folder: made.id })).folder, made.path);
    assert.equal((await notes.call("notes_create_folder", { name: "On My Mac/Work" })).account, "On My Mac");
    assert.equal((await notes.call("notes_create_folder", { name: "Top" })).account, "iCloud");
    const again = await notes.call("notes_create_folder", { name: "iCloud/Work/2027/" });
    assert.match(again.warnings[0], /already exists/);
    await notes.refuses("notes_create_folder", { name: "Work/New" }, "ambiguous");
    await notes.refuses("notes_create_folder", { name: "Pins/Below" }, "invalid_argument");
    await notes.refuses("notes_create_folder", { name: "/" }, "invalid_argument");
    const before = await paths(notes);
    notes.mac.flush();
    assert.deepEqual(await paths(notes), before);
  },
);

testPromptAndLagging("a renamed folder changes the paths below it", LIBRARY, async (notes) => {
  assert.equal(
    (await notes.call("notes_rename_folder", { identifier: "Work", new_name: "Job" })).path,
    "Job",
  );
  assert.deepEqual([(await notes.get("B")).folder, notes.mac.note("B").folder], ["Job/Old", "Job/Old"]);
  await notes.refuses("notes_rename_folder", { identifier: "Job", new_name: "empty" }, "conflict");
  await notes.refuses(
    "notes_rename_folder",
    { identifier: "iCloud/Notes", new_name: "X" },
    "invalid_argument",
    /built into/,
  );
  notes.mac.user.renameFolder("Job", "Office");
  notes.mac.flush();
  assert.equal((await notes.get("A")).folder, "Office");
});

testPromptAndLagging(
  "a folder is deleted only after a preview, and its notes go to the trash",
  LIBRARY,
  async (notes) => {
    const preview = await notes.call("notes_delete_folder", { identifier: "Work" });
    assert.deepEqual([preview.confirmed, preview.matched], [false, 2]);
    assert.deepEqual(preview.folders, [{ path: "Work", noteCount: 1 }, { path: "Work/Old", noteCount: 1 }]);
    assert.deepEqual(notes.mac.changes(), []);
    const { done, folder } = await notes.call("notes_delete_folder", { identifier: "Work", confirm: true });
    assert.deepEqual([done, folder.deleted], [2, true]);
    assert.ok(["A", "B"].every((name) => notes.mac.note(name).trashed) && notes.mac.folder("Work").deleted);
    assert.ok(!(await paths(notes)).some((path) => path.startsWith("Work")));
    assert.equal((await notes.call("notes_restore_note", { identifier: "A" })).folder, "Notes");
  },
);

Deno.test("an empty folder goes without confirm, a smart folder only with it, and neither takes a note along", async () => {
  await using notes = await openNotes(LIBRARY);
  for (const confirm of [undefined, false]) {
    const { confirmed, irreversible } = await notes.call("notes_delete_folder", {
      identifier: "Pins",
      confirm,
    });
    assert.deepEqual([confirmed, irreversible, notes.mac.changes()], [false, true, []]);
  }
  for (const [identifier, confirm] of [["Empty"], ["Pins", true]]) {
    assert.equal((await notes.call("notes_delete_folder", { identifier, confirm })).folder.deleted, true);
    assert.equal(notes.mac.folder(identifier).deleted, true);
  }
  assert.equal((await notes.call("notes_list")).total, 3);
});

Deno.test("built-in folders, and a folder that is or holds a shared one, are not deleted", async () => {
  await using notes = await openNotes(LIBRARY);
  const codes = {
    "iCloud/Notes": "invalid_argument",
    "iCloud/Recently Deleted": "invalid_argument",
    Team: "unsupported",
    Mixed: "unsupported",
  };
  for (const [identifier, code] of Object.entries(codes)) {
    await notes.refuses("notes_delete_folder", { identifier, confirm: true }, code);
  }
});

Deno.test("a folder that holds more in Notes.app than in the store is not deleted", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true });
  notes.mac.user.create({ title: "Unseen", folder: "Work/Old" });
  notes.mac.user.createFolder("Empty/Unseen");
  await notes.refuses("notes_delete_folder", { identifier: "Work", confirm: true }, "conflict");
  await notes.refuses("notes_delete_folder", { identifier: "Empty" }, "conflict");
});

Deno.test("a note that arrives while a folder is being emptied keeps the folder alive", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true });
  notes.mac.fault({
    on: "move",
    meanwhile: () => notes.mac.user.create({ title: "Late", folder: "Work/Old" }),
  });
  await notes.fails(
    "notes_delete_folder",
    { identifier: "Work", confirm: true },
    "conflict",
    /notes are in the trash/,
  );
  assert.ok(notes.mac.notes().every(({ erased }) => !erased));
  assert.equal(notes.mac.folder("Work").deleted, false);
});

Deno.test("a folder whose note did not reach the trash is kept", async () => {
  await using notes = await openNotes(LIBRARY);
  for (const on of ["move", "delete note"]) notes.mac.fault({ on, ignore: true });
  const { done, failed, folder } = await notes.call("notes_delete_folder", {
    identifier: "Work",
    confirm: true,
  });
  assert.deepEqual([done, failed.length, folder.deleted, notes.mac.folder("Work").deleted], [
    1,
    1,
    false,
    false,
  ]);
});

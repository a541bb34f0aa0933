import assert from "node:assert/strict";
import { openNotes } from "../../support/notes.ts";

const LIBRARY = {
  folders: ["Work", "Work/Sub", "Home"],
  notes: ["Scratch\na", { title: "Old", trashed: true }, { title: "In", folder: "Work/Sub" }],
};
const open = () => openNotes(LIBRARY, { lagging: true });

Deno.test("a note that has been retitled no longer answers to its old title, but does to its id", async () => {
  await using notes = await open();
  const { id } = notes.mac.note("Scratch");
  notes.mac.user.edit("Scratch", ["Thesis", "a"]);
  notes.mac.user.edit("Old", ["Older"]);
  const calls = [
    ["notes_delete", {}],
    ["notes_move", { folder: "Home" }],
    ["notes_update", { folder: "Home" }],
    ["notes_restore_note", { identifier: "Old" }],
  ];
  for (const [tool, args] of calls) {
    await notes.refuses(tool, { identifier: "Scratch", ...args }, "conflict", /now named/);
  }
  assert.equal((await notes.call("notes_delete", { identifier: id })).trashed, true);
});

Deno.test("no write reaches a folder through a name or path that it no longer has", async () => {
  await using notes = await open();
  notes.mac.user.renameFolder("Work", "Keep");
  for (const folder of ["Work", "iCloud/Work/Sub"]) {
    const calls = [
      ["notes_create", { name: "N", folder }],
      ["notes_move", { identifier: "Scratch", folder }],
      ["notes_update", { identifier: "Scratch", mode: "append", body: "x", folder }],
      ["notes_restore_note", { identifier: "Old", destination_folder: folder }],
      ["notes_rename_folder", { identifier: folder, new_name: "X" }],
      ["notes_delete_folder", { identifier: folder, confirm: true }],
      ["notes_delete_where", { folder, include_subfolders: true, confirm: true }],
      ["notes_move_where", { search: "Scratch", destination_folder: folder, confirm: true }],
    ];
    for (const [tool, args] of calls) await notes.refuses(tool, args, "conflict", /"Keep"/);
  }
  for (const folder of ["Sub", notes.mac.folder("Keep").id]) {
    await notes.call("notes_create", { name: "N", folder });
  }
});

Deno.test("a subfolder that has been moved out does not go with its former parent", async () => {
  await using notes = await open();
  notes.mac.user.moveFolder("Work/Sub", "Home");
  await notes.refuses("notes_delete_folder", { identifier: "Work", confirm: true }, "conflict");
  await notes.refuses(
    "notes_delete_where",
    { folder: "Work", include_subfolders: true, confirm: true },
    "conflict",
  );
});

Deno.test("a folder is made exactly when Notes.app lacks it, whatever the store says", async () => {
  await using notes = await open();
  notes.mac.user.renameFolder("Home", "House");
  for (const name of ["Trip", "trip", "Trip/Days", "Trip/Days", "Sub", "Work/Sub", "Home"]) {
    await using server = await notes.newServer();
    assert.equal((await server.call("notes_create_folder", { name })).path.toLowerCase(), name.toLowerCase());
  }
  assert.deepEqual(
    notes.mac.folders().filter(({ role }) => !role).map(({ path }) => path).sort(),
    ["Home", "House", "Sub", "Trip", "Trip/Days", "Work", "Work/Sub"],
  );
  await notes.refuses("notes_rename_folder", { identifier: "Work", new_name: "Trip" }, "conflict");
});

Deno.test("an id that the store does not have yet is explained", async () => {
  await using notes = await open();
  const [id, folder] = [notes.mac.user.create("New"), notes.mac.user.createFolder("Trip")];
  await notes.fails("notes_get", { identifier: id }, "not_found", /not saved it yet/);
  await notes.fails("notes_delete_where", { ids: [id] }, "not_found", /not saved it yet/);
  await notes.fails("notes_create", { name: "N", folder }, "not_found", /not saved it yet/);
});

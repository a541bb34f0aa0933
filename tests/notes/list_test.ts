import assert from "node:assert/strict";
import { GENERATIONS } from "../simulated_mac/notes/schema.ts";
import { sampleLibrary } from "../simulated_mac/notes/store.ts";
import { clockAt, openNotes } from "../support/notes.ts";

for (const generation of Object.keys(GENERATIONS)) {
  Deno.test(`a ${generation} store lists its folders and notes, and reads them`, async () => {
    const host = clockAt("2026-10-01T12:00[Europe/Lisbon]");
    await using notes = await openNotes({ ...sampleLibrary(), generation }, { host });
    const { total, results } = await notes.call("notes_list", { folder: "Home/Recipes" });
    assert.equal(total, 1);
    assert.deepEqual(results[0], {
      id: notes.mac.note("Lentil soup").id,
      name: "Lentil soup",
      folder: "Home/Recipes",
      account: "iCloud",
      creationDate: "2025-11-03T17:55:00+00:00",
      modificationDate: "2026-02-12T18:10:00+00:00",
      snippet: "Serves four. Better the next day.",
    });
    assert.equal((await notes.call("notes_list")).total, 11);
    assert.deepEqual(await notes.names("notes_recently_deleted"), ["Old packing list"]);
    assert.match(await notes.body("Weekend in Porto"), /\| Train \| €64 \|/);
    assert.ok((await notes.get("Planning workshop")).attachments[0].filePath.endsWith("/whiteboard.png"));
  });
}

Deno.test("notes_list_folders gives paths, accounts, kinds and counts", async () => {
  await using notes = await openNotes({
    accounts: [{ type: "icloud", defaultFolder: "Anteckningar", trash: "Senast raderade" }, "local"],
    folders: [{ path: "Team", shared: true }, "Team/Plans", { path: "Pins", smart: { pinned: true } }, {
      path: "Gone",
      marked: true,
    }],
    notes: [{ title: "A", folder: "Team/Plans", pinned: true }, { title: "B", trashed: true }],
  });
  assert.deepEqual((await notes.all("notes_list_folders")).map(({ id: _, name: __, ...folder }) => folder), [
    { path: "Anteckningar", account: "iCloud", noteCount: 0 },
    { path: "Pins", account: "iCloud", noteCount: 1, isSmartFolder: true },
    { path: "Senast raderade", account: "iCloud", noteCount: 1, isTrash: true },
    { path: "Team", account: "iCloud", noteCount: 0, shared: true },
    { path: "Team/Plans", account: "iCloud", noteCount: 1, shared: true },
    { path: "Notes", account: "On My Mac", noteCount: 0 },
    { path: "Recently Deleted", account: "On My Mac", noteCount: 0, isTrash: true },
  ]);
  const { pinned, shared } = await notes.get("A");
  assert.deepEqual([pinned, shared], [true, true]);
});

Deno.test("a folder is found by id, path, account and path, or a unique name, however it is typed", async () => {
  await using notes = await openNotes({
    accounts: ["icloud", "local"],
    folders: ["Work", "Work/2027", "Old/Work", "Old/2027", "Caf\u00e9", { path: ["In/Out"] }],
    notes: [["top", "Work"], ["year", "Work/2027"], ["old", "Old/Work"], ["coffee", "Caf\u00e9"], [
      "slash",
      "In/Out",
    ]]
      .map(([title, folder]) => ({ title, folder })),
  });
  const listed = (folder, more) => notes.names("notes_list", { folder, ...more });
  for (const folder of [notes.mac.folder("Work/2027").id, "Work/2027", "iCloud/Work/2027", " work / 2027/"]) {
    assert.deepEqual(await listed(folder), ["year"]);
  }
  assert.deepEqual(await listed("Work"), ["top"]);
  assert.deepEqual(await listed("Work", { include_subfolders: true }), ["year", "top"]);
  assert.deepEqual(await listed("CAFE\u0301"), ["coffee"]);
  assert.deepEqual(await listed("In/Out"), ["slash"]);
  const twins = await notes.fails("notes_list", { folder: "2027" }, "ambiguous");
  assert.deepEqual(twins.candidates.map(({ path }) => path), ["Work/2027", "Old/2027"]);
  await notes.fails("notes_list", { folder: "Notes" }, "ambiguous");
  const near = await notes.fails("notes_list", { folder: "Cafe" }, "not_found");
  assert.equal(near.candidates[0].name, "Caf\u00e9");
  await notes.fails(
    "notes_list",
    { folder: "iCloud/Recently Deleted" },
    "invalid_argument",
    /notes_recently_deleted/,
  );
});

Deno.test("a note is found by id, UUID, link or name, and an exact name wins", async () => {
  const long = `A title that goes on ${"and on ".repeat(20)}to its end`;
  await using notes = await openNotes({
    notes: ["Ideas\none", "ideas\ntwo", "Rent", long, { title: "Old", trashed: true }],
  });
  const { id, identifier } = notes.mac.note("Rent");
  const { link } = await notes.get(id);
  for (
    const ref of [
      identifier.toLowerCase(),
      link,
      `applenotes:note/${identifier.toLowerCase()}?ownerIdentifier=x`,
      " RENT ",
    ]
  ) {
    assert.equal((await notes.get(ref)).id, id);
  }
  assert.equal(await notes.body("ideas"), "ideas\ntwo");
  await notes.fails("notes_get", { identifier: "IDEAS" }, "ambiguous");
  assert.equal(await notes.body(long), long);
  assert.equal((await notes.fails("notes_get", { identifier: "Rentt" }, "not_found")).candidates[0].id, id);
  await notes.fails("notes_get", { identifier: id.replace(/\/\/.{8}/, "//00000000") }, "not_found");
  const { candidates } = await notes.fails("notes_get", { identifier: "Old" }, "not_found", /trash/);
  assert.equal((await notes.get(candidates[0].id)).trashed, true);
});

Deno.test("notes that share a title are all listed, and a look-up reports them all", async () => {
  await using notes = await openNotes({ notes: ["A\none", "A\ntwo"] });
  const listed = await notes.all("notes_list");
  const { candidates } = await notes.fails("notes_get", { identifier: "A" }, "ambiguous", /2 notes/);
  assert.equal(listed.length, 2);
  assert.deepEqual(candidates.map(({ id }) => id), listed.map(({ id }) => id));
});

Deno.test("leftover rows are not listed, counted, found or warned of", async () => {
  await using notes = await openNotes({
    folders: [{ path: "Gone", marked: true }],
    notes: ["Real word", { title: "Ghost word", ghost: true }, { title: "Marked word", marked: true }, {
      title: "Lost word",
      folder: "Gone",
    }],
  });
  for (const [tool, args] of [["notes_list"], ["notes_search", { query: "word" }], ["notes_get_folder"]]) {
    const { total, warnings } = await notes.call(tool, args);
    assert.deepEqual([total, warnings], [1, undefined]);
  }
  await notes.fails("notes_get", { identifier: notes.mac.note("Marked word").id }, "not_found");
});

Deno.test("folders whose parents form a loop are still listed", async () => {
  await using notes = await openNotes({ folders: ["A", "A/B"], notes: [{ title: "Inside", folder: "A/B" }] });
  const { library } = notes.mac;
  library.folder("A").columns = { ZPARENT: library.folder("A/B").pk };
  notes.mac.flush();
  assert.deepEqual(await notes.names("notes_list", { folder: "A", include_subfolders: true }), ["Inside"]);
  assert.equal((await notes.call("notes_list_folders")).total, 4);
});

Deno.test("notes sort six ways", async () => {
  await using notes = await openNotes({
    notes: [["item 10", 1, 3], ["Item 2", 3, 1], ["Äpfel", 2, 2]]
      .map(([title, created, modified]) => ({
        title,
        created: `2026-01-0${created}`,
        modified: `2026-02-0${modified}`,
      })),
  });
  const orders = {
    modified: ["Item 2", "Äpfel", "item 10"],
    created: ["item 10", "Äpfel", "Item 2"],
    name: ["Äpfel", "Item 2", "item 10"],
  };
  for (const [field, order] of Object.entries(orders)) {
    assert.deepEqual(await notes.names("notes_list", { sort: `${field}_asc` }), order);
    assert.deepEqual(await notes.names("notes_list", { sort: `${field}_desc` }), order.toReversed());
  }
  assert.deepEqual(await notes.names("notes_list"), orders.modified.toReversed());
});

Deno.test("only real tags that a live note still holds are listed", async () => {
  await using notes = await openNotes({
    notes: [
      ["A", [{ tag: "Travel" }, " ", { tag: "Travel" }, " #typed"]],
      ["B", { table: [[{ tag: "Travel" }, { tag: "cell" }]] }],
      { title: "C", attachments: [{ tag: "removed" }] },
      { title: "D", lines: [{ tag: "binned" }], trashed: true },
      { title: "E", lines: [{ tag: "secret" }], locked: true },
    ],
  });
  assert.deepEqual(await notes.all("notes_list_tags"), [{ tag: "cell", noteCount: 1 }, {
    tag: "Travel",
    noteCount: 2,
  }]);
  assert.deepEqual((await notes.get("A")).tags, ["Travel"]);
});

Deno.test("notes_query_where applies every condition", async () => {
  await using notes = await openNotes({
    notes: [
      {
        title: "May",
        folder: "Work",
        modified: "2026-05-10T21:59:59Z",
        pinned: true,
        lines: [["the red  door ", { tag: "home" }]],
      },
      { title: "June", folder: "Work", modified: "2026-05-10T22:00:00Z", lines: ["door red #home"] },
      { title: "Photo", modified: "2026-01-01", lines: [{ image: "a.png", ocr: "red door" }] },
    ],
  }, { host: clockAt("2026-05-12T12:00[Europe/Berlin]") });
  const where = (filter) => notes.names("notes_query_where", filter);
  assert.deepEqual(await where({ search: "RED DOOR" }), ["May"]);
  assert.deepEqual(await where({ tag: "#Home" }), ["May"]);
  assert.deepEqual(await where({ folder: "Work", pinned: false }), ["June"]);
  assert.deepEqual(await where({ modified_before: "11.05.2026", folder: "Work" }), ["May"]);
  assert.deepEqual(await where({ modified_after: "2026-05-10" }), ["June"]);
  assert.deepEqual(await where({ ids: [notes.mac.note("Photo").id] }), ["Photo"]);
  assert.deepEqual(await notes.call("notes_query_where", { modified_before: "monday", count_only: true }), {
    count: 2,
    modifiedBefore: "2026-05-11",
  });
  await notes.fails("notes_query_where", { ids: ["Photo"] }, "not_found");
  for (const filter of [{ tag: "#" }, { modified_after: "whenever" }]) {
    await notes.fails("notes_query_where", filter, "invalid_argument");
  }
});

Deno.test("the name of a trashed note does not lead to a live look-alike", async () => {
  await using notes = await openNotes({ notes: [{ title: "Kim’s", trashed: true }, "Kim's"] });
  await notes.refuses("notes_update", { identifier: "Kim’s", name: "New" }, "not_found", /in the trash/);
});

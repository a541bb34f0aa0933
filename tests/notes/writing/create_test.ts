import assert from "node:assert/strict";
import { join } from "node:path";
import { createMac } from "../../simulated_mac/mac.ts";
import { connect } from "../../support/client.ts";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";
import { withoutRoot } from "../../support/unprivileged.ts";
import { isLong } from "../../support/random.ts";

const RICH =
  "## Plan\n**bold** *italic* `code` [link](https://example.com/a)\n\n- one\n  - two\n\n1. first\n2. second\n\n" +
  "| A | B |\n| --- | --- |\n| 1 | 2 |\nend";

testPromptAndLagging(
  "a new note is found by every read tool at once",
  { folders: ["Work/2027"] },
  async (notes) => {
    const made = await notes.call("notes_create", { name: "Trip", body: RICH, folder: "Work/2027" });
    assert.deepEqual([made.id, made.name, made.folder], [notes.mac.note("Trip").id, "Trip", "Work/2027"]);
    for (const _ of ["before the store has it", "after"]) {
      const { body, revision } = await notes.get(made.id);
      assert.deepEqual([body, revision], [`# Trip\n${RICH}`, made.revision]);
      assert.deepEqual(await notes.found("second"), ["Trip"]);
      assert.deepEqual(await notes.names("notes_list", { folder: "2027" }), ["Trip"]);
      assert.deepEqual(await notes.names("notes_query_where", { search: "italic" }), ["Trip"]);
      assert.equal((await notes.all("notes_get_folder"))[0].body, body);
      assert.equal((await notes.all("notes_list_folders")).at(-1).noteCount, 1);
      notes.mac.flush();
    }
  },
);

Deno.test("text and HTML are taken as what they are", async () => {
  await using notes = await openNotes({});
  await notes.call("notes_create", { name: "Text", body: "**a** <b>b</b>\r\n- c", format: "text" });
  await notes.call("notes_create", {
    name: "Html",
    body: "<p>a &amp; <b>b</b></p><script>x</script><ul><li>c</ul>",
    format: "HTML",
  });
  assert.equal(notes.mac.note("Text").text, "Text\n**a** <b>b</b>\n- c");
  assert.equal(await notes.body("Html"), "# Html\na & **b**\n- c");
});

Deno.test("a body that starts with the title does not double it", async () => {
  await using notes = await openNotes({});
  for (const body of ["# Plan\nline", "Plan\nline"]) {
    assert.equal(
      await notes.body((await notes.call("notes_create", { name: "Plan", body })).id),
      "# Plan\nline",
    );
  }
});

Deno.test("checklist input stays visible, with a warning that it is not a real one; so does a tag", async () => {
  await using notes = await openNotes({});
  const { warnings } = await notes.call("notes_create", {
    name: "Shop",
    body: "- [ ] milk\n- [x] eggs\n#food",
  });
  assert.match(notes.mac.note("Shop").text, /☐ milk\n☑ eggs\n#food/);
  assert.match(warnings.join(), /checklist/i);
  assert.match(warnings.join(), /tag/i);
  assert.deepEqual(await notes.names("notes_query_where", { search: "#food" }), ["Shop"]);
  assert.deepEqual(await notes.names("notes_query_where", { tag: "food" }), []);
});

Deno.test("line breaks are kept, and body text is sent with no font size", async () => {
  await using notes = await openNotes({});
  await notes.call("notes_create", { name: "T", body: "a\nb" });
  assert.deepEqual(notes.mac.note("T").paragraphs.slice(1).map(({ spans }) => spans), [[{ text: "a" }], [{
    text: "b",
  }]]);
});

for (const textSize of [0, 2]) {
  Deno.test(`headings read back as headings at text size ${textSize}`, async () => {
    await using notes = await openNotes({}, { textSize });
    await notes.call("notes_create", { name: "T", body: "## H\n**b**" });
    await notes.append("T", "c");
    assert.equal(await notes.body("T"), "# T\n## H\n**b**\nc");
  });
}

Deno.test("the default folder and the trash are found by kind, without iCloud and in another language", async () => {
  await using notes = await openNotes({
    accounts: [{
      type: "local",
      name: "På min Mac",
      defaultFolder: "Anteckningar",
      trash: "Senast raderade",
    }],
  });
  const { folder, account } = await notes.call("notes_create", { name: "foo" });
  assert.deepEqual([folder, account], ["Anteckningar", "På min Mac"]);
  assert.equal((await notes.call("notes_delete", { identifier: "foo" })).folder, "Senast raderade");
  assert.equal((await notes.call("notes_restore_note", { identifier: "foo" })).folder, "Anteckningar");
});

Deno.test("a note is not made in a smart folder, the trash or a folder that is not there", async () => {
  await using notes = await openNotes({ folders: [{ path: "Pins", smart: { pinned: true } }] });
  await notes.refuses("notes_create", { name: "A", folder: "Pins" }, "invalid_argument", /smart folder/);
  await notes.refuses("notes_create", { name: "A", folder: "Recently Deleted" }, "invalid_argument", /trash/);
  await notes.refuses("notes_create", { name: "A", folder: "Nowhere" }, "not_found");
  assert.deepEqual(notes.mac.changes(), []);
});

Deno.test("a note made in a mail account or a shared folder comes with a warning", async () => {
  await using notes = await openNotes({
    accounts: ["icloud", "mail"],
    folders: [{ path: "Team", shared: true }],
  }, { defaultAccount: "mail" });
  const mail = await notes.call("notes_create", { name: "A" });
  assert.equal(mail.account, "Gmail");
  assert.match(mail.warnings.join(), /mail account.*read it but not change it/);
  assert.match((await notes.call("notes_create", { name: "B", folder: "Team" })).warnings.join(), /shared/);
});

Deno.test("notes_create in the default folder works without Full Disk Access", async () => {
  using mac = createMac({ library: {} });
  Deno.chmodSync(join(mac.notesDir, "NoteStore.sqlite"), 0);
  await using server = await withoutRoot(mac.args);
  const { id, folder, warnings } = await server.call("notes_create", { name: "Quick", body: "line" });
  assert.deepEqual([mac.note(id).text, folder], ["Quick\nline", "Notes"]);
  assert.match(warnings.join(), /Full Disk Access/);
  await server.fails("notes_create", { name: "Filed", folder: "Notes" }, "permission_denied");
});

Deno.test("a body at the limit passes through the real osascript path, and one past it is refused", {
  ignore: !isLong,
}, async () => {
  using mac = createMac({ library: {} });
  await using server = await connect(mac.args);
  const body = `${"é東".repeat(4_999)}x\n`.repeat(100);
  await server.fails("notes_create", { name: "Big", body: `${body}y` }, "invalid_argument", /1000000/);
  assert.deepEqual(mac.changes(), []);
  await server.call("notes_create", { name: "Big", body });
  assert.equal(mac.note("Big").text.trimEnd(), `Big\n${body}`.trimEnd());
});

Deno.test("a backup's store is never written from", async () => {
  using mac = createMac();
  await using server = await connect(["--notes-dir", mac.notesDir]);
  const writes = {
    notes_create: { name: "A" },
    notes_update: { identifier: "Gift ideas", body: "x" },
    notes_move: { identifier: "Gift ideas", folder: "Home" },
    notes_delete: { identifier: "Gift ideas" },
    notes_restore_note: { identifier: "Old packing list" },
    notes_create_folder: { name: "A" },
    notes_rename_folder: { identifier: "Home", new_name: "A" },
    notes_delete_folder: { identifier: "Home", confirm: true },
    notes_delete_where: { folder: "Home", confirm: true },
    notes_move_where: { folder: "Home", destination_folder: "Work", confirm: true },
  };
  for (const [tool, args] of Object.entries(writes)) {
    await server.fails(tool, args, "unsupported", /--notes-dir/);
  }
});

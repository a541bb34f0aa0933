import assert from "node:assert/strict";
import { join } from "node:path";
import { createMac, hasJsc } from "../../simulated_mac/mac.ts";
import { connect } from "../../support/client.ts";
import { skip } from "../../support/clock.ts";
import { openNotes } from "../../support/notes.ts";
import { isLong } from "../../support/random.ts";
import { withoutRoot } from "../../support/unprivileged.ts";
import { forbidStore, manyNotes, openWithoutStore, sentBy } from "./support.ts";

const placeOf = ({ id, name, folder, account, creationDate, modificationDate, locked, trashed }) => (
  { id, name, folder, account, creationDate, modificationDate, locked, trashed }
);
const wordsIn = (body = "") => new Set(body.replace(/\]\(.*?\)/g, "").match(/\p{L}{2,}/gu));

for (const engine of ["v8", "jsc"]) {
  const ignore = engine === "jsc" && !(hasJsc && isLong);
  Deno.test(
    `the sample library is listed, searched and read as from the store (${engine})`,
    { ignore },
    async () => {
      await using notes = await openNotes(undefined, { engine, running: false });
      async function view() {
        const listed = [...await notes.all("notes_list"), ...await notes.all("notes_recently_deleted")];
        const folders = await notes.all("notes_list_folders");
        const read = [];
        for (const { id } of listed) read.push(await notes.get(id));
        const { similar } = await notes.call("notes_search", { query: "botanicl gardn" });
        return { listed, folders, read, similar, found: await notes.found("herons canal") };
      }
      const stored = await view();
      using _ = forbidStore(notes.mac);
      const asked = await view();

      assert.deepEqual(asked.listed.map(placeOf), stored.listed.map(placeOf));
      const plain = (folders) => folders.filter(({ name }) => name !== "Trips to plan");
      assert.deepEqual(plain(asked.folders), plain(stored.folders));
      assert.deepEqual([asked.found, asked.similar[0].name], [["First cold morning"], "Gift ideas"]);
      assert.deepEqual(asked.similar.map(placeOf), stored.similar.map(placeOf));
      asked.read.forEach(({ name, body, partial, edits, warnings }, index) => {
        // Of what Markdown shows, only attachments and links to notes are missing.
        const whole = stored.read[index].body?.replace(
          /!?\[[^\]]*\]\((attachment|\w*notes):[^)]*\)|#\w+|@\w+/g,
          "",
        );
        assert.deepEqual([...wordsIn(whole).difference(wordsIn(body))], [], name);
        assert.deepEqual([...wordsIn(body).difference(wordsIn(stored.read[index].body))], [], name);
        assert.deepEqual([partial, edits], [true, "none"]);
        assert.equal(warnings.filter((warning) => /no ticks, tags, pins/.test(warning)).length, 1);
        assert.match(warnings.join(), /Add .* Full Disk Access/);
      });
      assert.deepEqual(notes.mac.changes(), []);
    },
  );
}

Deno.test("a process that may not read the store asks Notes.app", { ignore: !isLong }, async () => {
  using mac = createMac();
  Deno.chmodSync(join(mac.notesDir, "NoteStore.sqlite"), 0);
  await using server = await withoutRoot([...mac.args, "--tools", "notes"]);
  assert.equal((await server.call("notes_search", { query: "lentil soup" })).results[0].partial, true);
});

Deno.test("a condition that Notes.app cannot check fails, and only notes_create changes anything", async () => {
  await using notes = await openWithoutStore(undefined, { args: ["--tools", "notes"] });
  const { id: identifier, identifier: uuid } = notes.mac.note("Gift ideas");
  const conditions = [{ tag: "x" }, { pinned: false }, { has: "link" }, { links_to: identifier }, {
    duplicate: true,
  }];
  const calls = [
    ...conditions.map((filter) => ["notes_query_where", filter]),
    ["notes_search", { query: "soup", tag: "travel" }],
    ["notes_list_tags", {}],
    ["notes_get", { identifier: `notes://showNote?identifier=${uuid}` }],
    ["notes_query_where", { ids: [uuid] }],
    ["notes_get_attachment", { id: "any" }],
    ["notes_update", { identifier, body: "More", mode: "append" }],
    ["notes_delete", { identifier }],
    ["notes_move", { identifier, folder: "Home" }],
    ["notes_delete_where", { search: "knife", confirm: true }],
    ["notes_create_folder", { name: "New" }],
  ];
  await notes.call("notes_list");
  for (const [tool, args] of calls) await notes.fails(tool, args, "permission_denied", /Full Disk Access/);
  assert.deepEqual(notes.mac.changes(), []);
  await notes.call("notes_create", { name: "Fresh", body: "kumquat" });
  assert.deepEqual(await notes.found("kumquat"), ["Fresh"]);
  const { checks } = await notes.call("doctor");
  assert.match(
    JSON.stringify(checks.find(({ name }) => name === "Notes source")),
    /Notes\.app.*would add ticks/,
  );
});

Deno.test("Notes.app does not stand in for a damaged store, a backup, or the store of a server that hides", async () => {
  using mac = createMac({ running: false });
  {
    using _ = forbidStore(mac);
    for (const args of [["--notes-dir", mac.notesDir], [...mac.args, "--exclude-folder", "Work"]]) {
      await using server = await connect(args);
      await server.fails("notes_list", {}, "permission_denied", /Full Disk Access/);
    }
  }
  mac.checkpoint();
  Deno.writeTextFileSync(join(mac.notesDir, "NoteStore.sqlite"), "not a database".repeat(400));
  await using server = await connect(mac.args);
  await server.fails("notes_list", {}, "unavailable");
  assert.deepEqual(mac.runs, []);
});

Deno.test("the trash is known under any name, and a user's folder of that name is not taken for it", async () => {
  for (const trash of ["Senast raderade", "最近削除した項目", "A name in no list"]) {
    await using notes = await openWithoutStore({
      accounts: [{ trash }],
      notes: [{ lines: "Gone", trashed: true }, { lines: "Kept", folder: "Old/Recently Deleted" }],
    });
    assert.deepEqual([await notes.names("notes_list"), await notes.names("notes_recently_deleted")], [[
      "Kept",
    ], ["Gone"]]);
  }
  await using notes = await openWithoutStore({ notes: [{ lines: "Kept", folder: "First" }] }, {
    hidesEmptyTrash: true,
  });
  assert.deepEqual(await notes.names("notes_list"), ["Kept"]);
});

Deno.test("a locked note shows no text, even while it is open in Notes", async () => {
  await using notes = await openWithoutStore(undefined, { locksOpen: true });
  assert.deepEqual(await notes.found("knife"), ["Gift ideas"]);
  notes.mac.user.lock("Gift ideas");
  const replies = [
    await notes.all("notes_get_folder"),
    await notes.get("Gift ideas"),
    await notes.get("Bank details"),
  ];
  assert.doesNotMatch(JSON.stringify(replies), /knife|marzipan/);
  assert.deepEqual([await notes.found("knife"), await notes.found("marzipan")], [[], []]);
});

Deno.test("events do not grow with the notes, and text is read again only where a date has moved", async () => {
  await using notes = await openWithoutStore({ notes: manyNotes(300, 10) });
  const { mac } = notes;
  const textsIn = ({ events }) => events.filter(({ name }) => /plaintext|body/.test(name));
  const first = await sentBy(mac, () => notes.found("word7x"));
  assert.deepEqual([first.result, first.scripts, textsIn(first).length], [["Note 7"], 3, 1]);
  assert.ok(first.events.length < 60, `${first.events.length} events`);
  assert.deepEqual(textsIn(await sentBy(mac, () => notes.found("word8x"))), []);
  mac.user.edit("Note 9", ["Note 9", "kumquat"]);
  const edited = await sentBy(mac, () => notes.found("kumquat"));
  assert.deepEqual([edited.result, textsIn(edited).map(({ target }) => target)], [["Note 9"], [
    mac.note("Note 9").id,
  ]]);
  mac.user.edit("Note 9", ["Note 9", "within the same second"], { modified: mac.note("Note 9").modified });
  assert.deepEqual(await notes.found("same second"), ["Note 9"]);
});

Deno.test("no note gets another's name, text or folder, wherever the library changes between two columns", async () => {
  await using notes = await openWithoutStore({ notes: manyNotes(8, 4) }, { newestFirst: true });
  const { mac } = notes;
  const columns =
    (await sentBy(mac, () => notes.call("notes_list"))).events.filter(({ column }) => column).length;
  for (let skip = 0; skip < columns; skip += isLong ? 1 : 3) {
    await using server = await notes.newServer();
    const oldest = mac.notes().toSorted((a, b) => a.modified - b.modified)[0];
    const meanwhile = () => {
      mac.user.edit(oldest.id, oldest.text.split("\n"), { modified: Date.UTC(2026, 0, skip + 1) });
      mac.user.move(oldest.id, oldest.folder === "Area 0" ? "Area 3" : "Area 0");
    };
    mac.fault({ column: true, skip, meanwhile });
    const shown = await server.all("notes_get_folder");
    assert.equal(shown.length, 8, `column ${skip}`);
    for (const { id, name, body, folder } of shown) {
      const real = mac.note(id);
      assert.deepEqual([name, body], [real.name, real.text], `column ${skip}`);
      assert.ok(folder === real.folder || id === oldest.id);
    }
  }
});

Deno.test("a smart folder that lists notes does not become their folder", async () => {
  await using notes = await openWithoutStore(undefined, { smartFoldersList: true });
  for (const { id, folder } of await notes.all("notes_list")) assert.equal(folder, notes.mac.note(id).folder);
  await notes.fails("notes_list", { folder: "Trips to plan" }, "unsupported");
});

Deno.test("a failing bulk read is made good in smaller parts, or is an error", async () => {
  await using notes = await openWithoutStore({ notes: manyNotes(12, 4) });
  for (const [on, times] of [["get plaintext", 3], ["get plaintext", Infinity], ["get creationDate", 3]]) {
    await using server = await notes.newServer();
    const lift = notes.mac.fault({ on, column: true, error: -1741, times });
    assert.equal((await server.call("notes_search", { query: "word" })).total, 12);
    lift();
  }
  notes.mac.fault({ on: "get creationDate", error: -1741, times: Infinity });
  await notes.fails("notes_list", {}, "unavailable", /-1741/);
});

Deno.test("a first search that runs out of time says so, and goes on where it stopped", async () => {
  await using notes = await openWithoutStore({ notes: manyNotes(60, 30) });
  const { mac } = notes;
  mac.fault({ on: "get plaintext", error: -1741, times: 3 });
  mac.slow(350);
  const progress = [];
  const onprogress = (event) => progress.push(event.progress);
  const search = () => notes.raw("notes_search", { query: "word" }, { onprogress, timeout: 1e7 });
  let result = await search();
  assert.match(result.reply.error.message, /\d+ of 60 notes so far.*goes on where it stopped/);
  assert.ok(progress.length > 0);
  for (let tries = 0; result.isError && tries < 9; tries++) result = await search();
  assert.equal(result.reply.total, 60);
  const read = mac.runs.flatMap(({ commands }) => commands).filter(({ name, target }) =>
    name === "get plaintext" && target
  );
  assert.equal(new Set(read.map(({ target }) => target)).size, read.length);
});

Deno.test("refused Automation, an unanswered prompt and a hung Notes each give their own error", async () => {
  await using notes = await openWithoutStore();
  const cases = [
    [{ error: -1743 }, "permission_denied", /refused control.*Automation.*Full Disk Access/],
    [{ timeOut: true }, "permission_denied", /Click Allow/],
    [{ timeOut: true, skip: 1 }, "unavailable", /did not answer in time/],
    [{ timeOut: true, on: "get plaintext" }, "unavailable", /0 of \d+ notes/],
  ];
  for (const [fault, code, message] of cases) {
    await using server = await notes.newServer();
    notes.mac.fault(fault);
    await server.fails("notes_search", { query: "soup" }, code, message);
    await skip(1_000);
    assert.equal(
      (await server.call("notes_search", { query: "lentil soup" })).results[0].name,
      "Lentil soup",
    );
  }
});

// The ways round hiding and locks: smart folders, links, new names, and the copies that a write leaves in the trash.
import assert from "node:assert/strict";
import { join } from "node:path";
import { workplace } from "../notes/export/support.ts";
import { openNotes } from "../support/notes.ts";
import { openBoth } from "./support.ts";

const hide = (name) => ["--exclude-folder", name];
const namesIn = async (server, tool = "notes_list") =>
  (await server.all(tool)).map(({ name }) => name).sort();
const SECRET = { tag: "SECRET" };

function library(rule = SECRET, path = "Private") {
  return {
    accounts: ["icloud", "local"],
    folders: ["Work", "Home", { path, smart: rule }],
    notes: [
      {
        folder: "Work",
        lines: ["Biopsy", "code 4711", [{ tag: "secret" }], { file: "a.txt", content: "x" }],
        pinned: true,
      },
      { folder: "Home", lines: ["Rent", "code 1234"] },
      { folder: "Home", lines: ["Index", ["see ", { noteLink: "Biopsy" }, " and ", { noteLink: "Rent" }]] },
      { account: "local", lines: ["Elsewhere", [{ tag: "secret" }]] },
    ],
  };
}
const OTHERS = ["Elsewhere", "Index", "Rent"];

for (
  const [rule, path, name] of [[SECRET, "Private", "private"], [{ pinned: true }, "Private", "Private"], [
    SECRET,
    "Outer/Private",
    "Outer",
  ]]
) {
  Deno.test(`hiding ${name} hides the notes of the smart folder ${path}, ${JSON.stringify(rule)}`, async () => {
    await using s = await openBoth(hide(name), { notes: library(rule, path) });
    const { id } = s.mac.note("Biopsy");
    assert.deepEqual(await s.names("notes_list"), OTHERS);
    assert.deepEqual(await s.names("notes_search", { query: "code" }), ["Rent"]);
    assert.equal((await s.all("notes_list_folders")).find(({ name }) => name === "Work").noteCount, 0);
    await s.fails("notes_get_attachment", { id: s.mac.library.attachment("a.txt").identifier }, "not_found");
    const before = s.mac.state();
    for (const tool of ["notes_get", "notes_delete"]) await s.fails(tool, { identifier: id }, "not_found");
    await s.fails("notes_delete_folder", { identifier: "Work", confirm: true }, "permission_denied");
    assert.deepEqual(s.mac.state(), before);
  });
}

Deno.test("a hidden smart folder follows edits, and neither trashing a note nor deleting the folder reveals it", async () => {
  await using s = await openBoth(hide("Private"), { notes: library() });
  const { id, previousVersion } = await rewrite(s, "Rent");
  s.mac.user.append(id, [[{ tag: "secret" }]]);
  await s.other.call("notes_delete", { identifier: "Biopsy" });
  s.mac.user.deleteFolder("Private");
  assert.deepEqual(await s.names("notes_list"), ["Elsewhere", "Index"]);
  assert.deepEqual(await s.all("notes_recently_deleted"), []);
  assert.deepEqual(await s.all("history"), []);
  await s.fails("notes_get", { identifier: previousVersion }, "not_found");
});

Deno.test("a hidden smart folder hides a note once time brings it within its rule", async () => {
  let now = "2026-06-15T12:00[UTC]";
  await using s = await openNotes({
    folders: [{ path: "Yesterday", smart: { modificationDateRelativeRange: { type: 1 } } }],
    notes: [{ title: "Diary", modified: "2026-06-15T11:00Z" }],
  }, { args: hide("Yesterday"), host: { now: () => Temporal.ZonedDateTime.from(now) } });
  assert.deepEqual(await namesIn(s), ["Diary"]);
  now = "2026-06-16T12:00[UTC]";
  assert.deepEqual(await namesIn(s), []);
});

Deno.test("a hidden smart folder with an unknown rule stops every Notes tool", async () => {
  await using s = await openBoth(hide("Private"), { notes: library({ or: [SECRET, { mood: "blue" }] }) });
  await s.other.call("notes_create", { name: "For the history" });
  const calls = {
    notes_list: {},
    notes_get: { identifier: "Rent" },
    notes_create: { name: "New" },
    history: {},
  };
  for (const [tool, args] of Object.entries(calls)) await s.fails(tool, args, "unavailable", /smart folder/);
});

Deno.test("an export lacks the notes of a hidden smart folder, and their titles in links", async () => {
  using place = workplace(library());
  const { paths } = await place.export("out", hide("Private"));
  assert.deepEqual(paths.filter((path) => path.startsWith("iCloud") && path.endsWith(".md")), [
    "iCloud/Home/Index.md",
    "iCloud/Home/Rent.md",
  ]);
  assert.doesNotMatch(Deno.readTextFileSync(join(place.out, "iCloud/Home/Index.md")), /Biopsy/);
});

Deno.test("a link shows neither the title nor the address of a note, from when that is hidden", async () => {
  await using s = await openBoth(hide("Work"), { notes: library() });
  const body = async () => (await s.call("notes_get", { identifier: "Index" })).body;
  assert.match(await body(), /see hidden note and \[Rent\]\(\S+\)/);
  assert.deepEqual(await s.all("notes_search", { query: "Biopsy" }), []);
  assert.deepEqual(await s.names("notes_search", { query: "Rent" }), ["Index", "Rent"]);
  s.mac.user.move("Rent", "Work");
  assert.match(await body(), /see hidden note and hidden note/);
  assert.deepEqual(await s.all("notes_search", { query: "Rent" }), []);
});

Deno.test("a hidden note's title is in no snippet or name of a note that links to it, even once it is erased", async () => {
  const link = { noteLink: "Biopsy" };
  await using s = await openBoth(hide("Health"), {
    notes: {
      notes: [
        { folder: "Health", lines: ["Biopsy"] },
        { lines: ["My hidden note", ["see ", link]] },
        { lines: [["About ", link]] },
        { lines: [["More ", { noteLink: "About Biopsy" }]] },
      ],
    },
  });
  const listed = async () => (await s.all("notes_list")).map(({ name, snippet }) => [name, snippet]);
  assert.deepEqual(await listed(), [["My hidden note", "see hidden note"]]);
  s.mac.user.erase("Biopsy");
  assert.deepEqual(await listed(), [["My hidden note", "see hidden note"]]);
  assert.doesNotMatch((await s.raw("notes_get_folder")).text, /Biopsy/);
  assert.equal((await s.other.all("notes_search", { query: "Biopsy" })).length, 3);
});

const TWINS = {
  accounts: ["icloud", "local"],
  folders: ["Work"],
  notes: [
    { folder: "Health", lines: ["Scan"] },
    { folder: "Health/Teeth", lines: ["Dentist"] },
    { folder: "Health", account: "local", lines: ["Pills"] },
    { folder: "Work", lines: ["Plan"] },
  ],
};

Deno.test("what a name has hidden stays hidden after renames, moves and a restart, but only under that name", async () => {
  await using s = await openBoth(hide("Health"), { notes: TWINS });
  await s.call("notes_list");
  s.mac.user.moveFolder("Health/Teeth", "Work");
  s.mac.user.renameFolder(s.mac.folder("Health", "icloud").id, "Body");
  s.mac.user.create({ folder: "Body/New", lines: ["Later"] });
  assert.deepEqual(await namesIn(s.other), ["Dentist", "Later", "Pills", "Plan", "Scan"]);
  assert.deepEqual(await namesIn(await s.start(hide(" health"))), ["Plan"]);
  assert.deepEqual(await namesIn(await s.start(hide("On My Mac/Health"))), [
    "Dentist",
    "Later",
    "Plan",
    "Scan",
  ]);
});

Deno.test("the tools stop if what is hidden cannot be recorded, or its record cannot be read", async () => {
  await using s = await openBoth([], { notes: TWINS });
  const inFolder = (name) => s.start([...hide("Health"), "--data-dir", join(s.mac.home, name)]);
  Deno.writeTextFileSync(join(s.mac.home, "file"), "");
  await (await inFolder("file/data")).fails("notes_list", {}, "unavailable", /--data-dir/);
  await (await inFolder("data")).call("notes_list");
  Deno.writeTextFileSync(join(s.mac.home, "data/hidden.jsonl"), '{"version":1,"ki', { append: true });
  await (await inFolder("data")).fails("notes_list", {}, "unavailable", /hidden\.jsonl/);
});

const BANK = {
  notes: [{ lines: ["Bank", "pin 4711"] }, { lines: ["Safe", "pin 4711", { file: "a.txt", content: "x" }] }, {
    lines: ["Binned"],
    trashed: true,
  }],
};

async function rewrite(server, identifier, more) {
  await server.call("notes_get", { identifier });
  const reply = await server.call("notes_update", {
    identifier,
    body: `pin ${crypto.randomUUID()}`,
    ...more,
  });
  assert.ok(reply.previousVersion);
  return reply;
}

async function assertUnreadable(server, ids) {
  assert.deepEqual(await namesIn(server, "notes_recently_deleted"), ["Binned"]);
  for (const identifier of ids) {
    for (const tool of ["notes_get", "notes_restore_note"]) {
      await server.fails(tool, { identifier }, "not_found");
    }
    await server.fails("notes_query_where", { ids: [identifier], with_body: true }, "not_found");
  }
}

for (const act of ["lock", "erase"]) {
  for (const [title, force] of [["Bank", undefined], ["Safe", true]]) {
    Deno.test(`no earlier version of ${title} is shown after the user chose to ${act} it`, async () => {
      await using s = await openBoth([], { notes: BANK });
      const first = await rewrite(s, title, { force });
      const second = await rewrite(s, first.id, { name: "Other" });
      assert.match((await s.call("notes_get", { identifier: first.previousVersion })).body, /4711/);
      s.mac.user[act](second.id);
      for (const server of [s, s.other]) {
        await assertUnreadable(server, [first.previousVersion, second.previousVersion]);
      }
      if (force) {
        await s.fails(
          "notes_get_attachment",
          { id: s.mac.library.attachment("a.txt").identifier },
          "not_found",
        );
      }
    });
  }
}

Deno.test("the new note of a replacement that was undone is hidden when the original is locked", async () => {
  await using s = await openBoth([], { notes: BANK });
  const { id, previousVersion, change } = await rewrite(s, "Safe", { force: true, name: "Other" });
  await s.call("undo", { change });
  await s.call("notes_get", { identifier: id });
  s.mac.user.lock(previousVersion);
  await assertUnreadable(s, [id]);
});

Deno.test("a locked note's copy is hidden from a server with another data folder too", async () => {
  await using s = await openBoth([], { notes: BANK });
  const replies = [await rewrite(s, "Bank"), await rewrite(s, "Safe", { force: true })];
  for (const { id } of replies) s.mac.user.lock(id);
  const stranger = await s.start(["--data-dir", join(s.mac.home, "other")]);
  await assertUnreadable(stranger, replies.map(({ previousVersion }) => previousVersion));
});

Deno.test("a copy stays readable while its note is only trashed, and for good once it is restored", async () => {
  await using s = await openBoth([], { notes: BANK });
  const { id, previousVersion: identifier } = await rewrite(s, "Bank");
  s.mac.user.trash(id);
  await s.call("notes_restore_note", { identifier });
  s.mac.user.erase(id);
  assert.match((await s.call("notes_get", { identifier })).body, /4711/);
});

Deno.test("the copy of a write that then failed is hidden with its note too", async () => {
  await using s = await openBoth([], { notes: BANK });
  const { id } = await s.call("notes_get", { identifier: "Bank" });
  s.mac.fault({ on: "set body", error: -10000 });
  assert.ok((await s.raw("notes_update", { identifier: id, body: "changed" })).isError);
  const copy = (await s.all("notes_recently_deleted")).find(({ name }) => name === "Bank");
  s.mac.user.erase(id);
  await assertUnreadable(s, [copy.id]);
});

Deno.test("a write that brings its note within a hidden smart folder is made, and says so", async () => {
  await using s = await openBoth(hide("Private"), {
    notes: library(),
    shortcuts: { macOS: 26, setUp: true },
  });
  const { id, warnings } = await s.call("notes_update", { identifier: "Rent", add_tags: ["secret"] });
  assert.match(warnings.join(), /hidden/);
  await s.fails("notes_get", { identifier: id }, "not_found");
});

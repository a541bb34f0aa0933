import assert from "node:assert/strict";
import { createMac } from "../../simulated_mac/mac.ts";
import { connect } from "../../support/client.ts";
import { skip } from "../../support/clock.ts";
import { openNotes } from "../../support/notes.ts";
import { exportInProcess } from "../export/support.ts";

const LIBRARY = {
  accounts: ["icloud", "mail"],
  notes: [
    { lines: ["Plan", "call the plumber", [{ tag: "todo" }]], folder: "Home" },
    { lines: ["Letter", ["call the ", { text: "landlord", bold: true }]], account: "mail" },
    { lines: ["Results", "call the clinic"], account: "mail", folder: "Notes/Health" },
  ],
};

Deno.test("mail notes are listed, searched and read beside the store's, and marked as partial", async () => {
  await using notes = await openNotes(LIBRARY);
  const { results, warnings } = await notes.call("notes_list");
  assert.deepEqual(results.map(({ name, account, folder, partial }) => [name, account, folder, partial]), [
    ["Results", "Gmail", "Notes/Health", true],
    ["Letter", "Gmail", "Notes", true],
    ["Plan", "iCloud", "Home", undefined],
  ]);
  assert.equal(warnings.length, 1);
  assert.equal((await notes.call("notes_list", { folder: "Home" })).warnings, undefined);
  const near = await notes.call("notes_search", { query: "landlrod" });
  assert.deepEqual([near.similar[0].name, near.warnings.includes(warnings[0])], ["Letter", true]);
  assert.deepEqual((await notes.call("notes_search", { query: "landlord" })).warnings, warnings);
  const letter = await notes.get(notes.mac.note("Letter").id);
  assert.deepEqual([letter.body, letter.edits, letter.warnings], [
    "Letter\ncall the **landlord**",
    "none",
    warnings,
  ]);

  const tagged = await notes.call("notes_query_where", { tag: "todo" });
  assert.deepEqual([tagged.total, /2 such notes could not be checked/.test(tagged.warnings)], [1, true]);
  await notes.fails("notes_query_where", { folder: "Gmail/Notes", pinned: false }, "unsupported");
  notes.mac.user.edit("Letter", ["Letter", "kumquat"]);
  await skip(1_000);
  assert.deepEqual(await notes.found("kumquat"), ["Letter"]);
});

Deno.test("no write or bulk filter reaches a mail note", async () => {
  await using notes = await openNotes(LIBRARY);
  const { id } = notes.mac.note("Letter");
  const calls = [
    ...[id, "Letter"].flatMap((identifier) => [
      ["notes_update", { identifier, body: "More", force: true }],
      ["notes_delete", { identifier }],
      ["notes_move", { identifier, folder: "Home" }],
    ]),
    ["notes_delete_where", { ids: [id], confirm: true }],
    ["notes_delete_where", { folder: "Gmail/Notes", confirm: true }],
    ["notes_create", { name: "New", folder: "Gmail/Notes" }],
    ["notes_delete_folder", { identifier: "Health", confirm: true }],
  ];
  for (const [tool, args] of calls) await notes.refuses(tool, args, "unsupported", /mail account/);
  await notes.call("notes_delete_where", { search: "call", confirm: true });
  assert.deepEqual(await notes.names("notes_list"), ["Results", "Letter"]);
});

Deno.test("a note that is created in a default mail account is listed at once, and once", async () => {
  await using notes = await openNotes(LIBRARY, { defaultAccount: "mail" });
  await notes.call("notes_create", { name: "Fresh", body: "kumquat" });
  assert.deepEqual((await notes.all("notes_search", { query: "kumquat" })).map(({ partial }) => partial), [
    true,
  ]);
});

Deno.test("while Notes is closed, mail notes are left out, and a search that finds nothing says so", async () => {
  await using notes = await openNotes(LIBRARY);
  const says = async () =>
    /mail accounts/.test((await notes.call("notes_search", { query: "zzz" })).warnings);
  assert.equal(await says(), false);
  notes.mac.quitNotes();
  await skip(1_000);
  assert.deepEqual([await says(), await notes.names("notes_list"), notes.mac.isNotesRunning()], [true, [
    "Plan",
  ], false]);
});

Deno.test("a server that starts while Notes is closed knows of the mail account, and says so of all it misses", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.call("notes_list");
  notes.mac.quitNotes();
  await using server = await notes.newServer();
  const calls = [
    ["notes_search", { query: "landlord" }],
    ["notes_query_where", { search: "landlord" }],
    ["notes_query_where", { search: "call", count_only: true }],
    ["notes_get", { identifier: "Letter" }],
    ["notes_list", { folder: "Health" }],
  ];
  for (const call of calls) assert.match((await server.raw(...call)).text, /mail accounts.*Open Notes/);
  assert.equal((await server.call("notes_list")).warnings, undefined);
});

Deno.test("an export says that it leaves out mail notes, whether or not Notes is open", async () => {
  using mac = createMac({ library: LIBRARY });
  for (const name of ["open", "closed"]) {
    const { stdout } = await exportInProcess([...mac.args, "export", `${mac.home}/${name}`]);
    assert.match(stdout, /Exported 1 note.*mail accounts.*left out/s, name);
    mac.quitNotes();
  }
});

Deno.test("a search that misses mail notes for lack of consent names Automation", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.call("notes_list");
  notes.mac.refuseAutomation();
  await skip(1_000);
  assert.match((await notes.raw("notes_search", { query: "landlord" })).text, /mail accounts.*Automation/);
});

Deno.test("a list that could not wait for the mail notes says so", async () => {
  await using notes = await openNotes(LIBRARY);
  const hung = Promise.withResolvers();
  notes.mac.fault({ on: "get plaintext", hang: true, meanwhile: hung.resolve });
  const reply = notes.call("notes_list");
  await hung.promise;
  await skip(900);
  const { total, warnings } = await reply;
  assert.deepEqual([total, /mail accounts.*are missing/.test(warnings)], [1, true]);
});

Deno.test("a hidden mail folder's name still fits while Notes is closed, and no other is excused", async () => {
  await using notes = await openNotes(LIBRARY, { args: ["--exclude-folder", "Health"] });
  const { mac } = notes;
  const listWith = async (name) => {
    await using server = await connect([...mac.args, "--exclude-folder", name]);
    const { results, error } = (await server.raw("notes_list")).reply;
    return results?.map((note) => note.name) ?? /fits no folder/.exec(error.message)[0];
  };
  assert.deepEqual(await notes.found("call"), ["Letter", "Plan"]);
  await notes.fails("notes_get", { identifier: mac.note("Results").id }, "not_found");
  await listWith("Home");
  mac.user.renameFolder("Home", "House");
  mac.quitNotes();
  assert.deepEqual(await listWith("Health"), ["Plan"]);
  assert.deepEqual([await listWith("Helth"), await listWith("Home")], ["fits no folder", "fits no folder"]);
  mac.openNotes();
  mac.user.renameFolder("Notes/Health", "Doctor");
  assert.equal(await listWith("Health"), "fits no folder");
});

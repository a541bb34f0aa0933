import assert from "node:assert/strict";
import { connect, runMain } from "../support/client.ts";
import { openNotes, testPromptAndLagging } from "../support/notes.ts";

const LIBRARY = {
  folders: ["Work", "Work/Old", "Home"],
  notes: [
    { title: "Plan", lines: ["first line"], folder: "Work" },
    { title: "Memo", lines: ["second"], folder: "Work/Old" },
    { title: "Chores", lines: [{ text: "sweep", style: "checklist" }], folder: "Home" },
  ],
};

const places = ({ mac }) =>
  mac.notes().filter(({ trashed, erased }) => !trashed && !erased).map((
    { id, folder, text },
  ) => [id, folder, text.trim()]);
const paths = ({ mac }) => mac.folders().filter(({ deleted }) => !deleted).map(({ path }) => path).sort();
const undo = (server, { change }) => server.call("undo", { change });

const WRITES = [
  ["notes_create", { name: "New", body: "words", folder: "Home" }],
  ["notes_update", { identifier: "Plan", mode: "append", body: "more" }],
  ["notes_update", { identifier: "Plan", name: "Scheme", folder: "Home" }],
  ["notes_update", { identifier: "Plan", body: "all new", force: true }],
  ["notes_update", { identifier: "Plan", find: "first", replace_with: "last" }],
  ["notes_update", { identifier: "Chores", body: "mop", mode: "prepend", force: true, folder: "Work" }],
  ["notes_move", { identifier: "Plan", folder: "Home" }],
  ["notes_delete", { identifier: "Chores" }],
  ["notes_create_folder", { name: "Home/A/B" }],
  ["notes_rename_folder", { identifier: "Work", new_name: "Job" }],
  ["notes_delete_folder", { identifier: "Work", confirm: true }],
  ["notes_move_where", { search: "e", destination_folder: "Home", confirm: true }],
  ["notes_delete_where", { search: "e", confirm: true }],
];

testPromptAndLagging(
  "every kind of write is taken back by one undo, and only once",
  LIBRARY,
  async (notes) => {
    const before = [places(notes), paths(notes)];
    for (const [tool, args] of WRITES) {
      const reply = await notes.call(tool, args);
      assert.notDeepEqual([places(notes), paths(notes)], before, tool);
      assert.equal(reply.irreversible, undefined, tool);
      const { matched, done, failed } = await undo(notes, reply);
      assert.deepEqual([done, failed], [matched, undefined], tool);
      assert.deepEqual([places(notes), paths(notes)], before, tool);
      await notes.refuses("undo", { change: reply.change }, "conflict", /already been undone/);
    }
    const listed = await notes.all("history");
    assert.deepEqual(listed.map(({ tool }) => tool).reverse(), WRITES.map(([tool]) => tool));
    assert.ok(listed.every(({ undone, undoable }) => undone && !undoable));
  },
);

testPromptAndLagging(
  "a write that changes nothing has no change, and neither has a preview",
  LIBRARY,
  async (notes) => {
    const idle = [
      ["notes_move", { identifier: "Plan", folder: "Work" }],
      ["notes_create_folder", { name: "Work" }],
      ["notes_delete_where", { search: "e" }],
      ["notes_update", { identifier: "Plan", body: "first line" }],
    ];
    for (const [tool, args] of idle) assert.equal((await notes.call(tool, args)).change, undefined, tool);
    assert.equal((await notes.call("history")).total, 0);
  },
);

testPromptAndLagging("an undo leaves what the user has edited or moved since", LIBRARY, async (notes) => {
  const moved = await notes.call("notes_move_where", {
    search: "e",
    destination_folder: "Notes",
    confirm: true,
  });
  notes.mac.user.edit("Plan", ["Plan", "the user's own"]);
  notes.mac.user.move("Memo", "Home");
  const { matched, done, failed } = await undo(notes, moved);
  assert.deepEqual([matched, done, failed.map(({ code }) => code)], [3, 1, ["conflict", "conflict"]]);
  assert.deepEqual(places(notes).map(([, folder]) => folder), ["Notes", "Home", "Home"]);
  const [entry] = await notes.all("history");
  assert.deepEqual([entry.count, entry.undoneCount, entry.undone], [3, 1, undefined]);

  const made = await notes.call("notes_create_folder", { name: "Trip" });
  const note = await notes.call("notes_create", { name: "Tickets", folder: "Trip" });
  notes.mac.user.edit("Tickets", ["Tickets", "seat 4"]);
  const state = notes.mac.state();
  for (const reply of [note, made]) assert.equal((await undo(notes, reply)).failed[0].code, "conflict");
  assert.deepEqual(notes.mac.state(), state);
});

testPromptAndLagging(
  "a note goes back to where Notes.app had it, whatever the store said",
  LIBRARY,
  async (notes) => {
    const { id } = await notes.get("Plan");
    notes.mac.user.edit("Plan", ["Plan", "edited before"]);
    notes.mac.user.move("Plan", "Home");
    const reply = await notes.call("notes_delete_where", { ids: [id], confirm: true });
    await using other = await notes.newServer();
    assert.equal((await undo(other, reply)).done, 1);
    assert.equal(notes.mac.note("Plan").folder, "Home");
  },
);

Deno.test("neither a note nor its previous version is touched if the other is gone", async () => {
  await using notes = await openNotes(LIBRARY);
  const forced = await notes.append("Chores", "mop", { force: true });
  const replaced = await notes.update("Plan", { body: "new", force: true });
  notes.mac.user.erase(forced.previousVersion);
  notes.mac.user.lock(replaced.id);
  const state = notes.mac.state();
  for (const reply of [forced, replaced]) assert.equal((await undo(notes, reply)).done, 0);
  assert.deepEqual(notes.mac.state(), state);
  for (const { reason } of await notes.all("history")) assert.match(reason, /erased or locked/);
});

Deno.test("a text edit that was made under call is undone by a server, with no text on disk", async () => {
  await using notes = await openNotes(LIBRARY);
  const before = await notes.body("Memo");
  const args = JSON.stringify({ identifier: "Memo", mode: "append", body: "zqadded" });
  const appended = JSON.parse((await runMain([...notes.mac.args, "call", "notes_update", args])).stdout);
  const patched = await notes.update("Memo", { patch: [{ old: "zqadded", new: "zqother" }] });
  await using other = await notes.newServer();
  for (const change of [patched, appended]) assert.equal((await undo(other, change)).done, 1);
  assert.equal((await other.call("notes_get", { identifier: "Memo" })).body, before);
  assert.doesNotMatch(Deno.readTextFileSync(`${notes.mac.dataDir}/history.jsonl`), /zq[ao][dt]/);
});

Deno.test("history names items as they are now, and lists a write whose end is not known", async () => {
  await using notes = await openNotes(LIBRARY);
  const { id } = await notes.call("notes_move", { identifier: "Plan", folder: "Home" });
  notes.mac.user.edit("Plan", ["Retitled"]);
  notes.mac.fault({ on: "make note", crash: true, after: true });
  await notes.fails("notes_create", { name: "Perhaps" }, "outcome_unknown");
  const [unknown, moved] = await notes.all("history", { since: "today" });
  assert.deepEqual(moved.items, [{ id, name: "Retitled" }]);
  assert.deepEqual([unknown.tool, unknown.outcomeUnknown, unknown.undoable], [
    "notes_create",
    true,
    undefined,
  ]);
  await notes.refuses("undo", { change: unknown.change }, "unsupported", /not known/);
  assert.equal((await notes.call("history", { since: "tomorrow" })).total, 0);
  await using readOnly = await connect([...notes.mac.args, "--read-only"]);
  assert.equal((await readOnly.call("history")).total, 2);
  await readOnly.fails("undo", { change: moved.change }, "unsupported", /--read-only/);
  await using otherHalf = await connect([...notes.mac.args, "--tools", "reminders"]);
  assert.equal((await otherHalf.call("history")).total, 0);
  await otherHalf.fails("undo", { change: moved.change }, "not_found");
});

Deno.test("a folder deletion that fails halfway can be undone as far as it came", async () => {
  await using notes = await openNotes(LIBRARY);
  const before = [places(notes), paths(notes)];
  notes.mac.fault({ on: "delete folder", skip: 1, ignore: true });
  const { message } = await notes.fails(
    "notes_delete_folder",
    { identifier: "Work", confirm: true },
    "unavailable",
  );
  await undo(notes, { change: /the change (\S+)\./.exec(message)[1] });
  assert.deepEqual([places(notes), paths(notes)], before);
});

Deno.test("an undo that runs out of time goes on when it is called again", async () => {
  const many = {
    folders: ["Work"],
    notes: Array.from({ length: 83 }, (_, i) => ({ title: `N${i}`, folder: "Work" })),
  };
  await using notes = await openNotes(many);
  const reply = await notes.call("notes_delete_where", { folder: "Work", confirm: true });
  notes.mac.fault({ on: "move", skip: 20, error: -1712 });
  const first = await undo(notes, reply);
  assert.deepEqual([first.matched, first.done, first.remaining.length], [83, 20, 62]);
  const second = await undo(notes, reply);
  assert.deepEqual([second.matched, second.done, places(notes).length], [63, 63, 83]);
});

Deno.test("notes_restore_note says where history saw the note last", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.call("notes_delete", { identifier: "Memo" });
  const { folder, warnings } = await notes.call("notes_restore_note", { identifier: "Memo" });
  assert.equal(folder, "Notes");
  assert.match(warnings[0], /last seen in "Work\/Old"/);
});

Deno.test("deleting a smart folder is irreversible, which its preview says too", async () => {
  await using notes = await openNotes({
    folders: ["Work", { path: "Work/Pinned", smart: { pinned: true } }],
  });
  const args = { identifier: "Work" };
  assert.equal((await notes.call("notes_delete_folder", args)).irreversible, true);
  assert.equal((await notes.call("notes_delete_folder", { ...args, confirm: true })).irreversible, true);
});

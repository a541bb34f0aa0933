// What the user does after a change, in ways that leave a note's plain text and the second of its date as they were.
import assert from "node:assert/strict";
import { openNotes } from "../support/notes.ts";

const LIBRARY = { folders: ["Work"], notes: [{ title: "Plan", lines: ["paint the hall"] }] };
const TABLE = "| A | B |\n| --- | --- |\n| 1 | 2 |";
const title = (text) => ({ text, style: "title" });

const create = (body) => ["notes_create", { name: "New", body }];
const append = (body) => ["notes_update", { identifier: "Plan", mode: "append", body }];
const restyle = (style) => ({ user }) =>
  user.edit("Plan", [title("Plan"), { text: "paint the hall", ...style }, "more"]);

const LATER_WORK = {
  "a tick in a new note": [
    create("- [ ] socks"),
    ({ user }) => user.edit("New", [title("New"), { text: "socks", done: true }]),
  ],
  "a tick in an added item": [
    append("- [ ] socks"),
    ({ user }) => user.edit("Plan", [title("Plan"), "paint the hall", { text: "socks", done: true }]),
  ],
  "a cell of a new note": [create(TABLE), ({ user }) => user.editCell("New", 1, 1, "mine")],
  "a cell of an added table": [append(TABLE), ({ user }) => user.editCell("Plan", 1, 1, "mine")],
  "a link's target": [
    append("[map](https://example.com/a)"),
    ({ user }) => user.editLink("Plan", "https://example.com/b"),
  ],
  "bold": [append("more"), restyle({ bold: true })],
  "a colour": [append("more"), restyle({ color: "#ff0000" })],
  "a highlight": [append("more"), restyle({ highlight: "purple" })],
  "a line made a checklist item": [append("more"), restyle({ done: false })],
  "a line made a list item": [append("more"), restyle({ style: "bullet" })],
  "a pin on a new note": [create("words"), ({ user }) => user.pin("New")],
  "sharing a new note": [create("words"), ({ user }) => user.share("New")],
};

function open(options) {
  const second = Math.floor(Date.now() / 1000) * 1000;
  return openNotes(LIBRARY, { now: () => second, shortcuts: { setUp: true }, ...options });
}

async function assertLeft(notes, server, { change }) {
  const state = notes.mac.state();
  const { done, failed } = await server.call("undo", { change });
  assert.deepEqual([done, failed?.[0].code], [0, "conflict"]);
  assert.deepEqual(notes.mac.state(), state);
}

for (const lagging of [false, true]) {
  Deno.test(`an undo leaves what the user did within the second of the change (${lagging ? "lagging" : "prompt"} store)`, async (t) => {
    for (const [name, [write, act]] of Object.entries(LATER_WORK)) {
      await t.step(name, async () => {
        await using notes = await open({ lagging });
        const reply = await notes.call(...write);
        act(notes.mac);
        notes.mac.flush();
        await assertLeft(notes, notes, reply);
      });
    }
  });
}

Deno.test("an edited cell is seen in Notes.app before the store has it", async () => {
  for (const [write, act] of [LATER_WORK["a cell of a new note"], LATER_WORK["a cell of an added table"]]) {
    await using notes = await open({ lagging: true });
    const reply = await notes.call(...write);
    act(notes.mac);
    await assertLeft(notes, notes, reply);
  }
});

Deno.test("undoing a pin does not make the user's unsaved edit before it count as ours", async () => {
  await using notes = await openNotes(LIBRARY, { lagging: true, shortcuts: { setUp: true } });
  const made = await notes.call(...create("the first words"));
  notes.mac.flush();
  notes.mac.user.append("New", ["the user's own"]);
  notes.mac.lagging = false;
  const { change } = await notes.update("New", { pinned: true });
  assert.equal((await notes.call("undo", { change })).done, 1);
  await assertLeft(notes, notes, made);
});

Deno.test("an undo that fails halfway says what it has done", async () => {
  await using notes = await open();
  const { change } = await notes.update("Plan", { name: "Scheme", folder: "Work" });
  notes.mac.fault({ on: "move", ignore: true });
  const { failed } = await notes.call("undo", { change });
  assert.match(failed[0].message, /Done.*the text.*Then the move failed/);
  assert.equal(notes.mac.note("Plan").folder, "Work");
});

Deno.test("a new note that no undo could trash is irreversible", async () => {
  const libraries = [
    [{ accounts: ["icloud", "mail"] }, { defaultAccount: "mail" }],
    [{ accounts: [{ type: "local", trash: false }] }, {}],
  ];
  for (const [library, options] of libraries) {
    await using notes = await openNotes(library, options);
    const { change, irreversible } = await notes.call(...create("words"));
    assert.equal(irreversible, true);
    await notes.refuses("undo", { change }, "unsupported", /Delete it in Notes/);
  }
});

Deno.test("a folder made in a shared one is irreversible", async () => {
  await using notes = await openNotes({ folders: [{ path: "Team", shared: true }] }, { lagging: true });
  const { change, irreversible } = await notes.call("notes_create_folder", { name: "Team/A/B" });
  assert.equal(irreversible, true);
  await notes.refuses("undo", { change }, "unsupported", /shared/);
});

Deno.test("styles that the change itself made do not stand in the way of its undo", async () => {
  const body =
    "## a\n### b\n**b** *i* ~~s~~ `c` <u>u</u> [**l**](https://example.com) https://example.org\n" +
    "- [x] a\n    - [ ] b\n\n1. x\n\n```\ncode\n```\n---\n> q\n\n" + TABLE;
  for (const shortcuts of [{ macOS: 26, setUp: true }, { setUp: true }, undefined]) {
    await using notes = await open({ shortcuts, lagging: true });
    const changes = [];
    for (const write of [create(body), append("**small**"), append(body)]) {
      changes.unshift((await notes.call(...write)).change);
      notes.mac.flush();
    }
    for (const change of changes) {
      assert.equal((await notes.call("undo", { change })).done, 1);
      notes.mac.flush();
    }
  }
});

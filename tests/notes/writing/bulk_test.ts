import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";

const inbox = (count) => ({
  accounts: ["icloud", "local"],
  folders: ["Inbox", "Archive"],
  notes: [
    ...Array.from({ length: count }, (_, i) => ({ title: `Mail ${i}`, folder: "Inbox" })),
    "Keep",
    { title: "Mail local", account: "local" },
  ],
});
const trashedIn = (mac) => mac.notes().filter(({ trashed }) => trashed).length;

testPromptAndLagging("notes_delete_where previews, then trashes in batches", inbox(70), async (notes) => {
  const preview = await notes.call("notes_delete_where", { folder: "Inbox" });
  assert.deepEqual([preview.confirmed, preview.matched, preview.sample[0].name], [false, 70, "Mail 69"]);
  assert.deepEqual(notes.mac.changes(), []);
  const progress = [];
  const done = await notes.call(
    "notes_delete_where",
    { folder: "Inbox", confirm: "true", expect_count: 70 },
    {
      onprogress: (step) => progress.push(step.progress),
    },
  );
  assert.deepEqual(done, { confirmed: true, matched: 70, done: 70, change: done.change });
  const batches = notes.mac.runs.filter(({ commands }) => commands.some(({ changes }) => changes));
  assert.deepEqual([trashedIn(notes.mac), batches.length, progress], [70, 2, [50, 70]]);
  assert.deepEqual(await notes.names("notes_list"), ["Mail local", "Keep"]);
});

testPromptAndLagging(
  "notes_move_where moves what it can, and names what it cannot",
  inbox(2),
  async (notes) => {
    const args = { search: "mail", destination_folder: "Archive" };
    assert.match((await notes.call("notes_move_where", args)).warnings[0], /another account/);
    const { matched, done, failed } = await notes.call("notes_move_where", { ...args, confirm: true });
    assert.deepEqual([matched, done, failed.map(({ id }) => id)], [3, 2, [notes.mac.note("Mail local").id]]);
    assert.deepEqual(await notes.names("notes_list", { folder: "Archive" }), ["Mail 1", "Mail 0"]);
    assert.equal(notes.mac.note("Mail 0").folder, "Archive");
  },
);

Deno.test("a filter never widens", async () => {
  await using notes = await openNotes(inbox(2));
  const filters = [
    { search: "" },
    { search: " " },
    { tag: "#" },
    { search: null },
    { ids: [] },
    { serach: "x" },
    { modified_before: "soon" },
    { pinned: "maybe" },
  ];
  for (const filter of filters) {
    const args = { folder: "Inbox", ...filter, confirm: true };
    await notes.refuses("notes_delete_where", args, "invalid_argument");
    await notes.refuses("notes_move_where", { ...args, destination_folder: "Archive" }, "invalid_argument");
  }
  await notes.refuses(
    "notes_delete_where",
    { confirm: true, include_subfolders: true },
    "invalid_argument",
    /condition/,
  );
  await notes.refuses("notes_delete_where", { folder: "Inbx", confirm: true }, "not_found");
  await notes.refuses(
    "notes_delete_where",
    { folder: "Inbox", confirm: true, expect_count: 1 },
    "conflict",
    /now 2/,
  );
});

Deno.test("a note that no longer meets the filter in Notes.app is left alone", async () => {
  await using notes = await openNotes(inbox(3), { lagging: true });
  notes.mac.user.move("Mail 0", "Archive");
  notes.mac.user.edit("Mail 1", ["Treasure"]);
  const { done, failed } = await notes.call("notes_delete_where", {
    folder: "Inbox",
    search: "mail",
    confirm: true,
  });
  assert.deepEqual([done, failed.map(({ code }) => code), trashedIn(notes.mac)], [
    1,
    ["conflict", "conflict"],
    1,
  ]);
});

Deno.test("a bulk write stops in time, and its remaining ids finish the job", async () => {
  await using notes = await openNotes(inbox(40), { host: { limitMs: 8_000 } });
  notes.mac.slow(20);
  const first = await notes.call("notes_delete_where", { folder: "Inbox", confirm: true });
  assert.ok(first.remaining.length > 0);
  assert.deepEqual([first.done + first.remaining.length, trashedIn(notes.mac)], [40, first.done]);
  notes.mac.slow(0);
  await notes.call("notes_delete_where", { ids: first.remaining, confirm: true });
  assert.equal(trashedIn(notes.mac), 40);
});

Deno.test("a cancelled bulk write starts no further batch", async () => {
  await using notes = await openNotes(inbox(120));
  const cancel = new AbortController();
  notes.mac.fault({ on: "move", meanwhile: () => cancel.abort() });
  await assert.rejects(
    notes.raw("notes_delete_where", { folder: "Inbox", confirm: true }, { signal: cancel.signal }),
  );
  assert.equal((await notes.call("notes_delete_where", { folder: "Inbox" })).matched, 70);
});

Deno.test("a crash in a later batch is reported note by note, with the rest remaining", async () => {
  await using notes = await openNotes(inbox(103));
  notes.mac.fault({ on: "move", skip: 60, crash: true });
  const { done, failed, remaining, warnings, change } = await notes.call("notes_delete_where", {
    folder: "Inbox",
    confirm: true,
  });
  assert.deepEqual([done, failed[0].code, remaining.length], [50, "outcome_unknown", 3]);
  assert.match(warnings.join(), /50 failed/);
  assert.equal(trashedIn(notes.mac), 60);
  assert.equal((await notes.call("undo", { change })).failed, undefined);
  assert.equal(trashedIn(notes.mac), 0);
});

import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";
import { sample } from "../../support/random.ts";

const LIBRARY = {
  accounts: ["icloud", "local"],
  folders: [
    "Work/Old/Empty",
    { path: ["Work", "In/out"] },
    "Archive/2025",
    "Taken/work",
    { path: "Local", account: "local" },
    { path: "Rules/Pins", smart: { pinned: true } },
    { path: "Mixed/Team", shared: true },
  ],
  notes: [
    { title: "A", folder: "Work", pinned: true, lines: [{ done: true, text: "x" }, { image: "a.png" }] },
    { title: "B", folder: "Work/Old", locked: true },
    { title: "C", folder: "Work" },
    { title: "Ours", folder: "Friends", shared: true },
  ],
};
const MOVE = { identifier: "iCloud/Work", destination_folder: "Archive/2025" };
const CONFIRMED = { ...MOVE, confirm: true };

/** All that a move and its undo must keep, which is not the ids of folders. */
const layout = (mac) => ({
  folders: mac.folders().filter(({ deleted }) => !deleted).map(({ path }) => path).sort(),
  notes: mac.notes().map(({ folderId: _, ...note }) => note),
});
function moved({ folders, notes }) {
  const to = (path) => path.replace(/^Work/, "Archive/2025/Work");
  return { folders: folders.map(to).sort(), notes: notes.map((it) => ({ ...it, folder: to(it.folder) })) };
}

testPromptAndLagging(
  "a folder moves with all below it, and one undo brings it back",
  LIBRARY,
  async (notes) => {
    const { mac, call } = notes;
    const before = layout(mac);
    const preview = await call("notes_move_folder", MOVE);
    assert.deepEqual([preview.matched, preview.folders.length, preview.movedTo], [3, 4, {
      path: "Archive/2025/Work",
    }]);
    assert.deepEqual(mac.changes(), []);

    const reply = await call("notes_move_folder", { ...CONFIRMED, expect_count: 3 });
    assert.deepEqual([reply.done, reply.folder.deleted, reply.movedTo.id], [
      3,
      true,
      mac.folder("Archive/2025/Work").id,
    ]);
    assert.deepEqual(layout(mac), moved(before));
    assert.equal((await notes.get("A")).folder, "Archive/2025/Work");
    assert.equal((await call("history")).results.length, 1);

    assert.equal((await call("undo", { change: reply.change })).failed, undefined);
    assert.deepEqual(layout(mac), before);
  },
);

Deno.test("without a destination a folder goes to the top, and another server undoes that", async () => {
  await using notes = await openNotes(LIBRARY);
  const before = layout(notes.mac);
  const { change } = await notes.call("notes_move_folder", { identifier: "Old", confirm: true });
  assert.equal(notes.mac.note("B").folder, "Old");
  await using other = await notes.newServer();
  await other.call("undo", { change });
  assert.deepEqual(layout(notes.mac), before);
});

Deno.test("each move that cannot be made has its own error, and changes nothing", async () => {
  await using notes = await openNotes(LIBRARY);
  const cases = [
    ["iCloud/Work", "iCloud/Work", "invalid_argument", /into itself/],
    ["iCloud/Work", "Empty", "invalid_argument", /into itself or a folder below it/],
    ["Old", "iCloud/Work", "invalid_argument", /already in "Work"/],
    ["Archive", undefined, "invalid_argument", /already at the top/],
    ["iCloud/Work", "Taken", "conflict", /already a folder "Work"/],
    ["iCloud/Work", "Local", "unsupported", /between accounts/],
    ["iCloud/Notes", "Archive", "invalid_argument", /built into Notes/],
    ["iCloud/Recently Deleted", "Archive", "invalid_argument", /built into Notes/],
    ["Old", "iCloud/Recently Deleted", "invalid_argument", /is the trash/],
    ["Rules", "Archive", "invalid_argument", /"Pins" is a smart folder/],
    ["Old", "Pins", "invalid_argument", /"Pins" is a smart folder/],
    ["Mixed", "Archive", "unsupported", /"Team" is shared/],
    ["Old", "Team", "unsupported", /"Team" is shared/],
    ["Friends", "Archive", "unsupported", /"Ours" is shared/],
  ];
  for (const [identifier, destination_folder, code, message] of cases) {
    const error = await notes.refuses(
      "notes_move_folder",
      { identifier, destination_folder, confirm: true },
      code,
    );
    assert.match(error.message, message);
  }
});

Deno.test("a folder is not moved out of hiding, or into it", async () => {
  const library = { ...LIBRARY, folders: [...LIBRARY.folders, "Archive/2025/Empty"] };
  await using notes = await openNotes(library, { args: ["--exclude-folder", "Archive/2025/Empty"] });
  for (
    const move of [{ identifier: "Archive", destination_folder: "Taken" }, { ...MOVE, identifier: "Empty" }]
  ) {
    await notes.refuses("notes_move_folder", { ...move, confirm: true }, "permission_denied");
  }
});

Deno.test("what the user has done since the store was saved stops the move before it begins", async () => {
  const edits = [
    (user) => user.create({ title: "New", folder: "Work/Old" }),
    (user) => user.createFolder("Work/New"),
    (user) => user.createFolder("Archive/2025/WORK"),
    (user) => user.renameFolder("Work/Old", "Older"),
    (user) => user.moveFolder("Work/Old"),
    (user) => user.moveFolder("Archive", "Work"),
    (user) => user.shareFolder("Archive"),
    (user) => user.shareFolder("Work/Old"),
    (user) => user.deleteFolder("Archive/2025"),
  ];
  for (const edit of sample(edits)) {
    await using notes = await openNotes(LIBRARY, { lagging: true });
    edit(notes.mac.user);
    const before = notes.mac.state();
    assert.ok((await notes.raw("notes_move_folder", CONFIRMED)).reply.error, String(edit));
    assert.deepEqual(notes.mac.state(), before, String(edit));
  }
});

testPromptAndLagging(
  "a note that the user adds meanwhile keeps its folder, and a second call takes it along",
  LIBRARY,
  async (notes) => {
    const { mac, call } = notes;
    mac.fault({ on: "move note", meanwhile: () => mac.user.create({ title: "Late", folder: "Work/Old" }) });
    const first = await call("notes_move_folder", CONFIRMED);
    assert.match(first.warnings.join(), /holds something new.*Repeat the call/);
    assert.deepEqual([first.folder.deleted, mac.note("Late").folder, mac.note("Late").erased], [
      false,
      "Work/Old",
      false,
    ]);
    mac.flush();
    assert.equal((await call("notes_move_folder", CONFIRMED)).folder.deleted, true);
    assert.equal(mac.note("Late").folder, "Archive/2025/Work/Old");
  },
);

Deno.test("a move that breaks off at any step is finished by another server, or undone", async () => {
  const steps = [["move note", 1], ["make folder", 2], ["delete folder", 1], ["move note", 2], [
    "delete folder",
    3,
  ]];
  const faults = steps.flatMap(([on, skip]) =>
    [{ crash: true, after: true }, { error: -10000 }, { timeOut: true }].map((how) => ({ on, skip, ...how }))
  );
  for (const fault of sample(faults)) {
    for (const isUndone of [true, false]) {
      await using notes = await openNotes(LIBRARY, { lagging: true });
      const { mac } = notes;
      const before = layout(mac);
      mac.fault(fault);
      await notes.raw("notes_move_folder", CONFIRMED);
      mac.flush();
      await using other = await notes.newServer();
      if (isUndone) await other.call("undo", { change: (await other.call("history")).results[0].change });
      else await other.raw("notes_move_folder", CONFIRMED);
      const [now, wanted] = [layout(mac), isUndone ? before : moved(before)];
      // A folder whose id never came back cannot be known for ours, so it stays, empty.
      const stray = isUndone && fault.on === "make folder" && fault.after;
      assert.deepEqual(
        stray ? now.notes : now,
        stray ? wanted.notes : wanted,
        JSON.stringify([fault, isUndone]),
      );
    }
  }
});

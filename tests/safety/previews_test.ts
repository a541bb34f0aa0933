// A confirmation is held to its preview, however the call is spelt and whatever its names have come to mean.
import assert from "node:assert/strict";
import { test } from "../reminders/support.ts";
import { openNotes } from "../support/notes.ts";

test("a confirmation that names the same things otherwise is still held to the preview", {
  library: {
    lists: ["Home", "Other"],
    reminders: [{ title: "Parent", tags: ["old"], completedDaysAgo: 1 }, "Second"],
  },
}, async (s) => {
  const ids = ["Parent", "Second"].map((title) => s.world.reminder(title).id);
  const calls = [
    ["reminders_delete_completed", { list: "Home" }, { list: "iCloud/Home" }],
    ["reminders_delete_where", { tag: "old" }, { tag: "#old" }],
    ["reminders_delete_where", { ids }, { ids: ids.toReversed() }],
    ["reminders_move_where", { destination_list: "Other" }, { destination_list: "iCloud/Other" }],
  ];
  for (const [tool, args] of calls) await s.call(tool, args);
  s.world.user.edit(s.world.user.addSubtask("Parent", "Mine"), { completed: true });
  for (const [tool, , args] of calls) {
    await s.unchanged(() => s.fails(tool, { ...args, confirm: true }, "conflict"));
  }
});

test("a confirmation does not reach a list or parent that has taken the previewed name", {
  library: { lists: ["Home", "Old", "Keep"], reminders: ["First", "Second"] },
}, async (s) => {
  const calls = [["reminders_delete_list", { name: "Old" }], ["reminders_delete", { identifier: "First" }]];
  for (const [tool, args] of calls) await s.call(tool, { ...args, confirm: false });
  s.world.edit(({ lists, reminders }) => {
    [lists[1].title, lists[2].title] = ["Older", "Old"];
    [reminders[0].title, reminders[1].title] = ["Former", "First"];
  });
  for (const [tool, args] of calls) {
    await s.unchanged(() => s.fails(tool, { ...args, confirm: true }, "conflict"));
  }
  assert.ok((await s.call(...calls[1])).change, "a delete that needs no confirm is not held up");
});

Deno.test("a folder that was previewed by name is held to that when it is confirmed by id", async () => {
  await using notes = await openNotes({ folders: ["Work", "Old"], notes: [{ title: "A", folder: "Work" }] });
  const calls = (folder, destination_folder) => [
    ["notes_delete_folder", { identifier: folder }],
    ["notes_move_folder", { identifier: folder, destination_folder }],
    ["notes_delete_where", { folder }],
    ["notes_move_where", { folder, destination_folder }],
  ];
  for (const call of calls("Work", "Old")) await notes.call(...call);
  notes.mac.user.create({ title: "Mine", folder: "Work" });
  for (const [tool, args] of calls(notes.mac.folder("Work").id, "iCloud/Old")) {
    await notes.refuses(tool, { ...args, confirm: true }, "conflict");
  }
});

Deno.test("a preview still holds when a confirmation is repeated for what failed", async () => {
  await using notes = await openNotes({ notes: ["Draft one"] }, { lagging: true });
  const confirmed = ["notes_delete_where", { search: "draft", confirm: true }];
  await notes.call("notes_delete_where", { search: "draft" });
  notes.mac.user.append("Draft one", ["more"]);
  assert.equal((await notes.call(...confirmed)).done, 0);
  notes.mac.user.create("Draft two");
  notes.mac.flush();
  await notes.refuses(...confirmed, "conflict");
});

Deno.test("an empty folder is deleted though one of its name was previewed", async () => {
  await using notes = await openNotes({ folders: ["Work"], notes: [{ title: "A", folder: "Work" }] });
  await notes.call("notes_delete_folder", { identifier: "Work" });
  notes.mac.user.renameFolder("Work", "Old");
  notes.mac.user.createFolder("Work");
  assert.equal((await notes.call("notes_delete_folder", { identifier: "Work" })).folder.deleted, true);
});

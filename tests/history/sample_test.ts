// The sample was written by version 1 of the format, for the writes below. Never write it anew.
import assert from "node:assert/strict";
import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, ROOT } from "../support/client.ts";
import { UNPACED } from "../support/notes.ts";

const NOW = Temporal.ZonedDateTime.from("2026-12-01T10:00[Europe/Berlin]");
const uuid = (n) => `00000000-0000-4000-8000-00000000000${n}`;
const NOTES = {
  folders: ["Work", "Home"],
  notes: [["Plan", "Work"], ["Memo", "Work"], ["Chores", "Home"]].map(([title, folder]) => ({
    title,
    folder,
    lines: [{ text: "a line", style: title === "Chores" ? "checklist" : "bullet" }],
    modified: "2026-11-01T09:00:00Z",
  })),
};
const REMINDERS = {
  lists: [{ id: uuid(1), title: "Errands" }, { id: uuid(2), title: "Later" }],
  reminders: [{ id: uuid(3), title: "Dentist", due: "2026-12-03" }, { id: uuid(4), title: "Parcel" }],
};
const WRITES = [
  ["notes_update", { identifier: "Plan", body: "new text" }],
  ["notes_update", { identifier: "Chores", mode: "append", body: "more", force: true }],
  ["notes_create", { name: "Fresh", folder: "Home" }],
  ["notes_rename_folder", { identifier: "Home", new_name: "House" }],
  ["notes_delete_folder", { identifier: "Work", confirm: true }],
  ["reminders_update", { identifier: "Dentist", due_date: "2026-12-10", priority: 1, list: "Later" }],
  ["reminders_delete", { identifier: "Parcel" }],
  ["reminders_rename_list", { name: "Later", new_name: "Someday" }],
];

async function shown(server) {
  const notes = await server.all("notes_get_folder", { sort: "name_asc" });
  const reminders = await server.all("reminders_list", { sort: "name_asc" });
  return [...notes, ...reminders].map(({ id, body, folder, list, dueDate, priority }) => (
    { id, body, folder, list, dueDate, priority }
  ));
}

Deno.test("every change in a history file of version 1 is listed, and can be undone", async () => {
  using mac = createMac({ library: NOTES, rateLimit: false, now: () => NOW.epochMilliseconds });
  const args = [...mac.args, ...installReminders(mac.home, { library: REMINDERS, now: NOW }).args];
  const start = () => connect(args, { now: () => NOW, osascript: new Osascript(mac.launch, UNPACED) });
  await using writer = await start();
  const first = await shown(writer);
  for (const write of WRITES) await writer.call(...write);
  await writer.call("undo", {
    change: (await writer.call("notes_move", { identifier: "Fresh", folder: "Notes" })).change,
  });
  Deno.copyFileSync(`${ROOT}fixtures/history/history.jsonl`, `${mac.dataDir}/history.jsonl`);

  await using server = await start();
  const [undone, ...changes] = await server.all("history");
  assert.deepEqual([undone.tool, undone.undone], ["notes_move", true]);
  assert.deepEqual(changes.map(({ tool }) => tool), WRITES.map(([tool]) => tool).reverse());
  for (const { change, tool, count } of changes) {
    assert.equal((await server.call("undo", { change })).done, count, tool);
  }
  assert.deepEqual(await shown(server), first);
});

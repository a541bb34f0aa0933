import assert from "node:assert/strict";
import { openNotes } from "../support/notes.ts";

Deno.test("a note that was moved there and back, then trashed, shows as trashed while the store catches up", async () => {
  await using notes = await openNotes({ folders: ["A", "B"], notes: ["Plan"] }, { lagging: true });
  const move = (folder) => notes.call("notes_move", { identifier: "Plan", folder });
  await move("A");
  notes.mac.flush();
  await move("B");
  await move("A");
  notes.mac.fault({ on: "move", meanwhile: notes.mac.flush });
  assert.equal((await notes.call("notes_delete", { identifier: "Plan" })).trashed, true);
});

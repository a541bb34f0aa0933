import * as z from "zod";
import { type CallTool, eventually, expectEqual, type Trial } from "./trial.ts";

const BODY = [
  "## Heading",
  "**bold** *italic* `code` [link](https://example.com/page) é東",
  "- one",
  "  - nested",
  "",
  "1. first",
  "",
  "| A | B |",
  "| --- | --- |",
  "| 1 | 2 |",
  "end",
].join("\n");

const folderReply = z.object({ id: z.string(), name: z.string() });
const noteReply = z.object({
  id: z.string(),
  body: z.string().optional(),
  folder: z.string(),
  trashed: z.boolean().default(false),
  previousVersion: z.string().optional(),
  change: z.string().optional(),
});
const bulkReply = z.object({ done: z.number() });

/** Every kind of Notes write, on nothing but what it made itself, and always by id. */
export async function tryNotes(trial: Trial, reader: CallTool, scratch: string): Promise<void> {
  const { call } = trial;
  const top = await trial.step(
    "Notes: create a folder",
    () => call("notes_create_folder", { name: scratch }, folderReply),
  );
  if (!top) return;
  const inner = await trial.step(
    "Notes: create a subfolder",
    () => call("notes_create_folder", { name: `${scratch}/Inner` }, folderReply),
  );
  const note = await trial.step(
    "Notes: create a note",
    () => call("notes_create", { name: "Trial", body: BODY, folder: top.id }, noteReply),
  );
  if (note) await tryEdits(trial, reader, note.id);
  if (note && inner) await tryMoves(trial, note.id, top.id, inner.id, scratch);
  await trial.step("Notes: delete the folder", async () => {
    const reply = z.object({ folder: z.object({ deleted: z.boolean() }) });
    // If anything else has been put there meanwhile, the count differs and nothing is deleted.
    const own = note && await call("notes_get", { identifier: note.id }, noteReply);
    const args = { identifier: top.id, confirm: true, expect_count: own && !own.trashed ? 1 : 0 };
    expectEqual((await call("notes_delete_folder", args, reply)).folder.deleted, true);
  });
}

async function tryEdits(trial: Trial, reader: CallTool, identifier: string): Promise<void> {
  const { call } = trial;
  const bodyOf = async (read: CallTool, id = identifier) =>
    (await read("notes_get", { identifier: id }, noteReply)).body;
  const edited = `# Renamed\ntop\n${BODY.replace("first", "only")}\nbottom`;
  await trial.step(
    "Notes: the store shows it",
    () => eventually(async () => expectEqual(await bodyOf(reader), `# Trial\n${BODY}`)),
  );
  const edits = {
    "append": { mode: "append", body: "bottom" },
    "prepend": { mode: "prepend", body: "top" },
    "replace a passage": { find: "first", replace_with: "only" },
    "rename": { name: "Renamed" },
  };
  let allWritten = true;
  for (const [name, edit] of Object.entries(edits)) {
    allWritten &&= await trial.step(`Notes: ${name}`, () =>
      call("notes_update", { identifier, ...edit }, noteReply)) !== undefined;
  }
  if (!allWritten) return;
  await trial.step(
    "Notes: the store shows the edits",
    () => eventually(async () => expectEqual(await bodyOf(reader), edited)),
  );
  await trial.step("Notes: undo an edit", async () => {
    const reply = await call("notes_update", { identifier, mode: "append", body: "by mistake" }, noteReply);
    // The undo then has to know the note again in the form in which Notes has saved it.
    await eventually(async () => expectEqual(await bodyOf(reader), `${edited}\nby mistake`));
    await undo(call, reply);
    await eventually(async () => expectEqual(await bodyOf(reader), edited));
  });
  await trial.step("Notes: replace, keeping a copy", async () => {
    // Only a body that has been read may be replaced.
    await bodyOf(call);
    const { previousVersion } = await call("notes_update", { identifier, body: "new" }, noteReply);
    await eventually(async () => {
      expectEqual([await bodyOf(reader), await bodyOf(reader, previousVersion)], [
        "# Renamed\nnew",
        edited,
      ]);
    });
  });
}

/** The script reads each of these back from Notes.app before it answers. */
async function tryMoves(
  trial: Trial,
  identifier: string,
  top: string,
  inner: string,
  scratch: string,
): Promise<void> {
  const { call } = trial;
  const only = { ids: [identifier], confirm: true };
  const bulk = async (tool: string, args: object) => expectEqual((await call(tool, args, bulkReply)).done, 1);
  await trial.step("Notes: move", () => call("notes_move", { identifier, folder: inner }, noteReply));
  await trial.step("Notes: rename a folder", async () => {
    expectEqual(
      (await call("notes_rename_folder", { identifier: inner, new_name: "Other" }, folderReply)).name,
      "Other",
    );
  });
  await trial.step(
    "Notes: move by filter",
    () => bulk("notes_move_where", { ...only, destination_folder: top }),
  );
  const restore = () => call("notes_restore_note", { identifier, destination_folder: inner }, noteReply);
  await trial.step(
    "Notes: delete",
    async () => expectEqual((await call("notes_delete", { identifier }, noteReply)).trashed, true),
  );
  await trial.step("Notes: restore", async () => expectEqual((await restore()).trashed, false));
  await trial.step("Notes: delete by filter", () => bulk("notes_delete_where", only));
  await trial.step("Notes: restore again", restore);
  await trial.step(
    "Notes: undo a deletion",
    async () => undo(call, await call("notes_delete", { identifier }, noteReply)),
  );
  await trial.step("Notes: move a folder", async () => {
    const below = await call("notes_create_folder", { name: `${scratch}/Below` }, folderReply);
    await bulk("notes_move_folder", {
      identifier: inner,
      destination_folder: below.id,
      confirm: true,
      expect_count: 1,
    });
    expectEqual((await call("notes_get", { identifier }, noteReply)).folder, `${scratch}/Below/Other`);
  });
}

async function undo(call: CallTool, { change }: { change?: string }): Promise<void> {
  const reply = bulkReply.extend({ failed: z.unknown().optional() });
  expectEqual(await call("undo", { change }, reply), { done: 1 });
}

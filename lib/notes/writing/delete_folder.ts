import { bulkGate, type BulkOutcome, type Confirmation } from "../../common/bulk.ts";
import { notStarted } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { findFolder } from "../lookup.ts";
import type { Folder, Note } from "../model.ts";
import { moveMany } from "./bulk_move.ts";
import { requireOrdinary } from "./folders.ts";
import { warnOfSharing } from "./move.ts";
import { refusalError, stepError } from "./notes_app.ts";
import { type ExpectedFolder, type FolderContents, RESULTS } from "./protocol.ts";
import { viaName, viaSubfolders } from "./via.ts";
import type { Write } from "./write.ts";

const MAX_SUBFOLDERS_SHOWN = 100;

/** Sources disagree on what Notes does with a deleted folder's contents, so it is only given empty ones. */
export function deleteFolder(write: Write, identifier: string, asked: Confirmation): Promise<Reply> {
  const { session } = write;
  const { folders, live } = session.library;
  const top = findFolder(session.library, identifier);
  const subtree = folders.subtreeOf(top);
  for (const folder of subtree) {
    requireOrdinary(folder, "deleted");
    if (folders.isShared(folder)) throw refusalError({ refused: "shared" }, subjectOf(folder));
  }
  const ids = new Set(subtree.map(({ id }) => id));
  const notes = live.filter((note) => ids.has(note.folderId));
  const byFolder = Map.groupBy(notes, (note) => note.folderId);
  const counts = subtree.toReversed().slice(0, MAX_SUBFOLDERS_SHOWN)
    .map((folder) => ({ path: folders.pathOf(folder), noteCount: byFolder.get(folder.id)?.length ?? 0 }));
  const isEmpty = notes.length === 0 && subtree.length === 1;
  warnOfSharing(write, notes, undefined);
  return bulkGate({ ...asked, confirm: asked.confirm || isEmpty }, {
    matches: notes,
    show: (note) => session.showNote(note),
    preview: { folders: counts, ...session.remarks() },
    async apply() {
      const via = [...viaName(session.library, identifier), ...viaSubfolders(session.library, top, subtree)];
      const { deleted, ...outcome } = await emptyAndDelete(write, subtree, via, notes);
      const folder = { id: top.id, name: top.name, path: folders.pathOf(top), deleted };
      return { ...outcome, extra: { folder }, warnings: session.warnings };
    },
  });
}

async function emptyAndDelete(
  write: Write,
  subtree: Folder[],
  via: ExpectedFolder[],
  notes: Note[],
): Promise<BulkOutcome & { deleted: boolean }> {
  // What only Notes.app knows of was not in the preview, so it stops everything before anything is changed.
  await runOnFolders(write, subtree, via, {
    noteIds: notes.map(({ id }) => id),
    folderIds: subtree.map(({ id }) => id),
  });
  const outcome = await moveMany(write, notes, { expect: ({ folderId }) => ({ folderId }) });
  if (outcome.done < notes.length) {
    write.session.warn(
      "The folder was kept, because not all of its notes reached the trash. Repeat the call to go on.",
    );
    return { ...outcome, deleted: false };
  }
  try {
    await runOnFolders(write, subtree, via);
    return { ...outcome, deleted: true };
  } catch (error) {
    if (!(error instanceof ToolError) || notes.length === 0) throw error;
    throw new ToolError(
      error.code,
      `Its notes are in the trash, but deleting the folder failed. ${error.message}`,
    );
  }
}

/** With `allowed`, only checks that the folders hold nothing else; without, deletes each if it is empty. */
async function runOnFolders(
  write: Write,
  subtree: Folder[],
  via: ExpectedFolder[],
  allowed?: FolderContents,
): Promise<void> {
  const folders = subtree.map(({ id, smartQuery }) => ({ id, isSmart: smartQuery !== undefined }));
  const request = { op: "deleteFolders", folders, allowed, via } as const;
  const result =
    await (allowed
      ? write.app.read(request, RESULTS.deleteFolders, write.call)
      : write.app.write(request, RESULTS.deleteFolders, write.call));
  if ("refused" in result) throw refusalError(result, "Deleting the folder");
  const errors = subtree.map((folder, index) => {
    const step = result.steps[index];
    const error = step ? stepError(step, subjectOf(folder)) : notStarted();
    if (!error && !allowed) write.pending.gone(folder.id);
    return error;
  });
  const error = errors.find(Boolean);
  if (error) throw error;
}

function subjectOf({ name }: Folder): string {
  return `The folder "${name}"`;
}

import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { notStarted } from "../../common/call.ts";
import { asToolError } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import { type ExpectedFolder, type FolderContents, RESULTS } from "../app/protocol.ts";
import { refusalError, stepError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { findFolder } from "../library/lookup.ts";
import type { Folder, Note } from "../model.ts";
import type { BulkWritten, Change } from "../written.ts";
import { viaName, viaSubfolders } from "./guards.ts";
import { requireOrdinary } from "./folders.ts";
import { moveBatch, warnOfSharing } from "./move.ts";

/** Sources disagree on what Notes does with a deleted folder's contents, so it is only given empty ones. */
export async function deleteFolder(
  context: WriteContext,
  args: { identifier: string } & Confirmation,
): Promise<BulkWritten> {
  const { library, call } = context;
  const top = findFolder(library, args.identifier);
  library.hidden?.requireNoneBelow(top, "deleted");
  const subtree = library.folders.subtreeOf(top);
  for (const folder of subtree) {
    requireOrdinary(folder, "deleted");
    if (library.folders.isShared(folder)) throw refusalError({ refused: "shared" }, subjectOf(folder));
  }
  const folderIds = subtree.map(({ id }) => id);
  const notes = library.live.filter((note) => folderIds.includes(note.folderId));
  const via = [...viaName(library, args.identifier), ...viaSubfolders(library, top, subtree)];
  const isForGood = subtree.some(({ smartQuery }) => smartQuery !== undefined);
  const isHarmless = notes.length === 0 && subtree.length === 1 && !isForGood;
  warnOfSharing(context, notes, undefined);
  const bulk = await ifConfirmed(call, args, notes, async () => {
    // What only Notes.app knows of was not in the preview, so it stops everything before anything is changed.
    await runOnFolders(context, subtree, via, { noteIds: notes.map(({ id }) => id), folderIds });
    const move = { expect: ({ folderId }: Note) => ({ folderId }) };
    return inSteps(call, notes, (step) => moveBatch(context, step, move));
  }, { along: folderIds, named: { identifier: top.id }, isHarmless });
  if (bulk.steps?.done.length === notes.length) {
    await runOnFolders(context, subtree, via).catch((error) => {
      throw notes.length > 0
        ? asToolError(error).adding("Its notes are in the trash, but the folder is still there.")
        : error;
    });
  } else if (bulk.steps) {
    context.warn(
      "The folder was kept, because not all of its notes reached the trash. Repeat the call to go on.",
    );
  }
  return { kind: "bulk", ...bulk, subtree, undo: isForGood ? "irreversible" : undefined };
}

/** With `allowed`, only checks that the folders hold nothing else; without, deletes each if it is empty. */
export async function runOnFolders(
  context: WriteContext,
  subtree: Folder[],
  via: ExpectedFolder[],
  allowed?: FolderContents,
): Promise<void> {
  const folders = subtree.map(({ id, smartQuery }) => ({ id, isSmart: smartQuery !== undefined }));
  const request = { op: "deleteFolders", folders, allowed, via } as const;
  const changes = subtree.map((folder): Change => ({ kind: "deleteFolder", folder }));
  if (!allowed) await context.journal.expect(changes);
  const result =
    await (allowed
      ? context.app.read(request, RESULTS.deleteFolders, context.call)
      : context.app.write(request, RESULTS.deleteFolders, context.call));
  if ("refused" in result) throw refusalError(result, "Deleting the folder");
  const errors = subtree.map((folder, index) => {
    const step = result.steps[index];
    return step ? stepError(step, subjectOf(folder)) : notStarted();
  });
  if (!allowed) await context.journal.did(...changes.filter((_, index) => !errors[index]));
  const error = errors.find(Boolean);
  if (error) throw error;
}

function subjectOf({ name }: Folder): string {
  return `The folder "${name}"`;
}

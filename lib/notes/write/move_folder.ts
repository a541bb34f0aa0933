// Notes deletes a folder that it is told to move, and reports success. So the tree is made anew, and the notes are moved.
import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { notStarted } from "../../common/call.ts";
import { asToolError, invalid, ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { inSteps } from "../../common/steps.ts";
import type { ItemRecords } from "../../history/history.ts";
import { type ExpectedFolder, type Request, RESULTS } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { findFolder } from "../library/lookup.ts";
import { parseItem } from "../library/recorded.ts";
import type { Folder, Note } from "../model.ts";
import type { BulkWritten } from "../written.ts";
import { runOnFolders } from "./delete_folder.ts";
import { requireOrdinary } from "./folders.ts";
import { viaName } from "./guards.ts";
import { moveBatch } from "./move.ts";

const GO_ON = "Repeat the call to go on, or undo it.";

export async function moveFolder(
  context: WriteContext,
  args: { identifier: string; destination_folder?: string } & Confirmation,
): Promise<BulkWritten> {
  const { library, library: { folders }, call, warn } = context;
  const top = findFolder(library, args.identifier);
  const parent = args.destination_folder === undefined
    ? undefined
    : findFolder(library, args.destination_folder);
  const above = parent ? folders.lineageOf(parent).toReversed() : [];
  const subtree = folders.subtreeOf(top);
  const notes = subtree.flatMap(({ id }) => library.live.filter(({ folderId }) => folderId === id));
  requireMovable(library, top, subtree, notes);
  requirePlace(library, top, subtree, above);
  const records: ItemRecords = await context.history.records().catch(() => new Map());
  // A move that was cut short has made it, and this one goes on from there.
  const requireOurs = ({ id }: { id: string }): void => {
    if (
      records.get(id)?.map(parseItem).some((item) => item?.kind === "folder" && item.movedFrom === top.id)
    ) return;
    throw new ToolError(
      "conflict",
      `There is already a folder "${top.name}" there. Rename one of the two first.`,
    );
  };
  const twin = childNamed(library, top, parent);
  if (twin) requireOurs(twin);
  warnOfSmartFolders(context, subtree);

  const folderIds = subtree.map(({ id }) => id);
  const asKnown = (some: Folder[]): ExpectedFolder[] =>
    some.map(({ id, name, parentId }) => ({ id, name, parentId: folders.withId(parentId)?.id }));
  const via = [...viaName(library, args.identifier), ...asKnown(subtree)];
  const made = new Map<string, Folder>();
  const makeTree = async (old: Folder, path: Folder[]): Promise<void> => {
    const folder = childNamed(library, old, path.at(-1)) ??
      await makeLike(context, old, path, asKnown(path), old === top ? requireOurs : undefined);
    made.set(old.id, folder);
    for (const child of folders.childrenOf(old.account, old)) await makeTree(child, [...path, folder]);
  };
  const moveNotes = (step: Note[]): Promise<(Note | ToolError)[]> => {
    const to = made.get(step[0]?.folderId ?? "");
    if (!to) throw notStarted();
    const expect = ({ folderId }: Note) => ({ folderId });
    return moveBatch(context, step, { to, expect, via: [{ id: to.id, isPrivate: true }] });
  };
  const bulk = await ifConfirmed(call, args, notes, async () => {
    // What only Notes.app knows of was not in the preview, so it stops everything before anything is changed.
    await runOnFolders(context, subtree, via, { noteIds: notes.map(({ id }) => id), folderIds });
    try {
      await makeTree(top, above);
      return await inSteps(call, notes, moveNotes, { together: (a, b) => a.folderId === b.folderId });
    } catch (error) {
      throw made.size > 0 ? asToolError(error).adding(GO_ON) : error;
    }
  }, {
    along: [...folderIds, ...parent ? [parent.id] : []],
    named: { identifier: top.id, destination_folder: parent?.id },
  });

  const kept = `The old folder is still there beside the new one, with whatever was not moved. ${GO_ON}`;
  if (bulk.steps?.done.length === notes.length) {
    await runOnFolders(context, subtree, via).catch((error) => {
      if (asToolError(error).code === "outcome_unknown") throw error;
      warn(`${asToolError(error).message} ${kept}`);
    });
  } else if (bulk.steps) warn(kept);
  const path = [...above, top].map(({ name }) => name).join("/");
  return { kind: "bulk", ...bulk, subtree, movedTo: { id: made.get(top.id)?.id, path } };
}

function requireMovable(library: Library, top: Folder, subtree: Folder[], notes: Note[]): void {
  library.hidden?.requireNoneBelow(top, "moved");
  for (const folder of subtree) {
    requireOrdinary(folder, "moved");
    requirePlain(library, folder);
    if (folder !== top && childNamed(library, folder, library.folders.withId(folder.parentId)) !== folder) {
      throw new ToolError(
        "ambiguous",
        `Two folders in it are named "${folder.name}". Rename one of them first.`,
      );
    }
  }
  const shared = notes.find((note) => library.isShared(note));
  if (shared) throw refusalError({ refused: "shared" }, subjectOf(shared));
}

/** `above` is the path to the destination, from the top of its account. */
function requirePlace(library: Library, top: Folder, subtree: Folder[], above: Folder[]): void {
  const { folders, hidden } = library;
  const parent = above.at(-1);
  if (above.includes(top)) {
    throw invalid(
      `"${top.name}" cannot be moved into itself or a folder below it. Name another destination.`,
    );
  }
  if (parent === folders.withId(top.parentId)) {
    throw invalid(
      `"${top.name}" is already ${parent ? `in "${parent.name}"` : "at the top"}. Name another destination.`,
    );
  }
  if (parent?.isTrash) {
    throw invalid(`"${parent.name}" is the trash. Name another folder, or use notes_delete_folder.`);
  }
  if (parent && parent.account.key !== top.account.key) {
    throw new ToolError(
      "unsupported",
      `"${top.name}" cannot be moved to ${parent.account.name}: by script, a move between accounts can lose a note's ` +
        "content. Name a folder of its own account, or drag it there in Notes.",
    );
  }
  if (parent) requirePlain(library, parent);
  for (const folder of subtree) {
    const lineage = folders.lineageOf(folder).toReversed();
    hidden?.requireFreePath(
      top.account,
      [...above, ...lineage.slice(lineage.indexOf(top))].map(({ name }) => name),
    );
  }
}

function requirePlain({ folders }: Library, folder: Folder): void {
  if (folders.isShared(folder)) throw refusalError({ refused: "shared" }, `The folder "${folder.name}"`);
  if (folder.smartQuery === undefined) return;
  throw invalid(
    `"${folder.name}" is a smart folder, which no program can make again or put anything in. Ask the user to do this in Notes.`,
  );
}

function warnOfSmartFolders({ library, warn }: WriteContext, subtree: Folder[]): void {
  for (const { name, smartQuery } of library.folders.all) {
    if (subtree.some(({ identifier }) => identifier && smartQuery?.includes(identifier))) {
      warn(
        `A moved folder gets a new id, so the user must choose it again in the rules of the smart folder "${name}".`,
      );
    }
  }
}

function childNamed({ folders }: Library, { account, name }: Folder, parent?: Folder): Folder | undefined {
  // The library does not have a folder that this call made.
  if (parent && folders.withId(parent.id) !== parent) return undefined;
  return folders.childrenOf(account, parent).find((other) => nameKey(other.name) === nameKey(name));
}

/** `ifFound` is told of a folder of that name that only Notes.app has, before that is used. */
async function makeLike(
  { app, journal, call }: WriteContext,
  { id: movedFrom, name, account }: Folder,
  path: Folder[],
  via: ExpectedFolder[],
  ifFound?: (folder: { id: string }) => void,
): Promise<Folder> {
  const startedAt = Date.now();
  const request: Request = {
    op: "createFolders",
    names: [...path.map((each) => each.name), name],
    storedIds: path.map(({ id }) => id),
    besideId: movedFrom,
    via: via.map((each) => ({ ...each, isPrivate: true })),
  };
  const result = await app.write(request, RESULTS.createFolders, call);
  if ("refused" in result) {
    throw refusalError(result.refused === "now_shared" ? { refused: "shared" } : result, "The destination");
  }
  const [found = { id: "", name }] = result.folders.slice(-1);
  const folder = {
    ...found,
    parentId: path.at(-1)?.id,
    account,
    isTrash: false,
    isDefault: false,
    shared: false,
  };
  if (result.created > 0) await journal.did({ kind: "createFolder", folder, movedFrom });
  else {
    ifFound?.(folder);
    journal.sawFolder(folder.id, folder, startedAt);
  }
  return folder;
}

import { asToolError, ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { changedSince } from "../../history/obstacles.ts";
import { type ExpectedFolder, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { explainFreshId } from "../library/lookup.ts";
import { currentFolderId, type FolderItem } from "../library/recorded.ts";
import type { Folder } from "../model.ts";
import { runOnFolders } from "../write/delete_folder.ts";
import { makePath, setFolderName } from "../write/folders.ts";

/** Returns what history must know of it: that a folder was made again, or deleted. */
export async function undoFolder(
  context: WriteContext,
  records: ItemRecords,
  item: FolderItem,
): Promise<FolderItem[]> {
  const { library } = context;
  const { name, nameBefore } = item;
  const parentId = item.parent && currentFolderId(records, item.parent);
  const find = (id: string, subject: string): Folder => {
    const folder = library.folders.withId(id);
    if (folder) return folder;
    explainFreshId(library, id);
    throw new ToolError("conflict", `${subject} has been deleted since.`);
  };
  if (name === undefined) {
    const above = parentId ? library.folders.lineageOf(find(parentId, "The folder that held it")) : [];
    const account = library.accounts.find(({ key }) => key === item.account);
    if (!account) throw new ToolError("conflict", "The account that held the folder is gone.");
    // Only folders that nobody else could see are deleted.
    if (parentId) await requirePrivate(context, parentId, "The folder");
    const names = [...above.toReversed().map((folder) => folder.name), nameBefore ?? ""];
    return [{ ...item, remadeAs: (await makePath(context, account, names)).folder.id }];
  }
  const id = currentFolderId(records, item.id);
  const deleted: FolderItem = {
    kind: "folder",
    id,
    account: item.account,
    parent: parentId,
    nameBefore: name,
  };
  if (nameBefore === undefined && !library.folders.withId(id) && library.hasSaved(id)) return [deleted];
  const folder = find(id, "The folder");
  if (library.folders.withId(folder.parentId)?.id !== parentId) {
    throw changedSince("The folder", "has been moved");
  }
  const named = (name: string): ExpectedFolder[] => [{ id, name, parentId }];
  // An undo that was cut short may have got that far.
  if (nameBefore === undefined) {
    await runOnFolders(context, [folder], named(name)).catch((error) => {
      if (asToolError(error).code !== "not_found") throw error;
    });
    return [deleted];
  }
  if (item.wasPrivate) await requirePrivate(context, id, "The folder's name");
  await setFolderName(context, folder, nameBefore, named(name)).catch((error) => {
    if (asToolError(error).code !== "conflict") throw error;
    return setFolderName(context, folder, nameBefore, named(nameBefore)).catch(() => Promise.reject(error));
  });
  return [];
}

async function requirePrivate({ app, call }: WriteContext, id: string, subject: string): Promise<void> {
  const seen = await app.read(
    { op: "states", notes: [], via: [{ id, isPrivate: true }] },
    RESULTS.states,
    call,
  );
  if ("refused" in seen) throw refusalError(seen, subject);
}

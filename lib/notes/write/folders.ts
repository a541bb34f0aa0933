import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { allNamed, ambiguous, nameKey } from "../../common/names.ts";
import { type ExpectedFolder, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { findFolder, folderNaming } from "../library/lookup.ts";
import type { Account, Folder } from "../model.ts";
import type { FolderWritten } from "../written.ts";
import { viaName } from "./guards.ts";

export async function createFolder(
  context: WriteContext,
  { name }: { name: string },
): Promise<FolderWritten> {
  const { account, names } = splitPath(context.library, name);
  const written = await makePath(context, account, names);
  if (context.journal.changes.length === 0 && "account" in written.folder) {
    context.warn("This folder already exists. For one in another account, give the name as Account/Name.");
  }
  return written;
}

/** Makes whichever folders of the path Notes.app lacks. The store, which can lag, only tells which account is meant. */
export async function makePath(
  context: WriteContext,
  named: Account | undefined,
  names: string[],
): Promise<FolderWritten> {
  const { library, journal } = context;
  const stored = storedAlong(library, named, names);
  const account = named ?? stored[0]?.account;
  library.hidden?.requireFreePath(account, names);
  const everyFolder = [...library.folders.all, ...library.hidden?.folders ?? []];
  const ofAccount = everyFolder.filter((folder) => folder.account.key === account?.key && !folder.isTrash);
  const besideId = (ofAccount.find(({ isDefault }) => isDefault) ?? ofAccount[0])?.id;
  const last = stored.at(-1);
  if (last && (last.isTrash || last.smartQuery !== undefined) && stored.length < names.length) {
    throw new ToolError("invalid_argument", `"${last.name}" cannot hold folders. Name another parent.`);
  }
  // Scripts may not see the trash, and would then make a second one.
  if (last?.isTrash) return { kind: "folder", folder: last };
  const startedAt = Date.now();
  const made = await context.app.write(
    { op: "createFolders", names, storedIds: stored.map(({ id }) => id), besideId },
    RESULTS.createFolders,
    context.call,
  );
  if ("refused" in made) throw refusalError(made, "The new folder");
  const owner = account ?? everyFolder.find(({ id }) => id === made.defaultFolderId)?.account;
  const deepest = made.folders.at(-1) ?? { id: "", name: names.join("/") };
  if (!owner) {
    context.warn(
      "The folder is in an account that is not in the Notes store, so other tools will not find it.",
    );
    return { kind: "folder", folder: deepest };
  }
  for (const folder of stored) {
    const now = made.stored.find(({ id }) => id === folder.id);
    journal.sawFolder(folder.id, now && { ...folder, name: now.name }, startedAt);
  }
  let parent: Folder | undefined;
  let shared = false;
  for (const [depth, { id, name }] of made.folders.entries()) {
    const known = library.folders.withId(id);
    shared ||= known?.shared ?? false;
    const folder = {
      parentId: parent?.id,
      account: owner,
      isTrash: false,
      isDefault: false,
      shared,
      ...known,
      id,
      name,
    };
    if (depth >= made.folders.length - made.created) await journal.did({ kind: "createFolder", folder });
    else if (!stored.includes(known ?? folder)) journal.sawFolder(id, folder, startedAt);
    parent = folder;
  }
  return { kind: "folder", folder: parent ?? deepest };
}

/** The folders that the store has for the first of `names`. */
function storedAlong(library: Library, account: Account | undefined, names: string[]): Folder[] {
  const stored: Folder[] = [];
  for (const name of names) {
    const [child, twin] = existingChildren(library, account, stored.at(-1), name);
    if (!child) break;
    if (twin) throw ambiguous([child, twin], name, folderNaming(library));
    stored.push(child);
  }
  return stored;
}

export function renameFolder(
  context: WriteContext,
  { identifier, new_name }: { identifier: string; new_name: string },
): Promise<FolderWritten> {
  const { library } = context;
  return setFolderName(
    context,
    findFolder(library, identifier),
    asFolderName(new_name),
    viaName(library, identifier),
  );
}

export async function setFolderName(
  context: WriteContext,
  folder: Folder,
  name: string,
  via: ExpectedFolder[],
): Promise<FolderWritten> {
  const { library } = context;
  requireOrdinary(folder, "renamed");
  library.hidden?.requireNoneBelow(folder, "renamed");
  library.hidden?.requireFreeName(folder, name);
  const parent = library.folders.withId(folder.parentId);
  const siblings = library.folders.childrenOf(folder.account, parent);
  if (siblings.some((other) => other !== folder && nameKey(other.name) === nameKey(name))) {
    throw new ToolError("conflict", `There is already a folder "${name}" beside it. Choose another name.`);
  }
  const startedAt = Date.now();
  const result = await context.app.write(
    { op: "renameFolder", id: folder.id, name, parentId: parent?.id, via },
    RESULTS.renameFolder,
    context.call,
  );
  if ("refused" in result) throw refusalError(result, `Renaming "${folder.name}"`);
  if (name.includes("/")) {
    context.warn('The "/" is part of the new name: to move a folder, use notes_move_folder.');
  }
  const [nameBefore, now] = [result.formerName, result.folder.name];
  if (now === nameBefore) context.journal.sawFolder(folder.id, { ...folder, name: now }, startedAt);
  else await context.journal.did({ kind: "renameFolder", folder, nameBefore, name: now, startedAt });
  return { kind: "folder", folder };
}

export function requireOrdinary(folder: Folder, verb: string): void {
  if (!folder.isTrash && !folder.isDefault) return;
  throw new ToolError(
    "invalid_argument",
    `"${folder.name}" is built into Notes and cannot be ${verb}. Name another folder.`,
  );
}

/** A path starts with an account only if that is what its first name means. */
function splitPath(library: Library, path: string): { account?: Account; names: string[] } {
  const names = path.split("/").map(asFolderName).filter(Boolean);
  const [first, ...rest] = names;
  if (first === undefined || names.length > LIMITS.nesting) {
    throw new ToolError(
      "invalid_argument",
      `name must be a folder name, or a path of at most ${LIMITS.nesting} folders.`,
    );
  }
  const [account, twin] = rest.length > 0 ? allNamed(library.accounts, first, ({ name }) => [name]) : [];
  if (twin) throw new ToolError("ambiguous", `Two accounts are named "${first}". Make the folder in Notes.`);
  return account ? { account, names: rest } : { names };
}

function existingChildren(
  library: Library,
  account: Account | undefined,
  parent: Folder | undefined,
  name: string,
): Folder[] {
  const accounts = parent ? [parent.account] : account ? [account] : library.accounts;
  const children = accounts.flatMap((each) => library.folders.childrenOf(each, parent));
  return allNamed(children, name, (folder) => [folder.name]);
}

function asFolderName(name: string): string {
  return name.replace(/[\r\n\u2028\u2029]+/g, " ").trim();
}

import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { allNamed, ambiguous, nameKey } from "../../common/names.ts";
import type { Reply } from "../../common/replies.ts";
import type { Library } from "../library.ts";
import { findFolder, folderNaming } from "../lookup.ts";
import type { Account, Folder } from "../model.ts";
import { refusalError } from "./notes_app.ts";
import { RESULTS } from "./protocol.ts";
import { viaName } from "./via.ts";
import type { Write } from "./write.ts";

/** Makes whichever folders of the path Notes.app lacks. The store, which can lag, only tells which account is meant. */
export async function createFolder(write: Write, path: string): Promise<Reply> {
  const { session, pending } = write;
  const { library } = session;
  const { account: named, names } = splitPath(library, path);
  const stored = storedAlong(library, named, names);
  const account = named ?? stored[0]?.account;
  const ofAccount = library.folders.all.filter((folder) =>
    folder.account.key === account?.key && !folder.isTrash
  );
  const besideId = (ofAccount.find(({ isDefault }) => isDefault) ?? ofAccount[0])?.id;
  const last = stored.at(-1);
  if (last && (last.isTrash || last.smartQuery !== undefined) && stored.length < names.length) {
    throw new ToolError("invalid_argument", `"${last.name}" cannot hold folders. Name another parent.`);
  }
  // Scripts may not see the trash, and would then make a second one.
  if (last?.isTrash) return showExisting(write, last);
  const startedAt = Date.now();
  const made = await write.app.write(
    { op: "createFolders", names, storedIds: stored.map(({ id }) => id), besideId },
    RESULTS.createFolders,
    write.call,
  );
  if ("refused" in made) throw refusalError(made, "The new folder");
  const owner = account ?? library.folders.withId(made.defaultFolderId)?.account;
  if (!owner) {
    session.warn(
      "The folder is in an account that is not in the Notes store, so other tools will not find it.",
    );
    return { ...made.folders.at(-1), ...session.remarks() };
  }
  for (const { id } of stored) if (!made.stored.some((folder) => folder.id === id)) pending.gone(id);
  for (const { id, name } of [...made.stored, ...made.folders]) {
    const known = library.folders.withId(id);
    if (known && known.name !== name) pending.folderRenamed(known, name, startedAt);
  }
  let folder: Folder | undefined;
  for (const { id, name } of made.folders) {
    const known = library.folders.withId(id);
    const flags = { isTrash: false, isDefault: false, shared: false };
    folder = known ?? { id, name, parentId: folder?.id, account: owner, ...flags };
    if (!known) pending.folderCreated(folder);
  }
  return folder ? (made.existed ? showExisting : showFolder)(write, folder) : {};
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

function showExisting(write: Write, folder: Folder): Promise<Reply> {
  write.session.warn(
    "This folder already exists. For one in another account, give the name as Account/Name.",
  );
  return showFolder(write, folder);
}

export async function renameFolder(write: Write, identifier: string, newName: string): Promise<Reply> {
  const { library } = write.session;
  const folder = findFolder(library, identifier);
  const name = oneLine(newName);
  requireOrdinary(folder, "renamed");
  const parent = library.folders.withId(folder.parentId);
  const siblings = library.folders.childrenOf(folder.account, parent);
  if (siblings.some((other) => other !== folder && nameKey(other.name) === nameKey(name))) {
    throw new ToolError("conflict", `There is already a folder "${name}" beside it. Choose another name.`);
  }
  const startedAt = Date.now();
  const result = await write.app.write(
    { op: "renameFolder", id: folder.id, name, parentId: parent?.id, via: viaName(library, identifier) },
    RESULTS.renameFolder,
    write.call,
  );
  if ("refused" in result) throw refusalError(result, `Renaming "${folder.name}"`);
  if (result.folder.name !== folder.name) write.pending.folderRenamed(folder, result.folder.name, startedAt);
  if (name.includes("/")) write.session.warn('The "/" is part of the new name: folders cannot be moved.');
  return showFolder(write, folder);
}

export function requireOrdinary(folder: Folder, verb: string): void {
  if (!folder.isTrash && !folder.isDefault) return;
  throw new ToolError(
    "invalid_argument",
    `"${folder.name}" is built into Notes and cannot be ${verb}. Name another folder.`,
  );
}

async function showFolder(write: Write, folder: Folder): Promise<Reply> {
  const after = await write.after();
  const { folders, live } = after.library;
  const noteCount = folder.smartQuery === undefined
    ? live.filter((note) => note.folderId === folder.id).length
    : undefined;
  return { ...after.showFolder(folders.withId(folder.id) ?? folder, noteCount), ...write.session.remarks() };
}

/** A path starts with an account only if that is what its first name means. */
function splitPath(library: Library, path: string): { account?: Account; names: string[] } {
  const names = path.split("/").map(oneLine).filter(Boolean);
  const [first, ...rest] = names;
  if (first === undefined || names.length > LIMITS.nesting) {
    throw new ToolError(
      "invalid_argument",
      `name must be a folder name, or a path of at most ${LIMITS.nesting}.`,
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

function oneLine(name: string): string {
  return name.replace(/[\r\n\u2028\u2029]+/g, " ").trim();
}

import { ToolError } from "../../../common/errors.ts";
import { subjectOf } from "../../app/refusals.ts";
import type { Library } from "../../library/library.ts";
import { findFolder } from "../../library/lookup.ts";
import type { Folder, Note } from "../../model.ts";

/** A folder that can take notes. Notes trashes what is moved into a smart folder, and hides what is made in one. */
export function findDestination(library: Library, name: string): Folder {
  const folder = findFolder(library, name);
  if (!folder.isTrash && folder.smartQuery === undefined) return folder;
  throw new ToolError(
    "invalid_argument",
    folder.isTrash
      ? `"${folder.name}" is the trash. Name another folder, or use notes_delete.`
      : `"${folder.name}" is a smart folder: it shows notes by its rules, and cannot hold any. Name another folder.`,
  );
}

export function destinationFor(library: Library, note: Note, name: string): Folder {
  const folder = findDestination(library, name);
  if (!isInAccountOf(library, note, folder)) throw otherAccount(note, folder);
  return folder;
}

export function isInAccountOf(library: Library, note: Note, folder: Folder): boolean {
  return library.folderOf(note).account.key === folder.account.key;
}

export function otherAccount(note: Note, folder: Folder): ToolError {
  return new ToolError(
    "unsupported",
    `${
      subjectOf(note)
    } cannot be moved to ${folder.account.name}: by script, a move between accounts can lose ` +
      "its content. Name a folder of its own account, or drag it there in Notes.",
  );
}

import { nameKey } from "../../../common/names.ts";
import type { Cells, Expected, ExpectedFolder } from "../../app/protocol.ts";
import type { Document } from "../../document/model.ts";
import { textOf } from "../../document/spans.ts";
import type { Library } from "../../library/library.ts";
import { findFolder, folderWithId, noteWithId } from "../../library/lookup.ts";
import type { NoteFilter } from "../../library/selection.ts";
import type { Content, Folder, Note } from "../../model.ts";

// A write chooses its targets from the store, which can lag. These say what must still be so in Notes.app.

/** What the script must find before it changes a note. */
export interface Guard {
  note: Expected;
  via: ExpectedFolder[];
}

/** `identifier` is what the caller gave. If that was a name, the note must still have it. */
export function expectation(library: Library, note: Note, identifier: string = note.id): Expected {
  return {
    id: note.id,
    homeId: note.folderId,
    trashId: library.folders.trashOf(library.folderOf(note).account)?.id,
    name: noteWithId(library, identifier) ? undefined : note.name,
  };
}

/** For the note to say what `content` does. */
export function unedited({ modifiedAt }: Note, { text, document }: Content): Partial<Expected> {
  return { modifiedAt, text: text.replace(/\s/g, ""), cells: cellsOf(document) };
}

export function cellsOf({ blocks }: Document): Cells | undefined {
  const tables = blocks.filter((block) => block.kind === "table");
  const cells = tables.flatMap(({ rows }) => rows.flat());
  // How scripts are shown a tag in a cell, or a right-to-left table, is not known.
  if (cells.length === 0 || cells.flat().some(({ embed }) => embed)) return undefined;
  return { texts: cells.map(textOf), inAnyOrder: tables.some(({ rightToLeft }) => rightToLeft) };
}

/** For `wanted` to mean the same folder. */
export function viaName(library: Library, wanted: string | undefined): ExpectedFolder[] {
  if (wanted === undefined || folderWithId(library, wanted)) return [];
  const found = findFolder(library, wanted);
  if (nameKey(wanted) === nameKey(found.name)) return [{ id: found.id, name: found.name }];
  return library.folders.lineageOf(found)
    .map(({ id, name, parentId }) => ({ id, name, parentId: library.folders.withId(parentId)?.id }));
}

/** For these folders to lie within `top`. */
export function viaSubfolders({ folders }: Library, top: Folder, inner: Folder[]): ExpectedFolder[] {
  const between = new Set(inner.flatMap((folder) => folders.lineageOf(folder)));
  return [...between.difference(new Set(folders.lineageOf(top)))].map(({ id, parentId }) => ({
    id,
    parentId,
  }));
}

/** For a filter to select these notes. */
export function filterExpectation(
  library: Library,
  { folder, search, tag, modified_before, modified_after }: NoteFilter,
  notes: Note[],
): { via: ExpectedFolder[]; expect(note: Note): Partial<Expected> } {
  const source = folder === undefined ? undefined : findFolder(library, folder);
  const isSmart = source?.smartQuery !== undefined;
  const readsContent = [search, tag, modified_before, modified_after].some(Boolean) || isSmart;
  const inner = source && !isSmart
    ? viaSubfolders(library, source, notes.map((note) => library.folderOf(note)))
    : [];
  return {
    via: [...viaName(library, folder), ...inner],
    expect: (note) => ({
      folderId: source && note.folderId,
      modifiedAt: readsContent ? note.modifiedAt : undefined,
    }),
  };
}

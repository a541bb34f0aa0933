import { invalid, ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import type { Cells, Expected, ExpectedFolder } from "../app/protocol.ts";
import { subjectOf } from "../app/refusals.ts";
import type { Document } from "../document/model.ts";
import { textOf } from "../document/spans.ts";
import type { Library } from "../library/library.ts";
import { findFolder, findNote, folderWithId, noteWithId } from "../library/lookup.ts";
import type { NoteFilter } from "../library/filter.ts";
import { changesWithEdit } from "../library/selection.ts";
import type { Content, Folder, Note } from "../model.ts";

// A write chooses its targets from the store, which can lag. These say what must still be so in Notes.app.

/** What else must hold in Notes.app before a note is changed. */
export interface Conditions {
  expected?: Partial<Expected>;
  via?: ExpectedFolder[];
  /** This call has just made or rewritten it, so Shortcuts may take a moment to find it. */
  isFresh?: boolean;
}

/** A note whose text is to be changed, as the library has it. */
export interface Target {
  note: Note;
  content: Content;
  conditions: Conditions;
  /** Later steps need the shortcut, so it is no use going on without it. */
  needsShortcut?: boolean;
}

/** What the script must find before it builds on a note's content. */
export function guardFor(
  library: Library,
  { note, content, conditions: { expected, via } }: Target,
): { note: Expected; via?: ExpectedFolder[] } {
  return { note: { ...expectation(library, note), ...unedited(note, content), ...expected }, via };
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

/** For each of a filter's conditions that names something, its id. */
export function namedBy(
  library: Library,
  { folder, links_to }: NoteFilter,
): Record<string, string | undefined> {
  return {
    folder: folder && findFolder(library, folder).id,
    links_to: links_to && findNote(library, links_to).id,
  };
}

/** For a filter to select these notes. `originals` are the notes that they duplicate. */
export function filterExpectation(
  library: Library,
  filter: NoteFilter,
  notes: Note[],
  originals?: ReadonlyMap<Note, Note>,
): { via: ExpectedFolder[]; expect(note: Note): Partial<Expected> } {
  const { folder, shared, links_to } = filter;
  const source = folder === undefined ? undefined : findFolder(library, folder);
  const isSmart = source?.smartQuery !== undefined;
  const readsContent = changesWithEdit(filter) || isSmart;
  const inner = source && !isSmart
    ? viaSubfolders(library, source, notes.map((note) => library.folderOf(note)))
    : [];
  const target = links_to === undefined ? undefined : findNote(library, links_to);
  // A title must still be that of the note that they link to.
  const linked = target && !target.locked && !library.folderOf(target).isTrash
    ? [expectation(library, target, links_to)].filter(({ name }) => name !== undefined)
    : [];
  return {
    via: [...viaName(library, folder), ...inner],
    expect(note) {
      // The date alone would miss an edit in the same second.
      const content = readsContent ? library.contentOf(note) : undefined;
      const text = content?.state === "whole"
        ? unedited(note, content)
        : { modifiedAt: content && note.modifiedAt };
      const original = originals?.get(note);
      const reliesOn = original
        ? [...linked, {
          ...expectation(library, original),
          ...unedited(original, library.contentOf(original)),
        }]
        : linked;
      const sharing = shared === undefined ? undefined : {
        isShared: shared,
        folderIds: library.folders.lineageOf(library.folderOf(note)).map(({ id }) => id),
      };
      return { folderId: (source ?? sharing) && note.folderId, ...text, sharing, reliesOn };
    },
  };
}

/** A folder that can take notes. Notes trashes what is moved into a smart folder, and hides what is made in one. */
export function findDestination(library: Library, name: string): Folder {
  const folder = findFolder(library, name);
  if (!folder.isTrash && folder.smartQuery === undefined) return folder;
  throw invalid(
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

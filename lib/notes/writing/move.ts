import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { findNote } from "../lookup.ts";
import type { Folder, Note } from "../model.ts";
import { destinationFor } from "./destination.ts";
import { refusalError, stepError } from "./notes_app.ts";
import { type Expected, type ExpectedFolder, RESULTS } from "./protocol.ts";
import { viaName } from "./via.ts";
import { expectation, learnFrom, learnTitle, showWritten, subjectOf, type Write } from "./write.ts";

export interface Move {
  /** The trash, if absent. */
  to?: Folder;
  restoring?: boolean;
  /** What the caller gave for the note, if there is only one. */
  identifier?: string;
  via?: ExpectedFolder[];
  /** What else must still be true of a note in Notes.app. */
  expect?(note: Note): Partial<Expected>;
}

export async function moveNote(write: Write, identifier: string, folder: string): Promise<Reply> {
  const { library } = write.session;
  const note = findNote(library, identifier);
  await moveOne(write, note, {
    to: destinationFor(library, note, folder),
    identifier,
    via: viaName(library, folder),
  });
  return showWritten(write, note);
}

export async function trashNote(write: Write, identifier: string): Promise<Reply> {
  const { library } = write.session;
  const note = findNote(library, identifier, [library.live, library.trashed]);
  await moveOne(write, note, { identifier });
  return showWritten(write, note);
}

export async function restoreNote(write: Write, identifier: string, folder?: string): Promise<Reply> {
  const { library } = write.session;
  const note = findNote(library, identifier, [library.trashed, library.live]);
  const to = folder === undefined
    ? library.folders.defaultOf(library.folderOf(note).account)
    : destinationFor(library, note, folder);
  if (!to) {
    throw new ToolError("not_found", "The note's account has no default folder. Give destination_folder.");
  }
  await moveOne(write, note, { to, restoring: true, identifier, via: viaName(library, folder) });
  return showWritten(write, note);
}

export async function moveOne(write: Write, note: Note, move: Move): Promise<void> {
  const [error] = await moveBatch(write, [note], move);
  if (error) throw error;
  warnOfSharing(write, [note], move.to);
}

/** One error or none for each note that was tried. */
export async function moveBatch(write: Write, notes: Note[], move: Move): Promise<(ToolError | undefined)[]> {
  const { library } = write.session;
  const { to, restoring, identifier, via } = move;
  const startedAt = Date.now();
  const expected = notes.map((note) => ({
    ...expectation(library, note, identifier),
    ...move.expect?.(note),
  }));
  const result = await write.app.write(
    { op: "move", notes: expected, to: to?.id, restoring, via },
    RESULTS.move,
    write.call,
  );
  if ("refused" in result) throw refusalError(result, "The move");
  if (notes[0] && result.note) learnTitle(write, notes[0], result.note);
  return result.steps.flatMap((step, index) => {
    const note = notes[index];
    if (!note) return [];
    const error = "refused" in step ? learnFrom(write, note, step) : stepError(step, subjectOf(note));
    const folderId = to?.id ?? expected[index]?.trashId;
    if (!error && folderId && folderId !== note.folderId) write.pending.noteMoved(note, folderId, startedAt);
    return [error];
  });
}

export function warnOfSharing({ session }: Write, notes: Note[], to: Folder | undefined): void {
  const { library } = session;
  const entersShared = to !== undefined && library.folders.isShared(to);
  if (entersShared) session.warn(`"${to.name}" is shared, so other people can read what is moved there.`);
  else if (notes.some((note) => to ? !note.shared && library.isShared(note) : library.isShared(note))) {
    session.warn("This takes a shared note away from the people it is shared with.");
  }
}

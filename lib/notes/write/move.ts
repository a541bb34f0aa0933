import { notStarted } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { type Expected, type ExpectedFolder, RESULTS } from "../app/protocol.ts";
import { refusalError, stepError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { findNote } from "../library/lookup.ts";
import { currentFolderId, lastMoves } from "../library/recorded.ts";
import type { Folder, Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { destinationFor } from "./guards/destination.ts";
import { expectation, viaName } from "./guards/expectation.ts";
import { learnFrom, learnTitle } from "./guards/learn.ts";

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

export function moveNote(
  context: WriteContext,
  { identifier, folder }: { identifier: string; folder: string },
): Promise<NoteWritten> {
  const { library } = context;
  const note = findNote(library, identifier);
  return moveOne(context, note, {
    to: destinationFor(library, note, folder),
    identifier,
    via: viaName(library, folder),
  });
}

export function trashNote(
  context: WriteContext,
  { identifier }: { identifier: string },
): Promise<NoteWritten> {
  const { library } = context;
  return moveOne(context, findNote(library, identifier, [library.live, library.trashed]), { identifier });
}

export async function restoreNote(
  context: WriteContext,
  { identifier, destination_folder: folder }: { identifier: string; destination_folder?: string },
): Promise<NoteWritten> {
  const { library } = context;
  const note = findNote(library, identifier, [library.trashed, library.live]);
  const to = folder === undefined
    ? library.folders.defaultOf(library.folderOf(note).account)
    : destinationFor(library, note, folder);
  if (!to) {
    const cause = library.hidden ? "no default folder, or it is hidden" : "no default folder";
    throw new ToolError("not_found", `The note's account has ${cause}. Give destination_folder.`);
  }
  const written = await moveOne(context, note, {
    to,
    restoring: true,
    identifier,
    // It may have been in a hidden folder since the store saw it.
    expect: ({ modifiedAt }) => library.hidden ? { modifiedAt } : {},
    via: viaName(library, folder),
  });
  const records: ItemRecords = await context.history.records().catch(() => new Map());
  const from = folder === undefined ? lastMoves(records).get(note.id)?.from : undefined;
  const origin = library.folders.withId(from && currentFolderId(records, from));
  if (origin && origin !== to && !origin.isTrash) {
    context.warn(
      `It was last seen in "${library.folders.pathOf(origin)}". notes_move can put it back there.`,
    );
  }
  return written;
}

export async function moveOne(context: WriteContext, note: Note, move: Move): Promise<NoteWritten> {
  const [changes = notStarted()] = await moveBatch(context, [note], move);
  if (changes instanceof ToolError) throw changes;
  warnOfSharing(context, [note], move.to);
  return { kind: "note", changes, note };
}

/** For each note that was tried: an error, or its change, of which there is none if it was there already. */
export async function moveBatch(
  context: WriteContext,
  notes: Note[],
  move: Move,
): Promise<(Change[] | ToolError)[]> {
  const { library, app, pending, call } = context;
  const { to, restoring, identifier, via } = move;
  const startedAt = Date.now();
  const expected = notes.map((note) => ({
    ...expectation(library, note, identifier),
    ...move.expect?.(note),
  }));
  const result = await app.write(
    { op: "move", notes: expected, to: to?.id, restoring, via },
    RESULTS.move,
    call,
  );
  if ("refused" in result) throw refusalError(result, "The move");
  return result.steps.map((step, index): Change[] | ToolError => {
    const [note, folderId] = [notes[index], to?.id ?? expected[index]?.trashId];
    if (!note) return notStarted();
    if ("refused" in step) return learnFrom(context, note, step);
    const error = stepError(step, subjectOf(note));
    const moved = result.moved[note.id];
    if (error || !folderId || !moved) return error ?? [];
    if (identifier && moved.note) learnTitle(context, note, moved.note);
    if (folderId !== note.folderId) pending.noteMoved(note, folderId, startedAt);
    const before = { ...note, folderId: moved.from, modifiedAt: moved.modifiedBefore };
    const after = { ...note, folderId, modifiedAt: moved.note?.modifiedAt ?? moved.modifiedBefore };
    return step.outcome === "done" ? [{ kind: "note", before, after, text: moved.note?.plaintext }] : [];
  });
}

export function warnOfSharing({ library, warn }: WriteContext, notes: Note[], to: Folder | undefined): void {
  const entersShared = to !== undefined && library.folders.isShared(to);
  if (entersShared) warn(`"${to.name}" is shared, so other people can read what is moved there.`);
  else if (notes.some((note) => to ? !note.shared && library.isShared(note) : library.isShared(note))) {
    warn("This takes a shared note away from the people it is shared with.");
  }
}

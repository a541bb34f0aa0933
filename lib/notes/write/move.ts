import { notStarted } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { type Expected, type ExpectedFolder, type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError, stepError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { findNote } from "../library/lookup.ts";
import { currentFolderId, lastMoves } from "../library/recorded.ts";
import type { Folder, Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { destinationFor, expectation, viaName } from "./guards.ts";

export interface Move {
  /** The trash, if absent. */
  to?: Folder;
  restoring?: boolean;
  /** It is the copy of a note that a refill left cut down. */
  isRescue?: boolean;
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
  const [outcome = notStarted()] = await moveBatch(context, [note], move);
  if (outcome instanceof ToolError) throw outcome;
  warnOfSharing(context, [note], move.to);
  return { kind: "note", note };
}

/** For each note that was tried: the note, if it is there now, or an error. */
export async function moveBatch(
  context: WriteContext,
  notes: Note[],
  move: Move,
): Promise<(Note | ToolError)[]> {
  const { library, app, journal, call } = context;
  const { restoring, identifier, via, isRescue } = move;
  const startedAt = Date.now();
  const expected = notes.map((note) => ({
    ...expectation(library, note, identifier),
    ...move.expect?.(note),
  }));
  const planned = notes.map((note, index) => {
    const text = { modifiedAt: note.modifiedAt ?? 0, plaintext: library.contentOf(note).text };
    const to = move.to?.id ?? expected[index]?.trashId ?? note.folderId;
    return {
      kind: "move",
      note,
      before: text,
      after: text,
      from: note.folderId,
      to,
      startedAt,
      isRescue,
    } as const;
  });
  await journal.expect(planned.filter(({ from, to }) => from !== to));
  const result = await app.write(
    { op: "move", notes: expected, to: move.to?.id, restoring, via },
    RESULTS.move,
    call,
  );
  if ("refused" in result) throw refusalError(result, "The note");
  const changes: Change[] = [];
  const outcomes = result.steps.map((step, index): Note | ToolError => {
    const plan = planned[index];
    if (!plan) return notStarted();
    const { note, to } = plan;
    if ("refused" in step) return journal.refused(note, step);
    const [error, moved] = [stepError(step, subjectOf(note)), result.moved[note.id]];
    if (error || !moved) return error ?? note;
    if (identifier && moved.note && hasNewTitle(note, moved.note)) journal.saw(note, { edit: moved.note });
    const before = { modifiedAt: moved.modifiedBefore, plaintext: (moved.note ?? plan.before).plaintext };
    if (step.outcome === "done") {
      changes.push({ ...plan, from: moved.from, before, after: moved.note ?? before });
    } else journal.saw(note, { folderId: to });
    return note;
  });
  await journal.did(...changes);
  return outcomes;
}

/** A note that was moved by its id may have another title by now. */
function hasNewTitle(note: Note, state: NoteState): boolean {
  const isEdited = Math.floor(state.modifiedAt / 1000) !== Math.floor((note.modifiedAt ?? 0) / 1000);
  return state.name !== note.name && (isEdited || !note.name.endsWith("…")) && !note.locked;
}

export function warnOfSharing({ library, warn }: WriteContext, notes: Note[], to: Folder | undefined): void {
  const entersShared = to !== undefined && library.folders.isShared(to);
  if (entersShared) warn(`"${to.name}" is shared, so other people can read what is moved there.`);
  else if (notes.some((note) => to ? !note.shared && library.isShared(note) : library.isShared(note))) {
    warn("This takes a shared note away from the people it is shared with.");
  }
}

import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { changedSince } from "../../history/obstacles.ts";
import { type Expected, type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { hasMoreStyling } from "../document/style_counts.ts";
import { noteWithId } from "../library/lookup.ts";
import { currentFolderId, isAsLeft, type NoteItem, type Placed } from "../library/recorded.ts";
import { deepHash, editStamp } from "../library/revisions.ts";
import type { Note } from "../model.ts";
import { cellsOf, expectation } from "../write/guards/expectation.ts";
import { awaitingStore } from "../write/guards/learn.ts";
import { gone } from "./look.ts";

/** A note that Notes.app shows just as a change left it. */
export interface Current {
  note: Note;
  locked: boolean;
  /** Whether the library has the very text that Notes.app does. */
  isInLibrary: boolean;
  /** What the script must still find when it writes. */
  expected: Partial<Expected>;
}

/** Asks Notes.app, since the store can lag behind both the change and whatever the user did next. */
export async function requireAsLeft(
  context: WriteContext,
  records: ItemRecords,
  left: Placed[],
): Promise<(Current | ToolError)[]> {
  const { folders } = context.library;
  const places = left.map(({ id, folder }) => {
    const homeId = currentFolderId(records, folder);
    const home = folders.withId(homeId);
    return { id, homeId, trashId: home && folders.trashOf(home.account)?.id };
  });
  const states = await context.app.read({ op: "states", notes: places }, RESULTS.states, context.call);
  if ("refused" in states) throw refusalError(states, "The undo");
  return left.map((one, index) => {
    const [found, homeId] = [states[index], places[index]?.homeId];
    if (!found || "refused" in found) return gone();
    const { note: state, locked } = found;
    const { folderId, modifiedAt, plaintext } = state;
    // It may now be somewhere hidden, so it is not named.
    if (!folderId || folderId !== homeId) return changedSince("The note", "has been moved");
    const stamp = editStamp(modifiedAt, plaintext);
    if (!isAsLeft(records, one, stamp)) return changedSince("The note", "has been edited");
    if (!folders.withId(folderId)) return notSavedYet();
    const known = noteWithId(context.library, one.id);
    const content = known && context.library.contentOf(known);
    return {
      note: { ...known ?? newToThisServer(context, state, folderId), folderId, modifiedAt },
      locked,
      isInLibrary: content?.state === "whole" && editStamp(known?.modifiedAt, content.text) === stamp,
      expected: { folderId, modifiedAt, text: locked ? undefined : plaintext.replace(/\s/g, "") },
    };
  });
}

/** What leaves a note's plain text alone, and its date too if it was done within the second. */
export async function requireNothingNew(
  context: WriteContext,
  { note, isInLibrary }: Current,
  item: NoteItem,
): Promise<void> {
  if (item.created && note.pinned && !item.isPinned) throw changedSince("The note", "has been pinned");
  if (item.created && note.shared) throw changedSince("The note", "has been shared");
  if (!isInLibrary || !item.deepHash) return;
  const { library, app, call } = context;
  const content = library.contentOf(note);
  const cells = cellsOf(content.document);
  const check = { op: "check", note: { ...expectation(library, note), cells } } as const;
  const isEdited = item.deepHash !== deepHash(content) ||
    (item.styles && hasMoreStyling(content.document, item.styles)) ||
    (item.created && cells && "refused" in await app.read(check, RESULTS.check, call));
  if (isEdited) throw changedSince("The note", "has been edited");
}

export function requireUnlocked({ note, locked }: Current): void {
  if (locked) throw refusalError({ refused: "locked" }, subjectOf(note));
}

export function notSavedYet(): ToolError {
  return new ToolError(
    "unavailable",
    "Notes has not saved that change to its store yet. Try again in a few minutes.",
  );
}

function newToThisServer({ pending }: WriteContext, state: NoteState, folderId: string): Note {
  return pending.noteCreated(state, folderId, awaitingStore(state));
}

import type { ToolError } from "../../../common/errors.ts";
import type { NoteState, Refusal } from "../../app/protocol.ts";
import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import { fromText } from "../../document/from_text.ts";
import type { Content, Note } from "../../model.ts";
import { expectation } from "./expectation.ts";

/** A refusal shows what Notes.app holds now, and that wins over the store and over our own writes. */
export function learnFrom(context: WriteContext, note: Note, refusal: Refusal): ToolError {
  const { pending, library } = context;
  const { refused, note: state } = refusal;
  if (refusal.hiddenIn) pending.noteMoved(note, refusal.hiddenIn, Date.now());
  else if (refused === "no_note") pending.gone(note.id);
  if (refused === "locked") pending.forget(note.id);
  learnPlace(context, note, refused === "trashed" ? expectation(library, note).trashId : state?.folderId);
  const isEdited = refused === "edited" || refused === "renamed";
  if (isEdited && state && note.pending) pending.noteRewritten(note, state, awaitingStore(state));
  return refusalError(refusal, subjectOf(note));
}

/** The user or another server may have moved the note unseen. */
export function learnPlace(
  { pending, library }: WriteContext,
  note: Note,
  folderId: string | undefined,
): void {
  if (folderId && folderId !== note.folderId && library.folders.withId(folderId)) {
    pending.noteMoved(note, folderId, Date.now());
  }
}

/** A note that was moved by its id may have another title by now. */
export function learnTitle({ pending }: WriteContext, note: Note, state: NoteState): void {
  const isEdited = Math.floor(state.modifiedAt / 1000) !== Math.floor((note.modifiedAt ?? 0) / 1000);
  if (state.name !== note.name && (isEdited || !note.name.endsWith("…")) && !note.locked) {
    pending.noteRewritten(note, state, awaitingStore(state));
  }
}

export function awaitingStore({ plaintext }: NoteState): Content {
  return {
    document: fromText(plaintext.replaceAll("\ufffc", "[attachment]")),
    text: plaintext,
    state: "awaiting_store",
    warnings: [
      "This note was just edited in Notes.app. Until the store has that edit, only its plain text is shown.",
    ],
    attachments: [],
  };
}

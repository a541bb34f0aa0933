import type { Call } from "../../common/call.ts";
import type { ToolError } from "../../common/errors.ts";
import { formatInstant, type Reply } from "../../common/replies.ts";
import { fromText } from "../document/from_text.ts";
import type { Library } from "../library.ts";
import { noteWithId } from "../lookup.ts";
import type { Content, Note } from "../model.ts";
import type { Revisions } from "../revisions.ts";
import type { Session } from "../session.ts";
import { type NotesApp, refusalError } from "./notes_app.ts";
import type { PendingWrites } from "./pending.ts";
import type { Expected, NoteState, Refusal } from "./protocol.ts";

/** What every kind of write works with, while it has its turn. */
export interface Write {
  app: NotesApp;
  pending: PendingWrites;
  revisions: Revisions;
  call: Call;
  /** The library before the write. Warnings given to it end up in the reply. */
  session: Session;
  /** The library after it. This does not fail: the write has been made by then. */
  after(): Promise<Session>;
}

export function subjectOf({ name }: Note): string {
  return `The note "${name}"`;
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

/** The note as the next read will show it. */
export async function showWritten(write: Write, note: Note, fields: Reply = {}): Promise<Reply> {
  const after = await write.after();
  const written = noteWithId(after.library, note.id);
  const shown = written ? after.showNote(written) : { id: note.id, name: note.name };
  return { ...shown, ...fields, ...write.session.remarks() };
}

/** A note that only the script has seen. */
export function showState(
  { id, name, createdAt, modifiedAt }: NoteState,
  { now }: Call,
  place: Reply,
): Reply {
  const [creationDate, modificationDate] = [createdAt, modifiedAt].map((ms) =>
    formatInstant(ms, now.timeZoneId)
  );
  return { id, name, ...place, creationDate, modificationDate };
}

/** A refusal shows what Notes.app holds now, and that wins over the store and over our own writes. */
export function learnFrom({ pending, session }: Write, note: Note, refusal: Refusal): ToolError {
  const { refused, note: state } = refusal;
  const folderId = refused === "trashed" ? expectation(session.library, note).trashId : state?.folderId;
  if (refused === "no_note") pending.gone(note.id);
  if (refused === "locked") pending.forget(note.id);
  if (folderId !== note.folderId && session.library.folders.withId(folderId) && folderId) {
    pending.noteMoved(note, folderId, Date.now());
  }
  const isEdited = refused === "edited" || refused === "renamed";
  if (isEdited && state && note.pending) pending.noteRewritten(note, state, awaitingStore(state));
  return refusalError(refusal, subjectOf(note));
}

/** Where Notes.app has the note, which the user or another server may have changed unseen. */
export function learnState({ pending, session }: Write, note: Note, { folderId }: NoteState): void {
  if (folderId && folderId !== note.folderId && session.library.folders.withId(folderId)) {
    pending.noteMoved(note, folderId, Date.now());
  }
}

/** A note that was moved by its id may have another title by now. */
export function learnTitle({ pending }: Write, note: Note, state: NoteState): void {
  const isEdited = Math.floor(state.modifiedAt / 1000) !== Math.floor((note.modifiedAt ?? 0) / 1000);
  if (state.name !== note.name && (isEdited || !note.name.endsWith("…")) && !note.locked) {
    pending.noteRewritten(note, state, awaitingStore(state));
  }
}

function awaitingStore({ plaintext }: NoteState): Content {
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

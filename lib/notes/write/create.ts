import { type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { withTitle } from "../document/edit.ts";
import type { Note } from "../model.ts";
import type { NoteWritten } from "../written.ts";
import { findDestination } from "./destination.ts";
import { Draft } from "./draft.ts";
import { type BodyArgs, parseBody } from "./edits.ts";
import { viaName } from "./expectation.ts";

export interface CreateArgs extends BodyArgs {
  name: string;
  folder?: string;
}

/** Without a folder this does not ask for the library, and so needs no Full Disk Access. */
export async function createNote(context: WriteContext, args: CreateArgs): Promise<NoteWritten> {
  const { name, folder } = args;
  const draft = new Draft(withTitle(name, parseBody(args, context.warn)));
  const place = folder === undefined
    ? {}
    : { folderId: findDestination(context.library, folder).id, via: viaName(context.library, folder) };
  const made = await context.app.write(
    { op: "create", body: draft.body, ...place },
    RESULTS.create,
    context.call,
  );
  if ("refused" in made) throw refusalError(made, "The new note");
  const note = rememberNew(context, made.note, made.folderId, draft);
  context.warn(...draft.warningsFor(made.note));
  const madeIn = { folder: made.folderName, account: made.accountName };
  return { kind: "note", changes: [{ kind: "note", after: note }], note, revision: draft.revision, madeIn };
}

export function rememberNew(
  { pending, revisions }: WriteContext,
  state: NoteState,
  folderId: string,
  draft: Draft,
): Note {
  revisions.noteWritten(state.id, draft.versionFor(state));
  return pending.noteCreated(state, folderId, draft.contentFor(state));
}

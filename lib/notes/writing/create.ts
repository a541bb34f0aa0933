import { ToolError } from "../../common/errors.ts";
import { type Reply, withoutEmpty } from "../../common/replies.ts";
import { withTitle } from "../document/edit.ts";
import type { Library } from "../library.ts";
import { noteWithId } from "../lookup.ts";
import type { Note } from "../model.ts";
import type { Session } from "../session.ts";
import { Draft, type Format, formatWarnings, parseBody } from "./draft.ts";
import { findDestination } from "./destination.ts";
import { refusalError } from "./notes_app.ts";
import { type ExpectedFolder, type NoteState, RESULTS } from "./protocol.ts";
import { viaName } from "./via.ts";
import { showState, type Write } from "./write.ts";

export interface CreateRequest {
  name: string;
  body?: string;
  folder?: string;
  format?: Format;
}

/** Without a folder this needs no store, and so no Full Disk Access: `open` is then allowed to fail. */
export async function createNote(
  write: Omit<Write, "session" | "after">,
  open: (isForWrite: boolean) => Promise<Session>,
  request: CreateRequest,
): Promise<Reply> {
  const body = parseBody(request.body ?? "", request.format);
  const draft = new Draft(withTitle(request.name, body));
  const { folder } = request;
  const place = folder === undefined ? {} : placeNamed((await open(true)).library, folder);
  const made = await write.app.write(
    { op: "create", body: draft.body, ...place },
    RESULTS.create,
    write.call,
  );
  if ("refused" in made) throw refusalError(made, "The new note");
  const { id } = rememberNew(write, made.note, made.folderId, draft);
  const warnings = [...formatWarnings(request), ...draft.warningsFor(made.note)];
  const after = await open(false).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    warnings.push(`The note was made, but notes cannot be read yet. ${error.message}`);
  });
  const note = after && noteWithId(after.library, id);
  if (after && !note) {
    warnings.push(
      "The note is in an account that is not in the Notes store, such as Gmail, so other tools will not find it.",
    );
  }
  const shown = note
    ? after.showNote(note)
    : showState(made.note, write.call, { folder: made.folderName, account: made.accountName });
  if (shown.shared) warnings.push("Its folder is shared, so other people can read it.");
  return { ...shown, revision: draft.revision, ...withoutEmpty({ warnings }) };
}

function placeNamed(library: Library, folder: string): { folderId: string; via: ExpectedFolder[] } {
  return { folderId: findDestination(library, folder).id, via: viaName(library, folder) };
}

export function rememberNew(
  { pending, revisions }: Pick<Write, "pending" | "revisions">,
  state: NoteState,
  folderId: string,
  draft: Draft,
): Note {
  revisions.noteWritten(state.id, draft.versionFor(state));
  return pending.noteCreated(state, folderId, draft.contentFor(state));
}

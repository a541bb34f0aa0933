import { ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { findNote } from "../lookup.ts";
import type { Content, Note } from "../model.ts";
import { versionOf } from "../revisions.ts";
import { destinationFor } from "./destination.ts";
import { formatWarnings } from "./draft.ts";
import { moveOne } from "./move.ts";
import { refusalError } from "./notes_app.ts";
import { Rewrite, type Written } from "./rewrite.ts";
import { editOf, type UpdateRequest } from "./update_request.ts";
import { viaName } from "./via.ts";
import { showWritten, subjectOf, type Write } from "./write.ts";

export async function updateNote(write: Write, request: UpdateRequest): Promise<Reply> {
  const { library } = write.session;
  const edit = editOf(request);
  const note = findNote(library, request.identifier);
  if (library.folderOf(note).isTrash) throw refusalError({ refused: "trashed" }, subjectOf(note));
  const destination = request.folder === undefined
    ? undefined
    : destinationFor(library, note, request.folder);
  const content = library.contentOf(note);
  const version = versionOf(note, content, toMarkdown(content.document));
  if (edit) requireBuildable(note, content);
  if (request.if_revision !== undefined) write.revisions.require(request.if_revision.trim(), note, version);
  else if (edit?.replacesBody) write.revisions.requireSeen(note, version);

  write.session.warn(...formatWarnings(request));
  const via = viaName(library, request.folder);
  const target = { note, content, version, identifier: request.identifier, via };
  const written: Written = edit ? await new Rewrite(write, target).run(edit, request.force) : { note };
  if (destination) {
    // An edit has checked the note's name, and may have changed it.
    const identifier = edit ? undefined : request.identifier;
    await moveOne(write, written.note, { to: destination, identifier, via }).catch((error) => {
      if (!edit || !(error instanceof ToolError)) throw error;
      write.session.warn(`The text was written, but the move failed. ${error.message}`);
    });
  }
  return showWritten(write, written.note, written.fields);
}

function requireBuildable(note: Note, { state }: Content): void {
  const subject = subjectOf(note);
  if (state === "locked") throw refusalError({ refused: "locked" }, subject);
  if (state === "awaiting_store") throw refusalError({ refused: "edited" }, subject);
  if (state === "whole") return;
  const cause = state === "not_downloaded"
    ? "has not been downloaded yet. Open it in Notes first"
    : "could not be decoded completely. Ask the user to change it in Notes, or make a new note";
  throw new ToolError(
    "would_lose_content",
    `${subject} ${cause}. It was left untouched, and force does not help.`,
  );
}

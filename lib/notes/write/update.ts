import { ToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { replacesBody } from "../document/apply_edits.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { findNote } from "../library/lookup.ts";
import { versionOf } from "../library/revisions.ts";
import type { Content, Note } from "../model.ts";
import type { NoteWritten } from "../written.ts";
import { destinationFor } from "./destination.ts";
import { editsOf, requireCoherent, type UpdateArgs } from "./edits.ts";
import { viaName } from "./expectation.ts";
import { moveOne } from "./move.ts";
import { Rewrite } from "./rewrite.ts";

export async function updateNote(context: WriteContext, args: UpdateArgs): Promise<NoteWritten> {
  const { library, revisions } = context;
  const { identifier, folder, if_revision } = args;
  requireCoherent(args);
  const note = findNote(library, identifier);
  const edits = editsOf(args, note, context.warn);
  if (library.folderOf(note).isTrash) throw refusalError({ refused: "trashed" }, subjectOf(note));
  const to = folder === undefined ? undefined : destinationFor(library, note, folder);
  const content = library.contentOf(note);
  const version = versionOf(note, content, toMarkdown(content.document));
  if (edits.length > 0) requireBuildable(note, content);
  if (if_revision !== undefined) revisions.require(if_revision.trim(), note, version);
  else if (replacesBody(edits)) revisions.requireSeen(note, version);

  const via = viaName(library, folder);
  if (to && edits.length === 0) return moveOne(context, note, { to, identifier, via });
  const written = await new Rewrite(context, { note, content, version, identifier, via }).run(
    edits,
    args.force,
  );
  if (!to) return written;
  // By its id: the edit has checked the note's name, and may have changed it.
  const moved = await moveOne(context, written.note, { to, via }).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    context.warn(`The text was written, but the move failed. ${error.message}`);
  });
  return { ...written, changes: [...written.changes, ...moved?.changes ?? []] };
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

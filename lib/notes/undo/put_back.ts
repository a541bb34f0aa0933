import { outcomeUnknown } from "../../common/errors.ts";
import { RESULTS } from "../app/protocol.ts";
import type { WriteContext } from "../context.ts";
import type { Document } from "../document/model.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { noteWithId } from "../library/lookup.ts";
import { versionOf } from "../library/revisions.ts";
import type { Note } from "../model.ts";
import { Draft } from "../write/draft.ts";
import { expectation, unedited } from "../write/expectation.ts";
import { learnFrom } from "../write/learn.ts";
import type { Change } from "../written.ts";

/**
 * Rewrites a note to what it said before. It builds on nothing that the note holds now, so it need not wait for
 * the store, and all that it takes out was put there by the change that it undoes.
 */
export async function putBack(context: WriteContext, note: Note, document: Document): Promise<Change[]> {
  const { library, app, pending, revisions, call } = context;
  const before = library.contentOf(note);
  const draft = new Draft(document);
  const expected = { ...expectation(library, note), ...unedited(note, before), folderId: note.folderId };
  const result = await app.write({ op: "rewrite", note: expected, body: draft.body }, RESULTS.rewrite, call);
  if ("refused" in result) {
    if (result.refused !== "no_effect") throw learnFrom(context, note, result);
    throw outcomeUnknown("Notes", "Notes accepted the change, but did not show it.");
  }
  const after = draft.contentFor(result.note);
  const version = versionOf(note, before, toMarkdown(before.document));
  revisions.noteWritten(note.id, draft.versionFor(result.note), { note, version });
  context.warn(...draft.warningsFor(result.note));
  // A pending write knows by the store's own dates when the store has moved on.
  const rewritten = pending.noteRewritten(noteWithId(library, note.id) ?? note, result.note, after);
  return [{ kind: "content", note: { ...rewritten, folderId: note.folderId }, before, after }];
}

import { outcomeUnknown, ToolError } from "../../../common/errors.ts";
import { type NoteState, RESULTS } from "../../app/protocol.ts";
import type { WriteContext } from "../../context.ts";
import type { Note } from "../../model.ts";
import type { Change, NoteWritten } from "../../written.ts";
import { rememberNew } from "../create.ts";
import { Draft } from "./draft.ts";
import type { Guard } from "../guards/expectation.ts";
import { learnFrom, learnPlace } from "../guards/learn.ts";
import type { Target } from "./rewrite.ts";

/** Sets a note's whole body by script. A replace first puts a copy of the old text in the trash. */
export async function overwrite(
  context: WriteContext,
  target: Target,
  guard: Guard,
  draft: Draft,
  isReplace = false,
): Promise<NoteWritten> {
  const { note } = target;
  const old = isReplace ? new Draft(target.content.document) : undefined;
  const request = { op: "rewrite", ...guard, body: draft.body, keepCopy: old?.body } as const;
  const result = await context.app.write(request, RESULTS.rewrite, context.call).catch((error) => {
    if (!old || !(error instanceof ToolError) || error.code !== "outcome_unknown") throw error;
    throw withRemark(
      error,
      "A copy of the old text may be in the account's default folder or in the trash.",
    );
  });
  const copy = old && result.copy && rememberCopy(context, note, guard, result.copy, old);
  if ("refused" in result) {
    const error = result.refused === "no_effect"
      ? outcomeUnknown("Notes", "Notes accepted the change, but did not show it.")
      : learnFrom(context, note, result);
    throw copy ? withRemark(error, whereIs(context, guard, copy)) : error;
  }
  const state = result.note;
  learnPlace(context, note, state.folderId);
  const after = draft.contentFor(state);
  const rewritten = context.pending.noteRewritten(note, state, after);
  context.revisions.noteWritten(note.id, draft.versionFor(state), isReplace ? undefined : target);
  context.warn(...draft.warningsFor(state));
  const change: Change = {
    kind: "content",
    note: rewritten,
    before: target.content,
    after,
    previousVersion: copy,
  };
  return { kind: "note", changes: [change], note, revision: draft.revision, previousVersion: copy };
}

function rememberCopy(context: WriteContext, note: Note, guard: Guard, copy: NoteState, old: Draft): Note {
  const { library, pending } = context;
  const { trashId = "" } = guard.note;
  const home = library.folders.defaultOf(library.folderOf(note).account);
  const made = rememberNew(context, copy, home?.id ?? note.folderId, old);
  return copy.folderId === trashId ? pending.noteMoved(made, trashId, Date.now()) : made;
}

function whereIs(context: WriteContext, guard: Guard, { id, folderId }: Note): string {
  if (folderId === guard.note.trashId) return `A copy of the old text, ${id}, is in the trash.`;
  const home = context.library.folders.withId(folderId)?.name ?? "Notes";
  return `That copy, ${id}, was made in "${home}" under the same title. Ask the user to delete it there.`;
}

function withRemark({ code, message }: ToolError, remark: string): ToolError {
  return new ToolError(code, `${message} ${remark}`);
}

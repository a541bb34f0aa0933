import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import { type Cells, type Expected, type ExpectedFolder, type NoteState, RESULTS } from "../app/protocol.ts";
import { stepError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { applyEdits, type Edit, replacesBody } from "../document/apply_edits.ts";
import { hiddenStylesOnlyIn, whatAnEditDestroys, whatARewriteDestroys } from "../document/losses.ts";
import type { Document } from "../document/model.ts";
import { textOf } from "../document/spans.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import type { Version } from "../library/revisions.ts";
import type { Content, Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { rememberNew } from "./create.ts";
import { Draft } from "./draft.ts";
import { expectation } from "./expectation.ts";
import { learnFrom, learnPlace } from "./learn.ts";
import { replaceWarnings } from "./replace_warnings.ts";

/** The note to rewrite, as the library has it, and how the caller named it. */
export interface Target {
  note: Note;
  content: Content;
  version: Version;
  identifier: string;
  via: ExpectedFolder[];
}

/** Makes edits by script, which can only replace a whole body. */
export class Rewrite {
  /** What the script must find before it changes anything. */
  readonly #guard: { note: Expected; via: ExpectedFolder[] };

  constructor(private readonly context: WriteContext, private readonly target: Target) {
    const { note, content, identifier, via } = target;
    const text = content.text.replace(/\s/g, "");
    const state = { modifiedAt: note.modifiedAt, text, cells: cellsOf(content.document) };
    this.#guard = { note: { ...expectation(context.library, note, identifier), ...state }, via };
  }

  run(edits: Edit[], force = false): Promise<NoteWritten> {
    const { note, content: { document: before }, version } = this.target;
    const isReplace = replacesBody(edits);
    const losses = whatARewriteDestroys(before);
    this.#requireForce(losses, force);
    const after = applyEdits(before, edits, this.context.warn);
    losses.push(...whatAnEditDestroys(before, after));
    this.#requireForce(losses, force);
    const draft = new Draft(after);
    if (JSON.stringify(after) === JSON.stringify(before)) return this.#leave();
    if (isReplace && hiddenStylesOnlyIn(after, before).length === 0) {
      if (toMarkdown(after) === version.markdown) return this.#leave();
      // What was asked for differs only in what a script cannot make.
      if (draft.revision === version.revision) return this.#leave(draft.warnings);
    }
    if (isReplace) {
      const unseen = this.context.revisions.unseenWarnings(note, version, toMarkdown(after));
      this.context.warn(...unseen, ...replaceWarnings(before, after));
    }
    return losses.length > 0 ? this.#supersede(draft, losses, isReplace) : this.#inPlace(draft, isReplace);
  }

  #requireForce(losses: string[], force: boolean): void {
    const { note } = this.target;
    const isShared = this.context.library.isShared(note);
    if (losses.length === 0 || (force && !isShared)) return;
    const lastWay = isShared
      ? "force is refused, because a new note would not be shared."
      : "If the user agrees, force: true makes a new note without them and moves this one, whole, to the trash.";
    throw new ToolError(
      "would_lose_content",
      `Notes.app can only rewrite a whole note, and in "${note.name}" that would destroy ${
        losses.join("; ")
      }. ` +
        `It was left untouched. Ask the user to make the change in Notes, or put it in a new note or a reminder. ${lastWay}`,
    );
  }

  /** Nothing would change, provided that Notes.app holds what the store says. */
  async #leave(warnings: string[] = []): Promise<NoteWritten> {
    const { context, target: { note, version } } = this;
    const checked = await context.app.read({ op: "check", ...this.#guard }, RESULTS.check, context.call);
    if ("refused" in checked) throw learnFrom(context, note, checked);
    learnPlace(context, note, checked.note.folderId);
    context.revisions.noteWritten(note.id, version, { note, version });
    context.warn(...warnings);
    return { kind: "note", changes: [], note, revision: version.revision, unchanged: true };
  }

  async #inPlace(draft: Draft, isReplace: boolean): Promise<NoteWritten> {
    const { context, target } = this;
    const { note } = target;
    const old = isReplace ? new Draft(target.content.document) : undefined;
    const request = { op: "rewrite", ...this.#guard, body: draft.body, keepCopy: old?.body } as const;
    const result = await context.app.write(request, RESULTS.rewrite, context.call).catch((error) => {
      if (!old || !(error instanceof ToolError) || error.code !== "outcome_unknown") throw error;
      throw withRemark(
        error,
        "A copy of the old text may be in the account's default folder or in the trash.",
      );
    });
    const copy = old && result.copy && this.#rememberCopy(result.copy, old);
    if ("refused" in result) {
      const error = result.refused === "no_effect"
        ? outcomeUnknown("Notes", "Notes accepted the change, but did not show it.")
        : learnFrom(context, note, result);
      throw copy ? withRemark(error, this.#whereIs(copy)) : error;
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

  #rememberCopy(copy: NoteState, old: Draft): Note {
    const { library, pending } = this.context;
    const { trashId = "" } = this.#guard.note;
    const home = library.folders.defaultOf(library.folderOf(this.target.note).account);
    const made = rememberNew(this.context, copy, home?.id ?? copy.folderId ?? trashId, old);
    return copy.folderId === trashId ? pending.noteMoved(made, trashId, Date.now()) : made;
  }

  #whereIs({ id, folderId }: Note): string {
    if (folderId === this.#guard.note.trashId) return `A copy of the old text, ${id}, is in the trash.`;
    const home = this.context.library.folders.withId(folderId)?.name ?? "Notes";
    return `That copy, ${id}, was made in "${home}" under the same title. Ask the user to delete it there.`;
  }

  async #supersede(draft: Draft, losses: string[], isReplace: boolean): Promise<NoteWritten> {
    const { context, target } = this;
    const { note } = target;
    const startedAt = Date.now();
    const request = { op: "supersede", ...this.#guard, body: draft.body } as const;
    const result = await context.app.write(request, RESULTS.supersede, context.call);
    if ("refused" in result) throw learnFrom(context, note, result);
    const made = rememberNew(context, result.note, result.note.folderId ?? note.folderId, draft);
    if (!isReplace) context.revisions.noteWritten(made.id, draft.versionFor(result.note), target);
    const failure = stepError(result.original, "The original");
    const changes: Change[] = [{ kind: "note", after: made }];
    if (!failure) {
      const after = context.pending.noteMoved(note, this.#guard.note.trashId ?? "", startedAt);
      changes.push({ kind: "note", before: note, after });
    }
    context.warn(
      `This is a new note, with a new id. Only the original, previousVersion, has ${losses.join("; ")}.`,
      failure
        ? `The original may not have reached the trash. ${failure.message}`
        : "The original is in the trash, which Notes empties after about 30 days.",
      ...note.pinned ? ["The new note is not pinned."] : [],
      ...draft.warningsFor(result.note),
    );
    return { kind: "note", changes, note: made, revision: draft.revision, previousVersion: note };
  }
}

function cellsOf({ blocks }: Document): Cells | undefined {
  const tables = blocks.filter((block) => block.kind === "table");
  const cells = tables.flatMap(({ rows }) => rows.flat());
  // How scripts are shown a tag in a cell, or a right-to-left table, is not known.
  if (cells.length === 0 || cells.flat().some(({ embed }) => embed)) return undefined;
  return { texts: cells.map(textOf), inAnyOrder: tables.some(({ rightToLeft }) => rightToLeft) };
}

function withRemark({ code, message }: ToolError, remark: string): ToolError {
  return new ToolError(code, `${message} ${remark}`);
}

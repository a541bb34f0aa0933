import { ToolError } from "../../../common/errors.ts";
import { type ExpectedFolder, RESULTS } from "../../app/protocol.ts";
import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import { applyEdits, type Edit, replacesBody } from "../../document/apply_edits.ts";
import { hiddenStylesOnlyIn, whatAnEditDestroys, whatARewriteDestroys } from "../../document/losses.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { type Version, versionOf } from "../../library/revisions.ts";
import type { Content, Note } from "../../model.ts";
import type { NoteWritten } from "../../written.ts";
import { Draft } from "./draft.ts";
import { expectation, type Guard, unedited } from "../guards/expectation.ts";
import { requireNoHold } from "../guards/holds.ts";
import { learnFrom, learnPlace } from "../guards/learn.ts";
import { overwrite } from "./overwrite.ts";
import { replaceWarnings } from "./replace_warnings.ts";
import { Supersede } from "./supersede.ts";

/** The note to rewrite, as the library has it, and how the caller named it. */
export interface Target {
  note: Note;
  content: Content;
  version: Version;
  identifier: string;
  via: ExpectedFolder[];
}

export function targetOf(
  { library }: WriteContext,
  note: Note,
  identifier: string = note.id,
  via: ExpectedFolder[] = [],
): Target {
  const content = library.contentOf(note);
  return { note, content, version: versionOf(note, content, toMarkdown(content.document)), identifier, via };
}

/** Makes edits by script, which can only replace a whole body. */
export class Rewrite {
  readonly #guard: Guard;
  readonly #supersede: Supersede;

  constructor(private readonly context: WriteContext, private readonly target: Target) {
    const { note, content, identifier, via } = target;
    this.#guard = {
      note: { ...expectation(context.library, note, identifier), ...unedited(note, content) },
      via,
    };
    this.#supersede = new Supersede(context, target, this.#guard);
  }

  async run(edits: Edit[], force = false): Promise<NoteWritten> {
    const { note, content: { document: before }, version } = this.target;
    await requireNoHold(this.context, note);
    requireBuildable(this.target);
    const [isReplace, isTick] = [replacesBody(edits), edits.some(({ kind }) => kind === "tick")];
    if (isTick) {
      if (applyEdits(before, edits, () => {}) === before) return this.#leave();
      await this.#supersede.requireCanTick();
    }
    const losses = whatARewriteDestroys(before);
    await this.#requireForce(losses, force);
    const after = applyEdits(before, edits, this.context.warn);
    losses.push(...whatAnEditDestroys(before, after));
    // An item that this call adds and ticks would be written as text.
    if (isTick && losses.length === 0) losses.push("the new checklist");
    await this.#requireForce(losses, force);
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
    return losses.length > 0
      ? this.#supersede.run(after, losses, { isReplace, isTick })
      : overwrite(this.context, this.target, this.#guard, draft, isReplace);
  }

  async #requireForce(losses: string[], force: boolean): Promise<void> {
    const { note } = this.target;
    if (losses.length === 0 || (force && !this.context.library.isShared(note))) return;
    throw new ToolError(
      "would_lose_content",
      `Notes.app can only rewrite a whole note, and in "${note.name}" that would destroy ${
        losses.join("; ")
      }. ` +
        "It was left untouched. Ask the user to make the change in Notes, or put it in a new note or a reminder. " +
        await this.#supersede.offer(),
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
}

export function requireBuildable({ note, content: { state, expected } }: Target): void {
  const subject = subjectOf(note);
  if (state === "locked") throw refusalError({ refused: "locked" }, subject);
  if (state === "awaiting_store") throw refusalError({ refused: "edited" }, subject);
  if (state === "whole" && !expected) return;
  if (state === "whole") {
    throw new ToolError(
      "conflict",
      `${subject} was just changed by the shortcut, and is not rewritten until Notes has saved that, which can take ` +
        "a few minutes. Try again then; appending works now.",
    );
  }
  const cause = state === "not_downloaded"
    ? "has not been downloaded yet. Open it in Notes first"
    : "could not be decoded completely. Ask the user to change it in Notes, or make a new note";
  throw new ToolError(
    "would_lose_content",
    `${subject} ${cause}. It was left untouched, and force does not help.`,
  );
}

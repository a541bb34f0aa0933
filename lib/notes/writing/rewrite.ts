import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { hiddenStylesOnlyIn, whatAnEditDestroys, whatARewriteDestroys } from "../document/losses.ts";
import type { Document } from "../document/model.ts";
import { textOf } from "../document/spans.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import type { Content, Note } from "../model.ts";
import type { Version } from "../revisions.ts";
import { rememberNew } from "./create.ts";
import { Draft } from "./draft.ts";
import { stepError } from "./notes_app.ts";
import { type Cells, type Expected, type ExpectedFolder, type NoteState, RESULTS } from "./protocol.ts";
import { replaceWarnings } from "./replace_warnings.ts";
import type { Edit } from "./update_request.ts";
import { expectation, learnFrom, learnState, type Write } from "./write.ts";

/** The note to rewrite, as the library has it, and how the caller named it. */
export interface Target {
  note: Note;
  content: Content;
  version: Version;
  identifier: string;
  via: ExpectedFolder[];
}

export interface Written {
  note: Note;
  fields?: Reply;
}

/** One change of a note's content. Notes.app can only replace a whole body. */
export class Rewrite {
  /** What the script must find before it changes anything. */
  readonly #guard: { note: Expected; via: ExpectedFolder[] };

  constructor(private readonly write: Write, private readonly target: Target) {
    const { note, content, identifier, via } = target;
    const text = content.text.replace(/\s/g, "");
    const state = { modifiedAt: note.modifiedAt, text, cells: cellsOf(content.document) };
    this.#guard = { note: { ...expectation(write.session.library, note, identifier), ...state }, via };
  }

  run(edit: Edit, force = false): Promise<Written> {
    const { note, content: { document: before }, version } = this.target;
    const losses = whatARewriteDestroys(before);
    this.#requireForce(losses, force);
    const after = edit.apply(before, note.name, (warning) => this.write.session.warn(warning));
    losses.push(...whatAnEditDestroys(before, after));
    this.#requireForce(losses, force);
    const draft = new Draft(after);
    if (JSON.stringify(after) === JSON.stringify(before)) return this.#leave();
    if (edit.replacesBody && hiddenStylesOnlyIn(after, before).length === 0) {
      if (toMarkdown(after) === version.markdown) return this.#leave();
      // What was asked for differs only in what a script cannot make.
      if (draft.revision === version.revision) return this.#leave(draft.warnings);
    }
    if (edit.replacesBody) {
      const unseen = this.write.revisions.unseenWarnings(note, version, toMarkdown(after));
      this.write.session.warn(...unseen, ...replaceWarnings(before, after));
    }
    return losses.length > 0
      ? this.#supersede(draft, losses, edit.replacesBody)
      : this.#inPlace(draft, edit.replacesBody);
  }

  #requireForce(losses: string[], force: boolean): void {
    const { note } = this.target;
    const isShared = this.write.session.library.isShared(note);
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
  async #leave(warnings: string[] = []): Promise<Written> {
    const { write, target: { note, version } } = this;
    const checked = await write.app.read({ op: "check", ...this.#guard }, RESULTS.check, write.call);
    if ("refused" in checked) throw learnFrom(write, note, checked);
    learnState(write, note, checked.note);
    write.revisions.noteWritten(note.id, version, { note, version });
    write.session.warn(...warnings);
    return { note, fields: { revision: version.revision, unchanged: true } };
  }

  async #inPlace(draft: Draft, replacesBody: boolean): Promise<Written> {
    const { write, target } = this;
    const { note } = target;
    const old = replacesBody ? new Draft(target.content.document) : undefined;
    const request = { op: "rewrite", ...this.#guard, body: draft.body, keepCopy: old?.body } as const;
    const result = await write.app.write(request, RESULTS.rewrite, write.call).catch((error) => {
      if (!old || !(error instanceof ToolError) || error.code !== "outcome_unknown") throw error;
      throw withRemark(
        error,
        "A copy of the old text may be in the account's default folder or in the trash.",
      );
    });
    const aboutCopy = old && result.copy && this.#rememberCopy(result.copy, old);
    if ("refused" in result) {
      const error = result.refused === "no_effect"
        ? outcomeUnknown("Notes", "Notes accepted the change, but did not show it.")
        : learnFrom(write, note, result);
      throw aboutCopy ? withRemark(error, aboutCopy) : error;
    }
    const state = result.note;
    learnState(write, note, state);
    write.pending.noteRewritten(note, state, draft.contentFor(state));
    write.revisions.noteWritten(note.id, draft.versionFor(state), replacesBody ? undefined : target);
    write.session.warn(...draft.warningsFor(state));
    return { note, fields: { revision: draft.revision, previousVersion: result.copy?.id } };
  }

  /** Returns what an error should say of it. */
  #rememberCopy(copy: NoteState, old: Draft): string {
    const { library } = this.write.session;
    const { trashId = "" } = this.#guard.note;
    const home = library.folders.defaultOf(library.folderOf(this.target.note).account);
    const made = rememberNew(this.write, copy, home?.id ?? copy.folderId ?? trashId, old);
    if (copy.folderId !== trashId) {
      return `That copy, ${copy.id}, was made in "${home?.name ?? "Notes"}" under the same title. ` +
        "Ask the user to delete it there.";
    }
    this.write.pending.noteMoved(made, trashId, Date.now());
    return `A copy of the old text, ${copy.id}, is in the trash.`;
  }

  async #supersede(draft: Draft, losses: string[], replacesBody: boolean): Promise<Written> {
    const { write, target } = this;
    const { note } = target;
    const startedAt = Date.now();
    const request = { op: "supersede", ...this.#guard, body: draft.body } as const;
    const result = await write.app.write(request, RESULTS.supersede, write.call);
    if ("refused" in result) throw learnFrom(write, note, result);
    const made = rememberNew(write, result.note, result.note.folderId ?? note.folderId, draft);
    if (!replacesBody) write.revisions.noteWritten(made.id, draft.versionFor(result.note), target);
    const failure = stepError(result.original, "The original");
    if (!failure) write.pending.noteMoved(note, this.#guard.note.trashId ?? "", startedAt);
    write.session.warn(
      `This is a new note, with a new id. Only the original, previousVersion, has ${losses.join("; ")}.`,
      failure
        ? `The original may not have reached the trash. ${failure.message}`
        : "The original is in the trash, which Notes empties after about 30 days.",
      ...note.pinned ? ["The new note is not pinned."] : [],
      ...draft.warningsFor(result.note),
    );
    return { note: made, fields: { revision: draft.revision, previousVersion: note.id } };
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

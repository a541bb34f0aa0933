// `force`: a new note takes the place of one that cannot be rewritten, and the original goes whole to the trash.
import { ToolError } from "../../../common/errors.ts";
import { RESULTS } from "../../app/protocol.ts";
import { refusalError, stepError, subjectOf } from "../../app/refusals.ts";
import { isTag } from "../../app/shortcut/request.ts";
import type { WriteContext } from "../../context.ts";
import { whatARewriteDestroys } from "../../document/losses.ts";
import type { Document, Span } from "../../document/model.ts";
import { without } from "../../document/spans.ts";
import { tagsIn, withoutLooseTags } from "../../document/tags.ts";
import { WARNINGS } from "../../document/writable/changes.ts";
import type { Version } from "../../library/revisions.ts";
import { trashIdsOf } from "../../library/rivals.ts";
import type { Note } from "../../model.ts";
import type { Change, NoteWritten } from "../../written.ts";
import { rememberNew } from "../create.ts";
import { createByShortcut, type Created, landingFor } from "../in_place/create.ts";
import { Draft } from "./draft.ts";
import { cellsOf, expectation, type Guard } from "../guards/expectation.ts";
import { learnFrom } from "../guards/learn.ts";
import { addTags, setPin } from "../in_place/extras.ts";
import { moveOne } from "../move.ts";
import type { Target } from "./rewrite.ts";

/** A new note that has taken the place of another, or stands beside it if that could not be trashed. */
interface Succession {
  made: Note;
  version: Version;
  changes: Change[];
  failure?: ToolError;
  /** What only the original has. */
  losses: string[];
  warnings: string[];
}

export class Supersede {
  constructor(
    private readonly context: WriteContext,
    private readonly target: Target,
    private readonly guard: Guard,
  ) {}

  /** What `force` would do, for a refusal. */
  async offer(): Promise<string> {
    const { context, target: { note, content } } = this;
    if (context.library.isShared(note)) return "force is refused, because a new note would not be shared.";
    if (!await this.#canUseShortcut()) {
      return "If the user agrees, force: true makes a new note without them and moves this one, whole, to the trash.";
    }
    const shortcut = await context.shortcut();
    const lost = [
      ...this.#lostByShortcut(content.document, await this.#tags()),
      ...note.pinned && !shortcut.can("pin") ? ["the pin"] : [],
    ];
    return "If the user agrees, force: true makes a new note with real checklists and ticks, and moves this one, whole, " +
      "to the trash. The id and the creation date would change, and links to this note would no longer lead to it. " +
      (lost.length > 0
        ? `Only the original would have ${lost.join("; ")}.`
        : "It has no attachments to lose.");
  }

  /** A tick is worth a new note only if that has real checklists, and loses no file. */
  async requireCanTick(): Promise<void> {
    const { note, content } = this.target;
    const lastWay = "It was left untouched, and force does not help. Ask the user to tick the item in Notes.";
    if (!await this.#canUseShortcut()) {
      throw new ToolError(
        "unsupported",
        `Ticking makes a new note, which works only in iCloud${
          this.context.library.hidden ? " and through a default folder that is not hidden" : ""
        }, and so not for "${note.name}". ${lastWay}`,
      );
    }
    if (content.attachments.length > 0) {
      throw new ToolError(
        "would_lose_content",
        `Ticking makes a new note, which would lack the attachments of "${note.name}". ${lastWay}`,
      );
    }
  }

  async run(
    after: Document,
    losses: string[],
    { isReplace, isTick }: { isReplace: boolean; isTick: boolean },
  ): Promise<NoteWritten> {
    const { context, target } = this;
    const byShortcut = await this.#canUseShortcut() ? await this.#byShortcut(after, isReplace) : undefined;
    if (!byShortcut && isTick) {
      throw new ToolError(
        "unsupported",
        "The shortcut could not make the new note that ticking needs. On macOS 26, iCloud must be the default account in Notes.",
      );
    }
    const { made, version, changes, failure, ...said } = byShortcut ??
      await this.#byScript(after, losses, isReplace);
    context.warn(
      said.losses.length > 0
        ? `This is a new note, with a new id. Only the original, previousVersion, has ${
          said.losses.join("; ")
        }.`
        : "This is a new note, with a new id. The original is previousVersion.",
      failure
        ? `The original may not have reached the trash. ${failure.message}`
        : "The original is in the trash, which Notes empties after about 30 days.",
      ...said.warnings,
    );
    return { kind: "note", changes, note: made, revision: version.revision, previousVersion: target.note };
  }

  async #byScript(after: Document, losses: string[], isReplace: boolean): Promise<Succession> {
    const { context, target, guard } = this;
    const { note } = target;
    const draft = new Draft(after);
    const startedAt = Date.now();
    const result = await context.app.write(
      { op: "supersede", ...guard, body: draft.body },
      RESULTS.supersede,
      context.call,
    );
    if ("refused" in result) throw learnFrom(context, note, result);
    const made = rememberNew(context, result.note, result.note.folderId ?? note.folderId, draft);
    const version = draft.versionFor(result.note);
    if (!isReplace) context.revisions.noteWritten(made.id, version, target);
    const failure = stepError(result.original, "The original");
    const changes: Change[] = [{ kind: "note", after: made }];
    if (!failure) {
      const after = context.pending.noteMoved(note, guard.note.trashId ?? "", startedAt);
      changes.push({ kind: "note", before: note, after });
    }
    const warnings = [
      ...note.pinned ? ["The new note is not pinned."] : [],
      ...draft.warningsFor(result.note),
    ];
    return { made, version, changes, failure, losses, warnings };
  }

  async #byShortcut(after: Document, isReplace: boolean): Promise<Succession | undefined> {
    const { context, target, guard } = this;
    const { library, app, call } = context;
    const { note } = target;
    const seen = await app.read(
      { op: "survey", ...guard, trashIds: trashIdsOf(library) },
      RESULTS.survey,
      call,
    );
    if ("refused" in seen) throw learnFrom(context, note, seen);
    if (seen.shared || !guard.note.trashId) {
      throw refusalError({ refused: seen.shared ? "shared" : "no_trash" }, subjectOf(note));
    }
    const tags = await this.#tags();
    const folder = library.folders.withId(seen.note.folderId ?? note.folderId);
    const created = folder &&
      await createByShortcut(context, withoutLooseTags(after, tags), { folder, original: note });
    if (!created) return undefined;
    const { note: made, version } = created;
    if (!isReplace) context.revisions.noteWritten(made.id, version, target);
    const changes: Change[] = [{ kind: "note", after: made }];
    const warnings = created.warnings.map((warning) =>
      warning === WARNINGS.typedTag && tags.length > 0
        ? "A #tag inside a line is now plain text there; the real tags were added separately."
        : warning
    );
    const attempt = (work: Promise<Change[]>): Promise<ToolError | undefined> =>
      work.then((done) => void changes.push(...done), (error) => {
        if (error instanceof ToolError) return error;
        throw error;
      });
    const failure = await attempt(this.#trashOriginal(created));
    const untagged = tags.length > 0 && await attempt(addTags(context, made, tags, { isFresh: true }));
    if (untagged) warnings.push(`The new note may lack its tags (${tags.join(", ")}). ${untagged.message}`);
    const unpinned = note.pinned && await attempt(setPin(context, made, true, { isFresh: !untagged }));
    if (unpinned) warnings.push(`The new note may not be pinned. ${unpinned.message}`);
    return {
      made,
      version,
      changes,
      failure,
      losses: this.#lostByShortcut(target.content.document, tags),
      warnings,
    };
  }

  /** Only if the new note is whole and in its place, and the original is still as it was. */
  async #trashOriginal({ note: made, isAstray }: Created): Promise<Change[]> {
    const { context, target, guard } = this;
    const cells = cellsOf(made.pending.document);
    const check = { op: "check", note: { ...expectation(context.library, made), cells } } as const;
    if (isAstray || (cells && "refused" in await context.app.read(check, RESULTS.check, context.call))) {
      throw new ToolError("conflict", "It was kept, because the new note did not come out as it should.");
    }
    return (await moveOne(context, target.note, { expect: () => guard.note })).changes;
  }

  async #canUseShortcut(): Promise<boolean> {
    return await landingFor(this.context, this.context.library.folderOf(this.target.note)) !== undefined;
  }

  /** Those that can follow. */
  async #tags(): Promise<string[]> {
    return (await this.context.shortcut()).can("addTags")
      ? tagsIn(this.target.content.document).filter(isTag)
      : [];
  }

  #lostByShortcut({ blocks }: Document, tags: string[]): string[] {
    const isKept = ({ embed, text }: Span): boolean =>
      embed?.kind === "divider" || (embed?.kind === "tag" && isTag(text.slice(1)) && tags.length > 0);
    const rest = (spans: Span[]): Span[] => spans.map((span) => isKept(span) ? without(span, "embed") : span);
    return whatARewriteDestroys({
      blocks: blocks.map((block) =>
        block.kind === "table"
          ? { ...block, rows: block.rows.map((row) => row.map(rest)) }
          : { ...block, spans: rest(block.spans), ...block.style === "checklist" && { style: "body" } }
      ),
    });
  }
}

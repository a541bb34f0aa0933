import { ToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { applyEdits, type Edit, replacesBody } from "../document/apply_edits.ts";
import { plainText, titleOf } from "../document/plain_text.ts";
import { findNote } from "../library/lookup.ts";
import type { NoteWritten } from "../written.ts";
import { appendTo } from "./text/append.ts";
import { confirmInStore } from "./in_place/confirm_in_store.ts";
import { destinationFor } from "./guards/destination.ts";
import { requireCoherent, type UpdateArgs } from "./text/edits.ts";
import { expectation, unedited, viaName } from "./guards/expectation.ts";
import { type Conditions, latest, requireAddress, runOn, sight } from "./in_place/change.ts";
import { type Extras, partsFor, readExtras } from "./in_place/extra_args.ts";
import { knownTags } from "./in_place/extras.ts";
import { moveOne } from "./move.ts";
import { planText, type TextPlan } from "./text/plan.ts";
import { requireBuildable, Rewrite, type Target, targetOf } from "./text/rewrite.ts";
import { inOrder, type Part } from "./in_order.ts";

export async function updateNote(context: WriteContext, args: UpdateArgs): Promise<NoteWritten> {
  const { library, revisions } = context;
  const { identifier, folder, if_revision } = args;
  requireCoherent(args);
  const note = findNote(library, identifier);
  const via = viaName(library, folder);
  const target = targetOf(context, note, identifier, via);
  const plan = await planText(context, target, args);
  // Beside another change, `pinned: false` can come from a model that fills every field.
  const isFiller = args.pinned === false && !note.pinned &&
    (plan.append || plan.rewrite.length > 0 || folder !== undefined) &&
    !(await context.shortcut()).can("unpin");
  const extras = await readExtras(context, isFiller ? { ...args, pinned: undefined } : args);
  if (library.folderOf(note).isTrash) throw refusalError({ refused: "trashed" }, subjectOf(note));
  const to = folder === undefined ? undefined : destinationFor(library, note, folder);
  if (plan.rewrite.length > 0 || (plan.append && note.locked)) requireBuildable(target);
  if (if_revision !== undefined) revisions.require(if_revision.trim(), note, target.version);
  else if (replacesBody(plan.rewrite)) revisions.requireSeen(note, target.version);

  const onlyMoves = plan.rewrite.length === 0 && !plan.append && partsFor(context, extras).length === 0;
  if (to && onlyMoves) return moveOne(context, note, { to, identifier, via });
  const written = await change(context, target, plan, extras, args);
  if (!to) return written;
  // By its id: the edit has checked the note's name, and may have changed it.
  const moved = await moveOne(context, latest(context, written.note), { to, via }).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    const done = plan.rewrite.length > 0 || plan.append ? "The text was written" : "The note was changed";
    context.warn(`${done}, but the move failed. ${error.message}`);
  });
  return { ...written, changes: [...written.changes, ...moved?.changes ?? []] };
}

/** The text first, since tags and attachments would stand in the way of a rewrite. */
async function change(
  context: WriteContext,
  target: Target,
  plan: TextPlan,
  extras: Extras,
  args: UpdateArgs,
): Promise<NoteWritten> {
  const { rewrite, append } = plan;
  const extraParts = partsFor(context, extras);
  const first: Conditions = {
    expected: {
      ...expectation(context.library, target.note, target.identifier),
      ...args.if_revision !== undefined && unedited(target.note, target.content),
    },
    via: target.via,
  };
  if (extraParts.length > 0 && (append || rewrite.length > 0)) {
    await requireFindable(context, target, plan, extras, first);
  } else if (append && rewrite.length > 0) await (await context.shortcut()).requireInstalled();

  let written: NoteWritten = { kind: "note", changes: [], note: target.note };
  const conditions = (done: readonly unknown[]): Conditions =>
    done.length > 0 ? { isFresh: rewrite.length > 0 } : first;
  const textPart = (name: string, write: (done: readonly unknown[]) => Promise<NoteWritten>): Part => ({
    name,
    run: async (done) => (written = await write(done)).changes,
  });
  const parts: Part[] = [];
  if (rewrite.length > 0) {
    parts.push(textPart("the text", () => new Rewrite(context, target).run(rewrite, args.force)));
  }
  if (append) {
    parts.push(textPart("the append", (done) => {
      const current = done.length > 0 ? targetOf(context, latest(context, written.note)) : target;
      return appendTo(context, current, append, {
        conditions: conditions(done),
        force: args.force,
        mayRewrite: extraParts.length === 0 || !plan.isInPlace,
      });
    }));
  }
  for (const { name, run } of extraParts) {
    parts.push({
      name,
      run: (done) => run(written.note, conditions(done)),
    });
  }
  const changes = await inOrder(parts);
  const revision = await confirmInStore(context, changes) ?? written.revision;
  return { ...written, changes, revision, unchanged: changes.length === 0 };
}

/** Checks, before the text is written, that the shortcut will find the note afterwards. */
async function requireFindable(
  context: WriteContext,
  { note, content }: Target,
  { rewrite }: TextPlan,
  extras: Extras,
  conditions: Conditions,
): Promise<void> {
  const sighting = await sight(context, note, conditions, futureOf(content, rewrite, note.name));
  if (extras.add.length + extras.remove.length > 0) knownTags(context, sighting);
  const { title, phrase = "" } = requireAddress(sighting);
  if (rewrite.length === 0) return;
  const isThereNow = title === sighting.state.name && sighting.state.plaintext.includes(phrase);
  if (isThereNow) await runOn(context, sighting, (note) => ({ operation: "find", note }));
  else await (await context.shortcut()).requireInstalled();
}

function futureOf(
  { document }: Target["content"],
  edits: Edit[],
  name: string,
): { name: string; plaintext: string } | undefined {
  if (edits.length === 0) return undefined;
  const after = applyEdits(document, edits, () => {});
  const paragraphs = after.blocks.filter(({ kind }) => kind === "paragraph");
  return {
    name: titleOf(after) === titleOf(document) ? name : titleOf(after),
    plaintext: plainText({ blocks: paragraphs }),
  };
}

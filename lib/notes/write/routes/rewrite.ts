import { asToolError, outcomeUnknown } from "../../../common/errors.ts";
import { RESULTS } from "../../app/protocol.ts";
import type { WriteContext } from "../../context.ts";
import type { Block } from "../../document/model.ts";
import { isBlank, spanGroups } from "../../document/spans.ts";
import { toWritable } from "../../document/writable.ts";
import type { Note } from "../../model.ts";
import { bodyOf, contentOf, warningsFor } from "../create.ts";
import { guardFor, type Target } from "../guards.ts";
import { forgetRefill, saveRefill } from "../refills.ts";
import type { Rewrite } from "../route.ts";
import { Salt } from "../stamps.ts";

/** The script sets the note's whole body. */
export async function rewrite(
  context: WriteContext,
  target: Target,
  { written, isReplace, copied, isProbe, oldLines, addsLines }: Rewrite,
): Promise<void> {
  const { library, journal } = context;
  const { note, content: held } = target;
  const guard = guardFor(library, target);
  const old = copied && toWritable(copied);
  const request = {
    op: "rewrite",
    ...guard,
    body: bodyOf(written),
    keepCopy: old && { ...bodyOf(old), keepsSize: isProbe && lacksSize(old.document.blocks) },
  } as const;
  if (old) await recordCopy(context, note, guard.note.trashId, bodyOf(old).text);
  const result = await context.app.write(request, RESULTS.rewrite, context.call).catch(async (failure) => {
    const error = asToolError(failure);
    if (old && error.code === "outcome_unknown") {
      throw error.adding("A copy of the old text may be in the account's default folder or in the trash.");
    }
    await forgetRefill(context, note.id);
    throw error;
  });
  await forgetRefill(context, note.id);
  const before = { modifiedAt: guard.note.modifiedAt ?? 0, plaintext: held.text };
  const { copy } = result;
  if (old && copy) {
    const madeIn = library.folders.defaultOf(library.folderOf(note).account)?.id ?? note.folderId;
    await journal.did({
      kind: "copy",
      note,
      before,
      after: before,
      copy,
      madeIn,
      content: contentOf(old, copy),
    });
  }
  if ("refused" in result) {
    const error = result.refused === "no_effect"
      ? outcomeUnknown("Notes", "Notes accepted the change, but did not show it.")
      : journal.refused(note, result);
    if (!copy) throw error;
    const home = library.folders.withId(copy.folderId)?.name ?? "Notes";
    throw error.adding(
      copy.folderId === guard.note.trashId
        ? `A copy of the old text, ${copy.id}, is in the trash.`
        : `That copy, ${copy.id}, was made in "${home}" under the same title. Ask the user to delete it there.`,
    );
  }
  const after = result.note;
  journal.saw(note, after);
  await journal.did({
    kind: isReplace ? "replace" : "rewrite",
    note,
    before,
    after,
    held,
    content: contentOf(written, after),
    oldLines,
    addsLines,
    isResized: isResized(result, held.document.blocks),
  });
  context.warn(...warningsFor(written, after));
}

/** If the script ends between making the copy and trashing it, the next call does that. */
async function recordCopy(context: WriteContext, note: Note, trashId = "", text: string): Promise<void> {
  const { library } = context;
  const salt = Salt.for(library, note);
  const knownIds = [...library.unfiltered.notes, ...library.live].filter(({ name }) => name === note.name)
    .map(({ id }) => id);
  const copy = { hash: salt.hash(text), knownIds };
  // No copy of a script's arrives late, so the record is as good as expired.
  await saveRefill(context, { id: note.id, since: 0, folderId: note.folderId, trashId, salt: salt.key, copy })
    .catch(asToolError);
}

/** Where Notes' default text size has been changed, it writes that size into all text that has none. */
export function isResized({ addsSize }: { addsSize: boolean }, blocks: Block[]): boolean {
  return addsSize && lacksSize(blocks);
}

function lacksSize(blocks: Block[]): boolean {
  return blocks.some((block, at) => {
    const isSized = block.kind === "paragraph" &&
      (block.headingSize || (at === 0 && block.style === "title"));
    return !isSized && spanGroups(block).flat().some((span) => !span.size && !isBlank(span));
  });
}

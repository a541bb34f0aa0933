// `force`: a new note takes the place of one that cannot be rewritten, and the original goes whole to the trash.
import { asToolError, ToolError } from "../../../common/errors.ts";
import { RESULTS } from "../../app/protocol.ts";
import { refusalError, stepError, subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import { toWritable } from "../../document/writable.ts";
import { WARNINGS } from "../../document/writable/changes.ts";
import { trashIdsOf } from "../address.ts";
import { bodyOf, contentOf, createByShortcut, created, warningsFor } from "../create.ts";
import { addTags, setPin } from "../details.ts";
import { cellsOf, expectation, guardFor, type Target } from "../guards.ts";
import { moveOne } from "../move.ts";
import type { NewNote, Situation } from "../route.ts";

interface Outcome {
  /** Why the original is not known to be in the trash. */
  failure?: ToolError;
  warnings: string[];
}

export async function replaceWithNewNote(
  context: WriteContext,
  target: Target,
  route: NewNote,
): Promise<Partial<Situation> | void> {
  const outcome = await (route.by === "script" ? byScript : byShortcut)(context, target, route);
  if (!outcome) {
    return {
      whyNoCreate:
        "It could not make the new note. On macOS 26, iCloud must be the default account in Notes.",
    };
  }
  context.warn(
    route.losses.length > 0
      ? `This is a new note, with a new id. Only the original, previousVersion, has ${
        route.losses.join("; ")
      }.`
      : "This is a new note, with a new id. The original is previousVersion.",
    outcome.failure
      ? `The original may not have reached the trash. ${outcome.failure.message}`
      : "The original is in the trash, which Notes empties after about 30 days.",
    ...outcome.warnings,
  );
}

async function byScript(
  context: WriteContext,
  target: Target,
  { edited, isReplace }: NewNote,
): Promise<Outcome> {
  const { library, journal, app, call } = context;
  const { note, content } = target;
  const [guard, written, startedAt] = [guardFor(library, target), toWritable(edited), Date.now()];
  const result = await app.write(
    { op: "supersede", ...guard, body: bodyOf(written) },
    RESULTS.supersede,
    call,
  );
  if ("refused" in result) throw journal.refused(note, result);
  const from = result.note.folderId ?? note.folderId;
  const made = created(result.note, from, contentOf(written, result.note));
  await journal.did({ ...made, replaces: note, base: isReplace ? undefined : content });
  const failure = stepError(result.original, "The original");
  if (!failure) {
    const text = { modifiedAt: note.modifiedAt ?? 0, plaintext: content.text };
    await journal.did({
      kind: "move",
      note,
      before: text,
      after: text,
      from,
      to: guard.note.trashId ?? "",
      startedAt,
    });
  }
  return { failure, warnings: warningsFor(written, result.note) };
}

/** Nothing if the shortcut could not make it. */
async function byShortcut(
  context: WriteContext,
  target: Target,
  { edited, isReplace, tags }: NewNote,
): Promise<Outcome | undefined> {
  const { library, app, call } = context;
  const { note, content } = target;
  const guard = guardFor(library, target);
  const seen = await app.read(
    { op: "survey", ...guard, trashIds: trashIdsOf(library) },
    RESULTS.survey,
    call,
  );
  if ("refused" in seen) throw context.journal.refused(note, seen);
  if (seen.shared || !guard.note.trashId) {
    throw refusalError({ refused: seen.shared ? "shared" : "no_trash" }, subjectOf(note));
  }
  const folder = library.folders.withId(seen.note.folderId ?? note.folderId);
  const origin = { replaces: note, base: isReplace ? undefined : content };
  const result = folder && await createByShortcut(context, edited, { folder, ...origin });
  if (!result) return undefined;
  const made = result.note;
  const warnings = result.warnings.map((warning) =>
    warning === WARNINGS.typedTag && tags.length > 0
      ? "A #tag inside a line is now plain text there; the real tags were added separately."
      : warning
  );
  const trashOriginal = async (): Promise<unknown> => {
    const cells = made.pending && cellsOf(made.pending.document);
    const check = { op: "check", note: { ...expectation(library, made), cells } } as const;
    if (made.folderId !== folder.id || (cells && "refused" in await app.read(check, RESULTS.check, call))) {
      throw new ToolError("conflict", "It was kept, because the new note did not come out as it should.");
    }
    return moveOne(context, note, { expect: () => guard.note });
  };
  const failureOf = (work: Promise<unknown>) => work.then(() => undefined, asToolError);
  const failure = await failureOf(trashOriginal());
  const untagged = tags.length > 0 && await failureOf(addTags(context, made, tags, { isFresh: true }));
  if (untagged) warnings.push(`The new note may lack its tags (${tags.join(", ")}). ${untagged.message}`);
  const unpinned = note.pinned && await failureOf(setPin(context, made, true, { isFresh: !untagged }));
  if (unpinned) warnings.push(`The new note may not be pinned. ${unpinned.message}`);
  return { failure, warnings };
}

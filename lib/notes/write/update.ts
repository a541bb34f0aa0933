import { asToolError } from "../../common/errors.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { applyEdits, type Edit } from "../document/apply_edits.ts";
import { plainText, titleOf } from "../document/plain_text.ts";
import { needsShortcut } from "../document/to_shortcut_markdown.ts";
import { findNote } from "../library/lookup.ts";
import { versionOf } from "../library/revisions.ts";
import type { Note } from "../model.ts";
import type { NoteWritten } from "../written.ts";
import { type Details, detailSteps, knownTags, readDetails } from "./details.ts";
import { editsOf, requireCoherent, type UpdateArgs } from "./edits.ts";
import { type Conditions, destinationFor, expectation, type Target, unedited, viaName } from "./guards.ts";
import { findInApp, latest, requireAddress, runOn } from "./in_place.ts";
import { inOrder, type Step } from "./journal.ts";
import { moveOne } from "./move.ts";
import { canRewrite } from "./route.ts";
import { situationOf } from "./situation.ts";
import { editText } from "./text.ts";

/** The text comes first, since tags and attachments would stand in the way of a rewrite, and the move last. */
export async function updateNote(context: WriteContext, args: UpdateArgs): Promise<NoteWritten> {
  const { library, journal } = context;
  const { identifier, folder, if_revision } = args;
  requireCoherent(args);
  const note = findNote(library, identifier);
  const content = library.contentOf(note);
  const edits = editsOf(args, note, content.document, context.warn);
  // Beside another change, `pinned: false` can come from a model that fills every field.
  const isFiller = args.pinned === false && !note.pinned && (edits.length > 0 || folder !== undefined) &&
    !(await context.shortcut()).can("unpin");
  const details = await readDetails(context, isFiller ? { ...args, pinned: undefined } : args);
  if (library.folderOf(note).isTrash) throw refusalError({ refused: "trashed" }, subjectOf(note));
  const to = folder === undefined ? undefined : destinationFor(library, note, folder);
  if (if_revision !== undefined) {
    if (note.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
    context.revisions.require(if_revision.trim(), note, versionOf(note, content));
  }

  const via = viaName(library, folder);
  const pinnedDown = if_revision === undefined ? {} : unedited(note, content);
  const conditions = { expected: { ...expectation(library, note, identifier), ...pinnedDown }, via };
  const current = (): Note => journal.changes.find((change) => change.kind === "create")?.note ?? note;
  const aim = (isFirst: boolean): [Note, Conditions] =>
    isFirst ? [note, conditions] : [latest(context, current()), { isFresh: journal.changes.some(renews) }];
  const others = detailSteps(context, details, aim);
  const target: Target = { note, content, conditions, needsShortcut: others.length > 0 };
  if (edits.length > 0 && others.length > 0) await requireFindable(context, target, edits, details);
  const texts = (await apart(context, target, edits)).map((edits, index): Step => ({
    name: index === 0 ? "the text" : "the append",
    run(isFirst) {
      const [note, conditions] = aim(isFirst);
      const now = isFirst ? target : { ...target, note, content: library.contentOf(note), conditions };
      return editText(context, now, edits, args.force);
    },
  }));
  await inOrder(journal, [...texts, ...others]);

  if (to && journal.changes.length === 0) {
    await moveOne(context, note, {
      to,
      identifier,
      via,
      expect: () => pinnedDown,
    });
  } // By its id: the edit has checked the note's name, and may have changed it.
  else if (to) {
    await moveOne(context, latest(context, current()), { to, via }).catch((error) => {
      const done = edits.length > 0 ? "The text was written" : "The note was changed";
      context.warn(`${done}, but the move failed. ${asToolError(error).message}`);
    });
  }
  const isEdit = edits.length > 0 || journal.changes.some((change) => "content" in change);
  return { kind: "note", note: current(), isEdit };
}

function renews({ kind }: { kind: string }): boolean {
  return ["create", "replace", "rewrite"].includes(kind);
}

/** A rename needs the script, and a checklist or a heading the shortcut, so the two are made one after the other. */
async function apart(context: WriteContext, { note, content }: Target, edits: Edit[]): Promise<Edit[][]> {
  const [first, second, third] = edits;
  if (
    first?.kind === "append" && second?.kind === "rename" && !third && first.body.blocks.some(needsShortcut)
  ) {
    const situation = await situationOf(context, note, content);
    if (!situation.whyNoAppend && canRewrite(situation)) {
      await (await context.shortcut()).requireInstalled();
      return [[second], [first]];
    }
  }
  return first ? [edits] : [];
}

/** Checks, before the text is written, that the shortcut will find the note afterwards. */
async function requireFindable(
  context: WriteContext,
  target: Target,
  edits: Edit[],
  details: Details,
): Promise<void> {
  const { note, content: { document }, conditions } = target;
  const rewrites = edits.filter(({ kind }) => kind !== "append" && kind !== "tick");
  const edited = note.locked ? document : applyEdits(document, rewrites, () => {});
  const future = edited === document ? undefined : {
    name: titleOf(edited) === titleOf(document) ? note.name : titleOf(edited),
    plaintext: plainText({ blocks: edited.blocks.filter(({ kind }) => kind === "paragraph") }),
  };
  const found = await findInApp(context, note, conditions, future);
  if (details.add.length + details.remove.length > 0) knownTags(context, found);
  const { title, phrase = "" } = requireAddress(found);
  if (!future) return;
  const isThereNow = title === found.state.name && found.state.plaintext.includes(phrase);
  if (isThereNow) await runOn(context, found, { operation: "find" });
  else await (await context.shortcut()).requireInstalled();
}

import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import { toShortcutMarkdown } from "../../document/to_shortcut_markdown.ts";
import type { Target } from "../guards.ts";
import { changeInPlace, findInApp, marksFor, NotSingledOut } from "../in_place.ts";
import type { InPlace, Situation } from "../route.ts";

/** The shortcut adds to the end of the note, whatever that holds. */
export async function appendInPlace(
  context: WriteContext,
  target: Target,
  { addition, isPlaced }: InPlace,
): Promise<Partial<Situation> | void> {
  const found = await findInApp(context, target.note, target.conditions);
  if (isPlaced && found.content.state === "awaiting_store") {
    throw refusalError({ refused: "edited" }, subjectOf(target.note));
  }
  const held = found.content.document;
  const makeable = (await context.shortcut()).makeable(addition);
  const { markdown, document, text, warnings } = toShortcutMarkdown(makeable.document, held);
  try {
    await changeInPlace(context, found, { operation: "append", markdown }, {
      text,
      marks: marksFor(document),
      document: { blocks: [...held.blocks, ...document.blocks] },
    });
  } catch (error) {
    if (error instanceof NotSingledOut && !target.needsShortcut) return { whyNoAppend: error.message };
    throw error;
  }
  context.warn(...makeable.warnings, ...warnings);
}

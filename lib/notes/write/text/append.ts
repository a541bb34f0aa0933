import { ToolError } from "../../../common/errors.ts";
import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { WriteContext } from "../../context.ts";
import type { Document } from "../../document/model.ts";
import { toShortcutMarkdown } from "../../document/to_shortcut_markdown.ts";
import type { NoteWritten } from "../../written.ts";
import { marksFor } from "../guards/effect.ts";
import { changeInPlace, type Conditions, NotSingledOut, sight } from "../in_place/change.ts";
import { Rewrite, type Target } from "./rewrite.ts";

export interface AppendOptions {
  conditions: Conditions;
  force?: boolean;
  /** False if other parts of the call need the note singled out. */
  mayRewrite: boolean;
}

/** In place if the shortcut can, and otherwise by a rewrite. */
export async function appendTo(
  context: WriteContext,
  target: Target,
  body: Document,
  options: AppendOptions,
): Promise<NoteWritten> {
  const shortcut = await context.shortcut();
  const rewrite = (force: boolean | undefined, remark: string): Promise<NoteWritten> =>
    new Rewrite(context, target).run([{ kind: "append", body }], force).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
      const unsaved = refusalError({ refused: "edited" }, subjectOf(target.note));
      const isAvoidable = error.code === "would_lose_content" || error.message === unsaved.message;
      throw isAvoidable ? new ToolError(error.code, `${error.message} ${remark}`) : error;
    });
  if (!shortcut.can("append")) {
    return rewrite(
      options.force,
      `The shortcut that the setup command installs can append to any note in place. ${shortcut.advice}`,
    );
  }
  const { markdown } = toShortcutMarkdown(body);
  if (!markdown) return rewrite(false, "Blank lines alone cannot be added in place.");
  try {
    return await appendInPlace(context, target, body, options.conditions);
  } catch (error) {
    if (!(error instanceof NotSingledOut) || !options.mayRewrite) throw error;
    const written = await rewrite(options.force, error.message);
    context.warn(
      "Shortcuts could not single out this note, so it was rewritten rather than added to in place.",
    );
    return written;
  }
}

async function appendInPlace(
  context: WriteContext,
  target: Target,
  body: Document,
  conditions: Conditions,
): Promise<NoteWritten> {
  const sighting = await sight(context, target.note, conditions);
  const before = sighting.content;
  const { markdown, document, text, warnings } = toShortcutMarkdown(body, before.document);
  const note = await changeInPlace(context, sighting, (note) => ({ operation: "append", note, markdown }), {
    text,
    marks: marksFor(document),
    document: { blocks: [...before.document.blocks, ...document.blocks] },
  });
  context.warn(...warnings);
  return {
    kind: "note",
    changes: [{ kind: "content", note, before, after: note.pending, inPlace: true }],
    note,
  };
}

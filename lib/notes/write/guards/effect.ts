import { z } from "zod";
import type { Document } from "../../document/model.ts";
import { isDivider } from "../../document/markdown/write_blocks.ts";
import { revisionOf } from "../../library/revisions.ts";
import { bare } from "../text/draft.ts";

/** How a write shows in the plain text, where a tag, table or attachment is one mark. It holds no words. */
export const textEffect = z.object({
  kind: z.literal("text"),
  ending: z.object({ length: z.int(), hash: z.string() }).optional(),
  minMarks: z.int().optional(),
  maxMarks: z.int().optional(),
});
export type TextEffect = z.infer<typeof textEffect>;

/** `marks` is negative for those that go. */
export function effectOn(before: string, added: string, marks: number): TextEffect {
  const [old, addition] = [bare(before), bare(added)];
  // If the note ends in these words already, only its whole text tells that they were added again.
  const ending = old.endsWith(addition) ? old + addition : addition;
  return {
    kind: "text",
    ending: addition ? { length: ending.length, hash: revisionOf(ending) } : undefined,
    [marks < 0 ? "maxMarks" : "minMarks"]: marks === 0 ? undefined : marksIn(before) + marks,
  };
}

export function shows(plaintext: string, { ending, minMarks = 0, maxMarks = Infinity }: TextEffect): boolean {
  const marks = marksIn(plaintext);
  if (marks < minMarks || marks > maxMarks) return false;
  return !ending || revisionOf(bare(plaintext).slice(-ending.length)) === ending.hash;
}

export function marksIn(plaintext: string): number {
  return plaintext.split("\ufffc").length - 1;
}

/** The marks that Notes makes for this Markdown. */
export function marksFor({ blocks }: Document): number {
  return blocks.filter((block) => block.kind === "table" || block.spans.some(isDivider)).length;
}

import { type Block, type Document, SOFT_BREAK } from "./model.ts";
import { textOf } from "./spans.ts";

/** What a person sees: a line for each paragraph, soft break or table row, with tabs between cells. */
export function plainText({ blocks }: Document): string {
  return blocks.map(blockText).join("\n");
}

/** The first line that is not blank. */
export function titleOf({ blocks }: Document): string {
  for (const block of blocks) {
    const [line = ""] = blockText(block).trimStart().split("\n", 1);
    if (line) return line.trimEnd();
  }
  return "";
}

/** Without white space, and without the marks that stand for attachments. */
export function bare(text: string): string {
  return text.replace(/[\s\ufffc]/g, "");
}

/** To a script, each tag, table, divider and attachment is one mark. */
export function marksIn(plaintext: string): number {
  return plaintext.split("\ufffc").length - 1;
}

function blockText(block: Block): string {
  if (block.kind === "paragraph") return textOf(block.spans).replaceAll(SOFT_BREAK, "\n");
  return block.rows.map((row) => row.map(textOf).join("\t")).join("\n").replaceAll(SOFT_BREAK, " ");
}

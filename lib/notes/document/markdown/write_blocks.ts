/** What all writers of Markdown share above the line. */
import { LIMITS } from "../../../common/limits.ts";
import type { Block, Cell, Paragraph, ParagraphStyle, Span, Table } from "../model.ts";
import { EM_SPACE, isBlank, isListItem, NO_BREAK_SPACE, runsOf, textOf } from "../spans.ts";
import { escapeLineStart } from "./escape.ts";

export const HASHES: Partial<Record<ParagraphStyle, string>> = {
  title: "#",
  heading: "##",
  subheading: "###",
};
const LARGEST_NUMBER = 999_999_999;

/** Each block by itself, but for the lines of one fence. A divider gets a line of its own. */
export function runsOfLines(blocks: Block[]): [Block, ...Block[]][] {
  return runsOf(blocks.flatMap(splitAtDividers), (block) => isFenced(block) ? block.quote : block);
}

export function quoteOf(block: Block): string {
  return block.kind === "table" ? "" : "> ".repeat(depth(block.quote));
}

export function depth(level: number): number {
  return Math.max(0, Math.min(level, LIMITS.nesting));
}

export function isDivider(span: Span): boolean {
  return span.embed?.kind === "divider";
}

export function splitAtDividers(block: Block): Block[] {
  if (block.kind === "table" || isListItem(block) || !block.spans.some(isDivider)) return [block];
  return runsOf(block.spans, (span) => isDivider(span) && span)
    .filter((spans) => !spans.every((span) => isBlank(span) && !span.link))
    .map((spans) => ({ ...block, spans }));
}

/** A fence would hide a link's target, so a monospaced line with one is written as inline code. */
export function isFenced(block: Block): block is Paragraph & { style: "mono" } {
  return block.kind === "paragraph" && block.style === "mono" &&
    block.spans.every(({ link, embed }) =>
      !link && !["attachment", "image", "note_link", "divider"].includes(embed?.kind ?? "")
    );
}

export function codeLines(paragraphs: Paragraph[]): string[] {
  // Notes holds written code together with no-break spaces, which no compiler wants back.
  return paragraphs.flatMap(({ indent, spans }) =>
    textOf(spans).replaceAll(NO_BREAK_SPACE, " ").split(/[\u2028\r\n]/)
      .map((line) => line.trim() ? "\t".repeat(depth(indent)) + line : "")
  );
}

export function fenceLines(paragraphs: Paragraph[]): string[] {
  const lines = codeLines(paragraphs);
  const longest = lines.reduce((most, line) => Math.max(most, /^\s*(`*)/.exec(line)?.[1]?.length ?? 0), 2);
  const fence = "`".repeat(longest + 1);
  return [fence, ...lines, fence];
}

export function tableLines({ rows }: Table, cellText: (cell: Cell) => string): string[] {
  const [header, ...body] = rows.map((row) => row.map(cellText));
  if (!header?.length) return [];
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
}

/** Markdown takes at most nine digits. */
export function listNumber(number: number): number {
  return Math.max(0, Math.min(number, LARGEST_NUMBER));
}

/** Indents with spaces that look alike, but that Markdown neither drops nor takes for code. */
export function withFirmIndentation(line: string): string {
  const firm = line.replace(
    /^[ \t]+/,
    (all) => all.replaceAll(" ", NO_BREAK_SPACE).replaceAll("\t", EM_SPACE),
  );
  return firm === line ? line : escapeLineStart(firm, {});
}

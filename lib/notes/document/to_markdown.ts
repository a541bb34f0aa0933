import { LIMITS } from "../../common/limits.ts";
import { escapeLineStart } from "./markdown/escape.ts";
import {
  closingHashes,
  HEADING,
  isDelimiterCell,
  trimEndSpaces,
  trimStartSpaces,
} from "./markdown/syntax.ts";
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Cell, Document, Paragraph, ParagraphStyle, Span, Table } from "./model.ts";
import { Numbering } from "./numbering.ts";
import { EM_SPACE, isBlank, isListItem, NO_BREAK_SPACE, runsOf, textOf, without } from "./spans.ts";

const HASHES: Partial<Record<ParagraphStyle, string>> = { title: "#", heading: "##", subheading: "###" };
const LARGEST_NUMBER = 999_999_999;

/** A line of Markdown for each line of the note. */
export function toMarkdown({ blocks }: Document): string {
  const lines: string[] = [];
  const numbering = new Numbering();
  const outline = new Outline();
  let above = { quote: "", isTable: false, allowsCode: true };
  for (const run of runsOfLines(blocks)) {
    const [block] = run;
    const number = numbering.next(block);
    const quote = quoteOf(block);
    const couldBeCode = above.allowsCode || quote.length > above.quote.length;
    let written: string[];
    if (block.kind === "table") written = tableLines(block);
    else if (isFenced(block)) written = fenceLines(run.filter(isFenced));
    else if (isListItem(block)) written = [outline.item(block, number)];
    else written = [textLine(block, { belowTable: above.isTable, couldBeCode })];

    if (block.kind === "table" || !isListItem(block)) outline.interrupt(quote, written.some(Boolean));
    for (const line of written) lines.push(line ? quote + line : quote.trimEnd());
    const [first] = written;
    if (first === undefined) continue;
    const allowsCode = !first || isFenced(block) || HEADING.test(first) ||
      (couldBeCode && isIndentedAsCode(first));
    above = { quote, isTable: block.kind === "table", allowsCode };
  }
  while (lines.at(-1) === "") lines.pop();
  return lines.join("\n");
}

/** Each block by itself, but for the lines of one fence. A divider gets a line of its own. */
function runsOfLines(blocks: Block[]): [Block, ...Block[]][] {
  return runsOf(blocks.flatMap(splitAtDividers), (block) => isFenced(block) ? block.quote : block);
}

function quoteOf(block: Block): string {
  return block.kind === "table" ? "" : "> ".repeat(depth(block.quote));
}

function isIndentedAsCode(line: string): boolean {
  return /^(?: {4}| {0,3}\t)/.test(line);
}

function depth(level: number): number {
  return Math.max(0, Math.min(level, LIMITS.nesting));
}

function isDivider(span: Span): boolean {
  return span.embed?.kind === "divider";
}

function splitAtDividers(block: Block): Block[] {
  if (block.kind === "table" || isListItem(block) || !block.spans.some(isDivider)) return [block];
  return runsOf(block.spans, (span) => isDivider(span) && span)
    .filter((spans) => !spans.every((span) => isBlank(span) && !span.link))
    .map((spans) => ({ ...block, spans }));
}

/** A fence would hide a link's target, so a monospaced line with one is written as inline code. */
function isFenced(block: Block): block is Paragraph & { style: "mono" } {
  return block.kind === "paragraph" && block.style === "mono" &&
    block.spans.every(({ link, embed }) =>
      !link && !["attachment", "image", "note_link", "divider"].includes(embed?.kind ?? "")
    );
}

function fenceLines(paragraphs: Paragraph[]): string[] {
  // Notes holds written code together with no-break spaces, which no compiler wants back.
  const lines = paragraphs.flatMap(({ indent, spans }) =>
    textOf(spans).replaceAll(NO_BREAK_SPACE, " ").split(/[\u2028\r\n]/)
      .map((line) => line.trim() ? "\t".repeat(depth(indent)) + line : "")
  );
  const longest = lines.reduce((most, line) => Math.max(most, /^\s*(`*)/.exec(line)?.[1]?.length ?? 0), 2);
  const fence = "`".repeat(longest + 1);
  return [fence, ...lines, fence];
}

function textLine(
  { style, indent, spans }: Paragraph,
  place: { belowTable: boolean; couldBeCode: boolean },
): string {
  if (spans.some(isDivider)) return "---";
  const hashes = HASHES[style];
  const shown = spans.map((span) => {
    if (style === "mono") return { ...span, code: true };
    return hashes ? without(span, "bold") : span;
  });
  const text = trimEndSpaces(writeInline(shown));
  if (!text) return "";
  const indented = EM_SPACE.repeat(depth(indent)) + text;
  if (!hashes) {
    const line = escapeLineStart(indented, place);
    if (!place.couldBeCode || !isIndentedAsCode(line) || line === trimEndSpaces(textOf(spans))) return line;
    // In indented code its markup would be text, so it gets spaces that look alike and start no code.
    return indented.replace(
      /^[ \t]+/,
      (all) => all.replaceAll(" ", NO_BREAK_SPACE).replaceAll("\t", EM_SPACE),
    );
  }
  const heading = `${hashes} ${trimStartSpaces(indented)}`;
  const closing = closingHashes(heading);
  return closing < 0 ? heading : `${heading.slice(0, closing)}\\${heading.slice(closing)}`;
}

function trimmedInline(spans: Span[]): string {
  return trimStartSpaces(trimEndSpaces(writeInline(spans)));
}

function tableLines({ rows }: Table): string[] {
  const [header, ...body] = rows.map((row) => row.map(cellText));
  if (!header?.length) return [];
  return [header, header.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`);
}

function cellText(cell: Cell): string {
  const text = trimmedInline(cell).replaceAll("|", "\\|");
  return text.includes("---") && isDelimiterCell(text) ? text.replace("-", "\\-") : text;
}

/** Indents each list item to where its parent's text starts, as Markdown needs. */
class Outline {
  /** For each open level, the column at which its children start. */
  private columns: number[] = [];
  private quote = "";
  /** The number and sign of the last outer item, if it had them. */
  private last?: { number: number; sign: string };

  interrupt(quote: string, hasText: boolean): void {
    if (hasText || quote !== this.quote) [this.columns, this.last] = [[], undefined];
    this.quote = quote;
  }

  item({ style, indent, quote, done, spans }: Paragraph, number: number | undefined): string {
    this.interrupt("> ".repeat(depth(quote)), false);
    const level = Math.min(depth(indent), LIMITS.nesting - 1);
    const text = escapeLineStart(trimmedInline(spans), { inList: true });
    const columns = this.columns.slice(0, level);
    if (columns.length === 0 && level > 0) columns.push(2);
    let line = " ".repeat(columns.at(-1) ?? 0);
    // More spaces would make a code block, so any further level without a parent gets an empty one.
    while (columns.length < level) columns.push((line += text ? "- " : "+ ").length);
    // "1." below "1." would be read as the same list, with every item numbered 1.
    const sign = level === 0 && number === 1 && this.last?.number === 1 && this.last.sign === "." ? ")" : ".";
    line += number === undefined ? "- " : `${Math.max(0, Math.min(number, LARGEST_NUMBER))}${sign} `;
    if (level === 0) this.last = number === undefined ? undefined : { number, sign };
    this.columns = [...columns, line.length];
    if (style === "checklist") line += done ? "[x] " : "[ ] ";
    return trimEndSpaces(line + text);
  }
}

import { LIMITS } from "../../common/limits.ts";
import { escapeLineStart } from "./markdown/escape.ts";
import {
  closingHashes,
  HEADING,
  isDelimiterCell,
  trimEndSpaces,
  trimStartSpaces,
} from "./markdown/syntax.ts";
import {
  codeLines,
  depth,
  fenceLines,
  HASHES,
  isDivider,
  isFenced,
  listNumber,
  quoteOf,
  runsOfLines,
  tableLines,
  withFirmIndentation,
} from "./markdown/write_blocks.ts";
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Cell, Document, Paragraph, Span } from "./model.ts";
import { Numbering } from "./numbering.ts";
import { EM_SPACE, isListItem, textOf, without } from "./spans.ts";

/** A line of Markdown, and the block that it shows. A fence shows none. */
export interface ShownLine {
  text: string;
  block?: Block;
}

/** A line of Markdown for each line of the note. */
export function toMarkdown(document: Document): string {
  return shownLines(document).map(({ text }) => text).join("\n");
}

export function shownLines({ blocks }: Document): ShownLine[] {
  const lines: ShownLine[] = [];
  const numbering = new Numbering();
  const outline = new Outline();
  let above = { quote: "", isTable: false, allowsCode: true };
  for (const run of runsOfLines(blocks)) {
    const [block] = run;
    const number = numbering.next(block);
    const quote = quoteOf(block);
    const couldBeCode = above.allowsCode || quote.length > above.quote.length;
    let written: string[];
    if (block.kind === "table") written = tableLines(block, cellText);
    else if (isFenced(block)) written = fenceLines(run.filter(isFenced));
    else if (isListItem(block)) written = [outline.item(block, number)];
    else written = [textLine(block, { belowTable: above.isTable, couldBeCode })];

    if (block.kind === "table" || !isListItem(block)) outline.interrupt(quote, written.some(Boolean));
    const inFence = isFenced(block) &&
      run.filter(isFenced).flatMap((each) => codeLines([each]).map(() => each));
    written.forEach((line, at) => {
      lines.push({ text: line ? quote + line : quote.trimEnd(), block: inFence ? inFence[at - 1] : block });
    });
    const [first] = written;
    if (first === undefined) continue;
    const allowsCode = !first || isFenced(block) || HEADING.test(first) ||
      (couldBeCode && isIndentedAsCode(first));
    above = { quote, isTable: block.kind === "table", allowsCode };
  }
  while (lines.at(-1)?.text === "") lines.pop();
  return lines;
}

function isIndentedAsCode(line: string): boolean {
  return /^(?: {4}| {0,3}\t)/.test(line);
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
    // In indented code, its markup would be text.
    return withFirmIndentation(indented);
  }
  const heading = `${hashes} ${trimStartSpaces(indented)}`;
  const closing = closingHashes(heading);
  return closing < 0 ? heading : `${heading.slice(0, closing)}\\${heading.slice(closing)}`;
}

function trimmedInline(spans: Span[]): string {
  return trimStartSpaces(trimEndSpaces(writeInline(spans)));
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
    line += number === undefined ? "- " : `${listNumber(number)}${sign} `;
    if (level === 0) this.last = number === undefined ? undefined : { number, sign };
    this.columns = [...columns, line.length];
    if (style === "checklist") line += done ? "[x] " : "[ ] ";
    return trimEndSpaces(line + text);
  }
}

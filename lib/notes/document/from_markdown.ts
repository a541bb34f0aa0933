import { linesOf, TableMaker } from "./input.ts";
import { type Code, CodeFinder } from "./markdown/read_code.ts";
import { readInline } from "./markdown/read_inline.ts";
import { ListReader } from "./markdown/read_list.ts";
import {
  closingHashes,
  HEADING,
  isDelimiterRow,
  isRule,
  type Line,
  LIST_MARKER,
  MARKER_INDENT,
  splitLine,
  trimEndSpaces,
  trimStartSpaces,
  widthOf,
} from "./markdown/syntax.ts";
import type { Block, Cell, Document, Paragraph, Table } from "./model.ts";
import { paragraph, plainSpans } from "./spans.ts";

const PIPE = /(?<!\\)\|/;
const FORMULA_ENDS = new Map([["$$", "$$"], ["\\[", "\\]"]]);

/** Markdown read line by line, as a note is: no line continues the one above it. */
export function fromMarkdown(text: string): Document {
  return { blocks: new BlockReader(linesOf(text)).read() };
}

/** The blocks of these lines, each with the line that it starts on. */
export function blocksByLine(lines: string[]): { block: Block; line: number }[] {
  const reader = new BlockReader(lines);
  return reader.read().map((block, at) => ({ block, line: reader.starts[at] ?? 0 }));
}

class BlockReader {
  readonly starts: number[] = [];
  private blocks: Block[] = [];
  private lists = new ListReader();
  private tables = new TableMaker();
  private code: CodeFinder;
  private next = 0;

  constructor(private lines: string[]) {
    this.code = new CodeFinder(lines);
  }

  read(): Block[] {
    let quote = 0;
    // Indented code cannot start directly below text.
    let belowText = false;
    for (let line = this.peek(); line; line = this.peek()) {
      const code = belowText && line.quote <= quote
        ? undefined
        : this.code.indented(this.next, this.lists.margin);
      if (line.quote !== quote) this.lists.end();
      quote = line.quote;
      let start = this.next++;
      if (LIST_MARKER.test(line.text) && !isRule(line.text) && !code) this.readItem(line);
      else {
        const inItem = this.lists.passOver(line);
        if (code) this.addCode(code);
        else this.readBlock(line, inItem);
      }
      const last = this.blocks.at(-1);
      // An opening fence makes no block.
      if (!code && /^(?:```|~~~)/.test(line.text) && this.next > start + 1) start++;
      while (this.starts.length < this.blocks.length) this.starts.push(start++);
      belowText = line.text !== "" && !HEADING.test(line.text) &&
        !(last?.kind === "paragraph" && last.style === "mono");
    }
    return this.blocks;
  }

  private peek(ahead = 0): Line | undefined {
    const raw = this.lines[this.next + ahead];
    if (raw === undefined) return undefined;
    const line = splitLine(trimEndSpaces(raw));
    const text = line.text.replace(MARKER_INDENT, "");
    if (text === line.text || !(LIST_MARKER.test(text) || HEADING.test(text))) return line;
    const spaces = line.text.slice(0, -text.length).replace(/\p{Cf}/gu, "");
    return { ...line, text, indentation: line.indentation + " ".repeat(spaces.length) };
  }

  private add(block: Paragraph, { quote }: { quote: number }): void {
    block.quote = quote;
    this.blocks.push(block);
  }

  private addCode(code: Code): void {
    for (const text of code.lines) this.add(paragraph(plainSpans(text), "mono"), code);
    if (code.rest) this.add(paragraph(readInline(code.rest)), code);
    this.next = code.end;
  }

  /** An item cannot be code in Notes, so code that opens on its line goes below it. */
  private readItem(line: Line): void {
    const { item, text } = this.lists.item(line);
    const inner = text.startsWith(">") && /^[> ]{1,20}(?:```|~~~)/.test(text) ? splitLine(text) : undefined;
    const opening = inner
      ? { text: inner.text, quote: line.quote + inner.quote, column: 0, inItem: false }
      : { text, quote: line.quote, column: this.lists.margin, inItem: true };
    const code = this.code.opened(opening, this.next);
    this.add(code ? item : { ...item, spans: readInline(text) }, line);
    if (!code) return;
    this.addCode(code);
    this.lists.countAfresh();
  }

  private readBlock(line: Line, inItem: boolean): void {
    const { text, indentation, quote } = line;
    const code = this.code.opened({ text, quote, column: widthOf(indentation), inItem }, this.next);
    const formula = this.formulaFrom(line);
    if (code) this.addCode(code);
    else if (formula) {
      for (const each of formula) this.add(paragraph(plainSpans(each.indentation + each.text)), line);
      this.next += formula.length - 1;
    } else if (!text) this.add(paragraph([]), line);
    else if (isRule(text)) this.add(paragraph([{ text: "", embed: { kind: "divider" } }]), line);
    else if (HEADING.test(text)) this.add(heading(text), line);
    else if (text.includes("|") && isDelimiterBelow(line, this.peek())) {
      this.blocks.push(this.readTable(line));
    } else {
      this.add({ ...paragraph(readInline(indentation + text)), ...inItem && { typed: indentation } }, line);
    }
  }

  /** The lines of a TeX formula that opens on this one. Nothing in them is markup. */
  private formulaFrom(first: Line): Line[] | undefined {
    const end = FORMULA_ENDS.get(first.text);
    if (!end) return undefined;
    const lines = [first];
    for (
      let line = this.peek();
      line?.text && line.quote === first.quote;
      line = this.peek(lines.length - 1)
    ) {
      lines.push(line);
      if (line.text === end) return lines;
      if (FORMULA_ENDS.has(line.text)) break;
    }
    return undefined;
  }

  private readTable(header: Line): Table {
    const columns = cellTexts(this.peek()?.text ?? "", Infinity).length;
    const cellsOf = ({ text }: Line): Cell[] => cellTexts(text, columns).map(readCell);
    const rows = [cellsOf(header)];
    this.next++;
    for (let line = this.peek(); line && isRowOf(header, line); line = this.peek()) {
      // A row of single dashes is data; a full one starts the next table.
      const below = this.peek(1);
      if (below && isDelimiterBelow(line, below) && !/(?<!-)--?(?!-)/.test(below.text)) break;
      rows.push(cellsOf(line));
      this.next++;
    }
    return this.tables.make(rows);
  }
}

function heading(line: string): Paragraph {
  const closing = closingHashes(line);
  const text = trimEndSpaces((closing < 0 ? line : line.slice(0, closing)).replace(HEADING, ""));
  return paragraph(readInline(text), line[1] !== "#" ? "title" : line[2] !== "#" ? "heading" : "subheading");
}

function isDelimiterBelow(line: Line, below: Line | undefined): boolean {
  return below?.quote === line.quote && isDelimiterRow(below.text);
}

function isRowOf(header: Line, { quote, text }: Line): boolean {
  if (quote !== header.quote) return false;
  if (text.startsWith("|")) return true;
  return !header.text.startsWith("|") && text.includes("|") && !LIST_MARKER.test(text) && !HEADING.test(text);
}

/** In a row that would have too many cells, a pipe inside code is taken as part of the code. */
function cellTexts(row: string, columns: number): string[] {
  const inside = row.replace(/^\||(?<!\\)\|\s*$/g, "");
  const cells = inside.split(PIPE);
  if (cells.length <= columns) return cells;
  const code = /(?<![`\\])(`{1,3})(?!`).{1,1000}?(?<!`)\1(?!`)|<code>.{1,1000}?<\/code>/g;
  return inside.replace(code, (found) => found.split(PIPE).join("\\|")).split(PIPE);
}

function readCell(text: string): Cell {
  const start = /^[ \t]/.test(text) ? trimStartSpaces(text) : text.trimStart();
  return readInline((/[ \t]$/.test(start) ? trimEndSpaces(start) : start.trimEnd()).replaceAll("\\|", "|"));
}

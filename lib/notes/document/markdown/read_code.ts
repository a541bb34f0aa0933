/** Finds the blocks of code in Markdown: fenced, indented, or in `<pre>`. */
import { textOf } from "../spans.ts";
import { readInline } from "./read_inline.ts";
import { withEntitiesRead } from "./read_target.ts";
import { HEADING, isRule, type Line, LIST_MARKER, splitLine, trimEndSpaces, widthOf } from "./syntax.ts";

const CODE_INDENT = 4;
const FENCE = /^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/;
/** A language and its settings, such as `js title="a b" {1,3}`. */
const LANGUAGE = /^[\w+#./:-]*(?:[ ,]*\{[^{}]*\}|[ ,]+[\w-]+=(?:"[^"]*"|[\w.-]+))*$/;
const PRE = /^<pre(?: [^<>]*)?>(?:<code(?: [^<>]*)?>)?/i;
const PRE_END = /<\/pre>/i;
const UNINDENTED_QUOTE = /^ {0,3}> ?/;

export interface Code {
  lines: string[];
  quote: number;
  /** The index of the first line below it. */
  end: number;
  /** What follows `</pre>` on its line. */
  rest?: string;
}

/** Where a fence or `<pre>` stands. `column` counts any list marker before it. */
export interface Opening {
  text: string;
  quote: number;
  column: number;
  inItem: boolean;
}

export class CodeFinder {
  /** No `</pre>` is to be found, nor indented code, above these lines. This keeps the time linear. */
  private noPreEndAbove = 0;
  private noIndentedAbove = 0;

  constructor(private source: string[]) {}

  /** The code that `opening`, on the line above `start`, begins. */
  opened(opening: Opening, start: number): Code | undefined {
    const fence = FENCE.exec(opening.text)?.[0];
    return fence ? this.fenced(fence, opening, start) : this.preformatted(opening, start);
  }

  /**
   * Notes are full of indented text, so lines that are indented four columns past `margin` count as code
   * only if reading them as Markdown would take characters away.
   */
  indented(start: number, margin: number): Code | undefined {
    if (start < this.noIndentedAbove) return undefined;
    const first = splitLine(this.source[start] ?? "", Infinity, UNINDENTED_QUOTE);
    if (!first.text || LIST_MARKER.test(first.text) || FENCE.test(first.text) || PRE.test(first.text)) {
      return undefined;
    }
    const { quote } = first;
    const column = margin + CODE_INDENT;
    const lines: Line[] = [];
    for (let line = this.at(start, quote); line; line = this.at(start + lines.length, quote)) {
      if (line.text && widthOf(line.indentation) < column) break;
      lines.push(line);
    }
    while (lines.at(-1)?.text === "") lines.pop();
    const end = this.noIndentedAbove = start + lines.length;
    return lines.some(hasMarkup) ? { lines: outdented(lines, column), quote, end } : undefined;
  }

  /** The line at `index`, unless the quote has ended there. */
  private at(index: number, quote: number): Line | undefined {
    const raw = this.source[index];
    const line = raw === undefined ? undefined : splitLine(raw, quote);
    return line?.quote === quote ? line : undefined;
  }

  private fenced(fence: string, { text, quote, column, inItem }: Opening, start: number): Code {
    const closes = (line: Line): boolean =>
      line.text.startsWith(fence) && /^(?:`+|~+)\s*$/.test(line.text) &&
      widthOf(line.indentation) < column + CODE_INDENT;
    const lines: Line[] = [];
    let end = start;
    let endsWithItem = inItem;
    for (let line = this.at(end, quote); line; line = this.at(end, quote)) {
      if (endsWithItem && line.text && widthOf(line.indentation) < column && !closes(line)) {
        // Either the code is not indented as it should be, or its fence was left open.
        const next = this.nextFence(end, quote);
        const isNextItem = lines.length > 0 && LIST_MARKER.test(line.text) && !next?.indentation;
        if (!next || !closes(next) || isNextItem) break;
        endsWithItem = false;
      }
      end++;
      if (closes(line)) break;
      lines.push(line);
    }
    const label = text.slice(fence.length).trim();
    return { lines: [...LANGUAGE.test(label) ? [] : [label], ...outdented(lines, column)], quote, end };
  }

  private nextFence(index: number, quote: number): Line | undefined {
    let line = this.at(index, quote);
    while (line && !/```|~~~/.test(line.text)) line = this.at(++index, quote);
    return line;
  }

  private preformatted({ text, quote, column }: Opening, start: number): Code | undefined {
    const tags = PRE.exec(text)?.[0];
    if (!tags || start <= this.noPreEndAbove) return undefined;
    const below: Line[] = [];
    while (!PRE_END.test(below.at(-1)?.text ?? text)) {
      const line = this.at(start + below.length, quote);
      if (!line) return void (this.noPreEndAbove = start + below.length);
      below.push(line);
    }
    const all = [text.slice(tags.length), ...outdented(below, column)].join("\n");
    const stop = all.search(PRE_END);
    const code = all.slice(0, stop).replace(/<\/code>\s*$/i, "").replace(/^\n|\n$/g, "");
    const rest = all.slice(stop + "</pre>".length).trim();
    return { lines: withEntitiesRead(code).split("\n"), quote, end: start + below.length, rest };
  }
}

function hasMarkup(line: Line): boolean {
  const text = trimEndSpaces(line.text);
  return text.startsWith(">") || isRule(text) ||
    [HEADING, LIST_MARKER, FENCE].some((start) => start.test(text)) ||
    textOf(readInline(text)) !== text;
}

/** Takes off the indentation that all lines share, up to `column`. */
function outdented(lines: Line[], column: number): string[] {
  const filled = lines.filter(({ text }) => text);
  const shared = filled[0]?.indentation.slice(0, column) ?? "";
  let fits = 0;
  for (let width = 0; fits < shared.length; fits++) {
    width = widthOf(shared.charAt(fits), width);
    if (width > column || filled.some(({ indentation }) => indentation[fits] !== shared[fits])) break;
  }
  return lines.map(({ indentation, text }) => indentation.slice(fits) + text);
}

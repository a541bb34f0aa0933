/** Lays blocks out for a reader that follows CommonMark, where a line can continue the one above it. */
import type { Block, Paragraph, Span } from "../model.ts";
import { Numbering } from "../numbering.ts";
import { isListItem, without } from "../spans.ts";
import {
  depth,
  fenceLines,
  HASHES,
  isDivider,
  isFenced,
  listNumber,
  quoteOf,
  runsOfLines,
  tableLines,
} from "./write_blocks.ts";

/** How one reader differs from another. */
export interface Dialect {
  /** The Markdown of a line or cell, escaped so that it starts no block. Empty for one that shows nothing. */
  inline(spans: Span[]): string;
  /** Stands for an empty line. Without it, an empty line only parts two paragraphs. */
  emptyLine?: string;
  /** The sign of an item with no number. Without it, signs take turns to keep lists apart. */
  bullet?(item: Paragraph): string;
}

export const EMPTY = "&nbsp;";
const HARD_BREAK = "  ";
const LIST_INDENT = 4;

type Kind = "text" | "item" | "heading" | "other";

export function writeCommonMark(blocks: Block[], dialect: Dialect): string {
  const lines: string[] = [];
  const numbering = new Numbering();
  const lists = new Lists(dialect);
  let above: { kind: Kind; quote: string } | undefined;
  let belowBlank = false;
  for (const run of runsOfLines(blocks)) {
    const [block] = run;
    const number = numbering.next(block);
    const quote = quoteOf(block);
    const isItem = block.kind === "paragraph" && isListItem(block);
    if (isItem && (above?.kind !== "item" || above.quote !== quote)) lists.end();
    const { kind, written, needsGap } = isItem
      ? lists.item(block, number, belowBlank)
      : linesOf(run, dialect);
    if (written.length === 0) {
      belowBlank = true;
      continue;
    }
    if (above) {
      const touches = !belowBlank && !needsGap && above.quote === quote;
      if (touches && kind === "text" && above.kind === "text") lines.push(lines.pop() + HARD_BREAK);
      else if (
        !touches || !(above.kind === "heading" || kind === "heading" || (isItem && above.kind === "item"))
      ) {
        lines.push((quote.length < above.quote.length ? quote : above.quote).trimEnd());
      }
    }
    for (const line of written) lines.push(line ? quote + line : quote.trimEnd());
    above = { kind, quote };
    belowBlank = false;
  }
  return lines.join("\n");
}

interface Lines {
  kind: Kind;
  written: string[];
  /** It would be taken for more text of the line above. */
  needsGap?: boolean;
}

function linesOf(run: [Block, ...Block[]], dialect: Dialect): Lines {
  const [block] = run;
  if (block.kind === "table") {
    const written = tableLines(
      block,
      (cell) => dialect.inline(cell).replace(/\\.|\|/g, (found) => found === "|" ? "\\|" : found),
    );
    return { kind: "other", written };
  }
  if (isFenced(block)) return { kind: "other", written: fenceLines(run.filter(isFenced)) };
  if (block.spans.some(isDivider)) return { kind: "other", written: ["---"], needsGap: true };
  const hashes = HASHES[block.style];
  const text = dialect.inline(hashes ? block.spans.map((span) => without(span, "bold")) : block.spans);
  if (text && hashes) return { kind: "heading", written: [`${hashes} ${text}`] };
  const line = text || dialect.emptyLine;
  return { kind: "text", written: line ? [line] : [] };
}

/** An item hangs from the nearest one above it that is indented less, however many levels lie between. */
class Lists {
  /** The last item of each open level. `margin` is where its children start. */
  private open: { item: Paragraph; number?: number; sign: string; margin: number }[] = [];

  constructor(private dialect: Dialect) {}

  end(): void {
    this.open = [];
  }

  item(item: Paragraph, number: number | undefined, belowBlank: boolean): Lines {
    const parents = this.open.filter((level) => depth(level.item.indent) < depth(item.indent));
    const sibling = this.open[parents.length];
    const continues = sibling?.item.style === item.style &&
      (number === undefined ? !belowBlank : number - 1 === sibling.number);
    // A new sign starts a new list.
    const [usual, other] = number === undefined ? ["-", "*"] as const : [".", ")"] as const;
    const turn = continues ? sibling.sign : sibling?.sign === usual ? other : usual;
    const sign = number === undefined ? this.dialect.bullet?.(item) ?? turn : turn;
    const marker = `${number === undefined ? "" : listNumber(number)}${sign} `;
    const column = parents.at(-1)?.margin ?? 0;
    this.open = [...parents, { item, number, sign, margin: column + Math.max(LIST_INDENT, marker.length) }];
    const box = item.style !== "checklist" ? "" : item.done ? "[x] " : "[ ] ";
    const written = [" ".repeat(column) + marker + box + (this.dialect.inline(item.spans) || EMPTY)];
    return { kind: "item", written, needsGap: !continues && (number ?? 1) !== 1 };
  }
}

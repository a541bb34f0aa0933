import {
  type Block,
  type Document,
  type Marks,
  type Paragraph,
  type ParagraphStyle,
  SOFT_BREAK,
  type Span,
} from "./model.ts";

export const NO_BREAK_SPACE = "\u00a0";
/** Stands for one level of indentation outside a list: unlike spaces and tabs, it starts no code block. */
export const EM_SPACE = "\u2003";

export function paragraph(spans: Span[], style: ParagraphStyle = "body"): Paragraph {
  return { kind: "paragraph", style, indent: 0, quote: 0, spans };
}

export function plainSpans(text: string): Span[] {
  return text ? [{ text }] : [];
}

export function textOf(spans: readonly Span[]): string {
  let text = "";
  for (const span of spans) text += span.text;
  return text;
}

/** Words, and single characters of anything else, which includes the scripts that are written without spaces. */
export function tokensOf(text: string): string[] {
  return text.match(/[\p{Cased}\p{N}\p{M}]+|.\p{M}*/gsu) ?? [];
}

export function isWord(token: string): boolean {
  return /[\p{L}\p{N}]/u.test(token);
}

export function marksOf({ text: _text, embed: _embed, ...marks }: Span): [keyof Marks, unknown][] {
  return Object.entries<unknown>(marks).filter((mark): mark is [keyof Marks, unknown] => Boolean(mark[1]));
}

export function isBlank(span: Span): boolean {
  return !span.embed && !span.text.trim();
}

export function isListItem(block: Block): boolean {
  const style = block.kind === "paragraph" && block.style;
  return style === "bullet" || style === "dash" || style === "number" || style === "checklist";
}

export function isHeading({ style }: Paragraph): boolean {
  return style === "title" || style === "heading" || style === "subheading";
}

/** A line that shows nothing, not even a bullet. */
export function isBlankLine(block: Block): boolean {
  return block.kind === "paragraph" && !isListItem(block) && block.spans.every(isBlank);
}

/** With the spans of each paragraph and cell replaced. */
export function mapSpans({ blocks }: Document, change: (spans: Span[]) => Span[]): Document {
  return {
    blocks: blocks.map((block) =>
      block.kind === "table"
        ? { ...block, rows: block.rows.map((row) => row.map(change)) }
        : { ...block, spans: change(block.spans) }
    ),
  };
}

/** The spans of a paragraph, or of each cell of a table. */
export function spanGroups(block: Block): Span[][] {
  return block.kind === "table" ? block.rows.flat() : [block.spans];
}

export function without(span: Span, ...keys: (keyof Marks | "embed")[]): Span {
  if (keys.every((key) => span[key] === undefined)) return span;
  const rest = { ...span };
  for (const key of keys) delete rest[key];
  return rest;
}

/** Joins neighbours that have the same marks, and drops empty text. Embeds stay apart. */
export function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    if (!span.text && !span.embed) continue;
    const last = result.at(-1);
    if (last && !last.embed && !span.embed && sameMarks(last, span)) {
      result[result.length - 1] = { ...last, text: last.text + span.text };
    } else result.push(span);
  }
  return result;
}

export function sameMarks(a: Marks, b: Marks): boolean {
  return a.bold === b.bold && a.italic === b.italic && a.underline === b.underline && a.strike === b.strike &&
    a.baseline === b.baseline && a.code === b.code && a.highlight === b.highlight && a.link === b.link &&
    a.color === b.color && a.size === b.size && a.font === b.font;
}

/** Groups neighbours for which `key` gives the same value. */
export function runsOf<T>(items: readonly T[], key: (item: T) => unknown): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && key(run[0]) === key(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The spans between two offsets of their text. An embed that is cut becomes text. */
export function sliceSpans(spans: readonly Span[], start: number, end = Infinity): Span[] {
  const result: Span[] = [];
  let offset = 0;
  for (const span of spans) {
    const from = offset;
    offset += span.text.length;
    if (from >= start && offset <= end) result.push(span);
    else if (offset > start && from < end) {
      result.push({
        ...without(span, "embed"),
        text: span.text.slice(Math.max(0, start - from), end - from),
      });
    }
  }
  return result;
}

export function trimSpans(spans: readonly Span[]): Span[] {
  const text = textOf(spans);
  const start = text.length - text.trimStart().length;
  return merged(sliceSpans(spans, start, Math.max(start, text.trimEnd().length)));
}

export function splitAtSoftBreaks(spans: readonly Span[]): Span[][] {
  let line: Span[] = [];
  const lines = [line];
  for (const span of spans) {
    (span.embed ? [span.text] : span.text.split(SOFT_BREAK)).forEach((text, index) => {
      if (index > 0) lines.push(line = []);
      if (text || span.embed) line.push(text === span.text ? span : { ...span, text });
    });
  }
  return lines;
}

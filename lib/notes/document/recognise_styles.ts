import type { Block, Document, Paragraph, Span } from "./model.ts";
import { isBlank, isHeading, merged, NO_BREAK_SPACE, without } from "./spans.ts";

// What Notes makes of a scripted <h1> and <h2>, at each step of its text size setting. The first is the default.
const SIZES = { title: [24, 29, 21], heading: [18, 22, 15] };

/** Reads what Notes stores: large bold lines become headings, lines in a code font become code, and like spans merge. */
export function recogniseStyles({ blocks }: Document): Document {
  return { blocks: blocks.map(recogniseBlock) };
}

function recogniseBlock(block: Block): Block {
  if (block.kind === "table") return { ...block, rows: block.rows.map((row) => row.map(mergedSpans)) };
  const line = { ...block, spans: mergedSpans(block.spans) };
  if (isHeading(line)) return { storedAs: "style", ...line };
  if (line.style !== "body" && line.style !== "mono") return line;
  // A shortcut can make an empty line only with this space in it.
  if (line.style === "body" && line.spans.length === 1 && isSpacer(line.spans[0])) {
    return { ...line, spans: [] };
  }
  const size = line.spans.find((span) => !isBlank(span))?.size;
  if (size && isWholly(line.spans, (span) => span.bold === true && span.size === size)) {
    if (SIZES.title.includes(size)) return asHeading(line, "title", size);
    if (SIZES.heading.includes(size)) return asHeading(line, "heading", size);
  }
  // Before macOS 26, a scripted monospaced line gets only the font.
  return line.style === "mono" || isWholly(line.spans, (span) => span.code === true) ? asMono(line) : line;
}

function mergedSpans(spans: Span[]): Span[] {
  // Notes underlines the links that a script makes, which says nothing that the link does not.
  return merged(spans.map((span) => span.link ? without(span, "underline") : span));
}

function isSpacer(span: Span | undefined): boolean {
  return span?.text === NO_BREAK_SPACE && Object.keys(span).length === 1;
}

function isWholly(spans: Span[], test: (span: Span) => boolean): boolean {
  return spans.some(test) && spans.every((span) => test(span) || isBlank(span));
}

function asHeading(line: Paragraph, style: "title" | "heading", size: number): Paragraph {
  const spans = line.style === "mono" ? line.spans.map((span) => ({ ...span, code: true })) : line.spans;
  const plain = merged(spans.map((span) => without(span, "bold", "size")));
  return {
    ...line,
    style,
    storedAs: "large bold",
    ...size !== SIZES[style][0] && { headingSize: size },
    spans: plain,
  };
}

function asMono(line: Paragraph): Paragraph {
  return { ...line, style: "mono", spans: merged(line.spans.map((span) => without(span, "code"))) };
}

import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { type Block, type Cell, type Document, type Paragraph, SOFT_BREAK } from "./model.ts";
import { recogniseStyles } from "./recognise_styles.ts";
import {
  isBlank,
  isBlankLine,
  isHeading,
  isListItem,
  merged,
  NO_BREAK_SPACE,
  paragraph,
  spanGroups,
  splitAtSoftBreaks,
  trimSpans,
  without,
} from "./spans.ts";
import { type Changes, headingWarnings, WARNINGS } from "./writable/changes.ts";
import { INDENT, withFirmSpaces, withoutBlankLinks, writableSpans } from "./writable/inline.ts";
import { writableLists } from "./writable/lists.ts";
import { closeUpLists } from "./writable/loose_lists.ts";

const MAX_LINK_CHARS = 10 * LIMITS.bodyChars;

export interface Writable {
  document: Document;
  warnings: string[];
}

/** The document as it reads back once a script has written it, with a warning for each kind of change. */
export function toWritable({ blocks }: Document): Writable {
  checkLinkSizes(blocks);
  const changes: Changes = new Set();
  const plain = closeUpLists(blocks).flatMap((block) => withWritableSpans(block, changes));
  const kept = trimEnds(writableLists(plain, changes));
  const lines = kept.map((block, index) =>
    block.kind === "table" ? block : writableLine(block, index === 0, changes)
  );
  const document = recogniseStyles({ blocks: lines });
  if (document.blocks.some(hasHashtag)) changes.add("tag");
  return {
    document,
    warnings: [...[...changes].map((change) => WARNINGS[change]), ...headingWarnings(kept)],
  };
}

/** An address is repeated on each line and span of its link, so a small body could become gigabytes. */
export function checkLinkSizes(blocks: Block[]): void {
  let total = 0;
  for (const block of blocks) {
    for (const spans of spanGroups(block)) {
      for (const { link, text } of spans) {
        if (link) total += link.length * text.split(/[\p{Cc}\p{Zl}\p{Zp}]/u).length;
      }
    }
  }
  if (total <= MAX_LINK_CHARS) return;
  throw new ToolError(
    "invalid_argument",
    "The body has a very long link address that covers many lines. Put the link on a few words only.",
  );
}

function withWritableSpans(block: Block, changes: Changes): Block | Block[] {
  if (block.kind === "table") {
    if (block.rightToLeft) changes.add("direction");
    if (block.hasAlignedCells) changes.add("cellAlign");
    const rows = block.rows.map((row) => row.map((cell) => writableCell(cell, changes)));
    return rows[0]?.length ? { kind: "table", rows } : [];
  }
  if (block.quote > 0) changes.add("quote");
  const spans = writableSpans(block.spans, changes);
  if (!spans.some(({ text }) => text.includes(SOFT_BREAK))) {
    return spans === block.spans ? block : { ...block, spans };
  }
  changes.add("softBreak");
  if (!isListItem(block)) {
    return splitAtSoftBreaks(spans).map((line) => ({ ...block, spans: withoutBlankLinks(line) }));
  }
  // A new paragraph would be a new item, or would end the list.
  return { ...block, spans: spans.map((span) => ({ ...span, text: span.text.replaceAll(SOFT_BREAK, " ") })) };
}

function writableCell(cell: Cell, changes: Changes): Cell {
  if (cell.length === 0) return cell;
  return splitAtSoftBreaks(trimSpans(writableSpans(cell, changes, true))).flatMap((line, index) => {
    const firm = withFirmSpaces(line, changes);
    return index === 0 ? firm : [{ text: SOFT_BREAK }, ...firm];
  });
}

/** The title must be line 1, and an empty last line, even a list item, is not stored. */
function trimEnds(blocks: Block[]): Block[] {
  const start = blocks.findIndex((block) => !isBlankLine(block));
  const last = blocks.findLastIndex((block) => block.kind === "table" || !block.spans.every(isBlank));
  return blocks.slice(Math.max(0, start), last + 1);
}

function writableLine(line: Paragraph, isTitle: boolean, changes: Changes): Paragraph {
  const isItem = isListItem(line);
  const indent = isItem ? line.indent : 0;
  if (line.spans.every(isBlank)) {
    // An empty monospaced line could come back as a gap between two blocks of code.
    if (line.style === "mono") return paragraph([{ text: NO_BREAK_SPACE }], "mono");
    return { ...paragraph([], isItem ? line.style : "body"), indent };
  }
  let spans = merged(line.spans);
  if (isTitle) spans = trimSpans(spans);
  else if (line.indent > indent) {
    changes.add("indent");
    spans = [{ text: INDENT.repeat(Math.min(line.indent, LIMITS.nesting)) }, ...spans];
  }
  spans = withFirmSpaces(spans, changes);
  const written: Paragraph = { kind: "paragraph", style: line.style, indent, quote: 0, spans };
  // The items nested in an aligned one would inherit its alignment.
  if (line.align && isItem) changes.add("listAlign");
  else if (line.align) written.align = line.align;
  if (line.headingSize) written.headingSize = line.headingSize;
  return isHeading(line) ? imitatedHeading(written) : written;
}

function imitatedHeading(line: Paragraph): Paragraph {
  const spans = line.spans.map((span) => without(span, "bold", "size"));
  if (line.style !== "subheading") return { ...line, storedAs: "large bold", spans };
  return { ...line, style: "body", spans: spans.map((span) => ({ ...span, bold: true })) };
}

export function hasHashtag(block: Block): boolean {
  if (block.kind === "paragraph" && block.style === "mono") return false;
  return spanGroups(block).some((spans) =>
    spans.some(({ text, code, link }) => !code && !link && /(?:^|\s)#\p{L}/u.test(text))
  );
}

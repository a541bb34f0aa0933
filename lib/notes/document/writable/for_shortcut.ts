/** Reduces blocks to what Notes makes of Markdown. */
import { type Block, type Paragraph, SOFT_BREAK, type Span } from "../model.ts";
import { codeLines, depth, isDivider, isFenced, splitAtDividers } from "../markdown/write_blocks.ts";
import { Numbering } from "../numbering.ts";
import {
  EM_SPACE,
  isBlank,
  isBlankLine,
  isHeading,
  isListItem,
  merged,
  paragraph,
  plainSpans,
  runsOf,
  splitAtSoftBreaks,
  trimSpans,
  without,
} from "../spans.ts";
import type { Changes } from "./changes.ts";
import { withoutBlankLinks, writableSpans } from "./inline.ts";
import { withMarker } from "./lists.ts";

/** `above` is what the note holds already: a numbered list there counts on. */
export function forShortcut(blocks: Block[], above: Block[], changes: Changes): Block[] {
  const lines = blocks.flatMap(splitAtDividers).flatMap((block) => linesOf(block, changes));
  const shown = lines.slice(0, lines.findLastIndex((line) => !isBlankLine(line)) + 1);
  return withSoundLists(runsOf(shown, isFenced).flatMap(withPlainEnd), above, changes);
}

/** Readers disagree about empty lines at the end of a fence, so those go below it. */
function withPlainEnd(run: Block[]): Block[] {
  const last = run.findLastIndex((line) => !isBlankLine(line));
  return run.map((line, index) => index > last ? paragraph([]) : line);
}

function linesOf(block: Block, changes: Changes): Block[] {
  if (block.kind === "table") {
    if (block.rightToLeft) changes.add("direction");
    if (block.hasAlignedCells) changes.add("cellAlign");
    const rows = block.rows.map((row) =>
      row.map((cell) => oneLine(keptSpans(cell, changes, true), "cellBreak", changes))
    );
    return rows[0]?.length ? [{ kind: "table", rows }] : [];
  }
  if (block.quote > 0) changes.add("quote");
  if (block.align) changes.add("look");
  const { style, indent, start } = block;
  if (isListItem(block)) {
    const spans = oneLine(keptSpans(block.spans, changes), "softBreak", changes);
    return [{
      ...paragraph(spans, style),
      indent,
      ...style === "checklist" && block.done && { done: true },
      ...start !== undefined && { start },
    }];
  }
  if (block.spans.some(isDivider)) return [paragraph([{ text: "", embed: { kind: "divider" } }])];
  if (isFenced(block)) {
    const spans = keptSpans(block.spans.map((span) => without(span, "code")), changes);
    if (spans.some(({ bold, italic, strike }) => bold || italic || strike)) changes.add("codeStyle");
    return codeLines([{ ...block, spans }]).map((text) => paragraph(plainSpans(text), "mono"));
  }
  if (block.style === "mono") changes.add("inlineCode");
  const isTitled = isHeading(block);
  const spans = keptSpans(isTitled ? block.spans.map((span) => without(span, "bold")) : block.spans, changes);
  const lines = splitAtSoftBreaks(spans).map(withoutBlankLinks);
  if (lines.length > 1) changes.add("softBreak");
  return lines.map((line) =>
    line.every(isBlank)
      ? paragraph([])
      : paragraph(merged([{ text: EM_SPACE.repeat(depth(indent)) }, ...line]), isTitled ? style : "body")
  );
}

function oneLine(spans: Span[], change: "cellBreak" | "softBreak", changes: Changes): Span[] {
  if (spans.some(({ text }) => text.includes(SOFT_BREAK))) changes.add(change);
  return trimSpans(spans.map((span) => ({ ...span, text: span.text.replaceAll(SOFT_BREAK, " ") })));
}

function keptSpans(spans: Span[], changes: Changes, inCell = false): Span[] {
  return merged(
    writableSpans(spans, changes, inCell).map((span) => {
      if (span.code) changes.add("inlineCode");
      if (span.underline && !span.link) changes.add("underline");
      if (span.baseline) changes.add("baseline");
      if (span.color || span.size || span.font) changes.add("look");
      if (span.bold && span.link) changes.add("boldLink");
      const kept = without(span, "code", "underline", "baseline", "color", "size", "font");
      return span.link ? without(kept, "bold") : kept;
    }),
  );
}

/** Each item hangs from a parent and shows the number that was asked for, and no table stands below one. */
function withSoundLists(blocks: Block[], above: Block[], changes: Changes): Block[] {
  const [asked, shown] = [new Numbering(), new Numbering()];
  for (const block of above) for (const numbering of [asked, shown]) numbering.next(block);
  const result: Block[] = [];
  let parents: Paragraph[] = [];
  for (const block of blocks) {
    const number = asked.next(block);
    const last = result.at(-1) ?? above.at(-1);
    if (block.kind === "table" && last?.kind === "paragraph" && isListItem(last)) {
      changes.add("tableGap");
      result.push(paragraph([]));
    }
    if (block.kind === "table" || !isListItem(block)) {
      shown.next(block);
      parents = [];
      result.push(block);
      continue;
    }
    parents = parents.filter(({ indent }) => indent < block.indent);
    const { start: _, ...item } = { ...block, indent: parents.length };
    if (shown.next(item) === number) {
      if (item.indent < block.indent) changes.add("listLevel");
      parents.push(block);
      result.push(item);
    } else {
      changes.add("listStart");
      const text = paragraph(merged(withMarker(item, `${number}.`, "body").spans));
      shown.next(text);
      parents = [];
      result.push(text);
    }
  }
  return result;
}

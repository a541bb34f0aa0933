import { type Block, type Paragraph, SOFT_BREAK } from "../model.ts";
import { isBlankLine, isListItem, trimSpans } from "../spans.ts";

/**
 * Notes ends a list at any line that is no item, but Markdown lets blank lines and indented text stand
 * between items. Where that would cost a caller's list its numbers or its nesting, the list is closed up.
 */
export function closeUpLists(blocks: Block[]): Block[] {
  const result: Block[] = [];
  let end = 0;
  blocks.forEach((block, start) => {
    if (start < end) return;
    const list = isTypedItem(block) ? listFrom(block, blocks, start) : undefined;
    end = start + (list?.lines.length ?? 1);
    for (const line of list?.isBroken ? closedUp(list.lines) : list?.lines ?? [block]) result.push(line);
  });
  return result;
}

function isTypedItem(block: Block): block is Paragraph {
  return block.kind === "paragraph" && block.typed !== undefined && isListItem(block);
}

/** All lines of the list that `first` opens, and whether Notes would break it. */
function listFrom(
  first: Paragraph,
  blocks: Block[],
  start: number,
): { lines: Paragraph[]; isBroken: boolean } {
  const isNumbered = first.style === "number";
  const lines = [first];
  let length = 1;
  let last = first;
  let isBroken = false;
  let belowGap = false;
  // Bullets that are not indented belong to a numbered item only if the next number follows them.
  let belowBullets = false;
  for (let at = start + 1, line = blocks[at]; line?.kind === "paragraph"; line = blocks[++at]) {
    if (line.quote !== first.quote || (line.typed === undefined && !isEmptyLine(line))) break;
    if (!isListItem(line)) belowGap = true;
    else if (line.indent > first.indent) {
      isBroken ||= belowGap && !belowBullets;
      belowGap = false;
    } else if (line.indent < first.indent || (line.style === "number" && !isNumbered)) break;
    else if (isNumbered && line.style !== "number") belowBullets = true;
    else {
      if (isNumbered && (belowGap || belowBullets)) {
        const repeats = !belowBullets && line.typed === last.typed && !countsOnBelow(line, blocks, at);
        if (!repeats && !isNextNumber(last, line)) break;
        isBroken = true;
      }
      last = line;
      belowGap = belowBullets = false;
    }
    lines.push(line);
    if (!belowBullets && !isEmptyLine(line)) length = lines.length;
  }
  return { lines: lines.slice(0, length), isBroken };
}

function isEmptyLine(line: Paragraph): boolean {
  return line.style === "body" && line.spans.length === 0;
}

function isNextNumber(above: Paragraph, below: Paragraph): boolean {
  return parseInt(below.typed ?? "") === parseInt(above.typed ?? "") + 1;
}

/** "1." below "1." is a list with every item numbered 1, unless a "2." comes next. */
function countsOnBelow(item: Paragraph, blocks: Block[], at: number): boolean {
  for (let line = blocks[++at]; line?.kind === "paragraph"; line = blocks[++at]) {
    if (isListItem(line) && line.indent <= item.indent) return isNextNumber(item, line);
    if (line.typed === undefined && !isEmptyLine(line)) break;
  }
  return false;
}

function closedUp(lines: Paragraph[]): Paragraph[] {
  const items: Paragraph[] = [];
  let deeper = 0;
  for (const line of lines.filter((line) => !isBlankLine(line))) {
    const [first = line] = items;
    if (!isListItem(line)) {
      const spans = items.at(-1)?.spans ?? [];
      if (spans.length > 0) spans.push({ text: SOFT_BREAK });
      for (const span of trimSpans(line.spans)) spans.push(span);
      continue;
    }
    const isOuter = line.indent === first.indent;
    if (isOuter) deeper = first.style === "number" && line.style !== "number" ? 1 : 0;
    const item = { ...line, indent: line.indent + deeper, spans: [...line.spans] };
    if (isOuter && item.start !== undefined && followsOn(items, item)) delete item.start;
    items.push(item);
  }
  return items;
}

/** Such an item needs no number of its own, and so goes on counting from a list that this one is added to. */
function followsOn(items: Paragraph[], item: Paragraph): boolean {
  const above = items.findLast(({ indent }) => indent === item.indent);
  return above !== undefined && (above.typed === item.typed || isNextNumber(above, item));
}

import type { Block, Paragraph, ParagraphStyle } from "../model.ts";
import { Numbering } from "../numbering.ts";
import { isListItem, paragraph } from "../spans.ts";
import type { Changes } from "./changes.ts";

interface Level {
  /** The indent that was asked for. */
  indent: number;
  style: ParagraphStyle;
  count: number;
}

/**
 * Keeps the lists that HTML can give Notes: each starts at 1, has one kind of marker, and hangs from an item.
 * Any other item becomes text that shows its marker.
 */
export function writableLists(blocks: Block[], changes: Changes): Block[] {
  const result: Block[] = [];
  const numbering = new Numbering();
  let open: Level[] = [];
  for (const block of blocks) {
    const number = numbering.next(block);
    if (block.kind === "table" || !isListItem(block)) {
      if (open.length > 0) open = [];
      result.push(block);
      continue;
    }
    const parents = open.filter(({ indent }) => indent < block.indent);
    let item = block;
    if (block.style === "checklist") {
      changes.add("checklist");
      // As text, it would cut the list that it is nested in in two.
      item = withMarker(block, block.done ? "☑" : "☐", parents.length > 0 ? "bullet" : "body");
    }
    let sibling = open[parents.length];
    if (item.style !== "body" && sibling && (sibling.style !== item.style || number === 1)) {
      if (parents.length === 0 && (number ?? 1) === 1) {
        changes.add("listGap");
        result.push(paragraph([]));
        sibling = undefined;
      } else if (number === undefined && sibling.style !== "number") {
        if (block.style !== "checklist") changes.add("listMarker");
        item = { ...item, style: sibling.style };
      }
    }
    const count = (sibling?.count ?? 0) + 1;
    if (item.style !== "body" && ((sibling ?? item).style !== item.style || (number ?? count) !== count)) {
      changes.add("listText");
      item = withMarker(item, number === undefined ? "•" : `${number}.`, "body");
    }
    if (item.style === "body") {
      open = [];
      result.push(item);
      continue;
    }
    if (parents.length < item.indent) changes.add("listLevel");
    open = [...parents, { indent: item.indent, style: item.style, count }];
    result.push({ ...item, indent: parents.length });
  }
  return result;
}

export function withMarker(item: Paragraph, marker: string, style: ParagraphStyle): Paragraph {
  return { ...item, style, spans: [{ text: item.spans.length > 0 ? `${marker} ` : marker }, ...item.spans] };
}

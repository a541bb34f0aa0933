// A caller that sends a whole body cannot send what Markdown does not show: colours, sizes, fonts, alignment and
// dashed lists. So the text that stays gets them back.
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Document, Marks, Span } from "./model.ts";
import { isListItem, isWord, merged, runsOf, spanGroups, textOf, tokensOf } from "./spans.ts";

/** A paragraph's or a cell's text. */
interface Line {
  block: Block;
  spans: Span[];
}

interface Word {
  text: string;
  look: Marks;
  /** The looks of the words beside it that are gone. */
  goneBefore?: Marks;
  goneAfter?: Marks;
  /** The look of the space or sign that follows it. */
  gapAfter?: Marks;
  block: Block;
}

export function keepStyles(old: Document, fresh: Document): Document {
  if (!old.blocks.some(hasUnshownStyles)) return fresh;
  const kept = new Set(old.blocks).intersection(new Set(fresh.blocks));
  const [before = [], after = []] = [old, fresh].map(({ blocks }) =>
    blocks.filter((block) => !kept.has(block))
      .flatMap((block) => spanGroups(block).map((spans) => ({ block, spans })))
  );
  const byMarkdown = Map.groupBy(before.toReversed(), markdownOf);
  const same = new Map(after.map((line) => [line.spans, byMarkdown.get(markdownOf(line))?.pop()]));
  const unmatched = new Set([...byMarkdown.values()].flat());
  const oldWords = wordsOfEdited(
    before.filter((line) => unmatched.has(line)),
    after.filter(({ spans }) => !same.get(spans)),
  );
  const restyle = (spans: Span[]): Partial<Line> & { spans: Span[] } =>
    spans.some(hasLook) ? { spans } : same.get(spans) ?? wordByWord(spans, oldWords);
  const added = new Set<Block>();
  const below = new Map(old.blocks.map((block, at) => [old.blocks[at - 1], block]));
  const removed = new Set<Block | undefined>(unmatched.values().map(({ block }) => block));
  let above: Block | undefined;
  const blocks = fresh.blocks.map((block): Block => {
    if (kept.has(block)) return above = block;
    if (block.kind === "table") {
      const cells = block.rows.map((row) => row.map(restyle));
      const { rightToLeft } = cells.flat().map((cell) => cell.block).find((was) => was?.kind === "table") ??
        {};
      const rows = cells.map((row) => row.map(({ spans }) => spans));
      return { ...block, rows, ...rightToLeft && { rightToLeft } };
    }
    const { block: known, spans } = restyle(block.spans);
    // A line that shares no word with the one in whose place it stands.
    const was = known ?? (removed.has(below.get(above)) ? below.get(above) : undefined);
    above = was ?? above;
    if (was?.kind !== "paragraph" || !isListItem(was)) added.add(block);
    if (was?.kind !== "paragraph") return was ? { ...block, spans } : block;
    const style = was.style === "dash" && block.style === "bullet" ? "dash" : block.style;
    const size = was.style === style && was.headingSize && { headingSize: was.headingSize };
    return { ...known && was.align && { align: was.align }, ...block, ...size, style, spans };
  });
  return {
    blocks: runsOf(blocks, isListItem).flatMap((list) => dashedAlike(list, added)),
  };
}

function hasUnshownStyles(block: Block): boolean {
  const ofBlock = block.kind === "table"
    ? block.rightToLeft
    : block.align || block.headingSize || block.style === "dash";
  return Boolean(ofBlock) || spanGroups(block).some((spans) => spans.some(hasLook));
}

/** By their text, the words of the old lines that were only edited: half of their words are still there. */
function wordsOfEdited(old: Line[], fresh: Line[]): Map<string, Word[]> {
  const wordsOf = ({ block, spans }: Line): Word[] =>
    spans.flatMap((span) => tokensOf(span.text).map((text) => ({ text, look: lookOf(span), block })))
      .flatMap((token, at, all) => {
        const next = all[at + 1];
        return isWord(token.text)
          ? { ...token, gapAfter: next && !isWord(next.text) ? next.look : undefined }
          : [];
      });
  const written = new Set(fresh.flatMap(wordsOf).map(({ text }) => text));
  const edited = old.map(wordsOf)
    .filter((words) => 2 * words.filter(({ text }) => written.has(text)).length >= words.length);
  const lookIfGone = (word: Word | undefined): Marks | undefined =>
    word && !written.has(word.text) ? word.look : undefined;
  const placed = edited.flatMap((words) =>
    words.map((word, at) => ({
      ...word,
      goneBefore: lookIfGone(words[at - 1]),
      goneAfter: lookIfGone(words[at + 1]),
    }))
  );
  return Map.groupBy(placed.reverse(), ({ text }) => text);
}

/** A new word looks like the one in whose place it stands, or else like the one before it. */
function wordByWord(spans: Span[], oldWords: Map<string, Word[]>): { block?: Block; spans: Span[] } {
  const tokens = spans.flatMap((span) =>
    (span.embed ? [span.text] : tokensOf(span.text)).map((text) => ({
      span,
      text,
      was: oldWords.get(text)?.pop(),
    }))
  );
  const first = tokens.find(({ was }) => was)?.was;
  if (!first) return { spans };
  let last = { look: first.goneBefore ?? first.look, goneAfter: first.goneBefore };
  let gap: Marks | undefined;
  const styled = tokens.map(({ span, text, was }) => {
    if (was) last = { look: was.look, goneAfter: was.goneAfter };
    if (isWord(text)) gap = was?.gapAfter;
    const look = was ? was.look : gap ?? (text.trim() ? last.goneAfter : undefined) ?? last.look;
    return { ...span, ...look, text };
  });
  return { block: first.block, spans: merged(styled) };
}

/** An added item is dashed if the nearest old one of its level is, above it or else below. */
export function dashedAlike(list: Block[], added: Set<Block>): Block[] {
  const items = list.filter((item) => item.kind === "paragraph").filter((item) => !added.has(item));
  const styleAt = new Map(items.reverse().map(({ indent, style }) => [indent, style]));
  return list.map((item) => {
    if (item.kind === "table") return item;
    if (!added.has(item)) styleAt.set(item.indent, item.style);
    return item.style === "bullet" && styleAt.get(item.indent) === "dash" ? { ...item, style: "dash" } : item;
  });
}

function markdownOf({ spans }: Line): string {
  return textOf(spans).trim() && writeInline(spans).replaceAll("\u00a0", " ").trimEnd();
}

export function lookOf({ color, size, font }: Span): Marks {
  return { ...color && { color }, ...size && { size }, ...font && { font } };
}

function hasLook({ color, size, font }: Span): boolean {
  return Boolean(color || size || font);
}

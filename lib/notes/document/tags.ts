import { nameKey } from "../../common/names.ts";
import type { Document, Span } from "./model.ts";
import { paragraph, spanGroups, textOf } from "./spans.ts";

/** The real tags, each once, without `#`. */
export function tagsIn({ blocks }: Document): string[] {
  const spans = blocks.flatMap(spanGroups).flat().filter(({ embed }) => embed?.kind === "tag");
  return distinctTags(spans.map(({ text }) => text.slice(1)));
}

/** Notes takes tags that differ only in letter case for one. */
export function distinctTags(tags: string[]): string[] {
  return [...Map.groupBy(tags, nameKey).values()].flatMap((spellings) => spellings.slice(0, 1));
}

export function isAmong(tags: string[]): (tag: string) => boolean {
  const keys = new Set(tags.map(nameKey));
  return (tag) => keys.has(nameKey(tag));
}

export function withTags({ blocks }: Document, tags: string[]): Document {
  const lines = tags.map((tag) => paragraph([{ text: `#${tag}`, embed: { kind: "tag" } }]));
  return { blocks: [...blocks, ...lines] };
}

export function withoutTags({ blocks }: Document, tags: string[]): Document {
  const isRemoved = isAmong(tags);
  const kept = (spans: Span[]): Span[] =>
    spans.filter(({ embed, text }) => embed?.kind !== "tag" || !isRemoved(text.slice(1)));
  return {
    blocks: blocks.map((block) =>
      block.kind === "table"
        ? { ...block, rows: block.rows.map((row) => row.map(kept)) }
        : { ...block, spans: kept(block.spans) }
    ),
  };
}

/** Leaves out the lines of body text that hold nothing but these tags, whether real or typed. */
export function withoutTagLines({ blocks }: Document, tags: string[]): Document {
  const isListed = isAmong(tags);
  const isTagLine = (spans: Span[]): boolean =>
    textOf(spans).trim().split(/\s+/).every((word) => word.startsWith("#") && isListed(word.slice(1)));
  return {
    blocks: blocks.filter((block) =>
      block.kind === "table" || block.style !== "body" || !isTagLine(block.spans)
    ),
  };
}

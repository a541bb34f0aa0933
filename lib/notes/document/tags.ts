import { nameKey } from "../../common/names.ts";
import type { Block, Document, Span } from "./model.ts";
import { plainText } from "./plain_text.ts";
import { isBlank, mapSpans, merged, paragraph, spanGroups, textOf, trimSpans, without } from "./spans.ts";

const HASH_WORD = /#[\p{L}\p{M}\p{N}_-]+/gu;

/** The real tags, each once, without `#`. */
export function tagsIn({ blocks }: Document): string[] {
  const spans = blocks.flatMap(spanGroups).flat().filter(({ embed }) => embed?.kind === "tag");
  return distinctTags(spans.map(({ text }) => text.slice(1)));
}

/** Each #word, be it a real tag or typed, without `#`. */
export function hashWordsIn(document: Document): string[] {
  return (plainText(document).match(HASH_WORD) ?? []).map((word) => word.slice(1));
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

export function withoutTags(document: Document, tags: string[]): Document {
  const isRemoved = isAmong(tags);
  return mapSpans(
    document,
    (spans) => spans.filter(({ embed, text }) => embed?.kind !== "tag" || !isRemoved(text.slice(1))),
  );
}

export function withoutTagWords(text: string, tags: string[]): string {
  const isListed = isAmong(tags);
  return text.replace(HASH_WORD, (word) => isListed(word.slice(1)) ? "" : word);
}

/** Each real tag becomes the word that it shows. */
export function withTagsAsText(document: Document): Document {
  return mapSpans(
    document,
    (spans) => merged(spans.map((span) => span.embed?.kind === "tag" ? without(span, "embed") : span)),
  );
}

/** Whether removing these tags takes a word out of a line, or more than adding them again would put back. */
export function arePartOfText({ blocks }: Document, tags: string[]): boolean {
  const isListed = isAmong(tags);
  const isOne = ({ embed, text }: Span): boolean => embed?.kind === "tag" && isListed(text.slice(1));
  const isTagLine = (block: Block): boolean =>
    block.kind === "paragraph" && block.style === "body" &&
    block.spans.every((span) => isBlank(span) || span.embed?.kind === "tag");
  const uses = blocks.flatMap((block) =>
    spanGroups(block).flat().filter(isOne).map(({ text }) => ({ block, text }))
  );
  return uses.some(({ block }) => !isTagLine(block)) ||
    distinctTags(uses.map(({ text }) => text)).length < uses.length;
}

/**
 * Leaves out these tags where no words depend on them: on lines of their own, whether real or typed, and at the very
 * end. Inside the text they stay, since "Ask #family first" would lose its sense.
 */
export function withoutLooseTags({ blocks }: Document, tags: string[]): Document {
  const isListed = isAmong(tags);
  const isTagsOnly = (spans: Span[]): boolean =>
    textOf(spans).trim().split(/\s+/).every((word) => word.startsWith("#") && isListed(word.slice(1)));
  const kept = blocks.filter((block) =>
    block.kind === "table" || block.style !== "body" || !isTagsOnly(block.spans)
  );
  const last = kept.at(-1);
  if (last?.kind !== "paragraph" || last !== blocks.at(-1) || kept.length === 1) return { blocks: kept };
  const end = last.spans.findLastIndex((span) => !isBlank(span) && !(span.embed && isTagsOnly([span]))) + 1;
  const endsInTag = end > 0 && last.spans.slice(end).some(({ embed }) => embed);
  return {
    blocks: endsInTag ? kept.with(-1, { ...last, spans: trimSpans(last.spans.slice(0, end)) }) : kept,
  };
}

// In a refill the script writes the top of a note, and the shortcut appends the rest. The shortcut also makes the
// copy that stands by meanwhile, so it must be able to write all that the note holds.
import { counted } from "../../common/errors.ts";
import { lossesBetween, lossOfCodeStyle } from "./losses.ts";
import type { Block, Document, Paragraph } from "./model.ts";
import { isBlank, isBlankLine, paragraph, textOf, trimSpans } from "./spans.ts";
import { tagsIn, withoutLooseTags, withTagsAsText } from "./tags.ts";
import { toShortcutNote } from "./to_shortcut_markdown.ts";

const LABEL = /^Copy made before edit [\da-f]{8}/;

/** From its title on, without the tags, which are added afterwards. One within a sentence leaves its word. */
export function withoutRealTags(document: Document, tags: string[] = tagsIn(document)): Document {
  const { blocks } = withTagsAsText(withoutLooseTags(document, tags));
  return { blocks: blocks.slice(Math.max(0, blocks.findIndex((block) => !isBlankLine(block)))) };
}

// A long note is asked about for each of its parts.
const knownLosses = new WeakMap<Document, string[]>();

/** What a copy that the shortcut makes would lack. */
export function lossesOfCopy(held: Document): string[] {
  return knownLosses.getOrInsertComputed(held, () => {
    const plain = withoutRealTags(held);
    const [first, ...rest] = plain.blocks;
    if (!isPlainTitle(first)) return ["its first line, which is more than a title"];
    const imitated = rest.filter((line) => line.kind === "paragraph" && line.storedAs === "large bold");
    const { headingSize: _, ...title } = first;
    return [
      ...lossesBetween({ blocks: [title, ...rest] }, toShortcutNote(plain).document),
      ...lossOfCodeStyle(plain, true),
      ...imitated.length > 0 ? [`the large bold type of ${counted(imitated.length, "line")}`] : [],
    ];
  });
}

function isPlainTitle(block: Block | undefined): block is Paragraph {
  return block?.kind === "paragraph" && ["title", "body"].includes(block.style) && !isBlankLine(block) &&
    block.spans.every(({ link, embed }) => !link && !embed);
}

/** How many lines the script might write: the title, or else also the plain text below it, to find the note by. */
export function topLengths({ blocks }: Document): number[] {
  if (blocks[0]?.kind !== "paragraph") return [];
  const isPlain = (block: Block): boolean =>
    block.kind === "paragraph" && block.style === "body" &&
    block.spans.every(({ text, embed }) => !embed && !/[\t\u2003]|^ | $| {2}/.test(text));
  const end = blocks.findIndex((block, at) => at > 0 && !isPlain(block));
  const length = blocks.slice(0, end < 0 ? undefined : end).findLastIndex((block) => !isBlankLine(block)) + 1;
  return length > 1 ? [1, length] : [1];
}

/** The last line of a copy that is to get tags. Shortcuts could not otherwise tell it from the note. */
export function newLabel(): string {
  return `Copy made before edit ${crypto.randomUUID().slice(0, 8)}`;
}

export function withLabel({ blocks }: Document, label: string): Document {
  return { blocks: [...blocks, paragraph([{ text: label }])] };
}

/** Notes may have put the tags on that line. */
export function withoutLabel(copy: Document): Document {
  const at = copy.blocks.findLastIndex((block) =>
    block.kind === "paragraph" && LABEL.test(textOf(block.spans))
  );
  const line = copy.blocks[at];
  if (line?.kind !== "paragraph" || tagsIn(copy).length === 0) return copy;
  const spans = trimSpans(line.spans.filter((span) => span.embed || isBlank(span)));
  return { blocks: copy.blocks.toSpliced(at, 1, ...spans.length > 0 ? [{ ...line, spans }] : []) };
}

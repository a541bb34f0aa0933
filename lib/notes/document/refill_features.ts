import { isDivider } from "./markdown/write_blocks.ts";
import type { Block, Document } from "./model.ts";
import { isListItem, spanGroups } from "./spans.ts";
import { tagsIn } from "./tags.ts";
import { toShortcutMarkdown } from "./to_shortcut_markdown.ts";

/** What `setup` tries in a refill, one by one. A note is refilled only if all that it has came through. */
export const REFILL_FEATURES = [
  /** Plain lines and empty ones. Every note has this. */
  "text",
  "emphasis",
  /** Checklists, with their ticks. */
  "checklist",
  "nesting",
  "bullet",
  "dash",
  "number",
  "heading",
  "link",
  "table",
  "code",
  "divider",
  "tag",
  /** Blocks that Markdown must part by an empty line, such as a list and text, come out without one. */
  "touching",
  /** No empty line appears below the part that the script wrote. No note needs this: one is then left out there. */
  "seam",
] as const;
export type RefillFeature = typeof REFILL_FEATURES[number];

/** Those of all that is below line 1. */
export function featuresOf(document: Document): RefillFeature[] {
  const blocks = document.blocks.slice(1);
  const found = new Set<RefillFeature>(["text", ...blocks.flatMap(featuresOfBlock)]);
  if (tagsIn(document).length > 0) found.add("tag");
  const outsideCode = blocks.map((block) =>
    block.kind === "paragraph" && block.style === "mono" ? { ...block, spans: [{ text: "code" }] } : block
  );
  if (toShortcutMarkdown({ blocks: outsideCode }).markdown.includes("\n\n")) found.add("touching");
  return [...found];
}

const OF_STYLE = {
  body: "text",
  title: "heading",
  heading: "heading",
  subheading: "heading",
  mono: "code",
  bullet: "bullet",
  dash: "dash",
  number: "number",
  checklist: "checklist",
} as const;

function featuresOfBlock(block: Block): RefillFeature[] {
  const spans = spanGroups(block).flat();
  const found: (RefillFeature | false)[] = [
    block.kind === "table" ? "table" : OF_STYLE[block.style],
    block.kind === "paragraph" && isListItem(block) && block.indent > 0 && "nesting",
    spans.some(({ bold, italic, strike }) => bold || italic || strike) && "emphasis",
    spans.some(({ link }) => link) && "link",
    spans.some(isDivider) && "divider",
  ];
  return found.filter((feature) => feature !== false);
}

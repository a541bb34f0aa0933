// What a note can hold that Notes' Markdown makes on one Mac and not on another, or that a refill might not keep.
import { isDivider } from "../../document/markdown/write_blocks.ts";
import type { Block, Document, ParagraphStyle, Span } from "../../document/model.ts";
import {
  isBlankLine,
  isListItem,
  paragraph,
  plainSpans,
  runsOf,
  spanGroups,
  textOf,
  without,
} from "../../document/spans.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { toShortcutMarkdown } from "../../document/to_shortcut_markdown.ts";

export const MARKDOWN_FEATURES = [
  "checklists",
  "bullets",
  "dashes",
  "numbers",
  "nesting",
  "headings",
  "links",
  "tables",
  "code",
  "dividers",
] as const;
/**
 * "spacing": the empty lines that Markdown needs around a list or the like do not end up in the note.
 * "seam": none appears below the lines that the script wrote. No note needs that, as one can be left out there.
 * "tagLine": an added tag gets a line of its own, and does not join the last one. No note needs that either.
 */
export const FEATURES = [...MARKDOWN_FEATURES, "tags", "pins", "spacing", "seam", "tagLine"] as const;
/** They only tell how to write, so the user is not shown them. */
export const UNSHOWN_FEATURES: Feature[] = ["seam", "tagLine"];
export type MarkdownFeature = typeof MARKDOWN_FEATURES[number];
export type Feature = typeof FEATURES[number];

const OF_STYLE: Record<ParagraphStyle, MarkdownFeature | undefined> = {
  body: undefined,
  title: "headings",
  heading: "headings",
  subheading: "headings",
  mono: "code",
  bullet: "bullets",
  dash: "dashes",
  number: "numbers",
  checklist: "checklists",
};

/** `lines` are those that the shortcut would write, and so never a note's title. */
export function featuresIn(lines: Block[]): Feature[] {
  const found = new Set(lines.flatMap(featuresOf));
  return FEATURES.filter((feature) => found.has(feature));
}

/** Whether the Markdown of these lines has empty lines that they lack. */
export function needsSpacing(lines: Block[]): boolean {
  const blocks = lines.map((line) =>
    line.kind === "paragraph" && line.style === "mono" ? { ...line, spans: plainSpans("code") } : line
  );
  return toShortcutMarkdown({ blocks }).markdown.includes("\n\n");
}

/** The same words without these features, so that Notes drops no link's address and no cell. */
export function withoutFeatures({ blocks }: Document, unwanted: readonly Feature[]): Document {
  const lacks = (feature: Feature): boolean => unwanted.includes(feature);
  const simplified = (block: Block): Block => {
    const plain = lacks("links") ? spelledOut : (spans: Span[]) => spans;
    if (block.kind === "table") return { ...block, rows: block.rows.map((row) => row.map(plain)) };
    return {
      ...block,
      style: block.style === "bullet" && lacks("bullets") ? "dash" : block.style,
      indent: lacks("nesting") && isNested(block) ? 0 : block.indent,
      spans: plain(block.spans),
    };
  };
  const isUnmade = (block: Block): boolean => featuresOf(block).some(lacks);
  const asText = (run: Block[]): Block[] =>
    toMarkdown({ blocks: run }).split("\n").map((line) => paragraph(plainSpans(line)));
  return {
    blocks: runsOf(blocks.map(simplified), isUnmade).flatMap((run) => isUnmade(run[0]) ? asText(run) : run),
  };
}

function featuresOf(block: Block): Feature[] {
  const spans = spanGroups(block).flat();
  const found: (Feature | false | undefined)[] = [
    block.kind === "table" ? "tables" : !isBlankLine(block) && OF_STYLE[block.style],
    isNested(block) && "nesting",
    spans.some(({ link }) => link) && "links",
    spans.some(isDivider) && "dividers",
    spans.some(({ embed }) => embed?.kind === "tag") && "tags",
  ];
  return found.filter((feature) => typeof feature === "string");
}

function isNested(block: Block): boolean {
  return block.kind === "paragraph" && isListItem(block) && block.indent > 0;
}

function spelledOut(spans: Span[]): Span[] {
  return runsOf(spans, ({ link }) => link).flatMap((run) => {
    const { link } = run[0];
    const address = link && link !== textOf(run) ? plainSpans(` (${link})`) : [];
    return [...run.map((span) => without(span, "link")), ...address];
  });
}

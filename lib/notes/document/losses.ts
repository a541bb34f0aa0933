import { counted } from "../../common/errors.ts";
import type { Block, Document, Embed, Paragraph, Span } from "./model.ts";
import { isBlank, runsOf, spanGroups } from "./spans.ts";
import { shortened } from "./wording.ts";
import { writableLists } from "./writable/lists.ts";
import { closeUpLists } from "./writable/loose_lists.ts";

const MAX_NAMED = 5;

const EMBEDS: Record<Embed["kind"], { noun: string; named?: (name: string) => string }> = {
  attachment: { noun: "attachment", named: (name) => `the attachment "${name}"` },
  image: { noun: "picture" },
  tag: { noun: "tag", named: (name) => `the tag ${name}` },
  mention: { noun: "mention", named: (name) => `the mention of ${name}` },
  note_link: { noun: "note link", named: (name) => `the link to the note "${name}"` },
  calculation: { noun: "calculation" },
  divider: { noun: "divider" },
  missing: { noun: "unreadable attachment" },
};

/** What replacing this note's body by script would destroy, as phrases for a message. */
export function whatARewriteDestroys({ blocks }: Document): string[] {
  const paragraphs = blocks.filter((block) => block.kind === "paragraph");
  const lines = blocks.flatMap(spanGroups);
  const byKind = Map.groupBy(lines.flat(), (span) => span.embed?.kind);
  const quotes = runsOf(blocks, (block) => block.kind === "paragraph" && block.quote > 0)
    .filter(([first]) => first.kind === "paragraph" && first.quote > 0);
  const highlights = lines.flatMap((spans) => runsOf(spans, (span) => span.highlight))
    .filter(([first]) => first.highlight);
  return [
    ...[...byKind].flatMap(([kind, spans]) => kind ? embedPhrases(kind, spans) : []),
    ...checklistPhrases(paragraphs),
    ...some(quotes.length, "block quote"),
    ...some(highlights.length, "highlight"),
    ...some(unlisted(blocks).length, "list item").map((items) =>
      `a list that does not start at 1 or changes kind (${items} would become plain text)`
    ),
  ];
}

/** What the edit itself would destroy: a list that was fine can be renumbered by the new lines above it. */
export function whatAnEditDestroys(before: Document, after: Document): string[] {
  const old = new Set(before.blocks).difference(new Set(unlisted(before.blocks)));
  return some(unlisted(after.blocks).filter((item) => old.has(item)).length, "list item").map((items) =>
    `a list that the new text runs into (${items} would become plain text, unless you put a blank line between the two)`
  );
}

function unlisted(blocks: Block[]): Paragraph[] {
  return writableLists(closeUpLists(blocks), new Set()).unlisted;
}

function embedPhrases(kind: Embed["kind"], spans: Span[]): string[] {
  const { noun, named } = EMBEDS[kind];
  if (!named) return some(spans.length, noun);
  // Two files can share a name; a tag that is used twice is one tag.
  const distinct = new Map(
    spans.map(({ embed, text }) => [embed?.kind === "attachment" ? embed.id : text, text]),
  );
  const names = [...distinct.values()].filter((name) => name.trim()).slice(0, MAX_NAMED);
  const others = some(distinct.size - names.length, names.length > 0 ? `more ${noun}` : noun);
  return [...names.map((name) => named(shortened(name))), ...others];
}

function checklistPhrases(paragraphs: Paragraph[]): string[] {
  const items = paragraphs.filter(({ style }) => style === "checklist");
  const ticked = items.filter(({ done }) => done).length;
  return items.length > 0 ? [`a checklist (${counted(items.length, "item")}, ${ticked} ticked)`] : [];
}

function some(count: number, noun: string): string[] {
  return count > 0 ? [counted(count, noun)] : [];
}

/** The styling of `one` that Markdown does not show and that `other` lacks. The blocks that they share do not count. */
export function hiddenStylesOnlyIn(one: Document, other: Document): string[] {
  const own = (
    { blocks }: Document,
    rest: Document,
  ): Block[] => [...new Set(blocks).difference(new Set(rest.blocks))];
  const others = new Set(own(other, one).flatMap(hiddenStyles).map(String));
  const lacking = own(one, other).flatMap(hiddenStyles).filter((style) => !others.has(String(style)));
  return [...new Set(lacking.map(([noun]) => noun))];
}

function hiddenStyles(block: Block): [noun: string, value: unknown][] {
  const spans = spanGroups(block).flat().filter((span) => !isBlank(span));
  const ofBlock = block.kind === "table"
    ? { "right-to-left tables": block.rightToLeft, alignment: block.hasAlignedCells }
    : { alignment: block.align, "dashed lists": block.style === "dash" };
  const ofSpans = spans.map(({ color, size, font }) => ({ colours: color, "text sizes": size, fonts: font }));
  return [...ofSpans, ofBlock].flatMap((styles) => Object.entries(styles)).filter(([, value]) => value);
}

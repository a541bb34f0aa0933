// What a way of writing would lose is found by comparing documents, so no kind of content needs a rule of its own.
import { counted } from "../../common/errors.ts";
import {
  type Block,
  type Document,
  type Embed,
  type Marks,
  type Paragraph,
  type Span,
  type Table,
} from "./model.ts";
import { Numbering } from "./numbering.ts";
import { isBlank, isBlankLine, isHeading, isListItem, marksOf, spanGroups, textOf } from "./spans.ts";
import { quotedList, shortened } from "./wording.ts";

const MAX_NAMED = 5;
/** What Notes puts on text by itself: black, and in a title the sizes that go with each of its settings. */
const BLACK = "#000000";
const TITLE_SIZES: unknown[] = [11, 16, 21, 24, 29];
const SHOWN_ON_SPACES: Kind[] = ["highlight", "underline", "strike"];

type BlockField = Exclude<keyof Paragraph | keyof Table, "kind" | "spans" | "rows">;
/** `typed` only decides whether an item can stay in its list. */
type Kind =
  | keyof Marks
  | Embed["kind"]
  | Exclude<BlockField, "typed">
  | "emptyItem"
  | "cellLink"
  | "softBreak"
  | "tab";

/** One thing that a note holds besides its words. `amount` is in characters for a style of text, and otherwise 1. */
interface Trait {
  kind: Kind;
  value: unknown;
  amount: number;
  name?: string;
}

/** How a message names the lost traits of each kind. */
const PHRASES: Record<Kind, (lost: Trait[]) => string | string[]> = {
  attachment: named("attachment", (name) => `the attachment "${name}"`),
  tag: named("tag", (name) => `the tag ${name}`),
  mention: named("mention", (name) => `the mention of ${name}`),
  note_link: named("note link", (name) => `the link to the note "${name}"`),
  link: named("link", (name) => `the link to ${name}`),
  cellLink: named("link", (name) => `the link to ${name} in a table cell`),
  font: named("font", (name) => `the font ${name}`),
  image: count("picture"),
  calculation: count("calculation"),
  divider: count("divider"),
  missing: count("unreadable attachment"),
  highlight: count("highlight"),
  quote: (lost) => `a block quote (${counted(lost.length, "line")})`,
  done: (lost) =>
    `a checklist (${counted(lost.length, "item")}, ${lost.filter(({ value }) => value).length} ticked)`,
  storedAs: (lost) => `the heading style of ${quotedList(lost.map(({ name = "" }) => name))}`,
  style: (lost) => `a list that does not start at 1 or changes kind (${counted(lost.length, "list item")})`,
  start: () => "a numbered list that starts again",
  emptyItem: count("empty list item"),
  headingSize: () => "the size of a heading",
  indent: (lost) => `the indentation of ${counted(lost.length, "line")}`,
  align: (lost) => `the alignment of ${counted(lost.length, "line")}`,
  hasAlignedCells: () => "the alignment of table cells",
  hasStyledCells: () => "lists or headings inside table cells",
  unknownStyle: () => "a paragraph style that this server does not know",
  rightToLeft: () => "a table's right-to-left direction",
  softBreak: () => "line breaks inside a paragraph",
  tab: () => "tabs or wide spaces",
  bold: () => "bold type",
  italic: () => "italics",
  underline: () => "underlining",
  strike: () => "struck-out text",
  baseline: () => "raised or lowered text",
  code: () => "the code font",
  color: (lost) =>
    lost.every(({ name = "" }) => name.length > BLACK.length) ? "translucent colours" : "colours",
  size: () => "text sizes",
};

/** What `held` has and `left` lacks, as phrases for a message. */
export function lossesBetween(held: Document, left: Document): string[] {
  return phrasesFor(lacking(traitsOf(held), traitsOf(left)));
}

/** Whether `fresh` has a colour, size, font or alignment that `held` lacks. Markdown shows none of them. */
export function addsLook(fresh: Document, held: Document): boolean {
  return lacking(traitsOf(fresh), traitsOf(held)).some(({ kind }) =>
    ["color", "size", "font", "align"].includes(kind)
  );
}

/** A line of code that a script writes gets the Monostyled style from macOS 26 on, and before that only the font. */
export function lossOfCodeStyle({ blocks }: Document, canStyleCode: boolean): string[] {
  const [lost, name] = canStyleCode ? ["font", "plain code font"] : ["style", "Monostyled style"];
  const lines = blocks.filter((line) =>
    line.kind === "paragraph" && line.style === "mono" && line.storedAs === lost
  );
  return lines.length > 0 ? [`the ${name} of ${counted(lines.length, "line")}`] : [];
}

/** What the lines that an edit did not touch would lose: new lines above a list can cost it its numbers. */
export function lossesOfKeptLines(held: Document, edited: Document, left: Document): string[] {
  const byText = ({ blocks }: Document): Trait[] =>
    blocks.filter((block) => block.kind === "paragraph").flatMap((line) => {
      const name = textOf(line.spans).replace(/\s/g, "");
      return layoutOf(line).map((trait) => ({ ...trait, name }));
    });
  const before = byText(held);
  const removed = new Set(lacking(before, byText(edited)));
  return phrasesFor(lacking(before.filter((trait) => !removed.has(trait)), byText(left)));
}

function lacking(held: Trait[], left: Trait[]): Trait[] {
  const keyOf = ({ kind, value, name }: Trait): string => `${kind} ${value} ${name}`;
  const stock = new Map<string, number>();
  const add = (key: string, amount: number): number => {
    const total = (stock.get(key) ?? 0) + amount;
    stock.set(key, total);
    return total;
  };
  for (const trait of left) add(keyOf(trait), trait.amount);
  return held.filter((trait) => add(keyOf(trait), -trait.amount) < 0);
}

function phrasesFor(lost: Trait[]): string[] {
  return [...Map.groupBy(lost, ({ kind }) => kind)].flatMap(([kind, traits]) => PHRASES[kind](traits));
}

function traitsOf({ blocks }: Document): Trait[] {
  const first = blocks.find((block) => !isBlankLine(block));
  const restarts = restartsIn(blocks);
  return blocks.flatMap((block) => {
    const inText = spanGroups(block).flatMap((spans) => traitsInText(block, spans));
    if (block.kind === "table") {
      const { kind: _kind, rows: _rows, ...fields } = block;
      return [...present(fields), ...inText];
    }
    // No script can set the Title style that most notes start in, and large bold text looks the same.
    const isTitle = block === first && block.style === "title";
    const name = textOf(block.spans).replace(/\s+/g, " ").trim();
    const isStyled = block.storedAs === "style" && isHeading(block) && !isTitle && name;
    const heading: Trait[] = isStyled ? [{ kind: "storedAs", value: block.style, amount: 1, name }] : [];
    return [
      ...heading,
      ...present({ start: restarts.has(block) && block.start }),
      ...layoutOf(block),
      ...inText,
    ];
  });
}

/** The stored items that have a number of their own in mid-list. */
function restartsIn(blocks: Block[]): Set<Block> {
  const [counting, restarts] = [new Numbering(), new Set<Block>()];
  const starts = new Map<number, number | undefined>();
  for (const block of blocks) {
    const count = counting.next(
      block.kind === "table" || !block.start ? block : { ...block, start: undefined },
    );
    if (block.kind === "table" || !count) continue;
    const { start, indent, typed } = block;
    if (start && !typed && count > 1 && start !== count && start !== starts.get(indent)) restarts.add(block);
    starts.set(indent, start);
  }
  return restarts;
}

function layoutOf(line: Paragraph): Trait[] {
  const { kind: _k, start: _s, typed: _t, storedAs: _a, style, done = false, spans, ...fields } = line;
  const box: Trait[] = style === "checklist" ? [{ kind: "done", value: done, amount: 1 }] : [];
  const isListed = isListItem(line) && style !== "checklist";
  if (spans.every(isBlank)) {
    return [
      ...box,
      ...isListItem(line) ? present({ emptyItem: isListed && style, indent: line.indent }) : [],
    ];
  }
  return [
    ...box,
    ...present({ style: isListed && style, code: style === "mono" && style, ...fields }),
  ];
}

function traitsInText(block: Block, spans: Span[]): Trait[] {
  const text = textOf(spans);
  const signs = (kind: Kind, amount: number): Trait[] => amount > 0 ? [{ kind, value: true, amount }] : [];
  return [
    ...spans.flatMap((span) => traitsOfSpan(block, span)),
    ...signs("softBreak", text.trim().split(/[\v\f\r\x85\u2028\u2029]/).length - 1),
    ...signs("tab", text.trim() ? text.split(/[\t\u2003]/).length - 1 : 0),
  ];
}

function traitsOfSpan(block: Block, span: Span): Trait[] {
  const { embed, text } = span;
  if (embed) return [{ kind: embed.kind, value: "id" in embed && embed.id, amount: 1, name: text }];
  const inHeading = block.kind === "paragraph" && isHeading(block);
  const marks = marksOf(span).filter(([kind, value]) =>
    value !== BLACK && !(inHeading && (kind === "bold" || TITLE_SIZES.includes(value)))
  );
  const amount = marks.length > 0 ? text.replace(/[\s\p{Cc}\ufffc]/gu, "").length : 0;
  return marks.flatMap(([kind, value]): Trait | [] => {
    if (amount === 0) {
      return SHOWN_ON_SPACES.includes(kind) ? { kind, value, amount: 1, name: String(value) } : [];
    }
    if (kind !== "link") return { kind, value, amount, name: String(value) };
    const name = URL.parse(String(value).replace(/^www\./i, "https://$&"))?.href ?? String(value);
    return { kind: block.kind === "table" ? "cellLink" : kind, value: true, amount, name };
  });
}

function present(fields: Partial<Record<Kind, unknown>>): Trait[] {
  return Object.entries(fields).filter((field): field is [Kind, unknown] => Boolean(field[1]))
    .map(([kind, value]) => ({ kind, value, amount: 1 }));
}

function count(noun: string): (lost: Trait[]) => string {
  return ({ length }) => counted(length, noun);
}

function named(noun: string, phrase: (name: string) => string): (lost: Trait[]) => string[] {
  return (lost) => {
    // Two files can share a name; a tag that is used twice is one tag.
    const all = [...new Map(lost.map(({ value, name = "" }) => [`${value} ${name}`, name])).values()];
    const names = all.filter((name) => name.trim()).slice(0, MAX_NAMED).map(shortened);
    const others = all.length - names.length;
    return [...names.map(phrase), ...others > 0 ? [counted(others, names[0] ? `more ${noun}` : noun)] : []];
  };
}

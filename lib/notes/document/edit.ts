import { ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { type Block, type Document, type Paragraph, SOFT_BREAK, type Span } from "./model.ts";
import { titleOf } from "./plain_text.ts";
import { isBlankLine, isListItem, paragraph, sliceSpans, textOf, without } from "./spans.ts";

/** A new note: its name as line 1, once, and then the body. */
export function withTitle(name: string, body: Document): Document {
  const title = paragraph([{ text: asTitle(name) }], "title");
  const { repeat, rest } = belowTitle(title, body);
  const isKept = repeat && (holdsMore(repeat) || textOf(repeat.spans) === textOf(title.spans));
  return { blocks: [isKept ? { ...title, spans: repeat.spans } : title, ...rest] };
}

/** Rewrites line 1 in the style that it has. A table or attachment there stays, below the new title. */
export function retitle(document: Document, name: string): Document {
  const text = asTitle(name);
  const [first, ...rest] = fromTitleOn(document);
  if (first?.kind !== "paragraph" || first.spans.some(isObject)) return titleAbove(document, name);
  if (textOf(first.spans).trim() === text) return document;
  return { blocks: [{ ...first, spans: [without({ ...first.spans[0], text }, "embed", "link")] }, ...rest] };
}

export function titleAbove(document: Document, name: string): Document {
  return { blocks: [paragraph([{ text: asTitle(name) }], "title"), ...fromTitleOn(document)] };
}

/** Many notes have no title: Notes names them after a first line that is a list item, code or a link. */
export function startsWithContent(document: Document): boolean {
  const [first] = fromTitleOn(document);
  return first?.kind === "paragraph" && (isContent(first) || holdsMore(first));
}

export function append(document: Document, addition: Document): Document {
  return { blocks: [...document.blocks, ...joining(document.blocks.toReversed(), addition.blocks)] };
}

/** Puts the addition just below the title. */
export function prepend(document: Document, addition: Document): Document {
  const [title, ...rest] = fromTitleOn(document);
  if (!title) return addition;
  const blocks = joining(rest, addition.blocks.toReversed()).reverse();
  return { blocks: [...underTitle(title, { blocks }), ...rest] };
}

/** Markdown writes dashes and bullets alike, so items added to a dashed list are dashed. Both start where they meet. */
function joining(old: Block[], added: Block[]): Block[] {
  const neighbours = leadingItems(old);
  const styleAt = new Map(neighbours.toReversed().map(({ indent, style }) => [indent, style]));
  const items = leadingItems(added).map((item): Paragraph => {
    const style = styleAt.get(item.indent) ?? neighbours[0]?.style;
    return item.style === "bullet" && style === "dash" ? { ...item, style } : item;
  });
  return [...items, ...added.slice(items.length)];
}

function leadingItems(blocks: Block[]): Paragraph[] {
  const end = blocks.findIndex((block) => block.kind === "table" || !isListItem(block));
  return blocks.slice(0, end < 0 ? undefined : end).filter((block) => block.kind === "paragraph");
}

/** Replaces all but the title line. */
export function replaceBody(document: Document, body: Document): Document {
  const [title] = fromTitleOn(document);
  if (!title) return body;
  if (title.kind === "paragraph") return { blocks: underTitle(title, body) };
  // The name came from a table, which is part of what is replaced.
  const name = titleOf({ blocks: [title] });
  return !name || titleKey(titleOf(body)) === titleKey(name) ? body : withTitle(name, body);
}

function asTitle(name: string): string {
  const line = name.replace(/[\n\v\f\r\x85\u2028\u2029]+/g, " ").trim();
  if (!line) {
    throw new ToolError("invalid_argument", "The name is blank. Give the note a name with some text.");
  }
  return line;
}

/** The blocks from the first that shows something, with the title cut off at a soft break. */
function fromTitleOn({ blocks }: Document): Block[] {
  const start = blocks.findIndex((block) => !isBlankLine(block));
  const [first, ...rest] = start < 0 ? [] : blocks.slice(start);
  if (!first) return [];
  if (first.kind === "table" || isListItem(first)) return [first, ...rest];
  const text = textOf(first.spans);
  const end = text.indexOf(SOFT_BREAK, text.length - text.trimStart().length);
  if (end < 0) return [first, ...rest];
  const apps = [sliceSpans(first.spans, 0, end), sliceSpans(first.spans, end + 1)];
  return [...apps.map((spans) => ({ ...first, spans })), ...rest];
}

function underTitle(title: Block, body: Document): Block[] {
  if (title.kind === "table") return [title, ...body.blocks];
  const { repeat, rest } = belowTitle(title, body);
  if (repeat && isListItem(title) && isListItem(repeat)) return [repeat, ...rest];
  return [repeat?.spans.some((span) => span.link) ? { ...title, spans: repeat.spans } : title, ...rest];
}

/** Takes the title off the top of a body that repeats it. A list item or code that only reads the same is content. */
function belowTitle(title: Paragraph, body: Document): { repeat?: Paragraph; rest: Block[] } {
  const [first, ...rest] = fromTitleOn(body);
  const repeats = first?.kind === "paragraph" && (!isContent(first) || isContent(title)) &&
    titleKey(textOf(first.spans)) === titleKey(textOf(title.spans));
  return repeats ? { repeat: first, rest } : { rest: body.blocks };
}

function titleKey(title: string): string {
  return nameKey(title.replace(/\s+/g, " "));
}

function isContent(line: Paragraph): boolean {
  return isListItem(line) || line.style === "mono";
}

function holdsMore({ spans }: Paragraph): boolean {
  return spans.some((span) => span.link || span.embed);
}

function isObject({ embed }: Span): boolean {
  return embed !== undefined && ["attachment", "image", "divider", "missing"].includes(embed.kind);
}

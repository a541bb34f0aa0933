// A patch edits Markdown, which does not show all of a note. So only the lines that it changed are taken from
// Markdown, and they get back what the old ones had besides.
import { invalid } from "../../common/errors.ts";
import { blocksByLine } from "./from_markdown.ts";
import { dashedAlike, lookOf } from "./keep_styles.ts";
import type { Block, Cell, Document, Marks, Paragraph, Span, Table } from "./model.ts";
import { type Patch, type PatchedLine, patchLines } from "./patch_lines.ts";
import { isBlankLine, isHeading, isListItem, merged, runsOf, spanGroups, textOf, tokensOf } from "./spans.ts";
import { isStrayRow } from "./table_rows.ts";
import { shownLines } from "./to_markdown.ts";
import { shortened } from "./wording.ts";

/** An old line of Markdown: the block that it shows, and what that reads back as. */
interface Origin {
  text: string;
  held?: Block;
  read?: Block;
  /** In a table. */
  row?: number;
}

export function applyPatches(document: Document, patches: Patch[]): Document {
  const shown = shownLines(document);
  const texts = shown.map(({ text }) => text);
  const lines = patchLines(texts, patches);
  while (lines.at(-1)?.text === "") lines.pop();
  if (lines.length === texts.length && lines.every(({ text }, at) => text === texts[at])) return document;

  const origins = shown.map(({ text, block }): Origin => ({ text, held: block }));
  for (const { block, line } of blocksByLine(texts)) {
    linesOf(block, line).forEach((at, row) => Object.assign(origins[at] ?? {}, { read: block, row }));
  }
  const originOf = (line: PatchedLine | undefined): Origin | undefined => origins[line?.from ?? -1];
  const title = origins.find(({ held }) => held && !isBlankLine(held));
  const added = new Set<Block>();
  let hasTitle = !title;
  const read = blocksByLine(lines.map(({ text }) => text));
  const starts = read.map(({ block, line }) => ({
    block,
    text: lines[line]?.text ?? "",
    origin: originOf(lines[line]),
  }));
  requireWholeTables(document, starts);
  requireWholeLists(document, starts);
  const blocks = read.flatMap(({ block, line }) => {
    const own = linesOf(block, line).map((at) => ({ text: lines[at]?.text, origin: originOf(lines[at]) }));
    hasTitle ||= !isBlankLine(block) && own.some(({ origin }) => origin === title);
    const { text, origin } = own[0] ?? {};
    const result = block.kind === "table"
      ? patchedTable(block, own.map(({ origin }) => origin))
      : patchedLine(block, text, origin);
    if (origin?.held?.kind !== "paragraph" || !isListItem(origin.held)) added.add(result);
    return result;
  });
  if (!hasTitle) {
    throw invalid(
      "The patch would remove the note's first line, which is its title. To change that, give name.",
    );
  }
  requireAttachments(document.blocks, blocks);
  // Several lines can show one block, such as code with line breaks in it.
  const distinct = blocks.filter((block, at) => block !== blocks[at - 1]);
  const lists = runsOf(distinct, isListItem);
  return { blocks: lists.flatMap((list) => dashedAlike(countingOn(list, added), added)) };
}

/** One for each row of a table, whose second line holds none. */
function linesOf(block: Block, first: number): number[] {
  return block.kind === "table" ? block.rows.map((_, row) => first + row + Math.sign(row)) : [first];
}

function patchedLine(line: Paragraph, text: string | undefined, origin: Origin | undefined): Block {
  const { held, read } = origin ?? {};
  if (held?.kind !== "paragraph" || read?.kind !== "paragraph") return line;
  // A new fence changes the lines within it too.
  const isSameStyle = read.style === line.style;
  if (isSameStyle && text === origin?.text) return held;
  const unshown = (span: Span): Marks => {
    const { text: _text, embed: _embed, ...marks } = span;
    if (isSameStyle && line.style === "mono") return marks;
    return { ...lookOf(span), ...isHeading(held) && isSameStyle && span.bold && { bold: true } };
  };
  const isSameText = isSameStyle && JSON.stringify(read.spans) === JSON.stringify(line.spans);
  const spans = isSameText ? held.spans : restyled(held.spans, line.spans, unshown);
  if (!isSameStyle) return { ...held.align && { align: held.align }, ...line, spans };
  const { done: _, ...layout } = held;
  const indent = read.indent === line.indent ? held.indent : line.indent;
  return { ...layout, indent, quote: line.quote, ...line.done && { done: true }, spans };
}

function patchedTable(table: Table, origins: (Origin | undefined)[]): Table {
  const rows = table.rows.map((row, at): Cell[] => {
    const { held, read, row: from = 0 } = origins[at] ?? {};
    const [cells, asRead] = [held, read].map((block) =>
      block?.kind === "table" ? block.rows[from] : undefined
    );
    if (!cells || !asRead) return row;
    // Where a column was added, removed or moved, a cell is known by its text.
    const keys = row.map((cell) => JSON.stringify(cell));
    const oldKeys = asRead.map((cell) => JSON.stringify(cell));
    const columns = Map.groupBy([...oldKeys.keys()].reverse(), (column) => oldKeys[column]);
    return row.map((cell, column) => {
      const isInPlace = row.length === cells.length;
      const same = isInPlace && keys[column] === oldKeys[column] ? column : columns.get(keys[column])?.pop();
      return cells[same ?? -1] ?? (isInPlace ? restyled(cells[column] ?? [], cell, lookOf) : cell);
    });
  });
  const held = origins.map((origin) => origin?.held).find((block) => block?.kind === "table");
  const isSame = held?.rows.length === rows.length && JSON.stringify(held.rows) === JSON.stringify(rows);
  return isSame ? held : { ...held, ...table, rows };
}

interface Token {
  text: string;
  span: Span;
}

/** Words that stay get back their `unshown` marks, and a new one looks like the one in whose place it stands. */
function restyled(old: Span[], fresh: Span[], unshown: (span: Span) => Marks): Span[] {
  if (!old.some((span) => span.embed || Object.keys(unshown(span)).length > 0)) return fresh;
  const characters = (spans: Span[]): Token[] =>
    spans.flatMap((span) => [...span.text].map((text) => ({ text, span })));
  const [before, after] = [characters(old), characters(fresh)];
  const isSame = (a: Token | undefined, b: Token | undefined): boolean =>
    a?.text.replace("\u00a0", " ") === b?.text.replace("\u00a0", " ");
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(before[head], after[head])) head++;
  while (head + tail < most && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const words = (all: Token[]): Token[][] => {
    let at = head;
    return tokensOf(textOf(all.slice(head, all.length - tail))).map((word) =>
      all.slice(at, at += [...word].length)
    );
  };
  const [oldWords, freshWords] = [words(before), words(after)];
  const places = Map.groupBy([...oldWords.keys()].reverse(), (at) => textOf(oldWords[at] ?? []));
  let next = 0;
  const middle = freshWords.flatMap((word) => {
    const place = textOf(word).trim() ? places.get(textOf(word))?.pop() : undefined;
    const source = oldWords[place ?? next] ?? [before[head + Math.min(oldWords.length, 1) - 1] ?? before[0]];
    next = Math.min((place ?? next) + 1, Math.max(0, oldWords.length - 1));
    return word.map((_, at) => source[at] ?? source[0]);
  });
  const sources = [...before.slice(0, head), ...middle, ...before.slice(before.length - tail)];
  const pieces = runsOf(
    after.map((token, at) => ({ ...token, source: sources[at]?.span })),
    ({ source }) => source,
  );
  return merged(pieces.flatMap((piece) => {
    const { source } = piece[0];
    if (source?.embed && textOf(piece).trim() === source.text.trim()) {
      const [lead = "", trail = ""] = textOf(piece).split(source.text.trim());
      return [{ text: lead }, source, { text: trail }];
    }
    return runsOf(piece, ({ span }) => span).map((run) => ({
      ...source && unshown(source),
      ...run[0].span,
      text: textOf(run),
    }));
  }));
}

/** Notes numbers a list itself, so an item that joins one counts on, whatever number it was given. */
function countingOn(list: Block[], added: Set<Block>): Block[] {
  if (list.every((item) => added.has(item))) return list;
  for (const item of list) if (item.kind === "paragraph" && added.has(item)) delete item.start;
  return list;
}

/** A block of the patched note, with its first line. */
interface BlockStart {
  block: Block;
  text: string;
  origin?: Origin;
}

/** A line in the middle of a table would turn the rows below it into text. */
function requireWholeTables(old: Document, lines: BlockStart[]): void {
  for (const { block, text, origin } of lines) {
    if (
      origin?.held?.kind !== "table" || text !== origin.text || block.kind === "table" ||
      block.style === "mono"
    ) continue;
    throw invalid(
      `The patch would turn "${
        shortened(text)
      }" from a table row into text. Keep the table's first two lines, and put only rows between its rows.`,
    );
  }
  const stray = old.blocks.some(({ kind }) => kind === "table") &&
    lines.find(({ block, text, origin }) =>
      isStrayRow(block) && !text.startsWith("\\") && !(origin?.held && isStrayRow(origin.held))
    );
  if (stray) {
    throw invalid(
      `"${
        shortened(stray.text)
      }" would be text, not a table row. Put it directly below a row of the table. ` +
        "To add it as text, start it with a backslash.",
    );
  }
}

/** A line in the middle of a numbered list would change the numbers below it. */
function requireWholeLists(old: Document, lines: BlockStart[]): void {
  const listOf = new Map<Block | undefined, Block[]>(
    runsOf(old.blocks, isListItem).flatMap((list) => list.filter(isListItem).map((item) => [item, list])),
  );
  const above = new Set<Block[]>();
  for (
    const list of runsOf(lines, ({ block }) => isListItem(block)).filter(([{ block }]) => isListItem(block))
  ) {
    const [{ block, text }, from] = [
      list[0],
      list.flatMap(({ origin }) => [listOf.get(origin?.held)].filter((it) => it !== undefined)),
    ];
    if (block.kind === "paragraph" && (block.start ?? 1) > 1 && from.some((it) => above.has(it))) {
      throw invalid(
        `Notes ends a list at any line that is not an item, so "${
          shortened(text)
        }" would get the number 1. Make the new lines items, or nested items. To start a new list there, number it 1.`,
      );
    }
    for (const it of from) above.add(it);
  }
}

function requireAttachments(before: Block[], after: Block[]): void {
  const attachmentsIn = (blocks: Block[]): Map<string, string> =>
    new Map(
      blocks.flatMap(spanGroups).flat()
        .flatMap(({ embed, text }) => embed?.kind === "attachment" ? [[embed.id, text] as const] : []),
    );
  const left = attachmentsIn(after);
  for (const [id, name] of attachmentsIn(before)) {
    if (left.has(id)) continue;
    throw invalid(
      `The patch would remove the attachment "${shortened(name)}", which no program can do. ` +
        "Leave its line as it is, and ask the user to remove it in Notes.",
    );
  }
}

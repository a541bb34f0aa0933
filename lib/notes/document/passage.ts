import { ToolError } from "../../common/errors.ts";
import { normalized } from "../../common/fold.ts";
import { cut, type Warn } from "../../common/replies.ts";
import { type Block, type Document, type Paragraph, SOFT_BREAK, type Span } from "./model.ts";
import {
  isBlank,
  isHeading,
  isWord,
  merged,
  paragraph,
  sameMarks,
  sliceSpans,
  spanGroups,
  textOf,
  tokensOf,
  without,
} from "./spans.ts";

// Stands between cells and round tables, so that no passage reaches across them.
const WALL = "\0";
const MAX_COUNTED = 100;
const MAX_ADDRESS_CHARS = 2_000;

type Range = [start: number, end: number];

/** A paragraph or a cell, and where its text starts in the text of the whole note. */
interface Stretch {
  block: Block;
  spans: Span[];
  start: number;
}

/**
 * Replaces the one occurrence of some plain text. Words that are in both keep their links and styles, and new ones
 * look like the start of what they replace.
 */
export function replacePassage(
  document: Document,
  find: string,
  replaceWith: string,
  warn?: Warn,
): Document {
  const { stretches, text } = layOut(document);
  const found = locate(text, comparable(find.replace(/\r\n?/g, "\n")));
  const { start, end, replacement } = narrowed(text, found, replaceWith.replace(/\r\n?/g, "\n"));
  if (start === end && !replacement) return document;
  const touched = stretches.slice(
    stretches.findLastIndex((stretch) => stretch.start <= start),
    stretches.findLastIndex((stretch) => stretch.start <= end) + 1,
  );
  const [first] = touched;
  const last = touched.at(-1);
  if (!first || !last) throw notFound();

  const passage = touched.flatMap((stretch) =>
    sliceSpans(stretch.spans, start - stretch.start, end - stretch.start)
  );
  const head = sliceSpans(first.spans, 0, start - first.start);
  const after = sliceSpans(last.spans, end - last.start);
  const model = passage.find((span) => span.text) ??
    (replacement.includes("\n") ? { text: "" } : neighbour(head.at(-1), after[0], start > found[0]));
  const marks = without(model, "embed");
  const lines = styledLines(replacement, passage, marks);
  const lost = replacement && lostLinks(passage, lines.flat());
  if (lost) warn?.(lost);
  // An embed with no text, such as a divider, cannot have been meant.
  const unseen = passage.filter((span) => !span.text && !head.includes(span) && !after.includes(span));
  const tail = [...unseen, ...after];

  const { block } = first;
  let replaced: Block[];
  if (block.kind === "table") {
    const middle = lines.flatMap((line, index) =>
      index > 0 ? [{ ...marks, text: SOFT_BREAK }, ...line] : line
    );
    const cell = merged([...head, ...middle, ...tail]);
    replaced = [{
      ...block,
      rows: block.rows.map((row) => row.map((old) => old === first.spans ? cell : old)),
    }];
  } else {
    const old = touched.map((stretch) => stretch.block).filter((each) => each.kind === "paragraph");
    // When whole lines go, the line after them keeps its own style.
    if (head.length === 0 && !replacement) old.splice(0, old.length - 1);
    // So it does when whole lines are put above it.
    if (end === first.start && replacement.endsWith("\n")) old.unshift(lineAfter(block));
    replaced = lines.map((line, index) => ({
      ...styleOfLine(old, index, lines.length),
      spans: merged([
        ...index === 0 ? head : [],
        ...line,
        ...index === lines.length - 1 ? tail : [],
      ]),
    }));
  }
  const { blocks } = document;
  const before = blocks.slice(0, blocks.indexOf(block));
  return { blocks: [...before, ...replaced, ...blocks.slice(blocks.indexOf(last.block) + 1)] };
}

/** Leaves out the words at either end that are only there to find the place. */
function narrowed(
  text: string,
  [start, end]: Range,
  replacement: string,
): { start: number; end: number; replacement: string } {
  const [old = [], fresh = []] = [text.slice(start, end), replacement].map(tokensOf);
  const isSame = (index: number): boolean =>
    normalized(old.at(index) ?? "", "NFC") === normalized(comparable(fresh.at(index) ?? ""), "NFC");
  const most = Math.min(old.length, fresh.length);
  let [leading, trailing] = [0, 0];
  while (leading < most && isSame(leading)) leading++;
  // An added line continues the line above it, as after Return.
  if (leading > 0 && old[leading - 1] === "\n" && fresh.length > old.length) leading--;
  while (leading + trailing < most && isSame(-1 - trailing)) trailing++;
  return {
    start: start + old.slice(0, leading).join("").length,
    end: end - old.slice(old.length - trailing).join("").length,
    replacement: fresh.slice(leading, fresh.length - trailing).join(""),
  };
}

/** Added words look like the found words beside them, but do not lengthen a link. */
function neighbour(left: Span | undefined, right: Span | undefined, isLeftFound: boolean): Span {
  const span = (isLeftFound ? left : undefined) ?? right ?? { text: "" };
  return left?.link === right?.link ? span : without(span, "link");
}

function styledLines(replacement: string, passage: Span[], marks: Span): Span[][] {
  const lines = replacement.split("\n");
  if (passage.every((span) => isBlank(span) || sameMarks(span, marks))) {
    return lines.map((text) => [{ ...marks, text }]);
  }
  const words = passage.flatMap((span) =>
    tokensOf(span.text).map((text) => ({ ...without(span, "embed"), text }))
  );
  const unused = Map.groupBy(
    words.filter(({ text }) => isWord(text)).reverse(),
    ({ text }) => text,
  );
  return lines.map((line) => {
    const tokens = tokensOf(line).map((text) => unused.get(text)?.pop() ?? { ...marks, text });
    return tokens.map((token, at) => {
      const [left, right] = [tokens[at - 1], tokens[at + 1]];
      return isBlank(token) && left && right && sameMarks(left, right)
        ? { ...left, text: token.text }
        : token;
    });
  });
}

function lostLinks(passage: Span[], replacement: Span[]): string | undefined {
  const linksIn = (spans: Span[]): Set<string> => new Set(spans.flatMap(({ link }) => link ?? []));
  const lost = [...linksIn(passage).difference(linksIn(replacement))].join(" ");
  return lost && `These links went with the words that were replaced: ${cut(lost, MAX_ADDRESS_CHARS)}`;
}

function layOut({ blocks }: Document): { stretches: Stretch[]; text: string } {
  const stretches: Stretch[] = [];
  let text = "";
  for (const block of blocks) {
    for (const spans of spanGroups(block)) {
      const previous = stretches.at(-1)?.block;
      if (previous) text += previous.kind === "table" || block.kind === "table" ? WALL : "\n";
      stretches.push({ block, spans, start: text.length });
      text += textOf(spans);
    }
  }
  return { stretches, text: comparable(text) };
}

function comparable(text: string): string {
  return text.replaceAll(SOFT_BREAK, "\n").replace(/[\u00a0\u202f]/g, " ");
}

function locate(text: string, find: string): Range {
  if (!find) throw new ToolError("invalid_argument", "`find` is empty. Give the passage to replace.");
  if (find.includes(WALL)) throw notFound();
  const exact = onlyRange(text, find);
  if (exact) return exact;

  // A body is read without the spaces at the ends of its lines, so a passage may lack them too.
  // And Notes curls the quotation marks that people type straight.
  const loose = onlyRange(asTyped(text), asTyped(find));
  if (!loose) throw notFound();
  return [offsetWithSpaces(text, loose[0]), offsetWithSpaces(text, loose[1] - 1) + 1];
}

const LINE_END_SPACES = /(?<! ) +(?=\n)/g;

function asTyped(text: string): string {
  return text.replace(LINE_END_SPACES, "").replace(/[‘’‚]/g, "'").replace(/[“”„]/g, '"');
}

function offsetWithSpaces(text: string, offset: number): number {
  for (const { 0: spaces, index } of text.matchAll(LINE_END_SPACES)) {
    if (index > offset) break;
    offset += spaces.length;
  }
  return offset;
}

/** An accent can be stored with its letter or after it, and a reader cannot tell which. */
function onlyRange(text: string, find: string): Range | undefined {
  const ranges: Range[] = [];
  for (const form of new Set([find, normalized(find, "NFC"), normalized(find, "NFD")])) {
    for (
      let at = text.indexOf(form);
      at >= 0 && ranges.length < MAX_COUNTED;
      at = text.indexOf(form, at + 1)
    ) {
      ranges.push([at, at + form.length]);
    }
  }
  const count = ranges.length;
  if (count <= 1) return ranges[0];
  throw new ToolError(
    "ambiguous",
    `The passage to find occurs ${count}${count === MAX_COUNTED ? " or more" : ""} times in the note. ` +
      "Add some of the words around it, so that it occurs once.",
  );
}

function notFound(): ToolError {
  return new ToolError(
    "not_found",
    "The passage to find is not in the note. Read the note again and give its words exactly, as plain text: " +
      "without Markdown such as **, # or list markers, and within one cell of a table.",
  );
}

/** New lines take the styles of the old ones in turn. Any further line is what pressing Return would give. */
function styleOfLine(old: Paragraph[], index: number, count: number): Paragraph {
  const last = old.at(-1) ?? paragraph([]);
  if (index > 0 && index === count - 1 && old.length > 1) return last;
  const own = index === 0 || index < old.length - 1 ? old[index] : undefined;
  return own ?? lineAfter(old.at(-2) ?? last);
}

function lineAfter({ style, indent, quote }: Paragraph): Paragraph {
  const next: Paragraph = { kind: "paragraph", style, indent, quote, spans: [] };
  return isHeading(next) ? { ...next, style: "body" } : next;
}

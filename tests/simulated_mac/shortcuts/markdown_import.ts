// What Notes makes of Markdown, as others measured it. It owes nothing to the product's own reader.
import { DomUtils, parseDocument } from "htmlparser2";
import { Lexer } from "marked";
import { OBJECT } from "../notes/content.ts";

const HEADINGS = ["title", "heading", "subheading"];
const SPACES_TO_NEST = 4;
const MARKS = { strong: "bold", em: "italic", del: "strike" };

/** What is not established, each with its possible readings. The first is the default. */
export const MARKDOWN_READINGS = {
  /** Reports differ on whether `>` gives a real quote. */
  quotes: ["plain", "real"],
  /** A single line ending inside a paragraph. */
  softBreaks: ["space", "line"],
  /** An empty line between two blocks. */
  blankLines: ["dropped", "kept"],
  /** One report from macOS 26 has none of these three: a link keeps only its label, and a table stays as typed. */
  links: ["real", "plain"],
  tables: ["real", "plain"],
  bullets: ["round", "dashed"],
};

/** Returns the lines of a library spec (see ../notes/store.ts), each `{style?, indent?, done?, …, text: spans}`. */
export function importMarkdown(markdown, readings = {}) {
  return blockLines(new Lexer({ gfm: true }).lex(markdown.replaceAll(OBJECT, "")), readings, 0);
}

function blockLines(tokens, readings, column) {
  const lines = [];
  let previous;
  for (const token of tokens) {
    if (token.type === "table" && previous === "list") {
      const last = lines.findLastIndex(({ text }) => text.length > 0);
      if (last >= 0) lines[last] = { text: lines[last].text };
    }
    if (token.type !== "space") previous = token.type;
    lines.push(...linesOf(token, readings, column));
    const isBeforeGap = token !== tokens.at(-1) && token.raw.endsWith("\n\n");
    if (isBeforeGap && readings.blankLines === "kept") lines.push({ text: [] });
  }
  return lines;
}

function linesOf(token, readings, column) {
  const inline = (tokens) => spansOf(tokens, readings, {});
  switch (token.type) {
    case "heading":
      return broken(inline(token.tokens), { style: HEADINGS[Math.min(token.depth, 3) - 1] });
    case "paragraph":
    case "text":
      return broken(inline(token.tokens));
    case "code":
      return broken([{ text: token.text }], { style: "monospaced" });
    case "html":
      return broken([{ text: token.raw.trimEnd() }]);
    case "hr":
      return [{ text: [{ divider: true }] }];
    case "table": {
      if (readings.tables === "plain") return broken([{ text: token.raw.trimEnd() }]);
      const rows = [token.header, ...token.rows];
      return [{ text: [{ table: rows.map((row) => row.map((cell) => inline(cell.tokens))) }] }];
    }
    case "blockquote":
      return blockLines(token.tokens, readings, 0)
        .map((line) => readings.quotes === "real" ? { ...line, quote: true } : line);
    case "list":
      return token.items.flatMap((item) => itemLines(item, readings, column));
    default:
      return [];
  }
}

function itemLines(item, readings, column) {
  const [lead, spaces, marker] = /^( *)(\S+) {0,4}/.exec(item.raw);
  const box = item.task ? /\[.\]/.exec(item.raw)[0] : undefined;
  const isDashed = marker === "-" || readings.bullets === "dashed";
  const kind = marker === "-" && ["[ ]", "[x]"].includes(box)
    ? { style: "checklist", done: box === "[x]" }
    : { style: /\d/.test(marker) ? "numbered" : isDashed ? "dash" : "bullet" };
  const tokens = item.tokens.filter(({ type }) => type !== "checkbox");
  const lines = blockLines(tokens, readings, column + lead.length);
  const first = lines[0] && !lines[0].style ? lines.shift().text : [];
  const indent = Math.floor((column + spaces.length) / SPACES_TO_NEST);
  const text = box && kind.style !== "checklist" ? [{ text: `${box} ` }, ...first] : first;
  return [{ ...kind, ...indent > 0 && { indent }, text }, ...lines];
}

function spansOf(tokens, readings, marks) {
  return tokens.flatMap((token) => {
    const { type, text } = token;
    if (type === "checkbox") return [];
    if (type === "br") return { text: "\n" };
    if (type in MARKS) return spansOf(token.tokens, readings, { ...marks, [MARKS[type]]: true });
    if (type === "link") {
      if (readings.links === "plain") return spansOf(token.tokens, readings, marks);
      return spansOf(token.tokens, readings, { ...marks, link: decoded(token.href) })
        .map(({ bold: _, ...span }) => span);
    }
    if (type !== "text") return { ...marks, text };
    const joined = token.raw.replace(/[ \t]*\n[ \t]*/g, readings.softBreaks === "line" ? "\n" : " ");
    // `==` gives plain text. At worst, that is without its marks.
    return { ...marks, text: decoded(joined.replace(/==(\S(?:.*?\S)?)==/g, "$1")) };
  });
}

function decoded(text) {
  return text.replace(/&#?\w+;/g, (reference) => DomUtils.textContent(parseDocument(reference)))
    .replaceAll(OBJECT, "");
}

/** One line for each line of the spans' text. */
function broken(spans, paragraph = {}) {
  const lines = [[]];
  for (const span of spans) {
    span.text.split("\n").forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1).push({ ...span, text });
    });
  }
  return lines.map((text) => ({ ...paragraph, text }));
}

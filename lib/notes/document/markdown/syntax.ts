/** What the Markdown reader takes for markup, and the writer must therefore escape. */
import { checkNesting } from "../input.ts";

export const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
export const ENTITY = /&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});/;
export const AUTOLINK = /<[a-zA-Z][a-zA-Z\d+.-]{1,31}:[^\s<>]*>/;
export const EMAIL_AUTOLINK = /<[\w.+-]{1,64}@[a-zA-Z\d.-]{1,255}>/;
/** Underscores inside it are not emphasis. */
export const BARE_URL = /https?:\/\/(?:[\w./:?#=%+@,-]|&(?!#?\w{1,32};)){0,2000}[a-zA-Z\d/]/;
export const ATTACHMENT_SCHEME = "attachment:";

// Pasted text has no-break and other spaces after its markers. After a plain space, they are the line's own text.
const GAP = /(?:[ \t]+|\p{Zs}+)/u.source;
export const HEADING = new RegExp(`^(#{1,6})${GAP}`, "u");
const CRON_LINE = /\*(?: [\d*/,-]{1,20}){0,2} \* \*(?: |$)/.source;
export const LIST_MARKER = new RegExp(`^(?!${CRON_LINE})(?:[-*+]|(\\d{1,9})[.)])(?:${GAP}|$)`, "u");
export const CHECKBOX = new RegExp(`^\\p{Zs}*\\[([\\p{Zs}xX])\\](?:${GAP}|$)`, "u");
/** The spaces that can indent a marker, and the invisible signs that pasted text has there. An em space stands for a note's own indentation. */
export const MARKER_INDENT = /^[[\t\p{Zs}\p{Cf}]--\u2003]*/v;

const TAB_WIDTH = 4;

/** The column at which `text` ends, if it starts at `column`. */
export function widthOf(text: string, column = 0): number {
  for (const char of text) column += char === "\t" ? TAB_WIDTH - column % TAB_WIDTH : 1;
  return column;
}

const QUOTE = /^[ \t]*> ?/;

/** A line of Markdown, taken apart. */
export interface Line {
  quote: number;
  indentation: string;
  text: string;
}

/** Past `mostQuotes`, or where `marker` does not fit, a `>` is text. */
export function splitLine(raw: string, mostQuotes = Infinity, marker = QUOTE): Line {
  let quote = 0;
  let rest = raw;
  for (let found = marker.exec(rest); found && quote < mostQuotes; found = marker.exec(rest)) {
    checkNesting(++quote, "quotes");
    rest = rest.slice(found[0].length);
  }
  const text = trimStartSpaces(rest);
  return { quote, indentation: rest.slice(0, rest.length - text.length), text };
}

export function isRule(text: string): boolean {
  return /^[-*_]/.test(text) && /^(?:---+|\*\*\*+|___+)$/.test(text.replace(/[\t\p{Zs}]/gu, ""));
}

/** The row of dashes under a table's header. */
export function isDelimiterRow(text: string): boolean {
  if (!/^[-|:][-|:\t\p{Zs}]*$/u.test(text) || !text.includes("|") || LIST_MARKER.test(text)) return false;
  return text.trimEnd().replace(/^\||\|$/g, "").split("|").every(isDelimiterCell);
}

export function isDelimiterCell(text: string): boolean {
  return /^:?-+:?$/.test(text.trim());
}

/** Where a heading's optional closing `#`s start, or -1. */
export function closingHashes(text: string): number {
  let start = text.length;
  while (text[start - 1] === "#") start--;
  return start < text.length && isSpace(text[start - 1]) ? start : -1;
}

// Unlike `trim`, these keep no-break and em spaces, which Markdown treats as text.
export function trimStartSpaces(text: string): string {
  let start = 0;
  while (isSpace(text[start])) start++;
  return text.slice(start);
}

export function trimEndSpaces(text: string): string {
  let end = text.length;
  while (isSpace(text[end - 1])) end--;
  return text.slice(0, end);
}

function isSpace(char: string | undefined): boolean {
  return char === " " || char === "\t";
}

export interface Flanking {
  opens: boolean;
  closes: boolean;
}

/** Scripts that write no spaces between words, Korean, which joins its particles on, and their punctuation. */
export const UNSPACED = new RegExp(
  `[${
    "Hani Hira Kana Bopo Hang Yiii Thai Laoo Khmr Mymr Tibt Java Bali Lana Tale Talu Tavt".split(" ")
      .map((script) => `\\p{sc=${script}}`).join("")
  }\\u3001-\\u30ff\\ufe10-\\ufe6f\\uff01-\\uffee\\p{Variation_Selector}]`,
  "v",
);

/**
 * CommonMark's rule for whether a run of `*`, `_` or `~` between these texts can open or close emphasis. It wants
 * a space outside where punctuation is inside, which `anyScript` waives for the scripts that have none.
 */
export function flanking(run: string, before: string, after: string, anyScript = false): Flanking {
  const pair = before.codePointAt(before.length - 2) ?? 0;
  const sides = [pair > 0xffff ? pair : before.codePointAt(before.length - 1), after.codePointAt(0)];
  let [left, right] = sides.map(kindOf);
  const isUnspaced = (side = 0): boolean => side > 127 && UNSPACED.test(String.fromCodePoint(side));
  // The punctuation may be Latin, as in **时间:**3点.
  const near = run.length > 1 ? [...sides, pair, after.codePointAt(1)] : sides;
  if (anyScript && run !== "_" && left !== right && near.some(isUnspaced)) {
    if (left === "word" && right === "punctuation") left = right;
    if (left === "punctuation" && right === "word") right = left;
  }
  const opens = right === "word" || (right === "punctuation" && left !== "word");
  const closes = left === "word" || (left === "punctuation" && right !== "word");
  if (!run.startsWith("_")) return { opens, closes };
  return { opens: opens && left !== "word", closes: closes && right !== "word" };
}

type Kind = "space" | "punctuation" | "word";

const ASCII_KINDS = Array.from({ length: 128 }, (_, code) => classify(code));

/** The start and the end of a line count as spaces. */
function kindOf(codePoint: number | undefined): Kind {
  return codePoint === undefined ? "space" : ASCII_KINDS[codePoint] ?? classify(codePoint);
}

function classify(codePoint: number): Kind {
  const char = String.fromCodePoint(codePoint);
  if (!char.trim()) return "space";
  return /[\p{P}\p{S}]/u.test(char) ? "punctuation" : "word";
}

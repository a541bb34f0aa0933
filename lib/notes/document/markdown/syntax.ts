/** What the Markdown reader takes for markup, and the writer must therefore escape. */

export const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
export const ENTITY = /&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});/;
export const AUTOLINK = /<[a-zA-Z][a-zA-Z\d+.-]{1,31}:[^\s<>]*>/;
export const EMAIL_AUTOLINK = /<[\w.+-]{1,64}@[a-zA-Z\d.-]{1,255}>/;
/** Underscores inside it are not emphasis. */
export const BARE_URL = /https?:\/\/(?:[\w./:?#=%+@,-]|&(?!#?\w{1,32};)){0,2000}[a-zA-Z\d/]/;
export const ATTACHMENT_SCHEME = "attachment:";

export const HEADING = /^(#{1,6})[ \t]+/;
export const LIST_MARKER = /^(?:[-*+]|(\d{1,9})[.)])(?:[ \t]+|$)/;
export const CHECKBOX = /^\[([ xX])\](?:[ \t]+|$)/;

const TAB_WIDTH = 4;

/** The column at which `text` ends, if it starts at `column`. */
export function widthOf(text: string, column = 0): number {
  for (const char of text) column += char === "\t" ? TAB_WIDTH - column % TAB_WIDTH : 1;
  return column;
}

export function isRule(text: string): boolean {
  return /^[-*_]/.test(text) && /^(?:---+|\*\*\*+|___+)$/.test(text.replace(/[ \t]/g, ""));
}

/** The row of dashes under a table's header. */
export function isDelimiterRow(text: string): boolean {
  if (!/^[-|:][-|: \t]*$/.test(text) || !text.includes("|") || LIST_MARKER.test(text)) return false;
  return text.replace(/^\||\|$/g, "").split("|").every(isDelimiterCell);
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

/** CommonMark's rule for whether a run of `*`, `_` or `~` between these texts can open or close emphasis. */
export function flanking(marker: string, before: string, after: string): Flanking {
  const pair = before.codePointAt(before.length - 2) ?? 0;
  const left = kindOf(pair > 0xffff ? pair : before.codePointAt(before.length - 1));
  const right = kindOf(after.codePointAt(0));
  const opens = right === "word" || (right === "punctuation" && left !== "word");
  const closes = left === "word" || (left === "punctuation" && right !== "word");
  if (marker !== "_") return { opens, closes };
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

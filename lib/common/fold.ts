import { ToolError } from "./errors.ts";
import { phraseFinder } from "./phrase.ts";

// What people type for characters that Unicode does not decompose.
const TYPED_AS: Record<string, string> = {
  "ß": "ss",
  "æ": "ae",
  "œ": "oe",
  "ø": "o",
  "đ": "d",
  "ł": "l",
  "ı": "i",
  "ς": "σ",
  "‘": "'",
  "’": "'",
  "“": '"',
  "”": '"',
  "„": '"',
  "\u2028": "\n",
  "\u2029": "\n",
};
// Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel marks, soft hyphens and emoji selectors.
// Marks that make another letter, as in Japanese or Hindi, stay.
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u0652]|\ufe0f|\u00ad/g;
const RESPELLED = new RegExp(`[${Object.keys(TYPED_AS).join("")}]`, "g");
const NOT_ASCII = /[^\0-\x7f]+/g;
// Unicode decomposes ™ to TM, ½ to 1⁄2, ≠ to = and ´ to a space, but a sign is not what it is drawn from.
const SIGNS = /[\p{S}\p{P}\p{No}\p{Nl}\p{Lm}ªº\u2100-\u214f\ufc5e-\ufc63\ufe70-\ufe7f]/v;
// These are only another shape of a character: the no-break hyphen, dots, CJK radicals and stops, and small or wide forms.
const SHAPES =
  /[\u2011\u2024-\u2026\u2e80-\u3011\ufe10-\ufe19\ufe30-\ufe48\ufe50-\ufe6b\uff01-\uffe2\uffe4-\uffee]/v;
const SIGN = new RegExp(`([${SIGNS.source}--${SHAPES.source}])`, "v");
const LONE_ACCENT = /(?:^|[\s"])[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]+(?:$|[\s"])/;
const MANY_MARKS = /[\p{M}\uff9e\uff9f]{30}/gu;
const LINE_BREAK = /[\n\u2028\u2029]/g;
const SHORT_TEXT = 200;
const MARK_BARRIER = "\u034f";

// Most runs are a single accented letter or quote.
const foldedChars = new Map<string, string>();

/** Text as a search sees it: without letter case, accents or typographic variants. Signs stay as they are. */
export function fold(text: string): string {
  return text
    .replace(
      NOT_ASCII,
      (run) => run.length === 1 ? foldedChars.getOrInsertComputed(run, foldRun) : foldRun(run),
    )
    .toLowerCase();
}

function foldRun(run: string): string {
  const folded = SIGN.test(run)
    ? normalized(run, "NFC").split(SIGN).map((part, index) => index % 2 ? part : foldLetters(part)).join("")
    : foldLetters(run);
  return folded.replace(RESPELLED, (char) => TYPED_AS[char] ?? char);
}

function foldLetters(letters: string): string {
  return normalized(normalized(letters, "NFKD").toLowerCase().replace(IGNORED, ""), "NFC");
}

/** `normalize` in linear time. It sorts each run of combining marks, so long runs are parted (UAX #15, 13). */
export function normalized(text: string, form: "NFC" | "NFD" | "NFKC" | "NFKD"): string {
  const parted = text.length < SHORT_TEXT ? text : text.replace(MANY_MARKS, `$&${MARK_BARRIER}`);
  return parted === text ? text.normalize(form) : parted.normalize(form).replaceAll(MARK_BARRIER, "");
}

/** Folding changes lengths but keeps line breaks, so the line is found by counting, and the place by halving. */
export function unfoldedIndex(text: string, folded: string, index: number): number {
  let foldedLineStart = 0;
  LINE_BREAK.lastIndex = 0;
  for (let next; (next = folded.indexOf("\n", foldedLineStart) + 1) > 0 && next <= index;) {
    foldedLineStart = next;
    LINE_BREAK.test(text);
  }
  const lineStart = LINE_BREAK.lastIndex;
  let [low, high] = [lineStart, LINE_BREAK.test(text) ? LINE_BREAK.lastIndex : text.length];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (fold(text.slice(lineStart, middle)).length <= index - foldedLineStart) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** One word or phrase to look for in folded text. */
export interface Term {
  /** Where it first occurs, or -1. */
  indexIn(folded: string): number;
}

/** A phrase matches across any white space, since lines wrap and Notes pads with no-break spaces. */
export function phraseTerm(phrase: string): Term {
  const words = foldQuery(phrase).trim().replace(/\s+/g, " ");
  if (words === "") throw nothingToSearchFor();
  return { indexIn: phraseFinder(words) };
}

/** The words and "quoted phrases" of a query, all of which must occur. */
export function queryTerms(query: string): Term[] {
  const terms = termsOf(query, ([whole, quoted]) => quoted ?? whole);
  if (terms.length === 0) throw nothingToSearchFor();
  return terms;
}

export function quotedPhrases(query: string): Term[] {
  return termsOf(query, ([, quoted]) => quoted ?? "");
}

function termsOf(query: string, textOf: (part: RegExpExecArray) => string): Term[] {
  const parts = foldQuery(query).matchAll(/"([^"]*)"|[^\s"]+/g).map(textOf);
  return [...new Set(parts)].filter((part) => part.trim()).map(phraseTerm);
}

/** Scores a folded title: 2 if it is the query, quoted or not; 1 if only signs set it apart; else 0. */
export function titleScorer(query: string): (title: string) => number {
  const without = (gaps: RegExp, text: string): string => text.replace(gaps, " ").trim();
  const words = (text: string): string => without(/[\s"]+/g, text);
  const letters = (text: string): string => without(/[^\p{L}\p{M}\p{N}]{1,1000}/gu, text);
  const [wantedWords, wantedLetters] = [words(fold(query)), letters(fold(query))];
  return (title) => letters(title) !== wantedLetters ? 0 : words(title) === wantedWords ? 2 : 1;
}

/** A word that folds to nothing would leave a wider query than was typed. */
function foldQuery(query: string): string {
  if (!LONE_ACCENT.test(query)) return fold(query);
  throw new ToolError("invalid_argument", "An accent without a letter cannot be searched for. Leave it out.");
}

function nothingToSearchFor(): ToolError {
  return new ToolError("invalid_argument", "There is nothing to search for. Give at least one word.");
}

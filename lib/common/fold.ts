import { Buffer } from "node:buffer";
import { ToolError } from "./errors.ts";
import { LONG_NUMBER, numberFinder, phraseFinder } from "./phrase.ts";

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
  "ٱ": "ا",
  "ى": "ي",
  "ی": "ي",
  "ک": "ك",
  "ة": "ه",
  "٫": ".",
  "٬": ",",
  "\u2028": "\n",
  "\u2029": "\n",
  ...Object.fromEntries([..."‘’‚‛`´ʹʻʼʽ′‵׳՚ꞌ❛❜"].map((sign) => [sign, "'"])),
  ...Object.fromEntries([..."“”„‟״"].map((sign) => [sign, '"'])),
};
/** The vowel and chant marks of Hebrew, Arabic and Syriac, hamza and the stroke that stretches a word. */
const OPTIONAL_MARK =
  /[[[\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u08ca-\u08ff]&&\p{Mn}]\u0640]/gv;
/** Latin, Greek and Cyrillic accents too. Marks that make another letter, as in Japanese, Thai or Hindi, stay. */
const ACCENT = `[\\u0300-\\u036f${OPTIONAL_MARK.source}]`;
/** The tag characters stay, since they tell one flag from another. */
export const INVISIBLE = new RegExp(
  String.raw`[\p{Default_Ignorable_Code_Point}--[\u{e0020}-\u{e007f}]]`,
  "gv",
);
const IGNORED = new RegExp(`[${ACCENT}${INVISIBLE.source}]`, "gv");
const OTHER_DIGIT = /[^\P{Nd}0-9]/gu;
const RESPELLED = new RegExp(`[${Object.keys(TYPED_AS).join("")}\\p{Dash}⁃${OTHER_DIGIT.source}]`, "gv");
// The backtick is typed for an apostrophe.
const NOT_PLAIN = /[^\0-_a-\x7f]+/g;
// Unicode decomposes ™ to TM, ½ to 1⁄2, ≠ to = and ´ to a space, but a sign is not what it is drawn from.
const SIGNS = /[\p{S}\p{P}\p{No}\p{Nl}\p{Lm}ªº\u2100-\u214f\ufc5e-\ufc63\ufe70-\ufe7f]/v;
// These only shape a character: the Arabic stroke, a no-break hyphen, dots, CJK radicals and stops, small or wide forms.
const SHAPES =
  /[\u0640\u2011\u2024-\u2026\u2e80-\u3011\ufe10-\ufe19\ufe30-\ufe48\ufe50-\ufe6b\uff01-\uffe2\uffe4-\uffee]/v;
const SIGN = new RegExp(`([${SIGNS.source}--${SHAPES.source}])`, "v");
const LONE_ACCENT = new RegExp(`(?:^|[\\s"])${ACCENT}+(?:$|[\\s"])`, "v");
const MANY_MARKS = /[\p{M}\uff9e\uff9f]{30}/gu;
const LINE_BREAK = /[\n\u2028\u2029]/g;
const SHORT_TEXT = 200;
const CHARS_PER_STEP = 20_000;
// It never ends within a run of characters that are folded together.
const PIECE = new RegExp(`[^]{1,${CHARS_PER_STEP}}(?:${NOT_PLAIN.source})?`, "g");
const MARK_BARRIER = "\u034f";

// Most runs are a single accented letter or quote.
const foldedChars = new Map<string, string>();

/** Text as a search sees it: without letter case, accents, invisible characters or typographic variants. Signs stay as they are. */
export function fold(text: string): string {
  // Most texts are ASCII, and counting bytes tells that several times as fast as the pattern does.
  if (text.length > SHORT_TEXT && Buffer.byteLength(text) === text.length && !text.includes("`")) {
    return text.toLowerCase();
  }
  return text
    .replace(
      NOT_PLAIN,
      (run) => run.length === 1 ? foldedChars.getOrInsertComputed(run, foldRun) : foldRun(run),
    )
    .toLowerCase();
}

/** `fold`, a few milliseconds' worth at each step. */
export function* foldInSteps(text: string): Generator<void, string> {
  if (text.length <= CHARS_PER_STEP) return fold(text);
  const pieces: string[] = [];
  for (const [piece] of text.matchAll(PIECE)) {
    pieces.push(fold(piece));
    yield;
  }
  return pieces.join("");
}

function foldRun(run: string): string {
  const folded = SIGN.test(run)
    ? normalized(run, "NFC").split(SIGN).map((part, index) => index % 2 ? part : foldLetters(part)).join("")
    : foldLetters(run);
  return folded.replace(RESPELLED, (char) => TYPED_AS[char] ?? (/\p{Nd}/u.test(char) ? valueOf(char) : "-"));
}

function withPlainDigits(text: string): string {
  return text.replace(OTHER_DIGIT, valueOf);
}

/** Unicode has each set of digits in a row, from 0 to 9. */
function valueOf(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
  return String(before % 10);
}

/**
 * Whether one name is the other as people type it: without vowel marks, or without the gaps in a long number, in
 * digits of any kind. Two names that have different marks or gaps are not alike.
 */
export function isShortSpelling(short: string, full: string): boolean {
  const unmarked = (name: string): string => normalized(name, "NFD").replace(OPTIONAL_MARK, "");
  const closedUp = (name: string): string => name.replace(LONG_NUMBER, (number) => number.replace(/\W/g, ""));
  const [wanted, plain] = [normalized(withPlainDigits(short), "NFD"), withPlainDigits(full)];
  return [normalized(plain, "NFD"), unmarked(plain)].some((name) =>
    name === wanted || closedUp(name) === wanted
  );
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

/**
 * A phrase matches across any white space, since lines wrap and Notes pads with no-break spaces. Filters choose
 * what is changed or deleted by this, so a number with other gaps counts only if it is the whole number.
 */
export function phraseTerm(phrase: string): Term {
  return termFor(foldQuery(phrase), "whole");
}

function termFor(folded: string, numbers: "whole" | "part"): Term {
  const words = folded.trim().replace(/\s+/g, " ");
  if (words === "") throw nothingToSearchFor();
  return either(phraseFinder(words), numberFinder(words, numbers));
}

function either(first: Term["indexIn"], second: Term["indexIn"] | undefined): Term {
  if (!second) return { indexIn: first };
  return {
    indexIn(folded) {
      const [one, other] = [first(folded), second(folded)];
      return one < 0 || (other >= 0 && other < one) ? other : one;
    },
  };
}

export interface QueryTerm extends Term {
  length: number;
}

/** The words and "quoted phrases" of a query, all of which must occur. */
export function queryTerms(query: string): QueryTerm[] {
  const terms = termsOf(query, ([whole, quoted]) => quoted ?? whole);
  if (terms.length === 0) throw nothingToSearchFor();
  return terms;
}

export function quotedPhrases(query: string): Term[] {
  return termsOf(query, ([, quoted]) => quoted ?? "");
}

function termsOf(query: string, textOf: (part: RegExpExecArray) => string): QueryTerm[] {
  const folded = foldQuery(query).replace(/«([^«»]+)»|»([^«»]+)«/g, '"$1$2"');
  const numbers = [...folded.matchAll(LONG_NUMBER)];
  const terms = new Map<string, QueryTerm>();
  for (const part of folded.matchAll(/"([^"]*)"|[^\s"]+/g)) {
    const text = textOf(part);
    if (!text.trim() || terms.has(text)) continue;
    // "0176 5550 1234" may be three words, or one number that the note groups another way.
    const number = numbers.find(({ 0: { length }, index }) =>
      index <= part.index + Number(text.startsWith("+")) && part.index + part[0].length <= index + length
    )?.[0];
    const whole = number?.includes(" ") ? numberFinder(number, "part") : undefined;
    terms.set(text, { ...either(termFor(text, "part").indexIn, whole), length: text.length });
  }
  return [...terms.values()];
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

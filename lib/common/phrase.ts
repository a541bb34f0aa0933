// The built-in searches can compare a whole phrase at every place in a text, so they get only so much of it.
const LONGEST_HEAD = 32;
const LONGEST_WITH_NUMBER = 100;

// Japanese keyboards give ー for a dash.
const GAP = "[-ー/() ]{0,3}";
// As in North America and France. Other dots belong to amounts, dates and addresses.
const DOTTED_PHONE = /\b(?:\d{3}\.\d{3}\.\d{4}|0\d(?:\.\d\d){4})\b/g;
const PHONE_DIGITS = 10;
// Without its gaps, 1/11/2026 would be 11/1/2026.
const UNPADDED_DATE = /(?:\d[-/]\d\d?|\d\d[-/]\d)[-/]\d{4}\b|\d{4}[-/](?:\d[-/]\d\d?|\d\d[-/]\d)\b/;
/** Six digits or more, such as a phone number, with any letters that they touch, as in an IBAN. */
export const LONG_NUMBER = new RegExp(
  `(?<![a-z\\d]|\\d[-/])(?!${UNPADDED_DATE.source})\\(?[a-z\\d]{0,34}\\d(?:${GAP}\\d){5,}[a-z\\d]*`,
  "g",
);

/** Finds where `phrase` first occurs, or -1, in linear time. Its single spaces match any white space. */
export function phraseFinder(phrase: string): (text: string) => number {
  const findHead = shortFinder(phrase.slice(0, LONGEST_HEAD));
  if (phrase.length <= LONGEST_HEAD) return findHead;
  const advance = matcherOf(phrase);
  return (text) => {
    let at = findHead(text);
    if (at < 0) return -1;
    for (let matched = 0; at < text.length; at++) {
      if (!isMoreSpace(text, at)) matched = advance(matched, isSpace(text, at) ? " " : text.charAt(at));
      if (matched < phrase.length) continue;
      for (; matched > 1; at--) if (!isMoreSpace(text, at)) matched--;
      return at;
    }
    return -1;
  };
}

/** Every place where exactly this text starts, in linear time. */
export function* occurrencesOf(wanted: string, text: string): Generator<number> {
  const [head, advance] = [wanted.slice(0, LONGEST_HEAD), matcherOf(wanted)];
  for (let at = 0, matched = 0; at < text.length; at++) {
    if (matched === 0 && (at = text.indexOf(head, at)) < 0) return;
    matched = advance(matched, text.charAt(at));
    if (matched === wanted.length) yield at + 1 - matched;
  }
}

/** Finds `phrase` with any gaps in its long numbers, as part of a longer number or not. Nothing if it has none. */
export function numberFinder(phrase: string, as: "whole" | "part"): ((text: string) => number) | undefined {
  if (as === "part") phrase = phrase.replace(DOTTED_PHONE, (number) => number.replaceAll(".", ""));
  if (phrase.length > LONGEST_WITH_NUMBER || phrase.search(LONG_NUMBER) < 0) return undefined;
  const parts = phrase.split(new RegExp(`(${LONG_NUMBER.source})`)).map((part, index) => {
    if (index % 2 === 0) return wordsPattern(part);
    const digits = [...part.replace(/\W/g, "")];
    const gap = as === "part" && digits.length >= PHONE_DIGITS ? GAP.replace("/", "/.") : GAP;
    const number = `\\(?${digits.join(gap)}`;
    return as === "whole" ? `(?<!\\d)${number}(?!\\d)` : number;
  });
  const pattern = new RegExp(parts.join(""));
  return (text) => text.search(pattern);
}

function wordsPattern(phrase: string): string {
  return phrase.split(" ").map((word) => RegExp.escape(word)).join("\\s+");
}

function shortFinder(phrase: string): (text: string) => number {
  if (!phrase.includes(" ")) return (text) => text.indexOf(phrase);
  const pattern = new RegExp(wordsPattern(phrase));
  return (text) => text.search(pattern);
}

/** Knuth, Morris and Pratt's step: how much of the phrase is matched after one more character. */
function matcherOf(phrase: string): (matched: number, char: string) => number {
  const fallbacks = [0, 0];
  function advance(matched: number, char: string): number {
    while (matched > 0 && phrase[matched] !== char) matched = fallbacks[matched] ?? 0;
    return phrase[matched] === char ? matched + 1 : 0;
  }
  for (let at = 1; at < phrase.length; at++) fallbacks.push(advance(fallbacks[at] ?? 0, phrase.charAt(at)));
  return advance;
}

function isSpace(text: string, at: number): boolean {
  return /\s/.test(text.charAt(at));
}

function isMoreSpace(text: string, at: number): boolean {
  return isSpace(text, at) && isSpace(text, at - 1);
}

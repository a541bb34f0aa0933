import { LONGEST_WORD, SHORTEST_PART, stemsOf } from "./forms.ts";
import { isFunctionWord } from "./words.ts";

const SHORTEST_TO_CORRECT = 4;
const SHORTEST_STEM_TO_CORRECT = 6;
// As the s in "Arbeitsvertrag" and the en in "boekenkast".
const LONGEST_JOINT = 2;

/** Matches within every word that `word` may stand for. Nothing for a word that is never corrected. */
export function endsOf(word: string): RegExp | undefined {
  if (word.length < SHORTEST_TO_CORRECT || word.length > LONGEST_WORD || /\d/.test(word)) return undefined;
  // A compound's last part may be written with another ending.
  const inflected = longStemsOf(word).filter((stem) => stem.length >= 2 * SHORTEST_PART);
  const tails = [tailOf(word), ...inflected.map((stem) => stem.slice(-SHORTEST_PART))];
  return new RegExp([...new Set([headOf(word), ...tails])].join("|"), "g");
}

/** What a word may stand for among the `known`: its near spellings, or else each of its parts as a compound. */
export function guessesFor(word: string, known: string[]): string[][] {
  const stems = longStemsOf(word);
  for (const spelling of [word, ...stems]) {
    const near = known.filter((other) => isOneEditApart(spelling, other) && !isFunctionWord(other));
    if (near.length > 0) return [near];
  }
  return partsOf(word, stems, known).map((part) => [part]);
}

function longStemsOf(word: string): string[] {
  return [...new Set(stemsOf(word))].filter((stem) => stem.length >= SHORTEST_STEM_TO_CORRECT);
}

// One edit leaves a word's head or tail whole; the letter between them allows for a swap. Tying a short piece
// to the start or end of a word spares most false hits.

function headOf(word: string): string {
  const head = word.slice(0, Math.min(SHORTEST_PART, word.length >> 1));
  return `${head}(?<![a-z]${head})`;
}

function tailOf(word: string): string {
  const tail = word.slice(-Math.min(SHORTEST_PART, (word.length - 1) >> 1));
  return tail.length < SHORTEST_PART ? `${tail}(?![a-z])` : tail;
}

/** A letter added, dropped or changed, or two neighbours swapped. */
function isOneEditApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameFrom = (inA: number, inB: number): boolean => a.slice(at + inA) === b.slice(at + inB);
  return sameFrom(1, 0) || sameFrom(0, 1) || sameFrom(1, 1) ||
    (a[at] === b[at + 1] && a[at + 1] === b[at] && sameFrom(2, 2));
}

function partsOf(word: string, stems: string[], known: string[]): string[] {
  const parts = known
    .filter((other) => word.includes(other.slice(0, SHORTEST_PART)) && !isFunctionWord(other))
    .flatMap((other) => [other, ...stemsOf(other)]);
  const longest = (fits: (part: string) => boolean): string =>
    parts
      .filter((part) => part.length >= SHORTEST_PART && fits(part))
      .reduce((a, b) => b.length > a.length ? b : a, "");
  const first = longest((part) => word.startsWith(part));
  const last = longest((part) => [word, ...stems].some((form) => form.endsWith(part)));
  const isWhole = first && last && word.lastIndexOf(last) - first.length <= LONGEST_JOINT;
  // On its own, a short word is at the start or end of a long one by chance.
  return [...new Set([first, last])].filter((part) => isWhole || part.length > SHORTEST_PART);
}

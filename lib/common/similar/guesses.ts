import { LONGEST_WORD, SHORTEST_PART, stemsOf } from "./forms.ts";
import { isFunctionWord } from "./words.ts";

const SHORTEST_TO_CORRECT = 4;
const SHORTEST_STEM_TO_CORRECT = 6;
const SHORTEST_COMPOUND = 2 * SHORTEST_PART;
// As the s in "Arbeitsvertrag" and the en in "boekenkast".
const LONGEST_JOINT = 2;

/** Matches within every word that `word` may stand for. Nothing for a word that is never corrected. */
export function endsOf(word: string): RegExp | undefined {
  if (word.length < SHORTEST_TO_CORRECT || word.length > LONGEST_WORD || /\d/.test(word)) return undefined;
  // One edit leaves the head or the tail whole; the letter between them allows for a swap.
  const head = word.slice(0, Math.min(SHORTEST_PART, word.length >> 1));
  const tail = word.slice(-Math.min(SHORTEST_PART, (word.length - 1) >> 1));
  const start = `${head}(?<![a-z]${head})`;
  if (word.length < SHORTEST_COMPOUND) {
    // So few letters are in many words, so the pattern looks at the rest too.
    const [after, before] = [oneEditFrom(word.slice(head.length)), oneEditFrom(word.slice(0, -tail.length))];
    return new RegExp(`${start}(?=${after})|${tail}(?<=(?<![a-z])${before}${tail})`, "g");
  }
  // A compound's last part may be written with another ending.
  const stems = longStemsOf(word).filter((stem) => stem.length >= SHORTEST_COMPOUND);
  const tails = new Set([tail, ...stems.map((stem) => stem.slice(-SHORTEST_PART))]);
  return new RegExp([start, ...tails].join("|"), "g");
}

/** What a word may stand for among the `known`: its near spellings, or else each of its parts as a compound. */
export function guessesFor(word: string, known: string[]): string[][] {
  const stems = longStemsOf(word);
  for (const spelling of new Set([word, ...stems])) {
    const pattern = new RegExp(`^${oneEditFrom(spelling)}$`);
    const near = known.filter((other) => pattern.test(other) && !isFunctionWord(other));
    if (near.length > 0) return [near];
  }
  return word.length < SHORTEST_COMPOUND ? [] : partsOf(word, stems, known).map((part) => [part]);
}

function longStemsOf(word: string): string[] {
  return [...new Set(stemsOf(word))].filter((stem) => stem.length >= SHORTEST_STEM_TO_CORRECT);
}

/** A pattern for these letters with one added, dropped or changed, or with two neighbours swapped. */
function oneEditFrom(letters: string): string {
  const edits = letters.split("").flatMap((letter, at) => {
    const [before, next, rest] = [letters.slice(0, at), letters.charAt(at + 1), letters.slice(at + 2)];
    return [
      `${before}\\S?${next}${rest}`,
      `${before}\\S${letter}${next}${rest}`,
      before + next + letter + rest,
    ];
  });
  return `(?:${edits.join("|")}|${letters}\\S)`;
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

import { fold, quotedPhrases, type Term } from "../fold.ts";
import { type Forms, formsInEitherSpelling, formsOfAny, isWholeWord, literal } from "./forms.ts";
import { endsOf, guessesFor } from "./guesses.ts";
import { type Finder, type Hit, Scan, type Scanned } from "./scan.ts";
import { Vocabulary } from "./vocabulary.ts";
import { eachWord, keywords, unspacedPairs } from "./words.ts";

// BM25's usual settings: how soon repeats stop counting, and how much a long text is held against an item.
const K1 = 1.2;
const B = 0.75;
// Past this many times the mean length, a text is held to be no longer: else a long note could never win.
const LONGEST_RATIO = 2;
const TITLE_WEIGHT = 2;
const SLICE_MS = 40;
const GUESS_WEIGHT = 0.8;
// From here on, listing every word once is quicker than the scans that it spares.
const MANY_WORDS = 16;

export interface SimilarRequest<T> {
  query: string;
  /** All that may be shown, in the order that settles ties. Spellings are corrected from these alone. */
  among: readonly T[];
  /** Those of them that hold every word. */
  found: readonly T[];
  /** An item's title, and then its other texts, all folded. */
  textsOf(item: T): readonly string[];
  /** Awaited now and then during a long search. It can let other work in, or throw to stop. */
  pause(): Promise<void>;
}

export interface Similar<T> {
  item: T;
  /** What to look for in it for a snippet, the rarest first. It need not hold them all. */
  terms: Term[];
}

interface Candidate<T> extends Scanned {
  item: T;
  length: number;
  score: number;
}

/** The items that hold any keyword of the query, best first, by BM25 over a scan of their texts. */
export async function rank<T>(request: SimilarRequest<T>, limit: number): Promise<Similar<T>[]> {
  const { query, found } = request;
  const pause = throttled(request.pause);
  const candidates = candidatesOf(request);
  const meanLength = candidates.reduce((sum, { length }) => sum + length, 0) / candidates.length;
  const scored: { forms: Forms; rarity: number }[] = [];

  function score(forms: Forms, finder: Finder<Candidate<T>>, weight = 1): Hit<unknown>[] {
    const hits = finder.hitsOf(forms);
    const holders = hits.reduce((sum, { likeness }) => sum + likeness, 0);
    const rarity = Math.log(1 + (candidates.length - holders + 0.5) / (holders + 0.5));
    for (const { holder, inTitle, inAll, likeness } of hits) {
      const inText = (inAll - inTitle) / (1 - B + B * Math.min(holder.length / meanLength, LONGEST_RATIO));
      // Repeats of a poor likeness never add up to the word itself.
      const count = (TITLE_WEIGHT * inTitle + inText) / likeness;
      holder.score += weight * rarity * likeness * count / (count + K1);
    }
    if (hits.length > 0) scored.push({ forms, rarity });
    return hits;
  }

  const scan = new Scan(candidates);
  const words = keywords(fold(query));
  const all = words.length < MANY_WORDS ? scan : await Vocabulary.of(candidates, pause);
  const formsFor = formsInEitherSpelling(query);
  for (const word of words) {
    await pause();
    const isFound = formsFor(word).some((forms) =>
      score(forms, all).some((hit) => isWholeWord(hit.likeness))
    );
    const ends = isFound ? undefined : endsOf(word);
    if (!ends) continue;
    const near = all.wordsWith(ends);
    const guesses = guessesFor(word, near.words);
    for (const guess of guesses) score(formsOfAny(guess), near.finder, GUESS_WEIGHT / guesses.length);
  }
  for (const pair of unspacedPairs(fold(query))) {
    await pause();
    score(literal(pair), scan);
  }

  const terms = scored.sort((a, b) => b.rarity - a.rarity).map(({ forms }) => termOf(forms));
  return candidates
    .filter(({ item, score }) => score > 0 && !found.includes(item))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ item }) => ({ item, terms }));
}

function throttled(pause: () => Promise<void>): () => Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await pause();
    sliceEnd = performance.now() + SLICE_MS;
  };
}

function candidatesOf<T>({ query, among, textsOf }: SimilarRequest<T>): Candidate<T>[] {
  const phrases = quotedPhrases(query);
  const all = among.map((item) => {
    const texts = textsOf(item);
    return { item, texts, length: texts.reduce(plusLength, 0), score: 0 };
  });
  return phrases.reduce(
    (left, phrase) => left.filter(({ texts }) => texts.some((text) => phrase.indexIn(text) >= 0)),
    all,
  );
}

function plusLength(sum: number, text: string): number {
  return sum + text.length;
}

/** Finds the first of the closest forms. */
function termOf({ pattern, likeness }: Forms): Term {
  return {
    indexIn(folded) {
      let [best, found] = [0, -1];
      eachWord(folded, pattern, (word, index) => {
        if (likeness(word) > best) [best, found] = [likeness(word), index];
      });
      return found;
    },
  };
}

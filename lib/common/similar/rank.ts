import { fold, quotedPhrases, type Term } from "../fold.ts";
import { type Forms, formsOf, formsOfAny, isWholeWord, literal } from "./forms.ts";
import { guessesFor } from "./guesses.ts";
import type { Similar, SimilarRequest } from "./similar.ts";
import { eachWord, tellingWords, unspacedPairs } from "./words.ts";

// BM25's usual settings: how soon repeats stop counting, and how much a long text is held against an item.
const K1 = 1.2;
const B = 0.75;
const TITLE_WEIGHT = 2;
const GUESS_WEIGHT = 0.8;

interface Candidate<T> {
  item: T;
  /** The title first. */
  texts: readonly string[];
  length: number;
  score: number;
}

/** How often a candidate holds a word's forms, each counted by its likeness, and the best likeness. */
interface Hit<T> {
  candidate: Candidate<T>;
  inTitle: number;
  inText: number;
  likeness: number;
}

/** The items that hold any telling word of the query, best first, by BM25 over a scan of their texts. */
export async function rank<T>(request: SimilarRequest<T>, limit: number): Promise<Similar<T>[]> {
  const { query, found, pause } = request;
  const candidates = candidatesOf(request);
  const meanLength = candidates.reduce((sum, { length }) => sum + length, 0) / candidates.length;
  const scored: { forms: Forms; rarity: number }[] = [];

  function score(forms: Forms, weight = 1): Hit<T>[] {
    const hits = hitsOf(forms, candidates);
    const holders = hits.reduce((sum, { likeness }) => sum + likeness, 0);
    const rarity = Math.log(1 + (candidates.length - holders + 0.5) / (holders + 0.5));
    for (const { candidate, inTitle, inText, likeness } of hits) {
      // Repeats of a poor likeness never add up to the word itself.
      const count = (TITLE_WEIGHT * inTitle + inText / (1 - B + B * candidate.length / meanLength)) /
        likeness;
      candidate.score += weight * rarity * likeness * count / (count + K1);
    }
    if (hits.length > 0) scored.push({ forms, rarity });
    return hits;
  }

  for (const word of tellingWords(fold(query))) {
    await pause();
    if (score(formsOf(word)).some(({ likeness }) => isWholeWord(likeness))) continue;
    const guesses = guessesFor(word, (pattern) => wordsWith(pattern, candidates));
    for (const words of guesses) score(formsOfAny(words), GUESS_WEIGHT / guesses.length);
  }
  for (const pair of unspacedPairs(fold(query))) {
    await pause();
    score(literal(pair));
  }

  const terms = scored.sort((a, b) => b.rarity - a.rarity).map(({ forms }) => termOf(forms));
  return candidates
    .filter(({ item, score }) => score > 0 && !found.includes(item))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ item }) => ({ item, terms }));
}

function candidatesOf<T>({ query, among, textsOf }: SimilarRequest<T>): Candidate<T>[] {
  const phrases = quotedPhrases(query);
  return among
    .map((item) => {
      const texts = textsOf(item);
      return { item, texts, length: texts.reduce((sum, text) => sum + text.length, 0), score: 0 };
    })
    .filter(({ texts }) => phrases.every((phrase) => texts.some((text) => phrase.indexIn(text) >= 0)));
}

function hitsOf<T>({ pattern, likeness }: Forms, candidates: Candidate<T>[]): Hit<T>[] {
  const hits: Hit<T>[] = [];
  let [count, best] = [0, 0];
  const visit = (word: string): void => {
    const weight = likeness(word);
    count += weight;
    best = Math.max(best, weight);
  };
  for (const candidate of candidates) {
    let inTitle: number | undefined;
    count = best = 0;
    for (const text of candidate.texts) {
      if (text) eachWord(text, pattern, visit);
      inTitle ??= count;
    }
    if (best > 0) {
      hits.push({ candidate, inTitle: inTitle ?? 0, inText: count - (inTitle ?? 0), likeness: best });
    }
  }
  return hits;
}

function wordsWith(pattern: RegExp, candidates: Candidate<unknown>[]): string[] {
  const words = new Set<string>();
  const add = (word: string): unknown => words.add(word);
  for (const { texts } of candidates) {
    for (const text of texts) if (text) eachWord(text, pattern, add);
  }
  return [...words];
}

/** Finds the first of the likest forms. */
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

import { fold, quotedPhrases, type Term } from "../fold.ts";
import { type Forms, formsInEitherSpelling, formsOfAny, isWholeWord } from "./forms.ts";
import { endsOf, guessesFor } from "./guesses.ts";
import { eachWord } from "./letters.ts";
import { type IndexedItem, WordIndex } from "./word_index.ts";
import { keywords, unspacedPairs } from "./words.ts";

// BM25's usual settings: how soon repeats stop counting, and how much a long text is held against an item.
const K1 = 1.2;
const B = 0.75;
// Past this many times the mean length, a text is held to be no longer: else a long note could never win.
const LONGEST_RATIO = 2;
const TITLE_WEIGHT = 2;
const GUESS_WEIGHT = 0.8;
const RELATED_WEIGHT = 0.4;
const SLICE_MS = 40;
const WORDS_PER_PASS = 20;

export interface SimilarRequest<T> {
  query: string;
  /** Other words that an item might use. */
  related?: readonly string[];
  /** All that may be shown, in the order that settles ties. Spellings are corrected from these alone. */
  among: readonly T[];
  /** Those of them that hold every word. */
  found: readonly T[];
  /** An item's title, and then its other texts, all folded. `at` is its place in `among`. */
  textsOf(item: T, at: number): readonly string[];
  /** An index that outlives the search. What it lacks is added, and what else it holds makes no difference. */
  kept?: { index: WordIndex; keyOf(item: T): number };
  /** Awaited now and then during a long search. It can let other work in, or throw to stop. */
  pause(): Promise<void>;
}

export interface Similar<T> {
  item: T;
  /** What to look for in it for a snippet, the most telling first. It need not hold them all. */
  terms: Term[];
}

/** How often an entry holds a word's forms, each counted by its likeness, and the best likeness. */
interface Hit {
  inTitle: number;
  inText: number;
  likeness: number;
}

/** The items that hold any keyword of the query or any related word, best first, by BM25. */
export async function rank<T>(request: SimilarRequest<T>, limit: number): Promise<Similar<T>[]> {
  const { query, among, textsOf, kept } = request;
  const index = kept?.index ?? new WordIndex();
  const pause = throttled(request.pause);
  const entries = among.map((item, at) => index.put(kept?.keyOf(item) ?? at, textsOf(item, at)));
  for (const entry of entries.filter(({ done, texts }) => done < texts.length)) {
    while (index.advance(entry)) await pause();
  }
  const scores = new Scores(index, entries, quotedPhrases(query));
  // On lines of their own, so that neighbours make no pair of unspaced characters.
  const related = request.related?.join("\n") ?? "";
  const formsFor = formsInEitherSpelling(`${query}\n${related}`);

  const all = [...weighted(keywords, query, related)];
  for (let start = 0; start < all.length; start += WORDS_PER_PASS) {
    await pause();
    const words = all.slice(start, start + WORDS_PER_PASS).map(([word, weight]) => ({
      word,
      weight,
      spellings: formsFor(word),
      ends: weight === RELATED_WEIGHT ? undefined : endsOf(word),
    }));
    const wordsWith = narrowed(
      index,
      words.flatMap(({ spellings }) => spellings).map(({ pattern }) => pattern),
    );
    let wordsWithEnds: WordFinder | undefined;
    for (const { word, weight, spellings, ends } of words) {
      await pause();
      const isFound = spellings.some((forms) => scores.addForms(forms, wordsWith(forms.pattern), weight));
      if (isFound || !ends) continue;
      wordsWithEnds ??= narrowed(index, words.flatMap(({ ends }) => ends ?? []));
      scores.addGuesses(word, wordsWithEnds(ends));
    }
  }
  for (const [pair, weight] of weighted(unspacedPairs, query, related)) {
    await pause();
    scores.addText(pair, weight);
  }

  const [terms, found] = [scores.terms(), new Set(request.found)];
  return scores.best(limit + found.size).values()
    .flatMap((at) => among.slice(at, at + 1))
    .filter((item) => !found.has(item))
    .take(limit)
    .map((item) => ({ item, terms }))
    .toArray();
}

type WordFinder = (pattern: RegExp) => string[];

/** `index.wordsWith` for each of these patterns. One pass for all takes a third as long as one for each. */
function narrowed(index: WordIndex, patterns: RegExp[]): WordFinder {
  const words = index.wordsWith(new RegExp(patterns.map(({ source }) => source).join("|"), "g")).join(" ");
  return (pattern) => {
    const found: string[] = [];
    eachWord(words, pattern, (word) => found.push(word));
    return found;
  };
}

/** What `partsOf` finds in the query, and then what more it finds in the related words. */
function weighted(
  partsOf: (folded: string) => string[],
  query: string,
  related: string,
): Map<string, number> {
  const weights = new Map(partsOf(fold(query)).map((part) => [part, 1]));
  for (const part of partsOf(fold(related))) weights.getOrInsert(part, RELATED_WEIGHT);
  return weights;
}

/** The scores of those entries that hold every phrase, each known by its place in `entries`. */
class Scores {
  /** By entry number: its place, or -1. */
  readonly #places: Int32Array;
  readonly #candidateCount: number;
  readonly #meanLength: number;
  readonly #scores = new Map<number, number>();
  readonly #terms: { term: Term; worth: number }[] = [];

  constructor(private readonly index: WordIndex, private readonly entries: IndexedItem[], phrases: Term[]) {
    const places = this.#places = new Int32Array(index.size).fill(-1);
    let [count, length] = [0, 0];
    entries.forEach((entry, at) => {
      if (phrases.length > 0 && !holdsAll(entry, phrases)) return;
      places[entry.number] = at;
      count++;
      length += entry.length;
    });
    [this.#candidateCount, this.#meanLength] = [count, length / count];
  }

  /** For a word that is nowhere: what it may stand for, among the words that begin or end like it. */
  addGuesses(word: string, alike: string[]): void {
    const isCandidate = (entry: number): boolean => (this.#places[entry] ?? -1) >= 0;
    const near = alike.filter((other) => this.index.someHolder(other, isCandidate));
    const guesses = guessesFor(word, near);
    if (guesses.length === 0) return;
    // Another form of a guess is two steps from what was typed, so alone it is too little to go by.
    const holders = new Set<number>();
    for (const other of near) this.index.someHolder(other, (entry) => void holders.add(entry));
    for (const forms of guesses.map(formsOfAny)) {
      this.addForms(forms, this.index.wordsWith(forms.pattern), GUESS_WEIGHT / guesses.length, holders);
    }
  }

  /** `words` are those that their pattern matches. Returns whether any was found as a whole word. */
  addForms(forms: Forms, words: string[], weight: number, onlyIn?: Set<number>): boolean {
    const hits = new Map<number, Hit>();
    let best = 0;
    for (const word of words) {
      const likeness = forms.likeness(word);
      if (likeness === 0) continue;
      this.index.someHolder(word, (entry, count, isTitle) => {
        const at = this.#places[entry] ?? -1;
        if (at < 0 || onlyIn?.has(entry) === false) return;
        best = Math.max(best, likeness);
        addHit(hits, at, count, isTitle, likeness);
      });
    }
    this.#add(termOf(forms), hits, weight);
    return isWholeWord(best);
  }

  /** Text without spaces is not in the index, so all the entries are read. */
  addText(wanted: string, weight: number): void {
    const hits = new Map<number, Hit>();
    this.entries.forEach(({ number, texts }, at) => {
      if (this.#places[number] !== at) return;
      texts.forEach((text, which) => {
        for (let from = 0; (from = text.indexOf(wanted, from)) >= 0; from += wanted.length) {
          addHit(hits, at, 1, which === 0, 1);
        }
      });
    });
    this.#add({ indexIn: (folded) => folded.indexOf(wanted) }, hits, weight);
  }

  terms(): Term[] {
    return this.#terms.toSorted((a, b) => b.worth - a.worth).map(({ term }) => term);
  }

  /** The best first: at least `count`, if there are so many. */
  best(count: number): number[] {
    const least = Float64Array.from(this.#scores.values()).sort().at(-count) ?? -Infinity;
    const best: [number, number][] = [];
    this.#scores.forEach((score, at) => score >= least && best.push([at, score]));
    return best.sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([at]) => at);
  }

  #add(term: Term, hits: Map<number, Hit>, weight: number): void {
    // Summed as whole numbers, so that the order of the hits makes no difference.
    const holders = hits.values().reduce((sum, { likeness }) => sum + Math.round(100 * likeness), 0) / 100;
    const worth = weight * Math.log(1 + (this.#candidateCount - holders + 0.5) / (holders + 0.5));
    hits.forEach(({ inTitle, inText, likeness }, at) => {
      const ratio = Math.min((this.entries[at]?.length ?? 0) / this.#meanLength, LONGEST_RATIO);
      // Repeats of a poor likeness never add up to the word itself.
      const count = (TITLE_WEIGHT * inTitle + inText / (1 - B + B * ratio)) / likeness;
      this.#scores.set(at, (this.#scores.get(at) ?? 0) + worth * likeness * count / (count + K1));
    });
    if (hits.size > 0) this.#terms.push({ term, worth });
  }
}

function addHit(hits: Map<number, Hit>, at: number, count: number, isTitle: boolean, likeness: number): void {
  const hit = hits.getOrInsertComputed(at, () => ({ inTitle: 0, inText: 0, likeness: 0 }));
  hit[isTitle ? "inTitle" : "inText"] += count * likeness;
  hit.likeness = Math.max(hit.likeness, likeness);
}

function holdsAll({ texts }: IndexedItem, phrases: Term[]): boolean {
  return phrases.every((phrase) => texts.some((text) => phrase.indexIn(text) >= 0));
}

function throttled(pause: () => Promise<void>): () => Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await pause();
    sliceEnd = performance.now() + SLICE_MS;
  };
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

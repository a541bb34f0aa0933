import type { Forms } from "./forms.ts";
import { eachWord } from "./words.ts";

export interface Scanned {
  /** The title first. */
  texts: readonly string[];
}

/** How often an item holds a word's forms, each counted by its likeness, and the best likeness. */
export interface Hit<T> {
  holder: T;
  inTitle: number;
  inAll: number;
  likeness: number;
}

/** Looks for words in the texts of many items. */
export class Scan<T extends Scanned> {
  #vocabulary?: Scanned;

  constructor(private readonly items: readonly T[]) {}

  /** Takes as long as about thirty scans. After it, a word that is in no text needs none. */
  listWords(): void {
    this.#vocabulary = { texts: [wordsIn(this.items, /\S/g).words.join(" ")] };
  }

  hitsOf({ pattern, likeness }: Forms): Hit<T>[] {
    const hits: Hit<T>[] = [];
    if (this.#vocabulary?.texts.every((text) => text.search(pattern) < 0)) return hits;
    let [count, best] = [0, 0];
    const visit = (word: string): void => {
      const weight = likeness(word);
      count += weight;
      best = Math.max(best, weight);
    };
    for (const holder of this.items) {
      let inTitle = -1;
      count = best = 0;
      for (const text of holder.texts) {
        eachWord(text, pattern, visit);
        if (inTitle < 0) inTitle = count;
      }
      if (best > 0) hits.push({ holder, inTitle, inAll: count, likeness: best });
    }
    return hits;
  }

  /** The words in which a pattern matches, and a scan that is enough to find them again. */
  wordsWith(pattern: RegExp): { words: string[]; scan: Scan<T> } {
    if (this.#vocabulary) return { words: wordsIn([this.#vocabulary], pattern).words, scan: this };
    const { words, holders } = wordsIn(this.items, pattern);
    return { words, scan: new Scan(holders) };
  }
}

function wordsIn<T extends Scanned>(items: readonly T[], pattern: RegExp): { words: string[]; holders: T[] } {
  const words = new Set<string>();
  let count = 0;
  const visit = (word: string): void => {
    words.add(word);
    count++;
  };
  const holders = items.filter(({ texts }) => {
    count = 0;
    for (const text of texts) eachWord(text, pattern, visit);
    return count > 0;
  });
  return { words: [...words], holders };
}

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
export interface Finder<T> {
  hitsOf(forms: Forms): Hit<T>[];
  /** The words in which a pattern matches, and a finder that is enough to find them again. */
  wordsWith(pattern: RegExp): { words: string[]; finder: Finder<T> };
}

/** Reads all the texts anew for each word. */
export class Scan<T extends Scanned> implements Finder<T> {
  constructor(private readonly items: readonly T[]) {}

  hitsOf({ pattern, likeness }: Forms): Hit<T>[] {
    const hits: Hit<T>[] = [];
    this.#eachWord(pattern, (word, holder, isTitle) => {
      const weight = likeness(word);
      if (weight === 0) return;
      let hit = hits.at(-1);
      if (hit?.holder !== holder) hits.push(hit = { holder, inTitle: 0, inAll: 0, likeness: 0 });
      addTo(hit, weight, isTitle);
    });
    return hits;
  }

  wordsWith(pattern: RegExp): { words: string[]; finder: Finder<T> } {
    const [words, holders] = [new Set<string>(), new Set<T>()];
    this.#eachWord(pattern, (word, holder) => {
      words.add(word);
      holders.add(holder);
    });
    return { words: [...words], finder: new Scan([...holders]) };
  }

  #eachWord(pattern: RegExp, visit: (word: string, holder: T, isTitle: boolean) => void): void {
    for (const holder of this.items) {
      let isTitle = true;
      const visitWord = (word: string): void => visit(word, holder, isTitle);
      for (const text of holder.texts) {
        eachWord(text, pattern, visitWord);
        isTitle = false;
      }
    }
  }
}

export function addTo(hit: Hit<unknown>, likeness: number, isTitle: boolean): void {
  if (isTitle) hit.inTitle += likeness;
  hit.inAll += likeness;
  hit.likeness = Math.max(hit.likeness, likeness);
}

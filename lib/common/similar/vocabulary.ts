import type { Forms } from "./forms.ts";
import { addTo, type Finder, type Hit, type Scanned } from "./scan.ts";
import { eachWord, isLetterAt } from "./words.ts";

const SLOT_BITS = 18;

/** Where every word occurs. Listing that takes as long as some twenty scans, and spares all further ones. */
export class Vocabulary<T extends Scanned> implements Finder<T> {
  readonly #ids = new Map<string, number>();
  // Cutting each word out of its text to look it up takes several times as long. So each slot holds two
  // hashes of a recent word, and its id.
  readonly #slots = new Int32Array(3 << SLOT_BITS);
  /** By id, the word's latest occurrence. They are counted from 1. */
  readonly #latest: number[] = [];
  #joined = "";
  #count = 0;
  /** For each occurrence: the one before it of the same word, or 0; and its item's index, inverted in a title. */
  readonly #earlier: Int32Array;
  readonly #places: Int32Array;

  static async of<T extends Scanned>(items: readonly T[], pause: () => Promise<void>): Promise<Finder<T>> {
    const vocabulary = new Vocabulary(items);
    for (const [index, { texts }] of items.entries()) {
      await pause();
      texts.forEach((text, at) => vocabulary.#add(text, at === 0 ? ~index : index));
    }
    vocabulary.#joined = [...vocabulary.#ids.keys()].join(" ");
    return vocabulary;
  }

  private constructor(private readonly items: readonly T[]) {
    // The part that is never written to takes no memory.
    const most = items.flatMap(({ texts }) => texts).reduce((sum, text) => sum + (text.length >> 1) + 1, 1);
    this.#earlier = new Int32Array(most);
    this.#places = new Int32Array(most);
  }

  hitsOf({ pattern, likeness }: Forms): Hit<T>[] {
    const hits = new Array<Hit<T> | undefined>(this.items.length);
    eachWord(this.#joined, pattern, (word) => {
      const weight = likeness(word);
      for (let at = this.#latest[this.#ids.get(word) ?? -1]; at && weight > 0; at = this.#earlier[at]) {
        const place = this.#places[at] ?? 0;
        const index = place < 0 ? ~place : place;
        const holder = this.items[index];
        if (holder) addTo(hits[index] ??= { holder, inTitle: 0, inAll: 0, likeness: 0 }, weight, place < 0);
      }
    });
    return hits.filter((hit) => hit !== undefined);
  }

  wordsWith(pattern: RegExp): { words: string[]; finder: Finder<T> } {
    const words: string[] = [];
    eachWord(this.#joined, pattern, (word) => words.push(word));
    return { words, finder: this };
  }

  #add(text: string, place: number): void {
    const slots = this.#slots;
    for (let end = 0; end < text.length; end++) {
      const start = end;
      let hash = 1;
      let check = 1;
      for (; end < text.length && isLetterAt(text, end); end++) {
        hash = Math.imul(hash ^ text.charCodeAt(end), 0x9e3779b1);
        check = Math.imul(check + text.charCodeAt(end), 0x01000193);
      }
      if (end === start) continue;
      const slot = 3 * (hash >>> (32 - SLOT_BITS));
      if (slots[slot] !== hash || slots[slot + 1] !== check) {
        slots.set([hash, check, this.#idOf(text.slice(start, end))], slot);
      }
      const id = slots[slot + 2] ?? 0;
      this.#places[++this.#count] = place;
      this.#earlier[this.#count] = this.#latest[id] ?? 0;
      this.#latest[id] = this.#count;
    }
  }

  #idOf(word: string): number {
    return this.#ids.getOrInsertComputed(word, () => this.#latest.push(0) - 1);
  }
}

import { eachWord, isLetter } from "./letters.ts";

const WORDS_PER_PAGE = 4_096;
// Fixed, since sorting a million words into more buckets would hold up a call.
const BUCKET_BITS = 18;

/**
 * Gives each word an id, counted from 1 and never used again. Cutting a word out of its text to look it up in a Map
 * takes several times as long as all the rest, so a word is known by two 32-bit hashes.
 */
export class Vocabulary {
  readonly #words = [""];
  /** The first id in each bucket. */
  readonly #buckets = new Int32Array(2 ** BUCKET_BITS);
  /** Three numbers for each id: its two hashes, and the next id in its bucket. */
  #records = new Int32Array(0);
  /** The words, joined for patterns to run over. A page is joined when it is needed. */
  readonly #pages: (string | undefined)[] = [];

  /** Every id is below this. */
  get size(): number {
    return this.#words.length;
  }

  /** Fills `ids` with those of the words that start between `from` and `to`, adding the new ones. */
  read(text: string, from: number, to: number, ids: Int32Array): { count: number; end: number } {
    let count = 0;
    let end = from;
    for (; end < to; end++) {
      const start = end;
      let hash = 1;
      let check = 1;
      for (; end < text.length; end++) {
        const code = text.charCodeAt(end);
        if ((code < 97 || code > 122) && !isLetter(code)) break;
        hash = Math.imul(hash ^ code, 0x9e3779b1);
        check = Math.imul(check + code, 0x01000193);
      }
      if (end === start) continue;
      ids[count++] = this.#find(hash, check) || this.#add(text.slice(start, end), hash, check);
    }
    return { count, end };
  }

  /** For a word that it has. */
  idOf(word: string): number {
    const ids = new Int32Array(1);
    this.read(word, 0, 1, ids);
    return ids[0] ?? 0;
  }

  forget(id: number): void {
    this.#words[id] = "";
    this.#records.fill(0, 3 * id, 3 * id + 2);
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
  }

  /** The words in which the global `pattern` matches. They are sorted, so that no answer depends on past changes. */
  wordsWith(pattern: RegExp): string[] {
    const words: string[] = [];
    const add = (word: string): number => words.push(word);
    for (const page of this.pages()) eachWord(page, pattern, add);
    return words.sort();
  }

  *pages(): Generator<string> {
    for (let page = 0; page * WORDS_PER_PAGE < this.#words.length; page++) {
      yield this.#pages[page] ??= this.#words.slice(page * WORDS_PER_PAGE, (page + 1) * WORDS_PER_PAGE).join(
        " ",
      );
    }
  }

  #find(hash: number, check: number): number {
    const records = this.#records;
    let id = this.#buckets[hash >>> (32 - BUCKET_BITS)] ?? 0;
    while (id > 0 && (records[3 * id] !== hash || records[3 * id + 1] !== check)) {
      id = records[3 * id + 2] ?? 0;
    }
    return id;
  }

  #add(word: string, hash: number, check: number): number {
    // A slice can keep its whole text in memory, even after the note is locked.
    const id = this.#words.push(` ${word}`.slice(1)) - 1;
    const bucket = hash >>> (32 - BUCKET_BITS);
    const records = this.#records = withRoom(this.#records, 3 * this.size);
    records[3 * id] = hash;
    records[3 * id + 1] = check;
    records[3 * id + 2] = this.#buckets[bucket] ?? 0;
    this.#buckets[bucket] = id;
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
    return id;
  }
}

/** The same numbers, in an array of at least this length. */
export function withRoom(numbers: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (numbers.length >= length) return numbers;
  const longer = new Int32Array(2 * length);
  longer.set(numbers);
  return longer;
}

import { eachWord, isLetter } from "./letters.ts";

const WORDS_PER_PAGE = 4_096;
const FIRST_ROOM = 1_024;

/**
 * Gives each word an id, counted from 1 and never used again. Cutting a word out of its text to look it up in a Map
 * takes several times as long as all the rest, so a word is known by two 32-bit hashes.
 */
export class Vocabulary {
  readonly #words = [""];
  /** By id, its two hashes. */
  #hashes = new Int32Array(2 * FIRST_ROOM);
  /** Each id, at the first free place from where its hash points. At most half are taken. */
  #table = new Int32Array(2 * FIRST_ROOM);
  /** The words, joined for patterns to run over. A page is joined when it is needed. */
  readonly #pages: (string | undefined)[] = [];

  /** Every id is below this. */
  get room(): number {
    return this.#hashes.length / 2;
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
      ids[count++] = this.#table[this.#placeOf(hash, check)] ||
        this.#add(text.slice(start, end), hash, check);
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
    this.#hashes.fill(0, 2 * id, 2 * id + 2);
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
  }

  /** The words in which the global `pattern` matches. They are sorted, so that no answer depends on past changes. */
  wordsWith(pattern: RegExp): string[] {
    const words: string[] = [];
    const add = (word: string): number => words.push(word);
    for (let page = 0; page * WORDS_PER_PAGE < this.#words.length; page++) {
      this.#pages[page] ??= this.#words.slice(page * WORDS_PER_PAGE, (page + 1) * WORDS_PER_PAGE).join(" ");
      eachWord(this.#pages[page] ?? "", pattern, add);
    }
    return words.sort();
  }

  /** Where in the table this word is, or would go. */
  #placeOf(hash: number, check: number): number {
    const table = this.#table;
    const hashes = this.#hashes;
    const last = table.length - 1;
    for (let place = hash >>> Math.clz32(last);; place = (place + 1) & last) {
      const id = table[place] ?? 0;
      if (id === 0 || (hashes[2 * id] === hash && hashes[2 * id + 1] === check)) return place;
    }
  }

  #add(word: string, hash: number, check: number): number {
    if (this.#words.length === this.room) this.#grow();
    // A slice can keep its whole text in memory, even after the note is locked.
    const id = this.#words.push(` ${word}`.slice(1)) - 1;
    this.#table[this.#placeOf(hash, check)] = id;
    this.#hashes[2 * id] = hash;
    this.#hashes[2 * id + 1] = check;
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
    return id;
  }

  #grow(): void {
    const hashes = this.#hashes = grown(this.#hashes, 2 * this.#hashes.length);
    this.#table = new Int32Array(hashes.length);
    for (let id = 1; id < this.#words.length; id++) {
      this.#table[this.#placeOf(hashes[2 * id] ?? 0, hashes[2 * id + 1] ?? 0)] = id;
    }
  }
}

export function grown(numbers: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (numbers.length >= length) return numbers;
  const longer = new Int32Array(length);
  longer.set(numbers);
  return longer;
}

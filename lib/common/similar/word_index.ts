import { eachWord, isLetter } from "./letters.ts";

const CHARS_PER_STEP = 100_000;
const SLOT_BITS = 18;
const WORDS_PER_PAGE = 4_096;
// Postings are kept in blocks, so that growing never copies them.
const BLOCK_BITS = 16;
const IN_BLOCK = 2 ** BLOCK_BITS - 1;
// A posting is three numbers: the word's posting before it, or 0; the word's id; and its entry, title flag and count.
const [EARLIER, WORD, PLACE] = [0, 1, 2];
const [MOST_COUNTED, IN_TITLE, ENTRY_SHIFT] = [255, 256, 9];
const NO_BLOCK = new Int32Array(0);

/** The texts of one note or reminder. */
export interface Entry {
  /** Counted from 1, and never used again. */
  readonly number: number;
  /** Folded, and the title first. */
  readonly texts: readonly string[];
  readonly length: number;
  /** How many of the texts are indexed, and how much of the next. */
  done: number;
  offset: number;
  /** Where each run of its postings starts and ends. */
  runs: readonly number[];
}

/** Which entries hold each word, and how often. It is changed one entry at a time. */
export class WordIndex {
  readonly #entries = new Map<number, Entry>();
  #entryCount = 0;

  readonly #ids = new Map<string, number>();
  // Cutting each word out of its text to look it up takes several times as long as the rest. So each slot holds
  // two hashes of a recent word, and its id.
  readonly #slots = new Int32Array(3 << SLOT_BITS);
  /** By id: the word, its latest posting, and how many of its postings are in use. */
  readonly #words = [""];
  readonly #latest = [0];
  readonly #uses = [0];
  /** The words, joined for patterns to run over. A page is joined when it is needed. */
  readonly #pages: (string | undefined)[] = [];

  readonly #blocks: Int32Array[] = [];
  #postingCount = 0;
  #removedCount = 0;

  /** One more than the highest entry number. */
  get size(): number {
    return this.#entryCount + 1;
  }

  /** Most of its memory is that of removed entries, so it is time for a new one. */
  get isWasteful(): boolean {
    return 2 * this.#removedCount > this.#postingCount;
  }

  /** The entry with this key, made anew unless it has these texts. Its words are found once `advance` has read them. */
  put(key: number, texts: readonly string[]): Entry {
    const known = this.#entries.get(key);
    if (known && areEqual(known.texts, texts)) return known;
    this.remove(key);
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    const entry = { number: ++this.#entryCount, texts, length, done: 0, offset: 0, runs: [] };
    this.#entries.set(key, entry);
    return entry;
  }

  get(key: number): Entry | undefined {
    return this.#entries.get(key);
  }

  /** Indexes up to a few milliseconds' worth of an entry. False if there was nothing left to do. */
  advance(entry: Entry): boolean {
    if (entry.done === entry.texts.length) return false;
    const first = this.#postingCount + 1;
    for (let left = CHARS_PER_STEP, text; left > 0 && (text = entry.texts[entry.done]) !== undefined;) {
      const place = (entry.number << ENTRY_SHIFT) | (entry.done === 0 ? IN_TITLE : 0);
      const end = this.#read(text, entry.offset, Math.min(text.length, entry.offset + left), place);
      left -= end - entry.offset;
      entry.offset = end < text.length ? end : 0;
      if (end >= text.length) entry.done++;
    }
    entry.runs = entry.runs.concat(first, this.#postingCount);
    return true;
  }

  /** A word that no other entry holds is forgotten. */
  remove(key: number): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    entry.done = entry.texts.length;
    for (let run = 0; run < entry.runs.length; run += 2) {
      for (let at = entry.runs[run] ?? 0; at <= (entry.runs[run + 1] ?? -1); at++) this.#removePosting(at);
    }
  }

  keepOnly(isKept: (key: number) => boolean): void {
    for (const key of this.#entries.keys()) if (!isKept(key)) this.remove(key);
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

  /** Visits the entries that hold a word, by number and some more than once, until `visit` returns true. */
  someHolder(
    word: string,
    visit: (entry: number, count: number, isTitle: boolean) => boolean | void,
  ): boolean {
    for (let at = this.#latest[this.#ids.get(word) ?? 0] ?? 0; at > 0;) {
      const block = this.#blockOf(at);
      const start = 3 * (at & IN_BLOCK);
      const place = block[start + PLACE] ?? 0;
      if (place && visit(place >>> ENTRY_SHIFT, place & MOST_COUNTED, (place & IN_TITLE) !== 0)) return true;
      at = block[start + EARLIER] ?? 0;
    }
    return false;
  }

  /** Reads the words that start before `to`, and returns where it stopped. */
  #read(text: string, from: number, to: number, place: number): number {
    const slots = this.#slots;
    const first = this.#postingCount + 1;
    let end = from;
    for (; end < to; end++) {
      const start = end;
      let hash = 1;
      let check = 1;
      for (let code; end < text.length && isLetter(code = text.charCodeAt(end)); end++) {
        hash = Math.imul(hash ^ code, 0x9e3779b1);
        check = Math.imul(check + code, 0x01000193);
      }
      if (end === start) continue;
      const slot = 3 * (hash >>> (32 - SLOT_BITS));
      let id = slots[slot + 2] ?? 0;
      if (slots[slot] !== hash || slots[slot + 1] !== check || this.#uses[id] === 0) {
        slots[slot] = hash;
        slots[slot + 1] = check;
        slots[slot + 2] = id = this.#idOf(text.slice(start, end));
      }
      this.#count(id, place, first);
    }
    return end;
  }

  #idOf(word: string): number {
    const known = this.#ids.get(word);
    if (known !== undefined) return known;
    // A slice can keep the whole text in memory, also after its note is locked.
    const copy = ` ${word}`.slice(1);
    const id = this.#words.push(copy) - 1;
    this.#ids.set(copy, id);
    this.#latest.push(0);
    this.#uses.push(0);
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
    return id;
  }

  /** The postings from `first` on are those of the same text. */
  #count(id: number, place: number, first: number): void {
    const latest = this.#latest[id] ?? 0;
    if (latest >= first) {
      const block = this.#blockOf(latest);
      const index = 3 * (latest & IN_BLOCK) + PLACE;
      const counted = block[index] ?? 0;
      if ((counted & MOST_COUNTED) < MOST_COUNTED) block[index] = counted + 1;
      return;
    }
    const at = this.#latest[id] = ++this.#postingCount;
    if (at >>> BLOCK_BITS === this.#blocks.length) this.#blocks.push(new Int32Array(3 << BLOCK_BITS));
    const block = this.#blockOf(at);
    const start = 3 * (at & IN_BLOCK);
    block[start + EARLIER] = latest;
    block[start + WORD] = id;
    block[start + PLACE] = place + 1;
    this.#uses[id] = (this.#uses[id] ?? 0) + 1;
  }

  /** It stays as a link to the earlier ones. */
  #removePosting(at: number): void {
    const block = this.#blockOf(at);
    const start = 3 * (at & IN_BLOCK);
    const id = block[start + WORD] ?? 0;
    block[start + WORD] = block[start + PLACE] = 0;
    this.#removedCount++;
    if ((this.#uses[id] = (this.#uses[id] ?? 0) - 1) > 0) return;
    this.#ids.delete(this.#words[id] ?? "");
    this.#words[id] = "";
    this.#pages[Math.floor(id / WORDS_PER_PAGE)] = undefined;
  }

  #blockOf(posting: number): Int32Array {
    return this.#blocks[posting >>> BLOCK_BITS] ?? NO_BLOCK;
  }
}

function areEqual(a: readonly string[], b: readonly string[]): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

import { Vocabulary, withRoom } from "./vocabulary.ts";

const CHARS_PER_STEP = 50_000;
// Postings are kept in blocks, so that growing never copies them.
const BLOCK_BITS = 16;
const IN_BLOCK = 2 ** BLOCK_BITS - 1;
// A posting is three numbers: the word's posting before it, or 0; the word's id; and its entry, title flag and count.
const [EARLIER, WORD, PLACE] = [0, 1, 2];
const [MOST_COUNTED, IN_TITLE, ENTRY_SHIFT] = [255, 256, 9];
const NO_BLOCK = new Int32Array(0);

/** The texts of one note or reminder. */
export interface IndexedItem {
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
  readonly #entries = new Map<number, IndexedItem>();
  #entryCount = 0;

  readonly #vocabulary = new Vocabulary();
  /** By a word's id: its latest posting, and how many of its postings are in use. */
  #latest = NO_BLOCK;
  #uses = NO_BLOCK;
  readonly #idsRead = new Int32Array(CHARS_PER_STEP / 2 + 1);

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
  put(key: number, texts: readonly string[]): IndexedItem {
    const known = this.#entries.get(key);
    if (known && areEqual(known.texts, texts)) return known;
    this.remove(key);
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    const entry = { number: ++this.#entryCount, texts, length, done: 0, offset: 0, runs: [] };
    this.#entries.set(key, entry);
    return entry;
  }

  get(key: number): IndexedItem | undefined {
    return this.#entries.get(key);
  }

  /** Indexes up to a few milliseconds' worth of an entry. False if there was nothing left to do. */
  advance(entry: IndexedItem): boolean {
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

  /** What the next `wordsWith` would have to do first, in small steps. */
  *prepare(): Generator<void> {
    for (const _ of this.#vocabulary.pages()) yield;
  }

  /** The words in which the global `pattern` matches, sorted. */
  wordsWith(pattern: RegExp): string[] {
    return this.#vocabulary.wordsWith(pattern);
  }

  /** Visits the entries that hold one of its words, by number and some more than once, until `visit` returns true. */
  someHolder(
    word: string,
    visit: (entry: number, count: number, isTitle: boolean) => boolean | void,
  ): boolean {
    for (let at = this.#latest[this.#vocabulary.idOf(word)] ?? 0; at > 0;) {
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
    const ids = this.#idsRead;
    const { count, end } = this.#vocabulary.read(text, from, to, ids);
    const latest = this.#latest = withRoom(this.#latest, this.#vocabulary.size);
    const uses = this.#uses = withRoom(this.#uses, this.#vocabulary.size);
    const first = this.#postingCount + 1;
    while (this.#blocks.length <= (first + count) >>> BLOCK_BITS) {
      this.#blocks.push(new Int32Array(3 << BLOCK_BITS));
    }
    let next = first;
    for (let index = 0; index < count; index++) {
      const id = ids[index] ?? 0;
      const earlier = latest[id] ?? 0;
      const at = earlier >= first ? earlier : next++;
      const block = this.#blockOf(at);
      const start = 3 * (at & IN_BLOCK);
      if (at !== earlier) {
        block[start + EARLIER] = earlier;
        block[start + WORD] = id;
        block[start + PLACE] = place + 1;
        latest[id] = at;
        uses[id] = (uses[id] ?? 0) + 1;
      } else block[start + PLACE] = Math.min((block[start + PLACE] ?? 0) + 1, place + MOST_COUNTED);
    }
    this.#postingCount = next - 1;
    return end;
  }

  /** It stays as a link to the earlier ones. */
  #removePosting(at: number): void {
    const block = this.#blockOf(at);
    const start = 3 * (at & IN_BLOCK);
    const id = block[start + WORD] ?? 0;
    block[start + WORD] = block[start + PLACE] = 0;
    this.#removedCount++;
    if ((this.#uses[id] = (this.#uses[id] ?? 0) - 1) === 0) this.#vocabulary.forget(id);
  }

  #blockOf(posting: number): Int32Array {
    return this.#blocks[posting >>> BLOCK_BITS] ?? NO_BLOCK;
  }
}

function areEqual(a: readonly string[], b: readonly string[]): boolean {
  return a === b || (a.length === b.length && a.every((text, at) => text === b[at]));
}

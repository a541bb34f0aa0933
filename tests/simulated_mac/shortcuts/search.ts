import { shownLines, titleOf } from "../notes/content.ts";

export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+(?:['’][\p{L}]+)?/gu) ?? [];

/** What "contains" may mean in Find Notes. Both texts come folded. */
const MATCHERS = {
  /** Whole words; one with punctuation matches nothing. */
  words: (text, query) => query.split(/\s+/).every((word) => wordsOf(text).includes(word)),
  substring: (text, query) => text.includes(query),
  /** Beginnings of words; punctuation is dropped, so a query of that alone matches every note. */
  fuzzy: (text, query) =>
    wordsOf(query).every((start) => wordsOf(text).some((word) => word.startsWith(start))),
};

export const nameOf = (note) => note.name ?? titleOf(note.paragraphs);

/** Find Notes, with an index that can be behind the app. */
export class Search {
  /** True: a new or renamed note is found only after `catchUp()`. A number: that many milliseconds late. */
  lag;
  #names = new Map();
  #missed = new Set();
  #cutAt = new Map();

  constructor(private app, private options) {
    this.lag = options.searchLag;
    this.catchUp();
    const setLines = app.setLines.bind(app);
    app.setLines = (note, lines) => {
      setLines(note, lines);
      this.#cutAt.set(note, app.options.now());
    };
  }

  catchUp() {
    this.#missed.clear();
    this.#cutAt.clear();
    for (const note of this.app.liveNotes()) this.#names.set(note, nameOf(note));
  }

  /** This note is not found until `catchUp()`. */
  miss(note) {
    this.#missed.add(note);
  }

  /** Each row is `{property, query}`. */
  find(rows, needsAll) {
    const matches = MATCHERS[this.options.readings.search];
    return this.app.liveNotes().filter((note) => {
      const name = this.#indexedName(note);
      if (name === undefined || !this.#isSearched(note)) return false;
      const fits = ({ property, query }) =>
        matches(
          folded(property === "Name" ? name : shownLines(note.paragraphs).slice(1).join("\n")),
          folded(query),
        );
      return needsAll ? rows.every(fits) : rows.some(fits);
    });
  }

  /** The readings that apply to this note for being locked, shared or outside iCloud. */
  treatmentsOf(note) {
    const { locked, shared, otherAccounts } = this.options.readings;
    const isElsewhere = this.app.library.accountOf(note).type !== "icloud";
    return [note.locked && locked, this.app.isShared(note) && shared, isElsewhere && otherAccounts];
  }

  #indexedName(note) {
    const isBehind = this.lag === true || this.lag && this.app.options.now() - note.modified < this.lag;
    if (!isBehind) this.#names.set(note, nameOf(note));
    return this.#names.get(note);
  }

  #isSearched(note) {
    if (this.app.options.now() - this.#cutAt.get(note) < this.options.cutLag) return false;
    return this.app.library.folderOf(note).role !== "trash" && !this.#missed.has(note) &&
      !this.treatmentsOf(note).includes("notFound");
  }
}

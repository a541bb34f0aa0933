import { pause } from "../../common/call.ts";
import type { Content, Note } from "../model.ts";
import type { Digest } from "./digests.ts";
import type { Library } from "./library.ts";
import { type Scope, withDigest } from "./selection.ts";

const SLICE_MS = 40;
const NOTES_PER_BATCH = 100;

/** Makes a reader that is quick for these notes. */
type ReaderFor<Fact> = (library: Library, notes: Note[]) => (note: Note) => Fact;

export function fromContent<Fact>(
  factOf: (content: Content, library: Library, note: Note) => Fact,
): ReaderFor<Fact> {
  return (library, notes) => {
    const read = library.contentReaderFor(notes);
    return (note) => factOf(read(note), library, note);
  };
}

/** A fact that only a note's whole content tells. That is slower to read than a digest, so it waits until asked for. */
export class ContentCache<Fact> {
  // A digest is replaced whenever its note's content changes.
  readonly #facts = new WeakMap<Digest, Fact>();

  constructor(private readonly readerFor: ReaderFor<Fact>) {}

  /** The facts of those `notes` that `mayMatter`. */
  async factsOf(
    scope: Scope,
    notes: readonly Note[],
    mayMatter: (digest: Digest, note: Note) => boolean,
  ): Promise<Map<Note, Fact>> {
    const { library, call } = scope;
    const facts = new Map<Note, Fact>();
    const wanted = await withDigest(scope, notes, mayMatter);
    let sliceEnd = 0;
    for (let start = 0; start < wanted.length; start += NOTES_PER_BATCH) {
      const batch = wanted.slice(start, start + NOTES_PER_BATCH);
      const read = this.readerFor(library, batch.filter((note) => !this.#facts.has(library.digestOf(note))));
      for (const note of batch) {
        if (performance.now() > sliceEnd) {
          await pause(call, "The query was stopped. Try again: what it has read is kept.");
          sliceEnd = performance.now() + SLICE_MS;
        }
        facts.set(note, this.#facts.getOrInsertComputed(library.digestOf(note), () => read(note)));
      }
    }
    return facts;
  }
}

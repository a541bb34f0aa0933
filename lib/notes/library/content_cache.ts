import { setImmediate as yieldToEvents } from "node:timers/promises";
import { ToolError } from "../../common/errors.ts";
import type { Content, Note } from "../model.ts";
import type { Digest } from "./digests.ts";
import type { Library } from "./library.ts";
import { type Scope, withDigest } from "./selection.ts";

const SLICE_MS = 40;

/** A fact that only a note's whole content tells. That is slower to read than a digest, so it waits until asked for. */
export class ContentCache<Fact> {
  // A digest is replaced whenever its note's content changes.
  readonly #facts = new WeakMap<Digest, Fact>();

  constructor(private readonly read: (content: Content, library: Library) => Fact) {}

  /** The facts of those `notes` that `mayMatter`. */
  async factsOf(
    scope: Scope,
    notes: readonly Note[],
    mayMatter: (digest: Digest, note: Note) => boolean,
  ): Promise<Map<Note, Fact>> {
    const { library, call } = scope;
    const facts = new Map<Note, Fact>();
    let sliceEnd = 0;
    for (const note of await withDigest(scope, notes, mayMatter)) {
      if (performance.now() > sliceEnd) {
        await yieldToEvents();
        if (call.cancelled.aborted || call.expired.aborted) {
          throw new ToolError("unavailable", "The query was stopped. Try again: what it has read is kept.");
        }
        sliceEnd = performance.now() + SLICE_MS;
      }
      const read = (): Fact => this.read(library.contentOf(note), library);
      facts.set(note, this.#facts.getOrInsertComputed(library.digestOf(note), read));
    }
    return facts;
  }
}

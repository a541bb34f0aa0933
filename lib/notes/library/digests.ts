import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { fold } from "../../common/fold.ts";
import type { Library } from "./library.ts";
import type { Note } from "../model.ts";
import { plainWords, type Words } from "../store/words.ts";

// How long the index works before it lets pings and cancellations in.
const SLICE_MS = 40;
const NOTES_PER_CLOCK_LOOK = 8;

/** A note's words, folded for searching. */
export interface Digest extends Words {
  title: string;
  /** The body is undecodable, so only the title and the stored snippet are known. */
  damaged: boolean;
}

interface Entry extends Digest {
  note: Note;
  attachmentVersions: string;
  /** The library in which it was last found to be current. */
  checkedIn: number;
}

/** Every note's digest, in memory only. A digest is made on first use, and again when its rows change. */
export class Digests {
  readonly #entries = new Map<number, Entry>();
  readonly #ofAllLive = new WeakMap<Library, Digest[]>();

  /** Forgets the notes that are gone or locked, so that their text does not linger. */
  moveTo(library: Library): void {
    this.#entries.forEach(({ note }, key) => {
      if (library.noteWithKey(key)?.locked !== note.locked) this.#entries.delete(key);
    });
  }

  digestOf(library: Library, note: Note): Digest {
    let entry = this.#entries.get(note.key);
    if (!entry || !isCurrent(entry, library, note)) {
      this.#entries.set(note.key, entry = makeEntry(library, note));
    }
    entry.note = note;
    entry.checkedIn = library.serial;
    return entry;
  }

  /** The digests of many notes, in their order. What is done before a cancellation is kept. */
  async digestsOf(library: Library, notes: readonly Note[], call: Call): Promise<Digest[]> {
    const known = notes === library.live && this.#ofAllLive.get(library);
    if (known) return known;
    const digests: Digest[] = [];
    let sliceEnd = performance.now() + SLICE_MS;
    for (const note of notes) {
      digests.push(this.digestOf(library, note));
      if (digests.length % NOTES_PER_CLOCK_LOOK !== 0 || performance.now() < sliceEnd) continue;
      call.progress(digests.length, notes.length);
      await yieldToEvents();
      if (call.cancelled.aborted || call.expired.aborted) throw interrupted();
      sliceEnd = performance.now() + SLICE_MS;
    }
    if (notes === library.live) this.#ofAllLive.set(library, digests);
    return digests;
  }
}

/** A note's words; for an undecodable body, the little that its row knows. */
export function knownWords(library: Library, note: Note): Words {
  return library.wordsOf(note) ?? wordsOfRow(library, note);
}

function wordsOfRow(library: Library, note: Note): Words {
  return plainWords(`${note.name}\n${library.snippetOf(note)}`);
}

function makeEntry(library: Library, note: Note): Entry {
  const read = library.wordsOf(note);
  const words = read ?? wordsOfRow(library, note);
  const { attached, tags, mentions, sections, identifiers } = words;
  const body = fold(words.body);
  return {
    title: note.name.endsWith("…") && body ? /\S.*/.exec(body)?.[0] ?? "" : fold(note.name),
    body,
    attached: attached && fold(attached),
    tags,
    mentions,
    sections,
    identifiers,
    damaged: !read,
    note,
    attachmentVersions: versionsIn(library, words),
    checkedIn: library.serial,
  };
}

function isCurrent(entry: Entry, library: Library, note: Note): boolean {
  if (entry.note !== note && !isSameContent(entry.note, note)) return false;
  return entry.checkedIn === library.serial || entry.identifiers.length === 0 ||
    entry.attachmentVersions === versionsIn(library, entry);
}

function isSameContent(a: Note, b: Note): boolean {
  return a.id === b.id && a.version === b.version && a.bodyVersion === b.bodyVersion && a.name === b.name &&
    a.modifiedAt === b.modifiedAt && a.locked === b.locked && a.pending === b.pending;
}

/** Recognised text and transcripts arrive without the note's own row changing. */
function versionsIn(library: Library, { identifiers }: Words): string {
  return identifiers.map((identifier) => library.store.attachments().versionOf(identifier)).join(" ");
}

function interrupted(): ToolError {
  return new ToolError(
    "unavailable",
    "Reading the notes was stopped. Try again: it goes on where it left off.",
  );
}

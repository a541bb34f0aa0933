import { type Call, pause } from "../../common/call.ts";
import { fold } from "../../common/fold.ts";
import type { Library } from "./library.ts";
import type { Note } from "../model.ts";
import { plainWords, type Words } from "../store/words.ts";

// How long the index works before it lets pings and cancellations in.
const SLICE_MS = 40;
const NOTES_PER_CLOCK_LOOK = 8;
const NOTES_PER_BATCH = 100;
// A larger note would hold up a call that came in meanwhile, so it waits for a call that needs it.
const MAX_BYTES_AHEAD = 128 * 1024;

/** A note's words, folded for searching. */
export interface Digest extends Words {
  title: string;
  /** The body does, so a search can skip the title. */
  startsWithTitle: boolean;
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
    return this.#current(library, note) ?? this.#add(library, note, library.wordsOf(note));
  }

  /** Makes the digests of the live notes ahead of time, one at each step. */
  *prepare(library: Library): Generator<void> {
    yield* library.store.prepareAttachments();
    for (const note of library.live) {
      if (this.#ofAllLive.has(library)) return;
      const isDue = !note.pending && !this.#current(library, note);
      const words = isDue && library.store.wordsOf(note, MAX_BYTES_AHEAD);
      if (words) this.#add(library, note, words);
      yield;
    }
  }

  /** The digests of many notes, in their order. What is done before a cancellation is kept. */
  async digestsOf(library: Library, notes: readonly Note[], call: Call): Promise<Digest[]> {
    const known = notes === library.live && this.#ofAllLive.get(library);
    if (known) return known;
    const digests: Digest[] = [];
    let sliceEnd = performance.now() + SLICE_MS;
    for (const digest of this.#inBatches(library, notes)) {
      digests.push(digest);
      if (digests.length % NOTES_PER_CLOCK_LOOK !== 0 || performance.now() < sliceEnd) continue;
      call.progress(digests.length, notes.length);
      await pause(call, "Reading the notes was stopped. Try again: it goes on where it left off.");
      sliceEnd = performance.now() + SLICE_MS;
    }
    if (notes === library.live) this.#ofAllLive.set(library, digests);
    return digests;
  }

  *#inBatches(library: Library, notes: readonly Note[]): Generator<Digest> {
    for (let start = 0; start < notes.length; start += NOTES_PER_BATCH) {
      const batch = notes.slice(start, start + NOTES_PER_BATCH);
      const unread = batch.filter(({ key }) => !this.#entries.has(key));
      const read = library.store.wordsReaderFor(unread);
      for (const note of batch) {
        yield this.#current(library, note) ??
          this.#add(library, note, note.pending ? library.wordsOf(note) : read(note));
      }
    }
  }

  #current(library: Library, note: Note): Digest | undefined {
    const entry = this.#entries.get(note.key);
    if (!entry || !isCurrent(entry, library, note)) return undefined;
    entry.note = note;
    entry.checkedIn = library.serial;
    return entry;
  }

  #add(library: Library, note: Note, words: Words | undefined): Digest {
    const entry = makeEntry(library, note, words);
    this.#entries.set(note.key, entry);
    return entry;
  }
}

/** A note's words; for an undecodable body, the little that its row knows. */
export function knownWords(library: Library, note: Note): Words {
  return library.wordsOf(note) ?? wordsOfRow(library, note);
}

function wordsOfRow(library: Library, note: Note): Words {
  return plainWords(`${note.name}\n${library.snippetOf(note)}`);
}

function makeEntry(library: Library, note: Note, read: Words | undefined): Entry {
  const words = read ?? wordsOfRow(library, note);
  const { attached, tags, mentions, sections, identifiers } = words;
  const body = fold(words.body);
  const title = note.name.endsWith("…") && body ? /\S.*/.exec(body)?.[0] ?? "" : fold(note.name);
  return {
    title,
    startsWithTitle: body.startsWith(title),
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

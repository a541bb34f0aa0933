import { type Call, pause } from "../../common/call.ts";
import { fold, foldInSteps } from "../../common/fold.ts";
import { rehearse } from "../../common/similar/similar.ts";
import { WordIndex } from "../../common/similar/word_index.ts";
import type { Document } from "../document/model.ts";
import { plainText } from "../document/plain_text.ts";
import { spanGroups } from "../document/spans.ts";
import { tagsIn } from "../document/tags.ts";
import type { Note } from "../model.ts";
import { NONE, type NoteReader, type NoteSource, type Words, wordsOfText } from "../source.ts";

// How long the index works before it lets pings and cancellations in.
const SLICE_MS = 40;
const NOTES_PER_CLOCK_LOOK = 8;
const NOTES_PER_BATCH = 100;
// A larger note would hold up a call that came in meanwhile, so it waits for a call that needs it.
const MAX_BYTES_AHEAD = 384 * 1024;

/** A note's words, folded for searching. */
export interface Digest extends Words {
  title: string;
  labels: string;
  /** All that `similar` reads of it, the title first. */
  texts: readonly string[];
  documents: readonly string[];
  /** The body does, so a search can skip the title. */
  startsWithTitle: boolean;
  /** The body is undecodable, so only the title and the stored snippet are known. */
  damaged: boolean;
}

interface Entry extends Digest {
  note: Note;
  attachmentVersions: string;
  /** The source in which it was last found to be current. */
  checkedIn: symbol;
}

/** Every note's digest, in memory only. A digest is made on first use, and again when its rows change. */
export class Digests {
  readonly #entries = new Map<number, Entry>();
  /** Each stands for a source without keeping it in memory. */
  #symbols = new WeakMap<NoteSource, symbol>();
  #words?: WordIndex;

  /** The digests' words, by note key. A search adds what `prepare` has not come to. */
  get words(): WordIndex {
    return this.#words ??= new WordIndex();
  }

  /** Forgets the notes that are gone, hidden or locked, so that their text does not linger. */
  keepOnly(noteWithKey: (key: number) => Note | undefined): void {
    // Links may have been hidden too, so attachments are checked again.
    this.#symbols = new WeakMap();
    this.#entries.forEach(({ note }, key) => {
      if (noteWithKey(key)?.locked !== note.locked) this.#entries.delete(key);
    });
    this.#words?.keepOnly((key) => this.#entries.has(key));
    if (this.#words?.isWasteful) this.#words = undefined;
  }

  digestOf(source: NoteSource, note: Note, reader: NoteReader = source): Digest {
    return this.#current(source, note) ?? this.#add(source, note, wordsOf(reader, note));
  }

  /**
   * Makes the digests of these notes ahead of time, and then indexes their words, one note at each step.
   * `onAll` gets the digests, unless some had to be left to a call.
   */
  *prepare(source: NoteSource, notes: readonly Note[], onAll?: (digests: Digest[]) => void): Generator<void> {
    yield* source.prepare();
    const digests: Digest[] = [];
    for (const note of notes) {
      const isDue = !note.pending && !this.#current(source, note);
      const words = isDue && source.wordsOf(note, MAX_BYTES_AHEAD);
      if (words) {
        const folded = { body: yield* foldInSteps(words.body), attached: yield* foldInSteps(words.attached) };
        // A call in between may have made it.
        if (!this.#current(source, note)) this.#add(source, note, words, folded);
      }
      const digest = this.#current(source, note);
      if (digest) digests.push(digest);
      yield;
    }
    if (digests.length === notes.length) onAll?.(digests);
    const { words } = this;
    for (const { key } of notes) {
      const digest = this.#entries.get(key);
      const entry = words.get(key) ?? (digest && words.put(key, digest.texts));
      do yield; while (entry && words.advance(entry));
    }
    yield* words.prepare();
    rehearse();
  }

  /** The digests of many notes, in their order. What is done before a cancellation is kept. */
  async digestsOf(source: NoteSource, notes: readonly Note[], call: Call): Promise<Digest[]> {
    const digests: Digest[] = [];
    let sliceEnd = performance.now() + SLICE_MS;
    for (let start = 0; start < notes.length; start += NOTES_PER_BATCH) {
      const batch = notes.slice(start, start + NOTES_PER_BATCH);
      const reader = source.readerFor(batch.filter(({ key }) => !this.#entries.has(key)));
      for (const note of batch) {
        digests.push(this.digestOf(source, note, reader));
        if (digests.length % NOTES_PER_CLOCK_LOOK !== 0 || performance.now() < sliceEnd) continue;
        call.progress(digests.length, notes.length);
        await pause(call, "Reading the notes was stopped. Try again: it goes on where it left off.");
        sliceEnd = performance.now() + SLICE_MS;
      }
    }
    return digests;
  }

  #current(source: NoteSource, note: Note): Digest | undefined {
    const entry = this.#entries.get(note.key);
    if (!entry || (entry.note !== note && !isSameContent(entry.note, note))) return undefined;
    if (entry.identifiers.length > 0 && entry.checkedIn !== this.#symbolOf(source)) {
      if (entry.attachmentVersions !== attachmentVersions(source, entry)) return undefined;
      entry.checkedIn = this.#symbolOf(source);
    }
    entry.note = note;
    return entry;
  }

  #symbolOf(source: NoteSource): symbol {
    return this.#symbols.getOrInsertComputed(source, () => Symbol());
  }

  #add(
    source: NoteSource,
    note: Note,
    read: Words | undefined,
    folded?: Pick<Words, "body" | "attached">,
  ): Digest {
    const words = read ?? wordsOfPreview(source, note);
    const { tags, mentions, sections, documents = NONE, identifiers } = words;
    const body = folded?.body ?? fold(words.body);
    const attached = folded?.attached ?? fold(words.attached);
    const title = note.name.endsWith("…") && body ? /\S.*/.exec(body)?.[0] ?? "" : fold(note.name);
    const labels = words.labels ? fold(words.labels) : "";
    const entry = {
      title,
      startsWithTitle: body.startsWith(title),
      body,
      attached,
      labels,
      texts: [title, body, attached, labels],
      tags,
      mentions,
      sections,
      documents,
      identifiers,
      damaged: !read,
      note,
      attachmentVersions: attachmentVersions(source, words),
      checkedIn: this.#symbolOf(source),
    };
    this.#entries.set(note.key, entry);
    this.#words?.remove(note.key);
    return entry;
  }
}

/** A note's words, with a write that is not saved yet. Nothing if the body is undecodable. */
export function wordsOf(reader: NoteReader, note: Note): Words | undefined {
  if (!note.pending) return reader.wordsOf(note);
  const { document, expected } = note.pending;
  const words = wordsOfDocument(document);
  // A change in place leaves the attachments as they are.
  const saved = expected && reader.wordsOf(note);
  if (!saved) return words;
  const tags = tagsIn(document).map((name) =>
    saved.tags.find((tag) => tag.name === name) ?? { name, token: name.toUpperCase() }
  );
  return { ...saved, body: words.body, tags };
}

/** The little that is known of a note whose body is undecodable. */
export function wordsOfPreview(source: NoteSource, note: Note): Words {
  return wordsOfText(`${note.name}\n${source.snippetOf(note)}`);
}

function wordsOfDocument(document: Document): Words {
  const links = document.blocks.flatMap(spanGroups).flat().flatMap(({ link }) => link ?? []);
  return wordsOfText(plainText(document), [...new Set(links)]);
}

function isSameContent(a: Note, b: Note): boolean {
  return a.id === b.id && a.version === b.version && a.bodyVersion === b.bodyVersion && a.name === b.name &&
    a.modifiedAt === b.modifiedAt && a.locked === b.locked && a.pending === b.pending;
}

function attachmentVersions(source: NoteSource, { identifiers }: Words): string {
  return identifiers.map((id) => source.attachmentVersion(id)).join(" ");
}

import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Call, pause } from "../../common/call.ts";
import { counted } from "../../common/errors.ts";
import { fold, type Term, unfoldedIndex } from "../../common/fold.ts";
import { textKindOf } from "../../system/file_text.ts";
import { fileVersion, readInBackground } from "../../system/pdf/pdf.ts";
import { PDF_LIMITS, PIECE } from "../../system/pdf/protocol.ts";
import type { Library, Scope } from "../library/library.ts";
import type { Account, Note } from "../model.ts";
import type { Attachment, AttachmentFiles } from "../source.ts";

/** How much text is kept: about 8,000 pages. */
const KEPT_CHARS = 20_000_000;
const WAIT_MS = 3_000;
// A file that spends this long on one page is put off until the others have been read.
const STALL_MS = 1_500;
const SLICE_MS = 10;
const UNSPACED_LETTER = "[\\p{sc=Hani}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}ー]";
const BREAK_WITHOUT_SPACES = new RegExp(`\\n(?<=${UNSPACED_LETTER}\\n)(?=${UNSPACED_LETTER})`, "gu");
// It starts at the hyphen, which is quicker to look for than a letter.
const BREAK_AT_HYPHEN = /[-\u00ad\u2010]\n(?<=(\p{L}{1,40}).\n)(\p{L}{1,40})/gu;

/** The same object until its file changes. */
export interface SearchedFile {
  id: string;
  filename: string;
  text: string;
  folded: string;
  /** Where each page starts in `folded`. A text file has none. */
  pageStarts: number[];
}

export interface SearchedFiles {
  /** By the note's key. */
  byNote: ReadonlyMap<number, readonly SearchedFile[]>;
  /** Not read yet, or past `KEPT_CHARS`. */
  unsearched: number;
  /** In whole or in part: of another kind, not on this Mac, too large, damaged, protected or without a text layer. */
  unreadable: number;
}

/** One state of one file of one note. */
interface Entry {
  key: string;
  noteKey: number;
  id: string;
  filename: string;
  path: string;
  kind: "pdf" | "text";
  stamp: string;
  isSlow?: boolean;
  /** Known once it has been read, even if its text was dropped since. */
  chars?: number;
  isUnreadable?: boolean;
  file?: SearchedFile;
}

/** The text of attached PDFs and text files, in memory only. Searches say which are wanted, and it reads on after them. */
export class FileTexts {
  /** In the order in which they get memory: those of the last search, newest first, and then the others. */
  #entries = new Map<string, Entry>();
  #library?: Library;
  #reading?: { entry: Entry; stop: AbortController };
  #isClosed = false;
  /** Resolves when the next file has been read. */
  #progress = Promise.withResolvers<void>();

  constructor(private readonly keptChars = KEPT_CHARS) {}

  /** Forgets the files of the notes that are gone, hidden or locked. */
  keepOnly(library: Library): void {
    this.#library = library;
    this.#arrange();
  }

  close(): void {
    this.#isClosed = true;
    this.#arrange();
  }

  /** Has the files of these notes read, and waits a little for them. */
  async search(scope: Scope, notes: readonly Note[]): Promise<SearchedFiles> {
    const { found, unreadable } = await findFiles(scope, notes);
    const entries = found.map((entry) => {
      const kept = this.#entries.get(entry.key);
      return kept?.stamp === entry.stamp && kept.filename === entry.filename ? kept : entry;
    });
    const searched = new Set(this.#entries.size > 0 ? notes.map(({ key }) => key) : []);
    this.#arrange(entries, ({ noteKey }) => !searched.has(noteKey));
    this.#readOn();
    const wanted = new Set(entries);
    await this.#waitFor(wanted, scope.call);

    const unsearched = entries.filter(({ file }) => !file).length;
    const due = this.#due().filter((entry) => wanted.has(entry)).length;
    if (due > 0) scope.warn(`Still reading ${counted(due, "attached file")}. Search again in a moment.`);
    if (entries.reduce((sum, { chars = 0 }) => sum + chars, 0) > this.keptChars) {
      scope.warn(
        `The attached files hold more than the ${
          this.keptChars / 1e6
        } million characters that are searched at ` +
          "once, so the oldest were left out. Narrow the search, by folder or date, to reach them.",
      );
    }
    const byNote = new Map<number, SearchedFile[]>();
    for (const { noteKey, file } of entries) {
      if (file?.folded) byNote.getOrInsertComputed(noteKey, () => []).push(file);
    }
    return {
      byNote,
      unsearched,
      unreadable: unreadable + entries.filter((entry) => entry.isUnreadable).length,
    };
  }

  async #waitFor(entries: Set<Entry>, call: Call): Promise<void> {
    const isWaiting = (): boolean => this.#due().some((entry) => entries.has(entry));
    if (!isWaiting()) return;
    const done = new AbortController();
    const signal = AbortSignal.any([call.stopping, done.signal]);
    const over = sleep(WAIT_MS, true, { signal }).catch(() => true);
    while (isWaiting()) if (await Promise.race([over, this.#progress.promise])) break;
    done.abort();
  }

  /** Puts these first, then the others that stay, and drops what may not be kept. */
  #arrange(first: Entry[] = [], stays: (other: Entry) => boolean = () => true): void {
    const [earlier, library] = [this.#entries, this.#library];
    this.#entries = new Map();
    for (const entry of [...first, ...earlier.values().filter(stays)]) {
      const isOpen = !this.#isClosed && library?.noteWithKey(entry.noteKey)?.locked === false;
      if (isOpen) this.#entries.getOrInsert(entry.key, entry);
    }
    const kept = new Set(this.#withinMemory());
    for (const entry of earlier.values()) if (!kept.has(entry)) entry.file = undefined;
    if (this.#reading && !kept.has(this.#reading.entry)) this.#reading.stop.abort();
  }

  #withinMemory(): Entry[] {
    let room = this.keptChars;
    return [...this.#entries.values()].filter(({ chars }) => (room -= chars ?? 0) >= 0 || chars === 0);
  }

  #due(): Entry[] {
    return this.#withinMemory().filter(({ file }) => !file);
  }

  #readOn(): void {
    if (this.#reading) return;
    const due = this.#due();
    const entry = due.find(({ isSlow }) => !isSlow) ?? due[0];
    if (!entry) return;
    const { stop } = this.#reading = { entry, stop: new AbortController() };
    read(entry, stop.signal, entry.isSlow || due.length === 1 ? undefined : STALL_MS).then(() => {
      this.#reading = undefined;
      this.#arrange();
      this.#progress.resolve();
      this.#progress = Promise.withResolvers();
      this.#readOn();
    });
  }
}

async function read(entry: Entry, stop: AbortSignal, stallMs: number | undefined): Promise<void> {
  const { id, filename, path, kind } = entry;
  const result = await readInBackground(path, kind === "pdf" ? "pdf_words" : "text", stop, stallMs)
    .catch(() => ({ pages: [], problem: "failure" }));
  entry.isSlow = !result;
  if (!result) return;
  const pages = kind === "pdf" ? result.pages.map((page) => `${withWholeWords(page)}\n\n`) : result.pages;
  const pageStarts: number[] = [];
  const pieces: string[] = [];
  let length = 0;
  let sliceEnd = performance.now() + SLICE_MS;
  for (const page of pages) {
    if (kind === "pdf") pageStarts.push(length);
    for (const [piece] of page.matchAll(PIECE)) {
      const folded = fold(piece);
      pieces.push(folded);
      length += folded.length;
      if (performance.now() < sliceEnd) continue;
      await sleep(0);
      sliceEnd = performance.now() + SLICE_MS;
    }
  }
  if (stop.aborted) return;
  const hasText = result.pages.some(Boolean);
  const [text, folded] = hasText ? [pages.join(""), pieces.join("")] : ["", ""];
  entry.file = { id, filename, text, folded, pageStarts };
  // Folding can make a text longer.
  entry.chars = Math.max(text.length, folded.length);
  entry.isUnreadable = result.problem !== undefined || (kind === "pdf" && !hasText);
}

/**
 * Joins the words that the ends of lines have cut. The hyphen may be the word's own, as in "follow-up", so that
 * spelling follows the page.
 */
function withWholeWords(page: string): string {
  const hyphenated: string[] = [];
  const joined = page.replace(BREAK_WITHOUT_SPACES, "").replace(BREAK_AT_HYPHEN, (_, start, end) => {
    hyphenated.push(`${start}-${end}`);
    return `\u00ad${end}`;
  });
  return [joined, ...hyphenated].join("\n");
}

/** The notes' PDFs and text files as they are on disk now, newest first. Only a call may look at the library. */
async function findFiles(
  { library, call }: Scope,
  notes: readonly Note[],
): Promise<{ found: Entry[]; unreadable: number }> {
  const places = new Map<Account, AttachmentFiles>();
  const found: Entry[] = [];
  let unreadable = 0;
  const documents = await documentsOf(library, notes, call);
  let sliceEnd = performance.now() + SLICE_MS;
  for (const [note, attachment] of documents) {
    const { id, uti } = attachment;
    const path = places.getOrInsertComputed(library.folderOf(note).account, () => library.filesOf(note))
      .fileOf(attachment);
    const kind = path && textKindOf(uti, path);
    const stamp = kind && stampIfReadable(path);
    if (stamp) {
      const filename = attachment.details.media?.filename || basename(path);
      found.push({ key: `${note.key} ${id}`, noteKey: note.key, id, filename, path, kind, stamp });
    } else unreadable++;
    if (performance.now() < sliceEnd) continue;
    await pause(call);
    sliceEnd = performance.now() + SLICE_MS;
  }
  return { found, unreadable };
}

/** Of a library's live notes, which most searches cover. */
const liveDocuments = new WeakMap<readonly Note[], [Note, Attachment][]>();

/** The attachments that may hold text, each with its note, the most recently modified first. */
async function documentsOf(
  library: Library,
  notes: readonly Note[],
  call: Call,
): Promise<[Note, Attachment][]> {
  const known = liveDocuments.get(notes);
  if (known) return known;
  const digests = await library.digestsOf(notes, call);
  const documents: [Note, Attachment][] = [];
  notes.forEach((note, index) => {
    for (const id of digests[index]?.documents ?? []) {
      const attachment = library.attachmentOf(note, id);
      if (attachment) documents.push([note, attachment]);
    }
  });
  documents.sort(([a], [b]) => (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0) || b.key - a.key);
  if (notes === library.live) liveDocuments.set(notes, documents);
  return documents;
}

function stampIfReadable(path: string): string | undefined {
  try {
    const info = Deno.statSync(path);
    return info.isFile && info.size <= PDF_LIMITS.fileMB * 1e6 ? fileVersion(path, info) : undefined;
  } catch {
    return undefined;
  }
}

export interface PlaceInFile {
  text: string;
  /** Of the match in `text`. */
  index: number;
  foundIn: { id: string; filename: string; page?: number };
}

/** The first page that holds most of the terms, of which the earlier ones count for a little more. */
export function placeIn(files: readonly SearchedFile[], terms: Term[]): PlaceInFile | undefined {
  let best: { file: SearchedFile; page: number; at: number; score: number } | undefined;
  for (const file of files) {
    const { folded, pageStarts } = file;
    const firsts = terms.map((term) => term.indexIn(folded));
    for (const [page, start] of (pageStarts.length > 0 ? pageStarts : [0]).entries()) {
      const text = folded.slice(start, pageStarts[page + 1]);
      const hits = terms.flatMap((term, rank) => {
        const first = (firsts[rank] ?? -1) - start;
        if (first < -start || first >= text.length) return [];
        // A phrase may run on into the next page, where only the search of the whole text finds it.
        const at = first >= 0 ? first : term.indexIn(text);
        return at < 0 ? [] : { at: start + at, worth: 1 + 2 ** -(rank + 1) };
      });
      const score = hits.reduce((sum, { worth }) => sum + worth, 0);
      if (hits[0] && score > (best?.score ?? 0)) best = { file, page, at: hits[0].at, score };
    }
  }
  if (!best) return undefined;
  const { id, filename, text, folded, pageStarts } = best.file;
  const foundIn = { id, filename, ...pageStarts.length > 0 && { page: best.page + 1 } };
  return { text, index: unfoldedIndex(text, folded, best.at), foundIn };
}

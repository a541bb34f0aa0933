// Shortcuts finds a note by its title and some of its words. This chooses words that no other note can answer to.
import { fold } from "../../common/fold.ts";
import { nameKey } from "../../common/names.ts";
import type { Namesake, NoteState } from "../app/protocol.ts";
import { type Address, plainRows, searchWords } from "../app/shortcut/request.ts";
import type { Content, Note } from "../model.ts";
import { trashIdsIn } from "../library/copies.ts";
import type { Library } from "../library/library.ts";
import { noteWithId } from "../library/lookup.ts";
import { editStamp } from "../library/revisions.ts";

const GOOD_PHRASE_CHARS = 12;
const MAX_PHRASE_WORDS = 12;
const MAX_PHRASE_CHARS = 200;
// From each end of a note.
const MAX_LINES_TRIED = 200;
const MAX_LOOKALIKES = 1_000;

type Titled = Pick<NoteState, "id" | "name" | "plaintext">;

/** `inApp`: the note's namesakes in Notes.app; without them, the library is believed. Nothing if it cannot be singled out. */
export function addressOf(library: Library, note: Titled, inApp?: Namesake[]): Address | undefined {
  const texts = textsOfNamesakes(library, note, inApp);
  if (!texts.every((text) => text !== undefined)) return undefined;
  const phrases = phrasesOf(note.plaintext).filter((phrase) => {
    const key = keyOf(phrase);
    return !texts.some((text) => text.includes(key));
  });
  if (phrases.length === 0) return texts.length > 0 ? undefined : { title: note.name };
  return {
    title: note.name,
    phrase: phrases.find(isInNone(library, lookalikes(library.live, note))) ?? phrases[0],
  };
}

/** The same, but only if the workflow's search finds this note alone, however it reads the words. */
export function sureAddressOf(library: Library, note: Titled, inApp?: Namesake[]): Address | undefined {
  const address = addressOf(library, note, inApp);
  if (!address || searchWords(note.name).length === 0) return undefined;
  const { notes } = library.unfiltered;
  const trashes = trashIdsIn(library.unfiltered);
  const isUnseen = (other: Note): boolean =>
    !trashes.has(other.folderId) && (other.locked || !noteWithId(library, other.id));
  if (lookalikes(notes, note).some(isUnseen)) return undefined;
  const others = lookalikes(library.live, note);
  if (others.length === 0) return address;
  return address.phrase && isInNone(library, others)(address.phrase) ? address : undefined;
}

/** The same question for a preview. It looks at no hidden note, of which the answer would tell. */
export function canSingleOut(library: Library, note: Pick<Note, "id" | "name">, text: () => string): boolean {
  if (searchWords(note.name).length === 0) return false;
  const others = lookalikes(library.live, note);
  return others.length === 0 || phrasesOf(text()).some(isInNone(library, others));
}

export function trashIdsOf({ unfiltered }: Library): string[] {
  return [...trashIdsIn(unfiltered)];
}

/** Whether Notes.app holds what the library does. */
export function isCurrent(note: Note, content: Content, state: NoteState): boolean {
  return editStamp(note.modifiedAt, content.text) === editStamp(state.modifiedAt, state.plaintext);
}

/** The text of every other live note of this title, in the store or in Notes.app; `undefined` where it is not known. */
function textsOfNamesakes(
  library: Library,
  { id, name }: Titled,
  inApp?: Namesake[],
): (string | undefined)[] {
  const fits = fitsTitle(name);
  const { folders, notes } = library.unfiltered;
  const liveFolders = new Set(folders.filter(({ isTrash }) => !isTrash).map((folder) => folder.id));
  const stored = notes.filter((note) => liveFolders.has(note.folderId) && fits(note.name));
  const shown = (inApp ?? library.live.filter(({ pending }) => pending)).filter((note) => fits(note.name));
  const ids = new Set([...stored, ...shown].map((note) => note.id));
  ids.delete(id);
  return [...ids].flatMap((otherId) => {
    const seen = inApp?.find((namesake) => namesake.id === otherId);
    const other = noteWithId(library, otherId);
    if (seen?.trashed) return [];
    if (!other) return [undefined];
    // This server has renamed or trashed it.
    if (!seen && (!fits(other.name) || library.folderOf(other).isTrash)) return [];
    const content = library.contentOf(other);
    const isSaved = other.identifier !== undefined &&
      (!inApp || seen?.state && isCurrent(other, content, seen.state));
    if (!isSaved || content.state !== "whole") return [undefined];
    const { body, attached } = library.digestOf(other);
    return [keyOf([body, attached, content.text].join("\n"))];
  });
}

/** Notes cuts a long title short, and the store and Notes.app may not do so alike. */
function fitsTitle(title: string): (name: string) => boolean {
  const key = keyOf(title);
  const begins = (cut: string, whole: string): boolean =>
    cut.endsWith("…") && whole.startsWith(keyOf(cut.slice(0, -1)));
  return (name) => {
    const other = keyOf(name);
    return other === key || begins(name, key) || begins(title, other);
  };
}

/** The best first: long ones, and those at the top, which Notes' search has had the longest to learn. */
function phrasesOf(plaintext: string): string[] {
  const all = plaintext.split(/[\n\r\u2028\u2029]/).filter((line) => /[^\s\ufffc]/.test(line)).slice(1);
  const lines = [...all.splice(0, MAX_LINES_TRIED), ...all.slice(-MAX_LINES_TRIED)];
  const phrases = lines.flatMap((line) => plainRows(startOf(line))).flatMap((row) => {
    const words = row.split(" ");
    return [words.slice(0, MAX_PHRASE_WORDS).join(" "), words.slice(-MAX_PHRASE_WORDS).join(" ")];
  });
  // Lines may differ only in a date or a time.
  const withSigns = lines.flatMap((line) => startOf(line).split(/[\t\ufffc]/)).map((part) => part.trim())
    .filter((part) => searchWords(part).length > 0);
  // Shortcuts shows the numbers of a list as text, so a short number could be found in any note.
  const usable = (some: string[]): string[] =>
    some.filter((phrase) => phrase.length <= MAX_PHRASE_CHARS && /\p{L}|.{4}/u.test(phrase));
  const worth = ({ length }: string): number => Math.min(length, GOOD_PHRASE_CHARS);
  return [...new Set([...usable(phrases).sort((a, b) => worth(b) - worth(a)), ...usable(withSigns)])];
}

function startOf(line: string): string {
  const limit = 5 * MAX_PHRASE_CHARS;
  return line.length <= limit ? line : line.slice(0, Math.max(0, line.lastIndexOf(" ", limit)));
}

/** The workflow refuses if its search also finds one of these, such as a note with a longer title. */
function lookalikes(notes: readonly Note[], { id, name }: Pick<Note, "id" | "name">): Note[] {
  const isFound = finder(name);
  return notes.filter((note) =>
    note.id !== id && isFound(titleKeys.getOrInsertComputed(note, () => keyOf(note.name)))
  );
}

const titleKeys = new WeakMap<Note, string>();

/** Whether a search for a phrase is sure to leave these notes out. */
function isInNone(library: Library, notes: Note[]): (phrase: string) => boolean {
  if (notes.length > MAX_LOOKALIKES) return () => false;
  const bodies = notes.map((note) => library.digestOf(note).body);
  return (phrase) => !bodies.some(finder(phrase));
}

/** Whether a folded text could answer a search, which may look for the query as it is, or for words that begin with its words. */
function finder(query: string): (text: string) => boolean {
  const key = keyOf(query);
  const words = key.match(/[\p{L}\p{N}]+/gu) ?? [];
  const begins = (text: string) => (word: string): boolean =>
    new RegExp(`(?<![\\p{L}\\p{N}])${word}`, "u").test(text);
  return (text) =>
    words.every((word) => text.includes(word)) && (text.includes(key) || words.every(begins(text)));
}

/** The workflow's comparisons may ignore letter case and accents. */
function keyOf(text: string): string {
  return fold(nameKey(text));
}

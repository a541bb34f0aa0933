import { fold, phraseTerm, queryTerms, type Term } from "../../common/fold.ts";
import { cut } from "../../common/replies.ts";
import { readInline } from "./markdown/read_inline.ts";
import { SOFT_BREAK } from "./model.ts";
import { textOf } from "./spans.ts";

/** A stretch of a body, exactly as it stands at `offset`. */
export interface Match {
  offset: number;
  text: string;
}

export interface Heading {
  heading: string;
  level: number;
  offset: number;
}

const CHARS_BEFORE = 80;
const CHARS_AFTER = 160;
const MAX_HEADING_MARKDOWN = 4_000;
// Shared by the words of a query: a thousand characters of very common ones must not take minutes.
const MAX_WORD_PLACES = 200_000;
// What toMarkdown puts among the words: an escape, or emphasis, a tag, or the brackets and target of a link.
const MARKUP = /\\[!-/:-@[-`{-~]|[*~`[]|<\/?[a-z]{1,6}>|\]\((?:[^\s()\]]|\([^\s()\]]*\)){0,2000}\)/;
// A character with the marks, or the Korean vowels and finals, that fold together with it.
const NOT_ASCII = /[^\0-\x7f][\p{M}\u1160-\u11ff\uff9e\uff9f]{0,100}/u;
const MARKUP_OR_NOT_ASCII = new RegExp(`(${MARKUP.source})|${NOT_ASCII.source}`, "gu");

/**
 * The passages that hold `query` as a phrase; failing that, those with one of its words, if all of them
 * occur. Occurrences that lie close together share a passage.
 */
export function findMatches(markdown: string, query: string): Match[] {
  // Emphasis may split a phrase, but in code an asterisk is text, and a link's target is worth finding.
  const readings = [new Reading(markdown, (markup) => markup)];
  if (MARKUP.test(markdown)) readings.push(new Reading(markdown, withoutMarkup));
  const shortest = fold(query).trim().replace(/\s+/g, " ").length;
  const ofPhrase = readings.flatMap((reading) => [...reading.placesOf(phraseTerm(query), shortest)]);
  if (ofPhrase.length > 0) return passagesAt(markdown, ofPhrase, query.trim().length);
  const terms = queryTerms(query);
  const places: number[] = [];
  for (const term of terms) {
    const ofTerm = readings.flatMap((
      reading,
    ) => [...reading.placesOf(term, 1).take(MAX_WORD_PLACES / terms.length)]);
    if (ofTerm.length === 0) return [];
    for (const place of ofTerm) places.push(place);
  }
  return passagesAt(markdown, places, 1);
}

/** The titles, headings and subheadings of a body, but no such line in its code. */
export function outlineOf(markdown: string): Heading[] {
  const headings: Heading[] = [];
  let openFence: string | undefined;
  for (const line of markdown.matchAll(/(?<![^\n])(?:> )*(?:(`{3,})(?![^\n])|(#{1,3}) ([^\n]*))/g)) {
    const [, fence, hashes, text = ""] = line;
    if (fence && (openFence ?? fence) === fence) openFence = openFence ? undefined : fence;
    if (!hashes || openFence) continue;
    const heading = cut(textOf(readInline(cut(text, MAX_HEADING_MARKDOWN))), CHARS_AFTER).replaceAll(
      SOFT_BREAK,
      " ",
    );
    headings.push({ heading, level: hashes.length, offset: line.index });
  }
  return headings;
}

function withoutMarkup(markup: string): string {
  if (markup.startsWith("\\")) return markup.slice(1);
  return markup === "<br>" ? " " : "";
}

/** A body folded for searching, with the way back to its own offsets. */
class Reading {
  readonly #folded: string;
  /** From each of these places in the folded text on, the body is `ahead` by so much. */
  readonly #shifts: { from: number; ahead: number }[] = [];

  constructor(markdown: string, readMarkup: (markup: string) => string) {
    let ahead = 0;
    const read = (piece: string, markup: string | undefined, at: number): string => {
      const folded = fold(markup ? readMarkup(markup) : piece);
      if (folded.length === piece.length) return folded;
      this.#shifts.push({ from: at - ahead + folded.length, ahead: ahead += piece.length - folded.length });
      return folded;
    };
    this.#folded = markdown.replace(MARKUP_OR_NOT_ASCII, read).toLowerCase();
  }

  /** Each at least `apart` from the one before. */
  *placesOf(term: Term, apart: number): Generator<number> {
    let passed = 0;
    for (let at = 0, step; (step = term.indexIn(this.#folded.slice(at))) >= 0; at += apart) {
      at += step;
      while ((this.#shifts[passed]?.from ?? Infinity) <= at) passed++;
      yield at + (this.#shifts[passed - 1]?.ahead ?? 0);
    }
  }
}

/** Each passage stays within the lines of its match, and none overlaps another. */
function passagesAt(markdown: string, places: number[], length: number): Match[] {
  const passages: { start: number; end: number }[] = [];
  for (const place of Uint32Array.from(places).sort()) {
    const last = passages.at(-1);
    const matchEnd = Math.min(place + length, markdown.length);
    if (last && matchEnd <= last.end) continue;
    if (last) last.end = Math.min(last.end, cut(markdown, place).length);
    const [after = ""] = markdown.slice(matchEnd, matchEnd + CHARS_AFTER).split("\n", 1);
    passages.push({
      start: Math.max(last?.end ?? 0, startBefore(markdown, place)),
      end: cut(markdown, matchEnd + after.length).length,
    });
  }
  return passages.map(({ start, end }) => ({ offset: start, text: markdown.slice(start, end) }));
}

/** The start of the line if that is near, or else of a word. */
function startBefore(markdown: string, place: number): number {
  const from = cut(markdown, Math.max(0, place - CHARS_BEFORE)).length;
  const before = markdown.slice(from, place);
  return from + (before.lastIndexOf("\n") + 1 || (from > 0 ? before.indexOf(" ") + 1 : 0));
}

import { type Term, unfoldedIndex } from "../../common/fold.ts";
import { cut } from "../../common/replies.ts";
import type { Library } from "../library/library.ts";
import type { Note } from "../model.ts";
import { placeIn, type PlaceInFile, type SearchedFile } from "./files.ts";
import { holds, isInAny } from "./rank.ts";

const SNIPPET_CHARS = 160;
const CHARS_BEFORE_MATCH = 50;

/** The text around a match, as it is written. The name shows the title, so a match below it is preferred. */
export function snippetFor(
  library: Library,
  note: Note,
  terms: Term[],
  files: readonly SearchedFile[] = [],
): { snippet: string; foundIn?: PlaceInFile["foundIn"] } {
  const [words, digest] = [library.wordsOf(note), library.digestOf(note)];
  const belowTitle = digest.body.indexOf("\n", digest.body.search(/\S/)) + 1 || digest.body.length;
  function around(term: Term, text: string, folded: string, from = 0): string | undefined {
    const index = term.indexIn(folded.slice(from));
    return index < 0 ? undefined : excerpt(text, unfoldedIndex(text, folded, from + index));
  }
  for (const term of terms) {
    const snippet = around(term, words.body, digest.body, belowTitle) ??
      around(term, words.attached, digest.attached);
    if (snippet !== undefined) return { snippet };
    if (holds(digest, term)) continue;
    const place = isInAny(files, term) &&
      placeIn(files, terms.filter((other) => !holds(digest, other)));
    if (place) return { snippet: excerpt(place.text, place.index), foundIn: place.foundIn };
    const labels = around(term, words.labels ?? "", digest.labels);
    if (labels !== undefined) return { snippet: `Photo labels: ${labels}` };
  }
  return { snippet: (terms[0] && around(terms[0], words.body, digest.body)) ?? excerpt(words.body) };
}

/** One line of at most a snippet's length. */
export function excerpt(text: string, index = 0): string {
  const start = index > CHARS_BEFORE_MATCH ? wordStart(text, index - CHARS_BEFORE_MATCH, index) : 0;
  const rest = text.slice(start, start + 10 * SNIPPET_CHARS).replace(/[\s\ufffc]+/g, " ").trim();
  const shown = cut(rest, SNIPPET_CHARS);
  return `${start > 0 ? "…" : ""}${shown.trimEnd()}${shown.length < rest.length ? "…" : ""}`;
}

function wordStart(text: string, from: number, to: number): number {
  const space = text.slice(from, to).search(/\s/);
  return space >= 0 ? from + space + 1 : cut(text, from).length;
}

import { type Term, unfoldedIndex } from "../../common/fold.ts";
import { cut } from "../../common/replies.ts";
import type { Library } from "../library/library.ts";
import type { Note } from "../model.ts";

const SNIPPET_CHARS = 160;
const CHARS_BEFORE_MATCH = 50;

/** The text around a match, as it is written. The name shows the title, so a match below it is preferred. */
export function snippetFor(library: Library, note: Note, terms: Term[]): string {
  const [words, digest] = [library.wordsOf(note), library.digestOf(note)];
  const belowTitle = digest.body.indexOf("\n", digest.body.search(/\S/)) + 1 || digest.body.length;
  const places = [
    { text: words.body, folded: digest.body, from: belowTitle },
    { text: words.attached, folded: digest.attached, from: 0 },
  ];
  for (const term of terms) {
    for (const { text, folded, from } of places) {
      const index = term.indexIn(folded.slice(from));
      if (index >= 0) return excerpt(text, unfoldedIndex(text, folded, from + index));
    }
  }
  const inTitle = terms[0]?.indexIn(digest.body) ?? -1;
  return excerpt(words.body, inTitle < 0 ? 0 : unfoldedIndex(words.body, digest.body, inTitle));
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

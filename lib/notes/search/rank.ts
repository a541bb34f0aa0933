import { type Term, titleScorer } from "../../common/fold.ts";
import type { Digest } from "../library/digests.ts";
import type { Library } from "../library/library.ts";
import type { Note } from "../model.ts";
import type { SearchedFile } from "./files.ts";

export function matchesAll(digest: Digest, terms: Term[], files?: readonly SearchedFile[]): boolean {
  for (const term of terms) if (!holds(digest, term) && !(files && isInAny(files, term))) return false;
  return true;
}

export function isInAny(files: readonly SearchedFile[], term: Term): boolean {
  return files.some(({ folded }) => term.indexIn(folded) >= 0);
}

export function holds({ title, body, attached, startsWithTitle }: Digest, term: Term): boolean {
  return term.indexIn(body) >= 0 || (attached !== "" && term.indexIn(attached) >= 0) ||
    (!startsWithTitle && term.indexIn(title) >= 0);
}

/** Higher for each term in the title, and highest for a title that is the query. Ties keep their order. */
export function byRelevance(library: Library, notes: Note[], query: string, terms: Term[]): Note[] {
  const score = titleScorer(query);
  const byRank = Map.groupBy(notes, (note) => {
    const { title } = library.digestOf(note);
    const inTitle = terms.filter((term) => term.indexIn(title) >= 0).length;
    return inTitle === terms.length ? inTitle + score(title) : inTitle;
  });
  return [...byRank].sort(([a], [b]) => b - a).flatMap(([, ranked]) => ranked);
}

import type { Term } from "../fold.ts";

const FEW_RESULTS = 5;
const MOST_SIMILAR = 10;

export interface SimilarRequest<T> {
  query: string;
  /** All that may be shown, in the order that settles ties. Spellings are corrected from these alone. */
  among: readonly T[];
  /** Those of them that hold every word. */
  found: readonly T[];
  /** An item's title, and then its other texts, all folded. */
  textsOf(item: T): readonly string[];
  /** Awaited now and then during a long search. It can let other work in, or throw to stop. */
  pause(): Promise<void>;
}

export interface Similar<T> {
  item: T;
  /** What to look for in it for a snippet, the rarest first. It need not hold them all. */
  terms: Term[];
}

/** When a search found few items: others that hold some of its words, another form or a near spelling. */
export async function findSimilar<T>(request: SimilarRequest<T>): Promise<Similar<T>[]> {
  if (request.found.length >= FEW_RESULTS) return [];
  const { rank } = await import("./rank.ts");
  return rank(request, MOST_SIMILAR);
}

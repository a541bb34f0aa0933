/** Apart from rank.ts, so that its stemmers and word lists load only when a search needs them. */
import type { Similar, SimilarRequest } from "./rank.ts";

const FEW_RESULTS = 5;
const MOST_SIMILAR = 10;

/** For a search without `related` that has no results. */
export const TRY_RELATED =
  "Nothing has all these words. Before you conclude that it is not there, search again with related: " +
  "other words that it might use.";

/**
 * When a search found few items, or has related words: others that hold some of its words, another form or a near
 * spelling.
 */
export async function findSimilar<T>(request: SimilarRequest<T>): Promise<Similar<T>[]> {
  if (request.found.length >= FEW_RESULTS && !request.related?.length) return [];
  const { rank } = await import("./rank.ts");
  return rank(request, MOST_SIMILAR);
}

let isRehearsed = false;

/** Loads and compiles what a first question would wait for, which takes longer than answering it. */
export function rehearse(): void {
  if (isRehearsed) return;
  isRehearsed = true;
  const request = { query: "the plumbers' invoises, 東京 Müller’s", among: ["plumber invoice"], found: [] };
  findSimilar({ ...request, textsOf: (text) => [text], pause: () => Promise.resolve() }).catch(() => {});
}

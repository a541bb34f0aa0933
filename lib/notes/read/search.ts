import { queryTerms } from "../../common/fold.ts";
import type { Listing } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatWithBody } from "../format/body.ts";
import { formatNote, formatNotes } from "../format/note.ts";
import { type Sort, sorted } from "../library/order.ts";
import { type NoteFilter, selectNotes, withDigest } from "../library/selection.ts";
import { byRelevance, matchesAll } from "../search/rank.ts";
import { snippetFor } from "../search/snippet.ts";

export interface SearchArgs extends NoteFilter {
  query: string;
  sort?: Sort | "relevance";
  with_body?: boolean;
  max_chars: number;
}

export async function searchNotes(context: ReadContext, args: SearchArgs): Promise<Listing> {
  const { library } = context;
  const { query, sort = "relevance" } = args;
  const terms = queryTerms(query);
  const { notes } = await selectNotes(context, args);
  const found = await withDigest(context, notes, (digest) => matchesAll(digest, terms));
  const ordered = sort === "relevance" ? byRelevance(library, found, query, terms) : sorted(found, sort);
  return formatNotes(context, ordered, (note) => {
    const snippet = snippetFor(library, note, terms);
    return args.with_body
      ? formatWithBody(context, note, args.max_chars, snippet)
      : formatNote(context, note, snippet);
  });
}

import { pause } from "../../common/call.ts";
import { queryTerms, type Term } from "../../common/fold.ts";
import type { Listing, Reply } from "../../common/replies.ts";
import { findSimilar } from "../../common/similar/similar.ts";
import type { ReadContext } from "../context.ts";
import { formatListed, type ListedBodies } from "../format/body.ts";
import { formatNotes } from "../format/note.ts";
import type { NoteFilter, Sort } from "../library/filter.ts";
import { withDigest } from "../library/library.ts";
import { selectNotes, sorted } from "../library/selection.ts";
import type { Note } from "../model.ts";
import { byRelevance, matchesAll, searchedTexts } from "../search/rank.ts";
import { snippetFor } from "../search/snippet.ts";
import { recordPage } from "./shown.ts";

export interface SearchArgs extends NoteFilter, ListedBodies {
  query: string;
  sort?: Sort | "relevance";
}

export async function searchNotes(context: ReadContext, args: SearchArgs): Promise<Listing> {
  const { library, call } = context;
  const { query, sort = "relevance" } = args;
  const terms = queryTerms(query);
  const { notes } = await selectNotes(context, args);
  const found = await withDigest(context, notes, (digest) => matchesAll(digest, terms));
  const ordered = sort === "relevance" ? byRelevance(library, found, query, terms) : sorted(found, sort);
  const similar = await findSimilar({
    query,
    among: notes,
    found,
    textsOf: (note) => searchedTexts(library.digestOf(note)),
    pause: () => pause(call),
  });
  const format = (note: Note, matched: Term[]): Reply =>
    formatListed(context, note, args, { snippet: snippetFor(library, note, matched) });
  const nearMisses = similar.map(({ item, terms }) => format(item, terms));
  return formatNotes(context, ordered, (note) => format(note, terms), undefined, recordPage(context))
    .withSimilar(nearMisses);
}

import { pause } from "../../common/call.ts";
import { counted } from "../../common/errors.ts";
import { queryTerms, type Term } from "../../common/fold.ts";
import { Listing, type Reply } from "../../common/replies.ts";
import type { Similar } from "../../common/similar/rank.ts";
import { findSimilar, TRY_RELATED } from "../../common/similar/similar.ts";
import type { ReadContext } from "../context.ts";
import { formatListed, type ListedBodies } from "../format/body.ts";
import { warnOfMail } from "../format/note.ts";
import type { Digest } from "../library/digests.ts";
import type { NoteFilter, Sort } from "../library/filter.ts";
import { withDigest } from "../library/library.ts";
import { selectNotes, sorted } from "../library/selection.ts";
import type { Note } from "../model.ts";
import type { SearchedFile, SearchedFiles } from "../search/files.ts";
import { byRelevance, holds, matchesAll } from "../search/rank.ts";
import { snippetFor } from "../search/snippet.ts";
import { recordPage } from "./shown.ts";

export interface SearchArgs extends NoteFilter, ListedBodies {
  query: string;
  related?: string[];
  sort?: Sort | "relevance";
}

export async function searchNotes(context: ReadContext, args: SearchArgs): Promise<Listing> {
  const { library } = context;
  const { query, sort = "relevance" } = args;
  const terms = queryTerms(query);
  const { notes, dates } = await selectNotes(context, args);
  const { byNote: files, unsearched, unreadable } = await context.files.search(context, notes);
  // The longest word rules out most notes, and is the quickest to look for.
  const longestFirst = terms.toSorted((a, b) => b.length - a.length);
  const found = await withDigest(
    context,
    notes,
    (digest, note) => matchesAll(digest, longestFirst, filesOf(digest, note, files)),
  );
  const ordered = sort === "relevance" ? byRelevance(library, found, query, terms) : sorted(found, sort);
  const similar = await similarAmong(context, notes, found, args, files);
  warnOfMail(context, found);
  if (found.length === 0) {
    await warnOfTrashed(context, terms, similar.length === 0 ? args : undefined);
    warnOfUnread(context, notes, unreadable);
    if (context.unaskedMail) context.warn(context.unaskedMail);
    if (!args.related) context.warn(TRY_RELATED);
  }

  function format(note: Note, matched: Term[]): Reply {
    const { snippet, foundIn } = snippetFor(library, note, matched, files.get(note.key));
    return { ...formatListed(context, note, args, { snippet }), ...foundIn && { foundIn } };
  }
  function formatResult(note: Note): Reply {
    // If it takes a file to match, the snippet shows the file.
    const inFiles = files.has(note.key) ? terms.filter((term) => !holds(library.digestOf(note), term)) : [];
    return format(note, inFiles.length > 0 ? inFiles : terms);
  }
  const fields = { ...dates, ...unsearched > 0 && { unsearched }, warnings: context.warnings };
  return Listing.of(ordered, formatResult, fields, recordPage(context))
    .withSimilar(similar.map(({ item, terms }) => format(item, terms)));
}

/** Few notes have any, and the digest tells that sooner than a look-up. */
function filesOf(
  digest: Digest,
  note: Note,
  files?: SearchedFiles["byNote"],
): readonly SearchedFile[] | undefined {
  return digest.documents.length > 0 ? files?.get(note.key) : undefined;
}

async function similarAmong(
  { library, call }: ReadContext,
  notes: Note[],
  found: Note[],
  { query, related }: SearchArgs,
  files?: SearchedFiles["byNote"],
): Promise<Similar<Note>[]> {
  const digests = await library.digestsOf(notes, call);
  return findSimilar({
    query,
    related,
    among: notes,
    found,
    textsOf(note, at) {
      const digest = digests[at] ?? library.digestOf(note);
      const attached = filesOf(digest, note, files);
      return attached ? [...digest.texts, ...attached.map(({ folded }) => folded)] : digest.texts;
    },
    kept: { index: library.digests.words, keyOf: ({ key }) => key },
    pause: () => pause(call),
  });
}

/** With `loosely`, a note that is only similar counts too. */
async function warnOfTrashed(context: ReadContext, terms: Term[], loosely?: SearchArgs): Promise<void> {
  const { library, call, warn } = context;
  const digests = await library.digestsOf(library.trashed, call);
  const count = digests.filter((digest) => matchesAll(digest, terms)).length;
  const isSimilar = count === 0 && loosely &&
    (await similarAmong(context, library.trashed, [], loosely)).length > 0;
  if (count === 0 && !isSimilar) return;
  const held = count > 0 ? `${counted(count, "note")} with all these words` : "a similar note";
  warn(`The trash is left out of searches, and holds ${held}. See notes_recently_deleted.`);
}

function warnOfUnread({ warn }: ReadContext, notes: Note[], unreadable: number): void {
  const locked = notes.filter((note) => note.locked).length;
  if (locked > 0) warn(`Of ${counted(locked, "locked note")}, only the title could be searched.`);
  if (unreadable > 0) {
    warn(
      `${counted(unreadable, "attached file")} could not be searched in full: neither PDF nor plain text, ` +
        "not downloaded, too large, protected, damaged or scanned.",
    );
  }
}

import { pause } from "../../common/call.ts";
import { fold, queryTerms, titleScorer } from "../../common/fold.ts";
import type { Listing } from "../../common/replies.ts";
import { findSimilar, TRY_RELATED } from "../../common/similar/similar.ts";
import type { ReadContext } from "../context.ts";
import { sorted } from "../library/order.ts";
import type { Reminder } from "../model.ts";
import { listingOf } from "./queries.ts";

/** Matches in the name come first, then open reminders, then exact names, then the latest changed. */
export async function searchReminders(
  context: ReadContext,
  { query, related }: { query: string; related?: string[] },
): Promise<Listing> {
  const terms = queryTerms(query);
  const holdsAll = (...texts: string[]): boolean => {
    const folded = fold(texts.join("\0"));
    return terms.every((term) => term.indexIn(folded) >= 0);
  };
  const library = await context.source.fetch();
  const matches = library.reminders.filter((reminder) => holdsAll(...textsOf(reminder)));
  const score = titleScorer(query);
  const ranked = sorted(matches, "modified_desc", context.call.now.timeZoneId)
    .map((reminder) => ({
      reminder,
      rank: (holdsAll(reminder.title) ? 0 : 2) + Number(reminder.completed),
      score: score(fold(reminder.title)),
    }))
    .sort((a, b) => a.rank - b.rank || b.score - a.score);
  const similar = await findSimilar({
    query,
    related,
    among: library.reminders.toSorted((a, b) =>
      Number(a.completed) - Number(b.completed) || (b.modifiedAt ?? 0) - (a.modifiedAt ?? 0)
    ),
    found: matches,
    textsOf: (reminder) => textsOf(reminder).map((text) => fold(text)),
    pause: () => pause(context.call),
  });
  context.warn(...library.warnings());
  if (matches.length === 0 && !related) context.warn(TRY_RELATED);
  return listingOf(context, ranked.map(({ reminder }) => reminder), {
    similar: similar.map(({ item }) => item),
  });
}

function textsOf(
  { title, notes = "", listName, url, extras: { tags = [], links = [] } }: Reminder,
): string[] {
  return [title, notes, listName, ...tags.map((tag) => `#${tag}`), ...new Set(url ? [url, ...links] : links)];
}

import { fold, queryTerms, titleScorer } from "../../common/fold.ts";
import type { Listing } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatReminders } from "../format/reminder.ts";
import { sorted } from "../library/order.ts";

/** Matches in the name come first, then open reminders, then exact names, then the latest changed. */
export async function searchReminders(context: ReadContext, { query }: { query: string }): Promise<Listing> {
  const terms = queryTerms(query);
  const holdsAll = (...texts: string[]): boolean => {
    const folded = fold(texts.join("\0"));
    return terms.every((term) => term.indexIn(folded) >= 0);
  };
  const library = await context.source.fetch();
  const matches = library.reminders.filter(({ title, notes = "", listName, extras: { tags = [] } }) =>
    holdsAll(title, notes, listName, ...tags.map((tag) => `#${tag}`))
  );
  const score = titleScorer(query);
  const ranked = sorted(matches, "modified_desc", context.call.now.timeZoneId)
    .map((reminder) => ({
      reminder,
      rank: (holdsAll(reminder.title) ? 0 : 2) + Number(reminder.completed),
      score: score(fold(reminder.title)),
    }))
    .sort((a, b) => a.rank - b.rank || b.score - a.score);
  context.warn(...library.warnings());
  return formatReminders(context, ranked.map(({ reminder }) => reminder));
}

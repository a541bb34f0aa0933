import { fold } from "../../common/fold.ts";
import { Listing } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";

/** The titles of the readable notes that hold what was typed so far: first those that start with it, then the newest. */
export function listTitles({ library }: ReadContext, { typed = "" }: { typed?: string }): Listing {
  const wanted = fold(typed);
  const titles = [...new Set(library.live.filter(({ locked }) => !locked).map(({ name }) => name))]
    .map((name) => ({ name, at: fold(name).indexOf(wanted) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => Math.sign(a.at) - Math.sign(b.at));
  return Listing.of(titles, ({ name }) => ({ name }));
}

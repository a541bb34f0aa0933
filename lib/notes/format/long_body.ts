// The two ways to a place in a long body. Their offsets are those of notes_get.
import { firstToFit, type Reply } from "../../common/replies.ts";
import { findMatches, type Heading, outlineOf } from "../document/find.ts";

const MATCHES_PER_PAGE = 50;
const ROOM_FOR_OUTLINE = 10_000;

/** The matches from `offset` on; always at least one, if there is one. */
export function formatMatches(markdown: string, find: string, offset: number, room: number): Reply {
  const all = findMatches(markdown, find);
  const rest = all.filter((match) => match.offset + match.text.length > offset);
  const count = firstToFit(rest.slice(0, MATCHES_PER_PAGE), room).length || 1;
  const next = rest[count];
  return {
    total: all.length,
    matches: rest.slice(0, count),
    ...(next && { truncated: true, nextOffset: next.offset }),
  };
}

/** It leaves at least half of `room` to the body. */
export function formatOutline(
  markdown: string,
  offset: number,
  room: number,
): { outline?: Heading[]; warning?: string } {
  const all = outlineOf(markdown);
  const ownRoom = Math.min(ROOM_FOR_OUTLINE, room / 2);
  if (firstToFit(all, ownRoom).length === all.length) return { outline: all };
  const outline = firstToFit(all.filter((heading) => heading.offset >= offset), ownRoom);
  const warning =
    `The outline has only the next ${outline.length} of ${all.length} headings. find can reach any of them.`;
  return { outline, warning };
}

import type { z } from "zod";
import { atLeast, setting } from "../common/fields.ts";
import { LIMITS } from "../common/limits.ts";
import { cut, firstToFit, type Listing, type Reply, withoutEmpty } from "../common/replies.ts";

// Room for `total`, `nextOffset` and the brackets.
const ENVELOPE_CHARS = 100;
const CHARS_PER_ARRAY_ITEM = 100;

export interface Page {
  limit: number;
  offset?: number;
}

export function pageFields(
  pageSize: number,
): { limit: z.ZodDefault<z.ZodInt>; offset: z.ZodOptional<z.ZodInt> } {
  return { limit: setting(atLeast(1).default(pageSize)), offset: setting(atLeast(0).optional()) };
}

/** The page ends early where a reply would get too long, but always holds at least one result. */
export function pageOf(listing: Listing, { limit, offset = 0 }: Page): Reply {
  const extra = withoutEmpty(listing.extra);
  let room = LIMITS.replyChars - ENVELOPE_CHARS - JSON.stringify(extra).length;
  const results: Reply[] = [];
  for (const shown of listing.show(offset, limit)) {
    const result = results.length === 0 ? shortenedTo(shown, room) : shown;
    room -= JSON.stringify(result).length + 1;
    if (room < 0 && results.length > 0) break;
    results.push(result);
  }
  const similar = offset === 0 ? firstToFit(listing.similar.slice(0, limit), room) : [];
  listing.sent?.([...results, ...similar]);
  const next = offset + results.length;
  const nextOffset = next < listing.total && next;
  return { total: listing.total, results, ...withoutEmpty({ nextOffset, similar }), ...extra };
}

/** The last resort for a reply that is too long: its longest texts and lists are cut, and it says so. */
export function shortenedTo(reply: Reply, room: number): Reply {
  let shortened = reply;
  for (let cap = room; cap >= 1 && JSON.stringify(shortened).length >= room; cap = Math.floor(cap * 0.8)) {
    shortened = { ...cappedFields(reply, cap), truncated: true };
  }
  return shortened;
}

function cappedFields(object: object, cap: number): Reply {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, capped(value, cap)]));
}

function capped(value: unknown, cap: number): unknown {
  if (typeof value === "string") return cut(value, cap);
  if (Array.isArray(value)) {
    return value.slice(0, Math.ceil(cap / CHARS_PER_ARRAY_ITEM)).map((item) => capped(item, cap));
  }
  return typeof value === "object" && value !== null ? cappedFields(value, cap) : value;
}

/** A JSON object in a reply. */
export type Reply = Record<string, unknown>;

/** Adds to the `warnings` of a reply. */
export type Warn = (warning: string) => void;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** All the results of a tool that lists. The dispatcher picks a page, and only that page is shown. */
export class Listing {
  private constructor(
    readonly total: number,
    readonly show: (offset: number, limit: number) => Iterable<Reply>,
    /** Further fields of the reply, such as `warnings`. */
    readonly extra: Reply,
    /** Told which results made it into the reply. */
    readonly sent?: (results: Reply[]) => void,
    /** A search's near misses. The first page shows as many as the results leave room for. */
    readonly similar: Reply[] = [],
  ) {}

  withSimilar(similar: Reply[]): Listing {
    return new Listing(this.total, this.show, this.extra, this.sent, similar);
  }

  static of<T>(
    items: readonly T[],
    show: (item: T) => Reply,
    extra: Reply = {},
    sent?: Listing["sent"],
  ): Listing {
    const page = (offset: number, limit: number) => items.slice(offset, offset + limit).values().map(show);
    return new Listing(items.length, page, extra, sent);
  }
}

export interface Picture {
  bytes: Uint8Array;
  mimeType: string;
}

/** A reply that comes with an image block. */
export class Illustrated {
  constructor(readonly reply: Reply, readonly picture: Picture) {}
}

/** Leaves out the optional fields that are absent, false or empty. */
export function withoutEmpty(fields: Reply): Reply {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || value === false || value === "" ||
    (Array.isArray(value) && value.length === 0);
}

/** ISO 8601 to the second, with the zone's offset. */
export function formatInstant(epochMs: number, timeZone: string): string {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(epochMs))
    .toString({ timeZone, smallestUnit: "second" });
}

/** At most `length` UTF-16 units from the start of `text`, without splitting a surrogate pair. */
export function cut(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, Math.max(0, splitsPair ? length - 1 : length));
}

/** The longest start of `text` that takes at most `room` characters as a JSON string. */
export function cutToFit(text: string, room: number): string {
  let part = cut(text, room);
  for (let size; part && (size = JSON.stringify(part).length) > room;) {
    part = cut(part, Math.floor(part.length * room / size));
  }
  return part;
}

/** The first items that together take at most `room` characters as JSON. */
export function firstToFit<T>(items: readonly T[], room: number): T[] {
  const over = items.findIndex((item) => (room -= JSON.stringify(item).length + 1) < 0);
  return items.slice(0, over < 0 ? undefined : over);
}

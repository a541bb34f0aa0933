import { shortHash } from "../../common/hash.ts";
import type { Stamp, State } from "../library/recorded.ts";
import { idKey, type Reminder } from "../model.ts";

/** Extras that are not known are `undefined`. */
export function stateOf(reminder: Reminder): State {
  const { id, listId, title, notes = "", url = "", priority, completed, alarms = [], extras } = reminder;
  const { completedAt = null, due = null, rule = null } = reminder;
  const { flagged, parentId, section, tags, links } = extras;
  return {
    ...{ listId, title, notes, url, priority, completed, completedAt, due, rule },
    times: alarms.filter(({ place }) => !place),
    places: alarms.filter(({ place }) => place),
    ...{ flagged, parentId, section: section && hashOf(id, section), tags, links },
  };
}

export function stampOf(reminder: Reminder): Stamp {
  const { listId: _, flagged, parentId, section, tags, links, ...rest } = stateOf(reminder);
  const hashOfAny = (value: unknown): string => hashOf(reminder.id, value);
  return {
    fields: hashOfAny(rest),
    ...{ flagged, parentId, section, tags: tags && hashOfAny(tags), links: links && hashOfAny(links) },
  };
}

/** The fields of `old` that `current` has otherwise. */
export function differences(old: State, current: State): State {
  const now: Record<string, unknown> = current;
  return Object.fromEntries(Object.entries(old).filter(([field, value]) => !isSame(value, now[field])));
}

/** The id makes the same text hash differently in each reminder. */
export function hashOf(id: string, value: unknown): string {
  return shortHash(idKey(id) + canonical(value));
}

export function isSame(one: unknown, other: unknown): boolean {
  return one === other || canonical(one) === canonical(other);
}

/** Neither the daemon's keys nor alarms and tags come in a fixed order. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).sort()}]`;
  if (typeof value !== "object" || value === null) return String(JSON.stringify(value));
  const known = Object.entries(value).filter(([, part]) => part !== undefined);
  return `{${known.map(([key, part]) => `${key}:${canonical(part)}`).sort()}}`;
}

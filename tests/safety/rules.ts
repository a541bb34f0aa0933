// What a write and an undo may do to an app's true state.
// A state is `{key: item}`, and an item is `{field: value}`. A field that is an array is made of separate things.
import { isDeepStrictEqual as same } from "node:util";

export const ANY = () => true;
/** For an array: all but these stay, in their order. */
export const removes = (isAsked) => (old = [], now = []) => isWithin(old.filter((it) => !isAsked(it)), now);
export const ADDS = removes(() => false);
export const becomes = (value) => (_old, now) => same(now, value);

/** These follow from other items. What stays in them keeps its order. */
const FOLLOWING = ["subtasks", "members"];
const keepsOrder = (old = [], now = []) => removes((key) => !now.includes(key))(old, now);

/**
 * What a write did beyond what it was asked to. `may(item)` gives `{field: (old, now) => boolean}`, with `vanish`
 * if the item may go. `makes` is how many items it may add, not counting sections and copies in the trash.
 */
export function unasked(before, after, { may = () => {}, makes = 0 }) {
  const faults = Object.entries(before).flatMap(([key, old]) => {
    const [allowed = {}, now] = [may(old), after[key]];
    if (!now) return allowed.vanish ? [] : [`${key} is gone: ${JSON.stringify(old)}`];
    return fieldsThatDiffer(old, now)
      .filter((field) => !(FOLLOWING.includes(field) ? keepsOrder : allowed[field])?.(old[field], now[field]))
      .map((field) => described(key, field, old, now));
  });
  const made = Object.keys(after).filter((key) =>
    !before[key] && !after[key].trashed && !after[key].isSection
  );
  return made.length > makes
    ? [...faults, `It made ${JSON.stringify(made.map((key) => after[key]))}`]
    : faults;
}

/**
 * What is wrong after an undo took the app from `start` to `end`, of a write that took it from `before` to `after`.
 * One that `isDone` has put back all that nobody changed since. None touches anything else.
 */
export function inexact({ before, after, mayShift = [], wasCutShort }, start, end, isDone) {
  return keysOf(before, after, start, end).flatMap((key) => {
    // What a write made is as good as gone once it is in the trash.
    const isMade = !before[key] && (after[key] || !start[key]);
    const [old, written, found, left] = [before, after, start, end]
      .map((state) => isMade && state[key]?.trashed ? {} : state[key] ?? {});
    // What it made may stay if others have used it since, or if nobody could learn its id.
    const mayStay = !before[key] && (wasCutShort || !same(written, found));
    return keysOf(old, written, found, left).filter((field) => !mayShift.includes(field)).flatMap((field) => {
      const [a, b, c, d] = [old, written, found, left].map((item) => item[field]);
      if (same(a, b) || same(a, c)) return same(c, d) ? [] : described(key, field, found, left);
      if (same(b, c)) {
        return same(a, d) || ((!isDone || mayStay) && (same(c, d) || FOLLOWING.includes(field)))
          ? []
          : `Not put back: ${described(key, field, old, left)}`;
      }
      const keepsLaterWork = Array.isArray(c)
        ? c.every((it) => b?.includes(it) || d?.includes(it))
        : same(c, d);
      return keepsLaterWork ? [] : `Later work is lost: ${described(key, field, found, left)}`;
    });
  });
}

export const differences = (before, after) =>
  keysOf(before, after).flatMap((key) =>
    fieldsThatDiffer(before[key] ?? {}, after[key] ?? {})
      .map((field) => described(key, field, before[key], after[key]))
  );

/** Without its empty fields, so that none and nothing are the same. */
export const item = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value && value.length !== 0));

/** Gives each id a lasting key. A new id takes over the key of a vanished one of the same name. */
export class Keys {
  #keys = new Map();
  #lastNamed = new Map();

  /** `names` are all that exist now, as `[id, name]`. */
  update(names) {
    const taken = new Set(names.map(([id]) => this.#keys.get(id)));
    for (const [id, name] of names.filter(([id]) => !this.#keys.has(id))) {
      const former = this.#lastNamed.get(name);
      this.#keys.set(id, former && !taken.has(former) ? former : `${name} (${this.#keys.size})`);
      taken.add(this.#keys.get(id));
    }
    for (const [id, name] of names.toReversed()) this.#lastNamed.set(name, this.#keys.get(id));
  }

  of = (id) => this.#keys.get(id);
}

const keysOf = (...objects) => [...new Set(objects.flatMap(Object.keys))];
const fieldsThatDiffer = (old, now) => keysOf(old, now).filter((field) => !same(old[field], now[field]));
const described = (key, field, old, now) =>
  `${key}.${field}: ${JSON.stringify(old?.[field])} → ${JSON.stringify(now?.[field])}`;

function isWithin(parts, whole) {
  let at = 0;
  return parts.every((part) => at = whole.indexOf(part, at) + 1);
}

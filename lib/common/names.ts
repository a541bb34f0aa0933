import { type Candidate, ToolError } from "./errors.ts";
import { fold, INVISIBLE, isShortSpelling, normalized } from "./fold.ts";
import { LIMITS } from "./limits.ts";

const MAX_AMBIGUOUS = 20;
const MAX_NEAR = 5;
const NEAR_ENOUGH = 0.4;

const QUOTE = /[\p{Quotation_Mark}`´ʹʺʻʼʽ′″‵‶׳״❛❜❝❞｀]/gu;
const DASH = /[\p{Dash}⁃]/gu;

/** Equal for names that differ only in letter case, surrounding spaces or Unicode form. */
function caselessKey(name: string): string {
  // Through upper case, since that of "ß" is "SS".
  return normalized(name.trim(), "NFKC").toUpperCase().toLowerCase();
}

/** Equal for names that read the same, however their quotes, dashes, dots and spaces were typed. */
export function nameKey(name: string): string {
  const plain = name.replace(INVISIBLE, "").replace(/\s+/g, " ").replace(/« ([^«»]*) »/g, "'$1'")
    .replace(QUOTE, "'").replace(DASH, "-").replaceAll("⋯", "…").replace(/(['-])\1+/g, "$1");
  return caselessKey(plain) || caselessKey(name);
}

export interface Naming<T> {
  /** Singular, such as "note". */
  noun: string;
  /** Every name that the item answers to. */
  names(item: T): string[];
  candidate(item: T): Candidate;
  /** Ends the `not_found` message: where to look instead. */
  advice: string;
}

/** The items with exactly this name or, if there are none, those named alike. */
export function allNamed<T>(items: readonly T[], name: string, names: Naming<T>["names"]): T[] {
  const exact = items.filter((item) => names(item).includes(name));
  return exact.length > 0 ? exact : namedAlike(items, name, names);
}

/** The items with this name in any letter case or, if there are none, with its signs or marks typed another way. */
export function namedAlike<T>(items: readonly T[], name: string, names: Naming<T>["names"]): T[] {
  for (const fits of testsFor(name)) {
    const found = items.filter((item) => names(item).some(fits));
    if (found.length > 0) return found;
  }
  return [];
}

/** Whether another name is this one, from the strictest test to the loosest. */
function testsFor(name: string): ((other: string) => boolean)[] {
  const [caseless, key] = [caselessKey(name), nameKey(name)];
  return [
    (other) => caselessKey(other) === caseless,
    (other) => nameKey(other) === key,
    (other) => isShortSpelling(key, nameKey(other)) || isShortSpelling(nameKey(other), key),
  ];
}

/** Whether a tag is the wanted one, with or without its #. Other spellings count only if none in use is closer. */
export function tagMatcher(wanted: string, inUse: Iterable<string>): (tag: string) => boolean {
  const bare = (tag: string): string => tag.replace(/^\s*[#＃﹟]/, "");
  const used = [...new Set(inUse)].map(bare);
  const tests = testsFor(bare(wanted));
  const fits = tests.find((test) => used.some(test)) ?? ((tag) => tests.some((test) => test(tag)));
  const known = new Map<string, boolean>();
  return (tag) => known.getOrInsertComputed(tag, () => fits(bare(tag)));
}

/** The one item with this name. It never guesses: anything else is `ambiguous` or `not_found`. */
export function oneNamed<T>(items: readonly T[], name: string, naming: Naming<T>): T {
  const matches = allNamed(items, name, naming.names);
  const [first] = matches;
  if (first === undefined) throw notFound(items, name, naming);
  if (matches.length > 1) throw ambiguous(matches, name, naming);
  return first;
}

export function ambiguous<T>(matches: readonly T[], name: string, naming: Naming<T>): ToolError {
  const candidates = matches.slice(0, MAX_AMBIGUOUS).map(naming.candidate);
  const wayOut = candidates.every(({ id }) => id) ? "one of their ids" : "the exact name";
  return new ToolError(
    "ambiguous",
    `${matches.length} ${naming.noun}s are named "${name}". Pass ${wayOut}.`,
    candidates,
  );
}

export function notFound<T>(items: readonly T[], name: string, naming: Naming<T>): ToolError {
  const likeness = likenessTo(name);
  const near = items
    .map((item) => ({ item, score: Math.max(...naming.names(item).map(likeness)) }))
    .filter(({ score }) => score >= NEAR_ENOUGH)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_NEAR)
    .map(({ item }) => naming.candidate(item));
  return new ToolError("not_found", `No ${naming.noun} has the name or id "${name}". ${naming.advice}`, near);
}

/** Scores other names by the letter pairs that they share with this one; containing it counts extra. */
function likenessTo(name: string): (other: string) => number {
  const wanted = fold(name.trim());
  const wantedPairs = letterPairs(wanted);
  return (other) => {
    const folded = fold(other);
    const pairs = letterPairs(folded);
    const shared = (2 * pairs.intersection(wantedPairs).size) / (pairs.size + wantedPairs.size);
    return shared + (folded.includes(wanted) ? NEAR_ENOUGH : 0);
  };
}

function letterPairs(text: string): Set<string> {
  const padded = ` ${text} `;
  const pairs = new Set<string>();
  for (let i = 0; i < padded.length - 1; i++) pairs.add(padded.slice(i, i + 2));
  return pairs;
}

let collator: Intl.Collator | undefined;

/** Orders names as a person would: "item 2" before "Item 10". */
export function compareNames(a: string, b: string): number {
  collator ??= new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  // A long run of combining marks takes the collator quadratic time.
  return collator.compare(a.slice(0, LIMITS.nameChars), b.slice(0, LIMITS.nameChars));
}

// Finds a patch's old text. Models retype what they read, and rarely with the note's own quotes, spaces and padding.
import { INVISIBLE } from "../../common/fold.ts";
import { occurrencesOf } from "../../common/phrase.ts";

/** A stretch of the text, and what takes its place. */
export interface Place {
  start: number;
  end: number;
  fresh: string;
}

/** Differences that do not count: what each pattern finds, and its plain form. */
type Leniency = [pattern: string, plain: (found: string) => string][];

const NARROW_OR_FIRM_SPACE = "[\\u00a0\\u2007\\u2009\\u202f]";
const ENCODING: Leniency = [[
  "[^\\p{M}\\n]\\p{M}{1,30}|[\\u1100-\\u115f][\\u1160-\\u11ff]{1,2}",
  (character) => character.replace(/[\ufe0e\ufe0f]/g, "").normalize("NFC"),
]];
const LOOK: Leniency = [...ENCODING, [NARROW_OR_FIRM_SPACE, () => " "]];
const TYPING: Leniency = [
  ...LOOK,
  ["(?<! ) +(?=[\\|\\n])|(?<=\\|) +", () => ""],
  ["(?<=\\| {0,9}):?-+:?(?= {0,9}\\|)", () => "-"],
  ["[\\-*](?<=(?:^|\\n)[ >]{0,40}.)(?= )", () => "•"],
  ["[‘’‚ʼ]", () => "'"],
  ["[“”„]", () => '"'],
  ["[\\u2010\\u2011]", () => "-"],
  ["…", () => "..."],
  [INVISIBLE.source, () => ""],
];
/** Between the halves of a character, before a skin tone, or at the joiner in an emoji. It reads code units. */
const WITHIN_EMOJI =
  /[\udc00-\udfff]|\ud83c[\udffb-\udfff]|(?:\u200d|(?<=\u200d))[\u2600-\u2bff\ud83c-\ud83e]/y;

/** Up to `most` places that read as `old`, under the first leniency that has any. They overlap unless `all` are wanted. */
export function findPlaces(text: string, old: string, fresh: string, all: boolean, most: number): Place[] {
  // Without words, the patch is about the very signs and spaces that it gives.
  const hasWords = /[\p{L}\p{N}|]/u.test(old);
  const first = hasWords && !new RegExp(NARROW_OR_FIRM_SPACE).test(old) ? LOOK : ENCODING;
  // The last line has no line break of its own to be removed with.
  const whole = old.trim() ? `${text}\n` : text;
  for (const leniency of hasWords ? [first, TYPING] : [first]) {
    const places: Place[] = [];
    for (const place of placesUnder(leniency, whole, old, fresh, all)) {
      if (!all && places.length > 0 && place.end > text.length) break;
      if (places.push({ ...place, end: Math.min(place.end, text.length) }) >= most && !all) break;
    }
    if (places.length > 0) return places;
  }
  return [];
}

function* placesUnder(
  leniency: Leniency,
  text: string,
  old: string,
  fresh: string,
  all: boolean,
): Generator<Place> {
  const plainOf = (some: string): string => new PlainText(some, leniency).text;
  const [within, wanted] = [new PlainText(text, leniency), plainOf(old)];
  if (!wanted) return;
  // What the patch only repeats stays as the note has it.
  let [head, tail] = sharedEnds(old, fresh);
  // Padding has no place in the plain text, so it is taken from the patch.
  if (plainOf(head) === plainOf(head.trimEnd())) head = head.trimEnd();
  if (plainOf(tail) === plainOf(tail.trimStart())) tail = tail.trimStart();
  if (!wanted.startsWith(plainOf(head))) head = "";
  if (!wanted.endsWith(plainOf(tail))) tail = "";
  const [before, after] = [plainOf(head).length, plainOf(tail).length];
  const changed = fresh.slice(head.length, fresh.length - tail.length);
  let free = 0;
  for (const at of occurrencesOf(wanted, within.text)) {
    if (at < free) continue;
    const [start, end] = [within.startAt(at), within.endAt(at + wanted.length)];
    if (start === undefined || end === undefined || cutsEmoji(text, start) || cutsEmoji(text, end)) continue;
    if (all) free = at + wanted.length;
    const from = before ? within.endAt(at + before) : start;
    const to = after ? within.startAt(at + wanted.length - after) : end;
    yield text.slice(start, end) === old || from === undefined || to === undefined || from > to
      ? { start, end, fresh }
      : { start, end, fresh: text.slice(start, from) + changed + text.slice(to, end) };
  }
}

function sharedEnds(old: string, fresh: string): [head: string, tail: string] {
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return [old.slice(0, head), old.slice(old.length - tail)];
}

function cutsEmoji(text: string, at: number): boolean {
  WITHIN_EMOJI.lastIndex = at;
  return WITHIN_EMOJI.test(text);
}

/** A text in its plain form, and the way back to its own offsets. There is none from inside a part that changed length. */
class PlainText {
  readonly text: string;
  /** Where each such part stands in the plain text, and by how much all that follows it has moved. */
  readonly #parts: { start: number; end: number; shift: number }[] = [];

  constructor(source: string, leniency: Leniency) {
    const pattern = new RegExp(leniency.map(([each]) => `(${each})`).join("|"), "gv");
    let [text, done] = ["", 0];
    for (const match of source.matchAll(pattern)) {
      const plain = leniency[match.indexOf(match[0], 1) - 1]?.[1](match[0]) ?? "";
      text += source.slice(done, match.index) + plain;
      done = match.index + match[0].length;
      if (plain.length === match[0].length) continue;
      this.#parts.push({ start: text.length - plain.length, end: text.length, shift: done - text.length });
    }
    this.text = text + source.slice(done);
  }

  /** After anything that was left out there. */
  startAt(at: number): number | undefined {
    return this.#offset(at, at);
  }

  /** Before it. */
  endAt(at: number): number | undefined {
    return this.#offset(at, at - 1);
  }

  #offset(at: number, lastStart: number): number | undefined {
    let [low, high] = [0, this.#parts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { start = 0, end = 0 } = this.#parts[middle] ?? {};
      if (start < at || (start <= lastStart && end === start)) low = middle + 1;
      else high = middle;
    }
    const { end = 0, shift = 0 } = this.#parts[low - 1] ?? {};
    return at < end ? undefined : at + shift;
  }
}

import { Unreadable } from "./unreadable.ts";

const UNITS = Object.entries({
  years: /^(years?|yrs?|y|jahr(en?|e?s)?|jaar|jaren)$/,
  months: /^(months?|mos?|mths?|monat(en?|s)?|maand(en|je)?|mnd)$/,
  weeks: /^(weeks?|wks?|w|wochen?|weken|weekje)$/,
  days: /^(days?|d|tag(en?)?|dag(en|je)?)$/,
  hours: /^(hours?|hrs?|h|stunden?|std|uur(tjes?)?|uren|u)$/,
  minutes: /^(minute[ns]?|mins?|m|minuut(jes?)?)$/,
  seconds: /^(second(s|en?)?|secs?|s|sekunden?|sek)$/,
});
/** A part of a week or of a month is no exact length, so these two are missing. */
const SMALLER: Record<string, [unit: string, perWhole: number]> = {
  years: ["months", 12],
  days: ["hours", 24],
  hours: ["minutes", 60],
  minutes: ["seconds", 60],
};
const AMOUNT = /(\d{1,6}(?:[.,](?:5|25|75))? ?|an? )([a-z]+) ?(?:(?:and|und|en) )?/gy;

export function unitNamed(word: string): string | undefined {
  return UNITS.find(([, names]) => names.test(word))?.[0];
}

/** The distance from now in "in 2 hours" or "3 days ago". A bare "3 days" goes forward (1) or back (-1). */
export function readSpan(words: string, direction: 1 | -1): Temporal.Duration | undefined {
  const ahead = /^(?:in |after |\+ ?|now ?\+ ?)(.+?)(?:'? time|'s time| from now)?$/.exec(words) ??
    /^(.+) (?:from now|later)$/.exec(words);
  if (ahead?.[1]) return readLength(ahead[1]);
  const back = /^(?:vor |-|now ?- ?)(.+)$/.exec(words) ?? /^(.+) ago$/.exec(words);
  if (back?.[1]) return readLength(back[1])?.negated();
  const length = isTimeOfDay(words) ? undefined : readLength(words);
  return direction === 1 ? length : length?.negated();
}

export function countsTime(span: Temporal.Duration): boolean {
  return Boolean(span.hours || span.minutes || span.seconds);
}

/** "1 day 2 hours", "1h30", or ISO 8601's "P1DT2H". */
export function readLength(text: string): Temporal.Duration | undefined {
  if (/^p(?=.)(\d+y)?(\d+m)?(\d+w)?(\d+d)?(t(?=.)(\d+h)?(\d+m)?(\d+s)?)?$/.test(text)) {
    return Temporal.Duration.from(text);
  }
  const words = text.replace(/(?<=\d ?(?:h|hrs?|hours?|std|stunden?|u|uur) ?)[0-5]\d$/, "$&min");
  if (words === "" || words.replace(AMOUNT, "") !== "") return undefined;
  const counts: Record<string, number> = {};
  for (const [, amount = "", name = ""] of words.matchAll(AMOUNT)) {
    const count = /\d/.test(amount) ? Number(amount.replace(",", ".")) : 1;
    const named = unitNamed(name) ?? "";
    const [unit, perWhole] = Number.isInteger(count) ? [named, 1] : SMALLER[named] ?? ["", 1];
    if (!unit || unit in counts) return undefined;
    counts[unit] = count * perWhole;
  }
  const length = Temporal.Duration.from(counts);
  return length.blank ? undefined : length;
}

/** "9 uur", "09h30" and "1700 hours" look like lengths, but are times of day. "14h" may be either. */
function isTimeOfDay(words: string): boolean {
  if (/^\d{4} ?h[a-z]*$/.test(words)) return true;
  const [, hour = "", dotted, unit, minute = "00"] =
    /^([01]?\d|2[0-4])(\.\d\d)? ?(h|u|uur) ?(\d\d)?$/.exec(words) ?? [];
  if (unit !== "h") return unit !== undefined;
  if (/^0\d/.test(hour)) return true;
  if (Number(hour) <= 6 || hour === "24") return false;
  if (dotted) return true;
  throw new Unreadable(
    "reads two ways: a time of day, or a length of time from now",
    `"${hour}:${minute}" or "in ${words}"`,
  );
}

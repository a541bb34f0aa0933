import { ToolError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { cut, formatInstant } from "../replies.ts";
import { type Clock, takeClock } from "./clock.ts";
import { directionOf, type Purpose, readDay } from "./day.ts";
import { countsTime, readSpan } from "./span.ts";
import { EXAMPLES, Unreadable, whyUnread } from "./unreadable.ts";
import { standardWords, tidy } from "./wording.ts";
import { takeZone } from "./zone.ts";

/** A whole day, or a moment in the zone of the clock that it was read against. */
export type When = Temporal.PlainDate | Temporal.ZonedDateTime;

const YEARS = { first: 1900, last: 9999 };
const RANGE =
  /\S (?:to|until|till|through|bis|tot|t\/m|-) \S|\b(?:between|zwischen|tussen) |^in \d+-\d|–|\d(?:[ap]m|:\d\d) ?-\d/;
// "Jan 15 - 9am" and "ten to five" only look like ranges.
const DASH_BEFORE_TIME =
  /(?<=\d{4}|[a-z]{3}(?<!day|tag|dag|row) \d\d?|day|tag|dag|morrow|tonight) [-–] (?=\d\d?(?::\d\d| ?(?:[ap]m|uhr|uur)))/;
const MINUTES_TO = /\b(?:quarter|min[a-z]*|five|ten|twenty) (?:to|till) /;
const THIS_TIME = /\b(?:this time|diese (?:uhr)?zeit|deze tijd|dit tijdstip)\b/;

const DATE = "(?<date>\\d{4}-\\d\\d-\\d\\d|\\d{8})";
const TIME = "(?<time>(?:t| (?=\\d\\d:))(?:[01]\\d|2[0-3])(?::?\\d\\d){0,2}(?:[.,]\\d{1,9})?)";
const OFFSET = "(?<offset>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)(?:\\[[\\w/+-]+\\])?";
const ISO = new RegExp(`^${DATE}(?:${TIME}(?: ?${OFFSET})?)?$`);
// Valid with an offset of minus ten hours, but far more likely an hour in the morning.
const HOURS_RANGE = / \d\d:\d\d ?-\d\d:\d\d$/;

/** A date with no year, a bare weekday or a bare time is the next such one. */
export function parseDue(text: string, now: Temporal.ZonedDateTime, field: string): When {
  return parse(text, now, field, "due");
}

/** A date with no year is in this year, a bare time is today, and a bare weekday is the next such day. */
export function parseFilterDate(text: string, now: Temporal.ZonedDateTime, field: string): When {
  return parse(text, now, field, "filter");
}

/** For a filter on what has already happened: a bare weekday or a date with no year is the latest such day. */
export function parsePastDate(text: string, now: Temporal.ZonedDateTime, field: string): When {
  return parse(text, now, field, "past");
}

/** "Before" a bare day ends, and "since" it starts, where the day starts. "After" it starts where the day ends. */
export function boundOf(when: When, side: "before" | "since" | "after", timeZone: string): Temporal.Instant {
  if (when instanceof Temporal.ZonedDateTime) return when.toInstant();
  return when.add({ days: side === "after" ? 1 : 0 }).toZonedDateTime(timeZone).toInstant();
}

/** A bare date, or ISO 8601 to the second with the offset. */
export function formatWhen(when: When): string {
  if (when instanceof Temporal.PlainDate) return when.toString();
  return formatInstant(when.epochMilliseconds, when.timeZoneId);
}

function parse(text: string, now: Temporal.ZonedDateTime, field: string, purpose: Purpose): When {
  try {
    if (text.length > LIMITS.nameChars) throw new Unreadable("is too long for a date", EXAMPLES);
    const when = read(tidy(text), now, purpose);
    if (when.year < YEARS.first || when.year > YEARS.last) throw outOfRange();
    return when;
  } catch (error) {
    // Temporal refuses to count further than about 270,000 years.
    const problem = error instanceof RangeError ? outOfRange() : error;
    if (!(problem instanceof Unreadable)) throw error;
    throw new ToolError("invalid_argument", `${field}: ${JSON.stringify(cut(text, 100))} ${problem.message}`);
  }
}

function read(text: string, now: Temporal.ZonedDateTime, purpose: Purpose): When {
  const found = readIso(text) ?? readWords(text, now, purpose);
  if (found instanceof Temporal.Instant) return found.toZonedDateTimeISO(now.timeZoneId);
  return found instanceof Temporal.PlainDateTime ? inZone(found, now.timeZoneId) : found;
}

/** ISO 8601 in tidy text: a day, a wall time or, with an offset, an instant. */
function readIso(
  text: string,
): Temporal.PlainDate | Temporal.PlainDateTime | Temporal.Instant | undefined {
  const { date, time, offset } = ISO.exec(text)?.groups ?? {};
  if (!date || HOURS_RANGE.test(text)) return undefined;
  try {
    if (!time) return Temporal.PlainDate.from(date);
    if (!offset) return Temporal.PlainDateTime.from(date + time);
    return Temporal.Instant.from(date + time + offset.replace(/utc|gmt/, "z"));
  } catch {
    throw new Unreadable("is not in the calendar: there is no such day or time", EXAMPLES);
  }
}

function readWords(
  text: string,
  now: Temporal.ZonedDateTime,
  purpose: Purpose,
): Temporal.PlainDate | Temporal.Instant {
  const { zone, rest: local } = takeZone(text.replace(DASH_BEFORE_TIME, " "));
  if (RANGE.test(local.replace(MINUTES_TO, ""))) throw new Unreadable("looks like a range", EXAMPLES);
  const words = standardWords(local.replace(THIS_TIME, () => spokenTime(now)));
  if (words === "") throw new Unreadable("names no day or time", EXAMPLES);
  if (words === "now") return now.toInstant();
  const span = zone ? undefined : readSpan(words, directionOf({ purpose }));
  if (span && countsTime(span)) return now.add(span).toInstant();

  const { clock, rest } = takeClock(words);
  const there = zone ? now.withTimeZone(zone.id) : now;
  // "Tomorrow" is the user's own tomorrow, but a time alone is the next such time where it is told.
  const today = (rest === "" ? there : now).toPlainDate();
  const timeHasPassed = clock !== undefined && Temporal.PlainDateTime.compare(at(today, clock), there) < 0;
  const day = readDay(rest, { today, purpose, timeHasPassed });
  if (!day || (zone && !clock)) throw whyUnread(rest);
  if (!clock) return day;
  const moment = inZone(at(day, clock), there.timeZoneId);
  zone?.check?.(moment);
  return moment.toInstant();
}

function spokenTime({ hour, minute }: Temporal.ZonedDateTime): string {
  return `${hour % 12 || 12}:${String(minute).padStart(2, "0")}${hour < 12 ? "am" : "pm"}`;
}

function at(day: Temporal.PlainDate, { hour, minute, second }: Clock): Temporal.PlainDateTime {
  return day.toPlainDateTime().add({ hours: hour, minutes: minute, seconds: second });
}

function inZone(wall: Temporal.PlainDateTime, timeZone: string): Temporal.ZonedDateTime {
  const earlier = wall.toZonedDateTime(timeZone, { disambiguation: "earlier" });
  const later = wall.toZonedDateTime(timeZone, { disambiguation: "later" });
  if (earlier.equals(later)) return earlier;
  const cause = wall.equals(earlier)
    ? `occurs twice in ${timeZone}, as the clocks go back`
    : `does not exist in ${timeZone}, as the clocks go forward`;
  throw new Unreadable(cause, `"${formatWhen(earlier)}" or "${formatWhen(later)}"`);
}

function outOfRange(): Unreadable {
  return new Unreadable(`is outside the years ${YEARS.first} to ${YEARS.last}`, EXAMPLES);
}

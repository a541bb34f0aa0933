import { Unreadable } from "./unreadable.ts";
import { squeeze } from "./wording.ts";

/** A time of day, where hour 24 is the day's end. */
export interface Clock {
  hour: number;
  minute: number;
  second: number;
}

/** The hours that a bare number can mean in a part of the day, and the one that it stands for alone. */
interface DayPart {
  first: number;
  last: number;
  usual?: number;
}

// The small hours are in no part: "Friday night at 1" may be on Friday or on Saturday.
const DAY_PARTS: Record<string, DayPart> = {
  morning: { first: 1, last: 11, usual: 9 },
  noon: { first: 11, last: 16, usual: 12 },
  afternoon: { first: 12, last: 19, usual: 15 },
  evening: { first: 15, last: 23, usual: 18 },
  night: { first: 16, last: 23, usual: 20 },
  // "4:30 tonight" is before dinner, but "4:30 at night" and "last night at 4:30" are before dawn.
  overnight: { first: 18, last: 23, usual: 20 },
  nacht: { first: 21, last: 23 },
};
const DAY_PART = new RegExp(`(?<!\\S)(?:at )?(${Object.keys(DAY_PARTS).join("|")})(?!\\S)`);

const HOUR = "(?<hour>\\d\\d?)";
const MINUTE = "(?<minute>\\d\\d)";
const SECOND = "(?::(?<second>\\d\\d))?";
const MARK = " ?(?<mark>am|pm|uhr|uur|u|h|hrs?|o'? ?clock)";
// "quarter past", "10 vor", "5 voor half". Other bare numbers could start a range, as in "9 to 5".
const SHIFT = "(?:(?<by>half|quarter|5|10|20|25|\\d\\d?(?= min))(?: min[a-z]*)? (?<way>after|before|voo?r) )";
const SPOKEN = `(?:${SHIFT}|(?=halb ))(?<halb>halb )?${HOUR}(?:${MARK})?(?! (?:tag|woch|monat|jahr))`;
const SHIFTS: Record<string, number> = { half: 30, quarter: 15 };
const DAY_MINUTES = 24 * 60;
/** Ways to write a time, the surest first. */
const CLOCKS = [
  SPOKEN,
  // "at eight thirty pm", but not "at 9, 11am".
  `(?<=at )${HOUR} (?<minute>15|[2-5]\\d) ?(?<mark>am|pm)`,
  `(?<hour>[1-9]|1[0-2])${MINUTE} ?(?<mark>am|pm)`,
  `(?<hour>\\d\\d)${MINUTE} ?(?:hours|hrs|h)`,
  `${HOUR} ?(?<mark>uhr|uur) ${MINUTE}$`,
  `${HOUR}(?:[:.]${MINUTE}${SECOND})?${MARK}`,
  `${HOUR}[:uh]${MINUTE}${SECOND}`,
  `(?<=at )(?<hour>\\d\\d)${MINUTE}`,
  "(?<=(?:today|morrow) )(?<hour>1[3-9]|2[0-3])$",
  `(?<=at )${HOUR}(?:\\.${MINUTE}\\.?)?`,
  // A dotted time needs a day beside it, and minutes that cannot be a month.
  `(?!^\\S+$)${HOUR}\\.(?!0[1-9]|1[0-2])${MINUTE}\\.?`,
].map((pattern) => new RegExp(`(?<!\\S)(?:at )?${pattern}(?!\\S)`));
// Beside a part of the day, bare figures are the time, unless a month could claim them.
const BARE_TIMES = [
  /(?<=^|(?:day|tag|dag|morrow) )(?<hour>\d\d?)(?=$| today$| tomorrow$)/,
  /(?<=^|(?:day|tag|dag|morrow) )(?:at )?(?<hour>[1-9]|1[0-2])(?: ?(?<minute>[0-5]\d))?(?=$| [a-z]+(?:day|tag|dag|morrow)$)/,
  /^(?<hour>\d\d?)\.(?<minute>\d\d)(?= today$| tomorrow$)/,
];
// The figures in "Friday 15 evening" may be the day of the month.
const WEEKDAY_AND_DATE = new RegExp(`(?:(?<!to|ter)day|tag|dag) (?:1[3-9]|2\\d) ${DAY_PART.source}`);

/** Takes the time of day out of plain words. What is left should name a day, or be empty. */
export function takeClock(words: string): { clock?: Clock; rest: string } {
  const midnight = /(?<!\S)(?:at )?midnight(?!\S)/;
  if (midnight.test(words)) {
    if (/^(today)?$/.test(without(words, midnight))) return { clock: onTheHour(24), rest: "today" };
    throw new Unreadable(
      "reads two ways: midnight starts a day and ends it",
      'the day with "00:00" or "23:59"',
    );
  }
  if (/(?<!\S)half \d/.test(words)) {
    throw new Unreadable(
      'reads two ways: "half 9" is 9:30 in English and 8:30 in Dutch',
      'a time like "08:30"',
    );
  }
  const part = DAY_PARTS[DAY_PART.exec(words)?.[1] ?? ""];
  const rest = without(words, DAY_PART);
  for (const pattern of part && !WEEKDAY_AND_DATE.test(words) ? [...BARE_TIMES, ...CLOCKS] : CLOCKS) {
    const written = pattern.exec(rest)?.groups;
    // "Tomorrow 2h" is more likely a length than a time in the night.
    if (
      written?.mark?.startsWith("h") && !written.minute &&
      /^(?:[1-6]h|\d+hrs?)$/.test(written.hour + written.mark)
    ) break;
    if (written) return { clock: readClock(written, part), rest: without(rest, pattern) };
  }
  if (!part) return { rest };
  if (part.usual === undefined) throw outsidePart();
  return { clock: onTheHour(part.usual), rest };
}

function readClock(written: Partial<Record<string, string>>, part: DayPart | undefined): Clock {
  const { hour: digits = "", minute = "00", second = "00", mark = "" } = written;
  const hour = Number(digits);
  const twelveHour = mark === "am" || mark === "pm";
  const exists = minute < "60" && second < "60" && `${digits.padStart(2, "0")}${minute}${second}` <= "240000";
  const fitsMark = !twelveHour || (hour >= 1 && hour <= 12) || (mark === "pm" && hour > 12 && hour < 24);
  if (!exists || !fitsMark) {
    throw new Unreadable("has a time that does not exist", 'one like "17:30" or "5:30pm"');
  }

  const shift = shiftOf(written);
  let hours = hour >= 1 && hour <= 12 ? [hour % 12, hour % 12 + 12] : [hour];
  if (twelveHour) hours = [hour % 12 + (mark === "pm" ? 12 : 0)];
  else if (!part && !shift && onFullDial(digits, written.minute !== undefined, mark)) hours = [hour];
  else if (part === DAY_PARTS.night && /^0[1-5]/.test(digits)) hours = [hour];
  const { first, last } = hours.length === 1 && part ? halfOf(part) : part ?? { first: 0, last: 24 };
  // "Halb zwölf" is 11:30 or 23:30, but "quarter to 12am" is on another day than the one named.
  const [only, other] = hours.map((hour) => hour * 60 + Number(minute) + shift)
    .map((minutes) => minutes < 0 && hours.length > 1 ? minutes + DAY_MINUTES : minutes)
    .map((minutes) => ({ hour: Math.floor(minutes / 60), minute: minutes % 60, second: Number(second) }))
    .filter(({ hour }) => hour >= first && hour <= last);

  if (!only) throw outsidePart();
  if (!other) return only;
  const [early, late] = [only, other].map((clock) => Temporal.PlainTime.from(clock).toString().slice(0, 5))
    .sort();
  throw new Unreadable("reads two ways: before or after noon", `the time as "${early}" or "${late}"`);
}

/** A time that is clear by itself need only be on the right side of noon. */
function halfOf({ first, last }: DayPart): DayPart {
  return last < 12 ? { first: 0, last } : { first: Math.min(first, 12), last: first < 12 ? last : 23 };
}

/** The minutes by which a spoken time lies after its hour. "Halb neun" is half an hour before nine. */
function shiftOf({ by = "0", way, halb }: Partial<Record<string, string>>): number {
  return (SHIFTS[by] ?? Number(by)) * (way === "after" ? 1 : -1) - (halb ? 30 : 0);
}

/** "9:00" and "9 Uhr" are on the 24-hour clock, but "5:30" and "3 uur" are as likely to mean the afternoon. */
function onFullDial(digits: string, hasMinutes: boolean, mark: string): boolean {
  return digits.startsWith("0") || (Number(digits) > 6 && (hasMinutes || /^(u|h$)/.test(mark)));
}

function outsidePart(): Unreadable {
  return new Unreadable(
    "does not make clear which hour of which day is meant",
    'the day with a 24-hour time, such as "Saturday 01:00"',
  );
}

function onTheHour(hour: number): Clock {
  return { hour, minute: 0, second: 0 };
}

function without(words: string, pattern: RegExp): string {
  return squeeze(words.replace(pattern, ""));
}

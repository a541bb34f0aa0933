import { fold } from "../fold.ts";
import { Unreadable } from "./unreadable.ts";

/** A date as written: it need not exist. */
export interface WrittenDate {
  year?: number;
  month: number;
  day: number;
}

/** A date in figures, or with the month's name. */
export function readWrittenDate(words: string): WrittenDate | undefined {
  return yearFirst(words) ?? dotted(words) ?? eitherOrder(words) ?? withMonthName(words);
}

/** The date in its own year, or else the nearest such day from `from` on, going forward (1) or back (-1). */
export function dateFrom(
  written: WrittenDate,
  from: Temporal.PlainDate,
  direction: 1 | -1,
): Temporal.PlainDate {
  const { year, month, day } = written;
  // Leap days are at most eight years apart.
  const years = year === undefined
    ? Array.from({ length: 9 }, (_, step) => from.year + step * direction)
    : [year];
  const possible = month >= 1 && month <= 12 && day >= 1;
  const found = (possible ? years : []).map((year) => Temporal.PlainDate.from({ year, month, day }))
    .find((date) =>
      date.day === day && (year !== undefined || Temporal.PlainDate.compare(date, from) !== -direction)
    );
  if (found) return found;
  throw new Unreadable(
    `is not in the calendar: there is no day ${day} in month ${month}${year ? ` of ${year}` : ""}`,
    'a day that exists, as in "2027-02-28" or, day first, "28.02.2027"',
  );
}

function yearFirst(words: string): WrittenDate | undefined {
  const [, year, , month, day] = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/.exec(words) ?? [];
  return year ? written(day, month, year) : undefined;
}

function dotted(words: string): WrittenDate | undefined {
  const [, day, month, year] = /^(\d\d?)\.(\d\d?)(?:\.(\d\d|\d{4})?)?$/.exec(words) ?? [];
  if (/^([01]?\d|2[0-3])\.[0-5]\d$/.test(words)) {
    const asDate = Number(month) >= 1 && Number(month) <= 12 ? `"${words}."` : '"24.12."';
    throw new Unreadable(
      "reads two ways: a time or a date",
      `a time as "${day}:${month}", or a date as ${asDate}`,
    );
  }
  return day ? written(day, month, year) : undefined;
}

function eitherOrder(words: string): WrittenDate | undefined {
  const [, first, separator, second, year] = /^(\d\d?)([-/])(\d\d?)(?:\2(\d\d|\d{4}))?$/.exec(words) ?? [];
  if (!first || !second) return undefined;
  const dayFirst = written(first, second, year);
  const { day, month } = dayFirst;
  // "9-17" may be a range of hours, and "24-12-27" may start with the year.
  if (separator === "-" && (year ? year.length === 2 : day <= 12)) return undefined;
  if (month > 12) return written(second, first, year);
  if (day > 12 || day === month || day === 0 || month === 0) return dayFirst;
  const spell = (day: number, month: number) => `"${day}.${month}.${dayFirst.year ?? ""}"`;
  throw new Unreadable(
    "reads two ways: day first or month first",
    `the month's name, or a dotted date, which is day first: ${spell(day, month)} or ${spell(month, day)}`,
  );
}

function withMonthName(words: string): WrittenDate | undefined {
  const { day, name, year } = (/^(?<day>\d\d?)\.?[ -]?(?<name>[a-z]+)(?: (?<year>\d{4}))?$/.exec(words) ??
    /^(?<name>[a-z]+)[ -]?(?<day>\d\d?)\.?(?:[ -](?<year>\d{4}))?$/.exec(words) ??
    /^(?<year>\d{4})[ /-](?<name>[a-z]+)[ /-](?<day>\d\d?)\.?$/.exec(words))?.groups ?? {};
  const month = name && monthNamed(name);
  return month ? written(day, String(month), year) : undefined;
}

function written(day?: string, month?: string, year?: string): WrittenDate {
  const century = year?.length !== 2 ? 0 : year < "70" ? 2000 : 1900;
  return { day: Number(day), month: Number(month), year: year ? century + Number(year) : undefined };
}

/** 1 for January. */
export const monthNamed = namesOf("month", 12, { janner: 1, feber: 2, maerz: 3, mrz: 3 });

/** 1 for Monday, 7 for Sunday. */
export const weekdayNamed = namesOf("weekday", 7, { weds: 3, sonnabend: 6 });

/** Knows each language's name and its abbreviation, and the name cut off after three letters or more. */
function namesOf(
  part: "month" | "weekday",
  count: number,
  others: Record<string, number>,
): (word: string) => number | undefined {
  let numbers: Map<string, number> | undefined;
  const list = (): Map<string, number> => {
    const found = new Map(Object.entries(others));
    for (const language of ["en", "de", "nl"]) {
      for (const width of ["long", "short"]) {
        const names = new Intl.DateTimeFormat(language, { [part]: width, timeZone: "UTC" });
        for (let number = 1; number <= count; number++) {
          // 2024 began on a Monday.
          const day = part === "month" ? Date.UTC(2024, number - 1) : Date.UTC(2024, 0, number);
          const name = fold(names.format(day)).replace(".", "");
          found.set(name, number);
          for (let end = 3; end < name.length; end++) found.set(name.slice(0, end), number);
        }
      }
    }
    return found;
  };
  return (word) => (numbers ??= list()).get(word);
}

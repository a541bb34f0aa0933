import { dateFrom, monthNamed, readWrittenDate, weekdayNamed } from "./calendar.ts";
import { countsTime, readLength, readSpan, unitNamed } from "./span.ts";
import { Unreadable } from "./unreadable.ts";

/** What a date is for, which settles the year or the week when the text does not. */
export type Purpose = "due" | "filter" | "past";

interface DayContext {
  today: Temporal.PlainDate;
  purpose: Purpose;
  /** The text's time of day has gone by today. */
  timeHasPassed: boolean;
}

const STEPS = new Map([["last", -1], ["this", 0], ["next", 1], ["coming", 1], ["overnext", 2]]);

/** Where to look for a day that the text leaves open: ahead (1) or back (-1). */
export function directionOf({ purpose }: Pick<DayContext, "purpose">): 1 | -1 {
  return purpose === "past" ? -1 : 1;
}

const NEAR_DAYS = new Map(
  Object.entries({ ereyesterday: -2, yesterday: -1, today: 0, tomorrow: 1, overmorrow: 2 }),
);

/** The day that plain words name. No words at all are the day of a time that stands alone. */
export function readDay(words: string, context: DayContext): Temporal.PlainDate | undefined {
  if (words === "") return firstOpenDay(context);
  return statedDay(words, context) ?? countedDay(words, context);
}

function statedDay(words: string, context: DayContext): Temporal.PlainDate | undefined {
  return namedDay(words, context) ?? weekday(words, context) ?? dayWithItsWeekday(words, context);
}

function firstOpenDay({ today, purpose, timeHasPassed }: DayContext): Temporal.PlainDate {
  return purpose === "due" && timeHasPassed ? today.add({ days: 1 }) : today;
}

function namedDay(words: string, context: DayContext): Temporal.PlainDate | undefined {
  const { today, purpose } = context;
  if (NEAR_DAYS.has(words)) return today.add({ days: NEAR_DAYS.get(words) });
  const [, way, following = ""] = /^(next|coming|last) (.+)$/.exec(words) ?? [];
  const nearest = readWrittenDate(following);
  if (nearest && !nearest.year) {
    const direction = way === "last" ? -1 : 1;
    return dateFrom(nearest, today.add({ days: direction }), direction);
  }
  const [, date = words, which = ""] = /^(.+) (\w+) (?:year|jahr(?:es)?|jaar)$/.exec(words) ?? [];
  const step = STEPS.get(which) ?? (purpose === "filter" ? 0 : undefined);
  const written = readWrittenDate(STEPS.has(which) ? date : words);
  if (!written || (which && written.year)) return steppedDay(words, today) ?? readDayOfMonth(words, context);
  const year = written.year ?? (step === undefined ? undefined : today.year + step);
  return dateFrom({ ...written, year }, today, directionOf(context));
}

/** "in 3 days", "a week from Friday", "2 days before Dec 24", "heute in 2 Wochen". */
function countedDay(words: string, context: DayContext): Temporal.PlainDate | undefined {
  const count = (from?: Temporal.PlainDate, span?: Temporal.Duration): Temporal.PlainDate | undefined =>
    span && !countsTime(span) ? from?.add(span) : undefined;
  const fromToday = count(context.today, readSpan(words, directionOf(context)));
  if (fromToday) return fromToday;

  const [, length = "", way = "", base = ""] = /^(.+?) (from|after|before|voo?r) (.+)$/.exec(words) ?? [];
  const span = base === "now" ? undefined : readLength(length);
  if (span) return count(statedDay(base, context), /from|after/.test(way) ? span : span.negated());

  const [, start = "", distance = ""] = /^(.+?) ((?:in |vor |\+).+)$/.exec(words) ??
    /^([a-z]+) (.+ (?:ago|later|from now))$/.exec(words) ?? [];
  const day = count(statedDay(start, context), readSpan(distance, 1));
  if (!day || !weekdayNamed(start)) return day;
  // "Friday in 2 weeks" counts from the coming Friday for some, and from this week's for others.
  const other = count(weekday(`this week ${start}`, context), readSpan(distance, 1));
  if (day.dayOfWeek !== weekdayNamed(start) || !other) return undefined;
  if (day.equals(other)) return day;
  throw new Unreadable("reads two ways: counted from this week or from the next", `"${other}" or "${day}"`);
}

/** "next week", "last month", "start of next week". */
function steppedDay(words: string, today: Temporal.PlainDate): Temporal.PlainDate | undefined {
  const [, start, which = "", name = ""] = /^(start )?(\w+) (\w+)$/.exec(words) ?? [];
  const step = STEPS.get(which);
  const unit = unitNamed(name);
  if (step === undefined || !unit || !["weeks", "months", "years"].includes(unit)) return undefined;
  const day = today.add({ [unit]: step });
  if (start) return unit === "weeks" ? day.subtract({ days: day.dayOfWeek - 1 }) : undefined;
  return step === 0 ? undefined : day;
}

/** "Friday", "next Friday", "Friday next week". Weeks start on Monday. */
function weekday(words: string, context: DayContext): Temporal.PlainDate | undefined {
  const { which, week, name = "" } = (/^(?:(?<which>\w+) (?<week>week |woche )?)?(?<name>\w+)$/.exec(words) ??
    /^(?<name>\w+) (?<which>\w+) (?<week>week|woche)$/.exec(words))?.groups ?? {};
  const wanted = weekdayNamed(name);
  const step = STEPS.get(which ?? "this");
  if (wanted === undefined || step === undefined) return undefined;
  const { today, purpose } = context;
  const onOrAfter = (day: Temporal.PlainDate) => day.add({ days: (wanted - day.dayOfWeek + 7) % 7 });

  if (week || which === "next" || step === 2 || (which === "this" && purpose === "past")) {
    return today.add({ days: wanted - today.dayOfWeek + 7 * step });
  }
  if (which === "last") return onOrAfter(today.subtract({ days: 7 }));
  if (which) return onOrAfter(today.add({ days: step }));
  return onOrAfter(purpose === "past" ? today.subtract({ days: 6 }) : firstOpenDay(context));
}

/** "Friday 24 December", where the two must agree. */
function dayWithItsWeekday(words: string, context: DayContext): Temporal.PlainDate | undefined {
  const all = words.split(" ");
  for (const [name, ...rest] of [all, [...all.slice(-1), ...all.slice(0, -1)]]) {
    const wanted = weekdayNamed(name ?? "");
    const others = rest.join(" ");
    // "Friday the 13th" is a day of the month, but "the second Friday" is not.
    const isDate = NEAR_DAYS.has(others) || (name === all[0] && /^\d\d?\.$/.test(others));
    if (wanted === undefined || !(isDate || readWrittenDate(others))) continue;
    const day = namedDay(others, context);
    if (!day || day.dayOfWeek === wanted) return day;
    const actual = day.toLocaleString("en", { weekday: "long" });
    throw new Unreadable(`contradicts itself: ${day} is a ${actual}`, `the date alone, as in "${day}"`);
  }
  return undefined;
}

/** A day by its place in a month: "the 15th", "end of next month", "first Monday of March". */
function readDayOfMonth(words: string, context: DayContext): Temporal.PlainDate | undefined {
  const { place, period = "month" } = placeAndPeriod(words);
  const months = place && monthsOf(period, place, context);
  if (!place || !months) return undefined;
  const days = months.flatMap((month) => dayIn(month, place) ?? []);
  const wrongSide = months.length > 1 ? -directionOf(context) : undefined;
  const found = days.find((day) => Temporal.PlainDate.compare(day, context.today) !== wrongSide);
  if (found) return found;
  throw new Unreadable("is not in the calendar: the month has no such day", 'one like "2027-02-28"');
}

function placeAndPeriod(words: string): { place?: string; period?: string } {
  // "1. monday march" counts Mondays, but in "1. next month" the second word belongs to the period.
  const [, count, name = "", period] = /^(\d\d?\.|last) ([a-z]+) (?:(?:in|im) )?(.+)$/.exec(words) ?? [];
  if (weekdayNamed(name) || unitNamed(name) === "days") return { place: `${count} ${name}`, period };
  return (/^(?<place>end|start|\d\d?\.) (?:(?:in|im) )?(?<period>.+)$/.exec(words) ??
    /^(?:(?<period>\w+ [a-z]+) )?(?<place>\d\d?\.)$/.exec(words))?.groups ?? {};
}

/** The months that a period may mean, the nearest first. */
function monthsOf(period: string, place: string, context: DayContext): Temporal.PlainYearMonth[] | undefined {
  const [, which, name = "", year] =
    /^(?:(last|this|next|coming|overnext) )?([a-z]+)(?: (\d{4}))?$/.exec(period) ?? [];
  const present = context.today.toPlainYearMonth();
  const step = STEPS.get(which ?? "this") ?? 0;
  const isOpen = !which && !year && context.purpose !== "filter";
  const series = (first: Temporal.PlainYearMonth, unit: string): Temporal.PlainYearMonth[] =>
    Array.from({ length: 12 }, (_, at) => first.add({ [unit]: at * directionOf(context) }));

  const month = monthNamed(name);
  if (month && !which) {
    const first = present.with({ month, year: Number(year ?? present.year) });
    return isOpen ? series(first, "years") : [first];
  }
  const unit = unitNamed(name);
  const edge = { start: 1, end: 12 }[place.replace(/^last [a-z]+$/, "end").replace(/^1\. [a-z]+$/, "start")];
  if (year || name.length < 4 || !(unit === "months" || (unit === "years" && edge))) return undefined;
  const first = (unit === "years" ? present.with({ month: edge }) : present).add({ [unit]: step });
  return isOpen && place !== "end" ? series(first, unit) : [first];
}

function dayIn(month: Temporal.PlainYearMonth, place: string): Temporal.PlainDate | undefined {
  const [count = "", name = ""] = place.split(" ");
  const weekday = weekdayNamed(name);
  const days = Array.from({ length: month.daysInMonth }, (_, at) => month.toPlainDate({ day: at + 1 }))
    .filter((day) => !weekday || day.dayOfWeek === weekday);
  if (count === "end" || count === "last") return days.at(-1);
  return days[count === "start" ? 0 : parseInt(count) - 1];
}

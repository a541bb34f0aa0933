import { dateFrom, readWrittenDate } from "./calendar.ts";
import { readDayOfMonth } from "./month.ts";
import { weekdayNamed } from "./names.ts";
import { countsTime, readLength, readSpan, unitNamed } from "./span.ts";
import { Unreadable } from "./unreadable.ts";
import { directionOf, STEPS, type Viewpoint } from "./viewpoint.ts";

const NEAR_DAYS = new Map(
  Object.entries({ ereyesterday: -2, yesterday: -1, today: 0, tomorrow: 1, overmorrow: 2 }),
);

/** The day that plain words name. No words at all are the day of a time that stands alone. */
export function readDay(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  if (words === "") return firstOpenDay(view);
  return statedDay(words, view) ?? countedDay(words, view);
}

function statedDay(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  return namedDay(words, view) ?? weekday(words, view) ?? dayWithItsWeekday(words, view);
}

function firstOpenDay({ today, purpose, timeHasPassed }: Viewpoint): Temporal.PlainDate {
  return purpose === "due" && timeHasPassed ? today.add({ days: 1 }) : today;
}

function namedDay(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  const { today, purpose } = view;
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
  if (!written || (which && written.year)) return steppedDay(words, today) ?? readDayOfMonth(words, view);
  const year = written.year ?? (step === undefined ? undefined : today.year + step);
  return dateFrom({ ...written, year }, today, directionOf(view));
}

/** "in 3 days", "a week from Friday", "2 days before Dec 24", "heute in 2 Wochen". */
function countedDay(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  const count = (from?: Temporal.PlainDate, span?: Temporal.Duration): Temporal.PlainDate | undefined =>
    span && !countsTime(span) ? from?.add(span) : undefined;
  const fromToday = count(view.today, readSpan(words, directionOf(view)));
  if (fromToday) return fromToday;

  const [, length = "", way = "", base = ""] = /^(.+?) (from|after|before|voo?r) (.+)$/.exec(words) ?? [];
  const span = base === "now" ? undefined : readLength(length);
  if (span) return count(statedDay(base, view), /from|after/.test(way) ? span : span.negated());

  const [, start = "", distance = ""] = /^(.+?) ((?:in |vor |\+).+)$/.exec(words) ??
    /^([a-z]+) (.+ (?:ago|later|from now))$/.exec(words) ?? [];
  const day = count(statedDay(start, view), readSpan(distance, 1));
  if (!day || !weekdayNamed(start)) return day;
  // "Friday in 2 weeks" counts from the coming Friday for some, and from this week's for others.
  const other = count(weekday(`this week ${start}`, view), readSpan(distance, 1));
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
function weekday(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  const { which, week, name = "" } = (/^(?:(?<which>\w+) (?<week>week |woche )?)?(?<name>\w+)$/.exec(words) ??
    /^(?<name>\w+) (?<which>\w+) (?<week>week|woche)$/.exec(words))?.groups ?? {};
  const wanted = weekdayNamed(name);
  const step = STEPS.get(which ?? "this");
  if (wanted === undefined || step === undefined) return undefined;
  const { today, purpose } = view;
  const onOrAfter = (day: Temporal.PlainDate) => day.add({ days: (wanted - day.dayOfWeek + 7) % 7 });

  if (week || which === "next" || step === 2 || (which === "this" && purpose === "past")) {
    return today.add({ days: wanted - today.dayOfWeek + 7 * step });
  }
  if (which === "last") return onOrAfter(today.subtract({ days: 7 }));
  if (which) return onOrAfter(today.add({ days: step }));
  return onOrAfter(purpose === "past" ? today.subtract({ days: 6 }) : firstOpenDay(view));
}

/** "Friday 24 December", where the two must agree. */
function dayWithItsWeekday(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  const all = words.split(" ");
  for (const [name, ...rest] of [all, [...all.slice(-1), ...all.slice(0, -1)]]) {
    const wanted = weekdayNamed(name ?? "");
    const others = rest.join(" ");
    // "Friday the 13th" is a day of the month, but "the second Friday" is not.
    const isDate = NEAR_DAYS.has(others) || (name === all[0] && /^\d\d?\.$/.test(others));
    if (wanted === undefined || !(isDate || readWrittenDate(others))) continue;
    const day = namedDay(others, view);
    if (!day || day.dayOfWeek === wanted) return day;
    const actual = day.toLocaleString("en", { weekday: "long" });
    throw new Unreadable(`contradicts itself: ${day} is a ${actual}`, `the date alone, as in "${day}"`);
  }
  return undefined;
}

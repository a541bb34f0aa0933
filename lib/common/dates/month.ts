import { monthNamed, weekdayNamed } from "./names.ts";
import { unitNamed } from "./span.ts";
import { Unreadable } from "./unreadable.ts";
import { directionOf, STEPS, type Viewpoint } from "./viewpoint.ts";

/** A day by its place in a month: "the 15th", "end of next month", "first Monday of March". */
export function readDayOfMonth(words: string, view: Viewpoint): Temporal.PlainDate | undefined {
  const { place, period = "month" } = placeAndPeriod(words);
  const months = place && monthsOf(period, place, view);
  if (!place || !months) return undefined;
  const days = months.flatMap((month) => dayIn(month, place) ?? []);
  const wrongSide = months.length > 1 ? -directionOf(view) : undefined;
  const found = days.find((day) => Temporal.PlainDate.compare(day, view.today) !== wrongSide);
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
function monthsOf(period: string, place: string, view: Viewpoint): Temporal.PlainYearMonth[] | undefined {
  const [, which, name = "", year] =
    /^(?:(last|this|next|coming|overnext) )?([a-z]+)(?: (\d{4}))?$/.exec(period) ?? [];
  const present = view.today.toPlainYearMonth();
  const step = STEPS.get(which ?? "this") ?? 0;
  const isOpen = !which && !year && view.purpose !== "filter";
  const series = (first: Temporal.PlainYearMonth, unit: string): Temporal.PlainYearMonth[] =>
    Array.from({ length: 12 }, (_, at) => first.add({ [unit]: at * directionOf(view) }));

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

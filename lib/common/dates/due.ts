import { formatWhen, parseDue, type When } from "./dates.ts";

const PLAUSIBLE_YEARS = { back: 1, ahead: 100 };
const BUDDHIST_ERA_OFFSET = 543;
// The reminder's own time of day if it has one, and otherwise the present one.
const SAME_TIME =
  /\b(?:(?:at )?(?:the )?same time|(?:zur |um die )?(?:gleichen?|selben?) (?:uhr)?zeit|(?:om |op )?(?:de)?zelfde tijd)\b/i;

export interface DueReading {
  when: When;
  warnings: string[];
}

/** A due date, with whatever about it may surprise. A day without a time takes `keptTime`, if there is one. */
export function readDue(
  text: string,
  now: Temporal.ZonedDateTime,
  field: string,
  keptTime?: Temporal.PlainTime,
): DueReading {
  const typed = parseDue(text.replace(SAME_TIME, keptTime ? "" : "this time"), now, field);
  const { when, warnings } = keptTime && typed instanceof Temporal.PlainDate
    ? keepTime(typed.toPlainDateTime(keptTime), now.timeZoneId)
    : { when: typed, warnings: [] };
  return { when, warnings: [...yearWarnings(typed, now, field), ...warnings] };
}

// A typed time that a clock change skips or repeats is refused. One that was only kept is not the caller's mistake.
function keepTime(wall: Temporal.PlainDateTime, timeZone: string): DueReading {
  const when = wall.toZonedDateTime(timeZone);
  const time = `${wall.toPlainTime().toString({ smallestUnit: "minute" })} on ${wall.toPlainDate()}`;
  const outcome = `It is due at ${formatWhen(when)}.`;
  if (!wall.equals(when)) {
    return { when, warnings: [`${time} does not exist, as the clocks go forward. ${outcome}`] };
  }
  const occursOnce = when.equals(wall.toZonedDateTime(timeZone, { disambiguation: "later" }));
  return { when, warnings: occursOnce ? [] : [`${time} occurs twice, as the clocks go back. ${outcome}`] };
}

function yearWarnings(when: When, now: Temporal.ZonedDateTime, field: string): string[] {
  const { back, ahead } = PLAUSIBLE_YEARS;
  const check = `${field} is in the year ${when.year}, and today is ${now.toPlainDate()}. Check the year`;
  if (Temporal.PlainDate.compare(when, now.subtract({ years: back })) < 0) return [`${check}.`];
  if (when.year <= now.year + ahead) return [];
  const western = when.year - BUDDHIST_ERA_OFFSET;
  const isBuddhist = western >= now.year - back && western <= now.year + ahead;
  return [isBuddhist ? `${check}: ${when.year} in the Buddhist calendar is ${western}.` : `${check}.`];
}

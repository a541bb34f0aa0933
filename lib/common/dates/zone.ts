import { Unreadable } from "./unreadable.ts";

/** A place, and its abbreviations: for the whole year, for winter and for summer. */
const PLACES = Object.entries({
  "America/New_York": ["et|eastern", "est", "edt"],
  "America/Chicago": ["ct|central", "", "cdt"],
  "America/Denver": ["mt|mountain", "mst", "mdt"],
  "America/Los_Angeles": ["pt|pacific", "pst", "pdt"],
  "Europe/Berlin": ["", "cet|mez", "cest|mesz"],
  "Europe/Athens": ["", "eet", "eest"],
  "Europe/London": ["", "", "bst"],
  "Asia/Tokyo": ["jst"],
}).flatMap(([place, seasons]) =>
  seasons.flatMap((names, season) =>
    names.split("|").filter(Boolean).map((name) => [name, { place, season }] as const)
  )
);
const ABBREVIATIONS = new Map(PLACES);
const SUMMER = 2;

// A minus sign needs "GMT" before it or four figures after it, since "09:00 -10:00" is a range of hours.
const OFFSET = / ?(?:(?:gmt|utc) ?([+-])|(\+)|(?<= )(-)(?=\d{4}))(\d\d?)(?::?(\d\d))?(?: \([a-z ]+\))?$/;
const NAME = /(?:(?<=\d)| )[[(]?([a-z]+(?:\/[a-z_-]+){0,2})[\])]?(?: time)?$/;

export interface Zone {
  id: string;
  /** Refuses a moment at which the zone's abbreviation is out of season. */
  check?(moment: Temporal.ZonedDateTime): void;
}

/** Takes a time zone off the end of tidy text. */
export function takeZone(text: string): { zone?: Zone; rest: string } {
  const offset = OFFSET.exec(text);
  if (offset && /\d/.test(text.slice(0, offset.index))) {
    const [, named, plus, minus, hours = "", minutes = "00"] = offset;
    // "tomorrow 9am +1" may add an hour or a day.
    const zone = named || hours.length === 2
      ? known(`${named ?? plus ?? minus}${hours.padStart(2, "0")}:${minutes}`)
      : undefined;
    if (zone) return { zone, rest: text.slice(0, offset.index) };
  }
  const found = NAME.exec(text);
  const zone = found?.[1] ? zoneNamed(found[1]) : undefined;
  return { zone, rest: zone ? text.slice(0, found?.index) : text };
}

function zoneNamed(name: string): Zone | undefined {
  if (/^(utc|gmt|z)$/.test(name)) return { id: "UTC" };
  if (name.includes("/")) return known(name);
  if (/^(cst|ist|ast)$/.test(name)) {
    throw new Unreadable(
      `reads two ways: several time zones are called ${name.toUpperCase()}`,
      'the zone as a place, as in "15:00 America/Chicago"',
    );
  }
  const { place, season } = ABBREVIATIONS.get(name) ?? {};
  if (!place) return undefined;
  return {
    id: place,
    // People write "EST" all year for New York's clock, which in summer is an hour off the real EST.
    check(moment): void {
      const isSummer = moment.offset !== moment.with({ month: 1 }).offset;
      if (!season || isSummer === (season === SUMMER)) return;
      throw new Unreadable(
        `reads two ways: ${place} is not on ${name.toUpperCase()} on that day`,
        `the zone as a place, as in "${moment.toPlainDateTime()} ${place}"`,
      );
    },
  };
}

function known(id: string): Zone | undefined {
  try {
    return { id: new Temporal.ZonedDateTime(0n, id).timeZoneId };
  } catch {
    return undefined;
  }
}

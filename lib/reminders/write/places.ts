// Places by name. They come from the alarms of visible reminders, and never from the network.
import { type Candidate, ToolError } from "../../common/errors.ts";
import { compareNames, namedAlike, nameKey } from "../../common/names.ts";
import { sorted } from "../library/order.ts";
import type { LibrarySource } from "../library/source.ts";
import type { Fields } from "../model.ts";

interface Place {
  title: string;
  latitude: number;
  longitude: number;
}

/** Two pins for one address are seldom further apart. */
const SAME_PLACE_METRES = 200;
const METRES_PER_DEGREE = 111_200;
const MAX_LISTED = 50;

/** The same fields, with coordinates for each location alarm that has only a title. */
export async function withPlaces<Given extends Fields>(
  source: LibrarySource,
  all: Given[],
): Promise<Given[]> {
  // A model that fills every field sends 0, 0 beside the title.
  const lacksPlace = ({ location_alarm: alarm }: Fields) =>
    alarm?.title && !alarm.latitude && !alarm.longitude;
  if (!all.some(lacksPlace)) return all;
  const known = await knownPlaces(source);
  return all.map((fields) => {
    const { location_alarm: alarm } = fields;
    if (!lacksPlace(fields)) return fields;
    return { ...fields, location_alarm: { ...alarm, ...findPlace(known, alarm?.title ?? "") } };
  });
}

/** Each place once, as the reminder that was changed last has it. One without coordinates never rings. */
async function knownPlaces(source: LibrarySource): Promise<Place[]> {
  const located = (await source.fetch()).reminders.filter(({ alarms }) => alarms?.some(({ place }) => place));
  const places = sorted(located, "modified_desc", source.call.now.timeZoneId)
    .flatMap(({ alarms = [] }) => alarms)
    .flatMap(({ place: { title, latitude, longitude } = {} }) =>
      title && latitude !== undefined && longitude !== undefined && (latitude || longitude)
        ? { title, latitude, longitude }
        : []
    );
  return [...Map.groupBy(places, ({ title }) => nameKey(title)).values()].flatMap(distinct);
}

function findPlace(known: Place[], title: string): Place {
  const [place, ...others] = distinct(namedAlike(known, title, (one) => [one.title]));
  if (place && others.length === 0) return place;
  const listed = (places: Place[]): Candidate[] =>
    places.slice(0, MAX_LISTED).map(({ title, latitude, longitude }) => (
      { name: title, latitude: String(latitude), longitude: String(longitude) }
    ));
  throw place
    ? new ToolError(
      "ambiguous",
      `${
        others.length + 1
      } places are named "${title}". Give the latitude and longitude of the one that is meant.`,
      listed([place, ...others]),
    )
    : new ToolError(
      "not_found",
      `No reminder has an alarm at a place named "${title}", and addresses are not looked up. Use a known place, ` +
        "or ask the user for the coordinates, or to pick the place once in Reminders.",
      listed(known.toSorted((a, b) => compareNames(a.title, b.title))),
    );
}

/** Without those that are near an earlier one. */
function distinct(places: Place[]): Place[] {
  const kept: Place[] = [];
  for (const place of places) if (!kept.some((other) => isNear(place, other))) kept.push(place);
  return kept;
}

function isNear(a: Place, b: Place): boolean {
  const east = (a.longitude - b.longitude) * Math.cos(a.latitude * Math.PI / 180);
  return Math.hypot(a.latitude - b.latitude, east) * METRES_PER_DEGREE <= SAME_PLACE_METRES;
}

import { ToolError } from "../../common/errors.ts";
import type { Alarm, Change, Due, ReminderRecord } from "../app/protocol.ts";
import type { Fields, LocationAlarm } from "../model.ts";

const DEFAULT_RADIUS_METRES = 100;

/** The alarm at the due time, which the app gives every timed reminder in one of two forms. */
export function isDueAlarm({ offset, at }: Alarm, due: Due | undefined): boolean {
  return typeof due === "number" && (offset === 0 || at === due);
}

/** The alarms to add and remove, given the due date that the reminder will have. All others stay. */
export function planAlarms(
  fields: Fields,
  old: Pick<ReminderRecord, "due" | "alarms">,
  due: Due | undefined,
  warnings: string[],
): Pick<Change, "addAlarms" | "removeAlarms"> {
  if (isPlaceholder(fields.location_alarm)) {
    warnings.push("location_alarm was ignored, since 0, 0 is in the open sea. Give the place's coordinates.");
    return planAlarms({ ...fields, location_alarm: undefined }, old, due, warnings);
  }
  const early = fields.early_reminders ?? [];
  if (early.length > 0 && due === undefined) {
    throw new ToolError(
      "invalid_argument",
      "early_reminders count back from the due date. Give due_date too.",
    );
  }
  const before = old.alarms ?? [];
  const alarms = before.flatMap((alarm): Alarm[] => {
    if (isDueAlarm(alarm, old.due)) {
      // On a whole day it would ring at midnight.
      if (typeof due !== "number") return [];
      return [alarm.at === undefined ? alarm : { at: due }];
    }
    if (fields.clear_alarms) return [];
    const reason = reasonToDrop(alarm, fields, due === undefined && old.due !== undefined);
    if (reason) warnings.push(reason);
    if (alarm.at !== undefined && due !== old.due) {
      warnings.push("An alarm set for a fixed time stays as it was.");
    }
    return reason ? [] : [alarm];
  });
  const becomesTimed = typeof due === "number" && typeof old.due !== "number";
  if (becomesTimed && !alarms.some((alarm) => isDueAlarm(alarm, due))) alarms.push({ offset: 0 });
  for (const offset of early.map((minutes) => -60 * minutes)) {
    if (!alarms.some((alarm) => alarm.offset === offset)) alarms.push({ offset });
  }
  if (fields.location_alarm) alarms.push(placeAlarm(fields.location_alarm));
  if (typeof due === "string" && (early.length > 0 || typeof old.due === "number") && alarms.some(isEarly)) {
    warnings.push(
      "The reminder is all-day, so its early alarms count back from the midnight that starts it.",
    );
  }
  if (fields.early_reminders?.length === 0 && alarms.some(isEarly)) {
    warnings.push("early_reminders only adds alarms. To remove them, give clear_alarms.");
  }
  if (fields.clear_alarms && alarms.some((alarm) => isDueAlarm(alarm, due))) {
    warnings.push("The alarm at the due time stays. It goes with the time: give all_day to drop both.");
  }
  const addAlarms = alarms.filter((alarm) => !before.includes(alarm));
  const removeAlarms = before.filter((alarm) => !alarms.includes(alarm));
  return { ...(addAlarms.length > 0 && { addAlarms }), ...(removeAlarms.length > 0 && { removeAlarms }) };
}

/** What a model that fills every field sends for no place. */
function isPlaceholder(place: LocationAlarm | undefined): boolean {
  return place?.latitude === 0 && place.longitude === 0;
}

function isEarly({ offset = 0 }: Alarm): boolean {
  return offset < 0;
}

function reasonToDrop(alarm: Alarm, fields: Fields, losesDue: boolean): string | undefined {
  if (alarm.place && fields.location_alarm) return "The new location alarm replaces the earlier one.";
  if (alarm.offset !== undefined && losesDue) return "Alarms that count from the due date went with it.";
  return undefined;
}

function placeAlarm({ latitude, longitude, radius, proximity, title }: LocationAlarm): Alarm {
  return {
    place: {
      title: title || `${latitude}, ${longitude}`,
      latitude,
      longitude,
      radius: radius ?? DEFAULT_RADIUS_METRES,
      leaving: proximity === "leave",
    },
  };
}

import { ToolError } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import {
  type Alarm,
  type Due,
  earlyMinutes,
  type EarlyReminder,
  type Fields,
  isDueAlarm,
  MINUTES_IN,
  type Reminder,
  type ReminderRecord,
} from "../model.ts";

const DEFAULT_RADIUS_METRES = 100;

export const EARLY_AS_ALARM =
  "The early reminder is an ordinary alarm, whose time the app may show in place of the due time.";

/**
 * A single early reminder becomes the app's own, if `canWrite` and there is none yet: with an alarm, the app would show
 * the alarm's time as the due time. Gives the app's new ones, if they change, and the minutes that are left for alarms.
 */
export function planEarly(
  { early_reminders = [], clear_alarms }: Fields,
  old: Partial<Reminder>,
  due: Due | undefined,
  canWrite: boolean,
  timeZone: string,
): { own?: EarlyReminder[]; alarms: number[] } {
  if (early_reminders.length > 0 && due === undefined) {
    throw new ToolError(
      "invalid_argument",
      "early_reminders count back from the due date. Give due_date too.",
    );
  }
  const had = old.extras?.earlyReminders ?? [];
  const clears = canWrite && had.length > 0 && (clear_alarms || (due === undefined && old.due !== undefined));
  const kept = clears ? [] : had;
  const wanted = new Set(early_reminders).difference(new Set(earlyMinutes(kept, due, timeZone)));
  const [minutes = 0] = wanted;
  const isAlarmAlready = !clear_alarms &&
    old.alarms?.some(({ offset }) => offset === earlyAlarm(minutes).offset);
  if (!canWrite || wanted.size !== 1 || kept.length > 0 || isAlarmAlready) {
    return { own: clears ? [] : undefined, alarms: [...wanted] };
  }
  const unit = (["weeks", "days", "hours"] as const).find((one) => minutes % MINUTES_IN[one] === 0) ??
    "minutes";
  return { own: [{ unit, count: -minutes / MINUTES_IN[unit] }], alarms: [] };
}

export function earlyAlarm(minutes: number): Alarm {
  return { offset: -60 * minutes };
}

/** The alarms to add and remove, given the due date that the reminder will have. All others stay. */
export function planAlarms(
  fields: Fields,
  old: Pick<ReminderRecord, "due" | "alarms">,
  due: Due | undefined,
  warnings: string[],
): Pick<Patch, "addAlarms" | "removeAlarms"> {
  if (isPlaceholder(fields.location_alarm)) {
    warnings.push(
      "location_alarm was ignored, since its latitude and longitude are both 0. Give the real ones, or only a title.",
    );
    return planAlarms({ ...fields, location_alarm: undefined }, old, due, warnings);
  }
  const early = fields.early_reminders ?? [];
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
      warnings.push("An alarm set for a fixed time did not move with the due date.");
    }
    return reason ? [] : [alarm];
  });
  const becomesTimed = typeof due === "number" && typeof old.due !== "number";
  if (becomesTimed && !alarms.some((alarm) => isDueAlarm(alarm, due))) alarms.push({ offset: 0 });
  for (const { offset } of early.map(earlyAlarm)) {
    if (!alarms.some((alarm) => alarm.offset === offset)) alarms.push({ offset });
  }
  if (fields.location_alarm) alarms.push(placeAlarm(fields.location_alarm));
  if (typeof due === "string" && (early.length > 0 || typeof old.due === "number") && alarms.some(isEarly)) {
    warnings.push(
      "The reminder is all-day, so its early alarms count back from the midnight that starts it.",
    );
  }
  if (fields.clear_alarms && alarms.some((alarm) => isDueAlarm(alarm, due))) {
    warnings.push("The alarm at the due time stays. To remove it along with the time, set all_day to true.");
  }
  const addAlarms = alarms.filter((alarm) => !before.includes(alarm));
  const removeAlarms = before.filter((alarm) => !alarms.includes(alarm));
  return { ...(addAlarms.length > 0 && { addAlarms }), ...(removeAlarms.length > 0 && { removeAlarms }) };
}

/** What a model that fills every field sends for no place. */
function isPlaceholder(place: Fields["location_alarm"]): boolean {
  return place?.latitude === 0 && place.longitude === 0;
}

function isEarly({ offset = 0 }: Alarm): boolean {
  return offset < 0;
}

function reasonToDrop(alarm: Alarm, fields: Fields, losesDue: boolean): string | undefined {
  if (alarm.place && fields.location_alarm) return "The new location alarm replaces the earlier one.";
  if (alarm.offset !== undefined && losesDue) {
    return "Alarms that count from the due date were removed along with it.";
  }
  return undefined;
}

function placeAlarm(
  { latitude, longitude, radius, proximity, title }: NonNullable<Fields["location_alarm"]>,
): Alarm {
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

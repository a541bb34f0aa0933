import { formatInstant, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Alarm, Due, List, Rule } from "./app/protocol.ts";
import { isDueAlarm } from "./edit/alarms.ts";
import { type Reminder, WEEKDAYS } from "./model.ts";

export function showList({ id, name, account, isDefault, readOnly }: List): Reply {
  return { id, name, ...withoutEmpty({ account, isDefault, readOnly }) };
}

export function showReminder(reminder: Reminder, timeZone: string): Reply {
  const { extras, alarms = [] } = reminder;
  const instant = (ms: number | undefined): string | undefined => showDue(ms, timeZone);
  const ownAlarms = alarms.filter((alarm) => !isDueAlarm(alarm, reminder.due));
  return {
    id: reminder.id,
    name: reminder.title,
    ...withoutEmpty({ body: reminder.notes, list: reminder.listName }),
    isCompleted: reminder.completed,
    ...withoutEmpty({
      completionDate: instant(reminder.completedAt),
      dueDate: showDue(reminder.due, timeZone),
      priority: reminder.priority || undefined,
      url: reminder.url ?? extras.link,
      flagged: extras.flagged,
      recurrence: reminder.rule && showRule(reminder.rule, timeZone),
      earlyReminders: ownAlarms.flatMap(({ offset }) => offset ? [-offset / 60] : []).sort((a, b) => a - b),
      alarmDates: ownAlarms.flatMap(({ at }) => instant(at) ?? []),
      locationAlarm: showPlace(alarms.find(({ place }) => place)?.place),
      parentId: extras.parentId,
      section: extras.section,
      tags: extras.tags,
      modificationDate: instant(reminder.modifiedAt),
    }),
  };
}

/** Enough to recognise a reminder in a preview. */
export function showBriefly({ id, title, listName, completed, due }: Reminder, timeZone: string): Reply {
  return { id, name: title, list: listName, isCompleted: completed, dueDate: showDue(due, timeZone) };
}

export function showDue(due: Due | undefined, timeZone: string): string | undefined {
  return typeof due === "number" ? formatInstant(due, timeZone) : due;
}

export function withWarnings(reply: Reply, warnings: string[]): Reply {
  return { ...reply, ...withoutEmpty({ warnings }) };
}

export function showRule({ until, weekdays, ...rule }: Rule, timeZone: string): Reply {
  return withoutEmpty({ ...rule, until: showDue(until, timeZone), weekdays: weekdays?.map(showWeekday) });
}

function showWeekday({ day, week }: { day: number; week: number }): string {
  const name = WEEKDAYS[day - 1] ?? "";
  return week === 0 ? name : week === -1 ? `last ${name}` : `${name} number ${week}`;
}

function showPlace(place: Alarm["place"]): Reply | undefined {
  if (!place) return undefined;
  const { latitude, longitude, radius, leaving, title } = place;
  return withoutEmpty({
    latitude,
    longitude,
    radius: radius || undefined,
    proximity: leaving ? "leave" : "arrive",
    title,
  });
}

import { formatWhen } from "../../common/dates/dates.ts";
import { type Reply, withoutEmpty } from "../../common/replies.ts";
import type { FilterDates } from "../library/selection.ts";
import { formatDate, formatRule } from "../library/wording.ts";
import { type Alarm, earlyMinutes, isDueAlarm, type List, type ListExtras, type Reminder } from "../model.ts";

export function formatList(list: List & ListExtras): Reply {
  const { id, name, account, isDefault, readOnly, group, sections, shared } = list;
  return { id, name, ...withoutEmpty({ account, isDefault, readOnly, group, sections, shared }) };
}

export function formatReminder(reminder: Reminder, timeZone: string): Reply {
  const { extras, rule, alarms = [] } = reminder;
  const isHourly = extras.hourly && rule?.frequency === "daily";
  const instant = (ms: number | undefined): string | undefined => formatDate(ms, timeZone);
  const ownAlarms = alarms.filter((alarm) => !isDueAlarm(alarm, reminder.due));
  const early = [
    ...ownAlarms.flatMap(({ offset }) => offset ? [-offset / 60] : []),
    ...earlyMinutes(extras.earlyReminders, reminder.due, timeZone),
  ];
  return {
    id: reminder.id,
    name: reminder.title,
    ...withoutEmpty({ body: reminder.notes, list: reminder.listName }),
    isCompleted: reminder.completed,
    ...withoutEmpty({
      completionDate: instant(reminder.completedAt),
      dueDate: formatDate(reminder.due, timeZone),
      priority: reminder.priority || undefined,
      url: reminder.url ?? extras.links?.at(-1),
      flagged: extras.flagged,
      urgent: extras.urgent,
      recurrence: rule && { ...formatRule(rule, timeZone), ...isHourly && { frequency: "hourly" } },
      earlyReminders: [...new Set(early)].sort((a, b) => a - b),
      alarmDates: ownAlarms.flatMap(({ at }) => instant(at) ?? []),
      locationAlarm: formatPlace(alarms.find(({ place }) => place)?.place),
      parentId: extras.parentId,
      section: extras.section,
      tags: extras.tags,
      assignee: extras.assignee,
      pictures: extras.pictures?.filter(({ id }) => id).map(({ id, filename }) =>
        withoutEmpty({ id, filename })
      ),
      modificationDate: instant(reminder.modifiedAt),
    }),
  };
}

export function formatFilterDates(dates: FilterDates): Reply {
  return Object.fromEntries(
    Object.entries(dates).flatMap(([name, when]) => when ? [[name, formatWhen(when)]] : []),
  );
}

export function withWarnings(reply: Reply, warnings: readonly string[]): Reply {
  return { ...reply, ...withoutEmpty({ warnings }) };
}

function formatPlace(place: Alarm["place"]): Reply | undefined {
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

import { readDue } from "../../common/dates/due.ts";
import { counted } from "../../common/errors.ts";
import { dueOf, type Reminder, type ReminderRecord } from "../model.ts";

/** What completing and reopening do to a repeating reminder that nobody would expect. */

/** Completing leaves a plain copy behind. Only its name and list tie that copy to the series. */
export function reopeningWarnings(reopened: Reminder[], all: Reminder[]): string[] {
  const key = ({ listId, title }: Reminder): string => `${listId}/${title}`;
  const series = new Map(
    all.filter(({ rule, completed }) => rule && !completed).map((one) => [key(one), one]),
  );
  const twins = reopened.flatMap((reminder) => series.get(key(reminder)) ?? []);
  const [first] = twins;
  if (!first) return [];
  return [
    `Reopening makes a duplicate of ${counted(twins.length, "repeating reminder")}: ` +
    `the series "${first.title}" (${first.id}) stays open at its later date. To take a series back to the ` +
    "earlier date instead, delete the reopened reminder and set the due_date of the series.",
  ];
}

/** For a series whose next date falls on a clock change. */
export function nextTimeWarnings(old: ReminderRecord, saved: ReminderRecord, timeZone: string): string[] {
  if (typeof old.due !== "number" || typeof saved.due !== "number" || saved.due === old.due) return [];
  const local = (ms: number) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone);
  const next = local(saved.due);
  const { when, warnings } = readDue(
    `${next.toPlainDate()}`,
    next,
    "nextDueDate",
    local(old.due).toPlainTime(),
  );
  return dueOf(when) === saved.due ? warnings.map((warning) => `"${old.title}": ${warning}`) : [];
}

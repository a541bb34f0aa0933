import type { Details } from "../app/kit_protocol.ts";
import type { Extras, Reminder } from "../model.ts";

/** The reminder with what ReminderKit told of it. */
export function withDetails(reminder: Reminder, details: Details | undefined, added?: string[]): Reminder {
  if (!details) return reminder;
  return { ...reminder, extras: { ...reminder.extras, ...extrasOf(details, reminder, added) } };
}

/** Only those that could be read. Tags keep the order of `old`, followed by that of `added`. */
export function extrasOf(details: Details, old: Pick<Reminder, "extras">, added: string[] = []): Extras {
  const { parentId = null, flagged, urgent, earlyReminders, section, tags, links, hourly, pictureCount } =
    details;
  const ordered = new Set([...old.extras.tags ?? [], ...added, ...tags ?? []]);
  return {
    parentId,
    ...(flagged !== undefined && { flagged }),
    ...(urgent !== undefined && { urgent }),
    ...(earlyReminders && { earlyReminders }),
    ...(section !== undefined && { section: section || null }),
    ...(tags && { tags: [...ordered].filter((tag) => tags.includes(tag)) }),
    ...(links && { links }),
    ...(hourly !== undefined && { hourly }),
    ...(pictureCount !== undefined && pictureCount !== old.extras.pictures?.length &&
      { pictures: Array.from({ length: pictureCount }, () => ({})) }),
  };
}

import { formatBulk } from "../../common/bulk.ts";
import { LIMITS } from "../../common/limits.ts";
import { firstToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import { sorted } from "../library/order.ts";
import { fewWarnings, formatBriefly, formatDate } from "../library/wording.ts";
import { idKey, type Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { formatFamily } from "./family.ts";
import { formatFilterDates, formatList, formatReminder, withWarnings } from "./reminder.ts";

// Hundreds would push the rest out of the reply.
const MAX_NEW_IDS = 50;
// For the names of a batch's fields, and the warning that not all results fit.
const ENVELOPE = 1_000;

export function formatWritten(written: Written, zone: string, allWarnings: readonly string[]): Reply {
  const warnings = fewWarnings(allWarnings);
  switch (written.kind) {
    case "reminder":
      return withWarnings({
        ...formatReminder(written.reminder, zone),
        ...withoutEmpty({ subtasks: written.subtasks?.map(named) }),
      }, warnings);
    case "occurrence":
      return withWarnings({
        ...formatReminder(written.reminder, zone),
        isCompleted: true,
        dueDate: formatDate(written.completedDue, zone),
        nextDueDate: formatDate(written.reminder.due, zone),
      }, warnings);
    case "deleted": {
      const advice = "All of it was deleted, but this reply has room for only a part.";
      const page = formatFamily([written.reminder, ...written.subtasks], zone, { warnings, advice });
      return { ...page, nextOffset: undefined };
    }
    case "batch":
      return formatBatch(written.reminders, written.subtasks, zone, warnings);
    case "list":
      return withWarnings(formatList(written.list), warnings);
    case "entry":
      return withWarnings(written.entry, warnings);
    case "bulk": {
      const { dates = {}, subtasks, repeating, newDues, newIds, list, outlook } = written;
      const fields = {
        ...formatFilterDates(dates),
        subtasks: subtasks || undefined,
        repeating: repeating || undefined,
        list: list && formatList(list),
        newIds: newIds?.size ? Object.fromEntries([...newIds].slice(0, MAX_NEW_IDS)) : undefined,
        ...!written.steps && outlook,
      };
      const formatMatch = (reminder: Reminder): Reply => {
        const due = newDues?.get(reminder.id);
        return {
          ...formatBriefly(reminder, zone),
          newDueDate: due === null ? "none" : formatDate(due, zone),
        };
      };
      return formatBulk(
        { ...written, matches: sorted(written.matches, "due_asc", zone) },
        formatMatch,
        fields,
        warnings,
      );
    }
  }
}

function named({ id, title }: Reminder): Reply {
  return { id, name: title };
}

function formatBatch(reminders: Reminder[], subtasks: Reminder[], zone: string, warnings: string[]): Reply {
  const ids = reminders.map(({ id }) => id);
  const byParent = Map.groupBy(subtasks, ({ extras }) => extras.parentId);
  const all = reminders.map(({ id, title, due, extras: { flagged, tags, section } }) =>
    withoutEmpty({
      id,
      name: title,
      dueDate: formatDate(due, zone),
      flagged,
      tags,
      section,
      subtasks: byParent.get(idKey(id))?.map(named),
    })
  );
  const results = firstToFit(all, LIMITS.replyChars - ENVELOPE - JSON.stringify([ids, warnings]).length);
  if (results.length < all.length) {
    warnings.unshift(`All were created, but results has room for only the first ${results.length}.`);
  }
  return withWarnings({ created: ids.length, ids, results }, warnings);
}

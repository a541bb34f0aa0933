import { formatBulk } from "../../common/bulk.ts";
import type { Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import type { Family } from "../library/long_bodies.ts";
import { sorted } from "../library/order.ts";
import { formatBriefly, formatDate } from "../library/wording.ts";
import type { Change, Written } from "../written.ts";
import { formatBatch } from "./batch.ts";
import { formatFamily, formatFamilyPage } from "./family.ts";
import { formatFilterDates, formatList, formatReminder, withWarnings } from "./reminder.ts";

// Hundreds would push the rest out of the reply.
const MAX_NEW_IDS = 50;

export function formatWritten(context: ReadContext, written: Written): Reply {
  const { warnings } = context;
  const zone = context.call.now.timeZoneId;
  const withUnread = (reply: Reply, unread: Reply | undefined, what: string): Reply => {
    if (!unread) return withWarnings(reply, warnings);
    const { previousVersion, warning } = keep(context, { shown: unread, subtasks: [] }, what);
    return withWarnings({ ...reply, previousVersion }, [warning, ...warnings]);
  };
  switch (written.kind) {
    case "reminder": {
      const { reminder, unread } = written;
      const what = `The replaced body, of ${unread?.notes?.length} characters,`;
      return withUnread(formatReminder(reminder, zone), unread && formatReminder(unread, zone), what);
    }
    case "occurrence":
      return withWarnings({
        ...formatReminder(written.reminder, zone),
        isCompleted: true,
        dueDate: formatDate(written.completedDue, zone),
        nextDueDate: formatDate(written.reminder.due, zone),
      }, warnings);
    case "deleted": {
      const family = formatFamily(written.reminder, written.subtasks, zone);
      const whole = formatFamilyPage(family, 0, warnings);
      if (!whole.truncated) return whole;
      const { previousVersion, warning } = keep(context, family, "The deleted reminder");
      return { ...formatFamilyPage(family, 0, [...warnings, warning]), previousVersion };
    }
    case "batch":
      return formatBatch(written.reminders, written.subtasks, zone, warnings);
    case "list":
      return withWarnings(formatList(written.list), warnings);
    case "entry": {
      const { entry, unread } = written;
      return withUnread(entry, unread, `The ${unread === entry ? "deleted" : "replaced"} template`);
    }
    case "bulk": {
      const { dates = {}, subtasks, repeating, newDues, list, changes } = written;
      const fields = {
        ...formatFilterDates(dates),
        subtasks: subtasks || undefined,
        repeating: repeating || undefined,
        list: list && formatList(list),
        newIds: formatNewIds(changes),
      };
      const matches = sorted(written.matches, "due_asc", zone);
      return formatBulk(
        { ...written, matches },
        (reminder) => {
          const due = newDues?.get(reminder.id);
          return {
            ...formatBriefly(reminder, zone),
            newDueDate: due === null ? "none" : formatDate(due, zone),
          };
        },
        fields,
        warnings,
      );
    }
  }
}

function keep({ longBodies }: ReadContext, family: Family, what: string) {
  const warning = `${what} is too long for one reply, so you may have seen only part of it. ` +
    "To read all of it, pass previousVersion to reminders_get as the identifier, before this server exits.";
  return { previousVersion: longBodies.keep(family), warning };
}

function formatNewIds(changes: Change[]): Reply | undefined {
  const pairs = changes.flatMap(({ before, after }) =>
    before && after && before.id !== after.id ? [[before.id, after.id]] : []
  );
  return pairs.length > 0 ? Object.fromEntries(pairs.slice(0, MAX_NEW_IDS)) : undefined;
}

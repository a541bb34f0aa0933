import { LIMITS } from "../../common/limits.ts";
import { firstToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import { fewWarnings, formatDate } from "../library/wording.ts";
import { idKey, type Reminder } from "../model.ts";
import { withWarnings } from "./reminder.ts";

// For the names of the fields, and the warning that not all results fit.
const ENVELOPE = 1_000;

export function formatBatch(
  reminders: Reminder[],
  subtasks: Reminder[],
  timeZone: string,
  allWarnings: readonly string[],
): Reply {
  const ids = reminders.map(({ id }) => id);
  const warnings = fewWarnings(allWarnings);
  const byParent = Map.groupBy(subtasks, ({ extras }) => extras.parentId);
  const all = reminders.map(({ id, title, due, extras: { flagged, tags, section } }) =>
    withoutEmpty({
      id,
      name: title,
      dueDate: formatDate(due, timeZone),
      flagged,
      tags,
      section,
      subtasks: byParent.get(idKey(id))?.map(({ id, title }) => ({ id, name: title })),
    })
  );
  const results = firstToFit(all, LIMITS.replyChars - ENVELOPE - JSON.stringify([ids, warnings]).length);
  if (results.length < all.length) {
    warnings.unshift(`All were created, but results has room for only the first ${results.length}.`);
  }
  return withWarnings({ created: ids.length, ids, results }, warnings);
}

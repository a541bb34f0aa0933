import { compareNames } from "../../common/names.ts";
import { ToolError } from "../../common/errors.ts";
import { dueStarts, type Reminder } from "../model.ts";
import type { Library } from "./library.ts";
import type { LibrarySource } from "./source.ts";

export type Order =
  | "modified_desc"
  | "modified_asc"
  | "due_asc"
  | "due_desc"
  | "name_asc"
  | "name_desc"
  | "completed_desc";

/** Those without the date come last. Ties are settled in the end by id, so that pages do not overlap. */
export function sorted(reminders: readonly Reminder[], order: Order, timeZone: string): Reminder[] {
  const direction = order.endsWith("_asc") ? 1 : -1;
  const byId = (a: Reminder, b: Reminder): number => a.id < b.id ? -1 : 1;
  if (order.startsWith("name")) {
    return reminders.toSorted((a, b) => direction * compareNames(a.title, b.title) || byId(a, b));
  }
  const startOf = dueStarts(timeZone);
  const dateOf = ({ due, completedAt, modifiedAt }: Reminder): number | undefined => {
    if (order.startsWith("due")) return due === undefined ? undefined : startOf(due);
    return order === "completed_desc" ? completedAt : modifiedAt;
  };
  const tie = order.startsWith("due") ? (a: Reminder, b: Reminder) => asInApp(a, b) || byId(a, b) : byId;
  return reminders
    .map((reminder) => ({ reminder, key: direction * (dateOf(reminder) ?? direction * Number.MAX_VALUE) }))
    .sort((a, b) => a.key - b.key || tie(a.reminder, b.reminder))
    .map(({ reminder }) => reminder);
}

/** Thousands can tie, so names are not collated. */
function asInApp(a: Reminder, b: Reminder): number {
  if (a.listName !== b.listName) return a.listName < b.listName ? -1 : 1;
  return (a.extras.position ?? Infinity) - (b.extras.position ?? Infinity) ||
    Number(a.title > b.title) - Number(a.title < b.title);
}

/** List by list as the app has them, each subtask below its parent. Those that the app's order lacks come last. */
export async function inManualOrder(
  source: LibrarySource,
  library: Library,
  reminders: readonly Reminder[],
): Promise<{ reminders: Reminder[]; warnings: string[] }> {
  const told = await source.positions([...new Set(reminders.map(({ listId }) => listId))]);
  const problem = told.size === 0 && reminders.length > 1 && library.whyUnreadable("parentId");
  if (problem) {
    const cause = "The app's order can be read neither through ReminderKit nor from the database.";
    throw new ToolError(problem.code, `${cause} Use another sort. ${problem.message}`);
  }
  const positionOf = ({ id, extras: { position } }: Reminder): number =>
    told.get(id.toUpperCase()) ?? told.size + (position ?? Infinity);
  const inList = (a: Reminder, b: Reminder): number =>
    positionOf(a) - positionOf(b) || compareNames(a.title, b.title) || (a.id < b.id ? -1 : 1);
  const headOf = (one: Reminder): Reminder =>
    (one.extras.parentId && library.get(one.extras.parentId)) || one;
  const inApp = (a: Reminder, b: Reminder): number => {
    if (a.listId !== b.listId) return compareNames(a.listName, b.listName) || (a.listId < b.listId ? -1 : 1);
    const [headA, headB] = [headOf(a), headOf(b)];
    if (headA.id !== headB.id) return inList(headA, headB);
    return Number(b === headB) - Number(a === headA) || inList(a, b);
  };
  const hasNoOrder = reminders.length > 1 && reminders.every((one) => positionOf(one) === Infinity);
  return {
    reminders: reminders.toSorted(inApp),
    warnings: hasNoOrder ? ["Reminders tells no order for these, so they are sorted by name."] : [],
  };
}

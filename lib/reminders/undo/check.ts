import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { changedSince } from "../../history/obstacles.ts";
import type { Library } from "../library/library.ts";
import {
  differences,
  hashOf,
  isSame,
  type ReminderItem,
  type Stamp,
  stampOf,
  type State,
  stateOf,
} from "../library/recorded.ts";
import { idKey, type Reminder } from "../model.ts";
import { deletedSince, listIsGone } from "./present.ts";

/** One reminder to put back. */
export interface UndoJob {
  item: ReminderItem;
  /** With the part that was kept in memory. Absent for a reminder that was created. */
  was?: State;
  error?: ToolError;
}

/** What the app shows now, with what ReminderKit tells of the jobs' reminders and lists. */
interface Now {
  library: Library;
  records: ItemRecords;
  goesAhead(id: string): boolean;
}

const EXTRAS = ["flagged", "parentId", "tags", "links", "section", "urgent", "earlyReminders"] as const;
/** Not every macOS tells these, and not every record has them. */
const OFTEN_UNKNOWN: readonly string[] = ["section", "urgent", "earlyReminders"];

/** Gives an error to each job that would undo later work, or would not be exact. A family's jobs must come together. */
export function checkJobs(library: Library, records: ItemRecords, jobs: UndoJob[]): void {
  const byId = new Map(jobs.map((job) => [idKey(job.item.id), job]));
  const now = { library, records, goesAhead: (id: string) => byId.has(id) && !byId.get(id)?.error };
  for (const check of [ownConflict, listConflict, sectionConflict, subtaskConflict, parentConflict]) {
    for (const job of jobs) job.error ??= check(now, job);
  }
}

/** The fields of `was` that the reminder does not have yet. */
export function stillToDo({ addedTags, ...was }: State, reminder: Reminder): State {
  const tags = addedTags &&
    reminder.extras.tags?.filter((tag) => !addedTags.includes(hashOf(reminder.id, tag)));
  const open = differences({ ...was, ...tags && { tags } }, stateOf(reminder));
  // A section of the same name in another list is another section.
  if (open.listId && was.section !== undefined) open.section = was.section;
  return addedTags && !tags ? { ...open, addedTags } : open;
}

/** Each part must be as the change left it, or already back, as after an undo that was cut short. */
function ownConflict({ library, records }: Now, { item, was }: UndoJob): ToolError | undefined {
  const found = library.get(item.id);
  if (!found) return item.left && was ? deletedSince("reminder") : undefined;
  if (found.listId !== item.list && found.listId !== was?.listId) {
    return changedSince("The reminder", "has been moved");
  }
  const { before: reminder, list } = library.baseline(found);
  const { pictures = [], earlyReminders = [], assignee } = found.extras;
  if (
    !was &&
    (pictures.length > 0 || earlyReminders.length > (item.left?.earlyReminders?.length ?? 0) || assignee)
  ) {
    return changedSince("The reminder", "has got a picture, an assignee or an Early Reminder");
  }
  // A restored reminder has neither parent nor section.
  const left: Partial<Stamp> = item.left ?? { parentId: null, section: null };
  const [now, open] = [stampOf(reminder), stillToDo(was ?? {}, reminder)];
  const partsOf = (state: State) =>
    Object.keys(state).filter((field) => field !== "listId").map((field) =>
      field === "addedTags" ? "tags" : EXTRAS.find((extra) => extra === field) ?? "fields"
    );
  const back = new Set(partsOf(was ?? {})).difference(new Set(partsOf(open)));
  // A grocery list files reminders by itself, which is no edit.
  if (list?.sortsItself && !left.section) back.add("section");
  const parts = (["fields", ...EXTRAS] as const).filter((part) => !back.has(part));
  const canCompare = (part: keyof Stamp): boolean => left[part] !== undefined && now[part] !== undefined;
  const isCertain = !item.left || (was && Object.keys(open).length === 0) ||
    parts.every((part) => OFTEN_UNKNOWN.includes(part) || canCompare(part));
  const isEdited = parts.some((part) => canCompare(part) && !isSame(left[part], now[part])) ||
    (!isCertain && !isUntouched(records, item, reminder));
  return isEdited ? changedSince("The reminder", "has been edited") : undefined;
}

/** Whether recorded changes and undos account for each modification date since the item's. */
function isUntouched(records: ItemRecords, { id, modifiedAt }: ReminderItem, reminder: Reminder): boolean {
  const dates = new Set<unknown>([modifiedAt]);
  for (const later of records.get(id) ?? []) {
    if (dates.has(later.modifiedBefore)) dates.add(later.modifiedAt);
  }
  return dates.has(reminder.modifiedAt);
}

function listConflict({ library }: Now, { item, was }: UndoJob): ToolError | undefined {
  if (!was) return undefined;
  const list = library.list(was.listId ?? item.list);
  if (!list) return listIsGone();
  const showsMore = !item.left || was.listId || item.memory;
  return showsMore && list.shared && !item.wasShared
    ? new ToolError(
      "conflict",
      "The list has been shared since, so others would see what this puts back. It was left as it is.",
    )
    : undefined;
}

function sectionConflict({ library }: Now, { item, was }: UndoJob): ToolError | undefined {
  const list = library.list(was?.listId ?? item.list);
  if (!was || !(was.section || was.earlyReminders || item.previousId !== undefined)) return undefined;
  if (!list?.can) {
    return new ToolError(
      "unavailable",
      "ReminderKit does not answer, so the reminder could not be put back whole, and was left as it is. Try again, or run doctor.",
    );
  }
  return !was.section || list.sections?.some((name) => hashOf(item.id, name) === was.section)
    ? undefined
    : new ToolError(
      "conflict",
      "The section that the reminder was in has been renamed or deleted since. Give a section the old name, and undo again.",
    );
}

/** Deleting or moving a reminder takes its subtasks along, and a parent cannot become a subtask. */
function subtaskConflict(
  { library, records, goesAhead }: Now,
  { item, was }: UndoJob,
): ToolError | undefined {
  const reminder = library.get(item.id);
  if (!reminder || (was && !was.listId && !was.parentId) || was?.listId === reminder.listId) return undefined;
  const possible = library.possibleSubtasksOf(reminder).filter(({ id, modifiedAt = 0 }) =>
    modifiedAt >= (item.modifiedAt ?? 0) && records.get(id)?.at(-1)?.modifiedAt !== modifiedAt
  );
  const ids = library.detailsOf(item.id)?.subtaskIds ??
    [...library.subtasksOf([reminder]), ...possible].map(({ id }) => idKey(id));
  return ids.every(goesAhead)
    ? undefined
    : changedSince("The reminder", "may have a subtask that was added or changed");
}

function parentConflict({ library, goesAhead }: Now, { item, was }: UndoJob): ToolError | undefined {
  // A subtask that was moved along with its parent goes back with it.
  const parentId = was?.listId && was.parentId === undefined ? item.left?.parentId : was?.parentId;
  if (!parentId || goesAhead(parentId)) return undefined;
  const parent = library.get(parentId);
  return parent?.listId === (was?.listId ?? item.list) && !parent.extras.parentId
    ? undefined
    : new ToolError("conflict", "The reminder was left as it is, since its parent is not back in its place.");
}

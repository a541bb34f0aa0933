import { ToolError } from "../../common/errors.ts";
import { changedSince } from "../../history/obstacles.ts";
import type { ReminderItem, State } from "../library/recorded.ts";
import { idKey } from "../model.ts";
import type { Current } from "./current.ts";
import { listIsGone } from "./look.ts";
import { hashOf } from "./state.ts";

/** One reminder to put back. */
export interface Job {
  item: ReminderItem;
  /** With the part that was kept in memory. Absent for a reminder that was created. */
  was?: State;
  error?: ToolError;
}

/** Gives an error to each job that would undo later work. A family's jobs must come together. */
export function checkJobs(current: Current, jobs: Job[]): void {
  const byId = new Map(jobs.map((job) => [idKey(job.item.id), job]));
  const goesAhead = (id: string): boolean => byId.has(id) && !byId.get(id)?.error;
  for (const check of [ownConflict, sectionConflict, subtaskConflict, parentConflict]) {
    for (const job of jobs) job.error ??= check(current, job, goesAhead);
  }
}

/** A subtask that was moved along with its parent goes back with it. */
export function isFollower({ item, was }: Job): boolean {
  return was?.listId !== undefined && Boolean(item.left?.parentId) && was.parentId === undefined;
}

function ownConflict(current: Current, { item, was }: Job): ToolError | undefined {
  const found = item.left && current.asLeft(item, item.left);
  if (found instanceof ToolError) return found;
  if (!item.left && current.reminder(item.id)) return changedSince("The reminder", "has been restored");
  return current.list(was?.listId ?? item.list) ? undefined : listIsGone();
}

/** One that returns to its list does so without a section that is gone, and gets a warning. */
function sectionConflict(current: Current, { item, was }: Job): ToolError | undefined {
  if (!was?.section) return undefined;
  const sections = current.sectionsOf(was.listId ?? item.list);
  if (!sections) {
    return new ToolError(
      "unavailable",
      "ReminderKit does not tell the list's sections, so the reminder was left as it is. Try again, or run doctor.",
    );
  }
  return was.listId || !item.left || sections.some((name) => hashOf(item.id, name) === was.section)
    ? undefined
    : new ToolError("conflict", "The section that the reminder was in has been renamed or deleted since.");
}

/** Deleting or moving a reminder takes its subtasks along, and a parent cannot become a subtask. */
function subtaskConflict(
  current: Current,
  { item, was }: Job,
  goesAhead: (id: string) => boolean,
): ToolError | undefined {
  const reminder = current.reminder(item.id);
  if (!reminder || (was && !was.listId && !was.parentId)) return undefined;
  return current.subtaskIdsOf(reminder, item.modifiedAt).every(goesAhead)
    ? undefined
    : changedSince("The reminder", "may have a subtask that was added or changed");
}

function parentConflict(
  current: Current,
  job: Job,
  goesAhead: (id: string) => boolean,
): ToolError | undefined {
  const { item, was } = job;
  const parentId = isFollower(job) ? item.left?.parentId : was?.parentId;
  if (!parentId || goesAhead(parentId)) return undefined;
  const parent = current.reminder(parentId);
  const isInPlace = parent?.listId === (was?.listId ?? item.list) && !parent.extras.parentId;
  return isInPlace
    ? undefined
    : new ToolError("conflict", "The reminder was left as it is, since its parent is not back in its place.");
}

import { ifConfirmed } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import type { Steps } from "../../common/steps.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findWritableList, type Found } from "../library/lookup.ts";
import { inList, type List, type Reminder } from "../model.ts";
import { changed, type Written } from "../written.ts";
import { type BulkArgs, selectToWrite, type Updated, updateInSteps } from "./bulk.ts";
import { CopyCheck, lostInCopy, movesByCopy } from "./copy_check.ts";

const LEFT_BEHIND = "This subtask was to move along with its parent, but is still in its old list.";
const GONE =
  "No reminder has this subtask's id after the move. Look for it under its parent, with reminders_get.";

/** `flagIsGiven` means that the caller sets the flag afterwards. */
export async function moveOne(
  { call, source, app, pending, warn }: WriteContext,
  { reminder: old, library }: Found,
  target: List,
  flagIsGiven: boolean,
): Promise<Reminder> {
  if (movesByCopy(old, target, library.lists)) {
    const wholeList = await source.fetch({ listId: old.listId });
    const latest = wholeList.reminders.find(({ id }) => id === old.id) ?? old;
    const refusal = new CopyCheck(wholeList, target).refusal(latest, flagIsGiven);
    if (refusal) throw refusal;
  }
  const moved = only(await app.update([{ id: old.id, listId: target.id }], call));
  if (old.extras.parentId) warn("It is no longer a subtask, since its parent is in another list.");
  if (moved.id !== old.id) {
    const lost = old.extras.tags === undefined
      ? ["flag or tags, if it had any"]
      : lostInCopy(old, flagIsGiven);
    const without = lost.length > 0 ? ` The copy lacks the original's ${lost.join(" and ")}.` : "";
    warn(`The move copied it, so it has a new id.${without} Check it in the app.`);
  }
  return inList(moved, target, pending.moved(old, moved.id));
}

export async function moveWhere(
  context: WriteContext,
  args: BulkArgs & { destination_list: string },
): Promise<Written> {
  const { matches: selected, library, dates } = await selectToWrite(context, args);
  const target = findWritableList(library.lists, args.destination_list);
  const matches = selected.filter(({ listId }) => listId !== target.id);
  // Moving these first would tear them from a parent that may then refuse to follow.
  const withParent = new Set(library.subtasksOf(matches));
  const followers = matches.filter((one) => withParent.has(one));
  const copied = matches.filter((one) => !withParent.has(one) && movesByCopy(one, target, library.lists));
  const check = new CopyCheck(library, target);
  const refused = copied.flatMap((reminder) => {
    const error = check.refusal(reminder);
    return error ? [{ id: reminder.id, error }] : [];
  });
  const staying = new Set(refused.map(({ id }) => id));
  const leaders = matches.filter((one) => !withParent.has(one) && !staying.has(one.id));
  const detached = leaders.filter(({ extras }) => extras.parentId).length;
  context.warn(
    detached > 0 && `Moving takes ${counted(detached, "subtask")} away from a parent that is not moved.`,
    !library.knowsParents && "Subtasks cannot be read. If one is among these, it is taken from its parent.",
    refused.length > 0 &&
      `Not moved: ${counted(refused.length, "reminder")} that could lose subtasks, a flag, tags or a link. ` +
        `The first: ${refused[0]?.error.message}`,
    copied.some(({ extras }) => extras.flagged === undefined || extras.tags === undefined) &&
      "Flags and tags cannot be read, and a move to another account drops them.",
  );
  const bulk = await ifConfirmed(args, matches, async () => {
    const steps = await updateInSteps(context, leaders, () => ({ listId: target.id }));
    steps.failed.unshift(...refused);
    for (const one of steps.done) {
      one.after = inList(one.after, target, context.pending.moved(one.before, one.after.id));
    }
    if (followers.length > 0) await addFollowers(context, followers, target, steps);
    return steps;
  });
  const done = bulk.steps?.done ?? [];
  const copies = done.filter(({ before, after }) => before.id !== after.id).length;
  context.warn(copies > 0 && `Moved by copying, under new ids: ${counted(copies, "reminder")}.`);
  return {
    kind: "bulk",
    ...bulk,
    dates,
    changes: done.flatMap(({ before, after }) => changed(before, after)),
  };
}

/** Subtasks can only move with their parent, so they are read back to see whether they did. */
async function addFollowers(
  { source }: WriteContext,
  followers: Reminder[],
  target: List,
  { done, failed, remaining }: Steps<Updated>,
): Promise<void> {
  const library = await source.fetch({ ids: followers.map(({ id }) => id) }).catch(() => undefined);
  const latest = new Map(library?.reminders.map((one) => [one.id, one]));
  for (const before of followers) {
    const { id } = before;
    const after = latest.get(id);
    if (after?.listId === target.id) done.push({ before, after });
    else if (!library || remaining.length > 0) remaining.push(id);
    else if (after) failed.push({ id, error: new ToolError("unsupported", LEFT_BEHIND) });
    else failed.push({ id, error: new ToolError("not_found", GONE) });
  }
}

import { ifConfirmed } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import { findWritableList } from "../library/lookup.ts";
import { idKey, type Reminder } from "../model.ts";
import { type Change, changed, type Updated, type Written } from "../written.ts";
import { type BulkArgs, selectToWrite } from "./bulk.ts";
import { movesByCopy } from "./copy_check.ts";
import { draftOf, readModificationDates, setDetails, warnOfFailures } from "./details.ts";
import { linkForCopy, type Moved, moveEach, planMove } from "./move.ts";

export async function moveWhere(
  context: WriteContext,
  args: BulkArgs & { destination_list: string },
): Promise<Written> {
  const { matches: selected, library: stored, dates } = await selectToWrite(context, args);
  const target = findWritableList(stored.lists, args.destination_list);
  const elsewhere = selected.filter(({ listId }) => listId !== target.id);
  const move = await planMove(context, stored, elsewhere, target);
  const { library } = move;
  const matches = library.versionsOf(elsewhere);
  // Moving these first would tear them from a parent that may then refuse to follow.
  const withParent = new Set(library.subtasksOf(matches));
  const heads = matches.filter((one) => !withParent.has(one));
  const refused = heads.flatMap((reminder) => {
    const error = move.followersOf(reminder).length === 0 && move.refusal(reminder);
    return error ? [{ id: reminder.id, error }] : [];
  });
  const staying = new Set(refused.map(({ id }) => id));
  const leaders = heads.filter(({ id }) => !staying.has(id));
  const detached = leaders.filter(({ extras }) => extras.parentId).length;
  const subtasks = new Set(leaders.flatMap(move.followersOf)).difference(new Set(matches)).size;
  context.warn(
    detached > 0 && `Moving takes ${counted(detached, "subtask")} away from a parent that is not moved.`,
    !stored.knowsParents && library === stored &&
      "Subtasks cannot be read. If one is among these, it is taken from its parent.",
    refused.length > 0 &&
      `Not moved: ${counted(refused.length, "reminder")} that could lose subtasks, a flag, tags or a link. ` +
        `The first: ${refused[0]?.error.message}`,
    heads.some((one) =>
      movesByCopy(one, target, library.lists) &&
      (one.extras.flagged === undefined || one.extras.tags === undefined)
    ) && "Flags and tags cannot be read, and a move to another account drops them.",
  );
  let moved: Moved[] = [];
  const bulk = await ifConfirmed(context.call, args, matches, async () => {
    const steps = await inSteps(context.call, leaders, (step) => moveEach(context, move, step));
    moved = steps.done;
    steps.failed.unshift(...refused);
    return withFollowers(steps, matches.filter((one) => withParent.has(one)));
  });
  const copies = moved.filter(({ before, after }) => before.id !== after.id);
  context.warn(
    copies.length > 0 && `Moved by copying, under new ids: ${counted(copies.length, "reminder")}.`,
  );
  await restoreLinks(context, copies);
  const changes = moved.flatMap((one) => [one, ...one.subtasks]).flatMap(changed);
  const foreseen = leaders.map((before): Change => ({
    kind: "reminder",
    before,
    after: { ...before, listId: target.id, extras: { ...before.extras, parentId: null, section: null } },
    irreversible: movesByCopy(before, target, library.lists) ? "copied" : undefined,
  }));
  return { kind: "bulk", ...bulk, dates, subtasks, changes, foreseen };
}

/** A subtask that matched along with its parent fares as the parent did. */
function withFollowers(steps: Steps<Moved>, followers: Reminder[]): Steps<Updated> {
  const arrived = new Map(steps.done.flatMap(({ subtasks }) => subtasks).map((one) => [one.before.id, one]));
  const errors = new Map(steps.failed.map(({ id, error }) => [idKey(id), error]));
  const done: Updated[] = [...steps.done];
  for (const { id, extras: { parentId } } of followers) {
    const [moved, error] = [arrived.get(id), errors.get(parentId ?? "")];
    if (moved) done.push(moved);
    else if (!error) steps.remaining.push(id);
    else if (error.code === "outcome_unknown") steps.failed.push({ id, error });
    else {steps.failed.push({
        id,
        error: new ToolError("unsupported", "This subtask stays with its parent, in its old list."),
      });}
  }
  return { ...steps, done };
}

async function restoreLinks(context: WriteContext, copies: Moved[]): Promise<void> {
  const linked = copies.filter((copy) => linkForCopy(copy).link).map((copy) => ({
    copy,
    draft: draftOf(copy.after),
  }));
  await setDetails(context, linked.map(({ copy, draft }) => [draft, linkForCopy(copy)]));
  for (const { copy, draft } of linked) copy.after = draft.after;
  await readModificationDates(context, linked.map(({ copy }) => copy));
  warnOfFailures(context, linked.map(({ draft }) => draft));
}

import { ToolError } from "../../common/errors.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { withDetails } from "../library/details.ts";
import type { Library } from "../library/library.ts";
import { accountKey, idKey, inList, type List, type Reminder } from "../model.ts";
import type { Updated } from "../written.ts";
import { updateEach, updateEachOrFail } from "./bulk.ts";
import { CopyCheck, lostInCopy, movesByCopy } from "./copy_check.ts";
import { readModificationDates } from "./details.ts";
import { withFamilies } from "./families.ts";
import type { Plan } from "./plan.ts";

export interface Moved extends Updated {
  subtasks: Updated[];
}

/** What is known before some reminders move to `target`. */
export interface Move {
  target: List;
  /** Holds their whole lists, with what ReminderKit adds. */
  library: Library;
  /** Those that go along with it: all of its subtasks, if it stays in its account. */
  followersOf(reminder: Reminder): Reminder[];
  /** Why EventKit must not be given this move. */
  refusal(reminder: Reminder): ToolError | undefined;
}

/** `stored` holds their whole lists. `flagIsGiven` means that the caller sets the flag afterwards. */
export async function planMove(
  context: WriteContext,
  stored: Library,
  reminders: Reminder[],
  target: List,
  flagIsGiven = false,
): Promise<Move> {
  const library = await withFamilies(context, stored, reminders);
  const subtasks = Map.groupBy(library.subtasksOf(reminders), ({ extras }) => extras.parentId);
  const near = new Set(
    library.lists.filter((list) => accountKey(list) === accountKey(target)).map(({ id }) => id),
  );
  const checks = [...new Set([stored, library])].map((one) => ({
    check: new CopyCheck(one, target),
    byId: new Map(one.versionsOf(reminders).map((version) => [version.id, version])),
  }));
  return {
    target,
    library,
    followersOf: ({ id, listId }) => near.has(listId) ? subtasks.get(idKey(id)) ?? [] : [],
    refusal: (reminder) =>
      movesByCopy(reminder, target, library.lists)
        ? checks.map(({ check, byId }) => check.refusal(byId.get(reminder.id) ?? reminder, flagIsGiven)).find(
          Boolean,
        )
        : undefined,
  };
}

/** For each reminder, in order: how it moved, or why it did not. A family goes through ReminderKit. */
export async function moveEach(
  context: WriteContext,
  move: Move,
  reminders: Reminder[],
): Promise<(Moved | ToolError)[]> {
  const { target } = move;
  const results = await moveFamilies(
    context,
    move,
    reminders.filter((one) => move.followersOf(one).length > 0),
  );
  const send = results.size > 0 ? updateEachOrFail : updateEach;
  // EventKit refuses a parent. It is still asked, since the subtasks that were last seen may be gone.
  const others = reminders.filter((one) => {
    const result = results.get(one);
    if (result && !(result instanceof ToolError && result.code !== "outcome_unknown")) return false;
    const refusal = move.refusal(one);
    if (refusal) results.set(one, refusal);
    return !refusal;
  });
  const saved = await send(context, others, () => ({ listId: target.id }));
  others.forEach((before, index) => {
    const result = saved[index];
    if (result instanceof ToolError) {
      if (result.code === "outcome_unknown" || !results.has(before)) results.set(before, result);
    } else if (result) {
      const after = inList(result.after, target, context.pending.moved(before, result.after.id));
      results.set(before, { before, after, subtasks: [] });
    }
  });
  return reminders.flatMap((one) => results.get(one) ?? []);
}

export async function moveOne(
  context: WriteContext,
  old: Reminder,
  target: List,
  flagIsGiven: boolean,
): Promise<Moved> {
  const move = await planMove(
    context,
    await context.source.fetch({ listId: old.listId }),
    [old],
    target,
    flagIsGiven,
  );
  const moved = only(await moveEach(context, move, move.library.versionsOf([old])));
  const { before, after } = moved;
  if (after.id !== before.id) {
    const lost = before.extras.tags === undefined
      ? ["flag or tags, if it had any"]
      : lostInCopy(before, flagIsGiven);
    const without = lost.length > 0 ? ` The copy lacks the original's ${lost.join(" and ")}.` : "";
    context.warn(`The move copied it, so it has a new id.${without} Check it in the app.`);
  }
  return moved;
}

/** A copy may lack the link that the app showed for our `url`. */
export function linkForCopy({ before: { id, url, extras }, after }: Updated): Plan["details"] {
  return after.id !== id && url && extras.links?.includes(url) !== false ? { link: url } : {};
}

async function moveFamilies(
  context: WriteContext,
  { target, library }: Move,
  parents: Reminder[],
): Promise<Map<Reminder, Moved | ToolError>> {
  const { call, app, pending } = context;
  const results = await app.kit.moveFamily(parents.map(({ id }) => ({ id, listId: target.id })), call);
  const arrived = (before: Reminder, parentId: string | null): Updated => {
    const placed = { parentId, section: null };
    pending.remember(before.id, placed, [before.extras.section]);
    return {
      before,
      after: inList({ ...before, listId: target.id }, target, { ...before.extras, ...placed }),
    };
  };
  const outcomes = new Map<Reminder, Moved | ToolError>();
  parents.forEach((parent, index) => {
    const { before, after, error } = results[index] ?? {};
    if (error) {
      outcomes.set(parent, new ToolError(error.code, `Moving it with its subtasks failed. ${error.message}`));
    }
    if (!after) return;
    const ids = new Set(after.subtaskIds);
    const subtasks = library.reminders.filter(({ id }) => ids.has(id.toUpperCase())).map((one) =>
      arrived(one, after.id)
    );
    outcomes.set(parent, { ...arrived(withDetails(parent, before), null), subtasks });
  });
  const all = [...outcomes.values()].flatMap((one) => one instanceof ToolError ? [] : [one, ...one.subtasks]);
  await readModificationDates(context, all);
  return outcomes;
}

import { counted } from "../../common/errors.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { findListToChange, findWritableList } from "../library/lookup.ts";
import { type Extras, idKey, type List, mayBeHourly, type Reminder, userLinks } from "../model.ts";
import type { Written } from "../written.ts";
import { type BulkArgs, findMatches, sendEdits, writeMatches } from "./bulk.ts";
import { type Edit, editOf, foreseen, type Plan } from "./edit.ts";
import { hourlyRule, type Loss, refusalOf } from "./plan.ts";

export async function moveWhere(
  context: WriteContext,
  args: BulkArgs & { destination_list: string; force?: boolean },
): Promise<Written> {
  const lists = await context.source.lists();
  const target = findWritableList(
    lists,
    (await findListToChange(context.source, lists, args.destination_list)).id,
  );
  const found = await findMatches(context, args, {
    takesSubtasks: true,
    applies: ({ listId }) => listId !== target.id,
  });
  const editsOf = (library: Library, heads: Reminder[]): Edit[] =>
    heads.flatMap((one) => {
      const { plan, losses, followers } = planMove(library, one, target);
      return [
        editOf(library.baseline(one), { ...plan, refusal: refusalOf(losses, args.force) }),
        ...followers,
      ];
    });
  const planned = editsOf(found.library, found.heads);
  const refusals = planned.flatMap(({ refusal }) => refusal ?? []);
  const detached = found.heads.filter(({ extras }) => extras.parentId).length;
  context.warn(
    detached > 0 && `Moving takes ${counted(detached, "subtask")} away from a parent that is not moved.`,
    found.heads.some((one) => !found.library.isCurrent(one)) &&
      "Subtasks cannot be read. If one is among these, it is taken from its parent.",
    refusals.length > 0 &&
      `Not moved: ${counted(refusals.length, "reminder")} that would lose something. The first: ${
        refusals[0]?.message
      }`,
  );
  const newIds = new Map<string, string>();
  const named = { ...found.named, destination_list: target.id };
  const bulk = await writeMatches(context, args, { ...found, named }, async (library, step) => {
    const edits = editsOf(library, step);
    const failures = await sendEdits(context, edits);
    for (const { before, after } of edits) if (before.id !== after.id) newIds.set(before.id, after.id);
    return failures;
  });
  context.warn(newIds.size > 0 && `Moved by copying, under new ids: ${counted(newIds.size, "reminder")}.`);
  return {
    kind: "bulk",
    ...bulk,
    newIds,
    outlook: bulk.steps ? undefined : context.journal.outlook(foreseen(planned)),
  };
}

/**
 * The library must hold the reminder's whole list. Between accounts, and within CalDAV or Exchange, EventKit moves a
 * reminder by copying it. The copy lacks what EventKit does not know, and the original is deleted with its subtasks.
 */
export function planMove(
  library: Library,
  reminder: Reminder,
  target: List,
  flagIsGiven = false,
): { plan: Plan; losses: Loss[]; followers: Edit[] } {
  const source = library.list(reminder.listId);
  const subtasks = library.subtasksOf([reminder]).map((one) => library.baseline(one));
  const leavesAccount = source?.accountId !== target.accountId;
  // A "caldav" account that has subtasks is a renamed iCloud.
  const copiesWithin = (source?.accountKind === "caldav" || source?.accountKind === "exchange") &&
    !source.can?.subtasks;
  if (!leavesAccount && !copiesWithin) {
    // One that may be out of date still counts as a subtask, and so is not moved without its parent.
    const followers = subtasks.map(({ before, ...rest }) =>
      editOf({ ...rest, before: { ...before, extras: { ...before.extras, parentId: idKey(reminder.id) } } }, {
        target,
      })
    );
    return { plan: { target: library.list(target.id) }, losses: [], followers };
  }
  const { before } = library.baseline(reminder);
  const alarms = reminder.alarms?.length ?? 0;
  const lost = [
    subtasks.length > 0 && `its ${counted(subtasks.length, "subtask")}`,
    mayBeHourly(before) && hourlyRule(before),
    ...leavesAccount ? Object.values(lostInCopy(reminder, flagIsGiven)) : [],
    // Nothing tells beforehand how many alarms an account keeps.
    leavesAccount && target.accountKind !== "icloud" && alarms > 1 &&
    `all but one of its ${alarms} alarms, as that account may keep no more`,
  ];
  const losses = lost.flatMap((what) =>
    what
      ? {
        what,
        safeWay: "This move replaces it with a copy. Keep it in its account, or drag it in Reminders.",
      }
      : []
  );
  const isBeyondEventKit = leavesAccount && source?.accountKind !== "local" &&
    source?.accountKind !== "exchange";
  if (isBeyondEventKit && (!library.isStored(reminder) || library.possibleSubtasksOf(reminder).length > 0)) {
    losses.push({
      what: "any subtasks, tags, pictures or Early Reminder, and it is not known whether it has some",
      safeWay: library.whyUnreadable("parentId")?.message ??
        "The Reminders database has not caught up with the app yet. Try again in a moment.",
    });
  }
  return {
    plan: { target: library.list(target.id), isCopy: true, dropped: subtasks },
    losses,
    followers: [],
  };
}

/** For each of the extras, its name if it has something that a copy would not. */
function lostInCopy(reminder: Reminder, flagIsGiven: boolean): Record<keyof Extras, string | false> {
  const { flagged, tags = [], pictures = [], assignee, earlyReminders = [] } = reminder.extras;
  return {
    flagged: flagged === true && !flagIsGiven && "its flag",
    tags: tags.length > 0 && `its tags (${tags.join(", ")})`,
    links: userLinks(reminder).length > 0 && "its link",
    pictures: pictures.length > 0 && `its ${counted(pictures.length, "picture")}`,
    assignee: Boolean(assignee) && "its assignee",
    earlyReminders: earlyReminders.length > 0 && "its Early Reminder",
    urgent: reminder.extras.urgent === true && "its urgent mark",
    // Lost within an account too.
    hourly: false,
    // These are its place in the list that it was asked to leave.
    parentId: false,
    section: false,
    position: false,
  };
}

import { ifConfirmed } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findAmong, findFamily, findReminder, type Found } from "../library/lookup.ts";
import { asSaved } from "../model.ts";
import { type Change, changed, type Updated, type Written } from "../written.ts";
import { type BulkArgs, selectToWrite, updateEach } from "./bulk.ts";
import { nextTimeWarnings, reopeningWarnings } from "./series.ts";

const MAX_SHIFTS_SHOWN = 20;

export async function completeReminder(
  context: WriteContext,
  { identifier, completed }: { identifier: string; completed: boolean },
): Promise<Written> {
  const found = completed
    ? await findReminder(context.source, identifier, "open")
    : await findFamily(context.source, identifier, "completed");
  return setCompleted(context, found, completed);
}

export async function completeSubtask(
  context: WriteContext,
  { completed, ...names }: { parent: string; subtask: string; completed: boolean },
): Promise<Written> {
  const { reminder: parent, library } = await findFamily(context.source, names.parent, "open");
  const problem = library.whyUnreadable("parentId");
  if (problem) {
    const advice = "Subtasks cannot be read here. Give the subtask's own name to reminders_complete instead.";
    throw new ToolError(problem.code, `${advice} ${problem.message}`);
  }
  const advice = `It must be a subtask of "${parent.title}"; reminders_get lists them.`;
  const prefer = completed ? "open" : "completed";
  const zone = context.call.now.timeZoneId;
  const reminder = findAmong(library.subtasksOf([parent]), names.subtask, prefer, zone, advice);
  return setCompleted(context, { reminder, library }, completed);
}

export async function completeWhere(
  context: WriteContext,
  { set_completed: completed, ...args }: BulkArgs & { set_completed: boolean },
): Promise<Written> {
  const { matches: selected, library, dates } = await selectToWrite(context, args);
  const matches = selected.filter((reminder) => reminder.completed !== completed);
  const repeating = matches.filter(({ rule }) => rule).length;
  if (!completed) context.warn(...reopeningWarnings(matches, library.reminders));
  else if (repeating > 0) {
    context.warn(
      `${counted(repeating, "repeating reminder")}: completing moves each on to its next date, where it is ` +
        "open again. A second call would complete that date too.",
    );
  }
  const bulk = await ifConfirmed(
    context.call,
    args,
    matches,
    () => inSteps(context.call, matches, (step) => updateEach(context, step, () => ({ completed }))),
  );
  const done = bulk.steps?.done ?? [];
  const zone = context.call.now.timeZoneId;
  const shifts = done.flatMap(({ before, after }) => nextTimeWarnings(before, after, zone));
  context.warn(...shifts.slice(0, MAX_SHIFTS_SHOWN));
  return {
    kind: "bulk",
    ...bulk,
    dates,
    changes: done.flatMap(completion),
    foreseen: matches.flatMap((before) => completion({ before, after: { ...before, completed } })),
  };
}

/** To undo the reopening of a repeating reminder would be to complete it. */
function completion(updated: Updated): Change[] {
  return changed(updated).map((change) => ({ ...change, irreversible: updated.before.rule && "repeating" }));
}

/** Completing a repeating reminder moves it on, so the same id reads back open, with the next date. */
async function setCompleted(
  { call, app, warn }: WriteContext,
  { reminder: old, library }: Found,
  completed: boolean,
): Promise<Written> {
  if (old.completed === completed) {
    if (!completed && old.rule) {
      warn(
        "It repeats and is open already, so nothing changed. To go back to an earlier date, set its due_date.",
      );
    }
    warn(...library.warnings());
    return { kind: "reminder", reminder: old, changes: [] };
  }
  const reminder = asSaved(old, only(await app.update([{ id: old.id, completed }], call)));
  const changes = completion({ before: old, after: reminder });
  if (reminder.completed === completed) {
    warn(...completed ? [] : reopeningWarnings([old], library.reminders), ...library.warnings());
    return { kind: "reminder", reminder, changes };
  }
  if (!old.rule || reminder.due === old.due) {
    throw new ToolError(
      "unavailable",
      "Reminders saved the reminder, but it reads back unchanged. Check the app.",
    );
  }
  warn(...nextTimeWarnings(old, reminder, call.now.timeZoneId), ...library.warnings());
  return { kind: "occurrence", reminder, completedDue: old.due, changes };
}

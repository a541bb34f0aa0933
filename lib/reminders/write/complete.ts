import { readDue } from "../../common/dates/due.ts";
import { counted, ToolError } from "../../common/errors.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { findAmong, findFamily, findReminder, type Found } from "../library/lookup.ts";
import { dueOf, type Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { type BulkArgs, findMatches, sendEdits, writeMatches } from "./bulk.ts";
import { saveEdit } from "./commit.ts";
import { type Edit, editOf, foreseen } from "./edit.ts";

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
  args: BulkArgs & { set_completed: boolean },
): Promise<Written> {
  const completed = args.set_completed;
  const found = await findMatches(context, args, { applies: (reminder) => reminder.completed !== completed });
  const repeating = found.matches.filter(({ rule }) => rule).length;
  if (!completed) context.warn(...reopeningWarnings(found.matches, found.library.reminders));
  else if (repeating > 0) {
    context.warn(
      `${counted(repeating, "repeating reminder")}: completing moves each on to its next date, where it is ` +
        "open again. A second call would complete that date too.",
    );
  }
  const editsOf = (library: Library, some: Reminder[]) =>
    some.map((one) => completion(library, one, completed));
  const bulk = await writeMatches(context, args, found, async (library, step) => {
    const edits = editsOf(library, step);
    const failures = await sendEdits(context, edits);
    context.warn(...edits.flatMap((edit) => nextTimeWarnings(edit, context.call.now.timeZoneId)));
    return failures;
  });
  const outlook = bulk.steps
    ? undefined
    : context.journal.outlook(foreseen(editsOf(found.library, found.matches)));
  return { kind: "bulk", ...bulk, outlook };
}

/** To undo the reopening of a repeating reminder would be to complete it. */
function completion(library: Library, reminder: Reminder, completed: boolean): Edit {
  // With the date given, the journal can tell beforehand how the reminder will read.
  const completedAt = completed && !reminder.rule ? Date.now() : undefined;
  return editOf(library.baseline(reminder), {
    patch: { completed, completedAt },
    irreversible: reminder.rule && "repeating",
  });
}

/** Completing a repeating reminder moves it on, so the same id reads back open, with the next date. */
async function setCompleted(
  context: WriteContext,
  { reminder: old, library: stored }: Found,
  completed: boolean,
): Promise<Written> {
  const { call, source, warn } = context;
  if (old.completed === completed) {
    warn(
      !completed && old.rule !== undefined &&
        "It repeats and is open already, so nothing changed. To go back to an earlier date, set its due_date.",
      ...stored.warnings(),
    );
    return { kind: "reminder", reminder: old };
  }
  const library = await source.inspectOutdated(stored, [old]);
  const edit = completion(library, library.get(old.id) ?? old, completed);
  const reminder = await saveEdit(context, old, edit);
  if (reminder.completed === completed) {
    warn(...completed ? [] : reopeningWarnings([old], stored.reminders), ...stored.warnings());
    return { kind: "reminder", reminder };
  }
  if (!old.rule || reminder.due === old.due) {
    throw new ToolError(
      "unavailable",
      "Reminders saved the reminder, but it reads back unchanged. Check the app.",
    );
  }
  warn(...nextTimeWarnings(edit, call.now.timeZoneId), ...stored.warnings());
  return { kind: "occurrence", reminder, completedDue: old.due };
}

/** Completing leaves a plain copy behind. Only its name and list tie that copy to the series. */
function reopeningWarnings(reopened: Reminder[], all: Reminder[]): string[] {
  const key = ({ listId, title }: Reminder): string => `${listId}/${title}`;
  const series = new Map(
    all.filter(({ rule, completed }) => rule && !completed).map((one) => [key(one), one]),
  );
  const twins = reopened.flatMap((reminder) => series.get(key(reminder)) ?? []);
  const [first] = twins;
  if (!first) return [];
  return [
    `Reopening makes a duplicate of ${counted(twins.length, "repeating reminder")}: ` +
    `the series "${first.title}" (${first.id}) stays open at its later date. To take a series back to the ` +
    "earlier date instead, delete the reopened reminder and set the due_date of the series.",
  ];
}

/** For a series whose next date falls on a clock change. */
function nextTimeWarnings({ before: { due: old, title }, after: { due } }: Edit, timeZone: string): string[] {
  if (typeof old !== "number" || typeof due !== "number" || due === old) return [];
  const local = (ms: number) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone);
  const { when, warnings } = readDue(
    `${local(due).toPlainDate()}`,
    local(due),
    "nextDueDate",
    local(old).toPlainTime(),
  );
  return dueOf(when) === due ? warnings.map((warning) => `"${title}": ${warning}`) : [];
}

import { type Confirmation, ifConfirmed, requireCondition } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { filter } from "../arguments.ts";
import type { WriteContext } from "../context.ts";
import type { Change } from "../library/journal.ts";
import type { Library } from "../library/library.ts";
import { findFamily } from "../library/lookup.ts";
import type { Filter, Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { type BulkArgs, findMatches, type Matches, writeMatches } from "./bulk.ts";

const UNCOUNTED =
  "Subtasks cannot be read, so some may not be counted. Deleting a reminder deletes its subtasks, open ones too.";

export async function deleteReminder(
  context: WriteContext,
  args: { identifier: string; confirm?: boolean },
): Promise<Written> {
  const { call, source, journal, warn } = context;
  const { reminder: found, library: stored } = await findFamily(source, args.identifier, "none");
  const library = await source.inspectFamilies(stored, [found]);
  const reminder = library.get(found.id) ?? found;
  const subtasks = library.subtasksOf([reminder]);
  const isUnsure = library.possibleSubtasksOf(reminder).length > 0;
  const outlook = journal.outlook(deletions(library, [reminder]));
  const isHarmless = args.confirm === undefined &&
    !(outlook.irreversible && (subtasks.length > 0 || isUnsure));
  const bulk = await ifConfirmed(call, args, [reminder], async () => {
    const failure = (await remove(context, library, [reminder])).get(reminder.id);
    if (failure) throw failure;
    return { done: [reminder], failed: [], remaining: [], warnings: [] };
  }, { along: subtasks.map(({ id }) => id), named: { identifier: reminder.id }, isHarmless });
  if (!bulk.steps) {
    warn(
      "Nothing was deleted yet. To delete it along with its subtasks, give confirm: true.",
      isUnsure && UNCOUNTED,
    );
    return { kind: "bulk", ...bulk, subtasks: subtasks.length, outlook };
  }
  warn(
    subtasks.length > 0 && `Also deleted: its ${counted(subtasks.length, "subtask")}.`,
    ...stored.warnings(),
  );
  return { kind: "deleted", reminder, subtasks };
}

export async function deleteWhere(context: WriteContext, args: BulkArgs): Promise<Written> {
  const given: Record<string, unknown> = { ...args };
  requireCondition(Object.fromEntries(Object.keys(filter).map((name) => [name, given[name]])));
  return deleteMatches(context, args, await findMatches(context, args, { takesSubtasks: true }));
}

export async function deleteCompleted(
  context: WriteContext,
  args: Confirmation & Pick<Filter, "list" | "completed_before">,
): Promise<Written> {
  const { list, completed_before } = args;
  const found = await findMatches(context, { list, completed_before, completed: true }, {
    takesSubtasks: true,
    applies: (reminder, library) =>
      [library.subtasksOf([reminder]), library.possibleSubtasksOf(reminder)]
        .every((subtasks) => subtasks.every(({ completed }) => completed)),
  });
  const kept = counted(found.passedOver.length, "completed reminder");
  const isUnsure = found.passedOver.some((one) => found.library.possibleSubtasksOf(one).length > 0);
  context.warn(
    found.passedOver.length > 0 &&
      (isUnsure
        ? `Kept: ${kept} that may have an open subtask, which cannot be read now. Run doctor to see why.`
        : `Kept: ${kept} with an open subtask.`),
  );
  return deleteMatches(context, args, found);
}

async function deleteMatches(context: WriteContext, args: Confirmation, found: Matches): Promise<Written> {
  const { library, heads } = found;
  // A match that may have left its parent since is deleted by its own id.
  const unsure = new Set(found.matches.filter((one) => !library.isCurrent(one)).map(({ id }) => id));
  const send = (now: Library, step: Reminder[]) =>
    remove(context, now, [...step, ...now.subtasksOf(step).filter(({ id }) => unsure.has(id))]);
  const bulk = await writeMatches(context, args, found, send);
  context.warn(
    bulk.subtasks > 0 &&
      `Deleted along with their parents: ${counted(bulk.subtasks, "subtask")} that did not match.`,
    heads.some((one) => library.possibleSubtasksOf(one).length > 0) && UNCOUNTED,
  );
  return {
    kind: "bulk",
    ...bulk,
    outlook: bulk.steps ? undefined : context.journal.outlook(deletions(library, heads)),
  };
}

/** Gives the failures by id. */
async function remove(
  { app, call, journal }: WriteContext,
  library: Library,
  reminders: Reminder[],
): Promise<Map<string, ToolError | undefined>> {
  await journal.expect(deletions(library, reminders));
  const results = reminders.length > 0 ? await app.remove(reminders, call) : [];
  const failures = new Map(
    reminders.map(({ id }, at) => [id, results[at] instanceof ToolError ? results[at] : undefined]),
  );
  const ended = (code?: string) =>
    deletions(library, reminders.filter(({ id }) => failures.get(id)?.code === code));
  await journal.did([
    ...ended(undefined),
    ...ended("outcome_unknown").map((change): Change => ({ ...change, irreversible: "outcome_unknown" })),
  ]);
  return failures;
}

function deletions(library: Library, reminders: Reminder[]): Change[] {
  return [...new Set([...reminders, ...library.subtasksOf(reminders)])].map((one) => library.baseline(one));
}

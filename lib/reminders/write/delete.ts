import { type Confirmation, ifConfirmed, requireCondition } from "../../common/bulk.ts";
import { counted } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { findFamily } from "../library/lookup.ts";
import type { Selection } from "../library/selection.ts";
import { CONDITIONS, type Filter } from "../model.ts";
import { deleted, type Written } from "../written.ts";
import { type BulkArgs, selectToWrite } from "./bulk.ts";
import { withFamilies } from "./families.ts";

/** `families` is the library with what ReminderKit adds. */
type Families = Selection & { families: Library };

export async function deleteReminder(
  context: WriteContext,
  { identifier }: { identifier: string },
): Promise<Written> {
  const { call, source, app, warn } = context;
  const { reminder: found, library } = await findFamily(source, identifier, "none");
  const families = await withFamilies(context, library, [found]);
  const [reminder = found] = families.versionsOf([found]);
  only(await app.remove([reminder], call));
  const subtasks = families.subtasksOf([reminder]);
  warn(
    subtasks.length > 0 && `Also deleted: its ${counted(subtasks.length, "subtask")}.`,
    ...library.warnings(),
  );
  return { kind: "deleted", reminder, subtasks, changes: [reminder, ...subtasks].map(deleted) };
}

export async function deleteWhere(context: WriteContext, args: BulkArgs): Promise<Written> {
  requireCondition(Object.fromEntries(CONDITIONS.map((name) => [name, args[name]])));
  return deleteSelection(context, await selectFamilies(context, args), args);
}

export async function deleteCompleted(
  context: WriteContext,
  { list, ...asked }: Confirmation & { list?: string },
): Promise<Written> {
  const selection = await selectFamilies(context, { list, completed: true });
  const { library, families } = selection;
  const open = families.reminders.filter(({ completed }) => !completed);
  const parentsOfOpen = new Set(open.map(({ extras }) => extras.parentId));
  const matches = selection.matches.filter(({ id }) => !parentsOfOpen.has(id.toUpperCase()));
  const confirm = asked.confirm ?? (list !== undefined && library.knowsParents);
  const written = await deleteSelection(context, { ...selection, matches }, {
    ...asked,
    ...{ list },
    confirm,
  });
  const kept = selection.matches.length - matches.length;
  context.warn(kept > 0 && `Kept: ${counted(kept, "completed reminder")} with an open subtask.`);
  return written;
}

async function selectFamilies(context: WriteContext, filter: Filter): Promise<Families> {
  const selection = await selectToWrite(context, filter);
  const families = await withFamilies(context, selection.library, selection.matches);
  return { ...selection, matches: families.versionsOf(selection.matches), families };
}

async function deleteSelection(
  context: WriteContext,
  { matches, library, families, dates }: Families,
  asked: Confirmation,
): Promise<Written> {
  const { call, app, warn } = context;
  const subtasks = new Set(families.subtasksOf(matches)).difference(new Set(matches)).size;
  warn(
    subtasks > 0 && `Deleted along with their parents: ${counted(subtasks, "subtask")} that did not match.`,
    !library.knowsParents &&
      "Subtasks cannot be read, so some may not be counted. Deleting a reminder deletes its subtasks, open ones too.",
  );
  const bulk = await ifConfirmed(
    call,
    asked,
    matches,
    () => inSteps(call, matches, (step) => app.remove(step, call)),
  );
  const done = bulk.steps?.done ?? [];
  const gone = new Set([...done, ...families.subtasksOf(done)]);
  const foreseen = matches.map(deleted);
  return { kind: "bulk", ...bulk, dates, subtasks, changes: [...gone].map(deleted), foreseen };
}

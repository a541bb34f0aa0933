import { invalid } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import type { Change } from "../library/journal.ts";
import { findList, findParent, findReminder, findWritableList, requireTopLevel } from "../library/lookup.ts";
import { idKey, inList, isNone, type List, type NewFields, type Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { applyEdits, type Edit, editOf, isUnknown, warnOfFailures, watchFiling } from "./edit.ts";
import { type FieldPlan, planFields, surprises } from "./plan.ts";

/** Nothing about a reminder that has just been made is out of date. */
const FRESH = { isCurrent: true, isStored: true };

export async function createReminder(context: WriteContext, fields: NewFields): Promise<Written> {
  const { call, source } = context;
  const plan = planFields(fields, {}, call.now);
  const { lists } = await source.listsWithExtras();
  const listId = fields.list === undefined ? undefined : findList(lists, fields.list).id;
  const parent = fields.parent === undefined || isNone(fields.parent)
    ? undefined
    : await findParent(source, fields.parent, listId);
  const edits = await create(context, findWritableList(lists, parent?.listId ?? listId), [plan], parent);
  warnOfFailures(context, edits);
  return { kind: "reminder", reminder: only(edits).after };
}

export async function createBatch(
  context: WriteContext,
  { list, items }: { list: string; items: (NewFields & { subtasks?: string[] })[] },
): Promise<Written> {
  const plans = items.map((item, index) => planFields(item, {}, context.call.now, `items[${index}].`));
  const count = items.reduce((sum, { subtasks = [] }) => sum + subtasks.length, 0);
  if (count > LIMITS.batch) {
    throw invalid(`The items have ${count} subtasks in all; the limit is ${LIMITS.batch}. Split them up.`);
  }
  const { lists } = await context.source.listsWithExtras();
  const edits = await create(context, findWritableList(lists, list), plans);
  const wanted = edits.flatMap((parent, index) =>
    items[index]?.subtasks?.map((title) => ({ parent, title })) ?? []
  );
  const subtasks = await addSubtasks(context, wanted);
  if (wanted.length > 0) await context.journal.did(edits.map(creation));
  warnOfFailures(context, edits);
  return { kind: "batch", reminders: edits.map(({ after }) => after), subtasks };
}

export async function addSubtask(
  context: WriteContext,
  args: { parent: string; name: string },
): Promise<Written> {
  const { reminder, library } = await findReminder(context.source, args.parent, "open");
  findWritableList(library.lists, reminder.listId);
  requireTopLevel(reminder);
  const parent = editOf(library.baseline(reminder), {});
  const made = await addSubtasks(context, [{ parent, title: args.name }]);
  return { kind: "reminder", reminder: only([...made, ...parent.failures.values()]) };
}

/** What EventKit knows of them is made all or none. The rest follows, and can fail. */
async function create(
  context: WriteContext,
  list: List,
  plans: FieldPlan[],
  parent?: Reminder,
): Promise<Edit[]> {
  const { call, app, pending, shown, journal, warn } = context;
  const changes = plans.map(({ patch }) => ({ ...patch, listId: list.id }));
  const noteFiling = await watchFiling(context, [list]);
  const { reminders } = await app.eventKit.write({ op: "create", changes }, call);
  const edits = reminders.map((saved, index) => {
    const { patch = {}, details, warnings = [] } = plans[index] ?? {};
    warn(...warnings, ...surprises({ ...patch, alarms: patch.addAlarms }, saved));
    const before = inList(saved, list, pending.blank());
    pending.remember(before, FRESH);
    return editOf({ before, ...FRESH }, { parentId: parent && idKey(parent.id), details });
  });
  await journal.did(edits.map(creation));
  await applyEdits(context, edits, { isAfterSave: true });
  await noteFiling(edits);
  await journal.did(edits.filter((edit) => edit.isSaved || edit.listMade || isUnknown(edit)).map(creation));
  for (const { after } of edits) shown.add(after);
  return edits;
}

function creation(edit: Edit): Change {
  const { after, madeSection, listMade } = edit;
  return { after, madeSection, listMade, irreversible: isUnknown(edit) ? "outcome_unknown" : undefined };
}

/** In one request. Gives those that were made; a failure goes to the parent. */
async function addSubtasks(
  { call, app, source, pending, journal }: WriteContext,
  wanted: { parent: Edit; title: string }[],
): Promise<Reminder[]> {
  if (wanted.length === 0) return [];
  const results = await app.kit.addSubtasks(
    wanted.map(({ parent, title }) => ({ parentId: parent.after.id, title })),
    call,
  );
  const ids = [
    ...results.flatMap(({ after }) => after?.id ?? []),
    ...wanted.map(({ parent }) => parent.after.id),
  ];
  // ReminderKit has read them back already, so they exist even if EventKit is slow to show them.
  const library = await source.fetch({ ids: [...new Set(ids)] }).catch(() => undefined);
  const made = wanted.flatMap(({ parent, title }, index) => {
    const [{ id: parentId, listId, listName }, { after, error } = {}] = [parent.after, results[index]];
    if (error) parent.failures.set("subtasks", error);
    if (!after) return [];
    parent.after = {
      ...parent.after,
      modifiedAt: library?.get(parentId)?.modifiedAt ?? parent.after.modifiedAt,
    };
    const saved = library?.get(after.id) ?? { id: after.id, listId, title, priority: 0, completed: false };
    return inList(saved, { name: listName }, pending.blank(idKey(parentId)));
  });
  for (const subtask of made) pending.remember(subtask, FRESH);
  await journal.did(made.map((after) => ({ after })));
  return made;
}

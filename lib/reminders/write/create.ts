import { invalid } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import type { Change } from "../library/journal.ts";
import type { KnownList } from "../library/library.ts";
import {
  findListToChange,
  findParent,
  findReminder,
  findWritableList,
  requireTopLevel,
} from "../library/lookup.ts";
import { idKey, inList, isNone, type NewFields, type Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { applyEdits } from "./apply.ts";
import { warnOfFailures } from "./commit.ts";
import { type Edit, editOf, isUnknown } from "./edit.ts";
import { watchFiling } from "./filing.ts";
import { withPlaces } from "./places.ts";
import { type FieldPlan, planFields, surprises } from "./plan.ts";

/** Nothing about a reminder that has just been made is out of date. */
const FRESH = { isCurrent: true, isStored: true };

/** A reminder that is ready to be made. */
interface Planned extends FieldPlan {
  list: KnownList;
  parent?: Reminder;
}

export async function createReminder(context: WriteContext, fields: NewFields): Promise<Written> {
  const { reminders, subtasks } = await createAll(context, [fields], () => "");
  return { kind: "reminder", reminder: only(reminders), subtasks };
}

export async function createBatch(
  context: WriteContext,
  { list, items }: { list: string; items: NewFields[] },
): Promise<Written> {
  const listed = items.map((item) => ({ ...item, list: item.list ?? list }));
  return { kind: "batch", ...await createAll(context, listed, (index) => `items[${index}].`) };
}

async function createAll(
  context: WriteContext,
  items: NewFields[],
  prefixOf: (index: number) => string,
): Promise<{ reminders: Reminder[]; subtasks: Reminder[] }> {
  const count = items.reduce((sum, { subtasks = [] }) => sum + subtasks.length, 0);
  if (count > LIMITS.batch) {
    throw invalid(`That is ${count} subtasks in all; the limit is ${LIMITS.batch}. Split them up.`);
  }
  const edits = await create(context, await planAll(context, items, prefixOf));
  const wanted = edits.flatMap((parent, index) =>
    items[index]?.subtasks?.map((title) => ({ parent, title })) ?? []
  );
  const subtasks = await addSubtasks(context, wanted);
  if (wanted.length > 0) await context.journal.did(edits.map(creation));
  warnOfFailures(context, edits);
  return { reminders: edits.map(({ after }) => after), subtasks };
}

async function planAll(
  { call, source }: WriteContext,
  given: NewFields[],
  prefixOf: (index: number) => string,
): Promise<Planned[]> {
  const hasParent = ({ parent }: NewFields): boolean => parent !== undefined && !isNone(parent);
  // Bad input is refused before the app is asked.
  given.forEach((fields, index) => {
    const prefix = prefixOf(index);
    planFields(fields, {}, call.now, { prefix });
    if (!hasParent(fields) || !fields.subtasks?.length) return;
    throw invalid(`${prefix}parent and subtasks exclude each other: Reminders has only one level.`);
  });
  const stored = await source.fetch({ ids: [] });
  const parents = new Map<string, Promise<Reminder>>();
  const placed = [];
  for (const fields of await withPlaces(source, given)) {
    const { list: name, parent: parentName = "" } = fields;
    const listId = name === undefined ? undefined : (await findListToChange(source, stored.lists, name)).id;
    const parent = hasParent(fields)
      ? await parents.getOrInsertComputed(
        `${listId}/${parentName}`,
        () => findParent(source, parentName, listId),
      )
      : undefined;
    placed.push({ fields, parent, list: findWritableList(stored.lists, parent?.listId ?? listId) });
  }
  const toAsk = placed.filter(({ fields }) => fields.urgent || fields.early_reminders).map(({ list }) =>
    list.id
  );
  const library = await source.inspect(stored, [], [...new Set(toAsk)]);
  return placed.map(({ fields, parent, list: plain }, index) => {
    const list = library.list(plain.id) ?? plain;
    const setting = { list, problem: library.databaseProblem, prefix: prefixOf(index) };
    return { ...planFields(fields, {}, call.now, setting), list, parent };
  });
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
  plans: Planned[],
): Promise<Edit[]> {
  const { call, app, pending, shown, journal, warn } = context;
  const changes = plans.map(({ patch, list }) => ({ ...patch, listId: list.id }));
  const noteFiling = await watchFiling(context, plans.map(({ list }) => list));
  const { reminders } = await app.eventKit.write({ op: "create", changes }, call);
  const edits = reminders.map((saved, index) => {
    const { patch = {}, details, warnings = [], list, parent } = plans[index] ?? {};
    warn(...warnings, ...surprises({ ...patch, alarms: patch.addAlarms }, saved));
    const before = inList(saved, list, pending.blank());
    pending.remember(before, FRESH);
    return editOf({ before, ...FRESH }, { parentId: parent && idKey(parent.id), details });
  });
  await journal.did(edits.map(creation));
  await applyEdits(context, edits, { isAfterSave: true });
  await noteFiling(edits);
  await journal.did(
    edits.filter((edit) => edit.after !== edit.before || edit.listMade || isUnknown(edit)).map(creation),
  );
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

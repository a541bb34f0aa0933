import { invalid } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findList, findWritableList } from "../library/lookup.ts";
import { inList, isNone, type List, type NewFields } from "../model.ts";
import type { Written } from "../written.ts";
import {
  createdFrom,
  type Draft,
  draftOf,
  readModificationDates,
  setDetails,
  warnOfFailures,
} from "./details.ts";
import { type Plan, planFields } from "./plan.ts";
import { addSubtasks, findParent, nest } from "./subtasks.ts";

export async function createReminder(context: WriteContext, fields: NewFields): Promise<Written> {
  const { call, source } = context;
  const plan = planFields(fields, {}, call.now);
  const lists = await source.lists();
  const listId = fields.list === undefined ? undefined : findList(lists, fields.list).id;
  const parent = fields.parent === undefined || isNone(fields.parent)
    ? undefined
    : await findParent(context, fields.parent, listId);
  const draft = only(await create(context, findWritableList(lists, parent?.listId ?? listId), [plan]));
  if (parent) await nest(context, draft, parent);
  await setDetails(context, [[draft, plan.details]]);
  if (draft.isSaved) await readModificationDates(context, [draft]);
  warnOfFailures(context, [draft]);
  const reminder = draft.after;
  return { kind: "reminder", reminder, changes: [createdFrom(draft)] };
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
  const drafts = await create(context, findWritableList(await context.source.lists(), list), plans);
  await setDetails(context, drafts.map((draft, index) => [draft, plans[index]?.details ?? {}]));
  const wanted = drafts.flatMap((draft, index) =>
    items[index]?.subtasks?.map((title): [Draft, string] => [draft, title]) ?? []
  );
  const made = (await addSubtasks(context, wanted)).map((subtask) => draftOf(subtask));
  if (made.length > 0 || drafts.some(({ isSaved }) => isSaved)) {
    await readModificationDates(context, [...drafts, ...made]);
  }
  warnOfFailures(context, drafts);
  const reminders = drafts.map(({ after }) => after);
  const subtasks = made.map(({ after }) => after);
  const changes = [...drafts, ...made].map(createdFrom);
  return { kind: "batch", reminders, subtasks, changes };
}

/** What EventKit knows of them: all or none. */
async function create(
  { call, app, pending, warn }: WriteContext,
  list: List,
  plans: Plan[],
): Promise<Draft[]> {
  const changes = plans.map(({ patch }) => ({ ...patch, listId: list.id }));
  const { reminders } = await app.eventKit.write({ op: "create", changes }, call);
  return reminders.map((saved, index) => {
    const plan = plans[index];
    if (plan) warn(...plan.warnings, ...plan.surprises(saved));
    return draftOf(inList(saved, list, pending.created(saved.id)));
  });
}

import { ToolError } from "../../common/errors.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findReminder, findWritableList } from "../library/lookup.ts";
import { idKey, inList, type NewFields, type Reminder } from "../model.ts";
import { created, type Written } from "../written.ts";
import { type Plan, planFields } from "./plan.ts";
import { setFlagOrWarn } from "./update.ts";

export async function createReminder(context: WriteContext, fields: NewFields): Promise<Written> {
  let reminder = only(await create(context, fields.list, [planFields(fields, {}, context.call.now)]));
  if (fields.flagged) reminder = await setFlagOrWarn(context, reminder, true);
  return { kind: "reminder", reminder, changes: [created(reminder)] };
}

export async function createBatch(
  context: WriteContext,
  { list, items }: { list: string; items: NewFields[] },
): Promise<Written> {
  const plans = items.map((item, index) => planFields(item, {}, context.call.now, `items[${index}].`));
  const reminders = await create(context, list, plans);
  return { kind: "batch", reminders, changes: reminders.map(created) };
}

export async function addSubtask(
  { call, source, app, pending }: WriteContext,
  args: { parent: string; name: string },
): Promise<Written> {
  const { reminder: parent, library } = await findReminder(source, args.parent, "open");
  const list = findWritableList(library.lists, parent.listId);
  if (parent.extras.parentId) {
    throw new ToolError(
      "invalid_argument",
      `"${parent.title}" is itself a subtask, and cannot have subtasks. Add it to its parent, ${parent.extras.parentId}.`,
    );
  }
  const id = await app.addSubtask(parent.id, args.name, call);
  const extras = pending.created(id, idKey(parent.id));
  // ReminderKit has read it back already, so it exists even if EventKit is slow to show it.
  const fetched = await source.fetch({ ids: [id] }).catch(() => undefined);
  const asSent = { id, listId: list.id, title: args.name, priority: 0, completed: false };
  const reminder = inList(fetched?.reminders[0] ?? asSent, list, extras);
  return { kind: "reminder", reminder, changes: [created(reminder)] };
}

/** All or none. */
async function create(
  context: WriteContext,
  listName: string | undefined,
  plans: Plan[],
): Promise<Reminder[]> {
  const { call, source, app, pending, warn } = context;
  const list = findWritableList(await source.lists(), listName);
  const changes = plans.map(({ patch }) => ({ ...patch, listId: list.id }));
  const { reminders } = await app.eventKit.write({ op: "create", changes }, call);
  return reminders.map((saved, index) => {
    const plan = plans[index];
    if (plan) warn(...plan.warnings, ...plan.surprises(saved));
    return inList(saved, list, pending.created(saved.id));
  });
}

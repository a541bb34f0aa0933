import { invalid } from "../../common/errors.ts";
import { namedAlike } from "../../common/names.ts";
import type { WriteContext } from "../context.ts";
import { findAmong, findFamily, findReminder, findWritableList } from "../library/lookup.ts";
import { idKey, inList, type Reminder } from "../model.ts";
import { created, type Written } from "../written.ts";
import { type Draft, record } from "./details.ts";
import { withFamilies } from "./families.ts";

export async function addSubtask(
  context: WriteContext,
  args: { parent: string; name: string },
): Promise<Written> {
  const { call, source, app } = context;
  const { reminder: parent, library } = await findReminder(source, args.parent, "open");
  findWritableList(library.lists, parent.listId);
  requireTopLevel(parent);
  const id = await app.kit.addSubtask({ parentId: parent.id, title: args.name }, call);
  const asSent = newSubtask(context, parent, id, args.name);
  // ReminderKit has read it back already, so it exists even if EventKit is slow to show it.
  const fetched = await source.fetch({ ids: [id] }).catch(() => undefined);
  const reminder = inList(fetched?.reminders[0] ?? asSent, { name: parent.listName }, asSent.extras);
  return { kind: "reminder", reminder, changes: [created(reminder)] };
}

/** In one request. Gives those that were made. */
export async function addSubtasks(context: WriteContext, wanted: [Draft, string][]): Promise<Reminder[]> {
  const edits = wanted.map(([{ after }, title]) => ({ parentId: after.id, title }));
  const results = await context.app.kit.addSubtasks(edits, context.call);
  return wanted.flatMap(([draft, title], index) => {
    const { after, error } = results[index] ?? {};
    if (error) draft.failures.set("subtasks", error);
    return after ? newSubtask(context, draft.after, after.id, title) : [];
  });
}

/**
 * The reminder of this name, if `child`, or else a new reminder, can become its subtask. `listId` is where
 * that will be, if it is settled.
 */
export async function findParent(
  context: WriteContext,
  name: string,
  listId: string | undefined,
  child?: Reminder,
): Promise<Reminder> {
  const { source } = context;
  const near = listId === undefined ? undefined : await source.fetch({ listId });
  const { reminder: found, library } =
    near && namedAlike(near.reminders, name, ({ title }) => [title]).length > 0
      ? { reminder: findAmong(near.reminders, name, "open", source.call.now.timeZoneId), library: near }
      : await findFamily(source, name, "open");
  if (found.id === child?.id) throw invalid("A reminder cannot be its own parent.");
  if (listId !== undefined && found.listId !== listId) {
    throw invalid(
      `A subtask must be in the list of its parent, and "${found.title}" is in "${found.listName}". ` +
        "Give that as list.",
    );
  }
  const [parent = found] = (await withFamilies(context, library, [found])).versionsOf([found]);
  requireTopLevel(parent);
  if (!child) return parent;
  const own = child.listId === parent.listId ? library : await source.fetch({ listId: child.listId });
  if ((await withFamilies(context, own, [child])).subtasksOf([child]).length === 0) return parent;
  throw invalid(
    `"${child.title}" has subtasks of its own, and Reminders has only one level.`,
  );
}

/** Without `parent`, it stops being a subtask. */
export async function nest(context: WriteContext, draft: Draft, parent: Reminder | undefined): Promise<void> {
  const [result] = await context.app.kit.nest([{ id: draft.after.id, parentId: parent?.id }], context.call);
  if (result) record(context, draft, "parent", result);
}

function requireTopLevel({ title, extras: { parentId } }: Reminder): void {
  if (!parentId) return;
  throw invalid(
    `"${title}" is itself a subtask, and cannot have subtasks: Reminders has only one level. ` +
      `Use its parent, ${parentId}.`,
  );
}

function newSubtask({ pending }: WriteContext, parent: Reminder, id: string, title: string): Reminder {
  const asSent = { id, listId: parent.listId, title, priority: 0, completed: false };
  return inList(asSent, { name: parent.listName }, pending.created(id, idKey(parent.id)));
}

import { invalid, ToolError } from "../../common/errors.ts";
import { allNamed, namedAlike, type Naming, oneNamed } from "../../common/names.ts";
import { idKey, type List, type Reminder } from "../model.ts";
import type { SmartList } from "../store/smart_lists.ts";
import { formatBriefly } from "./wording.ts";
import type { Library } from "./library.ts";
import type { LibrarySource } from "./source.ts";

/** Which of several reminders with one name is meant. */
type Preference = "open" | "completed" | "none";

export interface Found {
  reminder: Reminder;
  library: Library;
}

const LIST_NAMING: Naming<List> = {
  noun: "list",
  names: ({ name, account }) => [name, `${account}/${name}`],
  candidate: ({ id, name, account }) => ({ id, name, account }),
  advice: "reminders_list_lists shows them all. A group cannot be used as a list.",
};

export function findList(lists: List[], name: string): List {
  return lists.find(({ id }) => idKey(id) === idKey(name)) ?? oneNamed(lists, name, LIST_NAMING);
}

/** A smart list only if none of `lists` fits the name as well as it does. */
export async function findAnyList(
  source: LibrarySource,
  lists: List[],
  name: string,
): Promise<List | SmartList> {
  const hasId = ({ id }: List | SmartList): boolean => idKey(id) === idKey(name);
  if (lists.some((list) => hasId(list) || list.name === name)) return findList(lists, name);
  const { smartLists, problem } = await source.smartLists();
  const names = (list: List | SmartList): string[] => "rules" in list ? [list.name] : LIST_NAMING.names(list);
  const named = allNamed([...lists, ...smartLists], name, names);
  const byId = smartLists.find(hasId);
  if (!byId && named.some((list) => !("rules" in list))) return findList(lists, name);
  return byId ?? oneNamed([...lists, ...smartLists], name, {
    noun: "list",
    names,
    candidate: (list) =>
      "rules" in list ? { id: list.id, name: list.name, isSmart: true } : LIST_NAMING.candidate(list),
    advice: LIST_NAMING.advice + (problem ? ` Smart lists cannot be read: ${problem.message}` : ""),
  });
}

/** The list that a write names. */
export async function findListToChange(source: LibrarySource, lists: List[], name: string): Promise<List> {
  const list = await findAnyList(source, lists, name);
  if (!("rules" in list)) return list;
  throw new ToolError(
    "unsupported",
    `"${list.name}" is a smart list, which can only be read. Give an ordinary list, or the ids of its reminders.`,
  );
}

/** Whether any of the lists has this name or id. */
export function isListName(lists: List[], name: string): boolean {
  return lists.some(({ id }) => idKey(id) === idKey(name)) ||
    namedAlike(lists, name, LIST_NAMING.names).length > 0;
}

/** The list with this name, or the default one, if reminders can be put into it. */
export function findWritableList(lists: List[], name: string | undefined): List {
  const list = name === undefined ? lists.find(({ isDefault }) => isDefault) : findList(lists, name);
  if (!list) {
    throw new ToolError(
      "not_found",
      "Reminders has no default list. Give a name in list, or make a list with reminders_create_list.",
      lists.map(LIST_NAMING.candidate),
    );
  }
  if (list.readOnly) {
    throw new ToolError("unsupported", `The list "${list.name}" is read-only. Use another list.`);
  }
  return list;
}

export async function findReminder(source: LibrarySource, name: string, prefer: Preference): Promise<Found> {
  const byId = await source.fetch({ ids: [name, idKey(name)] });
  const [reminder] = byId.reminders;
  if (reminder) return { reminder, library: byId };
  const library = await source.fetch();
  return { reminder: findAmong(library.reminders, name, prefer, source.call.now.timeZoneId), library };
}

/** As `findReminder`, with a library that also holds the reminder's subtasks. */
export async function findFamily(source: LibrarySource, name: string, prefer: Preference): Promise<Found> {
  const found = await findReminder(source, name, prefer);
  if (found.library.reminders.length > 1) return found;
  return { ...found, library: await source.fetch({ listId: found.reminder.listId }) };
}

/**
 * The reminder of this name, if `child`, or else a new reminder, can become its subtask. `listId` is where
 * that will be, if it is settled.
 */
export async function findParent(
  source: LibrarySource,
  name: string,
  listId: string | undefined,
  child?: Reminder,
): Promise<Reminder> {
  const near = listId === undefined ? undefined : await source.fetch({ listId });
  const { reminder: found, library: stored } =
    near && namedAlike(near.reminders, name, ({ title }) => [title]).length > 0
      ? { reminder: findAmong(near.reminders, name, "open", source.call.now.timeZoneId), library: near }
      : await findReminder(source, name, "open");
  if (found.id === child?.id) throw invalid("A reminder cannot be its own parent.");
  if (listId !== undefined && found.listId !== listId) {
    throw invalid(
      `A subtask must be in the list of its parent, and "${found.title}" is in "${found.listName}". Give that as list.`,
    );
  }
  const library = await source.inspect(stored, [found.id, child?.id ?? found.id]);
  requireTopLevel(library.get(found.id) ?? found);
  if (!child || !(library.detailsOf(child.id)?.subtaskIds ?? library.subtasksOf([child])).length) {
    return found;
  }
  throw invalid(`"${child.title}" has subtasks of its own, and Reminders has only one level.`);
}

export function requireTopLevel({ title, extras: { parentId } }: Reminder): void {
  if (!parentId) return;
  throw invalid(
    `"${title}" is itself a subtask, and cannot have subtasks: Reminders has only one level. Use its parent, ${parentId}.`,
  );
}

export function findAmong(
  reminders: Reminder[],
  name: string,
  prefer: Preference,
  timeZone: string,
  advice = "Look for it with reminders_search.",
): Reminder {
  const byId = reminders.find(({ id }) => id.toUpperCase() === idKey(name));
  if (byId) return byId;
  const names = ({ title }: Reminder): string[] => [title];
  const preferred = prefer === "none"
    ? []
    : namedAlike(reminders, name, names).filter(({ completed }) => completed === (prefer === "completed"));
  const candidate = (reminder: Reminder) => formatBriefly(reminder, timeZone);
  return oneNamed(preferred.length > 0 ? preferred : reminders, name, {
    noun: "reminder",
    names,
    candidate,
    advice,
  });
}

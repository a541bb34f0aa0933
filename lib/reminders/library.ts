import type { Call } from "../common/call.ts";
import { ToolError } from "../common/errors.ts";
import { namedAlike, type Naming, oneNamed } from "../common/names.ts";
import type { Daemon } from "./app/daemon.ts";
import type { List, ReminderRecord, Scope } from "./app/protocol.ts";
import { type Extras, idKey, inList, type Reminder } from "./model.ts";
import { Reading } from "./reading.ts";
import { showDue } from "./show.ts";
import { PendingExtras } from "./store/pending.ts";
import type { Stores, StoreView } from "./store/stores.ts";

/** Which of several reminders with one name is meant. */
export type Preference = "open" | "completed" | "none";

export interface Found {
  reminder: Reminder;
  reading: Reading;
}

/** Reads reminders from EventKit and adds what the database knows of them. */
export class Library {
  readonly #pending = new PendingExtras();

  constructor(private readonly daemon: Daemon, private readonly stores: Stores) {}

  async lists(call: Call): Promise<List[]> {
    return (await this.daemon.read({ op: "lists" }, call)).lists;
  }

  async read(scope: Scope, call: Call): Promise<Reading> {
    const [{ lists, reminders }, store] = await Promise.all([
      this.daemon.read({ op: "fetch", ...scope }, call),
      this.stores.view(),
    ]);
    return this.#reading(reminders, lists, store);
  }

  /** The reminders of the list with this name or id, or of all lists. */
  async readList(name: string | undefined, call: Call, openOnly = false): Promise<Reading> {
    const listId = name === undefined ? undefined : listNamed(await this.lists(call), name).id;
    return this.read({ listId, openOnly }, call);
  }

  async find(identifier: string, prefer: Preference, call: Call): Promise<Found> {
    const byId = await this.read({ ids: [identifier, idKey(identifier)] }, call);
    const [reminder] = byId.reminders;
    if (reminder) return { reminder, reading: byId };
    const reading = await this.read({}, call);
    return { reminder: reminderNamed(reading.reminders, identifier, prefer, call), reading };
  }

  /** As `find`, with a reading that also holds the reminder's subtasks. */
  async findWithFamily(identifier: string, prefer: Preference, call: Call): Promise<Found> {
    const found = await this.find(identifier, prefer, call);
    if (found.reading.reminders.length > 1) return found;
    return { reminder: found.reminder, reading: await this.read({ listId: found.reminder.listId }, call) };
  }

  /** Makes the next reads show what was just written, however late the database is. */
  remember(id: string, extras: Extras): void {
    this.#pending.remember(id, extras);
  }

  #reading(records: ReminderRecord[], lists: List[], store: StoreView): Reading {
    const listsById = new Map(lists.map((list) => [list.id, list]));
    // By id, because a fetch can return a shared reminder twice.
    const reminders = new Map<string, Reminder>();
    for (const record of records) {
      const key = record.id.toUpperCase();
      const list = listsById.get(record.listId);
      const row = store.row(key);
      const extras = this.#pending.over(key, row);
      // The database may not have seen a move yet, and a section stays behind with its list.
      const formerList = extras.section && row?.listKey && listsById.get(row.listKey);
      const hasLeft = formerList && formerList !== list;
      reminders.set(key, inList(record, list, hasLeft ? { ...extras, section: null } : extras));
    }
    return new Reading(lists, [...reminders.values()], store, this.#pending);
  }
}

const LIST_NAMING: Naming<List> = {
  noun: "list",
  names: ({ name, account }) => [name, `${account}/${name}`],
  candidate: ({ id, name, account }) => ({ id, name, account }),
  advice: "reminders_list_lists shows them all; groups and smart lists are not lists.",
};

export function listNamed(lists: List[], name: string): List {
  return lists.find(({ id }) => idKey(id) === idKey(name)) ?? oneNamed(lists, name, LIST_NAMING);
}

/** The list with this name, or the default one, if reminders can be put into it. */
export function writableList(lists: List[], name: string | undefined): List {
  const list = name === undefined ? lists.find(({ isDefault }) => isDefault) : listNamed(lists, name);
  if (!list) {
    throw new ToolError(
      "not_found",
      "Reminders has no default list. Name one with list, or make one with reminders_create_list.",
      lists.map(LIST_NAMING.candidate),
    );
  }
  if (list.readOnly) {
    throw new ToolError("unsupported", `The list "${list.name}" is read-only. Use another list.`);
  }
  return list;
}

export function reminderNamed(
  reminders: Reminder[],
  name: string,
  prefer: Preference,
  call: Call,
  advice = "Look for it with reminders_search.",
): Reminder {
  const naming: Naming<Reminder> = {
    noun: "reminder",
    names: ({ title }) => [title],
    candidate: ({ id, title, listName, completed, due }) => (
      { id, name: title, list: listName, isCompleted: completed, dueDate: showDue(due, call.now.timeZoneId) }
    ),
    advice,
  };
  const byId = reminders.find(({ id }) => id.toUpperCase() === idKey(name));
  if (byId) return byId;
  const preferred = prefer === "none"
    ? []
    : namedAlike(reminders, name, naming.names).filter(({ completed }) =>
      completed === (prefer === "completed")
    );
  return oneNamed(preferred.length > 0 ? preferred : reminders, name, naming);
}

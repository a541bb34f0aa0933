import type { Call } from "../../common/call.ts";
import type { RemindersApp } from "../app/app.ts";
import type { Scope } from "../app/protocol.ts";
import { idKey, inList, type List, type Reminder } from "../model.ts";
import type { Stores } from "../store/stores.ts";
import { Library } from "./library.ts";
import type { PendingWrites } from "./pending.ts";

/** The one way by which a call sees lists and reminders: from EventKit, with what the database adds. */
export class LibrarySource {
  constructor(
    readonly call: Call,
    private readonly app: RemindersApp,
    private readonly stores: Stores,
    private readonly pending: PendingWrites,
  ) {}

  async lists(): Promise<List[]> {
    return (await this.app.eventKit.read({ op: "lists" }, this.call)).lists;
  }

  /** All lists, and the reminders in `scope`. */
  async fetch(scope: Scope = {}): Promise<Library> {
    const [{ lists, reminders: records }, store] = await Promise.all([
      this.app.eventKit.read({ op: "fetch", ...scope }, this.call),
      this.stores.view(),
    ]);
    const listsById = new Map(lists.map((list) => [list.id, list]));
    // By id, because a fetch can return a shared reminder twice.
    const reminders = new Map<string, Reminder>();
    for (const record of records) {
      const key = record.id.toUpperCase();
      const list = listsById.get(record.listId);
      const row = store.row(key);
      const extras = this.pending.over(key, row);
      // The database may not have seen a move yet, and a section stays behind with its list.
      const formerList = extras.section && row?.listKey && listsById.get(row.listKey);
      const hasLeft = formerList && formerList !== list;
      reminders.set(key, inList(record, list, hasLeft ? { ...extras, section: null } : extras));
    }
    return new Library(lists, [...reminders.values()], store, this.pending);
  }

  /** The same reminders with their flags as the script reads them, for when the database cannot tell. */
  async withScriptedFlags(reminders: Reminder[]): Promise<Reminder[]> {
    const flags = await this.app.flags.readAll(this.call);
    return reminders.map((one) => ({ ...one, extras: { ...one.extras, flagged: flags.get(idKey(one.id)) } }));
  }
}

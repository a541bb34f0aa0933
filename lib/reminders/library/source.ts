import type { Call } from "../../common/call.ts";
import type { ToolError } from "../../common/errors.ts";
import type { RemindersApp } from "../app/app.ts";
import type { Scope } from "../app/protocol.ts";
import { idKey, inList, type List, type ListExtras, type Reminder } from "../model.ts";
import type { StoredExtras } from "../store/rows.ts";
import type { Stores } from "../store/stores.ts";
import type { HiddenLists } from "./hiding.ts";
import { Library } from "./library.ts";
import type { PendingWrites } from "./pending.ts";

/** The one way by which a call sees lists and reminders: from EventKit, with what the database adds, less what is hidden. */
export class LibrarySource {
  constructor(
    readonly call: Call,
    private readonly app: RemindersApp,
    private readonly stores: Stores,
    private readonly pending: PendingWrites,
    /** Up to date once this call has read anything. */
    readonly hidden: HiddenLists,
  ) {}

  async lists(): Promise<List[]> {
    return this.hidden.visibleOf((await this.app.eventKit.read({ op: "lists" }, this.call)).lists);
  }

  /** Of every reminder, as by `idKey`. Only for telling what else must be hidden. */
  async ids(): Promise<{ visible: Set<string>; hidden: Set<string> }> {
    const { lists, reminders } = await this.app.eventKit.read({ op: "fetch" }, this.call);
    this.hidden.visibleOf(lists);
    const ids = { visible: new Set<string>(), hidden: new Set<string>() };
    for (const { id, listId } of reminders) {
      ids[this.hidden.hasId(listId) ? "hidden" : "visible"].add(idKey(id));
    }
    return ids;
  }

  /** `problem` says why the extras are missing. */
  async listsWithExtras(): Promise<{ lists: (List & ListExtras)[]; problem?: ToolError }> {
    const [plain, store] = await Promise.all([this.lists(), this.stores.view()]);
    const lists = plain.map((list) => {
      const key = idKey(list.id);
      const extras = store.list(key);
      return { ...list, ...extras, sections: this.pending.overSections(key, extras?.sections) };
    });
    return { lists, problem: plain.some(({ id }) => store.list(idKey(id))) ? undefined : store.problem };
  }

  /** All lists, and the reminders in `scope`. */
  async fetch(scope: Scope = {}): Promise<Library> {
    const [{ lists: allLists, reminders: records }, store] = await Promise.all([
      this.app.eventKit.read({ op: "fetch", ...scope }, this.call),
      this.stores.view(),
    ]);
    const lists = this.hidden.visibleOf(allLists);
    const listsById = new Map(lists.map((list) => [list.id, list]));
    // By id, because a fetch can return a shared reminder twice.
    const reminders = new Map<string, Reminder>();
    for (const record of records) {
      const key = record.id.toUpperCase();
      const list = listsById.get(record.listId);
      if (this.hidden.isOn && !list) continue;
      const row = this.#withoutHidden(store.row(key));
      // The database may not have seen a move yet, and a section stays behind with its list.
      const formerList = row?.extras.section && row.listKey && listsById.get(row.listKey);
      const hasLeft = formerList && formerList !== list;
      const stored = hasLeft ? { ...row, extras: { ...row.extras, section: null } } : row;
      reminders.set(key, inList(record, list, this.pending.over(key, stored, record.modifiedAt)));
    }
    return new Library(lists, [...reminders.values()], store, this.pending);
  }

  /** The same reminders with their flags as the script reads them, for when the database cannot tell. */
  async withScriptedFlags(reminders: Reminder[]): Promise<Reminder[]> {
    const flags = await this.app.flags.readAll(this.call);
    return reminders.map((one) => ({ ...one, extras: { ...one.extras, flagged: flags.get(idKey(one.id)) } }));
  }

  /** The database may not have seen a reminder leave a hidden list, and its section and parent there. */
  #withoutHidden(row: StoredExtras | undefined): StoredExtras | undefined {
    return row?.listKey && this.hidden.hasId(row.listKey) ? undefined : row;
  }
}

import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { RemindersApp } from "../app/app.ts";
import type { Details } from "../app/kit_protocol.ts";
import type { Scope } from "../app/protocol.ts";
import { idKey, inList, type List, type ListExtras, type Reminder } from "../model.ts";
import type { StoredExtras } from "../store/rows.ts";
import type { Stores } from "../store/stores.ts";
import type { HiddenLists } from "./hiding.ts";
import { Library } from "./library.ts";
import type { PendingWrites } from "./pending.ts";

// A write can do without ReminderKit's answer, so it must not spend its time waiting for one.
const SHARE_FOR_INSPECTING = 0.25;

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

  /**
   * For a write: where the database is absent or behind, a library in which ReminderKit has filled in these
   * reminders and their subtasks. Otherwise, or if that fails, `library` itself, which must hold their whole lists.
   */
  async withFamilies(library: Library, reminders: readonly Reminder[]): Promise<Library> {
    const listIds = new Set(reminders.map(({ listId }) => listId));
    if (library.reminders.every((one) => !listIds.has(one.listId) || library.isCurrent(one))) return library;
    const ids = new Set([...reminders, ...library.subtasksOf(reminders)].map(({ id }) => idKey(id)));
    const details = await this.#inspect(ids);
    if (details.length === 0) return library;
    const others = new Set(details.flatMap(({ subtaskIds = [] }) => subtaskIds)).difference(ids);
    return library.with([...details, ...await this.#inspect(others)]);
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

  async #inspect(ids: Set<string>): Promise<Details[]> {
    if (ids.size === 0) return [];
    const soon = AbortSignal.timeout(Math.floor(this.call.msUntilStopping() * SHARE_FOR_INSPECTING));
    const call = { ...this.call, expired: AbortSignal.any([this.call.expired, soon]) };
    try {
      return (await this.app.kit.inspect({ ids: [...ids] }, call)).reminders;
    } catch (error) {
      if (error instanceof ToolError) return [];
      throw error;
    }
  }
}

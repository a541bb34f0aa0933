import type { Call } from "../../common/call.ts";
import type { ToolError } from "../../common/errors.ts";
import type { RemindersApp } from "../app/app.ts";
import type { FetchScope } from "../app/protocol.ts";
import { idKey, inList, type List, type ListExtras, type Reminder } from "../model.ts";
import { visibleSmartLists } from "../smart/rules.ts";
import type { SmartList } from "../store/smart_lists.ts";
import type { StoredExtras } from "../store/rows.ts";
import type { Stores } from "../store/stores.ts";
import type { HiddenLists } from "./hiding.ts";
import { Library } from "./library.ts";
import type { PendingWrites } from "./pending.ts";

/** By id, whether ReminderKit found a daily rule to be hourly, and for which version of the reminder. */
export type HourlyAnswers = Map<string, { modifiedAt?: number; hourly?: boolean }>;

/** The one way by which a call sees lists and reminders: from EventKit, with what the database adds, less what is hidden. */
export class LibrarySource {
  constructor(
    readonly call: Call,
    private readonly app: RemindersApp,
    private readonly stores: Stores,
    private readonly pending: PendingWrites,
    private readonly hourly: HourlyAnswers,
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

  /** Only after another read, which tells what is hidden. `problem` says why none can be known. */
  async smartLists(): Promise<{ smartLists: SmartList[]; problem?: ToolError }> {
    const { smartLists, problem, isEmpty } = await this.stores.view();
    return { smartLists: visibleSmartLists(smartLists, this.hidden), problem: isEmpty ? problem : undefined };
  }

  /** The path of a picture of a reminder that this source gave. */
  pictureFile({ id }: Reminder, pictureId: string): Promise<string> {
    return this.stores.pictureFile(idKey(id), pictureId);
  }

  /** By `idKey`, the places in these lists' manual orders, as far as ReminderKit tells them. It does not lag. */
  async positions(listIds: string[]): Promise<Map<string, number>> {
    const told = await this.app.kit.inspectIfPossible({ listIds, withOrder: true }, this.call);
    return new Map(told?.lists.flatMap(({ order = [] }) => order.map((id, at) => [id, at] as const)));
  }

  /** All lists, and the reminders in `scope`. */
  async fetch(scope: FetchScope = {}): Promise<Library> {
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
    const library = new Library(lists, [...reminders.values()], store, this.pending);
    await this.#findHourly(library);
    return library;
  }

  /** The library with what ReminderKit, which does not lag, tells of these reminders and lists. As it is, if that fails. */
  async inspect(library: Library, ids: readonly string[], listIds: string[] = []): Promise<Library> {
    const wanted = { ids: [...new Set(ids.map(idKey))].filter((id) => !library.detailsOf(id)), listIds };
    const inspection = await this.app.kit.inspectIfPossible(wanted, this.call);
    return inspection ? library.with(inspection) : library;
  }

  /** Starts no process where the database is up to date, and tells whether their lists are shared: an undo will ask. */
  inspectOutdated(library: Library, reminders: readonly Reminder[]): Promise<Library> {
    const listIds = [...new Set(reminders.map(({ listId }) => listId))];
    return this.inspect(
      library,
      reminders.filter((one) => !library.isCurrent(one)).map(({ id }) => id),
      listIds.filter((id) => library.list(id)?.shared === undefined),
    );
  }

  /** With their subtasks, as far as the library holds them. */
  async inspectFamilies(library: Library, reminders: readonly Reminder[]): Promise<Library> {
    const told = await this.inspect(
      library,
      [...reminders, ...library.subtasksOf(reminders)].map(({ id }) => id),
    );
    return this.inspect(told, reminders.flatMap(({ id }) => told.detailsOf(id)?.subtaskIds ?? []));
  }

  /** The same reminders with their flags as the script reads them, for when the database cannot tell. */
  async withScriptedFlags(reminders: Reminder[]): Promise<Reminder[]> {
    const flags = await this.app.flags.readAll(this.call);
    return reminders.map((one) => ({ ...one, extras: { ...one.extras, flagged: flags.get(idKey(one.id)) } }));
  }

  /** EventKit reads an hourly rule as daily, so ReminderKit is asked wherever the database cannot tell. */
  async #findHourly(library: Library): Promise<void> {
    const unsure = library.reminders.filter((one) =>
      one.rule?.frequency === "daily" && (one.extras.hourly === undefined || !library.isCurrent(one))
    );
    const unasked = unsure.filter(({ id, modifiedAt = 0 }) => this.hourly.get(id)?.modifiedAt !== modifiedAt);
    const told = await this.inspect(library, unasked.map(({ id }) => id));
    for (const { id, modifiedAt = 0 } of unasked) {
      this.hourly.set(id, { modifiedAt, hourly: told.detailsOf(id)?.hourly });
    }
    for (const one of unsure) {
      one.extras = { ...one.extras, hourly: this.hourly.get(one.id)?.hourly ?? one.extras.hourly };
    }
  }

  /** The database may not have seen a reminder leave a hidden list, and its section and parent there. */
  #withoutHidden(row: StoredExtras | undefined): StoredExtras | undefined {
    return row?.listKey && this.hidden.hasId(row.listKey) ? undefined : row;
  }
}

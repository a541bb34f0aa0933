import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { changedSince } from "../../history/obstacles.ts";
import type { Details, Inspection } from "../app/kit_protocol.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import type { ReminderItem, Stamp } from "../library/recorded.ts";
import { idKey, type List, type Reminder } from "../model.ts";
import { deletedSince } from "./look.ts";
import { stampOf } from "./state.ts";

/** What the app shows now. It asks ReminderKit, since the database can lag behind what the user did last. */
export class Current {
  readonly library: Library;
  readonly #reminders: Map<string, Reminder>;
  readonly #details: Map<string, Details>;
  readonly #subtasks: Map<unknown, Reminder[]>;
  #unsure?: Reminder[];

  static async read(
    { source, app, call }: WriteContext,
    records: ItemRecords,
    items: ReminderItem[],
  ): Promise<Current> {
    const ids = new Set(items.flatMap(({ id, was }) => [idKey(id), ...was?.parentId ? [was.parentId] : []]));
    const listIds = new Set(items.map(({ list, was }) => was?.listId ?? list));
    const inspection = await app.kit.inspectIfPossible({ ids: [...ids], listIds: [...listIds] }, call);
    return new Current(await source.fetch(), inspection, records);
  }

  private constructor(
    private readonly stored: Library,
    private readonly inspection: Inspection | undefined,
    private readonly records: ItemRecords,
  ) {
    this.library = stored.with(inspection?.reminders ?? []);
    this.#reminders = new Map(this.library.reminders.map((one) => [idKey(one.id), one]));
    this.#details = new Map(inspection?.reminders.map((one) => [one.id, one]));
    this.#subtasks = Map.groupBy(this.library.reminders, ({ extras }) => extras.parentId);
  }

  reminder(id: string): Reminder | undefined {
    return this.#reminders.get(idKey(id));
  }

  list(id: string): List | undefined {
    return this.stored.lists.find((list) => list.id === id);
  }

  /** Nothing if ReminderKit does not tell. */
  sectionsOf(listId: string): string[] | undefined {
    return this.inspection?.lists.find(({ id }) => id === idKey(listId))?.sections;
  }

  /** By `idKey`. Where that cannot be told, also every reminder that may have become one since `since`. */
  subtaskIdsOf({ id, listId }: Reminder, since = 0): string[] {
    const told = this.#details.get(idKey(id))?.subtaskIds;
    if (told) return told;
    const kind = this.list(listId)?.accountKind;
    this.#unsure ??= this.stored.reminders.filter((one) =>
      !this.stored.isCurrent(one) && this.records.get(one.id)?.at(-1)?.modifiedAt !== one.modifiedAt
    );
    const possible = kind === "local" || kind === "exchange"
      ? []
      : this.#unsure.filter((one) =>
        one.listId === listId && one.id !== id && (one.modifiedAt ?? 0) >= since
      );
    return [...this.#subtasks.get(idKey(id)) ?? [], ...possible].map((one) => idKey(one.id));
  }

  /** The reminder, if it is as the change left it. Its content decides, since every undo changes its date. */
  asLeft(item: ReminderItem, left: Stamp): Reminder | ToolError {
    const reminder = this.reminder(item.id);
    if (!reminder) return deletedSince("reminder");
    if (reminder.listId !== item.list) return changedSince("The reminder", "has been moved");
    const isInspected = this.#details.has(idKey(item.id));
    const now = stampOf(
      isInspected || this.stored.isCurrent(reminder) ? reminder : { ...reminder, extras: {} },
    );
    const canCompare = (part: keyof Stamp): boolean => left[part] !== undefined && now[part] !== undefined;
    const parts = ["fields", "flagged", "parentId", "tags", "links", "section"] as const;
    const isCertain = isInspected && parts.every((part) => part === "section" || canCompare(part));
    const isEdited = parts.some((part) => canCompare(part) && left[part] !== now[part]) ||
      (!isCertain && !this.#isUntouched(item, reminder));
    return isEdited ? changedSince("The reminder", "has been edited") : reminder;
  }

  /** Whether recorded changes and undos account for each modification date since the item's. */
  #isUntouched({ id, modifiedAt }: ReminderItem, reminder: Reminder): boolean {
    const dates = new Set<unknown>([modifiedAt]);
    for (const later of this.records.get(id) ?? []) {
      if (dates.has(later.modifiedBefore)) dates.add(later.modifiedAt);
    }
    return dates.has(reminder.modifiedAt);
  }
}

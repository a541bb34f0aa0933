import { counted, ToolError } from "../../common/errors.ts";
import type { List } from "../app/protocol.ts";
import { accountKey, idKey, type Reminder } from "../model.ts";
import type { Reading } from "../reading.ts";

/**
 * Between accounts, and within CalDAV or Exchange, EventKit moves a reminder by copying it. The copy lacks
 * what EventKit does not know, and the original is deleted with its subtasks.
 */
export function movesByCopy({ listId }: Reminder, target: List, lists: List[]): boolean {
  const source = lists.find(({ id }) => id === listId);
  if (!source || source.id === target.id) return false;
  return accountKey(source) !== accountKey(target) || source.accountKind === "caldav" ||
    source.accountKind === "exchange";
}

/** Tells why a copy would not be whole. The reading must hold all of the reminder's list. */
export class CopyCheck {
  readonly #subtasks: Map<unknown, Reminder[]>;
  /** By list: the reminders that may be subtasks without the database showing it. */
  readonly #uncertain: Map<string, Reminder[]>;

  constructor(private readonly reading: Reading, private readonly target: List) {
    this.#subtasks = Map.groupBy(reading.reminders, ({ extras }) => extras.parentId);
    this.#uncertain = Map.groupBy(
      reading.reminders.filter((one) => !reading.isCurrent(one)),
      (one) => one.listId,
    );
  }

  /** `flagIsGiven` means that the caller sets the flag afterwards. */
  loss(reminder: Reminder, flagIsGiven = false): ToolError | undefined {
    const source = this.reading.lists.find(({ id }) => id === reminder.listId);
    const staysInAccount = source !== undefined && accountKey(source) === accountKey(this.target);
    // A "caldav" account that has flags or tags is a renamed iCloud, which moves them along.
    const lost = staysInAccount && source.accountKind === "caldav" ? [] : extrasOf(reminder, flagIsGiven);
    const subtasks = this.#subtasks.get(idKey(reminder.id))?.length;
    if (subtasks) lost.unshift(counted(subtasks, "subtask"));
    if (lost.length > 0) {
      const wayOut = lost.join() === "flag" ? ", or give flagged along with list in reminders_update" : "";
      return refusal(
        `without its ${lost.join(" and ")}. Nothing was changed. Drag it in Reminders instead${wayOut}.`,
      );
    }
    // Only iCloud has subtasks, and within it EventKit itself refuses to move a parent.
    const isSafe = staysInAccount || source?.accountKind === "local" || source?.accountKind === "exchange";
    return isSafe ? undefined : this.#doubt(reminder);
  }

  #doubt(reminder: Reminder): ToolError | undefined {
    const uncertain = this.#uncertain.get(reminder.listId) ?? [];
    const gap = this.reading.gap("parentId");
    // A subtask has none of its own, and nor has a reminder that is alone in its list.
    if (reminder.extras.parentId && this.reading.isCurrent(reminder)) return undefined;
    if (!uncertain.some(({ id }) => !gap || id !== reminder.id)) return undefined;
    const cause = gap?.message ?? "The Reminders database is behind the app. Try again in a moment.";
    return refusal(
      `which deletes any subtasks, and whether it has some cannot be told. Nothing was changed. ${cause} ` +
        "Or drag it in Reminders.",
    );
  }
}

/** What it has that a copy would not. */
export function extrasOf({ extras }: Reminder, flagIsGiven = false): string[] {
  return [extras.flagged && !flagIsGiven && "flag", extras.tags?.length && "tags", extras.link && "link"]
    .flatMap((name) => name || []);
}

function refusal(rest: string): ToolError {
  return new ToolError("would_lose_content", `This move makes a copy, ${rest}`);
}

import { counted, ToolError } from "../../common/errors.ts";
import type { Library } from "../library/library.ts";
import { accountKey, idKey, type List, type Reminder, userLinks } from "../model.ts";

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

/** Tells why a copy would not be whole. The library must hold all of the reminder's list. */
export class CopyCheck {
  readonly #subtasks: Map<unknown, Reminder[]>;
  /** By list: the reminders that may be subtasks without the database showing it. */
  readonly #uncertain: Map<string, Reminder[]>;

  constructor(private readonly library: Library, private readonly target: List) {
    this.#subtasks = Map.groupBy(library.reminders, ({ extras }) => extras.parentId);
    this.#uncertain = Map.groupBy(
      library.reminders.filter((one) => !library.isCurrent(one)),
      (one) => one.listId,
    );
  }

  /** `flagIsGiven` means that the caller sets the flag afterwards. */
  refusal(reminder: Reminder, flagIsGiven = false): ToolError | undefined {
    const source = this.library.lists.find(({ id }) => id === reminder.listId);
    const staysInAccount = source !== undefined && accountKey(source) === accountKey(this.target);
    // A "caldav" account that has flags or tags is a renamed iCloud, which moves them along.
    const lost = staysInAccount && source.accountKind === "caldav" ? [] : lostInCopy(reminder, flagIsGiven);
    const subtasks = this.#subtasks.get(idKey(reminder.id))?.length;
    if (subtasks) lost.unshift(counted(subtasks, "subtask"));
    if (lost.length > 0) {
      const wayOut = lost.join() === "flag" ? ", or give flagged along with list in reminders_update" : "";
      return wouldLose(
        `without its ${lost.join(" and ")}. Drag it in Reminders instead${wayOut}.`,
      );
    }
    // Only iCloud has subtasks, and within it EventKit itself refuses to move a parent.
    const isSafe = staysInAccount || source?.accountKind === "local" || source?.accountKind === "exchange";
    return isSafe ? undefined : this.#refusalIfUnsure(reminder);
  }

  #refusalIfUnsure(reminder: Reminder): ToolError | undefined {
    const uncertain = this.#uncertain.get(reminder.listId) ?? [];
    const problem = this.library.whyUnreadable("parentId");
    // A subtask has none of its own, and nor has a reminder that is alone in its list.
    if (reminder.extras.parentId && this.library.isCurrent(reminder)) return undefined;
    if (!uncertain.some(({ id }) => !problem || id !== reminder.id)) return undefined;
    const cause = problem?.message ??
      "The Reminders database has not caught up with the app yet. Try again in a moment.";
    return wouldLose(
      `which would lose any subtasks, and it is not known whether it has some. ${cause} ` +
        "Or drag it in Reminders.",
    );
  }
}

/** What it has that a copy would not. */
export function lostInCopy(reminder: Reminder, flagIsGiven = false): string[] {
  const { flagged, tags } = reminder.extras;
  return [flagged && !flagIsGiven && "flag", tags?.length && "tags", userLinks(reminder).length && "link"]
    .flatMap((name) => name || []);
}

function wouldLose(rest: string): ToolError {
  return new ToolError("would_lose_content", `This move replaces the reminder with a copy, ${rest}`);
}

import type { ToolError } from "../../common/errors.ts";
import { OUTCOME_UNKNOWN } from "../../history/history.ts";
import type { Journal } from "../../history/journal.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { type List, mayBeHourly, type Reminder } from "../model.ts";
import type { Baseline, KnownList } from "./library.ts";
import {
  differences,
  hashOf,
  type RecordedItem,
  type ReminderItem,
  stampOf,
  type State,
  stateOf,
  TEXT_FIELDS,
} from "./recorded.ts";

/** Why a change cannot be undone. The codes are stored in the history. */
export const REASONS = {
  list_deleted: "no program can bring back a deleted list.",
  namesake: "another list of its account has the old name too. Rename it in Reminders.",
  not_restorable: "its account keeps no deleted reminders, or this version of macOS cannot restore them.",
  no_reminder_kit: "that takes ReminderKit, which did not work when the change was made. Do it in Reminders.",
  repeating: "completing a repeating reminder moves its series on. Set its due_date instead.",
  copied: "the move replaced the reminder with a copy. Move the copy back instead.",
  not_known: "its flag, section or parent could not be read before the change. Run doctor to see why.",
  not_last_section: "a section can only be made again as the last of its list, which this one was not.",
  members_not_known: "it could not be read which reminders the section held. Run doctor to see why.",
  not_writable: "it had an alarm, a recurrence or a completion that only Reminders can make.",
};
export type Reason = keyof typeof REASONS | typeof OUTCOME_UNKNOWN;

/** Without `before` it was created, and without `after` deleted. A move that copies gives `after` a new id. */
export interface Change extends Partial<Baseline> {
  after?: Reminder;
  /** Only where the two versions do not show it. */
  irreversible?: Reason;
  /** Whether the section of `after` was made by this write. */
  madeSection?: boolean;
  /** The sections that its list made by itself during this write. */
  listMade?: string[];
}

export interface ListChange {
  oldList?: List;
  newList?: List;
  wasPrivate?: boolean;
  irreversible?: Reason;
}

/** Without `newName` it was deleted. */
export interface SectionChange {
  list: KnownList;
  oldName: string;
  newName?: string;
  members?: string[];
  irreversible?: Reason;
}

/** What a preview says of the undo. */
export interface Outlook {
  irreversible: boolean;
  undoEndsWithServer: boolean;
}

const LONGEST_STEP_MS = 60_000;

type Changes = readonly (Change | ListChange | SectionChange)[];

/** Turns the steps of one write into the items of its history entry. */
export class RemindersJournal {
  constructor(
    private readonly journal: Journal,
    private readonly memory: UndoMemory<State>,
    private readonly isLasting: boolean,
  ) {}

  /** Before a step. Old text is kept only for a step that is known to be made. */
  expect(changes: Changes): Promise<void> {
    const items = itemsOf(changes, () => ({ irreversible: OUTCOME_UNKNOWN }), Date.now() + LONGEST_STEP_MS);
    return this.journal.expect(items);
  }

  did(changes: Changes): Promise<void> {
    return this.journal.did(itemsOf(changes, (text) => {
      const memory = this.memory.keep(text, JSON.stringify(text).length);
      return memory ? { memory } : { irreversible: "not_kept" };
    }));
  }

  /** For a step that failed as a whole, in a write that still gives a reply. */
  failed({ code }: ToolError): Promise<void> {
    return this.journal.did(code === "outcome_unknown" ? this.journal.expected : []);
  }

  outlook(changes: Changes): Outlook {
    const items = itemsOf(changes, () => this.isLasting ? { memory: "kept" } : { irreversible: "not_kept" });
    return {
      irreversible: items.some(({ irreversible }) => irreversible),
      undoEndsWithServer: items.some((item) => item.kind === "reminder" && item.memory),
    };
  }
}

/** `keep` says what becomes of old text, which may not go to disk. */
function itemsOf(
  changes: Changes,
  keep: (text: State) => Pick<ReminderItem, "memory" | "irreversible">,
  doneBy = Date.now(),
): RecordedItem[] {
  return changes.flatMap((given): RecordedItem | [] => {
    if ("oldName" in given) {
      const { list: { id, shared }, oldName, newName, members, irreversible } = given;
      const way = irreversible ? { irreversible } : { members, ...keep({ title: oldName }) };
      return {
        kind: "section",
        id,
        section: newName && hashOf(id, newName),
        wasShared: shared || undefined,
        ...way,
      };
    }
    const change: Change & ListChange = given;
    const { before, after, oldList, newList, madeSection } = change;
    const [list, reminder] = [newList ?? oldList, after ?? before];
    if (list) {
      const { wasPrivate, irreversible } = change;
      return {
        kind: "list",
        id: list.id,
        name: newList?.name,
        nameBefore: oldList?.name,
        wasPrivate,
        irreversible,
      };
    }
    if (!reminder) return [];
    const old = before && replaced(before, after);
    const irreversible = change.irreversible ?? (old && reasonAgainst(change, before, old));
    if (old && !irreversible && Object.keys(old).length === 0) return [];
    const { plain = [], text } = Object.groupBy(
      Object.entries(old ?? {}),
      ([field, value]) => TEXT_FIELDS.includes(field) && String(value) !== "" ? "text" : "plain",
    );
    const leftItsPlace = old && ("listId" in old || "parentId" in old);
    // The database may lag behind a section, which would later look like an edit.
    const sectionMatters = !old || leftItsPlace || "section" in old;
    return {
      kind: "reminder",
      id: reminder.id,
      list: reminder.listId,
      was: old && Object.fromEntries(plain),
      left: after && { ...stampOf(after), ...!sectionMatters && { section: undefined } },
      madeSection,
      listMade: change.listMade?.map((name) => hashOf(reminder.id, name)),
      previousId: leftItsPlace ? change.previousId : undefined,
      wasShared: change.list?.shared || undefined,
      deletedBy: after ? undefined : doneBy,
      modifiedAt: after?.modifiedAt,
      modifiedBefore: before?.modifiedAt,
      ...irreversible ? { irreversible } : text && keep(Object.fromEntries(text)),
    };
  });
}

/** What the changed fields were. */
function replaced(before: Reminder, after: Reminder | undefined): State {
  const old = stateOf(before);
  // Recently Deleted keeps the rest.
  if (!after) return { parentId: old.parentId, section: old.section };
  const was = differences(old, stateOf(after));
  // A section of the same name in another list is another section.
  if (was.listId && old.section) was.section = old.section;
  // An hourly rule and a daily one look the same.
  if (before.extras.hourly && !after.extras.hourly) was.rule = old.rule;
  const [{ tags, ...rest }, now] = [was, after.extras.tags ?? []];
  if (!tags?.every((tag) => now.includes(tag))) return was;
  return { ...rest, addedTags: now.filter((tag) => !tags.includes(tag)).map((tag) => hashOf(after.id, tag)) };
}

function reasonAgainst({ after, list }: Change, before: Reminder, was: State): Reason | undefined {
  const can = list?.can;
  if (!after && !can?.restore) return can ? "not_restorable" : "no_reminder_kit";
  if (after && after.id !== before.id) return "copied";
  if (Object.values(was).some((value) => value === undefined)) return "not_known";
  // Only ReminderKit can put a reminder back in its place.
  if (!can && (was.listId || was.parentId || was.section)) return "no_reminder_kit";
  const isBeyondEventKit = was.places?.some(({ place }) => place?.latitude === undefined) ||
    (was.rule && (was.rule.frequency === "other" || before.hasRicherRule || mayBeHourly(before))) ||
    (was.due && after?.due === undefined && !was.earlyReminders && before.extras.earlyReminders?.length) ||
    (was.earlyReminders?.length && before.due === undefined) ||
    (was.completed && before.completedAt === undefined);
  return isBeyondEventKit ? "not_writable" : undefined;
}

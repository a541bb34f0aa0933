// A change to one reminder: what is planned, how far it has come, and how it should end.
import type { ToolError } from "../../common/errors.ts";
import type { DetailsEdit } from "../app/kit_protocol.ts";
import type { Patch } from "../app/protocol.ts";
import type { Change, Reason } from "../library/journal.ts";
import type { Baseline, KnownList } from "../library/library.ts";
import { idKey, type List, type Reminder } from "../model.ts";
import { patched } from "./plan.ts";

/** Each part of an edit can fail alone. If the list or the fields fail, the rest is not tried. */
export type Part =
  | "list"
  | "fields"
  | "parent"
  | "flag"
  | "urgent mark"
  | "Early Reminder"
  | "tags"
  | "section"
  | "link"
  | "subtasks";

/** What to do to a reminder. Whatever is absent stays. */
export interface Plan {
  target?: KnownList;
  /** Whether the move to `target` replaces the reminder with a copy. */
  isCopy?: boolean;
  /** For EventKit. */
  patch?: Patch;
  parentId?: string | null;
  /** For ReminderKit. */
  details?: Omit<DetailsEdit, "id">;
  /** The subtasks that such a move deletes. */
  dropped?: Baseline[];
  /** Only where the two versions do not show it. */
  irreversible?: Reason;
  /** Why none of it may be done. */
  refusal?: ToolError;
}

/** A plan on its way. `after` is the reminder as the parts so far have left it. */
export interface Edit extends Baseline, Plan {
  after: Reminder;
  isSaved: boolean;
  /** Whether the last save went past EventKit, and so did not tell the new modification date. */
  lacksDate?: boolean;
  madeSection?: boolean;
  listMade?: string[];
  failures: Map<Part, ToolError>;
}

export function editOf(baseline: Baseline, plan: Plan): Edit {
  const failures = new Map<Part, ToolError>(plan.refusal && [["list", plan.refusal]]);
  return { ...baseline, ...plan, after: baseline.before, isSaved: false, failures };
}

/** The error that stopped the edit, or the first one if nothing was saved. The others are only warnings. */
export function failureOf({ failures, isSaved }: Edit): ToolError | undefined {
  return failures.get("list") ?? failures.get("fields") ??
    (isSaved ? undefined : failures.values().next().value);
}

export function isUnknown({ failures }: Edit): boolean {
  return failures.values().some(({ code }) => code === "outcome_unknown");
}

/** The changes that the edits will make if all goes well. */
export function foreseen(edits: Edit[]): Change[] {
  const moving = movingById(edits);
  return edits.filter(({ refusal }) => !refusal).map((edit) => {
    const { before, target, patch = {}, parentId, details = {} } = edit;
    const { flagged, urgent, earlyReminders, section, addTags, removeTags = [], link } = details;
    const moved = target ? arrived(before, target, moving.has(before.extras.parentId)) : before;
    const lacks = (tags: string[]) => (tag: string) =>
      !tags.some((own) => own.toLowerCase() === tag.toLowerCase());
    const old = moved.extras.tags;
    const extras = {
      ...moved.extras,
      ...parentId !== undefined && { parentId },
      // Whatever sets a flag tells what it was.
      ...flagged !== undefined && moved.extras.flagged !== undefined && { flagged },
      ...urgent !== undefined && { urgent },
      ...earlyReminders && { earlyReminders },
      ...section !== undefined && { section: section || null },
      ...(addTags || removeTags.length > 0) &&
        { tags: [...old?.filter(lacks(removeTags)) ?? [], ...addTags?.filter(lacks(old ?? [])) ?? []] },
      ...link !== undefined && { links: link ? [link] : [] },
    };
    const irreversible = edit.isCopy ? "copied" : edit.irreversible;
    return { ...edit, after: patched({ ...moved, extras }, patch), irreversible };
  });
}

export function movingById(edits: Edit[]): Map<unknown, Edit> {
  return new Map(edits.filter(({ target }) => target).map((edit) => [idKey(edit.before.id), edit]));
}

/** A section stays behind, and so does a parent that does not move too. */
export function arrived(reminder: Reminder, { id, name }: List, withParent: boolean): Reminder {
  const parentId = withParent ? reminder.extras.parentId : null;
  return { ...reminder, listId: id, listName: name, extras: { ...reminder.extras, parentId, section: null } };
}

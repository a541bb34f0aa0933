import { OUTCOME_UNKNOWN, unknownItems } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import type { WriteContext } from "../context.ts";
import { withDetails } from "../library/details.ts";
import { type ListItem, type ReminderItem, type State, TEXT_FIELDS } from "../library/recorded.ts";
import { idKey, type Reminder } from "../model.ts";
import type { Change, Reason, ReminderChange, Written } from "../written.ts";
import { differences, hashOf, stampOf, stateOf } from "./state.ts";

/** One item for each reminder and list that a write changed. */
export async function itemsOf(
  context: WriteContext,
  changes: Change[],
  memory: UndoMemory<State>,
): Promise<(ReminderItem | ListItem)[]> {
  // The database may lack a flag or section from before the write, which would later look like an edit.
  const ids = changes.flatMap((change) =>
    change.kind === "reminder" && change.before && change.after && !change.isInspected && !change.irreversible
      ? [change.after.id]
      : []
  );
  const inspection = await context.app.kit.inspectIfPossible({ ids }, context.call);
  const details = new Map(inspection?.reminders.map((one) => [one.id, one]));
  return changes.flatMap((change): ReminderItem | ListItem | [] => {
    if (change.kind === "list") return listItem(change);
    const { before, after, isInspected } = change;
    const reminder = after ?? before;
    if (!reminder) return [];
    const { was, text, irreversible } = wayBack(context, change);
    if (was && !irreversible && !text && Object.keys(was).length === 0) return [];
    const key = text && !irreversible ? memory.keep(text, JSON.stringify(text).length) : undefined;
    const told = details.get(idKey(reminder.id));
    const left = after && before && !isInspected ? withDetails(withOwnExtras(before, after), told) : after;
    return {
      kind: "reminder",
      id: reminder.id,
      list: reminder.listId,
      was,
      memory: key,
      left: left && stampOf(left),
      madeSection: change.madeSection,
      modifiedAt: after?.modifiedAt,
      modifiedBefore: before?.modifiedAt,
      irreversible: irreversible ?? (text && !key ? "not_kept" : undefined),
    };
  });
}

/** What a write did, or may have done. */
export function changesOf(written: Written): Change[] {
  if (written.kind !== "bulk") return written.changes;
  const ids = new Set(unknownItems(written.steps).map(({ id }) => id));
  const unknown = written.matches.filter(({ id }) => ids.has(id))
    .map((one): Change => ({ kind: "reminder", before: one, after: one, irreversible: OUTCOME_UNKNOWN }));
  return [...written.changes.filter(({ before }) => !before || !ids.has(before.id)), ...unknown];
}

/** Whether this is the preview of a write that could not be undone. */
export function isIrreversiblePreview(context: WriteContext, written: Written, isLasting: boolean): boolean {
  if (written.kind !== "bulk" || written.steps) return false;
  return (written.foreseen ?? []).some((change) => {
    if (change.kind === "list") return change.irreversible;
    const { text, irreversible } = wayBack(context, change);
    return irreversible || (text && !isLasting);
  });
}

/** What the changed fields were: `was` may go to disk, and `text` may not. */
function wayBack(
  context: WriteContext,
  change: ReminderChange,
): { was?: State; text?: State; irreversible?: Reason } {
  const { before, after } = change;
  if (!before) return { irreversible: change.irreversible };
  const old = stateOf(before);
  // Recently Deleted keeps the rest.
  const all = after ? replaced(old, after) : { parentId: old.parentId, section: old.section };
  const { plain = [], text } = Object.groupBy(
    Object.entries(all),
    ([field, value]) => TEXT_FIELDS.includes(field) && String(value) !== "" ? "text" : "plain",
  );
  return {
    was: Object.fromEntries(plain),
    text: text && Object.fromEntries(text),
    irreversible: change.irreversible ?? reasonAgainst(context, change, before, all),
  };
}

function replaced(old: State, after: Reminder): State {
  const was = differences(old, stateOf(after));
  // A section of the same name in another list is another section.
  if (was.listId && old.section) was.section = old.section;
  const [{ tags, ...rest }, now] = [was, after.extras.tags ?? []];
  if (!tags?.every((tag) => now.includes(tag))) return was;
  return { ...rest, addedTags: now.filter((tag) => !tags.includes(tag)).map((tag) => hashOf(after.id, tag)) };
}

function reasonAgainst(
  { abilities }: WriteContext,
  { after, isInspected }: ReminderChange,
  before: Reminder,
  was: State,
): Reason | undefined {
  const can = abilities.get(idKey(before.listId));
  if (!after && !can?.restore) return can ? "not_restorable" : "no_reminder_kit";
  if (!isInspected && ((was.parentId && !can?.subtasks) || (was.section && !can?.sections))) {
    return "no_reminder_kit";
  }
  if (!after) return undefined;
  if (after.id !== before.id) return "copied";
  const entersSection = after.extras.section && !was.listId;
  // Some systems never tell a section, and a move need not wait for what they do not have.
  const needed = Object.entries(was).filter(([field]) => field !== "section" || entersSection);
  if (needed.some(([, value]) => value === undefined)) return "not_known";
  const hasOddPlace = was.places?.some(({ place }) => place?.latitude === undefined);
  return hasOddPlace || was.rule?.frequency === "other" ? "not_writable" : undefined;
}

/** Only the extras that the write itself set, as the others may be out of date. */
function withOwnExtras(before: Reminder, after: Reminder): Reminder {
  const changed = differences(stateOf(before), stateOf(after));
  const own = Object.entries(after.extras).filter(([field]) => field in changed);
  return { ...after, extras: Object.fromEntries(own) };
}

function listItem({ before, after, irreversible }: Extract<Change, { kind: "list" }>): ListItem | [] {
  const id = (after ?? before)?.id;
  return id ? { kind: "list", id, name: after?.name, nameBefore: before?.name, irreversible } : [];
}

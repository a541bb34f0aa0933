import { OUTCOME_UNKNOWN, unknownItems } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import type { WriteContext } from "../context.ts";
import { extrasOf } from "../library/details.ts";
import { type ListItem, type ReminderItem, type State, TEXT_FIELDS } from "../library/recorded.ts";
import { type Extras, idKey, type Reminder } from "../model.ts";
import type { Change, Reason, ReminderChange, Updated, Written } from "../written.ts";
import { differences, hashOf, stampOf, stateOf } from "./state.ts";

/** One item for each reminder and list that a write changed. */
export async function itemsOf(
  context: WriteContext,
  changes: Change[],
  memory: UndoMemory<State>,
): Promise<(ReminderItem | ListItem)[]> {
  const told = await extrasAfter(
    context,
    changes.flatMap((change) => {
      if (change.kind === "list" || change.isInspected || change.irreversible) return [];
      const { before, after } = change;
      return before && after ? [{ before, after }] : [];
    }),
  );
  return changes.flatMap((change): ReminderItem | ListItem | [] => {
    if (change.kind === "list") return listItem(change);
    const { before, after, isInspected } = change;
    const reminder = after ?? before;
    if (!reminder) return [];
    const { was, text, irreversible } = wayBack(context, change);
    if (was && !irreversible && !text && Object.keys(was).length === 0) return [];
    const key = text && !irreversible ? memory.keep(text, JSON.stringify(text).length) : undefined;
    const left = after && before && !isInspected
      ? { ...after, extras: { ...told.get(idKey(after.id)), ...ownExtras(before, after) } }
      : after;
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

/**
 * By `idKey`. A flag or section from before the write that the database lacks would later look like an edit, so
 * ReminderKit is asked. That takes a process, which an ordinary write is spared where the database is up to date.
 */
async function extrasAfter(
  { source, app, call }: WriteContext,
  updated: Updated[],
): Promise<Map<string, Extras>> {
  if (updated.length === 0) return new Map();
  const library = await source.fetch({ ids: updated.map(({ after }) => after.id) }).catch(() => undefined);
  const isPlain = ({ before, after }: Updated) => before.listId === after.listId && library?.isStored(before);
  const { stored = [], unsure = [] } = Object.groupBy(updated, (one) => isPlain(one) ? "stored" : "unsure");
  const inspection = await app.kit.inspectIfPossible({ ids: unsure.map(({ after }) => after.id) }, call);
  const extras = new Map(inspection?.reminders.map((one) => [one.id, extrasOf(one, { extras: {} })]));
  for (const one of library?.versionsOf(stored.map(({ after }) => after)) ?? []) {
    extras.set(idKey(one.id), { ...one.extras, section: undefined });
  }
  return extras;
}

/** Only the extras that the write itself set, as the others may be out of date. */
function ownExtras(before: Reminder, after: Reminder): Extras {
  const changed = differences(stateOf(before), stateOf(after));
  const own = Object.entries(after.extras).filter(([field]) => field in changed);
  return Object.fromEntries(own);
}

function listItem({ before, after, irreversible }: Extract<Change, { kind: "list" }>): ListItem | [] {
  const id = (after ?? before)?.id;
  return id ? { kind: "list", id, name: after?.name, nameBefore: before?.name, irreversible } : [];
}

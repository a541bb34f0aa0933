import { asToolError, ToolError } from "../../common/errors.ts";
import type { Present } from "../../history/app.ts";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { changedSince, recordedObstacle } from "../../history/obstacles.ts";
import { REASONS } from "../library/journal.ts";
import { differences, listIdsOf, parseItem, type State, stateOf } from "../library/recorded.ts";
import type { LibrarySource } from "../library/source.ts";
import { idKey } from "../model.ts";

/** How recorded items stand now. */
export async function presentIn(
  source: LibrarySource,
  records: ItemRecords,
  memory: UndoMemory<State>,
): Promise<Present> {
  const isHidden = await hiddenItems(source, records);
  const library = await source.fetch().catch(asToolError);
  if (library instanceof ToolError) {
    const warnings = [`The names of reminders are not shown. ${library.message}`];
    return { isHidden, nameOf: () => undefined, obstacle: (item) => obstacleTo(item, memory), warnings };
  }
  const nameOf = (id: string) => library.get(id)?.title ?? library.list(id)?.name;
  return {
    isHidden,
    nameOf(raw) {
      const item = parseItem(raw);
      return nameOf(raw.id) ?? (item?.kind === "list" ? item.name ?? item.nameBefore : undefined);
    },
    tookEffect(raw) {
      const [item, reminder] = [parseItem(raw), library.get(raw.id)];
      if (item?.kind === "list") return nameOf(raw.id) === item.name;
      if (item?.kind === "section") return true;
      if (!item?.left || !reminder) return !reminder;
      return reminder.modifiedAt !== item.modifiedBefore ||
        Object.keys(differences(item.was ?? {}, stateOf(reminder))).length > 0;
    },
    obstacle(raw) {
      const item = parseItem(raw);
      const isGone = item && (item.kind !== "reminder" || item.left) && nameOf(item.id) === undefined;
      const isHomeless = item?.kind === "reminder" && !library.list(item.was?.listId ?? item.list);
      return obstacleTo(raw, memory) ??
        (isGone
          ? deletedSince(item.kind === "reminder" ? "reminder" : "list")
          : isHomeless
          ? listIsGone()
          : undefined);
    },
    warnings: [],
  };
}

/** What stands against an undo, whatever has become of the item since. */
export function obstacleTo(raw: Item, memory: UndoMemory<State>): ToolError | undefined {
  return recordedObstacle(raw, parseItem(raw) !== undefined, REASONS, memory);
}

export function listIsGone(): ToolError {
  return new ToolError("conflict", "The list that the reminder was in has been deleted since.");
}

export function deletedSince(noun: string): ToolError {
  return changedSince(`The ${noun}`, "has been deleted or moved");
}

/** Tells the records in history that are of a hidden list, or of a reminder that was in one or has gone to one since. */
export async function hiddenItems(
  source: LibrarySource,
  records: ItemRecords,
): Promise<(item: Item) => boolean> {
  const { hidden } = source;
  if (!hidden.isOn) return () => false;
  const [lists, ids] = await Promise.all([source.lists(), source.ids()]);
  const lastOf = (id: string) => records.get(id)?.map(parseItem).findLast(Boolean);
  const fits = (...names: (string | undefined)[]): boolean =>
    names.some((name) => name && hidden.wouldHide({ name }));
  const isHiddenList = (id: string): boolean => {
    if (lists.some((list) => list.id === id)) return false;
    // One that the user has deleted may have had any name by then.
    const last = lastOf(id);
    return hidden.hasId(id) || last?.kind !== "list" || last.name !== undefined || fits(last.nameBefore);
  };
  return (raw) => {
    const item = parseItem(raw);
    const isThere = ids.visible.has(idKey(raw.id));
    if (!item) return !isThere;
    if (item.kind === "list") return isHiddenList(item.id) || fits(item.name, item.nameBefore);
    if (item.kind === "section") return isHiddenList(item.id);
    const last = isThere ? item : lastOf(item.id) ?? item;
    return ids.hidden.has(idKey(item.id)) || [item, last].flatMap(listIdsOf).some(isHiddenList);
  };
}

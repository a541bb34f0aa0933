import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import { idKey } from "../model.ts";
import { listIdsOf, parseItem } from "./recorded.ts";
import type { LibrarySource } from "./source.ts";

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
    const last = isThere ? item : lastOf(item.id) ?? item;
    return ids.hidden.has(idKey(item.id)) || [item, last].flatMap(listIdsOf).some(isHiddenList);
  };
}

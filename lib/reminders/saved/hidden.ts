import { ToolError } from "../../common/errors.ts";
import { namedAlike } from "../../common/names.ts";
import { isRecord } from "../../common/replies.ts";
import { findList, isListName } from "../library/lookup.ts";
import type { LibrarySource } from "../library/source.ts";
import { idKey, isNone } from "../model.ts";
import { isSameField } from "./file.ts";

/** Which templates or views --exclude-list hides. Entries are judged as stored, so that a damaged one counts too. */
export interface HiddenEntries {
  has(stored: unknown): boolean;
  /** Refuses what names an unknown list or reminder, since a hidden one must not be told from those. */
  requireKnown(stored: unknown): void;
}

/** Nothing if no list is excluded. */
export async function hiddenEntries(
  source: LibrarySource,
  noun: "template" | "view",
): Promise<HiddenEntries | undefined> {
  const { hidden } = source;
  if (!hidden.isOn) return undefined;
  const [lists, ids] = await Promise.all([source.lists(), noun === "view" ? source.ids() : undefined]);
  const smartLists = noun === "view" ? (await source.smartLists()).smartLists : [];
  const reminders = noun === "template" ? (await source.fetch()).reminders : [];
  const listField = noun === "view" ? "list" : "listName";
  const textsIn = (stored: unknown, field: string): string[] =>
    Object.entries(isRecord(stored) ? stored : {}).flatMap(([name, value]) =>
      isSameField(name, field) ? value : []
    )
      .filter((value) => typeof value === "string");
  const idsIn = (stored: unknown): string[] => ids ? textsIn(stored, "ids").map(idKey) : [];
  const isVisible = (id: string): boolean => ids?.visible.has(id) ?? false;
  const isSmart = (name: string): boolean =>
    namedAlike(smartLists, name, (list) => [list.name, list.id]).length > 0;
  const unknownParents = (stored: unknown): string[] =>
    (noun === "template" ? textsIn(stored, "parent") : []).filter((name) =>
      name.trim() && !isNone(name) && !reminders.some(({ id }) => idKey(id) === idKey(name)) &&
      namedAlike(reminders, name, ({ title }) => [title]).length === 0
    );
  // It may be what a hidden list was called before this server started.
  const isUnknown = (name: string): boolean =>
    name.trim() !== "" && !isListName(lists, name) && !isSmart(name);
  return {
    has(stored) {
      const held = idsIn(stored);
      // Nothing tells which list a deleted reminder was in.
      const isOrphaned = held.length > 0 && !held.some(isVisible);
      return isOrphaned || unknownParents(stored).length > 0 || held.some((id) => ids?.hidden.has(id)) ||
        textsIn(stored, listField).some((name) => hidden.mayMean(name) || isUnknown(name));
    },
    requireKnown(stored) {
      for (const name of textsIn(stored, listField)) {
        if (!isSmart(name)) findList(lists, name);
        if (hidden.mayMean(name)) throw hidden.refusal("A list of that name is", "Give this one's id.");
      }
      const [parent] = unknownParents(stored);
      if (parent) {
        throw new ToolError("not_found", `No reminder has the name or id "${parent}". Give another parent.`);
      }
      const unknown = idsIn(stored).find((id) => !isVisible(id));
      if (unknown) {
        throw new ToolError("not_found", `No reminder has the id "${unknown}". Take it out of ids.`);
      }
    },
  };
}

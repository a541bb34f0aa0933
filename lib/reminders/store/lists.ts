import * as z from "zod";
import { asText, type Row, type Value } from "../../system/sqlite.ts";
import { idKey, type ListExtras } from "../model.ts";
import { type Tables, textOf, uuidOf } from "./tables.ts";

const MEMBERSHIPS = "ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA";
const SECTION_ORDER = "ZSECTIONIDSORDERINGASDATA";
const REMINDER_ORDER = "ZREMINDERIDSMERGEABLEORDERING_V2_JSON";
const SORTING = ["ZSHOULDCATEGORIZEGROCERYITEMS", "ZSHOULDAUTOCATEGORIZEITEMS"];

const membershipList = z.object({
  memberships: z.array(z.object({
    memberID: z.string(),
    groupID: z.string().nullish(),
    modifiedOn: z.number().nullish(),
    isObsolete: z.boolean().nullish(),
  })),
});

interface StoredList {
  key?: string;
  extras: ListExtras;
  /** Section names by the reminder's `idKey`. It can still name reminders that have left the list. */
  sectionOf: Map<string, string | undefined>;
  /** The manual order, by `idKey`. */
  order: string[];
}

/** By the list's Z_PK. */
export function readLists(tables: Tables): Map<Value, StoredList> | undefined {
  // macOS 13 has no sections, and keeps its lists in another table.
  if (!tables.exists("ZREMCDBASESECTION")) return new Map();
  const sections = tables.select("ZREMCDBASESECTION", ["ZDISPLAYNAME", "ZLIST"], ["ID"]);
  const optional = [
    "ID",
    "ZNAME",
    "ZPARENTLIST",
    "ZSHARINGSTATUS",
    SECTION_ORDER,
    REMINDER_ORDER,
    ...SORTING,
  ];
  const lists = tables.select("ZREMCDBASELIST", ["Z_PK", MEMBERSHIPS], optional);
  if (!sections || !lists || !tables.has("ZREMCDREMINDER", "ZLIST")) return undefined;
  const byList = Map.groupBy(sections, (row) => row.ZLIST);
  const names = new Map(lists.map((list) => [list.Z_PK, asText(list.ZNAME)]));
  const stored = (list: Row): StoredList => {
    const own = byList.get(list.Z_PK) ?? [];
    return {
      key: uuidOf(list.ID),
      extras: {
        group: names.get(list.ZPARENTLIST),
        sections: namesInOrder(own, idsIn(list[SECTION_ORDER])),
        shared: Boolean(list.ZSHARINGSTATUS),
        sortsItself: SORTING.some((column) => list[column]),
      },
      sectionOf: sectionsIn(list, own),
      order: idsIn(list[REMINDER_ORDER]),
    };
  };
  try {
    return new Map(lists.map((list) => [list.Z_PK, stored(list)]));
  } catch {
    tables.missing.push(`${MEMBERSHIPS} in a known form`);
    return undefined;
  }
}

/** An ordering is JSON that holds ids, in a shape that differs between orderings. */
function idsIn(ordering: Value): string[] {
  return textOf(ordering).toUpperCase().match(/[\dA-F-]{36}/g) ?? [];
}

/** Those that the ordering leaves out come last. */
function namesInOrder(sections: Row[], order: string[]): string[] {
  const place = (row: Row): number => order.indexOf(uuidOf(row.ID) ?? "") + 1 || Number.MAX_SAFE_INTEGER;
  return sections.toSorted((a, b) => place(a) - place(b)).flatMap((row) => asText(row.ZDISPLAYNAME) ?? []);
}

/** Where a reminder has several memberships, the newest counts, even if it names no section. */
function sectionsIn(list: Row, sections: Row[]): Map<string, string | undefined> {
  const names = new Map(sections.map((row) => [uuidOf(row.ID), asText(row.ZDISPLAYNAME)]));
  const json = textOf(list[MEMBERSHIPS]);
  const memberships = json ? membershipList.parse(JSON.parse(json)).memberships : [];
  return new Map(
    memberships.filter(({ isObsolete }) => !isObsolete)
      .sort((a, b) => (a.modifiedOn ?? 0) - (b.modifiedOn ?? 0))
      .map(({ memberID, groupID }) => [idKey(memberID), names.get(idKey(groupID ?? ""))]),
  );
}

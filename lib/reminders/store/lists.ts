import { z } from "zod";
import { asBytes, asText, type Row, type Value } from "../../system/sqlite.ts";
import { idKey, type ListExtras } from "../model.ts";
import { identifierOf, type Tables } from "./tables.ts";

const MEMBERSHIPS = "ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA";
const ORDERING = "ZSECTIONIDSORDERINGASDATA";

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
  sectionOf: Map<string, string>;
}

/** By the list's Z_PK. */
export function readLists(tables: Tables): Map<Value, StoredList> | undefined {
  // macOS 13 has no sections, and keeps its lists in another table.
  if (!tables.exists("ZREMCDBASESECTION")) return new Map();
  const sections = tables.select("ZREMCDBASESECTION", ["ZDISPLAYNAME", "ZLIST"], ["ID"]);
  const optional = ["ID", "ZNAME", "ZPARENTLIST", "ZSHARINGSTATUS", ORDERING];
  const lists = tables.select("ZREMCDBASELIST", ["Z_PK", MEMBERSHIPS], optional);
  if (!sections || !lists || !tables.has("ZREMCDREMINDER", "ZLIST")) return undefined;
  const byId = new Map(sections.map((row) => [identifierOf(row), row]));
  const byList = Map.groupBy(sections, (row) => row.ZLIST);
  const names = new Map(lists.map((list) => [list.Z_PK, asText(list.ZNAME)]));
  const stored = (list: Row): StoredList => ({
    key: identifierOf(list),
    extras: {
      group: names.get(list.ZPARENTLIST),
      sections: namesInOrder(byList.get(list.Z_PK) ?? [], list),
      shared: Boolean(list.ZSHARINGSTATUS),
    },
    sectionOf: sectionsIn(list, byId),
  });
  try {
    return new Map(lists.map((list) => [list.Z_PK, stored(list)]));
  } catch {
    tables.missing.push(`${MEMBERSHIPS} in a known form`);
    return undefined;
  }
}

/** The list's ordering is JSON that names sections by id. Those that it leaves out come last. */
function namesInOrder(sections: Row[], list: Row): string[] {
  const ordering = new TextDecoder().decode(asBytes(list[ORDERING])).toUpperCase();
  const place = (row: Row): number => ordering.indexOf(`"${identifierOf(row)}"`) + 1 || ordering.length;
  return sections.toSorted((a, b) => place(a) - place(b)).flatMap((row) => asText(row.ZDISPLAYNAME) ?? []);
}

function sectionsIn(list: Row, sections: Map<string | undefined, Row>): Map<string, string> {
  const names = new Map<string, string>();
  const memberships = membershipsIn(asBytes(list[MEMBERSHIPS]));
  // Where a reminder has several, the newest wins.
  for (const entry of memberships.sort((a, b) => (a.modifiedOn ?? 0) - (b.modifiedOn ?? 0))) {
    const section = entry.groupID && !entry.isObsolete ? sections.get(idKey(entry.groupID)) : undefined;
    const name = section?.ZLIST === list.Z_PK ? asText(section?.ZDISPLAYNAME) : undefined;
    if (name) names.set(idKey(entry.memberID), name);
  }
  return names;
}

function membershipsIn(blob: Uint8Array | undefined): z.infer<typeof membershipList>["memberships"] {
  return blob?.length ? membershipList.parse(JSON.parse(new TextDecoder().decode(blob))).memberships : [];
}

import { asText } from "../../system/sqlite.ts";
import { type Tables, textOf, uuidOf } from "./tables.ts";

const CUSTOM = "com.apple.reminders.smartlist.custom";

/** A smart list that the user has made. EventKit knows none, and nothing stores their members. */
export interface SmartList {
  id: string;
  name: string;
  group?: string;
  /** The `idKey` of every list that its rules name, also where they are not understood. */
  listKeys: string[];
  /** JSON, or nothing if they are kept in another form, or name a group, which no reminder has as its list. */
  rules: unknown;
}

export function readSmartLists(tables: Tables): SmartList[] {
  // macOS 13 keeps its lists in another table.
  if (!tables.exists("ZREMCDBASELIST")) return [];
  const columns = ["Z_PK", "ID", "ZNAME", "ZPARENTLIST", "ZSMARTLISTTYPE", "ZFILTERDATA", "ZISGROUP"];
  const rows = tables.select("ZREMCDBASELIST", [], columns) ?? [];
  const groups = new Set(rows.filter((row) => row.ZISGROUP).map((row) => uuidOf(row.ID)));
  return rows.filter((row) => row.ZSMARTLISTTYPE === CUSTOM).flatMap((row) => {
    const [id, name, data] = [uuidOf(row.ID), asText(row.ZNAME), textOf(row.ZFILTERDATA)];
    if (!id || !name) return [];
    const listKeys = data.toUpperCase().match(/[\dA-F]{8}(?:-[\dA-F]{4}){3}-[\dA-F]{12}/g) ?? [];
    return {
      id,
      name,
      group: asText(rows.find(({ Z_PK }) => Z_PK === row.ZPARENTLIST)?.ZNAME),
      listKeys,
      rules: listKeys.some((key) => groups.has(key)) ? undefined : rulesIn(data),
    };
  });
}

function rulesIn(data: string): unknown {
  try {
    return JSON.parse(data);
  } catch {
    return undefined;
  }
}

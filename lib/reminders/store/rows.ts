import { asEpochMs } from "../../system/core_data.ts";
import { asNumber, asText, type Database, type Value } from "../../system/sqlite.ts";
import type { Extras, ListExtras } from "../model.ts";
import { readLists } from "./lists.ts";
import { identifierOf, Tables } from "./tables.ts";

export interface StoredExtras {
  extras: Extras;
  modifiedAt: number;
  /** The `idKey` of the list that the row puts it in, where that is known. */
  listKey?: string;
}

/** What one Data-*.sqlite file holds. */
export interface StoreFile {
  /** By `idKey`. */
  rows: Map<string, StoredExtras>;
  lists: Map<string | undefined, ListExtras>;
  /** Of its newest reminder. */
  modifiedAt: number;
  /** Tables and columns that were looked for and are not there. */
  missing: string[];
}

/** Scans each table once: joins on ZREMCDOBJECT have taken a minute. */
export function readStoreFile(db: Database): StoreFile {
  const tables = new Tables(db);
  const properties = ["Z_PK", "ID", "ZLASTMODIFIEDDATE", "ZFLAGGED", "ZPARENTREMINDER", "ZLIST"];
  const reminders = tables.select("ZREMCDREMINDER", [], properties);
  if (!reminders) return { rows: new Map(), lists: new Map(), modifiedAt: 0, missing: tables.missing };
  const hasFlags = tables.has("ZREMCDREMINDER", "ZFLAGGED");
  const hasParents = tables.has("ZREMCDREMINDER", "ZPARENTREMINDER");
  const ids = new Map<Value, string | undefined>(reminders.map((row) => [row.Z_PK, identifierOf(row)]));
  const tags = readTags(tables);
  const links = readLinks(tables);
  const lists = readLists(tables);

  const rows = new Map<string, StoredExtras>();
  for (const row of reminders) {
    const id = ids.get(row.Z_PK);
    if (!id) continue;
    const list = lists?.get(row.ZLIST);
    const extras: Extras = {
      flagged: hasFlags ? Boolean(row.ZFLAGGED) : undefined,
      parentId: hasParents ? ids.get(row.ZPARENTREMINDER) ?? null : undefined,
      section: lists && (list?.sectionOf.get(id) ?? null),
      tags: tags && (tags.get(row.Z_PK) ?? []),
      links: links && (links.get(row.Z_PK) ?? []),
    };
    rows.set(id, { extras, modifiedAt: asEpochMs(row.ZLASTMODIFIEDDATE) ?? 0, listKey: list?.key });
  }
  return {
    rows,
    lists: new Map(lists?.values().map(({ key, extras }) => [key, extras])),
    modifiedAt: rows.values().reduce((newest, { modifiedAt }) => Math.max(newest, modifiedAt), 0),
    missing: tables.missing,
  };
}

/** By the reminder's Z_PK. */
function readTags(tables: Tables): Map<Value, string[]> | undefined {
  const labels = tables.select("ZREMCDHASHTAGLABEL", ["Z_PK", "ZNAME"]);
  const uses = tables.select("ZREMCDOBJECT", ["ZHASHTAGLABEL", "ZREMINDER"], [], "REMCDHashtag");
  if (!labels || !uses) return undefined;
  const names = new Map<Value, string | undefined>(labels.map((row) => [row.Z_PK, asText(row.ZNAME)]));
  const tags = new Map<Value, string[]>();
  for (const use of uses) {
    const name = names.get(use.ZHASHTAGLABEL);
    const own = tags.getOrInsert(asNumber(use.ZREMINDER), []);
    if (name && !own.includes(name)) own.push(name);
  }
  return tags;
}

/** By the reminder's Z_PK. */
function readLinks(tables: Tables): Map<Value, string[]> | undefined {
  const rows = tables.select("ZREMCDOBJECT", ["ZURL", "ZREMINDER"], [], "REMCDURLAttachment");
  if (!rows) return undefined;
  const links = new Map<Value, string[]>();
  for (const row of rows) {
    const url = asText(row.ZURL);
    if (url) links.getOrInsert(asNumber(row.ZREMINDER), []).push(url);
  }
  return links;
}

import { z } from "zod";
import { asEpochMs, entityNumbers, propertySql } from "../../system/core_data.ts";
import { asBytes, asNumber, asText, type Database, type Row, type Value } from "../../system/sqlite.ts";
import { type Extras, idKey } from "../model.ts";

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
  /** Tables and columns that were looked for and are not there. */
  missing: string[];
}

/** Scans each table once: joins on ZREMCDOBJECT have taken a minute. */
export function readStoreFile(db: Database): StoreFile {
  const tables = new Tables(db);
  const properties = ["Z_PK", "ID", "ZLASTMODIFIEDDATE", "ZFLAGGED", "ZPARENTREMINDER", "ZLIST"];
  const reminders = tables.select("ZREMCDREMINDER", [], properties);
  if (!reminders) return { rows: new Map(), missing: tables.missing };
  const hasFlags = tables.has("ZREMCDREMINDER", "ZFLAGGED");
  const hasParents = tables.has("ZREMCDREMINDER", "ZPARENTREMINDER");
  const ids = new Map<Value, string | undefined>(reminders.map((row) => [row.Z_PK, identifierOf(row)]));
  const tags = readTags(tables);
  const links = readLinks(tables);
  const lists = readSections(tables);

  const rows = new Map<string, StoredExtras>();
  for (const row of reminders) {
    const id = ids.get(row.Z_PK);
    if (!id) continue;
    const list = lists?.get(row.ZLIST);
    const extras: Extras = {
      flagged: hasFlags ? Boolean(row.ZFLAGGED) : undefined,
      parentId: hasParents ? ids.get(row.ZPARENTREMINDER) ?? null : undefined,
      section: lists && (list?.sections.get(id) ?? null),
      tags: tags && (tags.get(row.Z_PK) ?? []),
      link: links.get(row.Z_PK),
    };
    rows.set(id, { extras, modifiedAt: asEpochMs(row.ZLASTMODIFIEDDATE) ?? 0, listKey: list?.key });
  }
  return { rows, missing: tables.missing };
}

/** Reads tables by the names of their properties, and notes what a release does not have. */
class Tables {
  readonly missing: string[] = [];

  constructor(private readonly db: Database) {}

  exists(table: string): boolean {
    return this.db.columnsOf(table).length > 0;
  }

  has(table: string, property: string): boolean {
    const found = propertySql(this.db.columnsOf(table), property) !== "NULL";
    const name = this.exists(table) ? `${table}.${property}` : table;
    if (!found && !this.missing.includes(name)) this.missing.push(name);
    return found;
  }

  /** The rows that are not marked as deleted, or nothing if the table or a needed property is absent. */
  select(table: string, needed: string[], optional: string[] = [], entity?: string): Row[] | undefined {
    if (!["Z_PK", ...needed].every((property) => this.has(table, property))) return undefined;
    if (entity && !this.has("Z_PRIMARYKEY", "Z_NAME")) return undefined;
    const columns = this.db.columnsOf(table);
    const wanted = [...needed, ...optional].map((name) => `${columnSql(columns, name)} AS ${name}`);
    const live = `SELECT ${wanted.join(", ")} FROM ${table} ` +
      `WHERE COALESCE(${propertySql(columns, "ZMARKEDFORDELETION")}, 0) = 0`;
    return entity
      ? this.db.all(`${live} AND Z_ENT = ?`, entityNumbers(this.db).get(entity) ?? -1)
      : this.db.all(live);
  }
}

/** `ID` is the text id or, where that is empty, the 16 bytes of the same UUID. */
function columnSql(columns: string[], name: string): string {
  if (name !== "ID") return propertySql(columns, name);
  return `COALESCE(NULLIF(${propertySql(columns, "ZCKIDENTIFIER")}, ''), ${
    propertySql(columns, "ZIDENTIFIER")
  })`;
}

function identifierOf({ ID }: Row): string | undefined {
  const text = asText(ID) ?? asBytes(ID)?.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  return text?.toUpperCase();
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
function readLinks(tables: Tables): Map<Value, string | undefined> {
  const rows = tables.select("ZREMCDOBJECT", ["ZURL", "ZREMINDER"], [], "REMCDURLAttachment") ?? [];
  return new Map(rows.map((row) => [row.ZREMINDER, asText(row.ZURL)]));
}

const MEMBERSHIPS = "ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA";

const membershipList = z.object({
  memberships: z.array(z.object({
    memberID: z.string(),
    groupID: z.string().nullish(),
    modifiedOn: z.number().nullish(),
    isObsolete: z.boolean().nullish(),
  })),
});

interface SectionedList {
  key?: string;
  /** Section names by the reminder's `idKey`. It can still name reminders that have left the list. */
  sections: Map<string, string>;
}

/** By the list's Z_PK. */
function readSections(tables: Tables): Map<Value, SectionedList> | undefined {
  // macOS 13 has no sections.
  if (!tables.exists("ZREMCDBASESECTION")) return new Map();
  const sections = tables.select("ZREMCDBASESECTION", ["ZDISPLAYNAME", "ZLIST"], ["ID"]);
  const lists = tables.select("ZREMCDBASELIST", ["Z_PK", MEMBERSHIPS], ["ID"]);
  if (!sections || !lists || !tables.has("ZREMCDREMINDER", "ZLIST")) return undefined;
  const byId = new Map(sections.map((row) => [identifierOf(row), row]));
  try {
    return new Map(
      lists.map((list) => [list.Z_PK, { key: identifierOf(list), sections: sectionsIn(list, byId) }]),
    );
  } catch {
    tables.missing.push(`${MEMBERSHIPS} in a known form`);
    return undefined;
  }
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

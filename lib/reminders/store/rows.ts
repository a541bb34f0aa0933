import * as z from "zod";
import { asEpochMs } from "../../system/core_data.ts";
import { asNumber, asText, type Database, type Row, type Value } from "../../system/sqlite.ts";
import type { Extras, ListExtras } from "../model.ts";
import { readLists } from "./lists.ts";
import { readSmartLists, type SmartList } from "./smart_lists.ts";
import { Tables, textOf, uuidOf } from "./tables.ts";

const ALERTS = "ZDUEDATEDELTAALERTSDATA";
const ALERT_TABLE = "ZREMCDDUEDATEDELTAALERT";
/** From macOS 26 on. */
const URGENT = "ZISURGENTSTATEENABLEDFORCURRENTUSER";
const UNITS = ["minutes", "hours", "days", "weeks", "months"] as const;
/** Frequencies 0 to 3 are EventKit's, from daily to yearly. */
const YEARLY = 3;

/** Shared, since most reminders have none of most things. Nothing changes extras in place. */
const NONE: never[] = [];

const alertList = z.object({
  dueDateDeltaAlerts: z.array(z.object({ dueDateDeltaUnit: z.number(), dueDateDeltaCount: z.number() })),
});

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
  smartLists: SmartList[];
  /** The SHA-512 of each picture's file, in hexadecimal, by the picture's id. */
  pictureHashes: Map<string | undefined, string | undefined>;
  /** Of its newest reminder. */
  modifiedAt: number;
  /** Tables and columns that were looked for and are not there. */
  missing: string[];
}

/** Scans each table once: joins on ZREMCDOBJECT have taken a minute. */
export function readStoreFile(db: Database): StoreFile {
  const tables = new Tables(db);
  const reminders = tables.select("ZREMCDREMINDER", [], ["Z_PK", "ID", "ZLASTMODIFIEDDATE", "ZLIST"]);
  const { missing } = tables;
  if (!reminders) {
    return {
      rows: new Map(),
      lists: new Map(),
      smartLists: [],
      pictureHashes: new Map(),
      modifiedAt: 0,
      missing,
    };
  }
  const rare = tables.selectSet("ZREMCDREMINDER", ["ZFLAGGED", "ZPARENTREMINDER", ALERTS, URGENT]);
  const hasFlags = tables.has("ZREMCDREMINDER", "ZFLAGGED");
  const hasParents = tables.has("ZREMCDREMINDER", "ZPARENTREMINDER");
  const ids = new Map<Value, string | undefined>(reminders.map((row) => [row.Z_PK, uuidOf(row.ID)]));
  const tags = readTags(tables);
  const links = objectsOf(tables, ["REMCDURLAttachment"], ["ZURL"]);
  const pictures = objectsOf(tables, ["REMCDImageAttachment", "REMCDFileAttachment"], [], [
    "ID",
    "ZFILENAME",
    "ZSHA512SUM",
  ]);
  const rules = objectsOf(tables, ["REMCDRecurrenceRule"], [], ["ZFREQUENCY"]);
  const assignees = readAssignees(tables);
  const earlyRemindersOf = readEarlyReminders(tables);
  const lists = readLists(tables);

  const rows = new Map<string, StoredExtras>();
  for (const row of reminders) {
    const id = ids.get(row.Z_PK);
    if (!id) continue;
    const list = lists?.get(row.ZLIST);
    const set = rare.get(row.Z_PK);
    const frequencies = rules?.get(row.Z_PK)?.flatMap((rule) => asNumber(rule.ZFREQUENCY) ?? []);
    const extras: Extras = {
      flagged: hasFlags ? Boolean(set?.ZFLAGGED) : undefined,
      urgent: Boolean(set?.[URGENT]),
      parentId: hasParents ? ids.get(set?.ZPARENTREMINDER) ?? null : undefined,
      section: lists && (list?.sectionOf.get(id) ?? null),
      tags: tags && (tags.get(row.Z_PK) ?? NONE),
      links: links && (links.get(row.Z_PK)?.flatMap((link) => asText(link.ZURL) ?? []) ?? NONE),
      hourly: frequencies?.length ? frequencies.some((frequency) => frequency > YEARLY) : undefined,
      pictures: pictures &&
        (pictures.get(row.Z_PK)?.map(({ ID, ZFILENAME }) => ({
          id: uuidOf(ID),
          filename: asText(ZFILENAME),
        })) ?? NONE),
      assignee: assignees && (assignees.get(row.Z_PK) ?? null),
      earlyReminders: earlyRemindersOf(id, set?.[ALERTS]),
      position: undefined,
    };
    rows.set(id, { extras, modifiedAt: asEpochMs(row.ZLASTMODIFIEDDATE) ?? 0, listKey: list?.key });
  }
  for (const { key, order } of lists?.values() ?? []) {
    order.forEach((id, position) => {
      const row = rows.get(id);
      if (row && row.listKey === key) row.extras.position = position;
    });
  }
  return {
    rows,
    lists: new Map(lists?.values().map(({ key, extras }) => [key, extras])),
    smartLists: readSmartLists(tables),
    pictureHashes: new Map(
      [...pictures?.values() ?? []].flat().map((row) => [uuidOf(row.ID), asText(row.ZSHA512SUM)]),
    ),
    modifiedAt: rows.values().reduce((newest, { modifiedAt }) => Math.max(newest, modifiedAt), 0),
    missing,
  };
}

/** The rows of these entities, by the Z_PK of the reminder that they belong to. */
function objectsOf(
  tables: Tables,
  entities: string[],
  needed: string[],
  optional: string[] = [],
): Map<Value, Row[]> | undefined {
  const found = entities.map((entity) =>
    tables.select("ZREMCDOBJECT", [...needed, "ZREMINDER"], optional, entity)
  );
  return found.every((rows) => rows !== undefined)
    ? Map.groupBy(found.flat(), (row) => row.ZREMINDER)
    : undefined;
}

/** By the reminder's Z_PK. */
function readTags(tables: Tables): Map<Value, string[]> | undefined {
  const labels = tables.select("ZREMCDHASHTAGLABEL", ["Z_PK", "ZNAME"]);
  const uses = objectsOf(tables, ["REMCDHashtag"], ["ZHASHTAGLABEL"]);
  if (!labels || !uses) return undefined;
  const names = new Map(labels.map((row) => [row.Z_PK, asText(row.ZNAME)]));
  const namesOf = (
    rows: Row[],
  ): string[] => [...new Set(rows.flatMap((row) => names.get(row.ZHASHTAGLABEL) || []))];
  return new Map(uses.entries().map(([key, rows]) => [key, namesOf(rows)]));
}

/** By the reminder's Z_PK. */
function readAssignees(tables: Tables): Map<Value, string> | undefined {
  const assignments = objectsOf(tables, ["REMCDAssignment"], [], ["ZASSIGNEE"]);
  const sharees = tables.select(
    "ZREMCDOBJECT",
    [],
    ["Z_PK", "ZFIRSTNAME", "ZLASTNAME", "ZADDRESS1"],
    "REMCDSharee",
  );
  const nameOf = (assignment?: Row): string => {
    const { ZFIRSTNAME, ZLASTNAME, ZADDRESS1 } =
      sharees?.find(({ Z_PK }) => Z_PK === assignment?.ZASSIGNEE) ?? {};
    return [ZFIRSTNAME, ZLASTNAME].filter(Boolean).join(" ") || asText(ZADDRESS1) || "someone";
  };
  return assignments && new Map(assignments.entries().map(([key, rows]) => [key, nameOf(rows.at(-1))]));
}

/** They are JSON in the reminder's row, and sometimes only in a table of their own. */
function readEarlyReminders(tables: Tables): (id: string, json: Value) => Extras["earlyReminders"] {
  const columns = ["ZREMINDERIDENTIFIER", "ZDUEDATEDELTAUNIT", "ZDUEDATEDELTACOUNT"];
  const rows = tables.exists(ALERT_TABLE) ? tables.select(ALERT_TABLE, [], columns) : [];
  const byId = Map.groupBy(rows ?? [], (row) => uuidOf(row.ZREMINDERIDENTIFIER));
  const alertOf = (unit = 0, count = 0) => ({ unit: UNITS[unit] ?? "minutes", count });
  return (id, json) => {
    if (!json && (byId.size === 0 || !byId.has(id))) return NONE;
    try {
      const alerts = json ? alertList.parse(JSON.parse(textOf(json))).dueDateDeltaAlerts : [];
      return alerts.length > 0
        ? alerts.map((alert) => alertOf(alert.dueDateDeltaUnit, alert.dueDateDeltaCount))
        : (byId.get(id) ?? []).map((row) =>
          alertOf(asNumber(row.ZDUEDATEDELTAUNIT), asNumber(row.ZDUEDATEDELTACOUNT))
        );
    } catch {
      return undefined;
    }
  };
}

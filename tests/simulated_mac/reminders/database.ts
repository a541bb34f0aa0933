// The Reminders database as it is described for macOS 13 and for later releases. No real one was at hand.
import { DatabaseSync } from "node:sqlite";
import { pictureHash, savePictures } from "./pictures.ts";
import { newId, sectionsOf } from "./state.ts";

export const LIVE_FILE = "Data-7C1B2E54-30AA-4F0D-9B6E-5D2A81C4F913.sqlite";

// Entity numbers and numbered columns shift between releases.
const schemaOf = (generation) =>
  generation < 14
    ? { hashtag: 32, link: 33, alarm: 15, rule: 34, tagged: "ZREMINDER2", linked: "ZREMINDER1" }
    : {
      hashtag: 33,
      link: 32,
      alarm: 16,
      rule: 35,
      tagged: "ZREMINDER3",
      linked: "ZREMINDER2",
      hasSections: true,
    };
const ENTITIES = {
  REMCDList: 3,
  REMCDSmartList: 4,
  REMCDAssignment: 21,
  REMCDFileAttachment: 24,
  REMCDImageAttachment: 25,
  REMCDSharee: 36,
};
const URGENT = "ZISURGENTSTATEENABLEDFORCURRENTUSER";
const FREQUENCIES = ["daily", "weekly", "monthly", "yearly", "hourly"];
const COMMON = "Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, ZMARKEDFORDELETION INTEGER DEFAULT 0, " +
  "ZCKIDENTIFIER VARCHAR, ZIDENTIFIER BLOB";

export function openDatabase(path, generation) {
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR);
    CREATE TABLE IF NOT EXISTS ZREMCDREMINDER (${COMMON}, ZTITLE VARCHAR, ZNOTES VARCHAR, ZFLAGGED INTEGER,
      ZCOMPLETED INTEGER, ZLIST INTEGER, ZPARENTREMINDER INTEGER, ZLASTMODIFIEDDATE TIMESTAMP,
      ZDUEDATEDELTAALERTSDATA BLOB${generation < 26 ? "" : `, ${URGENT} INTEGER`});
    CREATE TABLE IF NOT EXISTS ZREMCDHASHTAGLABEL (Z_PK INTEGER PRIMARY KEY, ZNAME VARCHAR, ZCANONICALNAME VARCHAR);
    CREATE TABLE IF NOT EXISTS ZREMCDOBJECT (${COMMON}, ZNAME VARCHAR, ZHASHTAGLABEL INTEGER, ZURL VARCHAR,
      ZFREQUENCY INTEGER, ZFILENAME VARCHAR, ZASSIGNEE INTEGER, ZFIRSTNAME VARCHAR, ZLASTNAME VARCHAR, ZADDRESS1 VARCHAR,
      ZSHA512SUM VARCHAR, ZREMINDER INTEGER, ZREMINDER1 INTEGER, ZREMINDER2 INTEGER, ZREMINDER3 INTEGER, ZREMINDER4 INTEGER);`);
  if (!schemaOf(generation).hasSections) return db;
  db.exec(`CREATE TABLE IF NOT EXISTS ZREMCDBASELIST (${COMMON}, ZNAME VARCHAR, ZISGROUP INTEGER,
      ZPARENTLIST INTEGER, ZPARENTLIST1 INTEGER, ZSHARINGSTATUS INTEGER, ZSMARTLISTTYPE VARCHAR,
      ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA BLOB, ZREMINDERIDSMERGEABLEORDERING_V2_JSON BLOB,
      ZSHOULDCATEGORIZEGROCERYITEMS INTEGER, ZFILTERDATA BLOB);
    CREATE TABLE IF NOT EXISTS ZREMCDDUEDATEDELTAALERT (Z_PK INTEGER PRIMARY KEY, ZREMINDERIDENTIFIER BLOB,
      ZDUEDATEDELTAUNIT INTEGER, ZDUEDATEDELTACOUNT INTEGER);
    CREATE TABLE IF NOT EXISTS ZREMCDBASESECTION (${COMMON}, ZDISPLAYNAME VARCHAR, ZLIST INTEGER, ZSMARTLIST INTEGER);`);
  return db;
}

export function saveDatabase(folder, state) {
  const db = openDatabase(`${folder}/${LIVE_FILE}`, state.generation);
  fillDatabase(db, state);
  db.close();
  savePictures(folder, state);
}

export function fillDatabase(db, state) {
  const { generation, lists, reminders, deleted = [], removedTags = [], formerSections = [], order = [] } =
    state;
  const { hashtag, link, alarm, rule, tagged, linked, hasSections } = schemaOf(generation);
  const asJson = (value) => new TextEncoder().encode(JSON.stringify(value));
  const statements = new Map();
  function insert(table, row) {
    const sql = `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.keys(row).map(() => "?")})`;
    const statement = statements.getOrInsertComputed(sql, () => db.prepare(sql));
    return statement.run(...Object.values(row).map((value) => value ?? null)).lastInsertRowid;
  }
  const identity = (id) => ({ ZCKIDENTIFIER: id, ZIDENTIFIER: Uint8Array.fromHex(id.replaceAll("-", "")) });

  db.exec("BEGIN");
  for (const { name } of db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all()) {
    db.exec(`DELETE FROM ${name}`);
  }
  const entities = {
    ...ENTITIES,
    REMCDRecurrenceRule: rule,
    REMCDAlarm: alarm,
    REMCDHashtag: hashtag,
    REMCDURLAttachment: link,
  };
  for (const [Z_NAME, Z_ENT] of Object.entries(entities)) insert("Z_PRIMARYKEY", { Z_ENT, Z_NAME });

  const groups = hasSections ? [...new Set(lists.flatMap(({ group }) => group ?? []))] : [];
  const groupKeys = new Map(groups.map((ZNAME, index) => {
    const row = { Z_PK: lists.length + index + 1, Z_ENT: 3, ...identity(newId()), ZNAME, ZISGROUP: 1 };
    return [ZNAME, insert("ZREMCDBASELIST", row)];
  }));
  const listKeys = new Map(lists.map((list, index) => {
    const { id, title, group, shared, grocery } = list;
    const row = { Z_PK: index + 1, Z_ENT: 3, ...identity(id), ZNAME: title };
    if (!hasSections) return [id, insert("ZREMCDOBJECT", row)];
    Object.assign(row, { ZISGROUP: 0, ZPARENTLIST: groupKeys.get(group), ZSHARINGSTATUS: shared ? 1 : 0 });
    const sections = new Map(
      sectionsOf({ reminders }, list).map((ZDISPLAYNAME) => {
        const sectionId = newId();
        insert("ZREMCDBASESECTION", { ...identity(sectionId), ZDISPLAYNAME, ZLIST: row.Z_PK });
        return [ZDISPLAYNAME, sectionId];
      }),
    );
    const members = new Map(reminders.filter(({ listId }) => listId === id).map((one) => [one.id, one]));
    const older = formerSections.filter((one) => members.has(one.id));
    const membership = (memberID, name, modifiedOn) => ({
      memberID,
      modifiedOn,
      groupID: sections.get(name),
    });
    const memberships = [
      ...members.values().filter((one) => one.section || older.some(({ id }) => id === one.id))
        .map((one) => membership(one.id, one.section, 800021991.15)),
      ...older.map((one) => membership(one.id, one.name, 800000000)),
    ];
    Object.assign(row, {
      ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA: memberships.length > 0
        ? asJson({ minimumSupportedVersion: 20230430, memberships })
        : null,
      ZREMINDERIDSMERGEABLEORDERING_V2_JSON: asJson(order.filter((one) => members.has(one))),
      ZSHOULDCATEGORIZEGROCERYITEMS: grocery ? 1 : 0,
    });
    return [id, insert("ZREMCDBASELIST", row)];
  }));

  // The app's own smart lists have rows too.
  const flaggedList = { id: "00000000-0000-4000-8000-00000000F1A6", type: "flagged" };
  for (
    const { id, title, group, filterData, type = "custom" } of hasSections
      ? [flaggedList, ...state.smartLists ?? []]
      : []
  ) {
    insert("ZREMCDBASELIST", {
      Z_ENT: ENTITIES.REMCDSmartList,
      ...identity(id),
      ZNAME: title,
      ZPARENTLIST1: groupKeys.get(group),
      ZSMARTLISTTYPE: `com.apple.reminders.smartlist.${type}`,
      ZFILTERDATA: filterData && new TextEncoder().encode(filterData),
    });
  }

  const rows = [...reminders, ...deleted];
  const keys = new Map(rows.map(({ id }, index) => [id, index + 1]));
  const labels = new Map();
  function insertTag(key, ZNAME, ZMARKEDFORDELETION) {
    const ZHASHTAGLABEL = labels.getOrInsertComputed(
      ZNAME,
      () => insert("ZREMCDHASHTAGLABEL", { ZNAME, ZCANONICALNAME: ZNAME.toLowerCase() }),
    );
    insert("ZREMCDOBJECT", { Z_ENT: hashtag, ZHASHTAGLABEL, [tagged]: key, ZMARKEDFORDELETION });
  }
  for (const { id, name } of removedTags) insertTag(keys.get(id), name, 1);
  for (const reminder of rows) {
    const dueDateDeltaAlerts = reminder.earlyReminders?.map(({ unit, count }) => ({
      dueDateDeltaUnit: unit,
      dueDateDeltaCount: count,
    }));
    const key = insert("ZREMCDREMINDER", {
      Z_PK: keys.get(reminder.id),
      ...identity(reminder.id),
      ZTITLE: reminder.title,
      ZNOTES: reminder.notes,
      ZFLAGGED: reminder.flagged ? 1 : 0,
      ...generation >= 26 && { [URGENT]: reminder.urgent ? 1 : 0 },
      ZCOMPLETED: reminder.completed ? 1 : 0,
      ZMARKEDFORDELETION: reminder.deletedFrom ? 1 : 0,
      ZLIST: reminder.deletedFrom ? null : listKeys.get(reminder.listId),
      ZPARENTREMINDER: keys.get(reminder.parentId),
      ZLASTMODIFIEDDATE: reminder.modifiedAt / 1000 - 978_307_200,
      ZDUEDATEDELTAALERTSDATA: dueDateDeltaAlerts && asJson({ dueDateDeltaAlerts }),
    });
    for (const name of reminder.tags ?? []) insertTag(key, name, 0);
    for (const ZURL of [reminder.link ?? [], reminder.moreLinks ?? []].flat()) {
      insert("ZREMCDOBJECT", { Z_ENT: link, ZURL, [linked]: key });
    }
    for (const _ of reminder.alarms ?? []) insert("ZREMCDOBJECT", { Z_ENT: alarm, ZREMINDER: key });
    if (reminder.rule) {
      const ZFREQUENCY = FREQUENCIES.indexOf(reminder.rule.frequency);
      insert("ZREMCDOBJECT", { Z_ENT: rule, ZFREQUENCY, ZREMINDER4: key });
    }
    for (const [index, ZFILENAME] of (reminder.pictures ?? []).entries()) {
      const Z_ENT = ZFILENAME.endsWith(".pdf") ? ENTITIES.REMCDFileAttachment : ENTITIES.REMCDImageAttachment;
      const id = index.toString().padStart(8, "0") + reminder.id.slice(8);
      insert("ZREMCDOBJECT", {
        Z_ENT,
        ...identity(id),
        ZFILENAME,
        ZSHA512SUM: pictureHash(ZFILENAME),
        [linked]: key,
      });
    }
    if (reminder.assignee) {
      const [ZFIRSTNAME, ZLASTNAME] = reminder.assignee.split(" ");
      const ZASSIGNEE = insert("ZREMCDOBJECT", { Z_ENT: ENTITIES.REMCDSharee, ZFIRSTNAME, ZLASTNAME });
      insert("ZREMCDOBJECT", { Z_ENT: ENTITIES.REMCDAssignment, ZASSIGNEE, ZREMINDER1: key });
    }
  }
  db.exec("COMMIT");
}

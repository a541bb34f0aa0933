// The Reminders database as it is described for macOS 13 and for 26. No real one was at hand.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { newId, sectionsOf } from "./state.ts";

export const LIVE_FILE = "Data-7C1B2E54-30AA-4F0D-9B6E-5D2A81C4F913.sqlite";

// Entity numbers and numbered columns shift between releases.
const GENERATIONS = {
  13: { hashtag: 32, link: 33, alarm: 15, tagged: "ZREMINDER2", linked: "ZREMINDER1", hasSections: false },
  26: { hashtag: 33, link: 32, alarm: 16, tagged: "ZREMINDER3", linked: "ZREMINDER2", hasSections: true },
};
const COMMON = "Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, ZMARKEDFORDELETION INTEGER DEFAULT 0, " +
  "ZCKIDENTIFIER VARCHAR, ZIDENTIFIER BLOB";

export function openDatabase(path, generation) {
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR);
    CREATE TABLE IF NOT EXISTS ZREMCDREMINDER (${COMMON}, ZTITLE VARCHAR, ZNOTES VARCHAR, ZFLAGGED INTEGER,
      ZCOMPLETED INTEGER, ZLIST INTEGER, ZPARENTREMINDER INTEGER, ZLASTMODIFIEDDATE TIMESTAMP);
    CREATE TABLE IF NOT EXISTS ZREMCDHASHTAGLABEL (Z_PK INTEGER PRIMARY KEY, ZNAME VARCHAR, ZCANONICALNAME VARCHAR);
    CREATE TABLE IF NOT EXISTS ZREMCDOBJECT (${COMMON}, ZNAME VARCHAR, ZHASHTAGLABEL INTEGER, ZURL VARCHAR,
      ZREMINDER INTEGER, ZREMINDER1 INTEGER, ZREMINDER2 INTEGER, ZREMINDER3 INTEGER, ZREMINDER4 INTEGER);`);
  if (!GENERATIONS[generation].hasSections) return db;
  db.exec(`CREATE TABLE IF NOT EXISTS ZREMCDBASELIST (${COMMON}, ZNAME VARCHAR, ZISGROUP INTEGER,
      ZPARENTLIST INTEGER, ZPARENTLIST1 INTEGER, ZSHARINGSTATUS INTEGER, ZSMARTLISTTYPE VARCHAR,
      ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA BLOB);
    CREATE TABLE IF NOT EXISTS ZREMCDBASESECTION (${COMMON}, ZDISPLAYNAME VARCHAR, ZLIST INTEGER, ZSMARTLIST INTEGER);`);
  return db;
}

export function saveDatabase(folder, state) {
  const db = openDatabase(join(folder, LIVE_FILE), state.generation);
  fillDatabase(db, state);
  db.close();
}

export function fillDatabase(db, { generation, lists, reminders, deleted = [], removedTags = [] }) {
  const { hashtag, link, alarm, tagged, linked, hasSections } = GENERATIONS[generation];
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
  const entities = { REMCDList: 3, REMCDAlarm: alarm, REMCDHashtag: hashtag, REMCDURLAttachment: link };
  for (const [Z_NAME, Z_ENT] of Object.entries(entities)) insert("Z_PRIMARYKEY", { Z_ENT, Z_NAME });

  const groups = hasSections ? [...new Set(lists.flatMap(({ group }) => group ?? []))] : [];
  const groupKeys = new Map(groups.map((ZNAME, index) => {
    const row = { Z_PK: lists.length + index + 1, Z_ENT: 3, ...identity(newId()), ZNAME, ZISGROUP: 1 };
    return [ZNAME, insert("ZREMCDBASELIST", row)];
  }));
  const listKeys = new Map(lists.map((list, index) => {
    const { id, title, group, shared } = list;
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
    const memberships = reminders.filter(({ listId, section }) => listId === id && section).map((
      { id: memberID, section },
    ) => ({ memberID, modifiedOn: 800021991.15, groupID: sections.get(section) }));
    const json = new TextEncoder().encode(JSON.stringify({ minimumSupportedVersion: 20230430, memberships }));
    const blob = memberships.length > 0 ? json : null;
    return [id, insert("ZREMCDBASELIST", { ...row, ZMEMBERSHIPSOFREMINDERSINSECTIONSASDATA: blob })];
  }));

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
    const key = insert("ZREMCDREMINDER", {
      Z_PK: keys.get(reminder.id),
      ...identity(reminder.id),
      ZTITLE: reminder.title,
      ZNOTES: reminder.notes,
      ZFLAGGED: reminder.flagged ? 1 : 0,
      ZCOMPLETED: reminder.completed ? 1 : 0,
      ZMARKEDFORDELETION: reminder.deletedFrom ? 1 : 0,
      ZLIST: reminder.deletedFrom ? null : listKeys.get(reminder.listId),
      ZPARENTREMINDER: keys.get(reminder.parentId),
      ZLASTMODIFIEDDATE: reminder.modifiedAt / 1000 - 978_307_200,
    });
    for (const name of reminder.tags ?? []) insertTag(key, name, 0);
    for (const ZURL of [reminder.link ?? [], reminder.moreLinks ?? []].flat()) {
      insert("ZREMCDOBJECT", { Z_ENT: link, ZURL, [linked]: key });
    }
    for (const _ of reminder.alarms ?? []) insert("ZREMCDOBJECT", { Z_ENT: alarm, ZREMINDER: key });
  }
  db.exec("COMMIT");
}

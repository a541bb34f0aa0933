import { asEpochMs } from "../../system/core_data.ts";
import { type PageReader, type Pages, readPages } from "../../system/paged_rows.ts";
import { asNumber, asText, type Database } from "../../system/sqlite.ts";
import type { Account, Folder, Note } from "../model.ts";
import { OBJECTS, type Schema } from "./schema.ts";

const TRASH_FOLDER_TYPE = 1;

export function readAccounts(db: Database, schema: Schema): Account[] {
  const columns = schema.columns({ key: "Z_PK", identifier: "ZIDENTIFIER", name: "ZNAME" });
  return db.all(`SELECT ${columns} FROM ${OBJECTS} WHERE ${schema.is("ICAccount")}`).map((row) => ({
    key: asNumber(row.key) ?? 0,
    identifier: asText(row.identifier) ?? "",
    name: asText(row.name) ?? "",
  }));
}

export function readFolders(db: Database, schema: Schema, accounts: Account[]): Folder[] {
  const columns = schema.columns({
    key: "Z_PK",
    identifier: "ZIDENTIFIER",
    name: "ZTITLE",
    renamedAt: "ZDATEFORLASTTITLEMODIFICATION",
    parent: "ZPARENT",
    owner: "ZOWNER",
    account: "ZACCOUNT",
    type: "ZFOLDERTYPE",
    query: "ZSMARTFOLDERQUERYJSON",
  });
  const rows = db.all(
    `SELECT ${columns}, ${isShared(schema)} AS shared FROM ${OBJECTS} WHERE ${schema.is("ICFolder")}`,
  );
  return rows.map((row) => {
    const key = asNumber(row.key) ?? 0;
    const parent = asNumber(row.parent);
    const owner = asNumber(row.owner) ?? asNumber(row.account) ?? 0;
    const identifier = asText(row.identifier) ?? "";
    return {
      id: schema.idOf("ICFolder", key),
      identifier,
      name: asText(row.name) ?? "",
      renamedAt: asEpochMs(row.renamedAt),
      parentId: parent === undefined ? undefined : schema.idOf("ICFolder", parent),
      account: accounts.find((account) => account.key === owner) ?? { key: owner, identifier: "", name: "" },
      // The names of the built-in folders are translated.
      isTrash: row.type === TRASH_FOLDER_TYPE || identifier.startsWith("TrashFolder-"),
      isDefault: identifier.startsWith("DefaultFolder-"),
      shared: Boolean(row.shared),
      smartQuery: asText(row.query),
    };
  });
}

export function readNotes(db: Database, schema: Schema, earlier?: Pages<Note>): PageReader<Note> {
  const folderIds = new Map<number, string>();
  return readPages(db, {
    table: OBJECTS,
    numbers: [
      ...schema.properties(
        "Z_OPT",
        "ZFOLDER",
        "ZFOLDERMODIFICATIONDATE",
        "ZCREATIONDATE",
        "ZMODIFICATIONDATE",
      ),
      ...schema.properties("ZISPINNED", "ZISPASSWORDPROTECTED"),
      isShared(schema),
      "bodyVersion",
    ],
    texts: schema.properties("ZIDENTIFIER", "ZTITLE"),
    source: `FROM ${OBJECTS}
      LEFT JOIN (SELECT ZNOTE AS noteKey, Z_OPT AS bodyVersion FROM ZICNOTEDATA) ON noteKey = Z_PK
      WHERE ${schema.is("ICNote")}`,
    parse: (
      [
        key,
        version,
        folder,
        movedAt,
        createdAt,
        modifiedAt,
        pinned,
        locked,
        shared,
        bodyVersion,
        identifier,
        name,
      ],
    ) => ({
      id: schema.idOf("ICNote", Number(key)),
      key: Number(key),
      identifier: asText(identifier),
      name: asText(name) ?? "",
      folderId: folderIds.getOrInsertComputed(
        Number(folder),
        (folderKey) => schema.idOf("ICFolder", folderKey),
      ),
      movedAt: asEpochMs(movedAt),
      createdAt: asEpochMs(createdAt),
      modifiedAt: asEpochMs(modifiedAt),
      pinned: Boolean(pinned),
      locked: Boolean(locked),
      shared: Boolean(shared),
      version: Number(version),
      bodyVersion: Number(bodyVersion),
    }),
  }, earlier);
}

function isShared(schema: Schema): string {
  return `${schema.property("ZSERVERSHAREDATA")} IS NOT NULL`;
}

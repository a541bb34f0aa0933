import { ToolError } from "../../common/errors.ts";
import { entityNumbers, propertySql } from "../../system/core_data.ts";
import { asText, type Database } from "../../system/sqlite.ts";

export const OBJECTS = "ZICCLOUDSYNCINGOBJECT";
const REQUIRED = ["ZIDENTIFIER", "ZTITLE", "ZFOLDER"];
// Every release from macOS 12 on has these.
const EXPECTED = [
  "ZMARKEDFORDELETION",
  "ZISPASSWORDPROTECTED",
  "ZSERVERSHAREDATA",
  "ZSNIPPET",
  "ZCREATIONDATE",
  "ZMODIFICATIONDATE",
  "ZISPINNED",
  "ZPARENT",
  "ZOWNER",
  "ZFOLDERTYPE",
  "ZSMARTFOLDERQUERYJSON",
  "ZTYPEUTI",
  "ZMERGEABLEDATA",
  "ZFILENAME",
  "ZOCRSUMMARY",
  "ZALTTEXT",
];

export type Entity =
  | "ICAccount"
  | "ICFolder"
  | "ICNote"
  | "ICAttachment"
  | "ICInlineAttachment"
  | "ICMedia"
  | "ICAttachmentPreviewImage";

/** Finds a store's entities and columns by name, so that no release needs a case of its own. */
export class Schema {
  readonly uuid: string;
  readonly #columns: string[];
  readonly #entities: Map<string, number>;
  readonly #idPrefixes = new Map<Entity, string>();
  readonly #properties = new Map<string, string>();

  constructor(db: Database, path: string) {
    this.#columns = db.columnsOf(OBJECTS);
    const has = (table: string, column: string): boolean => db.columnsOf(table).includes(column);
    const isNotesStore = has("ZICNOTEDATA", "ZDATA") && has("Z_METADATA", "Z_UUID") &&
      has("Z_PRIMARYKEY", "Z_NAME") && REQUIRED.every((property) => this.property(property) !== "NULL");
    this.#entities = isNotesStore ? entityNumbers(db) : new Map();
    if (!["ICNote", "ICFolder", "ICAccount"].every((entity) => this.#entities.has(entity))) {
      throw new ToolError(
        "unavailable",
        this.#columns.length === 0 && db.first("PRAGMA page_count")?.page_count === 0
          ? `The Notes store at ${path} is an empty file, so it was cut off. Copy it again, with its -wal file.`
          : `${path} is a database, but not a Notes store of a known kind. Pass the folder that holds ` +
            "Notes' own NoteStore.sqlite as --notes-dir.",
      );
    }
    this.uuid = asText(db.first("SELECT Z_UUID FROM Z_METADATA")?.Z_UUID) ?? "";
  }

  /** SQL for a property of the objects table; `NULL` in a release that lacks it. */
  property(name: string): string {
    return this.#properties.getOrInsertComputed(name, () => propertySql(this.#columns, name));
  }

  properties(...names: string[]): string[] {
    return names.map((name) => this.property(name));
  }

  /** The properties, each under its alias. */
  columns(properties: Record<string, string>): string {
    return Object.entries(properties).map(([alias, name]) => `${this.property(name)} AS "${alias}"`).join(
      ", ",
    );
  }

  /** SQL that is true for rows of these entities. Rows marked for deletion can hold a locked note's text. */
  is(...entities: Entity[]): string {
    const numbers = entities.map((entity) => this.#entities.get(entity) ?? -1);
    return `Z_ENT IN (${numbers}) AND NOT IFNULL(${this.property("ZMARKEDFORDELETION")}, 0)`;
  }

  idOf(entity: Entity, key: number): string {
    // Thousands of ids then share one copy of their prefix.
    return this.#idPrefixes.getOrInsertComputed(entity, () => `x-coredata://${this.uuid}/${entity}/p`) + key;
  }

  get isFromMacOS26OrLater(): boolean {
    return this.#entities.has("ICAssetSignature");
  }

  missingColumns(): string[] {
    return EXPECTED.filter((property) => this.property(property) === "NULL");
  }
}

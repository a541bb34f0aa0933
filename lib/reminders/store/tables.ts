import { entityNumbers, propertySql } from "../../system/core_data.ts";
import { asBytes, asText, type Database, type Row, type Value } from "../../system/sqlite.ts";

/** Reads tables by the names of their properties, and notes what a release does not have. */
export class Tables {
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

export function uuidOf(value: Value): string | undefined {
  const text = asText(value) ?? asBytes(value)?.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  return text?.toUpperCase();
}

/** JSON is kept as text or as a blob. */
export function textOf(value: Value): string {
  return asText(value) ?? new TextDecoder().decode(asBytes(value));
}

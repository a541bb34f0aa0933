import { entityNumbers, propertySql } from "../../system/core_data.ts";
import { asBytes, asText, type Database, type Row, type Value } from "../../system/sqlite.ts";

/** Reads tables by the names of their properties, and notes what a release does not have. */
export class Tables {
  readonly missing: string[] = [];
  readonly #columns = new Map<string, string[]>();
  #entities?: Map<string, number>;

  constructor(private readonly db: Database) {}

  exists(table: string): boolean {
    return this.#columnsOf(table).length > 0;
  }

  has(table: string, property: string): boolean {
    const found = propertySql(this.#columnsOf(table), property) !== "NULL";
    const name = this.exists(table) ? `${table}.${property}` : table;
    if (!found && !this.missing.includes(name)) this.missing.push(name);
    return found;
  }

  /** By Z_PK, the rows in which any of these is set. Reading a value costs the same whether it is set or not. */
  selectSet(table: string, properties: string[]): Map<Value, Row> {
    const columns = this.#columnsOf(table);
    const wanted = properties.map((name) => `${propertySql(columns, name)} AS ${name}`);
    const areSet = properties.map((name) => `${propertySql(columns, name)} != 0`);
    const rows = this.db.all(`SELECT Z_PK, ${wanted.join(", ")} FROM ${table} WHERE ${areSet.join(" OR ")}`);
    return new Map(rows.map((row) => [row.Z_PK, row]));
  }

  /** The rows that are not marked as deleted, or nothing if the table or a needed property is absent. */
  select(table: string, needed: string[], optional: string[] = [], entity?: string): Row[] | undefined {
    if (!["Z_PK", ...needed].every((property) => this.has(table, property))) return undefined;
    if (entity && !this.has("Z_PRIMARYKEY", "Z_NAME")) return undefined;
    const columns = this.#columnsOf(table);
    const wanted = [...needed, ...optional].map((name) => `${columnSql(columns, name)} AS ${name}`);
    const live = `SELECT ${wanted.join(", ")} FROM ${table} ` +
      `WHERE COALESCE(${propertySql(columns, "ZMARKEDFORDELETION")}, 0) = 0`;
    return entity
      ? this.db.all(`${live} AND Z_ENT = ?`, (this.#entities ??= entityNumbers(this.db)).get(entity) ?? -1)
      : this.db.all(live);
  }

  #columnsOf(table: string): string[] {
    return this.#columns.getOrInsertComputed(table, () => this.db.columnsOf(table));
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

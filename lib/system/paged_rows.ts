import { asNumber, asText, type Database, type Value } from "./sqlite.ts";

// A page is a range of keys, so that a row that comes or goes changes no other page.
const PAGE_KEYS = 512;

/** What a page of rows said, and what was made of it. */
interface Page<T> {
  json: string;
  items: T[];
}

/** By the key at which each starts. */
export type Pages<T> = Map<number, Page<T>>;

/** The entries of `Pages`, each read when it is asked for. */
export type PageReader<T> = Generator<[number, Page<T>]>;

export interface RowQuery<T> {
  /** A Core Data table, whose key is `Z_PK`. */
  table: string;
  /** SQL for the row's values. */
  numbers: string[];
  texts: string[];
  /** From `FROM` to the end of the `WHERE` clause. */
  source: string;
  /** Gets the key, the numbers and the texts, in that order. */
  parse(row: Value[]): T;
}

/**
 * Reads every row again from a new snapshot without making thousands of new objects: SQLite words each
 * page of rows as one text, and a page that reads as it did in `earlier` keeps what was made of it then.
 * At 10,000 notes, plain rows take over twice the time and half as much memory again.
 */
export function* readPages<T>(db: Database, query: RowQuery<T>, earlier?: Pages<T>): PageReader<T> {
  const { table, numbers, texts, source, parse } = query;
  // JSON cannot hold a blob, and a damaged store can have one in any column.
  const values = [...numbers.map((sql) => `(${sql}) + 0`), ...texts.map((sql) => `CAST(${sql} AS TEXT)`)];
  const pageSql = `SELECT group_concat(json_array(Z_PK, ${values})) AS json
    ${source} AND Z_PK BETWEEN ? AND ?`;
  const nextSql = `SELECT min(Z_PK) / ${PAGE_KEYS} * ${PAGE_KEYS} AS start FROM ${table} WHERE Z_PK >= ?`;
  for (let start: number | undefined = 0; start !== undefined;) {
    const end: number = start + PAGE_KEYS;
    const json = asText(db.first(pageSql, start, end - 1)?.json) ?? "";
    const known = earlier?.get(start);
    yield [start, known?.json === json ? known : { json, items: rowsOf(json).map(parse) }];
    start = asNumber(db.first(nextSql, end)?.start);
  }
}

/** In the order of their keys, and each once, though a join repeats it. */
function rowsOf(json: string): Value[][] {
  const rows: [number, ...Value[]][] = JSON.parse(`[${json}]`);
  return rows.sort((a, b) => a[0] - b[0]).filter((row, index) => row[0] !== rows[index - 1]?.[0]);
}

export function itemsOf<T>(pages: Pages<T>): T[] {
  const items: T[] = [];
  for (const page of pages.values()) items.push(...page.items);
  return items;
}

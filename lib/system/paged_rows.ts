import { asNumber, asText, type Database, type Value } from "./sqlite.ts";

const PAGE_ROWS = 500;

/** What a page of rows said, and what was made of it. */
interface Page<T> {
  json: string;
  items: T[];
}

/** By the key that each starts after. */
export type Pages<T> = Map<number, Page<T>>;

/** The entries of `Pages`, each read when it is asked for. */
export type PageReader<T> = Generator<[number, Page<T>]>;

export interface RowQuery<T> {
  /** SQL for the row's integer key, and for its other values. */
  key: string;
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
  const { key, numbers, texts, source, parse } = query;
  // JSON cannot hold a blob, and a damaged store can have one in any column.
  const values = [
    key,
    ...numbers.map((sql) => `(${sql}) + 0`),
    ...texts.map((sql) => `CAST(${sql} AS TEXT)`),
  ];
  const sql = `SELECT '[' || group_concat(row) || ']' AS json, max(key) AS last FROM (
    SELECT ${key} AS key, json_array(${values}) AS row ${source} AND ${key} > ? ORDER BY ${key} LIMIT ${PAGE_ROWS})`;
  for (let after = -1;;) {
    const page = db.first(sql, after);
    const [json, last] = [asText(page?.json), asNumber(page?.last)];
    if (json === undefined || last === undefined) return;
    const known = earlier?.get(after);
    yield [after, known?.json === json ? known : { json, items: rowsOf(json).map(parse) }];
    after = last;
  }
}

function rowsOf(json: string): Value[][] {
  return JSON.parse(json);
}

export function itemsOf<T>(pages: Pages<T>): T[] {
  const items: T[] = [];
  for (const page of pages.values()) items.push(...page.items);
  return items;
}

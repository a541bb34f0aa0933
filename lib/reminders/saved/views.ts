import * as z from "zod";
import type { Filter } from "../model.ts";
import { isUnset, numeric, unset } from "./file.ts";
import { SavedEntries, type SavedEntry } from "./entries.ts";

const [text, flag, number] = [unset(z.string()), unset(z.boolean()), unset(numeric(z.number()))];

const shape = {
  list: text,
  completed: flag,
  search: text,
  due_before: text,
  due_after: text,
  priority: number,
  priority_at_most: number,
  priority_at_least: number,
  has_due_date: flag,
  flagged: flag,
  tag: text,
  section: text,
  completed_after: text,
  completed_before: text,
  completed_since: text,
  modified_before: text,
  modified_since: text,
  ids: unset(z.array(z.string())),
};
// The compiler asks for a line above for each new condition of a filter.
const schema = z.object(shape satisfies { [Name in keyof Required<Filter>]: z.ZodType<Filter[Name]> });

/** Fields that only describe a view. Any other may be a misspelt condition, or one of a later version. */
const REMARK = /^(?:[_$#/].*|comments?|description|view_?name|colou?r|icon)$/i;

/** Saved filters. Their date words are stored as typed and read at each use. */
export class Views extends SavedEntries<typeof schema.shape> {
  constructor(dataDir: string) {
    super("view", schema, `${dataDir}/reminder-saved-views.json`);
  }

  protected override mayMatter(field: string, value: unknown): boolean {
    return !isUnset(value) && !REMARK.test(field);
  }
}

/** The original's format names the conditions in camel case. */
export function viewOf(filter: Filter): SavedEntry {
  const camelCase = (field: string): string => field.replace(/_./g, (pair) => pair.slice(1).toUpperCase());
  return Object.fromEntries(Object.entries(filter).map(([field, value]) => [camelCase(field), value]));
}

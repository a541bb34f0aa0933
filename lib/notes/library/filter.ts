// The arguments that choose notes. A new condition goes here; the compiler then asks for its test in selection.ts.
import * as z from "zod";
import { conditions, flag, ids, searchText, shortText } from "../../common/fields.ts";

export const SORTS = [
  "modified_desc",
  "modified_asc",
  "created_desc",
  "created_asc",
  "name_asc",
  "name_desc",
] as const;
export type Sort = typeof SORTS[number];

const feature = z.enum([
  "checklist",
  "open_checklist",
  "table",
  "link",
  "attachment",
  "picture",
  "pdf",
  "scan",
  "drawing",
  "audio",
]);
export type NoteFeature = z.infer<typeof feature>;

export const folderRef = shortText.describe("Id, name or path");
export const inFolder = { folder: folderRef.optional(), include_subfolders: flag };

export const queryFilter = conditions({
  ...inFolder,
  search: searchText.optional().describe("One phrase"),
  tag: shortText.optional().describe("With or without #"),
  ids: ids.optional(),
  pinned: flag,
  modified_before: shortText.optional().describe("ISO 8601 or words; excludes that day"),
  modified_after: shortText.optional().describe("Excludes that day"),
  modified_since: shortText.optional().describe("Includes that day"),
  created_since: shortText.optional().describe("Includes that day"),
  created_before: shortText.optional(),
  has: feature.optional(),
  links_to: shortText.optional().describe("Id or title of a note that they link to"),
  duplicate: flag.describe("Has the same body as an older note"),
  shared: flag,
});

/** The same for the bulk tools. To keep the list of tools short, notes_query_where alone describes some. */
export const noteFilter = {
  ...queryFilter,
  ...conditions({
    folder: shortText.optional(),
    tag: shortText.optional(),
    modified_since: shortText.optional(),
    created_since: shortText.optional(),
    links_to: shortText.optional(),
    duplicate: flag,
  }),
};

export type NoteFilter = z.output<z.ZodObject<typeof queryFilter>>;

/** The values of the conditions, given or not. `include_subfolders` only widens `folder`. */
export function bulkConditionsIn(filter: NoteFilter): Record<string, unknown> {
  const names = z.object(noteFilter).omit({ include_subfolders: true }).keyof().options;
  return Object.fromEntries(names.map((name) => [name, filter[name]]));
}

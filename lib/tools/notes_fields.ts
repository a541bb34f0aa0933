import { z } from "zod";
import { conditions, flag, ids, searchText, shortText } from "../common/fields.ts";

export const SORTS = [
  "modified_desc",
  "modified_asc",
  "created_desc",
  "created_asc",
  "name_asc",
  "name_desc",
] as const;

export const noteRef = shortText.describe("Id, notes:// link or title");
export const folderRef = shortText.describe("Id, name, path or Account/Path");
export const sort = z.enum(SORTS).optional();
export const maxChars = z.int().min(1);

export const inFolder = { folder: folderRef.optional(), include_subfolders: flag };

export const noteFilter = conditions({
  ...inFolder,
  search: searchText.optional().describe("One phrase, in title or body"),
  tag: shortText.optional().describe("With or without #"),
  ids: ids.optional(),
  pinned: flag,
  modified_before: shortText.optional().describe("ISO 8601 or words; excludes that day"),
  modified_after: shortText.optional().describe("Excludes that day: to include today, give yesterday"),
});

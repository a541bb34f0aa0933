import { compareNames } from "../../common/names.ts";
import type { Note } from "../model.ts";

export type Sort =
  | "modified_desc"
  | "modified_asc"
  | "created_desc"
  | "created_asc"
  | "name_asc"
  | "name_desc";

/** `notes` must be in their default order, which settles ties. */
export function sorted(notes: Note[], sort: Sort = "modified_desc"): Note[] {
  if (sort === "modified_desc") return notes;
  const sign = sort.endsWith("_asc") ? 1 : -1;
  if (sort.startsWith("name")) return notes.toSorted((a, b) => sign * compareNames(a.name, b.name));
  const field = sort.startsWith("created") ? "createdAt" : "modifiedAt";
  return notes.toSorted((a, b) => sign * ((a[field] ?? 0) - (b[field] ?? 0) || a.key - b.key));
}

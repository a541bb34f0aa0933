import { nameKey } from "../../common/names.ts";
import type { Library } from "../library.ts";
import { findFolder, folderWithId } from "../lookup.ts";
import type { Folder } from "../model.ts";
import type { ExpectedFolder } from "./protocol.ts";

/** Names are looked up in the store, which can lag. This is what must still be so for `wanted` to mean the same. */
export function viaName(library: Library, wanted: string | undefined): ExpectedFolder[] {
  if (wanted === undefined || folderWithId(library, wanted)) return [];
  const found = findFolder(library, wanted);
  if (nameKey(wanted) === nameKey(found.name)) return [{ id: found.id, name: found.name }];
  return library.folders.lineageOf(found)
    .map(({ id, name, parentId }) => ({ id, name, parentId: library.folders.withId(parentId)?.id }));
}

/** What must still be so for these folders to lie within `top`. */
export function viaSubfolders({ folders }: Library, top: Folder, inner: Folder[]): ExpectedFolder[] {
  const between = new Set(inner.flatMap((folder) => folders.lineageOf(folder)));
  return [...between.difference(new Set(folders.lineageOf(top)))].map(({ id, parentId }) => ({
    id,
    parentId,
  }));
}

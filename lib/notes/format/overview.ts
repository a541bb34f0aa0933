import { Listing, type Reply, withoutEmpty } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import type { Folder, Note } from "../model.ts";

export function formatFolder({ folders }: Library, folder: Folder, noteCount?: number): Reply {
  return {
    id: folder.id,
    name: folder.name,
    path: folders.pathOf(folder),
    account: folder.account.name,
    ...withoutEmpty({
      noteCount,
      isTrash: folder.isTrash,
      isSmartFolder: folder.smartQuery !== undefined,
      shared: folders.isShared(folder),
    }),
  };
}

export function formatFolders(
  { library, warnings }: ReadContext,
  counts: Map<Folder, number | undefined>,
): Listing {
  return Listing.of([...counts], ([folder, count]) => formatFolder(library, folder, count), { warnings });
}

export function formatTags({ warnings }: ReadContext, tags: { name: string; notes: Set<Note> }[]): Listing {
  return Listing.of(tags, ({ name, notes }) => ({ tag: name, noteCount: notes.size }), { warnings });
}

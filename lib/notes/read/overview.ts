import { ToolError } from "../../common/errors.ts";
import { compareNames } from "../../common/names.ts";
import type { Listing } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatFolders, formatTags } from "../format/overview.ts";
import { requireStore, withDigest } from "../library/library.ts";
import { membersOf } from "../library/selection.ts";
import type { Folder, Note } from "../model.ts";

export async function listFolders(context: ReadContext): Promise<Listing> {
  const { live, trashed, folders } = context.library;
  const notesByFolder = Map.groupBy([...live, ...trashed], (note) => note.folderId);
  const counts = new Map<Folder, number | undefined>();
  for (const folder of folders.sorted()) {
    const isSmart = folder.smartQuery !== undefined;
    counts.set(
      folder,
      isSmart ? await smartCount(context, folder) : notesByFolder.get(folder.id)?.length ?? 0,
    );
  }
  return formatFolders(context, counts);
}

export async function listTags(context: ReadContext): Promise<Listing> {
  requireStore(context.library, "tags");
  const tags = new Map<string, { name: string; notes: Set<Note> }>();
  await withDigest(context, context.library.live, (digest, note) => {
    for (const { name, token } of digest.tags) {
      tags.getOrInsert(token.toUpperCase(), { name, notes: new Set() }).notes.add(note);
    }
    return true;
  });
  return formatTags(context, [...tags.values()].sort((a, b) => compareNames(a.name, b.name)));
}

async function smartCount(context: ReadContext, folder: Folder): Promise<number | undefined> {
  try {
    return (await membersOf(context, folder, context.library.live)).length;
  } catch (error) {
    if (!(error instanceof ToolError && error.code === "unsupported")) throw error;
    context.warn(error.message);
    return undefined;
  }
}

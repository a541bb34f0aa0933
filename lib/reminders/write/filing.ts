import type { AppContext } from "../context.ts";
import type { KnownList } from "../library/library.ts";
import { idKey } from "../model.ts";
import type { Edit } from "./edit.ts";

/**
 * A grocery list files what arrives in it, and makes sections for that. Call this before such a write, and its result
 * straight after, so that an undo can tell the list's doing from the user's.
 */
export async function watchFiling(
  { app, call, source }: AppContext,
  lists: KnownList[],
): Promise<(edits: Edit[]) => Promise<void>> {
  const listIds = [...new Set(lists.filter(({ sortsItself }) => sortsItself).map(({ id }) => id))];
  const before = await app.kit.inspectIfPossible({ listIds }, call);
  return async (all) => {
    const edits = all.filter(({ after }) => listIds.includes(after.listId));
    const ids = edits.map(({ after }) => after.id);
    const stored = before && await source.fetch({ ids }).catch(() => undefined);
    const now = stored && await source.inspect(stored, ids, listIds);
    for (const edit of edits) {
      const { id, listId, extras } = edit.after;
      const old = before?.lists.find((list) => list.id === idKey(listId))?.sections;
      const made = old && now?.list(listId)?.sections?.filter((name) => !old.includes(name));
      if (made?.length) edit.listMade = made;
      const section = edit.details?.section === undefined && now?.get(id)?.extras.section;
      if (section) edit.after = { ...edit.after, extras: { ...extras, section } };
    }
  };
}

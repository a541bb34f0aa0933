import type { Listing } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatWithBody } from "../format/body.ts";
import { formatNote, formatNotes } from "../format/note.ts";
import { type Sort, sorted } from "../library/order.ts";
import { type NoteFilter, selectNotes } from "../library/selection.ts";

export async function listNotes(context: ReadContext, args: NoteFilter & { sort?: Sort }): Promise<Listing> {
  const notes = sorted((await selectNotes(context, args)).notes, args.sort);
  return formatNotes(context, notes, (note) => formatNote(context, note));
}

export async function listWithBodies(
  context: ReadContext,
  args: NoteFilter & { sort?: Sort; max_chars?: number },
): Promise<Listing> {
  const notes = sorted((await selectNotes(context, args)).notes, args.sort);
  return formatNotes(context, notes, (note) => formatWithBody(context, note, args.max_chars));
}

/** The last to be trashed first. */
export function listTrashed(context: ReadContext): Listing {
  const notes = context.library.trashed.toSorted((a, b) => (b.movedAt ?? 0) - (a.movedAt ?? 0));
  return formatNotes(context, notes, (note) => formatNote(context, note));
}

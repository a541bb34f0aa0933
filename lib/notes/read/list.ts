import type { Listing, Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatListed, type ListedBodies } from "../format/body.ts";
import { formatCount, formatNote, formatNotes } from "../format/note.ts";
import type { NoteFilter, Sort } from "../library/filter.ts";
import { selectNotes, sorted } from "../library/selection.ts";
import type { Note } from "../model.ts";
import { recordPage } from "./shown.ts";

interface ListArgs extends NoteFilter, ListedBodies {
  count_only?: boolean;
  sort?: Sort;
}

export async function listNotes(context: ReadContext, args: ListArgs): Promise<Listing | Reply> {
  const { notes, dates, originals } = await selectNotes(context, args);
  if (args.count_only) return formatCount(context, notes, dates);
  const format = (note: Note): Reply => formatListed(context, note, args, { original: originals?.get(note) });
  return formatNotes(context, sorted(notes, args.sort), format, dates, recordPage(context));
}

export function listWithBodies(context: ReadContext, args: ListArgs): Promise<Listing | Reply> {
  return listNotes(context, { ...args, with_body: true });
}

/** The last to be trashed first. */
export function listTrashed(context: ReadContext): Listing {
  const notes = context.library.trashed.toSorted((a, b) => (b.movedAt ?? 0) - (a.movedAt ?? 0));
  return formatNotes(context, notes, (note) => formatNote(context, note));
}

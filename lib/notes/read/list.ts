import { counted } from "../../common/errors.ts";
import type { Listing, Reply } from "../../common/replies.ts";
import { askIfRunning } from "../app/reading/ask.ts";
import { ANSWERS } from "../app/reading/protocol.ts";
import type { ReadContext } from "../context.ts";
import { formatListed, type ListedBodies } from "../format/body.ts";
import { formatCount, formatNote, formatNotes } from "../format/note.ts";
import type { NoteFilter, Sort } from "../library/filter.ts";
import { noteWithId } from "../library/lookup.ts";
import { selectNotes, sorted } from "../library/selection.ts";
import type { Note } from "../model.ts";
import { recordPage } from "./shown.ts";

interface ListArgs extends NoteFilter, ListedBodies {
  selected?: boolean;
  count_only?: boolean;
  sort?: Sort;
}

export async function listNotes(context: ReadContext, args: ListArgs): Promise<Listing | Reply> {
  const filter = args.selected ? { ...args, ids: await selectedIds(context) } : args;
  const { notes, dates, originals } = await selectNotes(context, filter);
  if (context.unaskedMail && (args.count_only || notes.length === 0)) context.warn(context.unaskedMail);
  if (args.count_only) return formatCount(context, notes, dates);
  const format = (note: Note): Reply => formatListed(context, note, args, { original: originals?.get(note) });
  return formatNotes(context, sorted(notes, args.sort), format, dates, recordPage(context));
}

/** Those that the library has. */
async function selectedIds({ app, library, call, warn }: ReadContext): Promise<string[]> {
  const selected = await askIfRunning(app.requireInUse(), { op: "selection" }, ANSWERS.selection, call);
  if (!selected) warn("Notes is not open, so nothing is selected.");
  const { known = [], unknown = [] } = Object.groupBy(
    selected ?? [],
    (id) => noteWithId(library, id) ? "known" : "unknown",
  );
  // To a server that hides folders, this would tell that a hidden note is selected.
  if (unknown.length > 0 && !library.hidden) {
    warn(
      `${
        counted(unknown.length, "selected note")
      } cannot be shown, most likely as Notes has yet to save that.`,
    );
  }
  return known;
}

export function listWithBodies(context: ReadContext, args: ListArgs): Promise<Listing | Reply> {
  return listNotes(context, { ...args, with_body: true });
}

/** The last to be trashed first. */
export function listTrashed(context: ReadContext): Listing {
  const notes = context.library.trashed.toSorted((a, b) => (b.movedAt ?? 0) - (a.movedAt ?? 0));
  return formatNotes(context, notes, (note) => formatNote(context, note));
}

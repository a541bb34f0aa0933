import type { Listing, Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatWithBody } from "../format/body.ts";
import { formatCount, formatNote, formatNotes } from "../format/note.ts";
import { originalsOf } from "../library/duplicates.ts";
import { type Feature, linkingTo, withFeature } from "../library/features.ts";
import { findNote } from "../library/lookup.ts";
import { type Sort, sorted } from "../library/order.ts";
import { type DateConditions, type NoteFilter, selectNotes } from "../library/selection.ts";

export interface QueryArgs extends NoteFilter, DateConditions {
  has?: Feature;
  links_to?: string;
  duplicate?: boolean;
  shared?: boolean;
  count_only?: boolean;
  with_body?: boolean;
  max_chars: number;
  sort?: Sort;
}

export async function queryNotes(context: ReadContext, args: QueryArgs): Promise<Listing | Reply> {
  const { library } = context;
  const { has, links_to, duplicate, shared } = args;
  const target = links_to === undefined ? undefined : findNote(library, links_to);
  let { notes, dates } = await selectNotes(context, args);
  if (shared !== undefined) notes = notes.filter((note) => library.isShared(note) === shared);
  if (target) notes = await linkingTo(context, notes, target);
  if (has) notes = await withFeature(context, notes, has);
  const originals = duplicate === undefined ? undefined : await originalsOf(context, notes);
  if (originals) notes = notes.filter((note) => originals.has(note) === duplicate);
  if (args.count_only) return formatCount(context, notes, dates);
  return formatNotes(context, sorted(notes, args.sort), (note) => ({
    ...args.with_body ? formatWithBody(context, note, args.max_chars) : formatNote(context, note),
    duplicateOf: originals?.get(note)?.id,
  }), dates);
}

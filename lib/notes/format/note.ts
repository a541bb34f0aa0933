import {
  cutToFit,
  firstToFit,
  formatInstant,
  Listing,
  type Reply,
  withoutEmpty,
} from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import type { FilterDates } from "../library/selection.ts";
import type { Note } from "../model.ts";
import { excerpt } from "../search/snippet.ts";

const ROOM_FOR_NAME = 2_500;
const ROOM_FOR_TAGS = 6_000;

/** A note as every tool shows it. */
export function formatNote(
  { library, call, warn }: Pick<ReadContext, "library" | "call"> & Partial<Pick<ReadContext, "warn">>,
  note: Note,
  snippet: string = excerpt(library.snippetOf(note)),
): Reply {
  if (warn) warnOfMail({ library, warn }, [note]);
  const folder = library.folderOf(note);
  const allTags = [...new Set(library.digestOf(note).tags.map(({ name }) => name))];
  const tags = firstToFit(allTags, ROOM_FOR_TAGS);
  return {
    id: note.id,
    name: shortName(note.name),
    folder: shortName(library.folders.pathOf(folder)),
    account: folder.account.name,
    ...withoutEmpty({
      ...formatDates(note, call.now.timeZoneId),
      snippet,
      tags,
      tagCount: tags.length < allTags.length && allTags.length,
      pinned: note.pinned,
      locked: note.locked,
      shared: library.isShared(note),
      partial: note.partial,
      trashed: folder.isTrash,
      truncated: shortName(note.name) !== note.name,
    }),
  };
}

export function formatDates({ createdAt, modifiedAt }: Note, timeZone: string): Reply {
  const date = (ms?: number): string | undefined =>
    ms === undefined ? undefined : formatInstant(ms, timeZone);
  return { creationDate: date(createdAt), modificationDate: date(modifiedAt) };
}

/** `onSent` is given the page that a reply holds. */
export function formatNotes(
  context: ReadContext,
  notes: Note[],
  format: (note: Note) => Reply,
  fields?: Reply,
  onSent?: (sent: Reply[]) => void,
): Listing {
  // A page is formatted only once its warnings are settled.
  warnOfMail(context, notes);
  return Listing.of(notes, format, { ...fields, warnings: context.warnings }, onSent);
}

/** Without the store, every reply says the like of all notes. */
export function warnOfMail({ library, warn }: Pick<ReadContext, "library" | "warn">, notes: Note[]): void {
  if (!library.database || !notes.some(({ partial }) => partial)) return;
  warn(
    "A partial note is in a mail account, and comes from Notes.app. It shows no ticks, tags, pins, link targets, " +
      "attachments or recognised text, and cannot be changed. To get all that, drag it to iCloud in Notes.",
  );
}

export function formatCount({ warnings }: ReadContext, notes: Note[], dates: FilterDates): Reply {
  return { count: notes.length, ...withoutEmpty({ ...dates, warnings }) };
}

function shortName(name: string): string {
  const shown = cutToFit(name, ROOM_FOR_NAME);
  return shown === name ? name : `${shown}…`;
}

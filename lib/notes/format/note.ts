import {
  cutToFit,
  firstToFit,
  formatInstant,
  Listing,
  type Reply,
  withoutEmpty,
} from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { noteWithId } from "../library/lookup.ts";
import type { FilterDates } from "../library/selection.ts";
import type { Content, Note } from "../model.ts";
import { excerpt } from "../search/snippet.ts";

const ROOM_FOR_NAME = 2_500;
const ROOM_FOR_TAGS = 6_000;

/** A note as every tool shows it. */
export function formatNote(
  { library, call }: Pick<ReadContext, "library" | "call">,
  note: Note,
  snippet: string = excerpt(library.snippetOf(note)),
): Reply {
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

export function formatNotes(
  context: ReadContext,
  notes: Note[],
  format: (note: Note) => Reply,
  dates?: FilterDates,
): Listing {
  const { library, warnings } = context;
  return Listing.of(notes, format, { ...dates, warnings }, (sent) => {
    for (const reply of sent) {
      const note = "body" in reply && noteWithId(library, String(reply.id));
      if (note) countAsShown(context, note, library.contentOf(note), reply);
    }
  });
}

export function formatCount({ warnings }: ReadContext, notes: Note[], dates: FilterDates): Reply {
  return { count: notes.length, ...withoutEmpty({ ...dates, warnings }) };
}

/** Only the part of a body that a reply really holds counts as seen. */
export function countAsShown(
  { revisions }: ReadContext,
  note: Note,
  content: Content,
  { body }: Reply,
  offset = 0,
): void {
  if (typeof body !== "string") return;
  revisions.noteShown(note, content, toMarkdown(content.document), [offset, offset + body.length]);
}

function shortName(name: string): string {
  const shown = cutToFit(name, ROOM_FOR_NAME);
  return shown === name ? name : `${shown}…`;
}

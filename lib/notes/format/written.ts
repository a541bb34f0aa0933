import { formatBulk } from "../../common/bulk.ts";
import { ToolError } from "../../common/errors.ts";
import { type Reply, withoutEmpty } from "../../common/replies.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { noteWithId } from "../library/lookup.ts";
import { versionOf } from "../library/revisions.ts";
import type { BulkWritten, FolderWritten, NoteWritten, Written } from "../written.ts";
import { formatDates, formatNote } from "./note.ts";
import { formatFolder } from "./overview.ts";

const MAX_SUBFOLDERS_SHOWN = 100;

/** A note or folder is shown as it is in `after`, and the sample of a bulk write as it was before. */
export function formatWritten(context: WriteContext, written: Written, after: Library | ToolError): Reply {
  if (written.kind === "bulk") return formatBulkWritten(context, written);
  const shown = written.kind === "note"
    ? formatNoteWritten(context, written, after)
    : formatFolderWritten(written, after);
  return { ...shown, ...withoutEmpty({ warnings: context.warnings }) };
}

function formatNoteWritten(
  { call, warn, revisions, journal: { changes } }: WriteContext,
  { note, isEdit, madeIn }: NoteWritten,
  after: Library | ToolError,
): Reply {
  const library = after instanceof ToolError ? undefined : after;
  const current = library && noteWithId(library, note.id);
  const content = isEdit && (current ? library.contentOf(current) : madeIn && note.pending);
  const fields = withoutEmpty({
    revision: content && revisions.revisionFor(note.id, versionOf(current ?? note, content)),
    previousVersion: changes.map((it) => it.kind === "copy" ? it.copy : it.kind === "create" && it.replaces)
      .findLast((it) => it !== false)?.id,
    unchanged: changes.length === 0,
  });
  if (current) {
    if (madeIn && library.isShared(current)) warn("Its folder is shared, so other people can read it.");
    return { ...formatNote({ library, call }, current), ...fields };
  }
  if (after instanceof ToolError) {
    warn(`The note was written, but cannot be changed or undone without the store. ${after.message}`);
  } else if (after.hidden?.notes.some(({ id }) => id === note.id)) {
    warn("The note is now hidden by --exclude-folder, so other tools will not find it.");
  } else if (madeIn) {
    warn(
      "The note is in a mail account, such as Gmail, so other tools can read it but not change it.",
    );
  }
  return { id: note.id, name: note.name, ...madeIn, ...formatDates(note, call.now.timeZoneId), ...fields };
}

function formatFolderWritten({ folder }: FolderWritten, after: Library | ToolError): Reply {
  if (after instanceof ToolError || !("account" in folder)) return { id: folder.id, name: folder.name };
  const noteCount = folder.smartQuery === undefined
    ? after.live.filter((note) => note.folderId === folder.id).length
    : undefined;
  return formatFolder(after, after.folders.withId(folder.id) ?? folder, noteCount);
}

function formatBulkWritten(context: WriteContext, written: BulkWritten): Reply {
  const { undo, steps } = written;
  const fields = {
    ...written.dates,
    ...formatSubtree(context, written),
    movedTo: written.movedTo,
    ...undo && !steps && { [undo]: true },
  };
  return formatBulk(written, (note) => formatNote(context, note), fields, context.warnings);
}

function formatSubtree(
  { library: { folders }, journal }: WriteContext,
  { subtree = [], matches, steps }: BulkWritten,
): Reply {
  const top = subtree.at(-1);
  if (!top) return {};
  if (steps) {
    const deleted = journal.changes.some((change) => change.kind === "deleteFolder" && change.folder === top);
    return { folder: { id: top.id, name: top.name, path: folders.pathOf(top), deleted } };
  }
  const byFolder = Map.groupBy(matches, (note) => note.folderId);
  return {
    folders: subtree.toReversed().slice(0, MAX_SUBFOLDERS_SHOWN)
      .map((folder) => ({ path: folders.pathOf(folder), noteCount: byFolder.get(folder.id)?.length ?? 0 })),
  };
}

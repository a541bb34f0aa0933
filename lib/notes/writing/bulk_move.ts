import { bulkGate, type BulkOutcome, type Confirmation, requireCondition } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { findFolder, noteWithId } from "../lookup.ts";
import type { Folder, Note } from "../model.ts";
import { type NoteFilter, selectNotes } from "../selection.ts";
import { findDestination, isInAccountOf, otherAccount } from "./destination.ts";
import { type Move, moveBatch, warnOfSharing } from "./move.ts";
import type { Expected } from "./protocol.ts";
import { viaName, viaSubfolders } from "./via.ts";
import type { Write } from "./write.ts";

// Between batches a bulk write reports progress and can be cancelled.
const BATCH_SIZE = 50;
const MAX_TRASHED_NAMED = 50;

export function trashWhere(write: Write, request: NoteFilter & Confirmation): Promise<Reply> {
  const { folder, search, tag, ids, pinned, modified_before, modified_after } = request;
  requireCondition({ folder, search, tag, ids, pinned, modified_before, modified_after });
  return moveMatching(write, request, undefined);
}

export function moveWhere(write: Write, request: NoteFilter & Confirmation, folder: string): Promise<Reply> {
  return moveMatching(write, request, folder);
}

/** Moves in batches until all are done, time runs short or Notes stops answering. */
export async function moveMany(write: Write, notes: Note[], move: Move): Promise<BulkOutcome> {
  const outcome: BulkOutcome = { done: 0, failed: [], remaining: [] };
  let tried = 0;
  for (let goesOn = true; goesOn && tried < notes.length;) {
    const batch = notes.slice(tried, tried + BATCH_SIZE);
    const errors = await moveBatch(write, batch, move).catch((error) => {
      if (tried === 0 || !(error instanceof ToolError)) throw error;
      goesOn = false;
      if (error.code === "outcome_unknown") return batch.map(() => error);
      write.session.warn(error.message);
      return [];
    });
    errors.forEach((error, index) => {
      if (!error) outcome.done++;
      else outcome.failed.push({ id: batch[index]?.id ?? "", code: error.code, message: error.message });
    });
    tried += errors.length;
    write.call.progress(tried, notes.length);
    goesOn &&= errors.length === batch.length && !write.call.stopping.aborted;
  }
  return { ...outcome, remaining: notes.slice(tried).map(({ id }) => id) };
}

async function moveMatching(
  write: Write,
  request: NoteFilter & Confirmation,
  destination: string | undefined,
): Promise<Reply> {
  const { session } = write;
  const { library } = session;
  const to = destination === undefined ? undefined : findDestination(library, destination);
  const matches = (await selectNotes(session, request)).filter((note) => !library.folderOf(note).isTrash);
  const { movable = [], foreign = [] } = Object.groupBy(
    matches,
    (note) => !to || isInAccountOf(library, note, to) ? "movable" : "foreign",
  );
  if (foreign.length > 0) {
    session.warn(`${counted(foreign.length, "note")} cannot be moved: they are in another account.`);
  }
  warnOfSharing(write, matches, to);
  warnOfTrashed(write, request.ids ?? [], to);
  // The filter ran on the store, which may lag; what it looked at must still be so.
  const { folder, search, tag, modified_before, modified_after } = request;
  const source = folder === undefined ? undefined : findFolder(library, folder);
  const isSmart = source?.smartQuery !== undefined;
  const readsContent = [search, tag, modified_before, modified_after].some(Boolean) || isSmart;
  const via = [
    ...viaName(library, folder),
    ...viaName(library, destination),
    ...source && !isSmart
      ? viaSubfolders(library, source, movable.map((note) => library.folderOf(note)))
      : [],
  ];
  const expect = (note: Note): Partial<Expected> => ({
    folderId: folder === undefined ? undefined : note.folderId,
    modifiedAt: readsContent ? note.modifiedAt : undefined,
  });
  return bulkGate(request, {
    matches,
    show: (note) => session.showNote(note),
    preview: session.remarks(),
    async apply() {
      const outcome = await moveMany(write, movable, { to, expect, via });
      const refused = to
        ? foreign.map((note) => ({
          id: note.id,
          code: "unsupported",
          message: otherAccount(note, to).message,
        }))
        : [];
      return {
        ...outcome,
        failed: [...outcome.failed, ...refused],
        extra: session.understood,
        warnings: session.warnings,
      };
    },
  });
}

function warnOfTrashed({ session }: Write, ids: string[], to: Folder | undefined): void {
  const { library } = session;
  const trashed = [...new Set(ids.flatMap((id) => noteWithId(library, id) ?? []))]
    .filter((note) => library.folderOf(note).isTrash);
  if (trashed.length === 0) return;
  const named = trashed.slice(0, MAX_TRASHED_NAMED).map(({ id, name }) => `"${name}" (${id})`);
  if (trashed.length > named.length) named.push(`${trashed.length - named.length} more`);
  session.warn(
    to
      ? `Left out, because they are in the trash: ${named.join(", ")}. notes_restore_note brings one back.`
      : `Already in the trash: ${named.join(", ")}.`,
  );
}

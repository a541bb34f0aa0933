import { type Confirmation, ifConfirmed, requireCondition } from "../../common/bulk.ts";
import { counted } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import { noteWithId } from "../library/lookup.ts";
import { bulkConditionsIn, type NoteFilter } from "../library/filter.ts";
import { selectNotes } from "../library/selection.ts";
import type { BulkWritten } from "../written.ts";
import {
  filterExpectation,
  findDestination,
  isInAccountOf,
  namedBy,
  otherAccount,
  viaName,
} from "./guards.ts";
import { moveBatch, warnOfSharing } from "./move.ts";

const MAX_TRASHED_NAMED = 50;

export function trashWhere(context: WriteContext, args: NoteFilter & Confirmation): Promise<BulkWritten> {
  requireCondition(bulkConditionsIn(args));
  return moveWhere(context, args);
}

/** Without a destination, into the trash. */
export async function moveWhere(
  context: WriteContext,
  args: NoteFilter & Confirmation & { destination_folder?: string },
): Promise<BulkWritten> {
  const { library, call } = context;
  const { destination_folder: destination } = args;
  const to = destination === undefined ? undefined : findDestination(library, destination);
  const { notes, dates, originals } = await selectNotes(context, args);
  const matches = notes.filter((note) => !library.folderOf(note).isTrash);
  const { movable = [], foreign = [] } = Object.groupBy(
    matches,
    (note) => !to || isInAccountOf(library, note, to) ? "movable" : "foreign",
  );
  if (foreign.length > 0) {
    context.warn(`${counted(foreign.length, "note")} cannot be moved: they are in another account.`);
  }
  warnOfSharing(context, matches, to);
  warnOfTrashed(context, args.ids ?? [], !to);
  const bulk = await ifConfirmed(context.call, args, matches, async () => {
    const { via, expect } = filterExpectation(library, args, movable, originals);
    const move = { to, expect, via: [...via, ...viaName(library, destination)] };
    const steps = await inSteps(call, movable, (step) => moveBatch(context, step, move));
    const refused = to ? foreign.map((note) => ({ id: note.id, error: otherAccount(note, to) })) : [];
    return { ...steps, failed: [...steps.failed, ...refused] };
  }, { named: { ...namedBy(library, args), destination_folder: to?.id } });
  return { kind: "bulk", ...bulk, dates };
}

export function warnOfTrashed({ library, warn }: WriteContext, ids: string[], isTrashing: boolean): void {
  const trashed = [...new Set(ids.flatMap((id) => noteWithId(library, id) ?? []))]
    .filter((note) => library.folderOf(note).isTrash);
  if (trashed.length === 0) return;
  const named = trashed.slice(0, MAX_TRASHED_NAMED).map(({ id, name }) => `"${name}" (${id})`);
  if (trashed.length > named.length) named.push(`${trashed.length - named.length} more`);
  warn(
    !isTrashing
      ? `Left out, because they are in the trash: ${named.join(", ")}. notes_restore_note brings one back.`
      : `Already in the trash: ${named.join(", ")}.`,
  );
}

import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { asToolError, counted, invalid, ToolError } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import type { NoteFilter } from "../library/filter.ts";
import { selectNotes } from "../library/selection.ts";
import type { Note } from "../model.ts";
import type { BulkWritten } from "../written.ts";
import { canSingleOut } from "./address.ts";
import { type Details, detailSteps, readDetails, runPin } from "./details.ts";
import { type Conditions, filterExpectation, namedBy } from "./guards.ts";
import { inOrder } from "./journal.ts";
import { warnOfTrashed } from "./move_where.ts";
import { whyTagsStay } from "./record.ts";

export interface UpdateWhereArgs extends NoteFilter, Confirmation {
  add_tags?: string[];
  remove_tags?: string[];
  set_pinned?: boolean;
}

/** After these the next note would fare no better, and Shortcuts may be waiting for the user. */
const STOPPING: ToolError["code"][] = ["outcome_unknown", "permission_denied"];
/** A call changes a few dozen notes, so a later preview reaches the rest in time. */
const MAX_CHECKED = 500;
const MAX_NAMED = 50;

export async function updateWhere(context: WriteContext, args: UpdateWhereArgs): Promise<BulkWritten> {
  const { library, journal, call } = context;
  const { add_tags, remove_tags, set_pinned } = args;
  const details = await readDetails(context, { add_tags, remove_tags, pinned: set_pinned });
  if (details.add.length + details.remove.length === 0 && set_pinned === undefined) {
    throw invalid("There is nothing to change. Give add_tags, remove_tags or set_pinned.");
  }
  const { notes, dates, originals } = await selectNotes(context, args);
  const matches = notes.filter((note) => !library.folderOf(note).isTrash);
  warnOfTrashed(context, args.ids ?? [], false);
  if (!args.confirm) warnOfLookalikes(context, matches);
  const bulk = await ifConfirmed(call, args, matches, async () => {
    await (await context.shortcut()).requireInstalled();
    const { via, expect } = filterExpectation(library, args, matches, originals);
    let hasStopped = false;
    const update = (note: Note): Promise<Note | ToolError> => {
      const aim = (
        isFirst: boolean,
      ): [Note, Conditions] => [note, isFirst ? { expected: expect(note), via } : {}];
      const isSet = note.pinned === set_pinned;
      const steps = detailSteps(context, isSet ? { ...details, pinned: undefined } : details, aim);
      // Only in case the store is behind, so it is not recorded.
      if (isSet) {
        steps.push({
          name: "the pin",
          run: (isFirst) => runPin(context, note, note.pinned, aim(isFirst)[1]),
        });
      }
      return inOrder(journal, steps).then(() => note, (error) => {
        hasStopped = STOPPING.includes(asToolError(error).code);
        return error;
      });
    };
    // Those that have the pin already come last, so that a repeated call gets further.
    const ordered = matches.toSorted((a, b) =>
      Number(a.pinned === set_pinned) - Number(b.pinned === set_pinned)
    );
    return inSteps(call, ordered, (step) => Promise.all(hasStopped ? [] : step.map(update)), { size: 1 });
  }, { named: namedBy(library, args) });
  return {
    kind: "bulk",
    ...bulk,
    dates,
    undo: bulk.steps ? undefined : await undoOf(context, matches, details),
  };
}

function warnOfLookalikes({ library, warn }: WriteContext, notes: Note[]): void {
  const unclear = notes.slice(0, MAX_CHECKED).filter((note) =>
    !note.locked && !canSingleOut(library, note, () => library.contentOf(note).text)
  );
  if (unclear.length === 0) return;
  const named = unclear.slice(0, MAX_NAMED).map(({ id, name }) => `"${name}" (${id})`);
  if (unclear.length > named.length) named.push(`${unclear.length - named.length} more`);
  warn(
    `Shortcuts finds a note by its words, and may not single out ${counted(unclear.length, "note")}` +
      `${
        notes.length > MAX_CHECKED ? ` of the first ${MAX_CHECKED}` : ""
      }, which would then stay unchanged: ` +
      `${named.join(", ")}. A title with a word of its own cures that.`,
  );
}

async function undoOf(context: WriteContext, notes: Note[], details: Details): Promise<BulkWritten["undo"]> {
  const { library, history } = context;
  const { add, remove, pinned } = details;
  const shortcut = await context.shortcut();
  const can = shortcut.can.bind(shortcut);
  const hasTags = add.length + remove.length > 0;
  const stays = (note: Note): unknown =>
    (add.length > 0 && whyTagsStay("addTags", add, library.contentOf(note), can)) ||
    (remove.length > 0 && whyTagsStay("removeTags", remove, library.contentOf(note), can)) ||
    (pinned === !note.pinned && !can(pinned ? "unpin" : "pin"));
  if ((hasTags && !history.isLasting) || notes.some(stays)) return "irreversible";
  return hasTags ? "undoEndsWithServer" : undefined;
}

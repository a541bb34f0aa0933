import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { ToolError } from "../../common/errors.ts";
import { inSteps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import { type NoteFilter, selectNotes } from "../library/selection.ts";
import type { Note } from "../model.ts";
import { type BulkWritten, type Change, PartlyWritten } from "../written.ts";
import { confirmInStore } from "./in_place/confirm_in_store.ts";
import { filterExpectation } from "./guards/expectation.ts";
import { partsFor, readExtras } from "./in_place/extra_args.ts";
import { warnOfTrashed } from "./move_where.ts";
import { inOrder } from "./in_order.ts";

export interface UpdateWhereArgs extends NoteFilter, Confirmation {
  add_tags?: string[];
  remove_tags?: string[];
  set_pinned?: boolean;
}

/** After these the next note would fare no better, and Shortcuts may be waiting for the user. */
const STOPPING: ToolError["code"][] = ["outcome_unknown", "permission_denied"];

export async function updateWhere(context: WriteContext, args: UpdateWhereArgs): Promise<BulkWritten> {
  const { library, call } = context;
  const { add_tags, remove_tags, set_pinned } = args;
  const extras = await readExtras(context, { add_tags, remove_tags, pinned: set_pinned });
  if (partsFor(context, extras).length === 0) {
    throw new ToolError(
      "invalid_argument",
      "There is nothing to change. Give add_tags, remove_tags or set_pinned.",
    );
  }
  const { notes, dates } = await selectNotes(context, args);
  const matches = notes.filter((note) => !library.folderOf(note).isTrash);
  warnOfTrashed(context, args.ids ?? [], false);
  const changes: Change[] = [];
  const bulk = await ifConfirmed(context.call, args, matches, async () => {
    await (await context.shortcut()).requireInstalled();
    const { via, expect } = filterExpectation(library, args, matches);
    let hasStopped = false;
    const update = async (note: Note): Promise<Change[] | ToolError> => {
      // A pin that is there already takes no run, so that a repeated call gets further.
      const needed = partsFor(context, {
        ...extras,
        pinned: note.pinned === set_pinned ? undefined : set_pinned,
      });
      const conditions = { expected: expect(note), via };
      try {
        const done = await inOrder(
          needed.map(({ name, run }) => ({
            name,
            run: (done) => run(note, done.length > 0 ? {} : conditions),
          })),
        );
        changes.push(...done);
        return done;
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        if (error instanceof PartlyWritten) changes.push(...error.changes);
        hasStopped = STOPPING.includes(error.code);
        return error;
      }
    };
    return inSteps(call, matches, (step) => Promise.all(hasStopped ? [] : step.map(update)), { size: 1 });
  });
  await confirmInStore(context, changes);
  return { kind: "bulk", changes, ...bulk, dates, changesTags: extras.add.length + extras.remove.length > 0 };
}

// Edits as a step of a write: recorded in the journal, with an error or a warning for each part that failed.
import { counted, ToolError } from "../../common/errors.ts";
import type { AppContext, WriteContext } from "../context.ts";
import type { Change } from "../library/journal.ts";
import type { Reminder } from "../model.ts";
import { applyEdits } from "./apply.ts";
import { type Edit, failureOf, foreseen, isUnknown } from "./edit.ts";
import { watchFiling } from "./filing.ts";

/** Makes the edits as one step of the journal. It throws only if nothing was saved. */
export async function saveEdits(context: WriteContext, edits: Edit[]): Promise<void> {
  await context.journal.expect(foreseen(edits));
  const noteFiling = await watchFiling(context, edits.flatMap(({ target }) => target ?? []));
  await applyEdits(context, edits);
  await noteFiling(edits);
  await context.journal.did(
    edits.filter((edit) => edit.isSaved || isUnknown(edit)).flatMap((edit): Change[] => [
      { ...edit, irreversible: isUnknown(edit) ? "outcome_unknown" : edit.irreversible },
      ...edit.dropped?.map((subtask): Change => ({ ...subtask, irreversible: "copied" })) ?? [],
    ]),
  );
}

/** The same for one reminder and the subtasks that move with it. Returns `old` as a reply should now show it. */
export async function saveEdit(
  context: WriteContext,
  old: Reminder,
  edit: Edit,
  followers: Edit[] = [],
): Promise<Reminder> {
  if (edit.refusal) throw edit.refusal;
  await saveEdits(context, [edit, ...followers]);
  const [{ before, after }, failure] = [edit, failureOf(edit)];
  if (failure && after.listId !== before.listId) {
    const moved = `The reminder was moved to "${after.listName}" and has the id ${after.id}.`;
    throw new ToolError(failure.code, `${moved} The other changes failed: ${failure.message}`);
  }
  if (failure) throw failure;
  warnOfFailures(context, [edit]);
  return { ...after, extras: { ...old.extras, ...after.extras } };
}

/** Once the rest is saved, an error would invite a second try, and so a duplicate. */
export function warnOfFailures({ warn }: AppContext, edits: Edit[]): void {
  const all = edits.flatMap(({ after, failures }) =>
    [...failures].map(([part, { message }]) => ({ part, message, id: after.id }))
  );
  for (const [first, ...others] of Map.groupBy(all, ({ part, message }) => part + message).values()) {
    if (!first) continue;
    const { part, message, id } = first;
    const many = counted(others.length + 1, "reminder");
    warn(
      edits.length === 1
        ? `The reminder was saved, but setting its ${part} failed: ${message}`
        : `The rest was saved, but setting the ${part} failed for ${many}, such as ${id}: ${message}`,
    );
  }
}

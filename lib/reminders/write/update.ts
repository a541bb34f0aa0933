import { invalid, messageOf, ToolError } from "../../common/errors.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findList, findReminder, findWritableList } from "../library/lookup.ts";
import { asSaved, type Fields, isNone, userLinks } from "../model.ts";
import { changed, PartlyWritten, type Written } from "../written.ts";
import { changesOfDraft, draftOf, readModificationDates, setDetails, warnOfFailures } from "./details.ts";
import { linkForCopy, type Moved, moveOne } from "./move.ts";
import { hasValues, planFields } from "./plan.ts";
import { findParent, nest } from "./subtasks.ts";

const HOW_TO_REPLACE = "Read all of it with reminders_get and offset, and send it whole. " +
  'To discard the rest without reading it, first set body to "".';

export async function updateReminder(
  context: WriteContext,
  { identifier, ...fields }: Fields & { identifier: string },
): Promise<Written> {
  if (!hasValues(fields)) throw invalid("There is nothing to change. Give a field, such as due_date.");
  const { call, source, app, longBodies, warn } = context;
  const { reminder: old, library } = await findReminder(source, identifier, "open");
  const { patch, details, warnings, surprises } = planFields(fields, old, call.now);
  warn(...warnings);
  const dropsUnread = fields.body !== undefined && context.mayBeCut(old) &&
    longBodies.checkReplacing({ id: old.id, body: old.notes }, fields.body, HOW_TO_REPLACE);
  if (hasValues(details) || fields.parent !== undefined) findWritableList(library.lists, old.listId);
  const target = fields.list === undefined ? undefined : findList(library.lists, fields.list);
  const parent = fields.parent === undefined || isNone(fields.parent)
    ? undefined
    : await findParent(context, fields.parent, target?.id ?? old.listId, old);

  // The move goes first: it is the step most likely to be refused, and then nothing has changed.
  const moved = target && target.id !== old.listId
    ? await moveOne(context, old, target, fields.flagged !== undefined)
    : undefined;
  if (moved?.before.extras.parentId && fields.parent === undefined) {
    warn("It is no longer a subtask, since its parent is in another list.");
  }
  const draft = moved ? { ...draftOf(moved.before, moved.after), isBeforeKnown: true } : draftOf(old);
  if (hasValues(patch)) {
    const saved = await app.update([{ ...patch, id: draft.after.id }], call).then(only).catch((error) => {
      throw moved ? failedAfterMove(error, moved) : error;
    });
    draft.after = asSaved(draft.after, saved);
    draft.isSaved = true;
    warn(...surprises(saved));
  }
  const withoutKit = draft.after;
  if (parent || (isNone(fields.parent) && !moved)) await nest(context, draft, parent);
  await setDetails(context, [[draft, { ...(moved && linkForCopy(moved)), ...details }]]);
  const [failure] = draft.failures.values();
  if (failure && !draft.isSaved) throw failure;
  if (draft.after !== withoutKit) await readModificationDates(context, [draft]);

  warnOfFailures(context, [draft]);
  const [kept] = patch.url === "" && !old.url ? userLinks(old) : [];
  warn(kept !== undefined && `The link added in Reminders (${kept}) stays; only the app can remove it.`);
  const isToldByKit = draft.after.extras.tags !== withoutKit.extras.tags;
  if (!isToldByKit) warn(...fields.flagged === undefined ? library.warnings() : library.warnings("flagged"));
  return {
    kind: "reminder",
    reminder: draft.after,
    unread: dropsUnread ? old : undefined,
    changes: [...changesOfDraft(draft), ...moved?.subtasks.flatMap(changed) ?? []],
  };
}

function failedAfterMove(error: unknown, moved: Moved): ToolError {
  const { id, listName } = moved.after;
  const done = `The reminder was moved to "${listName}" and has the id ${id}.`;
  const code = error instanceof ToolError ? error.code : "internal";
  const message = `${done} The other changes failed: ${messageOf(error)}`;
  return new PartlyWritten({ code, message }, [moved, ...moved.subtasks].flatMap(changed));
}

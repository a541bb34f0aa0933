import { messageOf, ToolError } from "../../common/errors.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findList, findReminder } from "../library/lookup.ts";
import { asSaved, type Fields, type Reminder } from "../model.ts";
import { changed, type Written } from "../written.ts";
import { moveOne } from "./move.ts";
import { planFields } from "./plan.ts";

const HOW_TO_REPLACE = "Read all of it with reminders_get and offset, and send it whole. " +
  'To discard the rest without reading it, first set body to "".';

export async function updateReminder(
  context: WriteContext,
  { identifier, ...fields }: Fields & { identifier: string },
): Promise<Written> {
  if (Object.keys(fields).length === 0) {
    throw new ToolError("invalid_argument", "There is nothing to change. Give a field, such as due_date.");
  }
  const { call, source, app, longBodies, warn } = context;
  const { reminder: old, library } = await findReminder(source, identifier, "open");
  const { patch, warnings, surprises } = planFields(fields, old, call.now);
  warn(...warnings);
  const dropsUnread = fields.body !== undefined && context.mayBeCut(old) &&
    longBodies.checkReplacing({ id: old.id, body: old.notes }, fields.body, HOW_TO_REPLACE);

  let reminder = old;
  const target = fields.list === undefined ? undefined : findList(library.lists, fields.list);
  // The move goes first: it is the step most likely to be refused, and then nothing has changed.
  if (target && target.id !== old.listId) {
    reminder = await moveOne(context, { reminder, library }, target, fields.flagged !== undefined);
  }
  if (Object.values(patch).some((value) => value !== undefined)) {
    const saved = await app.update([{ ...patch, id: reminder.id }], call).then(only).catch((error) => {
      throw reminder === old ? error : failedAfterMove(error, reminder);
    });
    reminder = asSaved(reminder, saved);
    warn(...surprises(saved));
  }
  if (fields.flagged !== undefined) {
    reminder = await (reminder === old ? setFlag : setFlagOrWarn)(context, reminder, fields.flagged);
  }
  warn(...fields.flagged === undefined ? library.warnings() : library.warnings("flagged"));
  return {
    kind: "reminder",
    reminder,
    unread: dropsUnread ? old : undefined,
    changes: changed(old, reminder),
  };
}

/** Once the rest is saved, an error would invite a second try, and so a duplicate. */
export function setFlagOrWarn(
  context: WriteContext,
  reminder: Reminder,
  flagged: boolean,
): Promise<Reminder> {
  return setFlag(context, reminder, flagged).catch((error) => {
    context.warn(`The reminder was saved, but setting its flag failed: ${messageOf(error)}`);
    return reminder;
  });
}

async function setFlag(context: WriteContext, reminder: Reminder, flagged: boolean): Promise<Reminder> {
  await context.app.flags.set(reminder.id, flagged, context.call);
  context.pending.remember(reminder.id, { flagged });
  return { ...reminder, extras: { ...reminder.extras, flagged } };
}

function failedAfterMove(error: unknown, { id, listName }: Reminder): ToolError {
  const moved = `The reminder was moved to "${listName}" and has the id ${id}.`;
  const code = error instanceof ToolError ? error.code : "internal";
  return new ToolError(code, `${moved} The other changes failed: ${messageOf(error)}`);
}

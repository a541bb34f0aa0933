import type { Confirmation } from "../../common/bulk.ts";
import { ToolError } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import type { WriteContext } from "../context.ts";
import { select, type Selection } from "../library/selection.ts";
import { asSaved, type Filter, type Reminder } from "../model.ts";
import type { Updated } from "../written.ts";

export type BulkArgs = Filter & Confirmation;

export async function selectToWrite({ source, warn }: WriteContext, filter: Filter): Promise<Selection> {
  const selection = await select(source, filter, "write");
  warn(...selection.unchecked);
  return selection;
}

/** For each reminder, in order: how it was saved, or why it was not. */
export async function updateEach(
  { call, app }: WriteContext,
  reminders: Reminder[],
  patchFor: (reminder: Reminder) => Patch,
): Promise<(Updated | ToolError)[]> {
  if (reminders.length === 0) return [];
  const results = await app.update(reminders.map((one) => ({ ...patchFor(one), id: one.id })), call);
  return reminders.flatMap((before, index) => {
    const saved = results[index];
    return !saved ? [] : saved instanceof ToolError ? saved : { before, after: asSaved(before, saved) };
  });
}

/** As `updateEach`, once something else is saved, which an error for the whole call would hide. */
export function updateEachOrFail(
  context: WriteContext,
  reminders: Reminder[],
  patchFor: (reminder: Reminder) => Patch,
): Promise<(Updated | ToolError)[]> {
  return updateEach(context, reminders, patchFor).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    return reminders.map(() => error);
  });
}

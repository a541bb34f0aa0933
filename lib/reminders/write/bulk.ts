import type { Confirmation } from "../../common/bulk.ts";
import { ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { Patch } from "../app/protocol.ts";
import type { WriteContext } from "../context.ts";
import { select, type Selection } from "../library/selection.ts";
import { asSaved, type Filter, type Reminder } from "../model.ts";

export type BulkArgs = Filter & Confirmation;

export interface Updated {
  before: Reminder;
  after: Reminder;
}

export async function selectToWrite({ source, warn }: WriteContext, filter: Filter): Promise<Selection> {
  const selection = await select(source, filter, "write");
  warn(...selection.unchecked);
  return selection;
}

export function updateInSteps(
  { call, app }: WriteContext,
  reminders: Reminder[],
  patchFor: (reminder: Reminder) => Patch,
): Promise<Steps<Updated>> {
  return inSteps<Reminder, Updated>(call, reminders, async (step) => {
    const results = await app.update(step.map((one) => ({ ...patchFor(one), id: one.id })), call);
    return step.flatMap((before, index) => {
      const saved = results[index];
      return !saved ? [] : saved instanceof ToolError ? saved : { before, after: asSaved(before, saved) };
    });
  });
}

import type { BulkOutcome } from "../../common/bulk.ts";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { explain } from "../app/failures.ts";
import type { Outcome, ReminderRecord } from "../app/protocol.ts";
import type { Reminder } from "../model.ts";

// At about 50 ms for each reminder, a step that starts in time also ends in time.
const STEP = 50;

export interface Stepped extends BulkOutcome {
  /** Each reminder that was updated, with how it read back. */
  saved: [Reminder, ReminderRecord][];
}

/** Sends a bulk write in steps, and stops between two when time is up or the daemon fails. */
export async function inSteps(
  reminders: readonly Reminder[],
  call: Call,
  send: (ids: string[]) => Promise<Outcome>,
): Promise<Stepped> {
  const result: Stepped = { done: 0, failed: [], remaining: [], saved: [] };
  const fail = ({ id }: Reminder, { code, message }: ToolError): void =>
    void result.failed.push({ id, code, message });
  let next = 0;
  while (next < reminders.length && !call.stopping.aborted) {
    const step = reminders.slice(next, next + STEP);
    try {
      const outcome = await send(step.map(({ id }) => id));
      const failures = new Map(outcome.failures.map((failure) => [failure.index, explain(failure)]));
      for (const [index, reminder] of step.entries()) {
        const failure = failures.get(index);
        const saved = failure ? undefined : outcome.reminders.shift();
        if (failure) fail(reminder, failure);
        else result.done++;
        if (saved) result.saved.push([reminder, saved]);
      }
    } catch (error) {
      if (next === 0 || !(error instanceof ToolError)) throw error;
      result.warnings = [`Stopped early: ${error.message}`];
      // A step that may have been made must not be offered for a second try.
      if (error.code === "outcome_unknown") {
        step.forEach((reminder) => fail(reminder, error));
        next += step.length;
      }
      break;
    }
    next += step.length;
    call.progress(next, reminders.length);
  }
  result.remaining = reminders.slice(next).map(({ id }) => id);
  return result;
}

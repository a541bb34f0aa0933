import type { Call } from "./call.ts";
import { ToolError } from "./errors.ts";

// Small enough that a step which starts in time also ends in time.
const STEP_SIZE = 50;

/** How far a bulk write came. */
export interface Steps<Done> {
  /** What was done to each item that succeeded. */
  done: Done[];
  failed: { id: string; error: ToolError }[];
  /** The ids that were not tried, because time ran out, the call was cancelled or the app stopped answering. */
  remaining: string[];
  warnings: string[];
}

export interface StepRules<Item> {
  size?: number;
  /** Whether two neighbours can be sent in one step. */
  together?(one: Item, next: Item): boolean;
}

/**
 * Sends a bulk write in steps, and between them reports progress and heeds the clock. `send` gives an outcome
 * for each item that it tried, in order; if it tried fewer than it was given, the write ends there.
 */
export async function inSteps<Item extends { id: string }, Done>(
  call: Call,
  items: readonly Item[],
  send: (step: Item[]) => Promise<(Done | ToolError)[]>,
  { size = STEP_SIZE, together = () => true }: StepRules<Item> = {},
): Promise<Steps<Done>> {
  const steps: Steps<Done> = { done: [], failed: [], remaining: [], warnings: [] };
  let tried = 0;
  for (let goesOn = true; goesOn && tried < items.length && !call.stopping.aborted;) {
    const next = items.slice(tried, tried + size);
    const apart = next.findIndex((item, at) => at > 0 && !together(next[at - 1] ?? item, item));
    const step = apart < 0 ? next : next.slice(0, apart);
    const outcomes = await send(step).catch((error) => {
      if (tried === 0 || !(error instanceof ToolError)) throw error;
      goesOn = false;
      steps.warnings.push(`Stopped early: ${error.message}`);
      // A step that may have been made must not be offered for a second try.
      return error.code === "outcome_unknown" ? step.map(() => error) : [];
    });
    outcomes.forEach((outcome, index) => {
      if (outcome instanceof ToolError) steps.failed.push({ id: step[index]?.id ?? "", error: outcome });
      else steps.done.push(outcome);
    });
    tried += outcomes.length;
    goesOn &&= outcomes.length === step.length;
    call.progress(tried, items.length);
  }
  return { ...steps, remaining: items.slice(tried).map(({ id }) => id) };
}

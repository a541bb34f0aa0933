import { formatSteps } from "../common/bulk.ts";
import { ToolError } from "../common/errors.ts";
import { cut, type Reply } from "../common/replies.ts";
import { KEPT_DAYS } from "./file.ts";
import type { HistoryContext } from "./half.ts";
import type { Recorded } from "./history.ts";
import { unknownOutcome } from "./obstacles.ts";

export async function undoChange(context: HistoryContext, args: { change: string }): Promise<Reply> {
  const { call, history, halves } = context;
  const half = halves.get((await findChange(context, args.change)).app);
  if (!half) throw noSuchChange(args.change);
  return (await half()).undoing(call, async ({ isHidden, undo }) => {
    // Read again under the lock: another server may just have undone it.
    const change = await findChange(context, args.change);
    const { items, undone } = change;
    if (items.length > 0 && items.every(isHidden)) throw noSuchChange(args.change);
    if (change.outcomeUnknown) throw unknownOutcome();
    const open = items.filter((item, place) => !undone.has(place) && !isHidden(item));
    if (open.length === 0) {
      throw new ToolError("conflict", "That change has already been undone. Nothing was changed.");
    }

    const steps = await undo(open);
    const [firstFailure] = steps.failed;
    if (
      firstFailure && steps.failed.filter(({ error }) => error.code === "unsupported").length === open.length
    ) {
      throw firstFailure.error;
    }
    const done = new Set(steps.done.map(({ item }) => item));
    const places = items.flatMap((item, place) => done.has(item) ? [place] : []);
    const did = steps.done.flatMap(({ did = [] }) => did);
    const warnings = done.size > 0 ? await history.recordUndo(call, change, places, did) : [];
    if (steps.remaining.length > 0) warnings.push("Call undo again to go on with the rest.");
    return { matched: open.length, ...formatSteps(steps, {}, warnings) };
  });
}

async function findChange({ call, history }: HistoryContext, id: string): Promise<Recorded> {
  const wanted = id.trim().toLowerCase();
  const change = (await history.changes(call)).find((other) => other.id === wanted);
  if (!change) throw noSuchChange(id);
  return change;
}

function noSuchChange(id: string): ToolError {
  return new ToolError(
    "not_found",
    `There is no change "${
      cut(id, 100)
    }", or it has expired: changes are kept for ${KEPT_DAYS} days. history lists them.`,
  );
}

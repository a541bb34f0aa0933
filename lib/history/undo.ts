import { formatSteps } from "../common/bulk.ts";
import { NOTHING_CHANGED, ToolError } from "../common/errors.ts";
import { cut, type Reply } from "../common/replies.ts";
import { KEPT_DAYS } from "./file.ts";
import type { HistoryContext, Undone } from "./app.ts";
import type { Recorded } from "./history.ts";
import { unknownOutcome } from "./obstacles.ts";

const CUT_SHORT = "That change was cut short. If its last step is not among these, look for it in the app.";

export async function undoChange(context: HistoryContext, args: { change: string }): Promise<Reply> {
  const { call, history, apps } = context;
  const load = apps.get((await findChange(context, args.change)).app);
  if (!load) throw noSuchChange(args.change);
  return (await load()).undoing(call, async ({ isHidden, undo }) => {
    // Read again under the lock: another server may just have undone it.
    const change = await findChange(context, args.change);
    const { items, undone } = change;
    if (items.length === 0) throw unknownOutcome();
    if (items.every(isHidden)) throw noSuchChange(args.change);
    const open = items.filter((item, place) => !undone.has(place) && !isHidden(item));
    if (open.length === 0) {
      throw new ToolError("conflict", `That change has already been undone. ${NOTHING_CHANGED}`);
    }

    const warnings: string[] = [];
    const placeOf = new Map(items.map((item, place) => [item, place]));
    const record = async (step: Undone[]): Promise<void> => {
      const fresh = step.filter(({ item }) => placeOf.has(item));
      if (fresh.length === 0) return;
      const places = fresh.flatMap(({ item }) => placeOf.get(item) ?? []);
      for (const { item } of fresh) placeOf.delete(item);
      warnings.push(...await history.recordUndo(call, change, places, fresh.flatMap(({ did = [] }) => did)));
    };
    const steps = await undo(open, record);
    await record(steps.done);
    const refused = steps.failed.filter(({ error }) => error.code === "unsupported");
    if (refused[0] && refused.length === open.length) throw refused[0].error;
    if (steps.remaining.length > 0) warnings.push("Call undo again to go on with the rest.");
    if (change.outcomeUnknown) warnings.push(CUT_SHORT);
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

import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { Item } from "../../history/file.ts";
import type { Undone } from "../../history/app.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { unknownRecord } from "../../history/obstacles.ts";
import type { WriteContext } from "../context.ts";
import { type NoteItem, parseItem } from "../library/recorded.ts";
import type { Change } from "../written.ts";
import { undoFolder } from "./folders.ts";
import { obstacleTo } from "./look.ts";
import { undoEdit, undoMoves } from "./notes.ts";
import { itemsOf, type Kept } from "./record.ts";

/** Undoes the items of one change. `open` gives a context whose library shows the steps so far. */
export async function undoItems(
  call: Call,
  open: () => Promise<WriteContext>,
  recorded: ItemRecords,
  memory: UndoMemory<Kept>,
  items: Item[],
): Promise<Steps<Undone>> {
  const records = new Map(recorded);
  const warningsByStep: (readonly string[])[] = [];
  const send = async (step: Item[]): Promise<(Undone | ToolError)[]> => {
    const context = await open();
    warningsByStep.push(context.warnings);
    const [raw] = step;
    if (!raw) return [];
    const moves = step.flatMap((item) => plainMove(item) ?? []);
    if (moves.length > 0) {
      const outcomes = await undoMoves(context, records, moves);
      return outcomes.map((outcome, at) =>
        outcome instanceof ToolError ? outcome : undone(context, step[at] ?? raw, outcome)
      );
    }
    try {
      const [item, obstacle] = [parseItem(raw), obstacleTo(raw, memory)];
      if (obstacle || !item) return [obstacle ?? unknownRecord()];
      if (item.kind === "note") {
        return [undone(context, raw, await undoEdit(context, records, item, memory.get(item.memory)))];
      }
      const did = await undoFolder(context, records, item);
      for (const left of did) records.set(left.id, [...records.get(left.id) ?? [], left]);
      return [{ item: raw, did }];
    } catch (error) {
      if (error instanceof ToolError) return [error];
      throw error;
    }
  };
  const routes = new Map(items.map((item) => [item, routeOf(item)]));
  const ordered = [...Map.groupBy(items.toReversed(), (item) => routes.get(item)).values()].flat();
  const together = (a: Item, b: Item): boolean =>
    routes.get(a) !== undefined && routes.get(a) === routes.get(b);
  const steps = await inSteps(call, ordered, send, { together });
  return { ...steps, warnings: [...warningsByStep.flat(), ...steps.warnings] };
}

function plainMove(raw: Item): NoteItem | undefined {
  const item = parseItem(raw);
  const isPlain = item?.kind === "note" && item.from && !item.irreversible && !item.memory &&
    !item.previous &&
    item.wasPinned === undefined;
  return isPlain ? item : undefined;
}

/** Moves between the same two folders go back together. */
function routeOf(raw: Item): string | undefined {
  const move = plainMove(raw);
  return move && `${move.from} ${move.folder}`;
}

/** Each note now stands for what it was before the change, so that the change before that can be undone too. */
function undone({ library }: WriteContext, raw: Item, changes: Change[]): Undone {
  const item = parseItem(raw);
  const formerly = item?.kind === "note" ? [item, item.previous] : [];
  const did = itemsOf(changes, { before: library }).map((left) => {
    const sameAs = formerly.find((note) => note?.id === left.id)?.stampBefore;
    return { ...left, sameAs };
  });
  return { item: raw, did };
}

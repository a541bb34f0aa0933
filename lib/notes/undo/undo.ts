import type { Call } from "../../common/call.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { Undone } from "../../history/app.ts";
import type { Item } from "../../history/file.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { unknownRecord } from "../../history/obstacles.ts";
import type { WriteContext } from "../context.ts";
import { runsOf } from "../document/spans.ts";
import { type NoteItem, parseItem } from "../library/recorded.ts";
import type { NotesJournal } from "../write/journal.ts";
import type { OldText } from "../write/record.ts";
import { Salt } from "../write/stamps.ts";
import { undoFolder } from "./folders.ts";
import { undoEdit, undoMoves } from "./notes.ts";
import { obstacleTo } from "./present.ts";

export interface UndoRun {
  call: Call;
  /** Gives a context whose library shows the steps so far. */
  open(): Promise<WriteContext & { journal: NotesJournal }>;
  records: ItemRecords;
  memory: UndoMemory<OldText>;
  record(step: Undone[]): Promise<void>;
}

/** Undoes the items of one change, the last first. */
export async function undoItems(
  { call, open, memory, record, ...run }: UndoRun,
  items: Item[],
): Promise<Steps<Undone>> {
  const records = new Map(run.records);
  const warnings: string[] = [];
  const undoOne = async (context: WriteContext & { journal: NotesJournal }, raw: Item): Promise<Undone> => {
    const [item, obstacle] = [parseItem(raw), obstacleTo(raw, memory)];
    if (obstacle || !item) throw obstacle ?? unknownRecord();
    if (item.kind === "folder") {
      const did = await undoFolder(context, records, item);
      for (const left of did) records.set(left.id, [...records.get(left.id) ?? [], left]);
      return { item: raw, did };
    }
    const { note, state } = await undoEdit(context, records, item, memory.get(item.memory));
    const stamp = Salt.for(context.library, note).stamp(state);
    return undone(context.journal, raw, { kind: "note", id: note.id, folder: note.folderId, stamp });
  };
  const send = async (step: Item[]): Promise<(Undone | ToolError)[]> => {
    const context = await open();
    const moves = step.flatMap((item) => plainMove(item) ?? []);
    const outcomes = moves.length === 0
      ? await Promise.all(step.map((raw) => undoOne(context, raw).catch(asToolError)))
      : (await undoMoves(context, records, moves)).flatMap((outcome, at): (Undone | ToolError)[] =>
        outcome instanceof ToolError
          ? [outcome]
          : step.slice(at, at + 1).map((raw) => undone(context.journal, raw))
      );
    await record(outcomes.filter((outcome): outcome is Undone => !(outcome instanceof ToolError)));
    warnings.push(...context.warnings);
    return outcomes;
  };
  // Moves between the same two folders go back together.
  const ways = new Map(
    items.map((item) => [item, [plainMove(item)].map((move) => move && `${move.from} ${move.folder}`)[0]]),
  );
  // But none passes a folder's step: a folder is made before notes go back to it, and deleted after they have left.
  const ordered = runsOf(items.toReversed(), ({ kind }) => kind === "folder")
    .flatMap((run) => [...Map.groupBy(run, (item) => ways.get(item)).values()].flat());
  const together = (a: Item, b: Item): boolean => ways.get(a) !== undefined && ways.get(a) === ways.get(b);
  const steps = await inSteps(call, ordered, send, { together });
  return { ...steps, warnings: [...warnings, ...steps.warnings] };
}

function plainMove(raw: Item): NoteItem | undefined {
  const item = parseItem(raw);
  if (item?.kind !== "note" || !item.from) return undefined;
  const { irreversible, memory, previous, oldLines, wasPinned } = item;
  return irreversible || memory || previous || oldLines || wasPinned !== undefined ? undefined : item;
}

/**
 * Each note now stands for what it was before the change, so that the change before that can be undone too.
 * `asFound` is for a note that an undo which was cut short had already put back.
 */
function undone({ items }: NotesJournal, raw: Item, asFound?: NoteItem): Undone {
  const item = parseItem(raw);
  const did = (item?.kind === "note" ? [item.previous, item] : []).flatMap((before) => {
    const left = before && (items.get(before.id) ?? (before === item ? asFound : undefined));
    return left ? [{ ...left, sameAs: before.stampBefore }] : [];
  });
  return { item: raw, did };
}

import type { Call } from "../common/call.ts";
import { messageOf, NOTHING_CHANGED, ToolError } from "../common/errors.ts";
import { type Reply, withoutEmpty } from "../common/replies.ts";
import type { Steps } from "../common/steps.ts";
import { type Entry, HistoryFile, isExpired, type Item, type WriteEntry } from "./file.ts";
import { Journal } from "./journal.ts";

export const OUTCOME_UNKNOWN = "outcome_unknown";

export type AppName = "notes" | "reminders";

/** One recorded write, with what has been undone of it since. */
export interface Recorded {
  id: string;
  time: number;
  tool: string;
  app: string;
  items: readonly Item[];
  /** Places in `items`. */
  undone: Set<number>;
  outcomeUnknown: boolean;
}

/** By id, each item as the writes and undos left it, the oldest first. */
export type ItemRecords = ReadonlyMap<string, readonly Item[]>;

/** The record of changes that all servers with one data folder share. */
export class History {
  readonly #file: HistoryFile;
  readonly #changes = new WeakMap<readonly Entry[], Recorded[]>();
  readonly #records = new WeakMap<readonly Entry[], ItemRecords>();

  /** `isLasting` is false where the process ends with the call, and its memory with it. */
  constructor(private readonly dataDir: string, readonly isLasting: boolean) {
    this.#file = new HistoryFile(dataDir);
  }

  /** Runs a write and records its journal. The reply, or the error, then says what was changed. */
  async write(call: Call, app: AppName, work: (journal: Journal) => Promise<Reply>): Promise<Reply> {
    await this.#recordKilled();
    const entry = newEntry(call, app);
    await using journal = await Journal.begin(this.dataDir, entry);
    const reply = await work(journal).catch(async (error) => {
      throw await this.#recordFailure(entry, journal, error);
    });
    const items = [...journal.done];
    if (items.length === 0) return reply;
    const failure = await this.#append({ ...entry, items });
    const { warnings = [], ...fields } = reply;
    const irreversible = Boolean(failure) || items.some((item) => item.irreversible);
    return {
      ...fields,
      ...withoutEmpty({
        change: !failure && entry.change,
        irreversible,
        undoEndsWithServer: items.some((item) => item.memory && !item.irreversible) && !failure,
        warnings: [warnings, failure ? `${failure}, so it cannot be undone.` : []].flat(),
      }),
    };
  }

  /** Returns a warning if it could not be recorded. */
  async recordUndo(call: Call, { id, app }: Recorded, undone: number[], items: Item[]): Promise<string[]> {
    const time = call.now.epochMilliseconds;
    const failure = await this.#append({ version: 1, type: "undo", change: id, time, app, undone, items });
    return failure ? [`${failure}, so history does not show it as undone.`] : [];
  }

  /** The newest first. */
  async changes(call: Call): Promise<Recorded[]> {
    await this.#recordKilled();
    const all = this.#changes.getOrInsertComputed(await this.#entries(), changesIn);
    const now = call.now.epochMilliseconds;
    return all.filter(({ time }) => !isExpired(time, now));
  }

  /** The very same map for as long as nothing is recorded. */
  async records(): Promise<ItemRecords> {
    await this.#recordKilled();
    return this.#records.getOrInsertComputed(
      await this.#entries(),
      (entries) => Map.groupBy(entries.flatMap(({ items }) => items), ({ id }) => id),
    );
  }

  /** Returns the error to answer with. */
  async #recordFailure(entry: WriteEntry, { done, expected }: Journal, error: unknown): Promise<unknown> {
    const known = error instanceof ToolError ? error : undefined;
    const isUnknown = known ? known.code === "outcome_unknown" : expected.length > 0;
    if (done.length === 0 && !isUnknown) return known?.adding(NOTHING_CHANGED) ?? error;
    const items = [...done, ...isUnknown ? expected : []];
    const failure = await this.#append({ ...entry, items, outcomeUnknown: isUnknown || undefined });
    if (!known || failure || done.length === 0) return error;
    return known.adding(`What was done is the change ${entry.change}.`);
  }

  /** What cannot be recorded now is left for the next time. */
  #recordKilled(): Promise<void> {
    return Journal.recover(this.dataDir, (entry) => this.#file.append(entry)).catch(() => {});
  }

  #entries(): Promise<readonly Entry[]> {
    return this.#file.entries().catch((error) => {
      throw new ToolError(
        "unavailable",
        `The history in ${this.#file.path} cannot be read (${
          messageOf(error)
        }). Check the file, or move it away to start afresh.`,
      );
    });
  }

  #append(entry: Entry): Promise<string | undefined> {
    return this.#file.append(entry).then(
      () => undefined,
      (error) => `This was done, but could not be recorded in ${this.#file.path} (${messageOf(error)})`,
    );
  }
}

/** The items of a bulk write of which it is not known whether they were changed. */
export function unknownItems(steps: Steps<unknown> | undefined): Item[] {
  return (steps?.failed ?? []).filter(({ error }) => error.code === "outcome_unknown")
    .map(({ id }) => ({ id, irreversible: OUTCOME_UNKNOWN }));
}

function newEntry({ now, tool }: Call, app: AppName): WriteEntry {
  const time = now.epochMilliseconds;
  const change = `${time.toString(36)}-${crypto.randomUUID().slice(0, 6)}`;
  return { version: 1, type: "write", change, time, app, tool, items: [] };
}

function changesIn(entries: readonly Entry[]): Recorded[] {
  const changes = new Map<string, Recorded>();
  for (const entry of entries) {
    const { change: id, time, app, items } = entry;
    if (entry.type === "undo") entry.undone.forEach((place) => changes.get(id)?.undone.add(place));
    else {
      const { tool, outcomeUnknown = false } = entry;
      changes.set(id, { id, time, tool, app, items, undone: new Set(), outcomeUnknown });
    }
  }
  return [...changes.values()].reverse();
}

import type { Call } from "../common/call.ts";
import { messageOf, ToolError } from "../common/errors.ts";
import { type Reply, withoutEmpty } from "../common/replies.ts";
import type { Steps } from "../common/steps.ts";
import { type Entry, HistoryFile, isExpired, type Item, parseEntry } from "./file.ts";
import { UnfinishedWrites } from "./unfinished.ts";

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
export type Trails = ReadonlyMap<string, readonly Item[]>;

/** The record of changes that all servers with one data folder share. */
export class History {
  readonly #file: HistoryFile;
  readonly #unfinished: UnfinishedWrites;
  readonly #changes = new WeakMap<readonly Entry[], Recorded[]>();
  readonly #trails = new WeakMap<readonly Entry[], Trails>();

  /** `isLasting` is false where the process ends with the call, and its memory with it. */
  constructor(dataDir: string, readonly isLasting: boolean) {
    this.#file = new HistoryFile(dataDir);
    this.#unfinished = new UnfinishedWrites(dataDir);
  }

  /** If this server is killed before the result is disposed of, the write is listed with an unknown outcome. */
  async begin(call: Call, app: AppName): Promise<AsyncDisposable | undefined> {
    await this.#recordKilled();
    return this.#unfinished.begin(JSON.stringify(writeEntry(call, app, [], true))).catch(() => undefined);
  }

  /** Records what a write did, and returns its reply with `change` and `irreversible`. It never fails. */
  async record(call: Call, app: AppName, items: Item[], reply: Reply): Promise<Reply> {
    if (items.length === 0) return reply;
    const { change, failure } = await this.#recordWrite(call, app, items, false);
    const { warnings, ...fields } = reply;
    const said = [
      ...Array.isArray(warnings) ? warnings : [],
      ...failure ? [`${failure}, so it cannot be undone.`] : [],
    ];
    const irreversible = !change || items.some((item) => item.irreversible);
    return { ...fields, ...withoutEmpty({ change, irreversible, warnings: said }) };
  }

  /** Records a failed write if its end is not known, or it had done `items`. Returns the error to answer with. */
  async recordFailure(call: Call, app: AppName, items: Item[], error: unknown): Promise<unknown> {
    if (!(error instanceof ToolError)) return error;
    const isUnknown = error.code === "outcome_unknown";
    if (items.length === 0 && !isUnknown) return error;
    const { change } = await this.#recordWrite(call, app, items, isUnknown);
    if (!change || isUnknown) return error;
    return new ToolError(
      error.code,
      `${error.message} What was done is the change ${change}.`,
      error.candidates,
    );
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
  async trails(): Promise<Trails> {
    return this.#trails.getOrInsertComputed(
      await this.#entries(),
      (entries) => Map.groupBy(entries.flatMap(({ items }) => items), ({ id }) => id),
    );
  }

  async #recordWrite(
    call: Call,
    app: AppName,
    items: Item[],
    isUnknown: boolean,
  ): Promise<{ change?: string; failure?: string }> {
    const entry = writeEntry(call, app, items, isUnknown);
    const failure = await this.#append(entry);
    return failure ? { failure } : { change: entry.change };
  }

  /** What cannot be recorded now is left for the next time. */
  #recordKilled(): Promise<void> {
    return this.#unfinished.collect(async (line) => {
      const entry = parseEntry(line);
      if (entry) await this.#file.append(entry);
    }).catch(() => {});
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

function writeEntry({ now, tool }: Call, app: AppName, items: Item[], isUnknown: boolean): Entry {
  const time = now.epochMilliseconds;
  const change = `${time.toString(36)}-${crypto.randomUUID().slice(0, 6)}`;
  return {
    version: 1,
    type: "write",
    change,
    time,
    app,
    tool,
    items,
    outcomeUnknown: isUnknown || undefined,
  };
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

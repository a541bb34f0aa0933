// A write that is under way keeps its steps in a locked file. One that nobody holds was left by a server that was killed.
import { join } from "node:path";
import { type Item, parseEntry, type WriteEntry } from "./file.ts";

const FOLDER_NAME = "unfinished";

/** What one write has done so far. Each line of its file is a history entry with the items of one step. */
export class Journal implements AsyncDisposable {
  #done: Item[] = [];
  #expected: Item[] = [];

  private constructor(
    private readonly entry: WriteEntry,
    private readonly path: string,
    private readonly file?: Deno.FsFile,
  ) {}

  /** A data folder that cannot be written does not stop the write. */
  static async begin(dataDir: string, entry: WriteEntry): Promise<Journal> {
    const path = join(dataDir, FOLDER_NAME, crypto.randomUUID());
    const journal = new Journal(entry, path, await createLocked(dataDir, path).catch(() => undefined));
    await journal.expect([]);
    return journal;
  }

  /** Hands the writes of killed servers to `record`, each to one server only. */
  static async recover(dataDir: string, record: (entry: WriteEntry) => Promise<void>): Promise<void> {
    for await (const { name } of Deno.readDir(join(dataDir, FOLDER_NAME))) {
      const path = join(dataDir, FOLDER_NAME, name);
      using file = await Deno.open(path, { write: true }).catch(() => undefined);
      const text = await file?.tryLock(true) && await Deno.readTextFile(path).catch(() => "");
      // An empty one is just being begun, or has just ended.
      if (!file || !text) continue;
      const steps = text.split("\n").map(parseEntry).filter((step) => step?.type === "write");
      const last = steps.at(-1);
      const done = steps.filter((step) => !step.outcomeUnknown).map(({ items }) => items).reduce(
        withStep,
        [],
      );
      if (last) {
        await record({
          ...last,
          items: last.outcomeUnknown ? [...done, ...last.items] : done,
          outcomeUnknown: true,
        });
      }
      await discard(file, path);
    }
  }

  get done(): readonly Item[] {
    return this.#done;
  }

  /** The items of the step that is under way. */
  get expected(): readonly Item[] {
    return this.#expected;
  }

  /** Says what the next step will do. That is recorded, as `unconfirmed`, only if its end is never known. */
  expect(items: readonly Item[]): Promise<void> {
    this.#expected = items.map((item) => ({ ...item, unconfirmed: true }));
    return this.#save({ ...this.entry, items: this.#expected, outcomeUnknown: true });
  }

  /** An item takes the place of what earlier steps recorded under its id. */
  did(items: readonly Item[]): Promise<void> {
    this.#expected = [];
    this.#done = withStep(this.#done, items);
    return this.#save({ ...this.entry, items: [...items] });
  }

  /** Puts `items` in place of all steps, where the end of a write tells more than they did. */
  restate(items: readonly Item[]): void {
    this.#done = [...items];
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using file = this.file;
    if (file) await discard(file, this.path);
  }

  async #save(step: WriteEntry): Promise<void> {
    if (!this.file) return;
    await Deno.writeTextFile(this.path, `${JSON.stringify(step)}\n`, { append: true, create: false })
      .catch(() => {});
  }
}

function withStep(done: readonly Item[], step: readonly Item[]): Item[] {
  const ids = new Set(step.map(({ id }) => id));
  return [...done.filter(({ id }) => !ids.has(id)), ...step];
}

async function createLocked(dataDir: string, path: string): Promise<Deno.FsFile> {
  await Deno.mkdir(join(dataDir, FOLDER_NAME), { recursive: true, mode: 0o700 });
  const file = await Deno.open(path, { write: true, createNew: true, mode: 0o600 });
  await file.lock(true);
  return file;
}

async function discard(file: Deno.FsFile, path: string): Promise<void> {
  await file.truncate().then(() => Deno.remove(path)).catch(() => {});
}

// A write that is under way holds a locked file. One that nobody holds was left by a server that was killed.
import { join } from "node:path";

const FOLDER_NAME = "unfinished";

export class UnfinishedWrites {
  readonly #folder: string;

  constructor(dataDir: string) {
    this.#folder = join(dataDir, FOLDER_NAME);
  }

  /** `line` is left behind if the process ends before the result is disposed of. */
  async begin(line: string): Promise<AsyncDisposable> {
    await Deno.mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const path = join(this.#folder, crypto.randomUUID());
    await using held = new AsyncDisposableStack();
    const file = held.use(await Deno.open(path, { write: true, createNew: true, mode: 0o600 }));
    held.defer(() => discard(file, path));
    await file.lock(true);
    await file.write(new TextEncoder().encode(line));
    return held.move();
  }

  /** Hands over each line that was left behind, to one server only. */
  async collect(take: (line: string) => Promise<void>): Promise<void> {
    for await (const { name } of Deno.readDir(this.#folder)) {
      const path = join(this.#folder, name);
      using file = await Deno.open(path, { write: true }).catch(() => undefined);
      const line = await file?.tryLock(true) && await Deno.readTextFile(path).catch(() => "");
      // An empty one is just being begun, or has just ended.
      if (!file || !line) continue;
      await take(line);
      await discard(file, path);
    }
  }
}

async function discard(file: Deno.FsFile, path: string): Promise<void> {
  await file.truncate().then(() => Deno.remove(path)).catch(() => {});
}

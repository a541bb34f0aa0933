import { join } from "node:path";
import { type Call, notStarted } from "../common/call.ts";
import { shortHash } from "../common/hash.ts";
import { PRODUCT_NAME } from "../common/product.ts";
import { Queue } from "../common/queue.ts";
import { lockFolder } from "./atomic_file.ts";

type Held = { path: string } & Disposable;

/**
 * Runs jobs one at a time across all servers with one data folder, by a lock that ends with its process.
 * A job whose call stops while it waits never starts. A job must not wait for its own queue.
 */
export class SharedQueue {
  readonly #queue = new Queue();

  constructor(private readonly dataDir: string, private readonly name: string) {}

  /** `job` is given the locked folder, for what it must leave to the next job. */
  run<T>(call: Call, job: (folder?: string) => Promise<T>): Promise<T> {
    return this.#queue.run(call, async () => {
      // Where nothing can be locked, jobs still run, and wait only for those of this server.
      using held = await this.#lockIn(join(this.dataDir, "locks"), call)
        .catch(async () => this.#lockIn(await spareFolder(this.dataDir), call))
        .catch(() => undefined);
      if (call.stopping.aborted) throw notStarted();
      return await job(held?.path);
    });
  }

  async #lockIn(parent: string, { stopping }: Call): Promise<Held | undefined> {
    const path = join(parent, this.name);
    try {
      // Held by whoever is next, or a busy server would take the lock back before any other had looked.
      using _next = await lockFolder(join(path, "next"), stopping);
      return { ...await lockFolder(path, stopping), path };
    } catch (error) {
      if (stopping.aborted) return undefined;
      throw error;
    }
  }
}

/** For a data folder that cannot be written. Not under TMPDIR, which only some clients pass on. */
export async function spareFolder(dataDir: string): Promise<string> {
  const key = shortHash(`${Deno.uid()} ${dataDir}`);
  const path = `/tmp/${PRODUCT_NAME}-locks-${key}`;
  await Deno.mkdir(path, { recursive: true, mode: 0o700 });
  const { uid, isDirectory } = await Deno.lstat(path);
  if (!isDirectory || uid !== Deno.uid()) throw new Error(`${path} is not this user's own folder.`);
  return path;
}

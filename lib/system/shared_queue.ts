import { join, resolve } from "node:path";
import { type Call, notStarted } from "../common/call.ts";
import { messageOf, ToolError } from "../common/errors.ts";
import { shortHash } from "../common/hash.ts";
import { PRODUCT_NAME } from "../common/product.ts";
import { Queue } from "../common/queue.ts";
import { lockFolder } from "./atomic_file.ts";

/**
 * Runs jobs one at a time across all of this user's servers that use `resource`, the path of a store or a program.
 * The lock ends with its process. A job whose call stops while it waits never starts. A job must not wait for its
 * own queue.
 */
export class SharedQueue {
  readonly #queue = new Queue();

  constructor(private readonly resource: string, private readonly name: string) {}

  /** `job` is given the locked folder, for what it must leave to the next job. A restart of the Mac empties it. */
  run<T>(call: Call, job: (folder: string) => Promise<T>): Promise<T> {
    return this.#queue.run(call, async () => {
      using held = await this.#lock(call).catch((error) => {
        if (call.stopping.aborted) throw notStarted();
        const cause = `The lock that keeps servers from writing at once cannot be taken (${
          messageOf(error)
        }).`;
        throw new ToolError(
          "unavailable",
          `${cause} Remove ${userFolder()}, and try again.`,
        );
      });
      if (call.stopping.aborted) throw notStarted();
      return await job(held.path);
    });
  }

  async #lock({ stopping }: Call): Promise<{ path: string } & Disposable> {
    const path = join(await sharedFolder(this.resource), this.name);
    // Held by whoever is next, or a busy server would take the lock back before any other had looked.
    using _next = await lockFolder(join(path, "next"), stopping);
    return { ...await lockFolder(path, stopping), path };
  }
}

/** The same for every server of this user, whatever its data folder and however `resource` is spelt. */
export async function sharedFolder(resource: string): Promise<string> {
  const parent = userFolder();
  await Deno.mkdir(parent, { recursive: true, mode: 0o700 });
  const { uid, isDirectory } = await Deno.lstat(parent);
  if (!isDirectory || uid !== Deno.uid()) throw new Error("its folder is not this user's own");
  return join(parent, shortHash(await Deno.realPath(resource).catch(() => resolve(resource))));
}

/** Not under TMPDIR, which only some clients pass on. */
function userFolder(): string {
  return `/tmp/${PRODUCT_NAME}-locks-${Deno.uid()}`;
}

import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { notStarted } from "../common/call.ts";

const LOCK_POLL_MS = 5;

/** Replaces a file in one step: whenever the process ends, the file is wholly old or wholly new. */
export async function replaceFile(path: string, bytes: Uint8Array, mode: number): Promise<void> {
  using folder = await lockFolder(dirname(path));
  await folder.replace(basename(path), bytes, mode);
}

export interface LockedFolder extends Disposable {
  replace(name: string, bytes: Uint8Array, mode: number): Promise<void>;
}

/**
 * Keeps other servers from writing in a folder, which is made if need be. The lock is on the folder
 * itself, so it leaves no file, and it ends with the process.
 */
export async function lockFolder(path: string, stopping?: AbortSignal): Promise<LockedFolder> {
  await Deno.mkdir(path, { recursive: true, mode: 0o700 });
  const folder = await Deno.open(path);
  try {
    while (!await folder.tryLock(true)) {
      if (stopping?.aborted) throw notStarted();
      await sleep(LOCK_POLL_MS);
    }
  } catch (error) {
    folder.close();
    throw error;
  }
  return {
    replace: (name, bytes, mode) => writeThenRename(join(path, name), bytes, mode),
    [Symbol.dispose]: () => folder.close(),
  };
}

async function writeThenRename(path: string, bytes: Uint8Array, mode: number): Promise<void> {
  // One fixed name under the lock, so that the next write takes away what a killed one left.
  const draft = `${path}.draft`;
  try {
    await Deno.writeFile(draft, bytes, { mode });
    using written = await Deno.open(draft);
    await written.sync();
    await Deno.rename(draft, path);
  } catch (error) {
    await Deno.remove(draft).catch(() => {});
    throw error;
  }
}

import { tmpdir } from "node:os";
import { join } from "node:path";
import { PRODUCT_NAME } from "../common/product.ts";

// The process id in a folder's name tells a later server whether its owner is still alive.
const SCRATCH_NAME = new RegExp(`^${PRODUCT_NAME}-scratch-(\\d+)-`);
const ownFolders = new Set<string>();

/** A temporary folder that only this user can read. Dispose of it as soon as the work is done. */
export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.makeTempDirSync({ prefix: `${PRODUCT_NAME}-scratch-${Deno.pid}-` });
  ownFolders.add(path);
  return { path, [Symbol.dispose]: () => remove(path) };
}

/** Whether this is the name of any server's scratch folder. */
export function isScratchName(name: string): boolean {
  return SCRATCH_NAME.test(name);
}

export function removeOwnScratch(): void {
  ownFolders.forEach(remove);
}

/** Removes what a killed server left behind. */
export function removeAbandonedScratch(): void {
  try {
    for (const { name } of Deno.readDirSync(tmpdir())) {
      const owner = SCRATCH_NAME.exec(name)?.[1];
      if (owner && !isRunning(Number(owner))) remove(join(tmpdir(), name));
    }
  } catch {
    // An unusable temporary folder is reported by the first call that needs it.
  }
}

function isRunning(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch (error) {
    return error instanceof Deno.errors.PermissionDenied;
  }
}

function remove(path: string): void {
  try {
    Deno.removeSync(path, { recursive: true });
    ownFolders.delete(path);
  } catch {
    // Another server was quicker, or the folder is another user's.
  }
}

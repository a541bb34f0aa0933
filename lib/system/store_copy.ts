import { setTimeout as sleep } from "node:timers/promises";

// File times tick coarsely, so a file this fresh can change again and keep its time.
const CLOCK_TICK_MS = 15;
const WAL_HEADER_BYTES = 32;

/** What can be seen of a live SQLite store without opening it as a database. */
export interface StoreState {
  database: string;
  log: string;
  /** Empty if there is no log. It changes whenever the log starts over. */
  logHeader: string;
  /** Whether any later write is sure to change the state. */
  settled: boolean;
}

export function storeState(path: string): StoreState {
  const now = Date.now();
  const database = Deno.statSync(path);
  const log = readLog(`${path}-wal`);
  const isSettled = (file?: Deno.FileInfo): boolean =>
    Math.abs(now - (file?.mtime?.getTime() ?? 0)) > CLOCK_TICK_MS;
  return {
    database: describe(database),
    log: log ? describe(log.info) : "",
    logHeader: log?.header ?? "",
    settled: isSettled(database) && isSettled(log?.info),
  };
}

export function isUnchanged(before: StoreState, after: StoreState): boolean {
  return before.settled && before.database === after.database && before.log === after.log &&
    before.logHeader === after.logHeader;
}

/**
 * Copies a live store with its log, and returns the state that was copied, or nothing if the copy may be
 * torn. While the log has not started over, it holds every page that a checkpoint wrote during the copy.
 */
export async function copyStore(path: string, copy: string): Promise<StoreState | undefined> {
  let before = storeState(path);
  if (!before.logHeader && !before.settled) {
    await sleep(CLOCK_TICK_MS + 1);
    before = storeState(path);
  }
  await Deno.copyFile(path, copy);
  if (before.logHeader) {
    try {
      await Deno.copyFile(`${path}-wal`, `${copy}-wal`);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return undefined;
      throw error;
    }
  }
  const after = storeState(path);
  const whole = before.logHeader ? before.logHeader === after.logHeader : isUnchanged(before, after);
  return whole ? before : undefined;
}

function describe({ ino, size, mtime }: Deno.FileInfo): string {
  return `${ino} ${size} ${mtime?.getTime()}`;
}

function readLog(path: string): { info: Deno.FileInfo; header: string } | undefined {
  try {
    using file = Deno.openSync(path);
    const info = file.statSync();
    const header = new Uint8Array(WAL_HEADER_BYTES);
    return { info, header: header.subarray(0, file.readSync(header) ?? 0).toHex() };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

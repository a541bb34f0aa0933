import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ToolError } from "../common/errors.ts";
import { fullDiskAccessAdvice } from "./permissions.ts";
import { scratchFolder } from "./scratch.ts";
import { asNumber, DamagedStore, Database, type Origin } from "./sqlite.ts";
import { copyStore, isUnchanged, type StoreState, storeState } from "./store_copy.ts";

const RETRY_PAUSES_MS = [0, 5, 10, 20, 40, 80, 160];

export interface StoreSource<T> extends Origin {
  /** What to do when there is no file. */
  adviceIfMissing: string;
  /** Runs once for each snapshot. What it returns may keep the database for later queries. */
  read(db: Database, earlier: T | undefined): T;
}

/** Keeps a snapshot open until it is disposed of. */
export interface Lease<T> extends Disposable {
  value: T;
  /** The store has changed since, but was too busy to copy. Never write on the strength of this. */
  stale: boolean;
}

interface Snapshot<T> {
  db: Database;
  value: T;
  state: StoreState;
  begunAt: number;
  holders: number;
}

/** Private, consistent copies of a live SQLite store; each is reused until the store changes. */
export class Snapshots<T> {
  #latest?: Snapshot<T>;
  #turn: Promise<unknown> = Promise.resolve();
  #gaveUpAt = -1;

  constructor(private readonly source: StoreSource<T>) {}

  open(): Promise<Lease<T>> {
    const askedAt = performance.now();
    const lease = this.#turn.then(() => this.#lease(askedAt));
    this.#turn = lease.catch(() => {});
    return lease;
  }

  close(): void {
    if (this.#latest) release(this.#latest);
    this.#latest = undefined;
  }

  async #lease(askedAt: number): Promise<Lease<T>> {
    // Callers that waited together share one copy, or one failure to get it.
    const isCurrent = this.#latest !== undefined &&
      (this.#latest.begunAt > askedAt || isUnchanged(this.#latest.state, this.#sourceState()));
    const stale = !isCurrent && (this.#gaveUpAt > askedAt || !await this.#refresh());
    const snapshot = this.#latest;
    if (!snapshot) {
      throw new ToolError(
        "unavailable",
        `The ${this.source.label} is changing too fast to copy, as during a sync. Try again in a moment.`,
      );
    }
    snapshot.holders++;
    return { value: snapshot.value, stale, [Symbol.dispose]: () => release(snapshot) };
  }

  async #refresh(): Promise<boolean> {
    let damaged = false;
    for (const pause of RETRY_PAUSES_MS) {
      if (pause) await sleep(pause);
      try {
        const snapshot = await this.#take();
        if (!snapshot) continue;
        // Closing frees the copy's disk space, which takes a while, so the call does not wait for it.
        if (this.#latest) setTimeout(release, 0, this.#latest).unref();
        this.#latest = snapshot;
        return true;
      } catch (error) {
        // Damage that shows only once was a torn copy.
        if (damaged || !(error instanceof DamagedStore)) throw error;
        damaged = true;
      }
    }
    this.#gaveUpAt = performance.now();
    return false;
  }

  async #take(): Promise<Snapshot<T> | undefined> {
    const begunAt = performance.now();
    this.#sourceState();
    const opened = await this.#openCopy();
    if (!opened) return undefined;
    try {
      return { ...opened, value: this.source.read(opened.db, this.#latest?.value), begunAt, holders: 1 };
    } catch (error) {
      opened.db.close();
      throw error;
    }
  }

  /** The folder goes as soon as the connection holds its files, so no private text stays on disk. */
  async #openCopy(): Promise<{ db: Database; state: StoreState } | undefined> {
    let db: Database | undefined;
    try {
      using folder = scratchFolder();
      const copy = join(folder.path, "copy.sqlite");
      const state = await copyStore(this.source.path, copy);
      if (!state) return undefined;
      db = new Database(copy, this.source);
      // Otherwise a large sort would spill private text into a temporary file.
      db.first("PRAGMA temp_store = MEMORY");
      // Most pages are read once, and reusing a small cache is quicker than growing a large one.
      db.first("PRAGMA cache_size = 100");
      // One transaction for the snapshot's whole life spares each query its file locks.
      db.first("BEGIN");
      db.first("SELECT count(*) FROM sqlite_master");
      const pageSize = asNumber(db.first("PRAGMA page_size")?.page_size) ?? 1;
      // SQLite reads the missing end of a last page as zeros, without complaint.
      if (!state.logHeader && Deno.statSync(copy).size % pageSize !== 0) throw new DamagedStore(this.source);
      return { db, state };
    } catch (error) {
      db?.close();
      if (error instanceof DamagedStore) throw error;
      throw new ToolError(
        "unavailable",
        `The ${this.source.label} could not be copied into ${tmpdir()} (${messageOf(error)}). ` +
          "Free some disk space, or set TMPDIR to a writable folder.",
      );
    }
  }

  #sourceState(): StoreState {
    const { path, label, adviceIfMissing } = this.source;
    try {
      // macOS lets anyone stat a protected file; only opening it shows a denial.
      using file = Deno.openSync(path);
      if (!file.statSync().isFile) throw new Deno.errors.NotFound();
      return storeState(path);
    } catch (error) {
      if (error instanceof Deno.errors.PermissionDenied) {
        throw new ToolError(
          "permission_denied",
          `The ${label} at ${path} may not be read. ${fullDiskAccessAdvice()}`,
        );
      }
      const isMissing = error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory;
      const cause = isMissing ? `There is no ${label} at ${path}` : `${path}: ${messageOf(error)}`;
      throw new ToolError("unavailable", `${cause}. ${adviceIfMissing}`);
    }
  }
}

function release(snapshot: Snapshot<unknown>): void {
  if (--snapshot.holders === 0) snapshot.db.close();
}

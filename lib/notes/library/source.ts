import type { Call } from "../../common/call.ts";
import type { Exclusions } from "../../common/exclusions.ts";
import type { History, ItemRecords } from "../../history/history.ts";
import { IdleWork } from "../../system/idle_work.ts";
import type { Snapshots } from "../../system/snapshot.ts";
import type { NotesStore } from "../store/store.ts";
import { Digests } from "./digests.ts";
import { Hidden, type Seen } from "./hidden.ts";
import { Library } from "./library.ts";
import { PendingWrites } from "./pending.ts";

const NOTHING_SEEN: Seen = { records: new Map(), justTrashed: [] };

/** The one place where a library is built, less what is hidden: anew only when something has changed it. */
export class LibrarySource {
  readonly pending = new PendingWrites();
  readonly #digests = new Digests();
  readonly #idle = new IdleWork();
  #latest?: { library: Library; pendingVersion: number; seen: Seen };
  #seen = NOTHING_SEEN;

  constructor(
    private readonly snapshots: Snapshots<NotesStore>,
    private readonly exclusions: Exclusions,
    private readonly history: History,
    private readonly onBuilt: (library: Library) => void,
  ) {}

  /** `isStale`: the store has changed since, but was too busy to copy. */
  async open(call: Call, justTrashed: string[] = []): Promise<{ library: Library; isStale: boolean }> {
    call.keep(this.#idle.hold());
    const { value, stale } = call.keep(await this.snapshots.open());
    if (this.exclusions.isOn) await this.#consultHistory(justTrashed);
    return { library: this.over(value), isStale: stale };
  }

  /** `store` must be one that a running call keeps open. */
  over(store: NotesStore): Library {
    const { version } = this.pending;
    const seen = this.#seen;
    if (
      this.#latest?.library.store !== store || this.#latest.pendingVersion !== version ||
      this.#latest.seen !== seen
    ) {
      const catalog = this.pending.over(store);
      const hidden = this.exclusions.isOn ? new Hidden(this.exclusions, store, catalog, seen) : undefined;
      const library = new Library(store, hidden?.visible ?? catalog, this.#digests, hidden);
      this.#latest = { library, pendingVersion: version, seen };
      this.#digests.keepOnly((key) => library.noteWithKey(key));
      this.onBuilt(library);
      this.#idle.replace(this.#digests.prepare(store, library.live));
    }
    return this.#latest.library;
  }

  close(): void {
    this.#idle.close();
    this.snapshots.close();
  }

  /** Without a history that can be read, the trash shows nothing. */
  async #consultHistory(justTrashed: string[]): Promise<void> {
    const records: ItemRecords = await this.history.records().catch(() => NOTHING_SEEN.records);
    const isSame = records === this.#seen.records && justTrashed.length + this.#seen.justTrashed.length === 0;
    if (!isSame) this.#seen = { records, justTrashed };
  }
}

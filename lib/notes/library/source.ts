import type { Call } from "../../common/call.ts";
import { IdleWork } from "../../system/idle_work.ts";
import type { Snapshots } from "../../system/snapshot.ts";
import type { NotesStore } from "../store/store.ts";
import { Digests } from "./digests.ts";
import { Library } from "./library.ts";
import { PendingWrites } from "./pending.ts";

/** The one place where a library is built: anew only when the store or a write has changed it. */
export class LibrarySource {
  readonly pending = new PendingWrites();
  readonly #digests = new Digests();
  readonly #idle = new IdleWork();
  #latest?: { library: Library; pendingVersion: number };

  constructor(
    private readonly snapshots: Snapshots<NotesStore>,
    private readonly onBuilt: (library: Library) => void,
  ) {}

  /** `isStale`: the store has changed since, but was too busy to copy. */
  async open(call: Call): Promise<{ library: Library; isStale: boolean }> {
    call.keep(this.#idle.hold());
    const { value, stale } = call.keep(await this.snapshots.open());
    return { library: this.over(value), isStale: stale };
  }

  /** `store` must be one that a running call keeps open. */
  over(store: NotesStore): Library {
    const { version } = this.pending;
    if (this.#latest?.library.store !== store || this.#latest.pendingVersion !== version) {
      const library = new Library(store, this.pending.over(store), this.#digests);
      this.#latest = { library, pendingVersion: version };
      this.#digests.moveTo(library);
      this.onBuilt(library);
      this.#idle.replace(this.#digests.prepare(library));
    }
    return this.#latest.library;
  }

  close(): void {
    this.#idle.close();
    this.snapshots.close();
  }
}

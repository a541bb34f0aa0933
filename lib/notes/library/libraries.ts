import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { Exclusions, UnmetExclusion } from "../../common/exclusions.ts";
import type { History, ItemRecords } from "../../history/history.ts";
import { HiddenIdFile } from "../../system/hidden_ids.ts";
import { IdleWork } from "../../system/idle_work.ts";
import type { Snapshots } from "../../system/snapshot.ts";
import type { Folder, Note } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { storeSnapshots } from "../store/store.ts";
import { withoutOrphanedCopies } from "./copies.ts";
import { Digests } from "./digests.ts";
import { Hidden } from "./hidden.ts";
import { Library } from "./library.ts";
import { PendingWrites } from "./pending.ts";
import { compileSmartFolder } from "./smart_folder.ts";

export { USUAL_STORE_DIR } from "../store/store.ts";

const NO_RECORDS: ItemRecords = new Map();
const NONE_TRASHED: readonly string[] = [];

export interface LibrarySettings {
  storeDir?: string;
  dataDir: string;
  history: History;
  excludeFolders?: string[];
}

/** All that a library is built from, but for the pending writes. */
interface Inputs {
  source: NoteSource;
  records: ItemRecords;
  /** The notes that the running write has trashed, which history may not know yet. */
  justTrashed: readonly string[];
  now: Temporal.ZonedDateTime;
}

/** The one place that opens a source of notes, and takes out what is hidden. It builds anew only after a change. */
export class Libraries {
  readonly pending = new PendingWrites();
  readonly #snapshots: Snapshots<NoteSource>;
  readonly #exclusions: Exclusions;
  readonly #digests = new Digests();
  readonly #idle = new IdleWork();
  readonly #inputs = new WeakMap<Library, Inputs>();
  /** The hidden ones, by id. One that is deleted goes on hiding what its rules select. */
  readonly #smartFolders = new Map<string, Folder>();
  #latest?: Inputs & { library: Library; pendingVersion: number };

  constructor(
    private readonly settings: LibrarySettings,
    private readonly onBuilt: (library: Library) => void,
  ) {
    this.#snapshots = storeSnapshots(settings.storeDir);
    this.#exclusions = new Exclusions("folder", settings.excludeFolders, new HiddenIdFile(settings.dataDir));
  }

  /** Whether --exclude-folder was given. */
  get hidesFolders(): boolean {
    return this.#exclusions.isOn;
  }

  /** `isStale`: the store has changed since, but was too busy to copy. */
  async open(call: Call, justTrashed = NONE_TRASHED): Promise<{ library: Library; isStale: boolean }> {
    call.keep(this.#idle.hold());
    const { value: source, stale } = call.keep(await this.#snapshots.open());
    const latest = this.#latest;
    // Unless folders are hidden, history only matters once a note is found to be locked or erased.
    const records =
      !this.hidesFolders && latest?.source === source && latest.pendingVersion === this.pending.version
        ? latest.records
        : await this.settings.history.records().catch(() => NO_RECORDS);
    const inputs = {
      source,
      records,
      justTrashed: this.hidesFolders ? justTrashed : NONE_TRASHED,
      now: call.now,
    };
    return { library: this.#libraryOf(inputs), isStale: stale };
  }

  /** With the writes made since. The call that opened `library` must still be running. */
  withWrites(library: Library): Library {
    const inputs = this.#inputs.get(library);
    if (!inputs) throw new Error("This library was not opened here");
    return this.#libraryOf(inputs);
  }

  close(): void {
    this.#idle.close();
    this.#snapshots.close();
  }

  #libraryOf(inputs: Inputs): Library {
    const { source, records, justTrashed, now } = inputs;
    const latest = this.#latest;
    const isCurrent = latest?.source === source && latest.records === records &&
      latest.justTrashed === justTrashed && latest.pendingVersion === this.pending.version &&
      // A rule such as "edited yesterday" selects other notes as time passes.
      (this.#smartFolders.size === 0 || minuteOf(latest.now) === minuteOf(now));
    if (isCurrent) return latest.library;

    const pendingVersion = this.pending.version;
    const all = this.pending.over(source);
    const hidden = this.hidesFolders
      ? new Hidden(
        this.#exclusions,
        source,
        all,
        inputs,
        (folders, notes) => this.#selectedBy(folders, source, { ...all, notes }, now),
      )
      : undefined;
    const library = new Library(
      source,
      withoutOrphanedCopies(hidden?.visible ?? all, records),
      this.#digests,
      hidden,
    );
    if (hidden) source.hideLinksTo(hidden.notes);
    this.#latest = { ...inputs, library, pendingVersion };
    this.#inputs.set(library, inputs);
    this.#digests.keepOnly((key) => library.noteWithKey(key));
    this.onBuilt(library);
    this.#idle.replace(this.#digests.prepare(source, library.live));
    return library;
  }

  /** The notes that the smart ones among these hidden folders show, or may show. */
  #selectedBy(folders: Folder[], source: NoteSource, catalog: Catalog, now: Temporal.ZonedDateTime): Note[] {
    for (const folder of folders) {
      if (folder.smartQuery !== undefined) this.#smartFolders.set(folder.id, folder);
    }
    if (this.#smartFolders.size === 0) return [];
    const library = new Library(source, catalog, this.#digests);
    try {
      return [...this.#smartFolders.values()].flatMap((folder) => {
        const { selects, readsContent } = compileSmartFolder(folder, library, now);
        // A note that cannot be decoded may have the tag that is asked for.
        return library.live.filter((note) =>
          selects(note) || (readsContent && library.digestOf(note).damaged)
        );
      });
    } catch (error) {
      if (!(error instanceof ToolError && error.code === "unsupported")) throw error;
      throw new UnmetExclusion(
        "--exclude-folder hides a smart folder with a rule that this server does not know. Any note could be in it",
        "simplify its rules in Notes, or to exclude the folders that its notes are in instead",
      );
    }
  }
}

function minuteOf({ epochMilliseconds }: Temporal.ZonedDateTime): number {
  return Math.floor(epochMilliseconds / 60_000);
}

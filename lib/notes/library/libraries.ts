import type { Call } from "../../common/call.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import { Exclusions, UnmetExclusion } from "../../common/exclusions.ts";
import type { History, ItemRecords } from "../../history/history.ts";
import { HiddenIdFile } from "../../system/hidden_ids.ts";
import { IdleWork } from "../../system/idle_work.ts";
import type { Osascript } from "../../system/osascript.ts";
import { fullDiskAccessAdvice } from "../../system/permissions.ts";
import type { Snapshots } from "../../system/snapshot.ts";
import type { AppReader } from "../app/reading/reader.ts";
import type { Folder, Note } from "../model.ts";
import type { Catalog, NoteSource } from "../source.ts";
import { storeSnapshots } from "../store/store.ts";
import { withoutOrphanedCopies } from "./copies.ts";
import { Digests } from "./digests.ts";
import { foldersForScript, Hidden, type Seen } from "./hidden.ts";
import { Library } from "./library.ts";
import { besideStore, withMail, withoutMail } from "./mail.ts";
import { PendingWrites } from "./pending.ts";
import { compileSmartFolder } from "./smart_folder.ts";
import { ALL_SAVED, type Believed, RunningNotes, withUnsaved } from "./unsaved.ts";

export { USUAL_STORE_DIR } from "../store/store.ts";

const NO_RECORDS: ItemRecords = new Map();
const NONE_TRASHED: readonly string[] = [];
const COMPARED = ["source", "mail", "records", "justTrashed", "unsaved", "lacksMail"] as const;

const SILENT = "Notes.app did not answer in time, so a note that was just moved into a hidden folder may " +
  "still be shown, until Notes has saved that.";
const UNASKED_MAIL =
  "The notes of mail accounts, such as Gmail, may be missing: they can be read only while " +
  "Notes is open and answers. Open Notes, check that Automation is allowed (see doctor), and try again.";
const LATE_MAIL =
  "The notes of mail accounts, such as Gmail, are missing: Notes.app did not give them in time.";
const FROM_APP =
  "Without Full Disk Access, notes come from Notes.app. It shows no ticks, tags, pins, link targets, " +
  "attachments or recognised text; only notes_get shows tables and styles; and a smart folder looks empty. " +
  "notes_create is the only change that works.";

export interface LibrarySettings {
  storeDir?: string;
  dataDir: string;
  history: History;
  /** Absent when the store is not this Mac's own. */
  osascript?: Osascript;
  excludeFolders?: string[];
}

export interface Opened {
  library: Library;
  /** The store has changed since, but was too busy to copy. */
  isStale: boolean;
  /** What every reply from it should say. */
  warnings: string[];
  /** Why it may lack the notes of a mail account that is known to exist. */
  unaskedMail?: string;
}

/** All that a library is built from, but for the pending writes. */
interface Inputs extends Seen {
  /** The store or, if that may not be read, Notes.app. */
  source: NoteSource;
  mail?: NoteSource;
  now: Temporal.ZonedDateTime;
}

/** The one place that opens a source of notes, and takes out what is hidden. It builds anew only after a change. */
export class Libraries {
  readonly pending = new PendingWrites();
  readonly #snapshots: Snapshots<NoteSource>;
  readonly #exclusions: Exclusions;
  readonly #digests = new Digests();
  readonly #idle = new IdleWork();
  readonly #running?: RunningNotes;
  /** The calls that have asked it. A write looks at the store several times, and asks once. */
  readonly #asked = new WeakSet<Call>();
  #appReader?: AppReader;
  readonly #built = new WeakMap<Library, Inputs & { visible: Catalog; stored?: Library }>();
  /** The hidden ones, by id. One that is deleted goes on hiding what its rules select. */
  readonly #smartFolders = new Map<string, Folder>();
  #latest?: Inputs & { library: Library; pendingVersion: number };

  constructor(
    private readonly settings: LibrarySettings,
    private readonly onBuilt: (library: Library) => void,
  ) {
    this.#snapshots = storeSnapshots(settings.storeDir);
    this.#running = settings.osascript && new RunningNotes(settings.osascript, settings.dataDir);
    this.#exclusions = new Exclusions("folder", settings.excludeFolders, new HiddenIdFile(settings.dataDir));
  }

  /** Whether --exclude-folder was given. */
  get hidesFolders(): boolean {
    return this.#exclusions.isOn;
  }

  /**
   * The store, as a running Notes.app corrects it, and the notes of mail accounts. `justTrashed` are the notes that
   * the running write has trashed, which history may not know yet.
   */
  async open(call: Call, justTrashed = NONE_TRASHED): Promise<Opened> {
    call.keep(this.#idle.hold());
    this.pending.expire(call.now.epochMilliseconds);
    const { value: source, stale } = call.keep(await this.#snapshots.open());
    const latest = this.#latest;
    // Unless folders are hidden, history only matters once a note is found to be locked or erased.
    const isSame = !this.hidesFolders && latest?.source === source &&
      latest.pendingVersion === this.pending.version;
    const readRecords = (): Promise<ItemRecords> => this.settings.history.records().catch(() => NO_RECORDS);
    let records = isSame ? latest.records : await readRecords();
    const running = this.#running;
    const inputs = (): Inputs => {
      // A mail note that is shown from an earlier answer may be in a hidden folder by now.
      const mail = running?.isMailCurrent || !this.hidesFolders ? running?.mail : undefined;
      return {
        source,
        mail,
        records,
        justTrashed: this.hidesFolders ? justTrashed : NONE_TRASHED,
        unsaved: running?.unsavedIn(source) ?? ALL_SAVED,
        lacksMail: this.hidesFolders && running?.isMailCurrent === false,
        now: call.now,
      };
    };
    if (running && !this.#asked.has(call)) {
      this.#asked.add(call);
      await running.ask(call, () => this.#believed(inputs()));
      if (running.unsavedIn(source).locked.size > 0) records = await readRecords();
    }
    return {
      library: this.#libraryOf(inputs()),
      isStale: stale,
      warnings: this.hidesFolders && running?.hasAnswered === false ? [SILENT] : [],
      unaskedMail: running?.hasMail && !running.isMailCurrent ? UNASKED_MAIL : undefined,
    };
  }

  /** `open`, without the notes of mail accounts. */
  async openStored(call: Call, justTrashed?: readonly string[]): Promise<Opened> {
    const opened = await this.open(call, justTrashed);
    this.#running?.stopIfLate();
    return { ...opened, library: this.#stored(opened.library) };
  }

  /** `open` or, if the store may not be read, all that Notes.app shows. Only the store tells what is hidden. */
  async openAny(call: Call): Promise<Opened> {
    const opened = await this.open(call).catch(asToolError);
    if (!(opened instanceof ToolError)) {
      const isMailLate = opened.unaskedMail && this.#running?.isLate &&
        !this.#built.get(opened.library)?.mail;
      return isMailLate
        ? { ...opened, warnings: [...opened.warnings, LATE_MAIL], unaskedMail: LATE_MAIL }
        : opened;
    }
    const { osascript, history } = this.settings;
    if (opened.code !== "permission_denied" || !osascript || this.hidesFolders) throw opened;
    const { AppReader } = await import("../app/reading/reader.ts");
    const source = await (this.#appReader ??= new AppReader(osascript, false)).read(call).catch((error) => {
      throw asToolError(error).adding(
        `Notes.app is asked only for lack of Full Disk Access. ${opened.message}`,
      );
    });
    const records = await history.records().catch(() => NO_RECORDS);
    const seen = { records, justTrashed: NONE_TRASHED, unsaved: ALL_SAVED, lacksMail: false };
    return {
      library: this.#libraryOf({ source, ...seen, now: call.now }),
      isStale: false,
      warnings: [
        FROM_APP,
        `To get the rest: ${fullDiskAccessAdvice()}`,
        ...source.unread ? [source.unread.message] : [],
      ],
    };
  }

  /** For a write that made a note which only Notes.app can show. */
  askAgain(): void {
    this.#running?.expire();
  }

  /** A library of `openStored`, with the writes made since. The call that opened it must still be running. */
  withWrites(library: Library): Library {
    const built = this.#built.get(library.withMail ?? library);
    if (!built) throw new Error("This library was not opened here");
    return this.#stored(this.#libraryOf(built));
  }

  close(): void {
    this.#running?.stop();
    this.#idle.close();
    this.#snapshots.close();
  }

  #believed(inputs: Inputs): Believed {
    const catalog = this.pending.over(inputs.source);
    if (!this.hidesFolders) return { store: inputs.source, catalog };
    try {
      this.#libraryOf(inputs);
    } catch (error) {
      // A name may fit a mail folder, which only the answer will bring. If not, this is thrown again.
      if (!(error instanceof UnmetExclusion)) throw error;
    }
    return { store: inputs.source, catalog, hidden: foldersForScript(this.#exclusions, catalog.folders) };
  }

  #stored(library: Library): Library {
    const built = this.#built.get(library);
    if (!built?.mail) return library;
    const { source, visible } = built;
    return built.stored ??= new Library(source, withoutMail(visible), this.#digests, library.hidden, library);
  }

  #libraryOf(inputs: Inputs): Library {
    const { mail, records, unsaved, now } = inputs;
    const latest = this.#latest;
    const isCurrent = latest?.pendingVersion === this.pending.version &&
      COMPARED.every((input) => latest[input] === inputs[input]) &&
      // A rule such as "edited yesterday" selects other notes as time passes.
      (this.#smartFolders.size === 0 || minuteOf(latest.now) === minuteOf(now));
    if (isCurrent) return latest.library;

    const pendingVersion = this.pending.version;
    // Notes.app has no writes to catch up with.
    const written = inputs.source.database ? this.pending.over(inputs.source) : inputs.source.catalog;
    const all = withUnsaved(mail ? withMail(written, mail.catalog) : written, unsaved, records);
    const source = mail ? besideStore(inputs.source, mail) : inputs.source;
    const hidden = this.hidesFolders
      ? new Hidden(
        this.#exclusions,
        source,
        all,
        inputs,
        (folders, notes) => this.#selectedBy(folders, source, { ...all, notes }, now),
      )
      : undefined;
    const visible = withoutOrphanedCopies(hidden?.visible ?? all, records);
    const library = new Library(source, visible, this.#digests, hidden);
    this.#latest = { ...inputs, library, pendingVersion };
    this.#built.set(library, { ...inputs, visible, stored: undefined });
    this.#digests.keepOnly((key) => library.noteWithKey(key));
    this.onBuilt(library);
    this.#idle.replace(library.prepare());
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

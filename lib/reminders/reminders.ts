import { homedir } from "node:os";
import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import { LIMITS } from "../common/limits.ts";
import type { Reply } from "../common/replies.ts";
import type { Present, RecordedApp, Undoer } from "../history/app.ts";
import type { History } from "../history/history.ts";
import { UndoMemory } from "../history/memory.ts";
import { SharedQueue } from "../system/shared_queue.ts";
import { type AppSettings, RemindersApp } from "./app/app.ts";
import type { AppContext, ReadContext, WriteContext } from "./context.ts";
import { formatWritten } from "./format/written.ts";
import { HiddenLists } from "./library/hiding.ts";
import { RemindersJournal } from "./library/journal.ts";
import { PendingWrites } from "./library/pending.ts";
import type { State } from "./library/recorded.ts";
import { ShownBodies } from "./library/shown_bodies.ts";
import { type HourlyAnswers, LibrarySource } from "./library/source.ts";
import { checkReminders } from "./read/checks.ts";
import { Templates } from "./saved/templates.ts";
import { Views } from "./saved/views.ts";
import { Stores } from "./store/stores.ts";
import { hiddenItems, presentIn } from "./undo/present.ts";
import type { Written } from "./written.ts";

// Leaves room for what the history adds to a reply.
const NEVER_CUT = LIMITS.replyChars - 1_000;

/** Holds what outlives a call, and hands each call its context. */
export class Reminders implements RecordedApp {
  readonly #app: RemindersApp;
  readonly #stores: Stores;
  readonly #lock: SharedQueue;
  readonly #history: History;
  readonly #memory: UndoMemory<State>;
  readonly #pending = new PendingWrites();
  readonly #hourly: HourlyAnswers = new Map();
  readonly #hidden: HiddenLists;
  readonly #shared: Pick<ReadContext, "shown" | "templates" | "views">;

  constructor(settings: AppSettings & { storesDir?: string; excludeLists?: string[]; history: History }) {
    const { dataDir, storesDir, history } = settings;
    this.#history = history;
    this.#memory = new UndoMemory(history.isLasting);
    this.#app = new RemindersApp(settings);
    this.#stores = new Stores(storesDir);
    this.#hidden = new HiddenLists(settings.excludeLists, dataDir);
    // The built-in daemon reaches this user's reminders, wherever their database is read from.
    this.#lock = new SharedQueue(settings.daemonPath ?? homedir(), "reminders");
    this.#shared = {
      shown: new ShownBodies(),
      templates: new Templates(dataDir),
      views: new Views(dataDir),
    };
  }

  read<Result>(call: Call, work: (context: ReadContext) => Promise<Result>): Promise<Result> {
    return work(this.#context(call));
  }

  /** A write reads, decides and saves without another write, of any server, in between. */
  write(call: Call, work: (context: WriteContext) => Promise<Written>): Promise<Reply> {
    const history = this.#history;
    return this.#lock.run(call, () =>
      history.write(call, "reminders", async (journal) => {
        const context = this.#appContext(call);
        const steps = new RemindersJournal(journal, this.#memory, history.isLasting);
        return this.#reply(context, await work({ ...context, journal: steps }));
      }));
  }

  async present(call: Call): Promise<Present> {
    return presentIn(this.#context(call).source, await this.#history.records(), this.#memory);
  }

  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T> {
    return this.#lock.run(call, async () => {
      const { undoItems } = await import("./undo/undo.ts");
      const context = this.#appContext(call);
      const records = await this.#history.records();
      return work({
        isHidden: await hiddenItems(context.source, records),
        undo: (items, record) => undoItems(context, records, this.#memory, items, record),
      });
    });
  }

  /** A write to the templates or views. Their files have their own lock, so it never waits for the app. */
  save(call: Call, work: (context: ReadContext) => Promise<Written>): Promise<Reply> {
    return this.read(call, async (context) => this.#reply(context, await work(context)));
  }

  check(call: Call): Promise<Check[]> {
    return checkReminders(this.#context(call), this.#stores, this.#app.flags);
  }

  async close(): Promise<void> {
    await this.#app.close();
    this.#stores.close();
  }

  /** The bodies that it shows count as seen, unless it is so long that it may yet be cut. */
  #reply({ call, warnings, shown }: ReadContext, written: Written): Reply {
    const reply = formatWritten(written, call.now.timeZoneId, warnings);
    if ("reminder" in written && JSON.stringify(reply).length < NEVER_CUT) {
      shown.addFrom([reply], [written.reminder]);
    }
    return reply;
  }

  #appContext(call: Call): AppContext {
    return { ...this.#context(call), app: this.#app, pending: this.#pending };
  }

  #context(call: Call): ReadContext {
    const warnings: string[] = [];
    const warn: ReadContext["warn"] = (...said) => void warnings.push(...said.filter((one) => one !== false));
    const source = new LibrarySource(
      call,
      this.#app,
      this.#stores,
      this.#pending,
      this.#hourly,
      this.#hidden,
    );
    return { call, source, warnings, warn, ...this.#shared };
  }
}

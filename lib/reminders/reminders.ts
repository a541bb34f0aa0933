import { homedir } from "node:os";
import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import type { Reply } from "../common/replies.ts";
import type { Present, RecordedApp, Undoer } from "../history/app.ts";
import type { History } from "../history/history.ts";
import { UndoMemory } from "../history/memory.ts";
import { SharedQueue } from "../system/shared_queue.ts";
import { type AppSettings, RemindersApp } from "./app/app.ts";
import type { ReadContext, WriteContext } from "./context.ts";
import { formatReminder } from "./format/reminder.ts";
import { formatWritten } from "./format/written.ts";
import { hiddenItems } from "./library/hidden_items.ts";
import { HiddenLists } from "./library/hiding.ts";
import { LongBodies, mayBeCut } from "./library/long_bodies.ts";
import { PendingWrites } from "./library/pending.ts";
import type { State } from "./library/recorded.ts";
import { LibrarySource } from "./library/source.ts";
import { checkReminders } from "./read/checks.ts";
import { Templates } from "./saved/templates.ts";
import { Views } from "./saved/views.ts";
import { Stores } from "./store/stores.ts";
import { presentIn } from "./undo/look.ts";
import { changesOf, isIrreversiblePreview, itemsOf } from "./undo/record.ts";
import { PartlyWritten, type Written } from "./written.ts";

/** Holds what outlives a call, and hands each call its context. */
export class Reminders implements RecordedApp {
  readonly #app: RemindersApp;
  readonly #stores: Stores;
  readonly #lock: SharedQueue;
  readonly #history: History;
  readonly #memory: UndoMemory<State>;
  readonly #pending = new PendingWrites();
  readonly #hidden: HiddenLists;
  readonly #shared: Pick<ReadContext, "longBodies" | "templates" | "views">;

  constructor(settings: AppSettings & { storesDir?: string; excludeLists?: string[]; history: History }) {
    const { dataDir, storesDir, history } = settings;
    this.#history = history;
    this.#memory = new UndoMemory(history.isLasting);
    this.#app = new RemindersApp(settings);
    this.#stores = new Stores(storesDir);
    this.#hidden = new HiddenLists(settings.excludeLists);
    // The built-in daemon reaches this user's reminders, wherever their database is read from.
    this.#lock = new SharedQueue(settings.daemonPath ?? homedir(), "reminders");
    this.#shared = {
      longBodies: new LongBodies(),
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
        const context = this.#writeContext(call);
        const written = await work(context).catch(async (error) => {
          if (error instanceof PartlyWritten) {
            await journal.did(await itemsOf(context, error.changes, this.#memory));
          }
          throw error;
        });
        const reply = formatWritten(context, written);
        if (isIrreversiblePreview(context, written, history.isLasting)) {
          return { ...reply, irreversible: true };
        }
        await journal.did(await itemsOf(context, changesOf(written), this.#memory));
        return reply;
      }));
  }

  async present(call: Call): Promise<Present> {
    const { source } = this.#context(call);
    const isHidden = await hiddenItems(source, await this.#history.records());
    return { ...await presentIn(source, this.#memory), isHidden };
  }

  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T> {
    return this.#lock.run(call, async () => {
      const { undoItems } = await import("./undo/undo.ts");
      const context = this.#writeContext(call);
      const records = await this.#history.records();
      return work({
        isHidden: await hiddenItems(context.source, records),
        undo: (items) => undoItems(context, records, this.#memory, items),
      });
    });
  }

  /** A write to the templates or views. Their files have their own lock, so it never waits for the app. */
  save(call: Call, work: (context: ReadContext) => Promise<Written>): Promise<Reply> {
    return this.read(call, async (context) => formatWritten(context, await work(context)));
  }

  check(call: Call): Promise<Check[]> {
    return checkReminders(this.#context(call), this.#stores, this.#app.flags);
  }

  async close(): Promise<void> {
    await this.#app.close();
    this.#stores.close();
  }

  #writeContext(call: Call): WriteContext {
    return {
      ...this.#context(call),
      app: this.#app,
      pending: this.#pending,
      abilities: new Map(),
      mayBeCut: (reminder) => mayBeCut(formatReminder(reminder, call.now.timeZoneId)),
    };
  }

  #context(call: Call): ReadContext {
    const warnings: string[] = [];
    const warn: ReadContext["warn"] = (...said) => void warnings.push(...said.filter((one) => one !== false));
    const source = new LibrarySource(call, this.#app, this.#stores, this.#pending, this.#hidden);
    return { call, source, warnings, warn, ...this.#shared };
  }
}

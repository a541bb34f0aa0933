import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import type { Reply } from "../common/replies.ts";
import { SharedQueue } from "../system/shared_queue.ts";
import { type AppSettings, RemindersApp } from "./app/app.ts";
import type { ReadContext, WriteContext } from "./context.ts";
import { formatReminder } from "./format/reminder.ts";
import { formatWritten } from "./format/written.ts";
import { HiddenLists } from "./library/hiding.ts";
import { LongBodies, mayBeCut } from "./library/long_bodies.ts";
import { PendingWrites } from "./library/pending.ts";
import { LibrarySource } from "./library/source.ts";
import { checkReminders } from "./read/checks.ts";
import { screenFor } from "./saved/hidden.ts";
import { templateShelf } from "./saved/templates.ts";
import { viewShelf } from "./saved/views.ts";
import { Stores } from "./store/stores.ts";
import type { Written } from "./written.ts";

/** Holds what outlives a call, and hands each call its context. */
export class Reminders {
  readonly #app: RemindersApp;
  readonly #stores: Stores;
  readonly #lock: SharedQueue;
  readonly #pending = new PendingWrites();
  readonly #hidden: HiddenLists;
  readonly #shared: Pick<ReadContext, "longBodies" | "templates" | "views">;

  constructor(settings: AppSettings & { storesDir?: string; excludeLists?: string[] }) {
    const { dataDir, storesDir } = settings;
    this.#app = new RemindersApp(settings);
    this.#stores = new Stores(storesDir);
    this.#hidden = new HiddenLists(settings.excludeLists);
    this.#lock = new SharedQueue(dataDir, "reminders");
    this.#shared = {
      longBodies: new LongBodies(),
      templates: templateShelf(dataDir),
      views: viewShelf(dataDir),
    };
  }

  read<Result>(call: Call, work: (context: ReadContext) => Promise<Result>): Promise<Result> {
    return work(this.#context(call));
  }

  /** A write reads, decides and saves without another write, of any server, in between. */
  write(call: Call, work: (context: WriteContext) => Promise<Written>): Promise<Reply> {
    return this.#lock.run(call, async () => {
      const context: WriteContext = {
        ...this.#context(call),
        app: this.#app,
        pending: this.#pending,
        mayBeCut: (reminder) => mayBeCut(formatReminder(reminder, call.now.timeZoneId)),
      };
      return formatWritten(context, await work(context));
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

  #context(call: Call): ReadContext {
    const warnings: string[] = [];
    const warn: ReadContext["warn"] = (...said) => void warnings.push(...said.filter((one) => one !== false));
    const source = new LibrarySource(call, this.#app, this.#stores, this.#pending, this.#hidden);
    const templates = this.#shared.templates.behind(() => screenFor(source, "listName"));
    const views = this.#shared.views.behind(() => screenFor(source, "list"));
    return { call, source, warnings, warn, ...this.#shared, templates, views };
  }
}

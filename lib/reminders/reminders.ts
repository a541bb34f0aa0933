import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import type { Osascript } from "../system/osascript.ts";
import { checkReminders } from "./checks.ts";
import { Daemon } from "./app/daemon.ts";
import { Installer } from "./app/install.ts";
import { Bulk } from "./edit/bulk.ts";
import { Editor } from "./edit/editor.ts";
import { Lists } from "./edit/lists.ts";
import { Subtasks } from "./edit/subtasks.ts";
import { Writer } from "./edit/writer.ts";
import { Selector } from "./filter.ts";
import { Flags } from "./flags.ts";
import { Library } from "./library.ts";
import { LongBodies } from "./long_bodies.ts";
import { Queries } from "./queries.ts";
import { Templates } from "./saved/templates.ts";
import { Views } from "./saved/views.ts";
import { Stores } from "./store/stores.ts";

export interface RemindersSettings {
  storesDir?: string;
  dataDir: string;
  daemonPath?: string;
  osascript: Osascript;
}

/** Everything that the Reminders tools call, wired to the daemon, the database and the script. */
export class Reminders {
  readonly queries: Queries;
  readonly editor: Editor;
  readonly subtasks: Subtasks;
  readonly lists: Lists;
  readonly bulk: Bulk;
  readonly templates: Templates;
  readonly views: Views;
  readonly #daemon: Daemon;
  readonly #stores: Stores;
  readonly #flags: Flags;

  constructor({ storesDir, dataDir, daemonPath, osascript }: RemindersSettings) {
    const installer = new Installer(dataDir);
    const newDaemon = (): Daemon =>
      new Daemon(async (call) => daemonPath ?? await installer.executable(call));
    this.#daemon = newDaemon();
    this.#stores = new Stores(storesDir);
    this.#flags = new Flags(osascript);
    const library = new Library(this.#daemon, this.#stores);
    const selector = new Selector(library, this.#flags);
    const writer = new Writer(library, this.#daemon, dataDir);
    const longBodies = new LongBodies();
    this.queries = new Queries(library, selector, longBodies);
    this.editor = new Editor(writer, this.#flags, longBodies);
    this.subtasks = new Subtasks(writer, newDaemon);
    this.lists = new Lists(writer);
    this.bulk = new Bulk(writer, selector);
    this.templates = new Templates(dataDir, this.editor, longBodies);
    this.views = new Views(dataDir, this.queries);
  }

  check(call: Call): Promise<Check[]> {
    return checkReminders(this.#daemon, this.#stores, this.#flags, call);
  }

  async close(): Promise<void> {
    await Promise.all([this.#daemon.close(), this.subtasks.close()]);
    this.#stores.close();
  }
}

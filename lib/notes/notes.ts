import type { Call } from "../common/call.ts";
import type { Check } from "../common/check.ts";
import { ToolError } from "../common/errors.ts";
import type { Osascript } from "../system/osascript.ts";
import { checkNotes } from "./checks.ts";
import { Reader } from "./reader.ts";
import { Revisions } from "./revisions.ts";
import { Sessions } from "./sessions.ts";
import { storeSnapshots } from "./store/store.ts";
import type { Writer } from "./writing/writer.ts";

export interface NotesSettings {
  storeDir?: string;
  dataDir: string;
  /** Absent when the store is not this Mac's own. */
  osascript?: Osascript;
}

/** Apple Notes: read from a copy of the store, and written through Notes.app. */
export class Notes {
  readonly #sessions: Sessions;
  readonly #revisions = new Revisions();
  #writer?: Promise<Writer>;

  constructor(private readonly settings: NotesSettings) {
    this.#sessions = new Sessions(storeSnapshots(settings.storeDir));
  }

  async reader(call: Call): Promise<Reader> {
    const session = await this.#sessions.open(call);
    return new Reader(session, this.#revisions, async (note) => (await this.writer()).readInApp(note, call));
  }

  /** Loaded on first use: reading needs none of the parsers that writing does. */
  writer(): Promise<Writer> {
    const { osascript, dataDir } = this.settings;
    if (!osascript) {
      const message =
        "This store was given with --notes-dir, so it is only read, and Notes.app is not used. " +
        "To change notes, start the server on a Mac without that option.";
      return Promise.reject(new ToolError("unsupported", message));
    }
    return this.#writer ??= import("./writing/writer.ts")
      .then(({ Writer }) => new Writer(osascript, this.#sessions, this.#revisions, dataDir));
  }

  check(call: Call): Promise<Check[]> {
    const accountsInApp = async () => (await this.writer()).app.accounts(call);
    return checkNotes(this.#sessions.open(call), this.settings.osascript && accountsInApp());
  }

  close(): void {
    this.#sessions.close();
  }
}

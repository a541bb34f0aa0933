import type { Call } from "../../common/call.ts";
import { outcomeUnknown } from "../../common/errors.ts";
import { SharedQueue } from "../../system/shared_queue.ts";
import type { Daemon } from "../app/daemon.ts";
import { explain } from "../app/failures.ts";
import type { Change, Outcome, ReminderRecord, WriteRequest } from "../app/protocol.ts";
import type { Library } from "../library.ts";
import type { Extras, Reminder } from "../model.ts";

/** What every kind of write shares. */
export class Writer {
  readonly #queue: SharedQueue;

  constructor(readonly library: Library, private readonly daemon: Daemon, dataDir: string) {
    this.#queue = new SharedQueue(dataDir, "reminders");
  }

  /** A write reads, decides and saves without another write, of any server, in between. */
  exclusively<T>(call: Call, work: () => Promise<T>): Promise<T> {
    return this.#queue.run(call, work);
  }

  send(request: WriteRequest, call: Call): Promise<Outcome> {
    return this.daemon.write(request, call);
  }

  /** For a request about one thing, whose failure is the call's. */
  async sendOne(request: WriteRequest, call: Call): Promise<Outcome> {
    const outcome = await this.send(request, call);
    const [failure] = outcome.failures;
    if (failure) throw explain(failure);
    return outcome;
  }

  async update(change: Change, call: Call): Promise<ReminderRecord> {
    return readBack((await this.sendOne({ op: "update", changes: [change] }, call)).reminders);
  }

  /** The extras of a reminder that has just been made. */
  noteCreated(id: string, parentId: string | null = null): Extras {
    const extras = { flagged: false, parentId, section: null, tags: [] };
    this.library.remember(id, extras);
    return extras;
  }

  /** The extras after a move. Parent and section belong to the old list; a copy has none at all. */
  noteMoved(old: Reminder, newId: string): Extras {
    if (newId !== old.id) return this.noteCreated(newId);
    const left = { parentId: null, section: null };
    this.library.remember(newId, left);
    return { ...old.extras, ...left };
  }
}

export function readBack<T>([written]: T[]): T {
  if (written === undefined) throw outcomeUnknown("Reminders", "The Reminders daemon read nothing back.");
  return written;
}

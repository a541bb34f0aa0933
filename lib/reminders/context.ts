import type { Call } from "../common/call.ts";
import type { RemindersApp } from "./app/app.ts";
import type { ListDetails } from "./app/kit_protocol.ts";
import type { LongBodies } from "./library/long_bodies.ts";
import type { PendingWrites } from "./library/pending.ts";
import type { LibrarySource } from "./library/source.ts";
import type { Reminder } from "./model.ts";
import type { Templates } from "./saved/templates.ts";
import type { Views } from "./saved/views.ts";

/** What one call works with. */
export interface ReadContext {
  call: Call;
  source: LibrarySource;
  longBodies: LongBodies;
  templates: Templates;
  views: Views;
  warnings: readonly string[];
  /** Adds to the reply's warnings. `false` is skipped, for `condition && "text"`. */
  warn(...warnings: (string | false)[]): void;
}

export interface WriteContext extends ReadContext {
  app: RemindersApp;
  pending: PendingWrites;
  /** By the `idKey` of a list: what its account can do, where ReminderKit has told during this call. */
  abilities: Map<string, ListDetails["can"]>;
  /** Whether it is so long that a reply may have shown only a part. */
  mayBeCut(reminder: Reminder): boolean;
}

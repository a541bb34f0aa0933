import type { Call } from "../common/call.ts";
import type { RemindersApp } from "./app/app.ts";
import type { RemindersJournal } from "./library/journal.ts";
import type { PendingWrites } from "./library/pending.ts";
import type { ShownBodies } from "./library/shown_bodies.ts";
import type { LibrarySource } from "./library/source.ts";
import type { Templates } from "./saved/templates.ts";
import type { Views } from "./saved/views.ts";

/** What one call works with. */
export interface ReadContext {
  call: Call;
  source: LibrarySource;
  shown: ShownBodies;
  templates: Templates;
  views: Views;
  warnings: readonly string[];
  /** Adds to the reply's warnings. `false` is skipped, for `condition && "text"`. */
  warn(...warnings: (string | false)[]): void;
}

/** For changing the app. An undo needs no more, as the history records it. */
export interface AppContext extends ReadContext {
  app: RemindersApp;
  pending: PendingWrites;
}

export interface WriteContext extends AppContext {
  journal: RemindersJournal;
}

import type { NotesApp } from "./app/app.ts";
import type { PendingWrites } from "./library/pending.ts";
import type { Revisions } from "./library/revisions.ts";
import type { Scope } from "./library/selection.ts";

/** What one call works with. */
export interface ReadContext extends Scope {
  app: NotesApp;
  revisions: Revisions;
  warnings: readonly string[];
}

/** Its `library` is the one before the write. If the store cannot be read, asking for it throws why. */
export interface WriteContext extends ReadContext {
  pending: PendingWrites;
}

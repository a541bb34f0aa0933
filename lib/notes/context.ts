import type { History } from "../history/history.ts";
import type { NotesApp } from "./app/app.ts";
import type { Shortcut } from "./app/shortcut/shortcut.ts";
import type { Library } from "./library/library.ts";
import type { PendingWrites } from "./library/pending.ts";
import type { Revisions } from "./library/revisions.ts";
import type { Scope } from "./library/selection.ts";

/** What one call works with. */
export interface ReadContext extends Scope {
  app: NotesApp;
  shortcut(): Promise<Shortcut>;
  revisions: Revisions;
  warnings: readonly string[];
}

/** Its `library` is the one before the write. If the store cannot be read, asking for it throws why. */
export interface WriteContext extends ReadContext {
  pending: PendingWrites;
  /** `library` with what this write has done so far. */
  libraryWithWrites(): Library;
  /** The same from a new look at the store, which can cost a copy of it. */
  libraryNow(): Promise<Library>;
  history: History;
  dataDir: string;
  /** The folders from which files may be attached, and those from which they never are. */
  attachable: { from: string[]; never: string[] };
}

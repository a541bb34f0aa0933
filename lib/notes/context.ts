import type { History } from "../history/history.ts";
import type { NotesApp } from "./app/app.ts";
import type { CoolDown } from "./app/cool_down.ts";
import type { Shortcut } from "./app/shortcut/shortcut.ts";
import type { Library, Scope } from "./library/library.ts";
import type { Revisions } from "./library/revisions.ts";
import type { FileTexts } from "./search/files.ts";
import type { Journal } from "./written.ts";

/** What one call works with. */
export interface ReadContext extends Scope {
  app: NotesApp;
  shortcut(): Promise<Shortcut>;
  revisions: Revisions;
  files: FileTexts;
  history: History;
  warnings: readonly string[];
  /** What a search that finds nothing says, if Notes.app could not be asked for a mail account's notes. */
  unaskedMail?: string;
}

/** Its `library` is the one before the write. If the store cannot be read, asking for it throws why. */
export interface WriteContext extends ReadContext {
  journal: Journal;
  /** `library` with what this write has done so far. */
  libraryWithWrites(): Library;
  /** A fresh look at the store, in the middle of a write. */
  reopen(): Promise<Library>;
  coolDown: CoolDown;
  /** The same for every server of this store, whatever its data folder. */
  sharedDir: string;
  dataDir: string;
  /** The folders from which files may be attached, and those from which they never are. */
  attachable: { from: string[]; never: string[] };
}

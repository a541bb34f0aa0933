import type { Call } from "../common/call.ts";
import type { ToolError } from "../common/errors.ts";
import type { Steps } from "../common/steps.ts";
import type { Item } from "./file.ts";
import type { History } from "./history.ts";

/** What `history` and `undo` work with. */
export interface HistoryContext {
  call: Call;
  history: History;
  /** By name, the apps that this server offers. Each is loaded when it is asked for. */
  apps: Map<string, () => Promise<RecordedApp>>;
}

/** What the history needs of Notes, and of Reminders. It knows nothing else of either. */
export interface RecordedApp {
  /** If the app cannot be read, this fails only where something may be hidden. */
  present(call: Call): Promise<Present>;
  /** Runs `work` while it holds the app's write lock. */
  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T>;
}

/** How recorded items stand now. */
export interface Present {
  isHidden(item: Item): boolean;
  nameOf(item: Item): string | undefined;
  /** Whether the app shows the change that an `unconfirmed` item describes. */
  tookEffect?(item: Item): boolean;
  /** Why it cannot be undone, as far as that can be told without trying. */
  obstacle(item: Item): ToolError | undefined;
  warnings: string[];
}

export interface Undoer extends Pick<Present, "isHidden"> {
  /**
   * `items` are of one change, in the order in which it recorded them. `record` is called after each step, so that
   * a server that is killed loses no more than one. An item that is already as it was before counts as undone.
   */
  undo(items: Item[], record: (step: Undone[]) => Promise<void>): Promise<Steps<Undone>>;
}

export interface Undone {
  /** One of the very objects that `undo` was given. */
  item: Item;
  /** What the undo did, for later undos and look-ups: a folder made again, a note that went to the trash. */
  did?: Item[];
}

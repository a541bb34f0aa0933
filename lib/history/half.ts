import type { Call } from "../common/call.ts";
import type { ToolError } from "../common/errors.ts";
import type { Steps } from "../common/steps.ts";
import type { Item } from "./file.ts";
import type { History } from "./history.ts";

/** What `history` and `undo` work with. */
export interface HistoryContext {
  call: Call;
  history: History;
  /** By the name of its app, each half that this server has. It is loaded when asked for. */
  halves: Map<string, () => Promise<Half>>;
}

/** What the history needs of Notes, and of Reminders. It knows nothing else of either. */
export interface Half {
  /** How recorded items stand now. If the app cannot be read, this fails only where something may be hidden. */
  look(call: Call): Promise<Look>;
  /** Runs `work` while it holds the app's write lock. */
  undoing<T>(call: Call, work: (undoer: Undoer) => Promise<T>): Promise<T>;
}

export interface Look {
  isHidden(item: Item): boolean;
  nameOf(item: Item): string | undefined;
  /** Why it cannot be undone, as far as that can be told without trying. */
  obstacle(item: Item): ToolError | undefined;
  warnings: string[];
}

export interface Undoer extends Pick<Look, "isHidden"> {
  /** `items` are of one change, in the order in which it recorded them. */
  undo(items: Item[]): Promise<Steps<Undone>>;
}

export interface Undone {
  /** One of the very objects that `undo` was given. */
  item: Item;
  /** What the undo did, for later undos and look-ups: a folder made again, a note that went to the trash. */
  did?: Item[];
}

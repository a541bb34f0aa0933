import { type Extras, idKey } from "../model.ts";
import type { StoredExtras } from "./rows.ts";

const KEPT_MS = 5 * 60_000;

interface Write {
  extras: Extras;
  at: number;
}

/** Flags and parents that were just written, remembered until the database has caught up. */
export class PendingExtras {
  readonly #writes = new Map<string, Write>();

  remember(id: string, extras: Extras): void {
    const now = Date.now();
    for (const [key, { at }] of this.#writes) {
      if (now - at < KEPT_MS) break;
      this.#writes.delete(key);
    }
    const key = idKey(id);
    const earlier = this.#writes.get(key)?.extras;
    // Deleted first, so that the map stays in order of age.
    this.#writes.delete(key);
    this.#writes.set(key, { extras: { ...earlier, ...extras }, at: now });
  }

  /** When this server last made or moved the reminder, and so knew its parent. */
  placedAt(key: string): number | undefined {
    const write = this.#writes.get(key);
    return write?.extras.parentId === undefined ? undefined : write.at;
  }

  /** The stored extras with what is pending laid over them. A later edit in Reminders wins. */
  over(key: string, stored: StoredExtras | undefined): Extras {
    const write = this.#writes.get(key);
    if (!write) return stored?.extras ?? {};
    const isOver = Date.now() - write.at >= KEPT_MS ||
      (stored !== undefined && (stored.modifiedAt > write.at || shows(stored.extras, write.extras)));
    if (isOver) this.#writes.delete(key);
    return { ...stored?.extras, ...(isOver ? {} : write.extras) };
  }
}

function shows(stored: Extras, written: Extras): boolean {
  return (["flagged", "parentId", "section"] as const)
    .every((field) => written[field] === undefined || written[field] === stored[field]);
}

import { type Extras, idKey, type Reminder } from "../model.ts";
import type { StoredExtras } from "../store/rows.ts";

const KEPT_MS = 5 * 60_000;

interface Write {
  extras: Extras;
  at: number;
}

/** Flags and parents that were just written, remembered until the database has caught up. */
export class PendingWrites {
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

  /** Remembers and gives the extras of a reminder that has just been made. */
  created(id: string, parentId: string | null = null): Extras {
    const extras = { flagged: false, parentId, section: null, tags: [] };
    this.remember(id, extras);
    return extras;
  }

  /** The same after a move. Parent and section belong to the old list; a copy has no extras at all. */
  moved(old: Reminder, newId: string): Extras {
    if (newId !== old.id) return this.created(newId);
    const left = { parentId: null, section: null };
    this.remember(newId, left);
    return { ...old.extras, ...left };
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

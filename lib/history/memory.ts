import { LIMITS } from "../common/limits.ts";

/** What an undo needs and the history file may not hold. Past the limit, the oldest goes first. */
export class UndoMemory<T> {
  readonly #kept = new Map<string, { value: T; size: number }>();
  #size = 0;

  /** `isLasting` is false where the process ends with the call. */
  constructor(private readonly isLasting: boolean) {}

  /** The key to record, or nothing if it cannot be kept. `size` is in characters. */
  keep(value: T, size: number): string | undefined {
    if (!this.isLasting || size > LIMITS.undoChars) return undefined;
    this.#size += size;
    for (const key of this.#kept.keys()) {
      if (this.#size <= LIMITS.undoChars) break;
      this.#drop(key);
    }
    const key = crypto.randomUUID().slice(0, 13);
    this.#kept.set(key, { value, size });
    return key;
  }

  get(key: string | undefined): T | undefined {
    return key === undefined ? undefined : this.#kept.get(key)?.value;
  }

  forget(isOver: (value: T) => boolean): void {
    for (const [key, { value }] of this.#kept) if (isOver(value)) this.#drop(key);
  }

  #drop(key: string): void {
    this.#size -= this.#kept.get(key)?.size ?? 0;
    this.#kept.delete(key);
  }
}

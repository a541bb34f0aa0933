import { ToolError } from "../common/errors.ts";
import type { Reply } from "../common/replies.ts";
import { bodyOf, type Family, mayBeCut } from "./family.ts";

const MAX_REMEMBERED = 20;
/** A cut body has at least this much of its start, and lacks at least this much of its end. */
const EDGE_CHARS = 2_000;
const SAMPLE = /.{40}/gs;

/** Keeps a body that is too long for one reply from being lost to someone who saw only part of it. */
export class LongBodies {
  /** By reminder: how far `reminders_get` has shown this body, from its start and without a gap. */
  readonly #read = new Map<unknown, { body: string; upTo: number }>();
  readonly #previous = new Map<string, Family>();

  noteRead(shown: Reply, offset: number, page: Reply): void {
    if (!mayBeCut(shown)) return;
    const before = this.#readUpTo(shown);
    const upTo = offset > before ? before : Math.max(before, offset + bodyOf(page).length);
    remember(this.#read, shown.id, { body: bodyOf(shown), upTo });
  }

  /**
   * Refuses a new body that was built on a part of the old one. Otherwise it says whether text may go that
   * nobody has seen. The texts decide, since another process, or any other reply, may have shown the part.
   */
  checkReplacing(old: Reply, body: string, wayOut: string): boolean {
    const oldBody = bodyOf(old);
    const upTo = this.#readUpTo(old);
    if (!mayBeCut(old) || body.includes(oldBody.trim()) || upTo >= oldBody.length) return false;
    if (body.trim() === "" || (upTo === 0 && !hasStartButNotEnd(body, oldBody))) return true;
    throw new ToolError(
      "would_lose_content",
      `The body has ${oldBody.length} characters, more than one reply shows, and the new one would erase ` +
        `the part that was cut off. Nothing was changed. ${wayOut}`,
    );
  }

  /** Holds what was deleted or replaced in memory, and returns a warning that says how to read it. */
  keep(family: Family, what: string): { previousVersion: string; warning: string } {
    const previousVersion = `previous:${crypto.randomUUID()}`;
    // A page cuts the body of a long subtask, so that one gets an identifier of its own.
    const subtasks = family.subtasks.map((one, index) =>
      mayBeCut(one) ? { ...one, id: `${previousVersion}/${index}` } : one
    );
    remember(this.#previous, previousVersion, { ...family, subtasks });
    const warning = `${what} is too long for one reply, so you may have seen only part of it. ` +
      "Until this server exits, reminders_get reads all of it by the identifier in previousVersion.";
    return { previousVersion, warning };
  }

  previous(identifier: string): Family | undefined {
    const [key = "", index] = identifier.trim().split("/");
    const family = this.#previous.get(key);
    if (index === undefined) return family;
    const shown = family?.subtasks[Number(index)];
    return shown && { shown, subtasks: [] };
  }

  #readUpTo(shown: Reply): number {
    const read = this.#read.get(shown.id);
    return read?.body === bodyOf(shown) ? read.upTo : 0;
  }
}

function hasStartButNotEnd(body: string, old: string): boolean {
  const samples = (text: string): string[] => text.match(SAMPLE) ?? [];
  const isKept = (sample: string): boolean => body.includes(sample);
  if (!samples(old.slice(0, EDGE_CHARS)).some(isKept)) return false;
  const earlier = old.slice(0, -EDGE_CHARS);
  const onlyAtEnd = samples(old.slice(-EDGE_CHARS)).filter((sample) => !earlier.includes(sample));
  // Where the end only repeats earlier text, the length is all that tells.
  return onlyAtEnd.length > 0 ? !onlyAtEnd.some(isKept) : body.length <= earlier.length;
}

function remember<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.delete(key);
  map.set(key, value);
  for (const oldest of [...map.keys()].slice(0, -MAX_REMEMBERED)) map.delete(oldest);
}

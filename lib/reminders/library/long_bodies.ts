import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import type { Reply } from "../../common/replies.ts";

/** Whatever is smaller is never cut: the rest of a reply is enough for warnings and brackets. */
const ALWAYS_WHOLE = LIMITS.replyChars - 4_000;
const MAX_REMEMBERED = 20;
/** A cut body has at least this much of its start, and lacks at least this much of its end. */
const EDGE_CHARS = 2_000;
const SAMPLE = /.{40}/gs;

/** A reminder and its subtasks, as a reply would show them if it had no limit. */
export interface Family {
  shown: Reply;
  subtasks: Reply[];
}

/** Whether some reply may have had to cut this reminder or template. */
export function mayBeCut(shown: Reply): boolean {
  return JSON.stringify(shown).length > ALWAYS_WHOLE;
}

export function bodyOf({ body }: Reply): string {
  return typeof body === "string" ? body : "";
}

/** Keeps a body that is too long for one reply from being lost to someone who saw only part of it. */
export class LongBodies {
  /** By reminder: how far `reminders_get` has shown this body, from its start and without a gap. */
  readonly #read = new Map<unknown, { body: string; upTo: number }>();
  readonly #previous = new Map<string, Family>();

  rememberRead(shown: Reply, offset: number, page: Reply): void {
    if (!mayBeCut(shown)) return;
    const before = this.#readUpTo(shown);
    const upTo = offset > before ? before : Math.max(before, offset + bodyOf(page).length);
    remember(this.#read, shown.id, { body: bodyOf(shown), upTo });
  }

  /**
   * For a body that may have been cut. Refuses a new one that was built on a part of it, or else says whether
   * unread text goes. The texts decide, since another process, or any other reply, may have shown the part.
   */
  checkReplacing(old: Reply, body: string, wayOut: string): boolean {
    const oldBody = bodyOf(old);
    const upTo = this.#readUpTo(old);
    if (body.includes(oldBody.trim()) || upTo >= oldBody.length) return false;
    if (body.trim() === "" || (upTo === 0 && !hasStartButNotEnd(body, oldBody))) return true;
    throw new ToolError(
      "would_lose_content",
      `The body has ${oldBody.length} characters, more than one reply shows, and the new one would erase ` +
        `the part that was cut off. ${wayOut}`,
    );
  }

  /** Holds what was deleted or replaced in memory, and gives the identifier that reads it. */
  keep(family: Family): string {
    const previousVersion = `previous:${crypto.randomUUID()}`;
    // A page cuts the body of a long subtask, so that one gets an identifier of its own.
    const subtasks = family.subtasks.map((one, index) =>
      mayBeCut(one) ? { ...one, id: `${previousVersion}/${index}` } : one
    );
    remember(this.#previous, previousVersion, { ...family, subtasks });
    return previousVersion;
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

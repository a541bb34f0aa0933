import { basename, dirname } from "node:path";
import * as z from "zod";
import type { Call } from "../../common/call.ts";
import { messageOf, ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { Queue } from "../../common/queue.ts";
import { isRecord } from "../../common/replies.ts";
import { lockFolder } from "../../system/atomic_file.ts";

/** A map, so that a name such as "constructor" is only a name. */
export type Entries = Map<string, unknown>;

/** One JSON object on disk, keyed by name. It is read at every use, since people and other servers edit it. */
export class SavedFile {
  readonly #queue = new Queue();

  constructor(readonly path: string) {}

  async read(): Promise<Entries> {
    const bytes = await Deno.readFile(this.path).catch((error) => {
      if (error instanceof Deno.errors.NotFound) return undefined;
      throw new ToolError(
        "unavailable",
        `${this.path} cannot be read (${messageOf(error)}). Check the file.`,
      );
    });
    return bytes ? parseEntries(bytes, this.path) : new Map();
  }

  /** Reads, edits and replaces the file while no other server can. */
  change<T>(call: Call, edit: (entries: Entries) => T): Promise<T> {
    return this.#queue.run(call, async () => {
      try {
        // A link into a dotfiles folder stays a link.
        const target = await Deno.realPath(this.path).catch(() => this.path);
        using folder = await lockFolder(dirname(target), call.stopping);
        const entries = await this.read();
        const result = edit(entries);
        const mode = (await Deno.stat(target).catch(() => undefined))?.mode ?? 0o600;
        const text = JSON.stringify(Object.fromEntries(entries), null, 2);
        await folder.replace(basename(target), new TextEncoder().encode(text), mode & 0o777);
        return result;
      } catch (error) {
        throw error instanceof ToolError ? error : new ToolError(
          "unavailable",
          `${this.path} could not be saved (${messageOf(error)}), and is as it was. ` +
            "Free some disk space, or give a writable folder with --data-dir.",
        );
      }
    });
  }
}

export function parseEntries(bytes: Uint8Array, path: string): Entries {
  const damaged = (cause: string): ToolError =>
    new ToolError(
      "unavailable",
      `${path} is damaged: ${cause}. It was left as it is. Correct it, or move it away to start with an empty one.`,
    );
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's own message quotes the text around the fault, which may belong to a hidden entry.
    throw damaged("it is not JSON in UTF-8");
  }
  if (!isRecord(value)) throw damaged("it must hold one object, keyed by name");
  if (nestsTooDeep(value, 0)) throw damaged(`it nests more than ${LIMITS.nesting} deep`);
  return new Map(Object.entries(value));
}

/** In a file, `null` and a blank text mean "not set". */
export function isUnset(value: unknown): boolean {
  return value === null || (typeof value === "string" && !value.trim());
}

/** An optional field of an entry. */
export function unset<T extends z.ZodType>(type: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => isUnset(value) ? undefined : value, type.optional()).optional();
}

/** A number in an entry, which people who edit the file may put in quotes. */
export function numeric(type: z.ZodType<number>): z.ZodType<number> {
  return z.preprocess((value) => typeof value === "string" && value.trim() ? Number(value) : value, type);
}

/** The same fields under the names that `shape` has: people write `dueBefore` as `due_before` too. */
export function respelt(stored: unknown, shape: object): unknown {
  if (!isRecord(stored)) return stored;
  return Object.fromEntries(
    Object.entries(stored).map(([name, value]) => [fieldNamed(name, shape) ?? name, value]),
  );
}

export function fieldNamed(name: string, shape: object): string | undefined {
  return Object.keys(shape).find((field) => isSameField(field, name));
}

export function isSameField(one: string, other: string): boolean {
  return one.replaceAll("_", "").toLowerCase() === other.replaceAll("_", "").toLowerCase();
}

function nestsTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= LIMITS.nesting || Object.values(value).some((inner) => nestsTooDeep(inner, depth + 1));
}

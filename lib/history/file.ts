import { join } from "node:path";
import * as z from "zod";
import { isRecord } from "../common/replies.ts";
import { lockFolder } from "../system/atomic_file.ts";

export const KEPT_DAYS = 30;
const KEPT_MS = KEPT_DAYS * 86_400_000;
// So that the file is not written anew for every single entry that expires.
const OVERDUE_MS = 3_600_000;
const LOCK_WAIT_MS = 2_000;
const FILE_NAME = "history.jsonl";
const OWNER_ONLY = 0o600;

/** What was done to one note, folder, reminder or list. Its other fields are its app's, and hold no text. */
export interface Item {
  id: string;
  /** A code for why no undo can take it back. */
  irreversible?: string;
  /** The key of what its undo needs from the memory of the server that made it. */
  memory?: string;
  /** The step that was to make it never reported back. */
  unconfirmed?: boolean;
  [field: string]: unknown;
}

// Checked in place: an object schema would copy every field of every item.
const item = z.custom<Item>((value) =>
  isRecord(value) && typeof value.id === "string" && typeof (value.irreversible ?? "") === "string"
);

const shared = { version: z.literal(1), change: z.string(), time: z.number(), app: z.string() };
const entry = z.discriminatedUnion("type", [
  z.object({
    ...shared,
    type: z.literal("write"),
    tool: z.string(),
    items: z.array(item),
    outcomeUnknown: z.boolean().optional(),
  }),
  z.object({
    ...shared,
    type: z.literal("undo"),
    /** Places in the write's `items`. */
    undone: z.array(z.int()),
    /** What the undo itself did. */
    items: z.array(item),
  }),
]);
export type Entry = z.infer<typeof entry>;
export type WriteEntry = Extract<Entry, { type: "write" }>;

const dated = z.object({ time: z.number() });

/** One JSON entry to a line, the oldest first. A line that is torn, or of another version, is passed over. */
export class HistoryFile {
  readonly path: string;
  #known: { text: string; entries: Entry[] } = { text: "", entries: [] };
  #parsedState?: string;

  constructor(private readonly dataDir: string) {
    this.path = join(dataDir, FILE_NAME);
  }

  /** The very same array for as long as the file is the same. */
  async entries(): Promise<readonly Entry[]> {
    const state = await Deno.stat(this.path).then(
      ({ ino, size, mtime }) => `${ino} ${size} ${mtime?.getTime()}`,
      () => "",
    );
    if (state && state === this.#parsedState) return this.#known.entries;
    const entries = this.#parse(await this.#text());
    this.#parsedState = state;
    return entries;
  }

  async append(added: Entry): Promise<void> {
    using folder = await lockFolder(this.dataDir, AbortSignal.timeout(LOCK_WAIT_MS));
    const text = await this.#text();
    const line = `${JSON.stringify(added)}\n`;
    const oldest = text.matchAll(/.+/g).map(([old]) => parseLine(old, dated)).find(Boolean)?.time ??
      added.time;
    if (isExpired(oldest + OVERDUE_MS, added.time)) {
      const kept = text.split("\n").filter((old) => !isExpired(parseLine(old, dated)?.time ?? 0, added.time));
      await folder.replace(FILE_NAME, new TextEncoder().encode([...kept, line].join("\n")), OWNER_ONLY);
    } else {
      const afterTornLine = text && !text.endsWith("\n") ? "\n" : "";
      await Deno.writeTextFile(this.path, afterTornLine + line, { append: true, mode: OWNER_ONLY });
    }
  }

  async #text(): Promise<string> {
    try {
      return await Deno.readTextFile(this.path);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return "";
      throw error;
    }
  }

  /** The file mostly grows, so only its new lines are parsed. */
  #parse(text: string): Entry[] {
    if (text === this.#known.text) return this.#known.entries;
    const hasGrown = this.#known.text.endsWith("\n") && text.startsWith(this.#known.text);
    const known = hasGrown ? this.#known : { text: "", entries: [] };
    const added = text.slice(known.text.length).split("\n").flatMap((line) => parseEntry(line) ?? []);
    this.#known = { text, entries: [...known.entries, ...added] };
    return this.#known.entries;
  }
}

export function isExpired(time: number, now: number): boolean {
  return now - time > KEPT_MS;
}

export function parseEntry(line: string): Entry | undefined {
  return parseLine(line, entry);
}

function parseLine<T>(line: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}

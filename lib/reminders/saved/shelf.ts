import type { z } from "zod";
import type { Call } from "../../common/call.ts";
import { messageOf, ToolError } from "../../common/errors.ts";
import { compareNames, nameKey, oneNamed } from "../../common/names.ts";
import { isRecord } from "../../common/replies.ts";
import type { Entries, SavedFile } from "./file.ts";
import type { Screen } from "./hidden.ts";

/** How one kind of entry is stored. */
export interface Format<Shape extends z.ZodRawShape> {
  noun: "template" | "view";
  schema: z.ZodObject<Shape>;
}

/** A template or view as it is stored, with its name and any `problem`. */
export type Entry = Record<string, unknown>;

export interface Parsed<Value> {
  value: Value;
  /** Where it is, for messages. */
  origin: string;
  /** Says which fields this version does not know. */
  warnings: string[];
}

/** The templates or the views. A bad entry costs only itself, and unknown fields are kept. */
export class Shelf<Shape extends z.ZodRawShape> {
  readonly #file: SavedFile;

  constructor(
    private readonly format: Format<Shape>,
    file: SavedFile,
    private readonly screen?: () => Promise<Screen | undefined>,
  ) {
    this.#file = file;
  }

  /** The same shelf, less what the screen hides. */
  behind(screen: () => Promise<Screen | undefined>): Shelf<Shape> {
    return new Shelf(this.format, this.#file, screen);
  }

  get path(): string {
    return this.#file.path;
  }

  async all(): Promise<Entry[]> {
    const entries = [...await this.#visible()].sort(([a], [b]) => compareNames(a, b));
    return entries.map(([name, stored]) => this.#entry(name, stored));
  }

  async get(name: string): Promise<Parsed<z.output<z.ZodObject<Shape>>>> {
    const entries = await this.#visible();
    const key = this.#keyFor(name, entries);
    return this.parse(key, entries.get(key));
  }

  /** Only the very same name is replaced, since the file's are case-sensitive. `review` may refuse that. */
  async save(
    name: string,
    value: Entry,
    call: Call,
    review?: (old: Entry) => void,
  ): Promise<{ entry: Entry; warnings: string[] }> {
    const screen = await this.screen?.();
    screen?.requireKnown(value);
    return this.#file.change(call, (entries) => {
      const old = entries.get(name);
      if (screen?.hides(old)) throw screen.nameTaken();
      if (old !== undefined) review?.(this.#entry(name, old));
      const kept = isRecord(old) ? this.#unknownFields(old).map((field) => [field, old[field]]) : [];
      const stored = { ...value, ...Object.fromEntries(kept) };
      entries.set(name, stored);
      const { noun } = this.format;
      const warnings = [...visibleOf(entries, screen).keys()].filter((other) =>
        other !== name && nameKey(other) === nameKey(name)
      )
        .map((twin) => `There is also a ${noun} "${twin}". Use the exact spelling to tell them apart.`);
      if (old !== undefined) warnings.push(`It replaces the earlier ${noun} of this name.`);
      return { entry: this.#entry(name, stored), warnings };
    });
  }

  async delete(name: string, call: Call): Promise<Entry> {
    const screen = await this.screen?.();
    return this.#file.change(call, (entries) => {
      const key = this.#keyFor(name, visibleOf(entries, screen));
      const entry = this.#entry(key, entries.get(key));
      entries.delete(key);
      return entry;
    });
  }

  parse(name: string, stored: unknown): Parsed<z.output<z.ZodObject<Shape>>> {
    const origin = `The ${this.format.noun} "${name}" in ${this.#file.path}`;
    const parsed = this.format.schema.safeParse(stored);
    if (!parsed.success) {
      const causes = parsed.error.issues.slice(0, 3).map(({ path, message }) =>
        [...path, message].join(": ")
      );
      throw new ToolError(
        "invalid_argument",
        `${origin} is not valid (${causes.join("; ")}). Save it again.`,
      );
    }
    const unknown = isRecord(stored) ? this.#unknownFields(stored) : [];
    const warnings = unknown.length > 0
      ? [`${origin} has fields that were not used: ${unknown.join(", ")}.`]
      : [];
    return { value: parsed.data, origin, warnings };
  }

  async #visible(): Promise<Entries> {
    const screen = await this.screen?.();
    return visibleOf(await this.#file.read(), screen);
  }

  #entry(name: string, stored: unknown): Entry {
    const label = { [`${this.format.noun}Name`]: name };
    const entry = { ...label, ...(isRecord(stored) ? stored : { stored }), ...label };
    try {
      this.parse(name, stored);
      return entry;
    } catch (error) {
      return { ...entry, problem: messageOf(error) };
    }
  }

  #unknownFields(stored: Record<string, unknown>): string[] {
    return Object.keys(stored).filter((field) => !Object.hasOwn(this.format.schema.shape, field));
  }

  #keyFor(name: string, entries: Entries): string {
    const { noun } = this.format;
    return oneNamed([...entries.keys()], name, {
      noun,
      names: (key) => [key],
      candidate: (key) => ({ name: key }),
      advice: `reminders_list_${noun}s shows them all.`,
    });
  }
}

function visibleOf(entries: Entries, screen: Screen | undefined): Entries {
  return screen ? new Map([...entries].filter(([, stored]) => !screen.hides(stored))) : entries;
}

/** Says where an argument that the caller never typed came from. */
export async function blaming<T>(
  origin: string,
  work: () => Promise<T>,
  isItsFault: (error: ToolError) => boolean = () => true,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isAboutInput = error instanceof ToolError &&
      ["invalid_argument", "not_found", "ambiguous"].includes(error.code);
    if (!isAboutInput || !isItsFault(error)) throw error;
    throw new ToolError(error.code, `${origin} cannot be used. ${error.message}`, error.candidates);
  }
}

import type { z } from "zod";
import { messageOf, ToolError } from "../../common/errors.ts";
import { compareNames, nameKey, oneNamed } from "../../common/names.ts";
import { isRecord } from "../../common/replies.ts";
import type { LibrarySource } from "../library/source.ts";
import { type Entries, fieldNamed, respelt, SavedFile } from "./file.ts";
import { type HiddenEntries, hiddenEntries } from "./hidden.ts";

/** A template or view as it is stored, with its name and any `problem`. */
export type SavedEntry = Record<string, unknown>;

export interface Parsed<Value> {
  value: Value;
  /** Where it is, for messages. */
  origin: string;
  /** Says which fields this version does not know. */
  warnings: string[];
}

/** The templates or the views. A bad entry costs only itself, and unknown fields are kept. */
export class SavedEntries<Shape extends z.ZodRawShape> {
  readonly #file: SavedFile;
  /** By name: the last body that a reply has shown whole. */
  readonly #shownBodies = new Map<string, unknown>();

  constructor(
    private readonly noun: "template" | "view",
    private readonly schema: z.ZodObject<Shape>,
    path: string,
  ) {
    this.#file = new SavedFile(path);
  }

  async all(source: LibrarySource): Promise<SavedEntry[]> {
    const entries = [...await this.#visible(source)].sort(([a], [b]) => compareNames(a, b));
    return entries.map(([name, stored]) => this.#entry(name, stored));
  }

  async get(source: LibrarySource, name: string): Promise<Parsed<z.output<z.ZodObject<Shape>>>> {
    const entries = await this.#visible(source);
    const key = this.#keyFor(name, entries);
    return this.parse(key, entries.get(key));
  }

  /** Told of the entries in a reply. */
  rememberShown(entries: SavedEntry[]): void {
    for (const entry of entries) {
      const name = String(entry[`${this.noun}Name`]);
      if (entry.truncated) this.#shownBodies.delete(name);
      else this.#shownBodies.set(name, entry.body);
    }
  }

  /** Only the very same name is replaced, since the file's are case-sensitive. */
  async save(
    source: LibrarySource,
    name: string,
    value: SavedEntry,
    force = false,
  ): Promise<{ entry: SavedEntry; warnings: string[] }> {
    const hidden = await hiddenEntries(source, this.noun);
    hidden?.requireKnown(value);
    const saved = await this.#file.change(source.call, (entries) => {
      const old = entries.get(name);
      if (hidden?.has(old)) {
        throw source.hidden.refusal("That name belongs to something", "Choose another name.");
      }
      if (isRecord(old)) this.#requireBodySeen(name, old.body, value.body, force);
      const dropped = this.#unknownFields(old).filter((field) => this.mayMatter(...field));
      const kept = this.#unknownFields(old).filter((field) => !this.mayMatter(...field));
      const stored = { ...value, ...Object.fromEntries(kept) };
      entries.set(name, stored);
      const warnings = [...visibleOf(entries, hidden).keys()]
        .filter((other) => other !== name && nameKey(other) === nameKey(name))
        .map((twin) => `There is also a ${this.noun} "${twin}". Use the exact spelling to tell them apart.`);
      if (old !== undefined) warnings.push(`It replaces the earlier ${this.noun} of this name.`);
      if (dropped.length > 0) warnings.push(`These unknown fields went with it: ${namesOf(dropped)}.`);
      return { entry: this.#entry(name, stored), warnings };
    });
    // The caller knows what it has just written.
    this.#shownBodies.set(name, value.body);
    return saved;
  }

  async delete(source: LibrarySource, name: string): Promise<SavedEntry> {
    const hidden = await hiddenEntries(source, this.noun);
    return this.#file.change(source.call, (entries) => {
      const key = this.#keyFor(name, visibleOf(entries, hidden));
      const entry = this.#entry(key, entries.get(key));
      entries.delete(key);
      this.#shownBodies.delete(key);
      return entry;
    });
  }

  parse(name: string, stored: unknown): Parsed<z.output<z.ZodObject<Shape>>> {
    const origin = `The ${this.noun} "${name}" in ${this.#file.path}`;
    const parsed = this.schema.safeParse(respelt(stored, this.schema.shape));
    if (!parsed.success) {
      const causes = parsed.error.issues.slice(0, 3).map(({ path, message }) =>
        [...path, message].join(": ")
      );
      throw new ToolError(
        "invalid_argument",
        `${origin} is not valid (${causes.join("; ")}). Save it again.`,
      );
    }
    const unknown = this.#unknownFields(stored);
    const mattering = unknown.filter((field) => this.mayMatter(...field));
    if (mattering.length > 0) {
      throw new ToolError(
        "invalid_argument",
        `${origin} has fields that may be conditions which this version does not know: ${
          namesOf(mattering)
        }. ` +
          "Without them it could show too much. Correct them in the file, start their names with _ to have " +
          "them passed over, or save it again.",
      );
    }
    const warnings = unknown.length > 0
      ? [`${origin} has fields that were not used: ${namesOf(unknown)}.`]
      : [];
    return { value: parsed.data, origin, warnings };
  }

  /** Whether the entry must not be used without this unknown field. */
  protected mayMatter(_field: string, _value: unknown): boolean {
    return false;
  }

  /** No history holds what a save replaces. */
  #requireBodySeen(name: string, old: unknown, body: unknown = "", force: boolean): void {
    if (typeof old !== "string" || String(body).includes(old.trim()) || this.#shownBodies.get(name) === old) {
      return;
    }
    const hasChanged = this.#shownBodies.has(name);
    if (force && !hasChanged) return;
    throw new ToolError(
      "conflict",
      `The ${this.noun} "${name}" has a body that ${
        hasChanged ? "has changed since it was shown" : "has not been shown whole"
      }, ` +
        `and saving would erase it. Read it with reminders_list_${this.noun}s first, or use another name.` +
        (hasChanged ? "" : " To replace it unread, give force: true."),
    );
  }

  async #visible(source: LibrarySource): Promise<Entries> {
    const hidden = await hiddenEntries(source, this.noun);
    return visibleOf(await this.#file.read(), hidden);
  }

  #entry(name: string, stored: unknown): SavedEntry {
    const label = { [`${this.noun}Name`]: name };
    const entry = { ...label, ...(isRecord(stored) ? stored : { stored }), ...label };
    try {
      this.parse(name, stored);
      return entry;
    } catch (error) {
      return { ...entry, problem: messageOf(error) };
    }
  }

  #unknownFields(stored: unknown): [string, unknown][] {
    return Object.entries(isRecord(stored) ? stored : {}).filter(([field]) =>
      !fieldNamed(field, this.schema.shape)
    );
  }

  #keyFor(name: string, entries: Entries): string {
    const { noun } = this;
    return oneNamed([...entries.keys()], name, {
      noun,
      names: (key) => [key],
      candidate: (key) => ({ name: key }),
      advice: `reminders_list_${noun}s shows them all.`,
    });
  }
}

function namesOf(fields: [string, unknown][]): string {
  return fields.map(([name]) => name).join(", ");
}

function visibleOf(entries: Entries, hidden: HiddenEntries | undefined): Entries {
  return new Map([...entries].filter(([, stored]) => !hidden?.has(stored)));
}

/** Says where an argument that the caller never typed came from. */
export function withOrigin(origin: string, error: unknown): unknown {
  const isAboutInput = error instanceof ToolError &&
    ["invalid_argument", "not_found", "ambiguous"].includes(error.code);
  return isAboutInput
    ? new ToolError(error.code, `${origin} cannot be used. ${error.message}`, error.candidates)
    : error;
}

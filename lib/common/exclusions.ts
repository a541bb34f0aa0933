import { ToolError } from "./errors.ts";
import { nameKey } from "./names.ts";

/** An excluded name fits nothing. */
export class UnmetExclusion extends ToolError {}

/** The names given to --exclude-folder or --exclude-list, and all that they have hidden since the start. */
export class Exclusions {
  readonly #keys: Set<string>;
  /** The names that have fitted nothing so far. */
  readonly #unmet: Set<string>;
  readonly #ids = new Set<string>();

  constructor(private readonly noun: "folder" | "list", readonly names: readonly string[] = []) {
    this.#keys = new Set(names.map(pathKey));
    this.#unmet = new Set(names);
  }

  get isOn(): boolean {
    return this.names.length > 0;
  }

  /** `names`: all that one folder or list answers to. */
  fits(names: readonly string[]): boolean {
    return names.some((name) => this.#keys.has(pathKey(name)));
  }

  /** Whether this id is hidden, or ever was. */
  has(id: string): boolean {
    return this.#ids.has(id);
  }

  add(id: string): void {
    this.#ids.add(id);
  }

  /** Hides those of `items` that a name fits. It throws while any name has never fitted one. */
  apply<T extends { id: string }>(items: readonly T[], namesOf: (item: T) => string[]): void {
    const met = new Set<string>();
    for (const item of items.filter((item) => this.fits(namesOf(item)))) {
      this.add(item.id);
      for (const name of namesOf(item)) met.add(pathKey(name));
    }
    for (const name of this.#unmet) if (met.has(pathKey(name))) this.#unmet.delete(name);
    const [unmet] = this.#unmet;
    if (unmet === undefined) return;
    // No near names are offered: one of them may be what was to be hidden.
    throw new UnmetExclusion(
      "unavailable",
      `--exclude-${this.noun} "${unmet}" fits no ${this.noun}. It may have been renamed, and would then be visible, so ` +
        "nothing is shown or changed. Ask the user to correct the option and start the server again.",
    );
  }

  /** For a write that would reach into what is hidden. */
  refusal(cause: string, wayOut: string): ToolError {
    return new ToolError(
      "permission_denied",
      `${cause} hidden by --exclude-${this.noun}. ${wayOut}`,
    );
  }
}

function pathKey(name: string): string {
  return nameKey(name.split("/").map((part) => part.trim()).filter(Boolean).join("/") || name);
}

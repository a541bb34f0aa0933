import { ToolError } from "./errors.ts";
import { nameKey } from "./names.ts";

/** It cannot be told what an exclusion hides, so that app's tools stop. */
export class UnmetExclusion extends ToolError {
  constructor(cause: string, wayOut: string) {
    super("unavailable", `${cause}, so nothing is shown or changed. Ask the user to ${wayOut}.`);
  }
}

/** That a name, given to --exclude-folder or --exclude-list, has hidden an id. */
export interface HiddenId {
  kind: "folder" | "list";
  name: string;
  id: string;
}

/** Keeps those for other servers, and for the next start. Both methods throw if they cannot. */
export interface HiddenIdStore {
  read(): readonly HiddenId[];
  add(hidden: HiddenId[]): void;
}

/** The names given to --exclude-folder or --exclude-list. What a name has hidden stays hidden under any new name. */
export class Exclusions {
  readonly #keys: Set<string>;
  /** The names that have fitted nothing since the start. */
  readonly #unmet: Set<string>;
  readonly #ids = new Set<string>();

  constructor(
    private readonly kind: HiddenId["kind"],
    readonly names: readonly string[] = [],
    private readonly store: HiddenIdStore,
  ) {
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

  /**
   * Hides those of `items` that a name fits or once fitted, and all inside them. It throws while a name has fitted
   * none. `idsOf` may add ids that outlast the first, and `lineageOf` gives an item with all that it is inside of.
   * `isAway` tells an id that cannot be among `items` just now: a name that once fitted it is no mistake.
   */
  apply<T extends { id: string }>(
    items: readonly T[],
    namesOf: (item: T) => string[],
    idsOf: (item: T) => string[] = ({ id }) => [id],
    lineageOf: (item: T) => T[] = (item) => [item],
    isAway: (id: string) => boolean = () => false,
  ): void {
    const { kind } = this;
    const stored = this.store.read().filter((each) => each.kind === kind);
    const keysOf = new Map(items.map((item) => [item, namesOf(item).map(pathKey)]));
    const added: HiddenId[] = [];
    const excused = new Set<string>();
    for (const given of this.names) {
      const name = pathKey(given);
      const known = new Set(stored.filter((each) => each.name === name).map(({ id }) => id));
      const fitting = new Set(items.filter((item) => keysOf.get(item)?.includes(name)));
      if (fitting.size > 0) this.#unmet.delete(given);
      if (known.values().some(isAway)) excused.add(given);
      const isHidden = (item: T): boolean => fitting.has(item) || idsOf(item).some((id) => known.has(id));
      const ids = items.filter((item) => lineageOf(item).some(isHidden)).flatMap(idsOf);
      for (const id of [...known, ...ids]) this.#ids.add(id);
      for (const id of ids) if (!known.has(id)) added.push({ kind, name, id });
    }
    if (added.length > 0) this.store.add(added);
    const [unmet] = this.#unmet.difference(excused);
    if (unmet === undefined) return;
    // No near names are offered: one of them may be what was to be hidden.
    throw new UnmetExclusion(
      `--exclude-${kind} "${unmet}" fits no ${kind}. It may be misspelt, or the ${kind} renamed`,
      "correct the option and start the server again" +
        (kind === "folder" ? ", or, if it is a folder of a mail account, to open Notes" : ""),
    );
  }

  /** For a write that would reach into what is hidden. */
  refusal(cause: string, wayOut: string): ToolError {
    return new ToolError("permission_denied", `${cause} hidden by --exclude-${this.kind}. ${wayOut}`);
  }
}

function pathKey(name: string): string {
  return nameKey(name.split("/").map((part) => part.trim()).filter(Boolean).join("/") || name);
}

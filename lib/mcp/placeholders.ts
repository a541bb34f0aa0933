import { ToolError } from "../common/errors.ts";
import { isRecord } from "../common/replies.ts";
import type { JsonSchema } from "./schema.ts";

/** Some models fill every field of a schema, with "", 0 or [] for those that they have no use for. */

/** The arguments for which such a placeholder cannot simply count as absent. */
export interface PlaceholderRules {
  /** Refused, as is `null`: to leave one out would widen a bulk write. */
  conditions?: string[];
  /** Refused, since it could mean "keep" or "clear". The word "none" clears these. */
  clearable?: string[];
  /** "" is always meant. */
  keptBlank?: string[];
}

// On their own, `limit: 0`, `ids: []` and `search: " "` ask for nothing, which must not turn into everything.
const ASK_FOR_NOTHING = ["limit", "ids", "search"];

/** Takes out the optional arguments that hold one of the `refused` paths, if they are only placeholders. */
export function withoutPlaceholders(
  args: unknown,
  schema: JsonSchema,
  refused: PropertyKey[][],
  { conditions = [], clearable = [], keptBlank = [] }: PlaceholderRules,
): unknown {
  let hasDropped = false;
  const prune = (
    value: unknown,
    schema: JsonSchema,
    paths: PropertyKey[][],
    alsoBlanks: boolean,
  ): unknown => {
    const below = (key: PropertyKey) => paths.filter(([first]) => first === key).map((path) => path.slice(1));
    const { items, properties, required = [] } = schema;
    if (items && Array.isArray(value)) {
      return value.map((item, at) => prune(item, items, below(at), alsoBlanks));
    }
    if (!properties || !isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, field]) => {
        const own = properties[name];
        if (!own || conditions.includes(name) || keptBlank.includes(name)) return [[name, field]];
        const isSuspect = below(name).length > 0 || (alsoBlanks && field === "");
        if (!isSuspect || required.includes(name) || !isPlaceholder(field, own)) {
          return [[name, prune(field, own, below(name), alsoBlanks)]];
        }
        if (clearable.includes(name)) throw blankOnUpdate(name);
        hasDropped ||= field === "" || !ASK_FOR_NOTHING.includes(name);
        return [];
      }),
    );
  };
  prune(args, schema, refused, false);
  // Beside a placeholder, an empty body is one too, and must not erase the real one.
  return hasDropped ? prune(args, schema, refused, true) : args;
}

function isPlaceholder(value: unknown, { type, items, properties }: JsonSchema, isPart = false): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (Array.isArray(value)) {
    return items !== undefined && value.every((item) => isPlaceholder(item, items, true));
  }
  if (!isRecord(value)) return value === 0 ? type !== "boolean" : isPart && value === false;
  return Object.entries(value).every(([name, field]) => {
    const own = properties?.[name];
    return own !== undefined && isPlaceholder(field, own, true);
  });
}

function blankOnUpdate(name: string): ToolError {
  return new ToolError(
    "invalid_argument",
    `${name} is blank. To keep it as it is, leave it out; to clear it, give "none". Nothing was changed.`,
  );
}

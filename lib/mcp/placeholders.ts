import { ToolError } from "../common/errors.ts";
import { isRecord, type Warn } from "../common/replies.ts";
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
  /** Their 0, false or "none" erases something. Beside a placeholder, it is meant only if nothing else is asked. */
  resets?: string[];
}

// On their own, `limit: 0`, `ids: []` and `search: " "` ask for nothing, which must not turn into everything.
const ASK_FOR_NOTHING = ["limit", "ids", "search"];
// These say to what and how a change is made, and ask for none.
const NO_CHANGE = ["identifier", "format", "mode", "force", "if_revision", "confirm", "expect_count"];

/** Takes out the optional arguments that hold one of the `refused` paths, if they are only placeholders. */
export function withoutPlaceholders(
  args: unknown,
  schema: JsonSchema,
  refused: PropertyKey[][],
  rules: PlaceholderRules,
  warn: Warn,
): unknown {
  const { conditions = [], clearable = [], keptBlank = [] } = rules;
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
    // Within a bulk write's `set`, a name is no condition.
    const kept = value === args ? conditions : [];
    const idle = alsoBlanks ? idleResets(value, properties, { ...rules, conditions: kept }, warn) : [];
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, field]) => {
        const own = properties[name];
        if (!own || kept.includes(name) || keptBlank.includes(name)) return [[name, field]];
        if (idle.includes(name) || (alsoBlanks && !required.includes(name) && isIdle(name, value, own))) {
          return [];
        }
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

/** Arguments that mean nothing here, and would only bring a refusal or a warning. */
function isIdle(name: string, args: Record<string, unknown>, schema: JsonSchema): boolean {
  const field = args[name];
  if (name === "location_alarm") return isFilledIn(field, schema);
  return name === "mode" ? args.body === "" : Array.isArray(field) && field.length === 0;
}

/** The resets among these arguments that were filled in rather than meant. */
function idleResets(
  args: Record<string, unknown>,
  properties: Record<string, JsonSchema>,
  { resets = [], conditions = [] }: PlaceholderRules,
  warn: Warn,
): string[] {
  const given = Object.keys(args).filter((name) => !conditions.includes(name));
  const isEmpty = (name: string): boolean => {
    const own = properties[name];
    return own !== undefined && isFilledIn(args[name], own);
  };
  const idle = given.filter((name) => resets.includes(name) && isEmpty(name));
  const names = idle.join(", ");
  const asksMore = given.some((name) => !NO_CHANGE.includes(name) && !isEmpty(name));
  if (idle.length === 0 || (idle.length === 1 && !asksMore)) return [];
  const wayOut = "To clear one, send it without the blank fields.";
  if (!asksMore) {
    throw new ToolError(
      "invalid_argument",
      `It is not clear which to clear: ${names}. Nothing was changed. ${wayOut}`,
    );
  }
  warn(`This call has blank fields, so these were taken as blank too, and not cleared: ${names}. ${wayOut}`);
  return idle;
}

/** Wider than a placeholder: also `false`, and an object in which only a required choice was made. */
function isFilledIn(value: unknown, schema: JsonSchema): boolean {
  if (!isRecord(value) || Object.keys(value).length < 2) return isPlaceholder(value, schema, true);
  const { frequency, proximity: _proximity, radius: _radius, ...rest } = value;
  return (!frequency || frequency === "none") && isPlaceholder(rest, schema);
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

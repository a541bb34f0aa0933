import * as z from "zod";
import { invalid } from "../common/errors.ts";
import { cut, isRecord, type Reply } from "../common/replies.ts";
import type { JsonSchema } from "./schema.ts";

const MAX_PROBLEMS_SHOWN = 3;
// Added to calls by Gemini CLI; by Cursor and Cline; and by n8n.
const ADDED_BY_CLIENTS = [
  "wait_for_previous",
  ...["random_string", "task_progress", "_meta"],
  ...["toolCallId", "sessionId", "action", "chatInput", "tool"],
];

/** What a client sent, with each value in the type that `schema` advertises. */
export function readArguments(raw: unknown, schema: JsonSchema): Reply {
  const args = coerce(typeof raw === "string" && !raw.trim() ? {} : raw ?? {}, schema, []);
  if (!isRecord(args)) throw invalid("The arguments must be an object.");
  return args;
}

export function parseArguments<Args>(args: Reply, input: z.ZodType<Args>): Args {
  const parsed = input.safeParse(args, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const problems = new Set(parsed.error.issues.map(({ path, message }) => `${pathName(path)} ${message}.`));
  throw invalid([...problems].slice(0, MAX_PROBLEMS_SHOWN).join(" "));
}

/** Clients send numbers, booleans, arrays and objects as strings. */
function coerce(value: unknown, schema: JsonSchema, path: PropertyKey[]): unknown {
  if (schema.type === "string") return coerceString(value, schema);
  const decoded = typeof value === "string" ? decode(value, schema) : value;
  const { items, properties } = schema;
  if (items && decoded !== null) {
    const list: unknown[] = Array.isArray(decoded) ? decoded : [decoded];
    if (schema.maxItems !== undefined && list.length > schema.maxItems) {
      throw invalid(
        `${pathName(path)} has ${list.length} items; the limit is ${schema.maxItems}. Split it up.`,
      );
    }
    return list.map((item, index) => coerce(item, items, [...path, index]));
  }
  return properties && isRecord(decoded) ? coerceObject(decoded, properties, path) : decoded;
}

function coerceString(value: unknown, schema: JsonSchema): unknown {
  if (typeof value === "number") return String(value);
  if (typeof value !== "string" || !schema.enum) return value;
  return schema.enum.find((choice) => choice === value.trim().toLowerCase()) ?? value;
}

function coerceObject(
  value: Record<string, unknown>,
  properties: Record<string, JsonSchema>,
  path: PropertyKey[],
): Record<string, unknown> {
  const coerced: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(value)) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!schema && path.length === 0 && ADDED_BY_CLIENTS.includes(name)) continue;
    if (!schema) {
      const valid = Object.keys(properties).join(", ") || "none";
      throw invalid(
        `Unknown argument "${cut(pathName([...path, name]), 100)}". The valid ones are: ${valid}.`,
      );
    }
    coerced[name] = coerce(field, schema, [...path, name]);
  }
  return coerced;
}

function decode(text: string, schema: JsonSchema): unknown {
  try {
    return JSON.parse(schema.type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type": {
      if (issue.input === undefined) return "is required";
      const expected = issue.expected === "int" ? "whole number" : issue.expected;
      return `must be ${/^[ao]/.test(expected) ? "an" : "a"} ${expected}`;
    }
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "too_big":
      return issue.origin === "string"
        ? `is longer than the limit of ${issue.maximum} characters. Shorten it or split it up`
        : `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    case "too_small":
      return issue.origin === "string" || issue.origin === "array"
        ? "must not be empty"
        : `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    default:
      return undefined;
  }
}

function pathName(path: PropertyKey[]): string {
  const name = path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("");
  return name.slice(1) || "The arguments";
}

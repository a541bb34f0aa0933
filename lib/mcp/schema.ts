import * as z from "zod";

/** The plain subset of JSON Schema that every client accepts: one `type` each, and no references. */
export interface JsonSchema {
  type: "object" | "array" | "string" | "number" | "integer" | "boolean";
  description?: string;
  enum?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

// zod gives every integer 16-digit bounds, which only cost tokens.
const bound = z.number().transform((n) => Math.abs(n) === Number.MAX_SAFE_INTEGER ? undefined : n).optional();

// Parsing drops every other keyword, and fails on a union.
const plainSchema: z.ZodType<JsonSchema> = z.lazy(() =>
  z.object({
    type: z.enum(["object", "array", "string", "number", "integer", "boolean"]),
    description: z.string().optional(),
    enum: z.array(z.string()).optional(),
    default: z.unknown().optional(),
    minimum: bound,
    maximum: bound,
    maxItems: z.number().optional(),
    items: plainSchema.optional(),
    properties: z.record(z.string(), plainSchema).optional(),
    required: z.array(z.string()).optional(),
  })
);

export function advertise(input: z.ZodType): JsonSchema {
  return plainSchema.parse(z.toJSONSchema(input, { io: "input" }));
}

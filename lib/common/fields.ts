// Argument types that tools of both apps use, and how a field departs from the rule for blanks in mcp/blanks.ts.
import * as z from "zod";
import { LIMITS } from "./limits.ts";
import type { Reply } from "./replies.ts";

export interface Role {
  /** Free text, in which "null" is a word like any other. */
  isText?: boolean;
  /** Limits what a call reaches, so a bulk write never drops it. */
  isCondition?: boolean;
  /** Says how a change is made, and asks for none. */
  isSetting?: boolean;
  /** Makes its tool a bulk write. */
  confirms?: boolean;
  /** The argument without which it means nothing. */
  needs?: string;
  /** Whether a blank or 0 is a value like any other, beside these arguments. */
  isMeant?(args: Reply): boolean;
  /** Whether a blank that stands alone clears it, beside these arguments. */
  clears?(args: Reply): boolean;
  /** Whether an object is what a model fills in for "nothing", as 0 is for a number. */
  isZero?(value: Reply): boolean;
}

const roles = new WeakMap<z.core.$ZodType, Role>();

export function withRole<Field extends z.ZodType>(field: Field, role: Role): Field {
  const copy = field.clone();
  roles.set(copy, role);
  return copy;
}

/** `describe`, `min` and `withRole` make a copy, which keeps the role of its original. */
export function roleOf(field: z.core.$ZodType | undefined): Role {
  return field ? { ...roleOf(field._zod.parent), ...roles.get(field) } : {};
}

export function setting<Field extends z.ZodType>(field: Field): Field {
  return withRole(field, { isSetting: true });
}

export function conditions<Shape extends Record<string, z.ZodType>>(shape: Shape): Shape {
  const marked = Object.entries(shape).map(([name, field]) => [name, withRole(field, { isCondition: true })]);
  return { ...shape, ...Object.fromEntries(marked) };
}

/** Checked, not advertised: in every tool, a bound that no sensible call meets would only cost tokens. */
export function atLeast(least: number): z.ZodInt {
  return z.int().refine((n) => n >= least, `must be at least ${least}`);
}

/** A name, id, tag or date: one short text that is not blank. */
export const shortText = z.string().max(LIMITS.nameChars).regex(/\S/, "must not be blank");
/** What to search for. */
export const searchText = withRole(shortText, { isText: true });
export const longText = withRole(z.string().max(LIMITS.bodyChars), { isText: true });
export const related = withRole(z.array(searchText).max(20), { isText: true }).optional()
  .describe("Other words it may use: synonyms, translations, names. Give some with a vague question");
export const ids = z.array(shortText).min(1).max(LIMITS.batch);
export const flag = z.boolean().optional();
export const force = setting(flag);

export const confirmation = {
  confirm: withRole(flag, { isSetting: true, confirms: true }).describe(
    "Else only previews",
  ),
  expect_count: setting(atLeast(0).optional()),
};

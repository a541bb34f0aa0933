import { z } from "zod";
import { LIMITS } from "./limits.ts";

/** Argument types that tools of both apps use. */

/** A name, id, query or date: one short text that is not blank. */
export const shortText = z.string().max(LIMITS.nameChars).regex(/\S/, "must not be blank");
export const longText = z.string().max(LIMITS.bodyChars);
export const ids = z.array(shortText).min(1).max(LIMITS.batch);
export const flag = z.boolean().optional();

export const confirmation = {
  confirm: flag.describe("true makes the change; otherwise a preview"),
  expect_count: z.int().min(0).optional().describe("Refuse unless exactly this many match"),
};

import { createHash } from "node:crypto";

/** Revisions and the history file hold these, so it must never change. */
export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

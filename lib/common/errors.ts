export type ErrorCode =
  | "invalid_argument"
  | "not_found"
  | "ambiguous"
  | "locked"
  | "would_lose_content"
  | "conflict"
  | "permission_denied"
  | "unavailable"
  | "unsupported"
  | "outcome_unknown"
  | "internal";

/** Something the caller may have meant, with enough fields to tell it from the others. */
export type Candidate = { id?: string; name: string } & Record<string, string | boolean | undefined>;

/** A failure that the caller can act on. The message says what failed and what to do next. */
export class ToolError extends Error {
  constructor(readonly code: ErrorCode, message: string, readonly candidates?: Candidate[]) {
    super(message);
  }

  adding(sentence: string): ToolError {
    return new ToolError(this.code, `${this.message} ${sentence}`, this.candidates);
  }
}

/** Added by whoever knows all that a call did. The code that refuses one step does not. */
export const NOTHING_CHANGED = "Nothing was changed.";

/** For `catch`: keeps a failure that the caller can act on as a value, and lets a bug through. */
export function asToolError(error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  throw error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function invalid(message: string): ToolError {
  return new ToolError("invalid_argument", message);
}

export function outcomeUnknown(app: string, cause: string): ToolError {
  return new ToolError(
    "outcome_unknown",
    `${cause} The change may or may not have been made. Look in ${app} rather than repeat it.`,
  );
}

/** "1 note", "2 notes". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

import { ToolError } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";

/** The reasons against an undo that both apps have. */

export function cannotUndo(reason: string): ToolError {
  return new ToolError("unsupported", `This cannot be undone: ${reason}`);
}

export function unknownOutcome(): ToolError {
  return cannotUndo("it is not known whether the change was made. Look in the app.");
}

export function notInMemory(): ToolError {
  return cannotUndo(
    "the old text is never saved to disk, and this server does not hold it. Only the server that made a change " +
      `does, until it stops or has kept ${LIMITS.undoChars / 1e6} million characters since.`,
  );
}

export function unknownRecord(): ToolError {
  return cannotUndo("its record is damaged, or was written by a newer version of this server.");
}

export function changedSince(subject: string, how: string): ToolError {
  return new ToolError(
    "conflict",
    `${subject} ${how} since, and was left as it is. If that was a later change in history, undo it first.`,
  );
}

import { ToolError } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import type { Item } from "./file.ts";
import { OUTCOME_UNKNOWN } from "./history.ts";
import type { UndoMemory } from "./memory.ts";

/** The reasons against an undo that both apps have. */

/** What stands against an undo, whatever has become of the item since. `reasons` explains the app's own codes. */
export function recordedObstacle<Kept>(
  raw: Item,
  isReadable: boolean,
  reasons: Record<string, string>,
  memory: UndoMemory<Kept>,
): ToolError | undefined {
  const { irreversible, memory: key } = raw;
  if (irreversible === OUTCOME_UNKNOWN) return unknownOutcome();
  if (!isReadable) return unknownRecord();
  if (irreversible) {
    return irreversible === "not_kept" ? notInMemory() : cannotUndo(reasons[irreversible] ?? irreversible);
  }
  return typeof key === "string" && !memory.get(key) ? notInMemory() : undefined;
}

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

import { ToolError } from "../../common/errors.ts";
import { type Change, PartlyWritten } from "../written.ts";

/** One of the writes that a call needs. `name` is how the caller asked for it. */
export interface Part {
  name: string;
  run(done: readonly Change[]): Promise<Change[]>;
}

/** Stops at the first failure, which then says what was done before it. */
export async function inOrder(parts: Part[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const [index, part] of parts.entries()) {
    try {
      changes.push(...await part.run(changes));
    } catch (error) {
      if (!(error instanceof ToolError) || changes.length === 0) throw error;
      const names = (some: Part[]): string => some.map(({ name }) => name).join(", ");
      const untried = parts.slice(index + 1);
      const made = changes.find((change) => change.kind === "note" && !change.before);
      const message = [
        `Done, so do not repeat: ${names(parts.slice(0, index))}.`,
        ...made?.kind === "note" ? [`The note's id is now ${made.after.id}.`] : [],
        `Then ${part.name} failed: ${error.message}`,
        ...untried.length > 0 ? [`Not tried: ${names(untried)}.`] : [],
      ].join(" ");
      throw new PartlyWritten({ code: error.code, message }, [
        ...changes,
        ...error instanceof PartlyWritten ? error.changes : [],
      ]);
    }
  }
  return changes;
}

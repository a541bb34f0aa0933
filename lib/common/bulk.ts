import type { Call } from "./call.ts";
import { counted, ToolError } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { type Reply, withoutEmpty } from "./replies.ts";
import type { Steps } from "./steps.ts";

const SAMPLE_SIZE = 10;
const MAX_FAILURES_SHOWN = 20;
// A preview has up to two.
const KEYS_KEPT = 400;
// Ids and failures share one reply, which leaves this much for the ids.
const ROOM_FOR_IDS = 30_000;

export interface Confirmation {
  confirm?: boolean;
  expect_count?: number;
}

/** Refuses a delete whose filter has no condition, as it would match everything. */
export function requireCondition(conditions: Record<string, unknown>): void {
  if (Object.values(conditions).some((value) => value !== undefined)) return;
  throw new ToolError(
    "invalid_argument",
    `A delete needs at least one condition (${Object.keys(conditions).join(", ")}).`,
  );
}

/** What a bulk write matched and, unless it was only previewed, how far it came. */
export interface Bulk<Item, Done> {
  matches: readonly Item[];
  steps?: Steps<Done>;
}

interface Reach {
  /** The ids of what else the write takes with it, such as subtasks or subfolders. */
  along?: readonly string[];
  /** For each argument that names something, its id. */
  named?: Record<string, string | undefined>;
  /** It goes ahead unconfirmed. */
  isHarmless?: boolean;
}

/**
 * Runs a bulk write only when it is confirmed, and reaches nothing that its preview did not. Two calls are the same
 * write if they mean the same things, or say the same: a name may have passed to something else in between.
 */
export async function ifConfirmed<Item extends { id: string }, Done>(
  { tool, previews }: Call,
  { confirm, expect_count, ...args }: Confirmation,
  matches: readonly Item[],
  apply: () => Promise<Steps<Done>>,
  { along = [], named, isHarmless }: Reach = {},
): Promise<Bulk<Item, Done>> {
  // In a preview, 0 comes from a model that fills every field.
  if (expect_count !== undefined && (confirm || expect_count > 0) && expect_count !== matches.length) {
    throw matchChanged(
      `expect_count is ${expect_count}, but the match is now ${counted(matches.length, "item")}.`,
    );
  }
  const keys = [named, {}].map((ids) =>
    JSON.stringify([tool, { ...args, ...ids, force: undefined }], looselySpelt)
  );
  const reached = new Set([...matches.map(({ id }) => id), ...along]);
  if (!confirm && !isHarmless) {
    for (const key of keys) {
      previews.delete(key);
      previews.set(key, reached);
    }
    for (const old of [...previews.keys()].slice(0, -KEYS_KEPT)) previews.delete(old);
    return { matches };
  }
  const [previewed = reached] = keys.flatMap((key) => previews.get(key) ?? []);
  const added = reached.difference(previewed).size;
  if (confirm && added > 0) {
    throw matchChanged(`This would now reach ${counted(added, "item")} that the preview did not.`);
  }
  const steps = await apply();
  // What is left is tried by repeating the call, for which the preview still holds.
  if (steps.remaining.length + steps.failed.length === 0) {
    for (const [key, ids] of previews) if (ids === previewed || keys.includes(key)) previews.delete(key);
  }
  return { matches, steps };
}

/** A model seldom repeats a call to the letter. */
function looselySpelt(name: string, value: unknown): unknown {
  if (name === "ids" && Array.isArray(value)) return value.toSorted();
  if (typeof value !== "string") return value === false ? undefined : value;
  return (name === "tag" ? value.replace("#", "") : value).trim().toLowerCase();
}

function matchChanged(cause: string): ToolError {
  return new ToolError("conflict", `${cause} Preview it again, without confirm and expect_count.`);
}

/** The preview or the report, in the shape that both apps' bulk tools share. `fields` are the tool's own. */
export function formatBulk<Item>(
  { matches, steps }: Bulk<Item, unknown>,
  formatItem: (item: Item) => Reply,
  fields: Reply,
  warnings: readonly string[],
): Reply {
  const matched = matches.length;
  if (!steps) {
    const sample = matches.slice(0, SAMPLE_SIZE).map((item) => formatItem(item));
    return { confirmed: false, matched, sample, ...withoutEmpty({ ...fields, warnings }) };
  }
  return { confirmed: true, matched, ...formatSteps(steps, fields, warnings) };
}

export function formatSteps(steps: Steps<unknown>, fields: Reply, warnings: readonly string[]): Reply {
  let room = ROOM_FOR_IDS;
  const remaining = steps.remaining.slice(0, LIMITS.batch).filter((id) => (room -= id.length + 3) > 0);
  const failed = steps.failed.slice(0, MAX_FAILURES_SHOWN)
    .map(({ id, error: { code, message } }) => ({ id, code, message }));
  const said = [...warnings, ...steps.warnings];
  if (failed.length < steps.failed.length) {
    said.push(`${steps.failed.length} failed; the first ${failed.length} are listed.`);
  }
  if (remaining.length < steps.remaining.length) {
    said.push(
      `${steps.remaining.length} remain; ${remaining.length} are listed. Run the same filter again for the rest.`,
    );
  }
  const report = withoutEmpty({ failed, remaining, ...fields, warnings: [...new Set(said)] });
  return { done: steps.done.length, ...report };
}

import { type Bulk, type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { type FilterDates, select, selectIn, type Selection } from "../library/selection.ts";
import { type Filter, idKey, type Reminder } from "../model.ts";
import { saveEdits, warnOfFailures } from "./commit.ts";
import { type Edit, failureOf } from "./edit.ts";

export type BulkArgs = Filter & Confirmation;

interface Rules {
  /** Whether subtasks go with their parents. */
  takesSubtasks?: boolean;
  /** Whether ReminderKit is asked even where the database is up to date. */
  needsKit?: boolean;
  /** A condition of the write itself. */
  applies?(reminder: Reminder, library: Library): boolean;
}

export interface Matches extends Rules {
  library: Library;
  matches: Reminder[];
  /** Those that the filter selects, but the write does not apply to. */
  passedOver: Reminder[];
  /** The matches that do not go along with another one. */
  heads: Reminder[];
  /** All that go along with the matches. */
  subtasks: Reminder[];
  dates: FilterDates;
  /** For each argument that names a list, its id. */
  named: Record<string, string | undefined>;
  /** The same for a few of the heads, as the app has them now. */
  again(heads: Reminder[]): Promise<Matches>;
}

export async function findMatches(
  context: WriteContext,
  filter: Filter,
  rules: Rules = {},
): Promise<Matches> {
  const { source, warn } = context;
  const { takesSubtasks, needsKit, applies = () => true } = rules;
  const matchesOf = async ({ library: stored, matches: all, dates, listId }: Selection): Promise<Matches> => {
    const library = takesSubtasks
      ? await source.inspectFamilies(stored, all)
      : await (needsKit
        ? source.inspect(stored, all.map(({ id }) => id))
        : source.inspectOutdated(stored, all));
    const { matches = [], passedOver = [] } = Object.groupBy(
      library.versionsOf(all),
      (one) => applies(one, library) ? "matches" : "passedOver",
    );
    const subtasks = takesSubtasks ? library.subtasksOf(matches) : [];
    const following = new Set(subtasks);
    const again = async (heads: Reminder[]): Promise<Matches> => {
      const fetched = await source.fetch({
        ids: [...heads, ...library.subtasksOf(heads)].map(({ id }) => id),
      });
      const wanted = { ...filter, ids: heads.map(({ id }) => id) };
      const now = await selectIn(source, fetched, wanted, "write");
      // Only the fetch answers for the list.
      const stayed = now.matches.filter(({ id, listId }) => library.get(id)?.listId === listId);
      return matchesOf({ ...now, matches: stayed });
    };
    return {
      ...rules,
      library,
      matches,
      passedOver,
      heads: matches.filter((one) => !following.has(one)),
      subtasks,
      dates,
      named: { list: listId },
      again,
    };
  };
  const selection = await select(source, filter, "write");
  warn(...selection.unchecked);
  return matchesOf(selection);
}

/**
 * Once it is confirmed, sends the write in steps, and asks the app again before each later one. `send` gives the
 * failures by id.
 */
export async function writeMatches(
  { call, journal }: WriteContext,
  args: Confirmation,
  found: Matches,
  send: (library: Library, heads: Reminder[]) => Promise<Map<string, ToolError | undefined>>,
  size?: number,
): Promise<Bulk<Reminder, Reminder> & { dates: FilterDates; subtasks: number }> {
  const along = new Set(found.subtasks.map(({ id }) => idKey(id)));
  const sendStep = async (step: Reminder[]): Promise<(Reminder | ToolError)[]> => {
    const isFirst = step[0] === found.heads[0];
    const { library, matches } = isFirst ? { ...found, matches: step } : await found.again(step);
    const hasGrown = ({ id }: Reminder): boolean =>
      Boolean(library.detailsOf(id)?.subtaskIds?.some((one) => !along.has(one)));
    const heads = matches.filter((one) => isFirst || !found.takesSubtasks || !hasGrown(one));
    // Earlier steps may have taken neighbours away, and an undo puts all back into the order of the start.
    const placed = isFirst ? library : library.placedAsIn(found.library);
    const failures = await send(placed, heads).catch(async (error) => {
      if (!isFirst) await journal.failed(asToolError(error));
      throw error;
    });
    const sent = new Set(heads.map(({ id }) => id));
    return step.map((one) => sent.has(one.id) ? failures.get(one.id) ?? one : changedMeanwhile());
  };
  const apply = async () => withFollowers(await inSteps(call, found.heads, sendStep, { size }), found);
  const bulk = await ifConfirmed(call, args, found.matches, apply, {
    along: found.subtasks.map(({ id }) => id),
    named: found.named,
  });
  return {
    ...bulk,
    dates: found.dates,
    subtasks: new Set(found.subtasks).difference(new Set(found.matches)).size,
  };
}

/** One step of edits, for `writeMatches`. */
export async function sendEdits(
  context: WriteContext,
  edits: Edit[],
): Promise<Map<string, ToolError | undefined>> {
  await saveEdits(context, edits);
  warnOfFailures(context, edits.filter((edit) => !failureOf(edit)));
  return new Map(edits.map((edit) => [edit.before.id, failureOf(edit)]));
}

function changedMeanwhile(): ToolError {
  return new ToolError(
    "conflict",
    "It was changed in Reminders while this call was under way, and was left as it is.",
  );
}

/** A subtask that matched along with its parent fares as the parent did. */
function withFollowers(steps: Steps<Reminder>, { matches, heads }: Matches): Steps<Reminder> {
  const done = new Set<unknown>(steps.done.map(({ id }) => idKey(id)));
  const errors = new Map<unknown, ToolError>(steps.failed.map(({ id, error }) => [idKey(id), error]));
  for (const follower of new Set(matches).difference(new Set(heads))) {
    const [{ id, extras: { parentId } }, error] = [follower, errors.get(follower.extras.parentId)];
    const shared = error && new ToolError(error.code, `It goes with its parent. ${error.message}`);
    if (done.has(parentId)) steps.done.push(follower);
    else if (shared) steps.failed.push({ id, error: shared });
    else steps.remaining.push(id);
  }
  return steps;
}

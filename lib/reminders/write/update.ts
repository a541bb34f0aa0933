import { counted, invalid, ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import type { Steps } from "../../common/steps.ts";
import type { BulkChanges } from "../arguments.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import {
  findFamily,
  findListToChange,
  findParent,
  findReminder,
  findWritableList,
} from "../library/lookup.ts";
import { dayOf, type Due, type Fields, idKey, isNone, type Reminder, userLinks } from "../model.ts";
import type { Written } from "../written.ts";
import { type BulkArgs, findMatches, sendEdits, writeMatches } from "./bulk.ts";
import { saveEdit } from "./commit.ts";
import { type Edit, editOf, foreseen } from "./edit.ts";
import { planMove } from "./move.ts";
import { withPlaces } from "./places.ts";
import { asksKit, hasValues, planFields, refusalOf } from "./plan.ts";

// A step costs several requests, and EventKit saves this many in a few seconds.
const STEP_SIZE = 250;

export async function updateReminder(
  context: WriteContext,
  { identifier, force, ...given }: Fields & { identifier: string; force?: boolean },
): Promise<Written> {
  if (!hasValues(given)) throw invalid("There is nothing to change. Give a field, such as due_date.");
  const { call, source, shown, warn } = context;
  const [fields = given] = await withPlaces(source, [given]);
  const { list, parent: parentName } = fields;
  const find = list === undefined ? findReminder : findFamily;
  const { reminder: found, library: stored } = await find(source, identifier, "open");
  const target = list === undefined ? undefined : await findListToChange(source, stored.lists, list);
  const told =
    await ((list ?? parentName) || asksKit(fields)
      ? source.inspectFamilies(stored, [found])
      : source.inspectOutdated(stored, [found]));
  const library = target && asksKit(fields) ? await source.inspect(told, [], [target.id]) : told;
  const old = library.get(found.id) ?? found;
  const baseline = library.baseline(old);
  const { patch, details, warnings, losses } = planFields(fields, baseline.before, call.now, {
    list: library.list(target?.id ?? old.listId),
    problem: stored.databaseProblem,
  });
  if (fields.body !== undefined) shown.requireReplaceable(old, fields.body, force);
  if (hasValues(details) || parentName !== undefined) findWritableList(library.lists, old.listId);
  const parent = parentName === undefined || isNone(parentName)
    ? undefined
    : await findParent(source, parentName, target?.id ?? old.listId, old);
  const move = target && target.id !== old.listId
    ? planMove(library, old, target, fields.flagged !== undefined)
    : undefined;
  const parentId = parent ? idKey(parent.id) : parentName === undefined ? undefined : null;
  const refusal = refusalOf([...losses, ...move?.losses ?? []], force);
  const edit = editOf(baseline, { ...move?.plan, patch, parentId, details, refusal });
  warn(...warnings);
  const reminder = await saveEdit(context, old, edit, move?.followers);

  if (fields.body !== undefined) shown.add(reminder);
  const [kept] = patch.url === "" && !old.url ? userLinks(old) : [];
  warn(
    reminder.id !== old.id && "The move copied it, so it has a new id.",
    Boolean(move && old.extras.parentId) && parentName === undefined &&
      "It is no longer a subtask, since its parent is in another list.",
    kept !== undefined && `The link added in Reminders (${kept}) stays; only the app can remove it.`,
  );
  if (!edit.isCurrent) warn(...fields.flagged === undefined ? stored.warnings() : stored.warnings("flagged"));
  return { kind: "reminder", reminder };
}

export async function updateWhere(
  context: WriteContext,
  args: BulkArgs & { set: BulkChanges; force?: boolean },
): Promise<Written> {
  const { call, journal, warn } = context;
  const { shift_days: days, ...fields } = args.set;
  if (!hasValues(args.set)) throw invalid("set is empty. Give what to change, such as due_date.");
  if (days !== undefined && fields.due_date !== undefined) {
    throw invalid("set takes either due_date or shift_days, but not both.");
  }
  // Whatever is wrong with it is refused even if nothing matches.
  planFields(fields, { id: "" }, call.now, { prefix: "set." });

  const found = await findMatches(context, args, {
    needsKit: asksKit(fields),
    applies: ({ due }) => due !== undefined || hasValues(fields),
  });
  const editsOf = (library: Library, reminders: Reminder[]): (Edit & { warnings: string[] })[] =>
    reminders.map((old) => {
      const baseline = library.baseline(old);
      // The day alone, so that the time on the clock is kept.
      const due_date = days && old.due !== undefined
        ? dayOf(old.due, call.now.timeZoneId).add({ days }).toString()
        : fields.due_date;
      const priority = fields.priority === old.priority ? undefined : fields.priority;
      const { losses, warnings, ...plan } = planFields(
        { ...fields, due_date, priority },
        baseline.before,
        call.now,
        { list: baseline.list, prefix: "set." },
      );
      const refusal = baseline.list?.readOnly
        ? new ToolError("unsupported", "The list is read-only.")
        : refusalOf(losses, args.force);
      return { ...editOf(baseline, { ...plan, refusal }), warnings };
    });
  const planned = editsOf(found.library, found.matches);
  const series = planned.filter(({ before, refusal }) => before.rule && !refusal);
  const ended = series.filter(({ patch }) => patch?.clearRule).length;
  const refusals = planned.flatMap(({ refusal }) => refusal?.code === "would_lose_content" ? refusal : []);
  const undated = days === undefined
    ? []
    : [...found.passedOver, ...found.matches].filter(({ due }) => due === undefined);
  warn(
    undated.length > 0 && `Not shifted: ${counted(undated.length, "reminder")} without a due date.`,
    ended > 0 && `Without a due date, ${counted(ended, "repeating reminder")} will no longer repeat.`,
    refusals.length > 0 &&
      `Not changed: ${counted(refusals.length, "reminder")} that would lose something. The first: ${
        refusals[0]?.message
      }`,
  );
  const send = (library: Library, step: Reminder[]) => sendEdits(context, editsOf(library, step));
  const bulk = await writeMatches(context, args, found, send, STEP_SIZE);
  if (bulk.steps && days !== undefined) warnOfSecondShift(bulk.steps);
  for (const { warnings } of planned) warn(...warnings);
  const newDues = days === undefined && fields.due_date === undefined ? [] : planned.flatMap(newDueOf);
  return {
    kind: "bulk",
    ...bulk,
    newDues: new Map(newDues),
    repeating: series.filter(({ patch }) => patch?.due !== undefined).length,
    outlook: bulk.steps ? undefined : journal.outlook(foreseen(planned)),
  };
}

function newDueOf({ before, patch = {} }: Edit): [string, Due | null][] {
  const due = patch.clearDue ? null : patch.due ?? before.due;
  return due === undefined ? [] : [[before.id, due]];
}

/** The usual advice for a long `remaining`, to run the filter again, would shift the others twice. */
function warnOfSecondShift({ remaining, warnings }: Steps<unknown>): void {
  const { length } = remaining;
  if (length === 0) return;
  const unlisted = remaining.splice(LIMITS.batch).length > 0
    ? ` ${length} remain, and ${LIMITS.batch} are listed; find the others by their dates, with reminders_query_where.`
    : "";
  warnings.push(
    `Pass remaining as ids. Do not repeat the filter, which would shift the others twice.${unlisted}`,
  );
}

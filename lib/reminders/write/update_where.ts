import { ifConfirmed } from "../../common/bulk.ts";
import { counted, invalid, ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { inSteps, type Steps } from "../../common/steps.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { fewWarnings } from "../library/wording.ts";
import type { Due, Fields, Reminder } from "../model.ts";
import { type Change, changed, type Written } from "../written.ts";
import { type BulkArgs, selectToWrite, updateEach, updateEachOrFail } from "./bulk.ts";
import {
  changesOfDraft,
  type Draft,
  draftOf,
  readModificationDates,
  setDetails,
  warnOfFailures,
} from "./details.ts";
import { withFamilies } from "./families.ts";
import { hasValues, type Plan, planFields } from "./plan.ts";

// EventKit commits each reminder apart, and ReminderKit all at once.
const EVENT_KIT_STEP = 100;

type Settings = Fields & { shift_days?: number };

interface Job {
  id: string;
  plan: Plan;
  draft: Draft;
}

export async function updateWhere(
  context: WriteContext,
  { set, ...args }: BulkArgs & { set: Settings },
): Promise<Written> {
  const { call, warn } = context;
  const { shift_days: days, ...fields } = set;
  if (!hasValues(set)) {
    throw invalid("set is empty. Give what to change, such as due_date.");
  }
  if (days !== undefined && fields.due_date !== undefined) {
    throw invalid("set takes either due_date or shift_days, but not both.");
  }
  // Whatever is wrong with it is refused even if nothing matches.
  planFields(fields, { id: "" }, call.now, "set.");

  const { matches: selected, library, dates } = await selectToWrite(context, args);
  const undated = days === undefined ? 0 : selected.filter(({ due }) => due === undefined).length;
  const matches = selected.filter(({ due }) => due !== undefined || hasValues(fields));
  const jobs = matches.map((old): Job => {
    const due_date = days && old.due !== undefined
      ? shifted(old.due, days, call.now.timeZoneId)
      : fields.due_date;
    const priority = fields.priority === old.priority ? undefined : fields.priority;
    return {
      id: old.id,
      plan: planFields({ ...fields, due_date, priority }, old, call.now, "set."),
      draft: draftOf(old),
    };
  });
  const repeating =
    jobs.filter(({ draft, plan }) => draft.before.rule && plan.patch.due !== undefined).length;
  const ended = jobs.filter(({ draft, plan }) => draft.before.rule && plan.patch.clearRule).length;
  warn(
    undated > 0 && `Not shifted: ${counted(undated, "reminder")} without a due date.`,
    ended > 0 && `Without a due date, ${counted(ended, "repeating reminder")} will no longer repeat.`,
    ...fewWarnings(jobs.flatMap(({ plan }) => plan.warnings)),
  );

  const readOnly = new Set(library.lists.filter((list) => list.readOnly).map(({ id }) => id));
  const bulk = await ifConfirmed(context.call, args, matches, async () => {
    const isFixed = ({ draft }: Job): boolean => readOnly.has(draft.before.listId);
    const steps = await save(context, jobs.filter((job) => !isFixed(job)));
    const error = new ToolError("unsupported", "The list is read-only.");
    steps.failed.push(...jobs.filter(isFixed).map(({ id }) => ({ id, error })));
    return days === undefined ? steps : withoutSecondShift(steps);
  });
  const drafts = jobs.map(({ draft }) => draft);
  const newDues = days === undefined && fields.due_date === undefined
    ? undefined
    : new Map(jobs.flatMap(newDueOf));
  const changes = drafts.flatMap(changesOfDraft);
  const foreseen = bulk.steps ? undefined : await foresee(context, library, jobs);
  return { kind: "bulk", ...bulk, dates, newDues, repeating, changes, foreseen };
}

/** Only tags and a section can stand against an undo: whatever sets a flag tells what it was. */
async function foresee(context: WriteContext, stored: Library, jobs: Job[]): Promise<Change[]> {
  const detailed = jobs.filter(({ plan }) => hasValues({ ...plan.details, flagged: undefined }));
  const reminders = detailed.map(({ draft }) => draft.before);
  return (await withFamilies(context, stored, reminders)).versionsOf(reminders).map((before, index) => {
    const { extras } = before;
    const { section = extras.section, addTags = [], removeTags = [] } = detailed[index]?.plan.details ?? {};
    const isAmong = (tags: string[], tag: string) =>
      tags.some((other) => other.toLowerCase() === tag.toLowerCase());
    const old = extras.tags;
    const tags = old &&
      [...old.filter((tag) => !isAmong(removeTags, tag)), ...addTags.filter((tag) => !isAmong(old, tag))];
    return { kind: "reminder", before, after: { ...before, extras: { ...extras, section, tags } } };
  });
}

/** The day alone, so that the time on the clock is kept. */
function shifted(due: Due, days: number, timeZone: string): string {
  const day = typeof due === "string"
    ? Temporal.PlainDate.from(due)
    : Temporal.Instant.fromEpochMilliseconds(due).toZonedDateTimeISO(timeZone).toPlainDate();
  return day.add({ days }).toString();
}

function newDueOf({ id, plan: { patch }, draft }: Job): [string, Due | null][] {
  const due = patch.clearDue ? null : patch.due ?? draft.before.due;
  return due === undefined ? [] : [[id, due]];
}

/** Details go first, since they can be set twice: no reminder that failed or remains has a new date. */
async function save(context: WriteContext, jobs: Job[]): Promise<Steps<Job>> {
  const { call } = context;
  const first = await inSteps<Job, Job>(call, jobs, async (step) => {
    await setDetails(context, step.map(({ draft, plan }) => [draft, plan.details]));
    return step.map((job) => {
      const [failure] = job.draft.failures.values();
      return failure && !job.draft.isSaved && !hasValues(job.plan.patch) ? failure : job;
    });
  }, { size: LIMITS.batch });
  const detailed = first.done.filter(({ draft }) => draft.isSaved).map(({ draft }) => draft);
  const { finished = [], waiting = [] } = Object.groupBy(
    first.done,
    ({ plan }) => hasValues(plan.patch) ? "waiting" : "finished",
  );
  await readModificationDates(context, detailed);
  const send = detailed.length > 0 ? updateEachOrFail : updateEach;
  const second = await inSteps<Job, Job>(
    call,
    waiting,
    (step) => savePatches(context, step, send),
    { size: EVENT_KIT_STEP },
  );
  const done = [...finished, ...second.done];
  warnOfFailures(context, done.map(({ draft }) => draft));
  return {
    done,
    failed: [...first.failed, ...second.failed],
    remaining: [...second.remaining, ...first.remaining],
    warnings: [...first.warnings, ...second.warnings],
  };
}

async function savePatches(
  context: WriteContext,
  jobs: Job[],
  send: typeof updateEach,
): Promise<(Job | ToolError)[]> {
  const patches = new Map(jobs.map(({ id, plan }) => [id, plan.patch]));
  const results = await send(
    context,
    jobs.map(({ draft }) => draft.after),
    ({ id }: Reminder) => patches.get(id) ?? {},
  );
  return jobs.map((job, index) => {
    const result = results[index];
    if (result instanceof ToolError) {
      const done = "Its flag, tags or section were set, but not its date or priority.";
      return changed(job.draft).length > 0 ? new ToolError(result.code, `${done} ${result.message}`) : result;
    }
    if (result) job.draft.after = result.after;
    context.warn(...job.plan.surprises(job.draft.after));
    return job;
  });
}

/** The usual advice for a long `remaining`, to run the filter again, would shift the others twice. */
function withoutSecondShift(steps: Steps<Job>): Steps<Job> {
  const { length } = steps.remaining;
  if (length === 0) return steps;
  const unlisted = length > LIMITS.batch
    ? ` ${length} remain, and ${LIMITS.batch} are listed; find the others by their dates, with reminders_query_where.`
    : "";
  const advice =
    `Pass remaining as ids. Do not repeat the filter, which would shift the others twice.${unlisted}`;
  return {
    ...steps,
    remaining: steps.remaining.slice(0, LIMITS.batch),
    warnings: [...steps.warnings, advice],
  };
}

import { counted, ToolError } from "../../common/errors.ts";
import type { Patch } from "../app/protocol.ts";
import type { WriteContext } from "../context.ts";
import type { State } from "../library/recorded.ts";
import { type Alarm, idKey, type Reminder } from "../model.ts";
import { updateEachOrFail } from "../write/bulk.ts";
import { type Draft, draftOf, readModificationDates, record, setDetails } from "../write/details.ts";
import { moveEach, planMove } from "../write/move.ts";
import { hasValues, type Plan } from "../write/plan.ts";
import { isFollower, type Job } from "./check.ts";
import type { Current } from "./current.ts";
import { takeOutOfSections } from "./sections.ts";
import { hashOf, isSame } from "./state.ts";

/** A job whose reminder exists. */
interface Work {
  job: Job;
  was: State;
  draft: Draft;
}

/**
 * Carries out the jobs that have no error, and gives one to those that fail. Returns the reminders that it
 * changed and that still exist.
 */
export async function putBack(context: WriteContext, current: Current, jobs: Job[]): Promise<Draft[]> {
  const open = jobs.filter(({ error }) => !error);
  await removeCreated(context, current, open.filter(({ was }) => !was));
  const restored = await restore(context, open.filter(({ item }) => !item.left));
  const all = open.flatMap((job): Work | [] => {
    const reminder = restored.get(idKey(job.item.id)) ?? current.reminder(job.item.id);
    return job.was && reminder ? { job, was: job.was, draft: draftOf(reminder) } : [];
  });
  // As in an update, the step most likely to be refused goes first.
  for (const step of [moveBack, nestBack, setDetailsBack, leaveSections, setFieldsBack]) {
    await step(context, all.filter(({ job }) => !job.error), current);
    for (const { job, draft } of all) job.error ??= draft.failures.values().next().value;
  }
  for (const { job, draft } of all) {
    if (job.error && (draft.after !== draft.before || !job.item.left)) job.error = onlyInPart(job.error);
  }
  const drafts = all.map(({ draft }) => draft);
  await readModificationDates(context, drafts.filter(({ isSaved }) => isSaved));
  return drafts;
}

async function removeCreated({ app, call }: WriteContext, current: Current, jobs: Job[]): Promise<void> {
  if (jobs.length === 0) return;
  const results = await app.remove(jobs.flatMap(({ item }) => current.reminder(item.id) ?? []), call);
  results.forEach((result, index) => fail(jobs[index], result));
}

/** By `idKey`, those that came back. */
async function restore(
  { app, call, source, pending }: WriteContext,
  jobs: Job[],
): Promise<Map<string, Reminder>> {
  const ordered = [...jobs.filter(({ was }) => !was?.parentId), ...jobs.filter(({ was }) => was?.parentId)];
  const results = await app.kit.restore(
    ordered.map(({ item }) => ({ id: item.id, listId: item.list })),
    call,
  );
  const details = results.flatMap(({ after }) => after ?? []);
  results.forEach(({ error }, index) => fail(ordered[index], error?.code === "not_found" ? erased() : error));
  if (details.length === 0) return new Map();
  const { reminders } = (await source.fetch({ ids: details.map(({ id }) => id) })).with(details);
  for (const { id, extras } of reminders) pending.remember(id, extras);
  return new Map(reminders.map((one) => [idKey(one.id), one]));
}

async function moveBack(context: WriteContext, all: Work[], current: Current): Promise<void> {
  const byId = new Map(all.map((work) => [idKey(work.job.item.id), work]));
  const heads = all.filter(({ job, was }) => was.listId && !isFollower(job));
  for (const [listId = "", works] of Map.groupBy(heads, ({ was }) => was.listId)) {
    const [target, reminders] = [current.list(listId), works.map(({ draft }) => draft.after)];
    if (!target) continue;
    const move = await planMove(context, current.library, reminders, target);
    (await moveEach(context, move, reminders)).forEach((moved, index) => {
      if (moved instanceof ToolError) return fail(works[index]?.job, moved);
      for (const { before, after } of [moved, ...moved.subtasks]) {
        const draft = byId.get(idKey(before.id))?.draft;
        if (draft) draft.after = after;
      }
    });
  }
  for (const { job } of all.filter(({ job }) => isFollower(job))) {
    job.error = byId.get(job.item.left?.parentId ?? "")?.job.error;
  }
}

async function nestBack(context: WriteContext, all: Work[]): Promise<void> {
  const works = all.filter(({ was, draft }) =>
    was.parentId !== undefined && was.parentId !== draft.after.extras.parentId
  );
  const edits = works.map(({ was, draft }) => ({ id: draft.after.id, parentId: was.parentId ?? undefined }));
  const results = await context.app.kit.nest(edits, context.call);
  works.forEach(({ draft }, index) => results[index] && record(context, draft, "parent", results[index]));
}

async function setDetailsBack(context: WriteContext, all: Work[], current: Current): Promise<void> {
  let lost = 0;
  const wanted = all.map(({ was, draft }): [Draft, Plan["details"]] => {
    const { id, listId, extras: { tags = [], links = [] } } = draft.after;
    const section = was.section
      ? current.sectionsOf(listId)?.find((name) => hashOf(id, name) === was.section)
      : undefined;
    if (was.section && !section) lost++;
    return [draft, {
      flagged: was.flagged,
      section,
      addTags: was.tags?.filter((tag) => !tags.includes(tag)),
      removeTags: (was.tags || was.addedTags) &&
        tags.filter((tag) => was.addedTags?.includes(hashOf(id, tag)) ?? !was.tags?.includes(tag)),
      ...(was.links && { link: was.links[0] ?? "", ownLink: links[0] }),
    }];
  });
  context.warn(
    lost > 0 && `Not back in a section that has been renamed or deleted since: ${counted(lost, "reminder")}.`,
  );
  await setDetails(context, wanted, { linksMayGoInBodies: false });
}

function leaveSections(context: WriteContext, all: Work[]): Promise<void> {
  const works = all.filter(({ was, draft }) => was.section === null && draft.after.extras.section);
  return takeOutOfSections(context, works.map(({ draft }) => draft));
}

async function setFieldsBack(context: WriteContext, all: Work[]): Promise<void> {
  const patches = new Map(all.map(({ was, draft }) => [draft.after, patchBack(was, draft.after)]));
  const works = all.filter(({ draft }) => hasValues(patches.get(draft.after) ?? {}));
  const reminders = works.map(({ draft }) => draft.after);
  const results = await updateEachOrFail(context, reminders, (one) => patches.get(one) ?? {});
  works.forEach(({ job, draft }, index) => {
    const result = results[index];
    if (result instanceof ToolError) job.error = result;
    else if (result) draft.after = result.after;
  });
}

function patchBack(was: State, { alarms = [] }: Reminder): Patch {
  const { title, notes, url, priority, completed, completedAt, due, rule } = was;
  const wanted = [
    ...was.times ?? alarms.filter(({ place }) => !place),
    ...was.places ?? alarms.filter(({ place }) => place),
  ];
  const lackedBy = (others: Alarm[]) => (alarm: Alarm) => !others.some((other) => isSame(alarm, other));
  return {
    ...{ title, notes, url, priority, completed, completedAt: completedAt ?? undefined },
    ...(due === null ? { clearDue: true } : { due }),
    ...(rule === null ? { clearRule: true } : { rule }),
    ...((was.times || was.places) &&
      { addAlarms: wanted.filter(lackedBy(alarms)), removeAlarms: alarms.filter(lackedBy(wanted)) }),
  };
}

function fail(job: Job | undefined, result: unknown): void {
  if (job && result instanceof ToolError) job.error = result;
}

function erased(): ToolError {
  return new ToolError("not_found", "The reminder is no longer in Recently Deleted.");
}

function onlyInPart(error: ToolError): ToolError {
  return new ToolError(
    error.code,
    `The reminder was put back only in part; look at it with reminders_get. ${error.message}`,
  );
}

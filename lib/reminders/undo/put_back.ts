import { ToolError } from "../../common/errors.ts";
import type { AppContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { hashOf, isSame, type State } from "../library/recorded.ts";
import type { Alarm, Reminder } from "../model.ts";
import { applyEdits } from "../write/apply.ts";
import { type Edit, editOf, type Plan } from "../write/edit.ts";
import { stillToDo, type UndoJob } from "./check.ts";

/** Carries out the jobs that have no error, and gives one to those that fail. Returns the edits by job. */
export async function putBack(
  context: AppContext,
  stored: Library,
  jobs: UndoJob[],
): Promise<Map<UndoJob, Edit>> {
  const open = (): UndoJob[] => jobs.filter(({ error }) => !error);
  await removeCreated(context, stored, open().filter(({ was, item }) => !was && stored.get(item.id)));
  const deleted = open().filter(({ item }) => !item.left && !stored.get(item.id));
  const restored = await restore(context, deleted);
  const edits = new Map(
    open().flatMap((job) => {
      const library = restored?.get(job.item.id) ? restored : stored;
      const reminder = library.get(job.item.id);
      if (!job.was || !reminder) return [];
      const baseline = library.baseline(reminder);
      // What is restored counts as saved, so that later reads do not wait for the database.
      return [[job, {
        ...editOf(baseline, planBack(stored, job.was, baseline.before)),
        isSaved: library === restored,
      }]];
    }),
  );
  await applyEdits(context, [...edits.values()], { isAfterSave: true, isExact: true });
  for (const [job, { failures, after, isSaved }] of edits) {
    const [failure] = failures.values();
    // Not every macOS reads a section back.
    const { section: _, ...left } = stillToDo(job.was ?? {}, after);
    const error = failure ?? (Object.keys(left).length > 0 ? notAsBefore() : undefined);
    const inPart = "The reminder was put back only in part; look at it with reminders_get.";
    job.error = error && isSaved ? new ToolError(error.code, `${inPart} ${error.message}`) : error;
  }
  return edits;
}

async function removeCreated({ app, call }: AppContext, library: Library, jobs: UndoJob[]): Promise<void> {
  if (jobs.length === 0) return;
  const results = await app.remove(jobs.flatMap(({ item }) => library.get(item.id) ?? []), call);
  jobs.forEach((job, index) => job.error = results[index] instanceof ToolError ? results[index] : undefined);
}

/** A library of those that came back. */
async function restore({ app, call, source }: AppContext, jobs: UndoJob[]): Promise<Library | undefined> {
  const ordered = [...jobs.filter(({ was }) => !was?.parentId), ...jobs.filter(({ was }) => was?.parentId)];
  // One that was deleted again may have been in a hidden list meanwhile. Only its date tells, which a sync may move too.
  const placings = ordered.map(({ item: { id, list, deletedBy } }) => ({
    id,
    listId: list,
    ...source.hidden.isOn && { deletedBy },
  }));
  const results = await app.kit.restore(placings, call);
  ordered.forEach((job, index) => {
    const error = results[index]?.error;
    job.error = error?.code === "not_found"
      ? new ToolError("not_found", "The reminder is no longer in Recently Deleted.")
      : error;
  });
  const reminders = results.flatMap(({ after }) => after ?? []);
  if (reminders.length === 0) return undefined;
  return (await source.fetch({ ids: reminders.map(({ id }) => id) })).with({ reminders, lists: [] });
}

function planBack(library: Library, was: State, reminder: Reminder): Plan {
  const { id, alarms = [], extras: { tags: ownTags = [], links: ownLinks = [] } } = reminder;
  const { listId, title, notes, url, priority, completed, completedAt, rule, ...more } = stillToDo(
    was,
    reminder,
  );
  const {
    due,
    dueZone,
    start,
    times,
    places,
    flagged,
    urgent,
    earlyReminders,
    tags,
    addedTags,
    links,
    ...rest
  } = more;
  // A move changes these two, so they are set whatever they are now. A new field must be put back too.
  rest satisfies
    & Pick<State, "parentId" | "section">
    & Record<Exclude<keyof typeof rest, "parentId" | "section">, never>;
  const list = library.list(listId ?? reminder.listId);
  const date = { due: reminder.due, dueZone: reminder.dueZone, start: reminder.start, ...was };
  const wanted = [
    ...times ?? alarms.filter(({ place }) => !place),
    ...places ?? alarms.filter(({ place }) => place),
  ];
  const lackedBy = (others: Alarm[]) => (alarm: Alarm) => !others.some((other) => isSame(alarm, other));
  // A grocery list files whatever arrives in it.
  const mayBeInSection = list?.sortsItself || (reminder.extras.section !== null && list?.sections?.length);
  const setsSection = was.section ||
    (mayBeInSection && (was.section === null || (listId && list?.sortsItself)));
  return {
    target: listId ? list : undefined,
    parentId: was.parentId,
    patch: {
      ...{ title, notes, url, priority, completed, completedAt: completedAt ?? undefined },
      ...(due !== undefined || dueZone !== undefined || start !== undefined) && {
        ...date.due === null ? { clearDue: true } : { due: date.due },
        dueZone: date.dueZone ?? undefined,
        start: date.start ?? undefined,
      },
      ...rule === null ? { clearRule: true } : { rule },
      ...(times || places) &&
        { addAlarms: wanted.filter(lackedBy(alarms)), removeAlarms: alarms.filter(lackedBy(wanted)) },
    },
    details: {
      flagged,
      urgent,
      earlyReminders,
      section: setsSection
        ? list?.sections?.find((name) => hashOf(id, name) === was.section) ?? ""
        : undefined,
      addTags: tags?.filter((tag) => !ownTags.includes(tag)),
      removeTags: tags ? ownTags.filter((tag) => !tags.includes(tag)) : addedTags && [],
      ...links && { link: links[0] ?? "", ownLink: ownLinks[0] },
    },
  };
}

function notAsBefore(): ToolError {
  return new ToolError("unavailable", "It does not read back as it was before the change.");
}

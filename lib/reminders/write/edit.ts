// The one way by which a reminder is changed, for single writes, bulk writes and undos alike.
import { notStarted } from "../../common/call.ts";
import { asToolError, counted, ToolError } from "../../common/errors.ts";
import type { DetailsEdit } from "../app/kit_protocol.ts";
import type { Patch } from "../app/protocol.ts";
import type { KitResult } from "../app/reminder_kit.ts";
import type { AppContext, WriteContext } from "../context.ts";
import { extrasOf, withDetails } from "../library/details.ts";
import type { Change, Reason } from "../library/journal.ts";
import type { Baseline, KnownList } from "../library/library.ts";
import { sectionKey } from "../library/pending.ts";
import { earlyMinutes, idKey, inList, type List, type Reminder } from "../model.ts";
import { EARLY_AS_ALARM, earlyAlarm } from "./alarms.ts";
import { withLinkLine } from "./link.ts";
import { hasValues, patched, surprises } from "./plan.ts";

/** Each part of an edit can fail alone. If the list or the fields fail, the rest is not tried. */
type Part =
  | "list"
  | "fields"
  | "parent"
  | "flag"
  | "urgent mark"
  | "Early Reminder"
  | "tags"
  | "section"
  | "link"
  | "subtasks";

/** What to do to a reminder. Whatever is absent stays. */
export interface Plan {
  target?: KnownList;
  /** Whether the move to `target` replaces the reminder with a copy. */
  isCopy?: boolean;
  /** For EventKit. */
  patch?: Patch;
  parentId?: string | null;
  /** For ReminderKit. */
  details?: Omit<DetailsEdit, "id">;
  /** The subtasks that such a move deletes. */
  dropped?: Baseline[];
  /** Only where the two versions do not show it. */
  irreversible?: Reason;
  /** Why none of it may be done. */
  refusal?: ToolError;
}

/** A plan on its way. `after` is the reminder as the parts so far have left it. */
export interface Edit extends Baseline, Plan {
  after: Reminder;
  isSaved: boolean;
  /** Whether the last save went past EventKit, and so did not tell the new modification date. */
  lacksDate?: boolean;
  madeSection?: boolean;
  listMade?: string[];
  failures: Map<Part, ToolError>;
}

export function editOf(baseline: Baseline, plan: Plan): Edit {
  const failures = new Map<Part, ToolError>(plan.refusal && [["list", plan.refusal]]);
  return { ...baseline, ...plan, after: baseline.before, isSaved: false, failures };
}

/** The error that stopped the edit, or the first one if nothing was saved. The others are only warnings. */
export function failureOf({ failures, isSaved }: Edit): ToolError | undefined {
  return failures.get("list") ?? failures.get("fields") ??
    (isSaved ? undefined : failures.values().next().value);
}

/** Makes the edits as one step of the journal. It throws only if nothing was saved. */
export async function saveEdits(context: WriteContext, edits: Edit[]): Promise<void> {
  await context.journal.expect(foreseen(edits));
  const noteFiling = await watchFiling(context, edits.flatMap(({ target }) => target ?? []));
  await applyEdits(context, edits);
  await noteFiling(edits);
  await context.journal.did(
    edits.filter((edit) => edit.isSaved || isUnknown(edit)).flatMap((edit): Change[] => [
      { ...edit, irreversible: isUnknown(edit) ? "outcome_unknown" : edit.irreversible },
      ...edit.dropped?.map((subtask): Change => ({ ...subtask, irreversible: "copied" })) ?? [],
    ]),
  );
}

/** The same for one reminder and the subtasks that move with it. Returns `old` as a reply should now show it. */
export async function saveEdit(
  context: WriteContext,
  old: Reminder,
  edit: Edit,
  followers: Edit[] = [],
): Promise<Reminder> {
  if (edit.refusal) throw edit.refusal;
  await saveEdits(context, [edit, ...followers]);
  const [{ before, after }, failure] = [edit, failureOf(edit)];
  if (failure && after.listId !== before.listId) {
    const moved = `The reminder was moved to "${after.listName}" and has the id ${after.id}.`;
    throw new ToolError(failure.code, `${moved} The other changes failed: ${failure.message}`);
  }
  if (failure) throw failure;
  warnOfFailures(context, [edit]);
  return { ...after, extras: { ...old.extras, ...after.extras } };
}

/**
 * A grocery list files what arrives in it, and makes sections for that. Call this before such a write, and its result
 * straight after, so that an undo can tell the list's doing from the user's.
 */
export async function watchFiling(
  { app, call, source }: AppContext,
  lists: KnownList[],
): Promise<(edits: Edit[]) => Promise<void>> {
  const listIds = [...new Set(lists.filter(({ sortsItself }) => sortsItself).map(({ id }) => id))];
  const before = await app.kit.inspectIfPossible({ listIds }, call);
  return async (all) => {
    const edits = all.filter(({ after }) => listIds.includes(after.listId));
    const ids = edits.map(({ after }) => after.id);
    const stored = before && await source.fetch({ ids }).catch(() => undefined);
    const now = stored && await source.inspect(stored, ids, listIds);
    for (const edit of edits) {
      const { id, listId, extras } = edit.after;
      const old = before?.lists.find((list) => list.id === idKey(listId))?.sections;
      const made = old && now?.list(listId)?.sections?.filter((name) => !old.includes(name));
      if (made?.length) edit.listMade = made;
      const section = edit.details?.section === undefined && now?.get(id)?.extras.section;
      if (section) edit.after = { ...edit.after, extras: { ...extras, section } };
    }
  };
}

export function isUnknown({ failures }: Edit): boolean {
  return failures.values().some(({ code }) => code === "outcome_unknown");
}

/** The changes that the edits will make if all goes well. */
export function foreseen(edits: Edit[]): Change[] {
  const moving = movingById(edits);
  return edits.filter(({ refusal }) => !refusal).map((edit) => {
    const { before, target, patch = {}, parentId, details = {} } = edit;
    const { flagged, urgent, earlyReminders, section, addTags, removeTags = [], link } = details;
    const moved = target ? arrived(before, target, moving.has(before.extras.parentId)) : before;
    const lacks = (tags: string[]) => (tag: string) =>
      !tags.some((own) => own.toLowerCase() === tag.toLowerCase());
    const old = moved.extras.tags;
    const extras = {
      ...moved.extras,
      ...parentId !== undefined && { parentId },
      // Whatever sets a flag tells what it was.
      ...flagged !== undefined && moved.extras.flagged !== undefined && { flagged },
      ...urgent !== undefined && { urgent },
      ...earlyReminders && { earlyReminders },
      ...section !== undefined && { section: section || null },
      ...(addTags || removeTags.length > 0) &&
        { tags: [...old?.filter(lacks(removeTags)) ?? [], ...addTags?.filter(lacks(old ?? [])) ?? []] },
      ...link !== undefined && { links: link ? [link] : [] },
    };
    const irreversible = edit.isCopy ? "copied" : edit.irreversible;
    return { ...edit, after: patched({ ...moved, extras }, patch), irreversible };
  });
}

/**
 * The move goes first: it is the part most likely to be refused, and then nothing has changed. It throws only while
 * nothing is saved, so never if `isAfterSave`. With `isExact`, nothing stands in for a link or an Early Reminder that fails.
 */
export async function applyEdits(
  context: AppContext,
  edits: Edit[],
  { isAfterSave = false, isExact = false } = {},
): Promise<void> {
  const open = (): Edit[] => edits.filter(({ failures }) => !failures.has("list") && !failures.has("fields"));
  const viaEventKit: ViaEventKit = async (part, some, patchOf) => {
    if (some.length === 0) return;
    const patches = some.map((edit) => ({ ...patchOf(edit), id: edit.after.id }));
    const results = await context.app.update(patches, context.call).catch((error) => {
      if (!isAfterSave && !edits.some(({ isSaved }) => isSaved)) throw error;
      return some.map(() => asToolError(error));
    });
    some.forEach((edit, index) => {
      const [saved, patch] = [results[index], patchOf(edit)];
      if (!saved || saved instanceof ToolError) return saved && void edit.failures.set(part, saved);
      const wanted = patched(edit.after, patch);
      if (patch.completed === undefined) context.warn(...surprises(wanted, saved));
      edit.after = inList(saved, { name: wanted.listName }, wanted.extras);
      edit.isSaved = true;
      edit.lacksDate = false;
    });
  };
  await move(context, edits, viaEventKit);
  await viaEventKit("fields", open().filter(({ patch = {} }) => hasValues(patch)), ({ patch = {} }) => patch);
  await nest(context, open());
  await setDetails(context, open());
  if (!isExact) {
    await putLinksInBodies(context, open(), viaEventKit);
    await ringEarlyByAlarm(context, open(), viaEventKit);
  }
  await flagByScript(context, open());

  const saved = edits.filter(({ isSaved }) => isSaved);
  await readModificationDates(context, saved.filter(({ lacksDate = true }) => lacksDate));
  for (const edit of saved) {
    const isCurrent = edit.isCurrent && !isUnknown(edit);
    const formerSections = [edit.storedSection, edit.before.extras.section, edit.target && null]
      .map((section) => sectionKey(edit.before.listId, section));
    context.pending.remember(edit.after, { isCurrent, isStored: edit.isStored && isCurrent }, formerSections);
  }
}

/** Once the rest is saved, an error would invite a second try, and so a duplicate. */
export function warnOfFailures({ warn }: AppContext, edits: Edit[]): void {
  const all = edits.flatMap(({ after, failures }) =>
    [...failures].map(([part, { message }]) => ({ part, message, id: after.id }))
  );
  for (const [first, ...others] of Map.groupBy(all, ({ part, message }) => part + message).values()) {
    if (!first) continue;
    const { part, message, id } = first;
    const many = counted(others.length + 1, "reminder");
    warn(
      edits.length === 1
        ? `The reminder was saved, but setting its ${part} failed: ${message}`
        : `The rest was saved, but setting the ${part} failed for ${many}, such as ${id}: ${message}`,
    );
  }
}

/** A later edit is recognised by the modification date. */
async function readModificationDates({ source }: AppContext, edits: Edit[]): Promise<void> {
  if (edits.length === 0) return;
  const library = await source.fetch({ ids: edits.map(({ after }) => after.id) }).catch(() => undefined);
  for (const edit of edits) {
    edit.after = {
      ...edit.after,
      modifiedAt: library?.get(edit.after.id)?.modifiedAt ?? edit.after.modifiedAt,
    };
  }
}

type ViaEventKit = (part: Part, edits: Edit[], patchOf: (edit: Edit) => Patch) => Promise<void>;

function movingById(edits: Edit[]): Map<unknown, Edit> {
  return new Map(edits.filter(({ target }) => target).map((edit) => [idKey(edit.before.id), edit]));
}

/** A section stays behind, and so does a parent that does not move too. */
function arrived(reminder: Reminder, { id, name }: List, withParent: boolean): Reminder {
  const parentId = withParent ? reminder.extras.parentId : null;
  return { ...reminder, listId: id, listName: name, extras: { ...reminder.extras, parentId, section: null } };
}

/** A subtask whose parent is among the edits goes along with it, which takes ReminderKit. */
async function move(context: AppContext, edits: Edit[], viaEventKit: ViaEventKit): Promise<void> {
  const moving = movingById(edits);
  const followers = Map.groupBy(moving.values(), ({ before }) => moving.get(before.extras.parentId));
  const heads = followers.get(undefined)?.filter(({ refusal }) => !refusal) ?? [];
  const parents = heads.filter((edit) => followers.has(edit));
  const placings = parents.map(({ before, target }) => ({
    id: before.id,
    listId: target?.id ?? before.listId,
  }));
  (await context.app.kit.moveFamily(placings, context.call)).forEach(({ error }, index) => {
    const edit = parents[index];
    if (edit && !error) edit.isSaved = true;
    if (error) {
      edit?.failures.set(
        "list",
        new ToolError(error.code, `Moving it with its subtasks failed. ${error.message}`),
      );
    }
  });
  await viaEventKit(
    "list",
    heads.filter((edit) => !parents.includes(edit)),
    // A copy would turn an hourly rule into a daily one.
    ({ target, isCopy, before }) => ({
      listId: target?.id,
      clearRule: isCopy && before.extras.hourly || undefined,
    }),
  );
  for (const edit of followers.get(undefined) ?? []) {
    const [{ before, target }, failure] = [edit, edit.failures.get("list")];
    for (const follower of followers.get(edit) ?? []) {
      if (failure) follower.failures.set("list", failure);
      else if (target) {
        Object.assign(follower, { after: arrived(follower.after, target, true), isSaved: true });
      }
    }
    if (failure || !target) continue;
    edit.after = arrived(edit.after, target, false);
    if (edit.after.id === before.id) continue;
    edit.after.extras = context.pending.blank();
    // The copy lacks the link that the app showed for our `url`.
    if (before.url && before.extras.links?.includes(before.url) !== false) {
      edit.details = { link: before.url, ...edit.details };
    }
  }
}

async function nest({ app, call }: AppContext, all: Edit[]): Promise<void> {
  const edits = all.filter(({ parentId, after }) =>
    parentId !== undefined && parentId !== after.extras.parentId
  );
  const nestings = edits.map(({ after, parentId }) => ({ id: after.id, parentId: parentId ?? undefined }));
  (await app.kit.nest(nestings, call)).forEach((result, index) => take(edits[index], "parent", result));
}

/** Sets all that takes ReminderKit in one request. */
async function setDetails({ app, call, pending }: AppContext, edits: Edit[]): Promise<void> {
  const parts = edits.flatMap((edit) => {
    const { flagged, urgent, earlyReminders, addTags, removeTags, section, link, ownLink } = edit.details ??
      {};
    const all: [Part, Omit<DetailsEdit, "id">][] = [
      ["flag", { flagged }],
      ["urgent mark", { urgent }],
      ["Early Reminder", { earlyReminders }],
      ["tags", { addTags, removeTags }],
      ["section", { section }],
      ["link", { link, ownLink }],
    ];
    return all.filter(([, details]) => hasValues(details)).map(([part, details]) => ({
      edit,
      part,
      details,
    }));
  });
  // So that an undo can tell which sections this write made.
  const listIds = new Set(
    parts.filter(({ details }) => details.section).map(({ edit }) => edit.after.listId),
  );
  const lists = (await app.kit.inspectIfPossible({ listIds: [...listIds] }, call))?.lists;
  const results = await app.kit.setDetails(
    parts.map(({ edit, details }) => ({ ...details, id: edit.after.id })),
    call,
  );
  const made: { listId: string; name: string }[] = [];
  parts.forEach(({ edit, part, details: { section: asked } }, index) => {
    const result = results[index];
    if (result) take(edit, part, result);
    if (asked === undefined || !result?.after) return;
    // Not every macOS reads a section back, and one that exists matches in any letter case.
    const { listId } = result.after;
    const existing = lists?.find(({ id }) => id === listId)?.sections;
    const names = [...existing ?? [], ...made.filter((one) => one.listId === listId).map(({ name }) => name)];
    const section = result.after.section ?? [asked, ...names].find((name) =>
      names.includes(name) && name.normalize().toLowerCase() === asked.toLowerCase()
    ) ?? asked;
    edit.after = { ...edit.after, extras: { ...edit.after.extras, section: section || null } };
    if (section) {
      pending.rememberSection(edit.after.listId, section);
    }
    if (!section || existing?.includes(section) !== false) {
      return;
    }
    edit.madeSection = true;
    if (!names.includes(section)) {
      made.push({ listId, name: section });
    }
  });
}

function take(edit: Edit | undefined, part: Part, { before, after, error }: KitResult): void {
  if (!edit) return;
  if (error) return void edit.failures.set(part, error);
  // What the user did a moment ago must not count as part of this change.
  if (before && edit.after.extras === edit.before.extras) {
    edit.before = { ...edit.before, extras: { ...edit.before.extras, ...extrasOf(before, edit.before) } };
  }
  edit.after = withDetails(edit.after, after, edit.details?.addTags);
  edit.isSaved = edit.isCurrent = edit.lacksDate = true;
}

/** The app never shows EventKit's `url`, so a link that it would not take goes on a last line of the body. */
async function putLinksInBodies({ warn }: AppContext, all: Edit[], viaEventKit: ViaEventKit): Promise<void> {
  const notesFor = ({ notes = "", url }: Reminder): string => url ? withLinkLine(notes, url) : notes;
  const failed = all.filter(({ failures }) => failures.has("link"));
  for (const { failures, after, details: { link, ownLink } = {} } of failed) {
    const code = failures.get("link")?.code;
    const oldOneStays = ownLink && ownLink !== link && after.extras.links?.includes(ownLink);
    warn(
      code === "conflict" && "The link added in Reminders stays; only the app can remove it.",
      Boolean(oldOneStays) && `The app still shows the earlier link (${ownLink}). Remove it there.`,
    );
    if (code !== "outcome_unknown") failures.delete("link");
  }
  const edits = failed.filter(({ after }) => notesFor(after) !== (after.notes ?? ""));
  await viaEventKit("link", edits, ({ after }) => ({ notes: notesFor(after) }));
  if (edits.some(({ after }) => notesFor(after) === after.notes)) {
    warn("The link is also in the body, since Reminders could not be made to show it.");
  }
}

/** An alarm rings at the same time as the Early Reminder that the app would not take. */
async function ringEarlyByAlarm(
  { call, warn }: AppContext,
  all: Edit[],
  viaEventKit: ViaEventKit,
): Promise<void> {
  const edits = all.filter(({ failures, details }) =>
    details?.earlyReminders?.length &&
    (failures.get("Early Reminder")?.code ?? "outcome_unknown") !== "outcome_unknown"
  );
  for (const { failures } of edits) {
    warn(`${EARLY_AS_ALARM} ${failures.get("Early Reminder")?.message}`);
    failures.delete("Early Reminder");
  }
  await viaEventKit("Early Reminder", edits, ({ after, details }) => ({
    addAlarms: earlyMinutes(details?.earlyReminders, after.due, call.now.timeZoneId).map(earlyAlarm),
  }));
}

/** To set a flag twice does no harm, so this also follows a save of unknown outcome. */
async function flagByScript({ call, app }: AppContext, edits: Edit[]): Promise<void> {
  let denial: ToolError | undefined;
  for (const edit of edits.filter(({ failures }) => failures.has("flag"))) {
    const [{ before, after, failures }, flagged = false] = [edit, edit.details?.flagged];
    const mayBeSet = failures.get("flag")?.code === "outcome_unknown";
    const was = denial ??
      (call.stopping.aborted
        ? notStarted()
        : await app.flags.set(after.id, flagged, call).catch(asToolError));
    if (was instanceof ToolError) {
      if (was.code === "permission_denied") denial = was;
      if (!mayBeSet) failures.set("flag", was);
      continue;
    }
    // After a save of unknown outcome, the script may be seeing that save.
    if (!(mayBeSet && was === flagged)) {
      edit.before = { ...before, extras: { ...before.extras, flagged: was } };
    }
    edit.after = { ...after, extras: { ...after.extras, flagged } };
    edit.isSaved = edit.lacksDate = true;
    failures.delete("flag");
  }
}

// The one way by which a reminder is changed, for single writes, bulk writes and undos alike.
import { asToolError, ToolError } from "../../common/errors.ts";
import type { DetailsEdit } from "../app/kit_protocol.ts";
import type { KitResult } from "../app/reminder_kit.ts";
import type { AppContext } from "../context.ts";
import { extrasOf, withDetails } from "../library/details.ts";
import { sectionKey } from "../library/pending.ts";
import { inList } from "../model.ts";
import { arrived, type Edit, isUnknown, movingById, type Part } from "./edit.ts";
import { flagByScript, putLinksInBodies, ringEarlyByAlarm, type ViaEventKit } from "./fallbacks.ts";
import { hasValues, patched, surprises } from "./plan.ts";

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

async function nest({ app, call, pending }: AppContext, all: Edit[]): Promise<void> {
  const edits = all.filter(({ parentId, after }) =>
    parentId !== undefined && parentId !== after.extras.parentId
  );
  const nestings = edits.map(({ after, parentId }) => ({ id: after.id, parentId: parentId ?? undefined }));
  (await app.kit.nest(nestings, call)).forEach((result, index) => take(edits[index], "parent", result));
  for (const edit of edits.filter(({ failures }) => !failures.has("parent"))) {
    edit.after = { ...edit.after, extras: { ...edit.after.extras, position: pending.lastPosition() } };
  }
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
    if (!section) {
      return;
    }
    pending.rememberSection(edit.after.listId, section);
    if (existing?.includes(section) !== false) {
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

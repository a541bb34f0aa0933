// The ReminderKit requests, for the TypeScript daemon. swift/reminder_kit_*.swift are its twins.
import { isDeepStrictEqual } from "node:util";
import { commit, failureOf, folder } from "./commit.ts";
import { failedValidation, Failure, listOf, refusal, reminderOf } from "./event_kit.ts";
import {
  can,
  CAPABILITIES,
  discard,
  loadState,
  newId,
  placeAfter,
  placeLast,
  sectionOnArrival,
  sectionsOf,
  setSection,
  subtasksOf,
} from "./state.ts";

const RESTORING = [
  "supportsRecentlyDeletedList",
  "fetchReminderIncludingMarkedForDeleteWithObjectID:error:",
  "undeleteReminderWithID:usingUndo:",
];
const URGENT = [
  "isUrgentStateEnabledForCurrentUser",
  "urgentAlarmContext",
  "setIsUrgentStateEnabledForCurrentUser:",
];
const READING_EARLY = [
  "fetchReminderWithObjectID:fetchOptions:error:",
  "REMReminderFetchOptions",
  "fetchOptionsIncludingDueDateDeltaAlerts",
  "dueDateDeltaAlertContext",
  "dueDateDeltaAlerts",
];
const EARLY = [
  ...READING_EARLY,
  "removeAllFetchedDueDateDeltaAlerts",
  "REMDueDateDeltaInterval",
  "addDueDateDeltaAlertWithDueDateDelta:",
];
const ADDING_SECTION = [
  "addListSectionWithDisplayName:toListSectionContextChangeItem:",
  "setUnsavedSectionIDsOrdering:",
  "setShouldUpdateSectionsOrdering:",
];
const UNITS = ["minutes", "hours", "days", "weeks", "months"];
const NOUNS = { restore: "Recently Deleted", urgent: "urgent reminders", earlyReminders: "Early Reminders" };
const SUBTASKS = "fetchRemindersWithParentReminderIDs:error:";
const INSERT = "insertReminderChangeItem:afterReminderChangeItem:";
const SAVING = ["REMSaveRequest", "initWithStore:", "saveSynchronouslyWithError:"];

/** Each checks an edit, and returns its reminder's id and a function that makes it, unless nothing is to do. */
const EDITS = {
  setDetails(state, { id, flagged, urgent, earlyReminders, addTags, removeTags, link, ownLink, section }) {
    const row = reminderOf(state, id.toUpperCase());
    const fields = {};
    if (flagged !== undefined) {
      need(state, "flags", row, "flagged", "flaggedContext", "setFlagged:");
      fields.flagged = flagged;
    }
    if (urgent !== undefined) {
      if (state.generation < 26) throw new Failure("unsupported", "Urgent reminders need macOS 26 or later.");
      need(state, "urgent", row, ...URGENT);
      fields.urgent = urgent;
    }
    if (earlyReminders) {
      need(state, "earlyReminders", row, ...EARLY);
      if (earlyReminders.length > 0 && !row.due) {
        throw new Failure("invalid", "An Early Reminder needs a due date.");
      }
      fields.earlyReminders = earlyReminders.map(({ unit, count }) => ({ unit: UNITS.indexOf(unit), count }));
    }
    const removed = row.tags?.filter((tag) => removeTags?.some(named(tag))) ?? [];
    if (addTags || removeTags) {
      need(state, "tags", row, "hashtags", "hashtagContext", removed.length > 0 && "removeHashtag:");
      const added = (addTags ?? []).filter((tag, index, all) =>
        !row.tags?.some(named(tag)) && all.findIndex(named(tag)) === index
      );
      if (added.length > 0) need(state, "tags", row, "addHashtagWithType:name:");
      const kept = row.tags?.filter((tag) => !removed.includes(tag)) ?? [];
      if (added.length + removed.length > 0) fields.tags = [...kept, ...added.map(storedTag)];
    }
    if (link !== undefined) need(state, "links", row, "attachmentContext", "urlAttachments");
    if (link !== undefined && !linksOf(row).includes(link)) {
      if (linksOf(row).some((old) => old !== ownLink)) {
        throw new Failure("conflict", "The reminder has another link, which stays.");
      }
      need(state, "links", row, link ? "setURLAttachmentWithURL:" : "removeURLAttachments");
      Object.assign(fields, { link: link || undefined, moreLinks: undefined });
    }
    const assign = section !== undefined && assignment(state, row, section);
    return [row.id, () => {
      if (Object.keys(fields).length > 0) change(row, fields);
      (state.removedTags ??= []).push(...removed.map((name) => ({ id: row.id, name })));
      if (assign) assign();
    }];
  },

  addSubtasks(state, { parentId, title }) {
    const parent = reminderOf(state, parentId.toUpperCase());
    needParent(state, parent, "addReminderWithTitle:toReminderSubtaskContextChangeItem:");
    const row = { id: newId(), listId: parent.listId, title, parentId: parent.id };
    const place = placing(state, row, parent);
    return [row.id, () => {
      state.reminders.push(change(row, {}));
      place();
    }, parent.listId];
  },

  nest(state, { id, parentId }) {
    const row = reminderOf(state, id.toUpperCase());
    const parent = parentId === undefined ? undefined : reminderOf(state, parentId.toUpperCase());
    if (parent?.id === row.parentId) return [row.id];
    need(state, "subtasks", row, "addReminderChangeItem:", parent && SUBTASKS);
    if (parent === row) throw new Failure("invalid", "A reminder cannot be its own parent.");
    if (parent && parent.listId !== row.listId) {
      throw new Failure("invalid", "A subtask must be in the list of its parent.");
    }
    if (subtasksOf(state, row).length > 0) {
      throw new Failure("invalid", "The reminder has subtasks of its own, and Reminders has one level.");
    }
    if (parent) needParent(state, parent);
    const place = parent && placing(state, row, parent);
    return [row.id, () => {
      change(row, { parentId: parent?.id });
      if (place) place();
      else placeLast(state, row.id);
    }];
  },

  reorder(state, edit) {
    const [row, afterId] = [reminderOf(state, edit.id.toUpperCase()), edit.afterId?.toUpperCase() ?? ""];
    if (previousOf(state, row) === afterId) return [row.id];
    if (afterId && (afterId === row.id || !isSibling(row, find(state, afterId)))) {
      throw new Failure("missing", "The reminder that it should follow is not beside it.");
    }
    needSelectors(state, INSERT);
    return [row.id, () => {
      change(row, {});
      if (afterId || row.parentId) placeAfter(state, row.id, afterId || row.parentId);
      else state.order = [row.id, ...state.order.filter((id) => id !== row.id)];
    }];
  },

  moveFamily(state, { id, listId }) {
    const row = reminderOf(state, id.toUpperCase());
    const [from, to] = [listOf(state, row.listId), listOf(state, listId.toUpperCase())];
    if (from === to) return [row.id];
    if (from.shared || to.shared) {
      throw new Failure("unsupported", "A reminder cannot be moved into or out of a shared list.");
    }
    if (from.sourceId !== to.sourceId) throw new Failure("unsupported", "That list is in another account.");
    need(state, "subtasks", row, "isShared", "updateList:", "addReminderChangeItem:", SUBTASKS);
    const subtasks = subtasksOf(state, row);
    if (subtasks.length > 0) needParent(state, row, subtasks.length > 1 && INSERT);
    return [row.id, () => {
      change(row, { parentId: undefined });
      for (const member of [row, ...subtasks]) change(member, { listId: to.id, section: undefined });
      row.section = sectionOnArrival(to);
      placeLast(state, row.id);
    }, to.id];
  },

  /**
   * It is missing from the manual order, and its subtasks are shuffled. The worse cases: only the original list
   * brings the family back, and a subtask alone loses its parent.
   */
  restore(state, edit) {
    const id = edit.id.toUpperCase();
    if (find(state, id)) return [id];
    const list = listOf(state, edit.listId.toUpperCase());
    need(state, "restore", { listId: list.id }, ...RESTORING);
    const head = state.deleted?.find((row) => row.id === id);
    if (!head) throw new Failure("missing", "The reminder is not in Recently Deleted.");
    needSelectors(state, edit.deletedBy !== undefined && "lastModifiedDate");
    if (head.modifiedAt > edit.deletedBy) {
      throw new Failure("conflict", "The reminder has since been restored and deleted again.");
    }
    if (head.deletedFrom !== list.sourceId) {
      throw new Failure("unsupported", "That list is in another account.");
    }
    const family = state.deleted.filter((row) =>
      row === head || (row.parentId === id && head.listId === list.id)
    );
    return [id, () => {
      state.deleted = state.deleted.filter((row) => !family.includes(row));
      head.parentId = undefined;
      for (const row of family.reverse()) {
        state.reminders.push(change(row, { listId: list.id, deletedFrom: undefined }));
      }
      for (const row of subtasksOf(state, head)) placeAfter(state, row.id, id);
      state.order = state.order.filter((one) => one !== id);
    }, list.id];
  },
};

export const KIT_OPERATIONS = {
  inspect(state, { ids = [], listIds = [], withOrder }) {
    load(state);
    const reminders = ids.flatMap((id) => detailsOf(state, id.toUpperCase()) ?? []);
    const missing = ids.filter((id) => !find(state, id.toUpperCase()));
    const deletedIds = has(state, RESTORING[1])
      ? missing.filter((id) => state.deleted?.some((row) => row.id === id.toUpperCase()))
      : [];
    const wanted = new Set([
      ...listIds.map((id) => id.toUpperCase()),
      ...reminders.map(({ listId }) => listId),
    ]);
    const lists = state.lists.filter(({ id }) => wanted.has(id)).map((list) => ({
      ...listDetailsOf(state, list),
      order: withOrder ? state.order.filter((id) => find(state, id)?.listId === list.id) : undefined,
    }));
    return { inspection: { reminders, deletedIds, lists } };
  },

  addSection: (state, request) => changeSection(state, request, undefined, request.title),
  renameSection: (state, request) => changeSection(state, request, request.title, request.newTitle),
  removeSection: (state, request) => changeSection(state, request, request.title, undefined),

  ...Object.fromEntries(
    Object.keys(EDITS).map((op) => [
      op,
      (state, request) => run(state, request, () => announceSave(request)),
    ]),
  ),
};

function announceSave({ id }) {
  console.log(JSON.stringify({ id, saving: true }));
}

/** Without `from` it adds a section, and without `to` it removes one. */
async function changeSection(state, request, from, to) {
  load(state);
  const list = listOf(state, request.listId.toUpperCase());
  need(state, "sections", { listId: list.id }, ...SAVING);
  const all = sectionsOf(state, list);
  if (from !== undefined && all.filter((name) => name === from).length !== 1) {
    throw new Failure("conflict", "The list has no section of this name, or several.");
  }
  if (to !== undefined && all.some((name) => name !== from && named(to)(name))) {
    throw new Failure("conflict", "The list already has a section of this name.");
  }
  needSelectors(
    state,
    ...from === undefined
      ? ADDING_SECTION
      : ["updateListSection:", to === undefined ? "removeFromList" : "setDisplayName:"],
  );
  if (list.readOnly) throw failedValidation("The list is read-only");
  list.sections = from === undefined ? [...all, to] : all.flatMap((name) => name === from ? to ?? [] : name);
  for (const row of state.reminders) {
    if (from !== undefined && row.listId === list.id && row.section === from) row.section = to;
  }
  const saved = await save(state, [], () => announceSave(request));
  if (!isDeepStrictEqual(sectionsOf(saved, listOf(saved, list.id)), list.sections)) {
    throw new Failure("unsupported", "Reminders accepted the change, but did not make it.");
  }
}

async function run(state, { op, edits, workMs = Infinity }, announce = () => {}) {
  load(state);
  const deadline = performance.now() + workMs;
  const outcome = { edited: [], failures: [] };
  const fail = (index, error) => outcome.failures.push({ ...failureOf(error), index });
  const all = [...edits.keys()];
  for (const indices of ["setDetails", "addSubtasks"].includes(op) ? [all] : all.map((index) => [index])) {
    const [made, old] = [[], {
      ...state,
      order: [...state.order],
      reminders: state.reminders.map((row) => ({ ...row })),
    }];
    for (const index of indices) {
      try {
        if (performance.now() >= deadline) throw new Failure("late", "The time ran out.");
        needSelectors(state, ...SAVING, op !== "restore" && "updateReminder:");
        const [id, make, listId = find(state, id).listId] = EDITS[op](state, edits[index]);
        if (make && listOf(state, listId).readOnly) throw failedValidation("The list is read-only");
        make?.();
        made.push({ index, id, isChange: Boolean(make), section: edits[index].section });
      } catch (error) {
        fail(index, error);
      }
    }
    try {
      if (made.some(({ isChange }) => isChange)) state = await save(state, made, announce);
      for (const { index, id } of made) {
        outcome.edited.push({ index, before: detailsOf(old, id), after: detailsOf(state, id) });
      }
    } catch (error) {
      for (const { index } of made) fail(index, error);
      state = loadState(folder);
    }
  }
  return outcome;
}

async function save(state, made, announce) {
  const { reminderKit } = state;
  announce();
  if (reminderKit === "crashes_in_save") Deno.exit(134);
  if (reminderKit === "deletes") made.forEach(({ id }) => discard(state, id));
  if (reminderKit === "saves_nothing") state = loadState(folder);
  else await commit(state);
  if (reminderKit === "crashes_after_save") Deno.exit(134);
  const gone = made.find(({ id }) => !find(state, id));
  const notThere = (what) =>
    new Failure("unknown", `After the save, the ${what} is not there. See Recently Deleted.`);
  if (gone) throw notThere(`reminder ${gone.id}`);
  const sectionsAround = (id) => sectionsOf(state, listOf(state, find(state, id).listId));
  if (made.some(({ id, section }) => section && !sectionsAround(id).some(named(section)))) {
    throw notThere("section");
  }
  return state;
}

/** The daemon puts a new subtask after the last one. */
function placing(state, row, parent) {
  needSelectors(state, SUBTASKS, subtasksOf(state, parent).length > 0 && INSERT);
  return () =>
    placeAfter(state, row.id, (subtasksOf(state, parent).findLast((one) => one !== row) ?? parent).id);
}

function previousOf(state, row) {
  const place = state.order.indexOf(row.id);
  if (place < 0) return undefined;
  return state.order.slice(0, place).findLast((id) => isSibling(row, find(state, id))) ?? "";
}

function assignment(state, row, name) {
  need(state, "sections", row, "updateList:", "sectionsContextChangeItem", "REMMembership", "REMMemberships");
  needSelectors(
    state,
    "fetchListSectionsWithListObjectID:error:",
    "setUnsavedMembershipsOfRemindersInSections:",
  );
  if (name === "") return () => setSection(state, row, undefined);
  const list = listOf(state, row.listId);
  const all = sectionsOf(state, list);
  const fitting = all.filter(all.includes(name) ? (other) => other === name : named(name));
  if (fitting.length > 1) {
    throw new Failure("invalid", "Several sections have this name. Rename one in Reminders.");
  }
  if (fitting.length === 0) needSelectors(state, ...ADDING_SECTION);
  // A membership belongs to the list, so the reminder's modification date stays.
  return () => {
    if (fitting.length === 0) list.sections = [...all, name];
    setSection(state, row, fitting[0] ?? name);
  };
}

function detailsOf(state, id) {
  const row = find(state, id);
  const ifHas = (selector, value) => has(state, selector) ? value : undefined;
  return row && {
    id,
    listId: row.listId,
    parentId: row.parentId,
    previousId: previousOf(state, row),
    subtaskIds: ifHas(SUBTASKS, subtasksOf(state, row).map(({ id }) => id)),
    flagged: ifHas("flagged", Boolean(row.flagged)),
    urgent: state.generation < 26 ? undefined : ifHas(URGENT[0], Boolean(row.urgent)),
    earlyReminders: state.generation >= 14 && has(state, ...READING_EARLY)
      ? (row.earlyReminders ?? []).map(({ unit, count }) => ({ unit: UNITS[unit], count }))
      : undefined,
    tags: ifHas("hashtags", row.tags?.toSorted() ?? []),
    links: ifHas("urlAttachments", linksOf(row)),
    hourly: ifHas("recurrenceRules", row.rule?.frequency === "hourly"),
    pictureCount: ifHas("attachments", ifHas("urlAttachments", row.pictures?.length ?? 0)),
    section: state.generation < 27
      ? undefined
      : ifHas("REMListSectionsDataView", ifHas("fetchListSectionWithReminderID:error:", row.section ?? "")),
  };
}

function listDetailsOf(state, list) {
  const able = Object.fromEntries(CAPABILITIES.map((name) => [name, can(state, name, list.id)]));
  able.restore &&= has(state, ...RESTORING);
  able.earlyReminders &&= has(state, ...READING_EARLY.slice(0, 3), "REMDueDateDeltaInterval");
  const sections = able.sections ? sectionsOf(state, list) : [];
  const sortsItself = able.sections && Boolean(list.grocery);
  return { id: list.id, shared: Boolean(list.shared), group: list.group, sections, sortsItself, can: able };
}

function load(state) {
  if (state.withoutReminderKit) {
    throw new Failure("unsupported", "ReminderKit cannot be loaded on this system.");
  }
  if (state.reminderKit === "crashes_before_save") Deno.exit(134);
  if (state.reminderKit === "unreachable") throw refusal(4097, "NSCocoaErrorDomain");
  needSelectors(state, "REMStore", "REMObjectID", "objectIDWithURL:", "fetchReminderWithObjectID:error:");
}

function need(state, capability, { listId }, ...selectors) {
  if (!can(state, capability, listId)) {
    const noun = NOUNS[capability] ?? capability;
    throw new Failure("unsupported", `The account of this list has no ${noun}.`);
  }
  needSelectors(state, ...selectors);
}

function needParent(state, parent, ...selectors) {
  if (parent.parentId) {
    throw new Failure("invalid", "The parent is itself a subtask, and Reminders has one level.");
  }
  need(state, "subtasks", parent, "subtaskContext", ...selectors);
}

function needSelectors(state, ...selectors) {
  const absent = selectors.find((selector) => !has(state, selector));
  if (absent) throw new Failure("unsupported", `ReminderKit has no ${absent} on this version of macOS.`);
}

const has = (state, ...selectors) => !state.withoutSelectors?.some((one) => selectors.includes(one));
const find = (state, id) => state.reminders.find((row) => row.id === id);
/** Quotation marks go too, which is the worse reading. */
const storedTag = (name) => name.replace(/[\s\p{Po}\p{Pi}\p{Pf}]/gu, "");
const isSibling = (row, other) => other?.listId === row.listId && other.parentId === row.parentId;
const linksOf = ({ link, moreLinks = [] }) => link ? [link, ...moreLinks] : moreLinks;
const named = (name) => (other) => other.toLowerCase() === name.toLowerCase();
const change = (row, fields) => Object.assign(row, fields, { modifiedAt: Date.now() });

import * as z from "zod";
import { messageOf } from "../../common/errors.ts";
import { type CallTool, eventually, expectEqual, printCheck, type Trial } from "./trial.ts";

const listReply = z.object({ id: z.string(), name: z.string() });
const reminderReply = z.looseObject({ id: z.string() });
const changeReply = z.object({ change: z.string(), irreversible: z.unknown().optional() });
const bulkReply = z.object({ done: z.number() });
const batchReply = z.object({
  ids: z.array(z.string()),
  results: z.array(z.object({ subtasks: z.array(reminderReply).optional() })),
  warnings: z.array(z.string()).optional(),
});

/** How a write says that this macOS or account has no such feature. A missing selector is worded otherwise. */
const NOT_ON_THIS_MAC = /^unsupported: .*(?:has no sections|macOS \d+ or later)/;

type Fields = Record<string, unknown>;

/** Every kind of Reminders write, on nothing but what it made itself, and always by id. */
export async function tryReminders(trial: Trial, reader: CallTool, scratch: string): Promise<void> {
  const { call } = trial;
  const create = (name: string) => call("reminders_create_list", { name }, listReply);
  const list = await trial.step("Reminders: create a list", () => create(scratch));
  if (!list) return;
  const other = await trial.step("Reminders: create another", () => create(`${scratch} b`));
  const made = new Set<string>();
  await tryOne(trial, reader, list.id, made);
  if (other) {
    await tryMany(trial, list.id, other.id, made);
    await tryOrganising(trial, reader, list.id, other.id, made);
    await tryUndo(trial, reader, list.id, made);
    await trySections(trial, reader, list.id, made);
  }
  for (const { id } of other ? [list, other] : [list]) {
    await trial.step("Reminders: delete a list", () => deleteOwnList(call, id, made));
  }
}

async function tryOne(trial: Trial, reader: CallTool, list: string, made: Set<string>): Promise<void> {
  const { call } = trial;
  const shows = checker(reader);
  const create = async (tool: string, args: object): Promise<string> => {
    const { id } = await call(tool, args, reminderReply);
    made.add(id);
    return id;
  };
  // Far enough ahead that no alarm goes off.
  const day = Temporal.Now.plainDateISO().add({ years: 1 }).toString();
  const identifier = await trial.step("Reminders: create", async () => {
    const id = await create("reminders_create", { name: "Trial", list, due_date: day, priority: 1 });
    await shows(id, { name: "Trial", dueDate: day, priority: 1 });
    return id;
  });
  if (!identifier) return;
  await trial.step("Reminders: time, alarms, rule", async () => {
    const fields = { due_date: `${day}T12:00`, early_reminders: [15], url: "https://example.com/" };
    await call(
      "reminders_update",
      { identifier, ...fields, recurrence: { frequency: "weekly" } },
      reminderReply,
    );
    await eventually(() => shows(identifier, { earlyReminders: [15], url: fields.url, priority: 1 }));
  });
  await trial.step("Reminders: early reminder", async () => {
    const fields = { identifier, clear_alarms: true, early_reminders: [60] };
    await call("reminders_update", fields, reminderReply);
    await eventually(() => shows(identifier, { earlyReminders: [60] }));
  });
  await stepIfPossible(trial, "Reminders: urgent", async () => {
    for (const urgent of [true, false]) {
      const reply = await call("reminders_update", { identifier, urgent }, reminderReply);
      expectEqual(Boolean(reply.urgent), urgent);
    }
  });
  await trial.step("Reminders: a place by its name", async () => {
    // In the open sea, and under a name that no other alarm has.
    const place = { latitude: -48.5, longitude: -123.5, title: `Doctor ${identifier}` };
    await call("reminders_update", { identifier, location_alarm: place }, reminderReply);
    const id = await create("reminders_create", {
      name: "There",
      list,
      location_alarm: { title: place.title },
    });
    const placed = z.object({ locationAlarm: z.object({ latitude: z.number() }) });
    expectEqual(
      (await reader("reminders_get", { identifier: id }, placed)).locationAlarm.latitude,
      place.latitude,
    );
  });
  await trial.step("Reminders: clear the date", async () => {
    await call("reminders_update", { identifier, due_date: "none", clear_alarms: true }, reminderReply);
    await eventually(() =>
      shows(identifier, { dueDate: undefined, recurrence: undefined, earlyReminders: undefined })
    );
  });
  await trial.step("Reminders: flag", async () => {
    await call("reminders_update", { identifier, flagged: true }, reminderReply);
    await showsIfStored(reader, identifier, { flagged: true });
  });
  await trial.step("Reminders: add a subtask", async () => {
    const subtask = await create("reminders_add_subtask", { parent: identifier, name: "Part" });
    await shows(subtask, { name: "Part" });
  });
  await trial.step("Reminders: complete", async () => {
    await call("reminders_complete", { identifier }, reminderReply);
    await shows(identifier, { isCompleted: true });
  });
}

async function tryMany(trial: Trial, list: string, other: string, made: Set<string>): Promise<void> {
  const { call } = trial;
  const items = [{ name: "One" }, { name: "Two" }];
  const batch = await trial.step(
    "Reminders: create a batch",
    () => call("reminders_create_batch", { list, items }, batchReply),
  );
  if (!batch) return;
  batch.ids.forEach((id) => made.add(id));
  const [first, second] = batch.ids;
  const bulk = async (tool: string, args: object) =>
    expectEqual((await call(tool, { ...args, confirm: true }, bulkReply)).done, 1);
  await trial.step("Reminders: delete", () => call("reminders_delete", { identifier: first }, reminderReply));
  await trial.step(
    "Reminders: complete by filter",
    () => bulk("reminders_complete_where", { ids: [second] }),
  );
  await trial.step(
    "Reminders: move by filter",
    () => bulk("reminders_move_where", { ids: [second], destination_list: other }),
  );
  await trial.step(
    "Reminders: delete by filter",
    () => bulk("reminders_delete_where", { list: other, ids: [second] }),
  );
  await trial.step("Reminders: rename a list", async () => {
    const new_name = `${crypto.randomUUID()} (doctor)`;
    expectEqual((await call("reminders_rename_list", { name: other, new_name }, listReply)).name, new_name);
  });
}

/** What goes through ReminderKit. A part that fails beside others is only a warning, so each is tried alone. */
async function tryOrganising(
  trial: Trial,
  reader: CallTool,
  list: string,
  other: string,
  made: Set<string>,
): Promise<void> {
  const { call } = trial;
  const shows = checker(reader);
  const family = await trial.step("Reminders: create a family", async () => {
    const items = [{ name: "Parent", subtasks: ["Child"] }, { name: "Loose" }];
    const { ids, results, warnings } = await call("reminders_create_batch", { list, items }, batchReply);
    const [parent, loose, child] = [
      ...ids,
      ...results.flatMap(({ subtasks = [] }) => subtasks.map(({ id }) => id)),
    ];
    for (const id of [parent, loose, child]) if (id) made.add(id);
    if (!parent || !loose || !child) throw new Error(warnings?.join(" "));
    return { parent, loose, child };
  });
  if (!family) return;
  const { parent, loose, child } = family;
  const update = (name: string, identifier: string, fields: object, shown: Fields, by = identifier) =>
    stepIfPossible(trial, `Reminders: ${name}`, async () => {
      await call("reminders_update", { identifier, ...fields }, reminderReply);
      await showsIfStored(reader, by, shown);
    });
  await update("add a tag", loose, { add_tags: ["doctor"] }, { tags: ["doctor"] });
  await update("remove a tag", loose, { remove_tags: ["doctor"] }, { tags: undefined });
  await update("nest", loose, { parent }, { parentId: parent });
  await update("un-nest", loose, { parent: "none" }, { parentId: undefined });
  await update("section", loose, { section: "Trial" }, { section: "Trial" });
  await update("leave a section", loose, { section: "none" }, { section: undefined });
  await update("move a family", parent, { list: other }, { parentId: parent }, child);
  await trial.step("Reminders: link", async () => {
    const { body } = await call(
      "reminders_update",
      { identifier: loose, url: "https://example.com/" },
      reminderReply,
    );
    if (body) throw new Error("ReminderKit did not take the link, so links go into the body.");
  });
  await trial.step("Reminders: update by filter", async () => {
    const recurrence = { frequency: "monthly", month_days: [-1] };
    const day = Temporal.Now.plainDateISO().add({ years: 1 });
    await call("reminders_update", { identifier: loose, due_date: `${day}`, recurrence }, reminderReply);
    await call("reminders_update_where", { ids: [loose], set: { shift_days: 1 }, confirm: true }, bulkReply);
    await shows(loose, { dueDate: `${day.add({ days: 1 })}` });
  });
}

async function tryUndo(trial: Trial, reader: CallTool, list: string, made: Set<string>): Promise<void> {
  const { call } = trial;
  const undo = undoer(call);
  await trial.step("Reminders: undo", async () => {
    const fields = { name: "Undone", list, tags: ["doctor"] };
    const created = await call("reminders_create", fields, changeReply.extend({ id: z.string() }));
    const identifier = created.id;
    made.add(identifier);
    const completed = await call("reminders_complete", { identifier }, changeReply);
    await undo(await call("reminders_complete", { identifier, completed: false }, changeReply));
    await checker(reader)(identifier, { isCompleted: true });
    await undo(completed);
    await undo(created);
  });
  await stepIfPossible(trial, "Reminders: undo a deletion", async () => {
    const { id: identifier } = await call("reminders_create", { name: "Deleted", list }, reminderReply);
    made.add(identifier);
    const deleted = await call("reminders_delete", { identifier }, changeReply);
    if (deleted.irreversible) {
      throw new Error("unsupported: Recently Deleted takes iCloud, and macOS 15 or later.");
    }
    await undo(deleted);
    await checker(reader)(identifier, { name: "Deleted" });
  });
}

async function trySections(trial: Trial, reader: CallTool, list: string, made: Set<string>): Promise<void> {
  const { call } = trial;
  const undo = undoer(call);
  const identifier = await stepIfPossible(trial, "Reminders: undo a section", async () => {
    const { id } = await call("reminders_create", { name: "Unsorted", list }, reminderReply);
    made.add(id);
    await undo(await call("reminders_update", { identifier: id, section: "Sorted" }, changeReply));
    await call("reminders_update", { identifier: id, section: "First name" }, reminderReply);
    return id;
  });
  if (!identifier) return;
  const listed = changeReply.extend({ sections: z.array(z.string()).default([]) });
  const change = (fields: object) =>
    call("reminders_update_section", { list, section: "First name", ...fields }, listed);
  await trial.step("Reminders: rename a section", async () => {
    const renamed = await change({ new_name: "Second name" });
    expectEqual(renamed.sections.at(-1), "Second name");
    await undo(renamed);
  });
  await trial.step("Reminders: delete a section", async () => {
    const deleted = await change({ delete: true });
    await checker(reader)(identifier, { name: "Unsorted" });
    // Before macOS 27, only the database tells which reminders it held.
    if (!deleted.irreversible) await undo(deleted);
  });
}

/** A step that is passed over, and not counted, if this Mac does not have its feature. */
async function stepIfPossible<T>(trial: Trial, name: string, work: () => Promise<T>): Promise<T | undefined> {
  const result = work();
  const problem = await result.then(() => "", messageOf);
  if (!NOT_ON_THIS_MAC.test(problem)) return trial.step(name, () => result);
  printCheck({ name, ok: true, detail: "Not tried: this macOS or account does not have it." });
  return undefined;
}

function undoer(call: CallTool): (reply: { change: string }) => Promise<void> {
  return async ({ change }) => {
    const { failed, warnings } = await call("undo", { change }, z.looseObject({}));
    expectEqual(failed ?? warnings, undefined);
  };
}

function checker(reader: CallTool): (identifier: string, fields: Fields) => Promise<void> {
  return async (identifier, fields) => {
    const reminder = await reader("reminders_get", { identifier }, reminderReply);
    expectEqual(Object.keys(fields).map((field) => reminder[field]), Object.values(fields));
  };
}

/** For what only the database shows. Where that cannot be read, it must do that the write has read itself back. */
async function showsIfStored(reader: CallTool, identifier: string, fields: Fields): Promise<void> {
  const canRead = await reader("reminders_list_lists", {}, reminderReply.partial()).then(
    ({ warnings }) => !warnings,
    () => false,
  );
  if (canRead) await eventually(() => checker(reader)(identifier, fields));
}

/** A deleted list cannot be brought back, so a list that holds anything else is kept. */
async function deleteOwnList(call: CallTool, list: string, made: Set<string>): Promise<void> {
  const held = z.object({ total: z.number(), results: z.array(reminderReply) });
  const { total, results } = await call("reminders_list", { list, include_completed: true }, held);
  if (results.some(({ id }) => !made.has(id))) {
    throw new Error(
      "The list holds a reminder that doctor did not make, so it was kept. Delete it in Reminders.",
    );
  }
  await call("reminders_delete_list", { name: list, confirm: true, expect_count: total }, bulkReply);
}

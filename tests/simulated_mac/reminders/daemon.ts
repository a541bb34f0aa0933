// The daemon's protocol over the simulated library, for the demo and for machines without Swift.
// It starts often, so it imports neither node:fs nor node:path, which double the time that takes.
import { isDeepStrictEqual } from "node:util";
import { commit, failureOf, folder, misbehave, sleep } from "./commit.ts";
import { Failure, instantOf, listOf, refusal, reminderOf, remove, save, sourceOf } from "./event_kit.ts";
import { KIT_OPERATIONS } from "./reminder_kit.ts";
import { loadState, newId, saveState } from "./state.ts";

const OPERATIONS = {
  lists: (state) => ({ lists: listRecords(state, state.lists) }),

  async fetch(state, { ids, listId, openOnly, zone }) {
    let found = ids?.flatMap((id) => state.reminders.find((row) => row.id === id) ?? []);
    if (!found) {
      if (listId) listOf(state, listId);
      await misbehave("fetch");
      found = state.reminders.filter((row) =>
        (!listId || row.listId === listId) && !(openOnly && row.completed)
      );
      // A shared reminder can come twice.
      found.push(...found.filter((row) => listOf(state, row.listId).shared));
    }
    return { lists: listRecords(state, state.lists), reminders: found.map((row) => recordOf(row, zone)) };
  },

  async create(state, { changes, zone }) {
    const rows = changes.map((change, index) => {
      try {
        return save(state, changed({ id: newId(), title: "" }, change, zone));
      } catch (error) {
        error.details.index = index;
        throw error;
      }
    });
    await commit(state);
    return { reminders: rows.map((row) => recordOf(row, zone)) };
  },

  async update(state, { changes, zone }) {
    const outcome = { reminders: [], failures: [] };
    for (const [index, change] of changes.entries()) {
      try {
        const old = reminderOf(state, change.id);
        const row = save(state, changed(old, change, zone), old);
        await commit(state);
        outcome.reminders.push(recordOf(row, zone));
      } catch (error) {
        outcome.failures.push({ ...failureOf(error), index });
        state = loadState(folder);
      }
    }
    return outcome;
  },

  async remove(state, { ids }) {
    const errors = new Map();
    for (const row of state.reminders.filter(({ id }) => ids.includes(id))) {
      try {
        remove(state, row);
      } catch (error) {
        errors.set(row.id, error);
      }
    }
    const commitError = await commit(state).catch((error) => error);
    const left = new Set(loadState(folder).reminders.map(({ id }) => id));
    const failure = (id, index) => left.has(id) ? { ...failureOf(errors.get(id) ?? commitError), index } : [];
    return { failures: ids.flatMap(failure) };
  },

  async createList(state, { title }) {
    const model = state.lists.find(({ id }) => id === state.defaultListId) ?? state.lists[0];
    if (!model) throw new Failure("refused", "No account holds reminder lists.");
    const list = { id: newId(), title, sourceId: model.sourceId };
    state.lists.push(list);
    await commit(state);
    return { lists: listRecords(state, [list]) };
  },

  async renameList(state, { listId, title }) {
    const list = listOf(state, listId);
    if (list.immutable) throw refusal(16);
    list.title = title;
    await commit(state);
    return { lists: listRecords(state, [list]) };
  },

  async removeList(state, { listId }) {
    if (listOf(state, listId).immutable) throw refusal(16);
    state.lists = state.lists.filter(({ id }) => id !== listId);
    state.reminders = state.reminders.filter((row) => row.listId !== listId);
    await commit(state);
  },

  ...KIT_OPERATIONS,
};

function changed(
  old,
  {
    due,
    dueZone,
    start = due,
    clearDue,
    rule,
    clearRule,
    addAlarms,
    removeAlarms,
    completed,
    completedAt,
    ...plain
  },
  zone,
) {
  const row = { ...old, ...plain };
  if (rule && !isValid(rule)) throw new Failure("invalid", "The rule is not valid.");
  for (const field of ["notes", "url"]) row[field] ||= undefined;
  if (rule || clearRule) row.rule = rule;
  if (due !== undefined || clearDue) {
    [row.start, row.due] = [start, due].map((date) => componentsOf(date, dueZone ?? zone, zone));
  }
  if (addAlarms || removeAlarms) {
    const kept = old.alarms?.filter((alarm) =>
      !removeAlarms?.some((other) => isDeepStrictEqual(alarm, other))
    );
    row.alarms = [...kept ?? [], ...addAlarms ?? []];
  }
  if (completed !== undefined && completed !== Boolean(old.completed)) {
    Object.assign(row, { completed, completedAt: completed ? Date.now() : undefined });
  }
  if (completedAt !== undefined && row.completed) row.completedAt = completedAt;
  return row;
}

function isValid({ frequency, interval, count = 1, weekdays = [], monthDays, months, setPositions }) {
  const lastWeek = { monthly: 5, yearly: 53 }[frequency] ?? 0;
  const within = (values = [], least, most) =>
    values.every((value) => value && value >= least && value <= most);
  return interval > 0 && count > 0 &&
    weekdays.every(({ day, week }) => day >= 1 && day <= 7 && Math.abs(week) <= lastWeek) &&
    within(monthDays, -31, 31) && within(months, 1, 12) && within(setPositions, -366, 366);
}

function componentsOf(due, dueZone, usersZone) {
  if (due === undefined) return undefined;
  const zone = dueZone === "floating" ? undefined : dueZone;
  const timed = typeof due === "number";
  const { year, month, day, hour, minute, second } = timed
    ? Temporal.Instant.fromEpochMilliseconds(due).toZonedDateTimeISO(zone ?? usersZone)
    : Temporal.PlainDate.from(due);
  return timed ? { year, month, day, hour, minute, second, zone } : { year, month, day };
}

function recordOf(row, zone) {
  const { id, listId, title, notes, url, priority = 0, completed = false, completedAt, modifiedAt } = row;
  const [start, due] = [row.start, row.due].map((date) =>
    date && (date.hour === undefined ? Temporal.PlainDate.from(date).toString() : instantOf(date, zone))
  );
  // EventKit knows no hours.
  const { weeksOfYear, ...rule } = {
    ...row.rule,
    ...row.rule?.frequency === "hourly" && { frequency: "daily" },
  };
  return {
    ...{
      id,
      listId,
      title,
      notes,
      url,
      priority,
      completed,
      completedAt,
      modifiedAt,
      due,
      alarms: row.alarms,
    },
    dueZone: typeof due === "number" ? row.due.zone ?? "floating" : undefined,
    start: start === due ? undefined : start,
    rule: row.rule && rule,
    hasRicherRule: weeksOfYear && true,
  };
}

function listRecords(state, lists) {
  return lists.map((list) => ({
    id: list.id,
    name: list.title,
    account: sourceOf(state, list).title,
    accountId: list.sourceId,
    accountKind: reportedKind(sourceOf(state, list)),
    isDefault: list.id === state.defaultListId,
    readOnly: Boolean(list.readOnly),
    immutable: Boolean(list.immutable),
  }));
}

function reportedKind({ kind = "icloud", title }) {
  if (kind === "local" || kind === "exchange") return kind;
  return title === "iCloud" ? "icloud" : "caldav";
}

async function requireAccess(state, waitMs) {
  if (state.access === "unanswered") {
    await sleep(waitMs);
    throw new Failure("unanswered", "The request for access to Reminders was not answered.");
  }
  if (state.access === "only_undisclaimed") {
    if (Deno.env.get("APPLE_NOTES_REMINDERS_MCP_DISCLAIM") === "0") return;
  }
  if (["only_undisclaimed", "never_prompts"].includes(state.access)) {
    throw new Failure("denied", "The request for access to Reminders was refused.", { unprompted: true });
  }
  if (state.access.startsWith("will_")) {
    state.access = state.access === "will_grant" ? "granted" : "denied";
    saveState(folder, state);
  }
  if (state.access !== "granted") throw new Failure("denied", "Access to Reminders is switched off.");
}

async function answer(line) {
  const request = await new Response(line).json().catch(() => ({}));
  const { id = 0, op, accessWaitMs } = request;
  try {
    if (!Object.hasOwn(OPERATIONS, op)) {
      throw new Failure("invalid", "The request is not one that this daemon knows.");
    }
    const state = loadState(folder);
    await requireAccess(state, accessWaitMs);
    return {
      id,
      result: { lists: [], reminders: [], failures: [], ...await OPERATIONS[op](state, request) },
    };
  } catch (error) {
    return { id, error: failureOf(error) };
  }
}

let answered = Promise.resolve();
let unfinished = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  for (const line of lines) {
    answered = answered.then(async () => console.log(JSON.stringify(await answer(line))));
  }
}
await Promise.race([answered, sleep(2_000)]);
Deno.exit(0);

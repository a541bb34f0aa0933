// What EventKit does on a save, for the TypeScript daemon. swift/event_kit_store.swift is its twin.
import { discard, newId, placeLast, sectionOnArrival } from "./state.ts";

const UNITS = { daily: "days", weekly: "weeks", monthly: "months", yearly: "years" };

export class Failure extends Error {
  constructor(public kind, message, public details = {}) {
    super(message);
  }
}

export function refusal(code, domain = "EKErrorDomain", message = `${domain} error ${code}`) {
  return new Failure("refused", message, { domain, code });
}

export const failedValidation = (reason) => refusal(-3002, "com.apple.reminderkit", reason);

export function listOf(state, id) {
  const list = state.lists.find((candidate) => candidate.id === id);
  if (!list) throw new Failure("missing", "The list is gone.");
  return list;
}

export function reminderOf(state, id) {
  const row = state.reminders.find((candidate) => candidate.id === id);
  if (!row) throw new Failure("missing", "The reminder is gone.");
  return row;
}

export function sourceOf(state, list) {
  return state.sources.find(({ id }) => id === list.sourceId);
}

/** Puts `row` in place of `old`, and returns it as it then reads. */
export function save(state, row, old) {
  const list = listOf(state, row.listId);
  const oldList = old ? listOf(state, old.listId) : list;
  const source = sourceOf(state, list);
  row = { ...row, alarms: row.alarms?.slice(0, source.maxAlarms), modifiedAt: Date.now() };
  if (list.readOnly || oldList.readOnly) throw refusal(6);
  if (row.rule && !row.due) throw refusal(18);
  if (source.withoutPlaces && row.alarms?.some(({ place }) => place)) throw refusal(21);
  if (row.priority < 0 || row.priority > 9) throw refusal(26);
  if (oldList !== list) {
    const isParent = state.reminders.some(({ parentId }) => parentId === row.id);
    const copies = oldList.sourceId !== list.sourceId || ["caldav", "exchange"].includes(source.kind);
    if (list.shared || oldList.shared) throw failedValidation("Moving between these lists is unsupported");
    if (isParent && !copies) throw failedValidation("A subtask is not in the list of its parent");
    Object.assign(row, { parentId: undefined, section: undefined });
    if (copies) {
      Object.assign(row, {
        id: newId(),
        flagged: undefined,
        urgent: undefined,
        tags: undefined,
        link: undefined,
        moreLinks: undefined,
        pictures: undefined,
        earlyReminders: undefined,
        assignee: undefined,
      });
      remove(state, old);
    }
  }
  if (!old || oldList !== list) {
    row.section = sectionOnArrival(list);
    placeLast(state, row.id);
  }
  const next = row.completed && !old?.completed && advanced(row);
  if (old) state.reminders = state.reminders.filter(({ id }) => id !== old.id);
  state.reminders.push(...next ? [{ ...row, id: newId(), rule: undefined }, next] : [row]);
  return next || row;
}

export function remove(state, row) {
  if (listOf(state, row.listId).readOnly) throw refusal(6);
  discard(state, row.id);
}

export function instantOf(components, floatingZone) {
  return Temporal.PlainDateTime.from(components).toZonedDateTime(components.zone ?? floatingZone)
    .epochMilliseconds;
}

function nextDay(today, { frequency, interval, weekdays, monthDays, setPositions }) {
  const isMonthly = frequency === "monthly" && (weekdays || monthDays);
  if (!isMonthly && !(frequency === "weekly" && weekdays)) return today.add({ [UNITS[frequency]]: interval });
  const fits = ({ year, month, day, dayOfWeek, daysInMonth }) => {
    const weeks = [0, Math.ceil(day / 7), -Math.ceil((daysInMonth - day + 1) / 7)];
    return (!isMonthly || ((year - today.year) * 12 + month - today.month) % interval === 0) &&
      (monthDays?.some((wanted) => wanted === day || wanted === day - daysInMonth - 1) ||
        weekdays?.some((wanted) => wanted.day === dayOfWeek % 7 + 1 && weeks.includes(wanted.week)));
  };
  const isPicked = (date) => {
    const all = Array.from({ length: date.daysInMonth }, (_, index) => date.with({ day: index + 1 })).filter(
      fits,
    );
    return setPositions.some((position) => all.at(position > 0 ? position - 1 : position)?.equals(date));
  };
  return Array.from({ length: 1500 }, (_, index) => today.add({ days: index + 1 }))
    .find((date) => fits(date) && (!setPositions || isPicked(date)));
}

function advanced(row) {
  const { rule, due } = row;
  if (!rule || rule.count === 1) return undefined;
  const { year, month, day, hour = due.hour } = rule.frequency === "hourly"
    ? Temporal.PlainDateTime.from(due).add({ hours: rule.interval })
    : nextDay(Temporal.PlainDate.from(due), rule);
  const next = { ...due, year, month, day, hour };
  if (instantOf(next, "UTC") > rule.until) return undefined;
  const count = rule.count && rule.count - 1;
  return {
    ...row,
    due: next,
    start: next,
    rule: { ...rule, count },
    completed: false,
    completedAt: undefined,
  };
}

import { readDue } from "../../common/dates/due.ts";
import { counted, invalid, ToolError } from "../../common/errors.ts";
import { cut } from "../../common/replies.ts";
import { type DetailsEdit, signsLostFromTag } from "../app/kit_protocol.ts";
import type { Patch } from "../app/protocol.ts";
import type { KnownList } from "../library/library.ts";
import { isSame } from "../library/recorded.ts";
import {
  dayOf,
  type Due,
  dueOf,
  dueStarts,
  type Fields,
  isNone,
  mayBeHourly,
  type Reminder,
  type ReminderRecord,
} from "../model.ts";
import { EARLY_AS_ALARM, planAlarms, planEarly } from "./alarms.ts";
import { planLink } from "./link.ts";
import { ruleOf, ruleWarnings } from "./recurrence.ts";

const NO_REMINDER_KIT = "ReminderKit does not answer; run doctor to see why.";

export interface FieldPlan {
  /** For EventKit. */
  patch: Patch;
  /** For ReminderKit. */
  details: Omit<DetailsEdit, "id">;
  warnings: string[];
  losses: Loss[];
}

/** Something that a write would take away without having been asked to. */
export interface Loss {
  what: string;
  safeWay: string;
}

/** Where the fields go. */
export interface Setting {
  /** The list that the reminder will be in. Without it, the fields are only checked. */
  list?: KnownList;
  /** Why the database cannot be read. */
  problem?: ToolError;
  /** Goes before a field's name in errors. */
  prefix?: string;
}

/**
 * Turns fields into the smallest patch that gives them to `old`, which is empty for a new reminder.
 */
export function planFields(
  fields: Fields,
  old: Partial<Reminder>,
  now: Temporal.ZonedDateTime,
  { list, problem, prefix = "" }: Setting = {},
): FieldPlan {
  const warnings: string[] = [];
  const due = planDue(fields, old.due, now, `${prefix}due_date`, warnings);
  const losesDue = due === undefined && old.due !== undefined;
  const rule = fields.recurrence && ruleOf(fields.recurrence, due, now, warnings);
  const canWriteEarly = list?.can?.earlyReminders === true;
  // Without the database, no list of reminders could show one of the app's own.
  const isShown = !problem || fields.early_reminders === undefined ||
    Boolean(old.extras?.earlyReminders?.length);
  const early = planEarly(fields, old, due, canWriteEarly && isShown, now.timeZoneId);
  const start = ownStart(old, list, now.timeZoneId);
  const patch: Patch = {
    title: fields.name,
    priority: fields.priority,
    ...planLink(fields, old, `${prefix}url`),
    ...(due !== old.due &&
      (due === undefined ? { clearDue: true } : {
        due,
        dueZone: keptZone(old, due, now.timeZoneId),
        start: rule ? undefined : keptStart(start, due, now.timeZoneId),
      })),
    ...(rule ? { rule } : (fields.recurrence || losesDue) && { clearRule: true }),
    ...planAlarms({ ...fields, early_reminders: early.alarms }, old, due, warnings),
  };
  if (list?.accountKind === "icloud" && fields.early_reminders?.length === 1 && early.alarms.length === 1) {
    const lack = list.can ? problem?.message : NO_REMINDER_KIT;
    if (lack) warnings.push(`${EARLY_AS_ALARM} ${lack}`);
  }
  if (losesDue && early.own) warnings.push("Alarms that count from the due date were removed along with it.");
  if (fields.clear_alarms && !early.own && old.extras?.earlyReminders?.length) {
    warnings.push(
      "The app's Early Reminder stays, since ReminderKit cannot change it here. Remove it in Reminders.",
    );
  }
  // The warning would call an hourly rule daily.
  if (!old.extras?.hourly || !rule) warnings.push(...ruleWarnings(old.rule, patch, now.timeZoneId));
  if (fields.all_day === false && typeof due === "string") {
    warnings.push("It is all-day, since due_date has no time.");
  }
  const details = { ...planDetails(fields, old, patch.url, { list, prefix }), earlyReminders: early.own };
  return {
    patch,
    details,
    warnings: [...new Set(warnings)],
    losses: lossesOf(fields, old, patch, early.own !== undefined, start !== undefined),
  };
}

/** The refusal of a write that has these losses, unless they are accepted. */
export function refusalOf(losses: Loss[], force = false): ToolError | undefined {
  if (force || losses.length === 0) return undefined;
  const ways = [...new Set(losses.map(({ safeWay }) => safeWay))].join(" ");
  return new ToolError(
    "would_lose_content",
    `The reminder would lose ${
      losses.map(({ what }) => what).join("; ")
    }. ${ways} To accept the loss, give force: true.`,
  );
}

/** The reminder as it should read once EventKit has saved the patch. */
export function patched(old: Reminder, patch: Patch): Reminder {
  const { title = old.title, notes = old.notes, url = old.url, priority = old.priority, rule, due } = patch;
  const { completed = old.completed, addAlarms = [], removeAlarms = [] } = patch;
  const kept = old.alarms?.filter((alarm) => !removeAlarms.some((other) => isSame(alarm, other))) ?? [];
  return {
    ...old,
    ...{ title, notes: notes || undefined, url: url || undefined, priority, completed },
    completedAt: completed ? patch.completedAt ?? old.completedAt : undefined,
    alarms: [...kept, ...addAlarms],
    ...(due !== undefined || patch.clearDue) && { due, dueZone: patch.dueZone, start: patch.start },
    ...(rule || patch.clearRule) && { rule, extras: { ...old.extras, hourly: false } },
  };
}

/** What came out other than planned. */
export function surprises(
  wanted: Pick<Reminder, "due" | "alarms" | "rule" | "url">,
  saved: ReminderRecord,
): string[] {
  const dropped = (wanted.alarms?.length ?? 0) - (saved.alarms?.length ?? 0);
  return [
    saved.due !== wanted.due && "Reminders saved a different due date from the one given; see dueDate.",
    dropped > 0 && `This account keeps fewer alarms, and dropped ${counted(dropped, "alarm")}.`,
    wanted.rule && !saved.rule && "This account did not keep the recurrence.",
    Boolean(wanted.url) && !saved.url && "This account did not keep the url.",
  ].filter((warning) => typeof warning === "string");
}

/** What goes with the due date is asked for along with it, but only as far as a reply showed it and an undo restores it. */
function lossesOf(
  fields: Fields,
  old: Partial<Reminder>,
  { rule, due, start, clearDue, removeAlarms = [] }: Patch,
  removesEarly: boolean,
  hasOwnStart: boolean,
): Loss[] {
  const places = fields.clear_alarms ? 0 : removeAlarms.filter(({ place }) => place).length;
  const endsRule = clearDue && !fields.recurrence;
  return [
    mayBeHourly(old) && (endsRule || rule?.frequency === "daily") && hourlyRule(old),
    old.hasRicherRule && (endsRule || rule) && "the parts of its recurrence that only Reminders shows",
    clearDue && !removesEarly && old.extras?.earlyReminders?.length && "its Early Reminder",
    hasOwnStart && (clearDue || due !== undefined) && start === undefined && "its start date",
    places > 1 && `its ${places} location alarms, of which only the first is shown`,
  ].flatMap((what) => what ? { what, safeWay: "Make this change in Reminders instead." } : []);
}

export function hourlyRule({ extras }: Partial<Reminder>): string {
  return extras?.hourly
    ? "its hourly recurrence"
    : "its recurrence, if that is hourly, which cannot be read now";
}

/** A new day at the same time stays in its own zone, or in none. */
function keptZone(
  { due: old, dueZone }: Partial<Reminder>,
  due: Due | undefined,
  timeZone: string,
): string | undefined {
  if (typeof old !== "number" || typeof due !== "number") return undefined;
  const timeOf = (ms: number) =>
    Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone).toPlainTime();
  return timeOf(old).equals(timeOf(due)) ? dueZone : undefined;
}

/** Outlook and CalDAV programs let people set one. Elsewhere, on the due day, or in a series, it only trails the due date. */
function ownStart(
  { start, due, rule }: Partial<Reminder>,
  list: KnownList | undefined,
  timeZone: string,
): Due | undefined {
  const isSettable = list?.accountKind === "exchange" || list?.accountKind === "caldav";
  if (!isSettable || start === undefined || rule) return undefined;
  return due === undefined || !dayOf(start, timeZone).equals(dayOf(due, timeZone)) ? start : undefined;
}

/** EventKit wants a time on both dates or on neither, and no start after the due date. */
function keptStart(own: Due | undefined, due: Due, timeZone: string): Due | undefined {
  if (own === undefined) return undefined;
  const startOf = dueStarts(timeZone);
  const start = typeof due === "number" ? startOf(own) : dayOf(own, timeZone).toString();
  return startOf(start) <= startOf(due) ? start : undefined;
}

/** Whether any part of a plan has something to set. */
export function hasValues(part: object): boolean {
  return Object.values(part).some((value) => value !== undefined);
}

function planDetails(
  fields: Fields,
  old: Partial<Reminder>,
  url: string | undefined,
  { list, prefix = "" }: Setting,
): FieldPlan["details"] {
  const isNew = old.id === undefined;
  const tagsOf = (field: "tags" | "add_tags" | "remove_tags") =>
    fields[field]?.map((tag) => parseTag(tag, prefix + field, field !== "remove_tags"));
  const addTags = tagsOf("tags") ?? tagsOf("add_tags");
  const removeTags = tagsOf("remove_tags");
  const both = addTags?.find((tag) => removeTags?.some((other) => other.toLowerCase() === tag.toLowerCase()));
  if (both) throw invalid(`"${both}" is in both add_tags and remove_tags. Leave it out of one.`);
  if (fields.urgent && list && !list.can?.urgent) {
    const why = list.can ? "it takes macOS 26 or later, and a list in iCloud." : NO_REMINDER_KIT;
    throw new ToolError(
      "unsupported",
      `${prefix}urgent cannot be set: ${why} Use flagged or priority instead.`,
    );
  }
  const mayBeUrgent = !isNew && old.extras?.urgent !== false && list?.can?.urgent !== false;
  const mayBeInSection = list?.sortsItself || (!isNew && !(list?.can && !list.sections?.length));
  const hasLink = url !== undefined && Boolean(url || old.url);
  return {
    flagged: isNew ? fields.flagged || undefined : fields.flagged,
    urgent: fields.urgent || (mayBeUrgent ? fields.urgent : undefined),
    addTags,
    removeTags,
    section: isNone(fields.section)
      ? (mayBeInSection ? "" : undefined)
      : fields.section && sectionName(fields.section),
    ...(hasLink && { link: url, ownLink: old.url }),
  };
}

function parseTag(text: string, field: string, isNew: boolean): string {
  const tag = text.trim().replace(/^[#＃﹟]/, "").normalize();
  const refusal = (why: string) =>
    invalid(`${field}: ${JSON.stringify(cut(text, 100))} is not a tag. ${why}`);
  if (!/^[^\s#,]+$/.test(tag)) {
    throw refusal('A tag is one word, with no space, comma or further #, such as "next-week".');
  }
  const lost = isNew ? signsLostFromTag(tag) : [];
  if (lost.length > 0) throw refusal(`Reminders would drop ${lost.join(" ")} from it. Use - or _ instead.`);
  return tag;
}

export function sectionName(text: string): string {
  return text.trim().replace(/\s+/g, " ").normalize();
}

/** Whether the plan for these fields depends on what ReminderKit tells of the list. */
export function asksKit({ urgent, early_reminders, clear_alarms, due_date, section }: Fields): boolean {
  return urgent !== undefined || early_reminders !== undefined || Boolean(clear_alarms) || isNone(due_date) ||
    section !== undefined;
}

/** The due date that the reminder will have. */
function planDue(
  fields: Fields,
  old: Due | undefined,
  now: Temporal.ZonedDateTime,
  field: string,
  warnings: string[],
): Due | undefined {
  if (isNone(fields.due_date)) return undefined;
  const oldTime = typeof old === "number"
    ? Temporal.Instant.fromEpochMilliseconds(old).toZonedDateTimeISO(now.timeZoneId)
    : undefined;
  if (fields.due_date === undefined) {
    if (fields.all_day && old === undefined) throw invalid("all_day needs a day. Give due_date too.");
    return fields.all_day && oldTime ? dueOf(oldTime.toPlainDate()) : old;
  }
  const read = readDue(fields.due_date, now, field, fields.all_day ? undefined : oldTime?.toPlainTime());
  if (fields.all_day && read.when instanceof Temporal.ZonedDateTime) {
    throw invalid("due_date has a time, but all_day is true. Leave out one of the two.");
  }
  warnings.push(...read.warnings);
  return dueOf(read.when);
}

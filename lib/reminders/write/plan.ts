import { readDue } from "../../common/dates/due.ts";
import { counted, invalid, ToolError } from "../../common/errors.ts";
import { cut } from "../../common/replies.ts";
import { type DetailsEdit, signsLostFromTag } from "../app/kit_protocol.ts";
import type { Patch } from "../app/protocol.ts";
import { isSame } from "../library/recorded.ts";
import {
  type Due,
  dueOf,
  type Fields,
  isNone,
  mayBeHourly,
  type Reminder,
  type ReminderRecord,
} from "../model.ts";
import { planAlarms } from "./alarms.ts";
import { planLink } from "./link.ts";
import { ruleOf, ruleWarnings } from "./recurrence.ts";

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

/**
 * Turns fields into the smallest patch that gives them to `old`, which is empty for a new reminder.
 * `prefix` goes before a field's name in errors.
 */
export function planFields(
  fields: Fields,
  old: Partial<Reminder>,
  now: Temporal.ZonedDateTime,
  prefix = "",
): FieldPlan {
  const warnings: string[] = [];
  const due = planDue(fields, old.due, now, `${prefix}due_date`, warnings);
  const losesDue = due === undefined && old.due !== undefined;
  const rule = fields.recurrence && ruleOf(fields.recurrence, due, now, warnings);
  const patch: Patch = {
    title: fields.name,
    priority: fields.priority,
    ...planLink(fields, old, `${prefix}url`),
    ...(due !== old.due &&
      (losesDue ? { clearDue: true } : { due, dueZone: keptZone(old, due, now.timeZoneId) })),
    ...(rule ? { rule } : (fields.recurrence || losesDue) && { clearRule: true }),
    ...planAlarms(fields, old, due, warnings),
  };
  // The warning would call an hourly rule daily.
  if (!old.extras?.hourly || !rule) warnings.push(...ruleWarnings(old.rule, patch, now.timeZoneId));
  if (fields.all_day === false && typeof due === "string") {
    warnings.push("It is all-day, since due_date has no time.");
  }
  const details = planDetails(fields, old, patch.url, prefix);
  return { patch, details, warnings: [...new Set(warnings)], losses: lossesOf(fields, old, patch) };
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
  { rule, clearDue, removeAlarms = [] }: Patch,
): Loss[] {
  const places = fields.clear_alarms ? 0 : removeAlarms.filter(({ place }) => place).length;
  const endsRule = clearDue && !fields.recurrence;
  return [
    mayBeHourly(old) && (endsRule || rule?.frequency === "daily") && hourlyRule(old),
    old.hasRicherRule && (endsRule || rule) && "the parts of its recurrence that only Reminders shows",
    clearDue && old.extras?.earlyReminders?.length && "its Early Reminder",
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

/** Whether any part of a plan has something to set. */
export function hasValues(part: object): boolean {
  return Object.values(part).some((value) => value !== undefined);
}

function planDetails(
  fields: Fields,
  old: Partial<Reminder>,
  url: string | undefined,
  prefix: string,
): FieldPlan["details"] {
  const isNew = old.id === undefined;
  const tagsOf = (field: "tags" | "add_tags" | "remove_tags") =>
    fields[field]?.map((tag) => parseTag(tag, prefix + field, field !== "remove_tags"));
  const addTags = tagsOf("tags") ?? tagsOf("add_tags");
  const removeTags = tagsOf("remove_tags");
  const both = addTags?.find((tag) => removeTags?.some((other) => other.toLowerCase() === tag.toLowerCase()));
  if (both) throw invalid(`"${both}" is in both add_tags and remove_tags. Leave it out of one.`);
  if (isNone(fields.section) && !isNew) throw cannotLeaveSection();
  const hasLink = url !== undefined && Boolean(url || old.url);
  return {
    flagged: isNew ? fields.flagged || undefined : fields.flagged,
    addTags,
    removeTags,
    section: isNone(fields.section) ? undefined : fields.section?.trim().replace(/\s+/g, " ").normalize(),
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

function cannotLeaveSection(): ToolError {
  return new ToolError(
    "unsupported",
    "A reminder cannot be taken out of its section here. Give another section, or drag it in Reminders.",
  );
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

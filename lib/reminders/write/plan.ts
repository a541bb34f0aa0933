import { readDue } from "../../common/dates/due.ts";
import { counted, invalid, ToolError } from "../../common/errors.ts";
import { cut } from "../../common/replies.ts";
import type { DetailsEdit } from "../app/kit_protocol.ts";
import type { Patch } from "../app/protocol.ts";
import { type Due, dueOf, type Fields, isNone, type Reminder, type ReminderRecord } from "../model.ts";
import { planAlarms } from "./alarms.ts";
import { planLink } from "./link.ts";
import { ruleOf, ruleWarnings } from "./recurrence.ts";

export interface Plan {
  /** For EventKit. */
  patch: Patch;
  /** For ReminderKit. */
  details: Omit<DetailsEdit, "id">;
  warnings: string[];
  /** What came out other than planned. */
  surprises(saved: ReminderRecord): string[];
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
): Plan {
  const warnings: string[] = [];
  const due = planDue(fields, old.due, now, `${prefix}due_date`, warnings);
  const losesDue = due === undefined && old.due !== undefined;
  const rule = fields.recurrence && ruleOf(fields.recurrence, due, now, warnings);
  const patch: Patch = {
    title: fields.name,
    priority: fields.priority,
    ...planLink(fields, old, `${prefix}url`),
    ...(due !== old.due && (losesDue ? { clearDue: true } : { due })),
    ...(rule ? { rule } : (fields.recurrence || losesDue) && { clearRule: true }),
    ...planAlarms(fields, old, due, warnings),
  };
  warnings.push(...ruleWarnings(old.rule, patch, now.timeZoneId));
  if (fields.all_day === false && typeof due === "string") {
    warnings.push("It is all-day, since due_date has no time.");
  }
  const alarms = (old.alarms?.length ?? 0) + (patch.addAlarms?.length ?? 0) -
    (patch.removeAlarms?.length ?? 0);
  const surprises = (saved: ReminderRecord): string[] => {
    const dropped = alarms - (saved.alarms?.length ?? 0);
    return [
      saved.due !== due && "Reminders saved a different due date from the one given; see dueDate.",
      dropped > 0 && `This account keeps fewer alarms, and dropped ${counted(dropped, "alarm")}.`,
      rule && !saved.rule && "This account did not keep the recurrence.",
      Boolean(patch.url) && !saved.url && "This account did not keep the url.",
    ].filter((warning) => typeof warning === "string");
  };
  const details = planDetails(fields, old, patch.url, prefix);
  return { patch, details, warnings: [...new Set(warnings)], surprises };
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
): Plan["details"] {
  const isNew = old.id === undefined;
  const tagsOf = (field: "tags" | "add_tags" | "remove_tags") =>
    fields[field]?.map((tag) => parseTag(tag, prefix + field));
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

function parseTag(text: string, field: string): string {
  const tag = text.trim().replace(/^[#＃﹟]/, "").normalize();
  if (/^[^\s#,]+$/.test(tag)) return tag;
  throw invalid(
    `${field}: ${JSON.stringify(cut(text, 100))} is not a tag. A tag is one word, with no space, comma or ` +
      'further #, such as "next-week".',
  );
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

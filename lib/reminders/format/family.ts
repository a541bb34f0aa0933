import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { compareNames } from "../../common/names.ts";
import { cutToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import { bodyOf, type Family, mayBeCut } from "../library/long_bodies.ts";
import type { Reminder } from "../model.ts";
import { formatReminder } from "./reminder.ts";

/** Well below what `mayBeCut` allows, so that a cut body always lacks a piece large enough to be missed. */
const BODY_PART = 30_000;
const SUBTASK_BODY_PART = 2_000;
const NAME_OR_URL_PART = 4_000;
// For the names of the fields that a page adds.
const ENVELOPE = 200;

export function formatFamily(reminder: Reminder, subtasks: Reminder[], timeZone: string): Family {
  const format = (one: Reminder): Reply => formatReminder(one, timeZone);
  return { shown: format(reminder), subtasks: subtasks.map(format) };
}

/** As much as fits a reply. `offset` counts the characters of the body, and after them the subtasks. */
export function formatFamilyPage(
  { shown, subtasks }: Family,
  offset: number,
  warnings: readonly string[],
): Reply {
  const whole = { ...shown, ...withoutEmpty({ subtasks, warnings }) };
  if (offset === 0 && sizeOf(whole) < LIMITS.replyChars) return whole;
  const body = bodyOf(shown);
  const end = body.length + subtasks.length;
  if (offset > end) {
    throw new ToolError("invalid_argument", `offset is past the end, which is ${end}. Start again at 0.`);
  }

  const head = { ...shown, ...shortened(shown, ["name", "url"], NAME_OR_URL_PART), body: undefined };
  const advice = "This is only a part. For the rest, pass nextOffset to reminders_get as offset. " +
    "Read a truncated subtask by its own id.";
  let room = LIMITS.replyChars - ENVELOPE - sizeOf([head, warnings, advice]);
  const rest = body.slice(offset);
  const part = sizeOf(rest) <= room ? rest : cutToFit(rest, Math.min(room, BODY_PART));
  room -= sizeOf(part);
  const listed: Reply[] = [];
  // EventKit's order can differ from call to call.
  const waiting = part === rest ? subtasks.toSorted(byName).slice(Math.max(0, offset - body.length)) : [];
  for (const subtask of waiting) {
    const isFirst = part === "" && listed.length === 0;
    const mustCut = mayBeCut(subtask) || (isFirst && sizeOf(subtask) >= room);
    const entry = mustCut
      ? { ...subtask, ...shortened(subtask, ["name", "url", "body"], SUBTASK_BODY_PART), truncated: true }
      : subtask;
    room -= sizeOf(entry) + 1;
    if (room < 0 && !isFirst) break;
    listed.push(entry);
  }

  const next = offset + part.length + listed.length;
  const truncated = next < end || listed.some((entry) => entry.truncated);
  return {
    ...head,
    ...withoutEmpty({ body: part, subtasks: listed, truncated, nextOffset: next < end && next }),
    ...withoutEmpty({ warnings: truncated ? [...warnings, advice] : warnings }),
  };
}

function shortened(shown: Reply, fields: string[], room: number): Reply {
  return Object.fromEntries(fields.flatMap((field) => {
    const text = shown[field];
    return typeof text === "string" ? [[field, cutToFit(text, room)]] : [];
  }));
}

function byName(a: Reply, b: Reply): number {
  return compareNames(String(a.name), String(b.name)) || (String(a.id) < String(b.id) ? -1 : 1);
}

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

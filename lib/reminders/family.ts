import { ToolError } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import { compareNames } from "../common/names.ts";
import { cutToFit, type Reply, withoutEmpty } from "../common/replies.ts";
import type { Found } from "./library.ts";
import { showReminder } from "./show.ts";

/** Whatever is smaller is never cut: the rest of a reply is enough for warnings and brackets. */
const ALWAYS_WHOLE = LIMITS.replyChars - 4_000;
/** Well below that, so that a cut body always lacks a piece large enough to be missed. */
const BODY_PART = 30_000;
const SUBTASK_BODY_PART = 2_000;
const NAME_OR_URL_PART = 4_000;
// For the names of the fields that a page adds.
const ENVELOPE = 200;

/** A reminder and its subtasks, as a reply would show them if it had no limit. */
export interface Family {
  shown: Reply;
  subtasks: Reply[];
}

export function familyOf({ reminder, reading }: Found, timeZone: string): Family {
  return {
    shown: showReminder(reminder, timeZone),
    subtasks: reading.subtasksOf([reminder]).map((subtask) => showReminder(subtask, timeZone)),
  };
}

/** Whether some reply may have had to cut this reminder or template. */
export function mayBeCut(shown: Reply): boolean {
  return sizeOf(shown) > ALWAYS_WHOLE;
}

export function bodyOf({ body }: Reply): string {
  return typeof body === "string" ? body : "";
}

/** As much as fits a reply. `offset` counts the characters of the body, and after them the subtasks. */
export function familyPage({ shown, subtasks }: Family, offset: number, warnings: string[]): Reply {
  const whole = { ...shown, ...withoutEmpty({ subtasks, warnings }) };
  if (offset === 0 && sizeOf(whole) < LIMITS.replyChars) return whole;
  const body = bodyOf(shown);
  const end = body.length + subtasks.length;
  if (offset > end) {
    throw new ToolError("invalid_argument", `offset is past the end, which is ${end}. Start again at 0.`);
  }

  const head = { ...shown, ...shortened(shown, ["name", "url"], NAME_OR_URL_PART), body: undefined };
  const advice = "This is a part. Read on with nextOffset; read a truncated subtask by its own id.";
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

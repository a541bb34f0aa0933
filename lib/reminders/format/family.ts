import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { cutToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import type { Reminder } from "../model.ts";
import { formatReminder } from "./reminder.ts";

/** Whatever is smaller fits a page of its own. */
const WHOLE_SUBTASK = LIMITS.replyChars - 4_000;
const SUBTASK_BODY_PART = 2_000;
const NAME_OR_URL_PART = 4_000;
// For the names of the fields that a page adds.
const ENVELOPE = 200;

/**
 * A reminder and its subtasks, as far as they fit a reply. `offset` counts the characters of the body, and after them
 * the subtasks. `advice` is the warning for a page that is cut.
 */
export function formatFamily(
  family: Reminder[],
  timeZone: string,
  { offset = 0, warnings, advice, link }: {
    offset?: number;
    link?: string;
    warnings: readonly string[];
    advice: string;
  },
): Reply & { subtasks?: Reply[] } {
  const [own, ...subtasks] = family.map((one) => formatReminder(one, timeZone));
  const shown: Reply = { ...own, ...withoutEmpty({ link }) };
  const whole = { ...shown, ...withoutEmpty({ subtasks, warnings }) };
  if (offset === 0 && sizeOf(whole) < LIMITS.replyChars - ENVELOPE) return whole;
  const body = family[0]?.notes ?? "";
  const end = body.length + subtasks.length;
  if (offset > end) {
    throw new ToolError("invalid_argument", `offset is past the end, which is ${end}. Start again at 0.`);
  }

  const head = { ...shown, ...shortened(shown, ["name", "url"], NAME_OR_URL_PART), body: undefined };
  let room = LIMITS.replyChars - ENVELOPE - sizeOf([head, warnings, advice]);
  const rest = body.slice(offset);
  const part = sizeOf(rest) <= room ? rest : cutToFit(rest, room);
  room -= sizeOf(part);
  const listed: Reply[] = [];
  const waiting = part === rest ? subtasks.slice(Math.max(0, offset - body.length)) : [];
  for (const subtask of waiting) {
    const isFirst = part === "" && listed.length === 0;
    const mustCut = sizeOf(subtask) > WHOLE_SUBTASK || (isFirst && sizeOf(subtask) >= room);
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

function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

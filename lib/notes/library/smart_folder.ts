import * as z from "zod";
import { ToolError } from "../../common/errors.ts";
import { fold } from "../../common/fold.ts";
import { LIMITS } from "../../common/limits.ts";
import { cut } from "../../common/replies.ts";
import { asEpochMs } from "../../system/core_data.ts";
import type { Folder, Note } from "../model.ts";
import type { NoteFlags } from "../source.ts";
import type { Library } from "./library.ts";

type Test = (note: Note) => boolean;

const query = z.object({ entity: z.literal("note").optional(), type: z.unknown() });
const dateRange = z.object({ fromDate: z.number().nullish(), toDate: z.number().nullish() });
const relativeRange = z.object({
  type: z.int(),
  customAmount: z.int().min(0).optional(),
  customUnit: z.int().optional(),
});
const CUSTOM_UNITS = ["hours", "days", "weeks", "months", "years"];
const FIXED_SPANS = new Map([[2, { days: 7 }], [3, { days: 30 }], [4, { months: 3 }], [5, { months: 12 }]]);
const [TODAY, YESTERDAY, CUSTOM] = [0, 1, 6];
const CONTENT_RULES = ["tagged", "mention", "attachment", "tag", "mentionParticipant", "attachmentSection"];

/** A smart folder's rules as a test of the notes of its account. One unknown rule makes it all `unsupported`. */
export function compileSmartFolder(
  folder: Folder,
  library: Library,
  now: Temporal.ZonedDateTime,
): { selects: Test; readsContent: boolean } {
  let readsContent = false;
  let lastRule = "its rules are unreadable";

  function unknown(rule: string): never {
    throw new ToolError(
      "unsupported",
      `The smart folder "${folder.name}" has a rule that cannot be evaluated (${cut(rule, 50)}). ` +
        "Look at it in Notes, or describe its notes to notes_query_where.",
    );
  }

  function compile(rule: unknown, depth: number): Test {
    const entries = Object.entries(z.record(z.string(), z.unknown()).parse(rule));
    if (entries.length === 0 || depth > LIMITS.nesting) unknown(lastRule);
    return allOf(entries.map(([name, value]) => condition(name, value, depth + 1)));
  }

  function condition(name: string, value: unknown, depth: number): Test {
    lastRule = name;
    readsContent ||= CONTENT_RULES.includes(name);
    const rules = (): Test[] => z.array(z.unknown()).parse(value).map((rule) => compile(rule, depth));
    const flagsOf = (note: Note): NoteFlags => library.flagsOf(note) ?? unknown(name);
    const withValue = <Value>(
      schema: z.ZodType<Value>,
      test: (note: Note, wanted: Value) => boolean,
    ): Test => {
      const wanted = schema.parse(value);
      return (note) => test(note, wanted);
    };
    const flag = (test: Test): Test => withValue(z.boolean(), (note, wanted) => test(note) === wanted);
    switch (name) {
      case "and":
        return allOf(rules());
      case "or":
        return not(allOf(rules().map(not)));
      case "not":
        return not(compile(value, depth));
      case "creationDateRange":
      case "modificationDateRange":
        return dateWithin(name, storedRange(value));
      case "creationDateRelativeRange":
      case "modificationDateRelativeRange":
        return dateWithin(name, rangeBefore(now, value));
      case "folder":
        return withValue(
          z.string(),
          (note, id) => library.folderOf(note).identifier?.toLowerCase() === id.toLowerCase(),
        );
      case "tag":
        return withValue(
          z.string().transform(fold),
          (note, tag) => library.digestOf(note).tags.some(({ token }) => fold(token) === tag),
        );
      case "mentionParticipant":
        return withValue(z.string(), (note, id) => library.digestOf(note).mentions.includes(id));
      case "sharedParticipant":
        return withValue(
          z.string(),
          (note, id) => (flagsOf(note).participants ?? unknown(name)).includes(id),
        );
      case "attachmentSection":
        return withValue(z.int(), (note, section) => library.digestOf(note).sections.includes(section));
      case "deleted":
        return flag((note) => library.folderOf(note).isTrash);
      case "pinned":
        return flag((note) => note.pinned);
      case "shared":
        return flag((note) => library.isShared(note));
      case "passwordProtected":
        return flag((note) => note.locked);
      case "systemPaper":
        return flag((note) => flagsOf(note).quickNote);
      case "tagged":
        return flag((note) => library.digestOf(note).tags.length > 0);
      case "mention":
        return flag((note) => library.digestOf(note).mentions.length > 0);
      case "attachment":
        return flag((note) => library.digestOf(note).sections.length > 0);
      case "checklist":
        return flag((note) => flagsOf(note).checklist);
      case "checklistInProgress":
        return flag((note) => flagsOf(note).checklistInProgress);
      case "checklistCompleted":
        return flag((note) => flagsOf(note).checklist && !flagsOf(note).checklistInProgress);
      default:
        return unknown(name);
    }
  }

  try {
    const test = compile(query.parse(JSON.parse(folder.smartQuery ?? "")).type, 0);
    return {
      selects: (note) => library.folderOf(note).account.key === folder.account.key && test(note),
      readsContent,
    };
  } catch {
    return unknown(lastRule);
  }
}

function allOf(tests: Test[]): Test {
  return (note) => tests.every((test) => test(note));
}

function not(test: Test): Test {
  return (note) => !test(note);
}

function dateWithin(rule: string, [from, to]: [number, number]): Test {
  return (note) => {
    const date = rule.startsWith("creation") ? note.createdAt : note.modifiedAt;
    return date !== undefined && date >= from && date <= to;
  };
}

function storedRange(value: unknown): [number, number] {
  const { fromDate, toDate } = dateRange.parse(value);
  const [from, to] = [asEpochMs(fromDate), asEpochMs(toDate)];
  if (from === undefined && to === undefined) throw new RangeError();
  return [from ?? -Infinity, to ?? Infinity];
}

function rangeBefore(now: Temporal.ZonedDateTime, value: unknown): [number, number] {
  const { type, customAmount, customUnit = -1 } = relativeRange.parse(value);
  const today = now.startOfDay().epochMilliseconds;
  if (type === TODAY) return [today, Infinity];
  if (type === YESTERDAY) return [now.subtract({ days: 1 }).startOfDay().epochMilliseconds, today - 1];
  const unit = CUSTOM_UNITS[customUnit];
  const span = type === CUSTOM && unit ? { [unit]: customAmount } : FIXED_SPANS.get(type);
  if (!span) throw new RangeError();
  return [now.subtract(span).epochMilliseconds, Infinity];
}

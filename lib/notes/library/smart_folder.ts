import { z } from "zod";
import { ToolError } from "../../common/errors.ts";
import { fold } from "../../common/fold.ts";
import { LIMITS } from "../../common/limits.ts";
import { cut } from "../../common/replies.ts";
import { asEpochMs } from "../../system/core_data.ts";
import type { Library } from "./library.ts";
import type { Folder, Note } from "../model.ts";
import type { NoteFlags, Words } from "../source.ts";

/** `words` is called only by a rule that needs the note's content. */
type Test = (note: Note, words: () => Words) => boolean;

export interface SmartRule {
  selects: Test;
  readsContent: boolean;
}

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

/** A smart folder's rules as a test. One rule that is not understood makes the whole folder unsupported. */
export function compileSmartFolder(folder: Folder, library: Library, now: Temporal.ZonedDateTime): SmartRule {
  const compiler = new RuleCompiler(folder, library, now);
  try {
    const selects = compiler.compile(query.parse(JSON.parse(folder.smartQuery ?? "")).type, 0);
    return { selects, readsContent: compiler.readsContent };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    return compiler.unknown(compiler.lastRule);
  }
}

class RuleCompiler {
  readsContent = false;
  lastRule = "its rules are unreadable";

  constructor(
    private readonly folder: Folder,
    private readonly library: Library,
    private readonly now: Temporal.ZonedDateTime,
  ) {}

  unknown(rule: string): never {
    throw new ToolError(
      "unsupported",
      `The smart folder "${this.folder.name}" has a rule that cannot be evaluated (${cut(rule, 50)}). ` +
        "Look at it in Notes, or describe its notes to notes_query_where.",
    );
  }

  compile(rule: unknown, depth: number): Test {
    const entries = Object.entries(z.record(z.string(), z.unknown()).parse(rule));
    if (entries.length === 0 || depth > LIMITS.nesting) throw new RangeError();
    return allOf(entries.map(([name, value]) => this.#condition(name, value, depth + 1)));
  }

  #condition(name: string, value: unknown, depth: number): Test {
    this.lastRule = name;
    this.readsContent ||= CONTENT_RULES.includes(name);
    const rules = (): Test[] => z.array(z.unknown()).parse(value).map((rule) => this.compile(rule, depth));
    switch (name) {
      case "and":
        return allOf(rules());
      case "or": {
        const tests = rules();
        return (note, words) => tests.some((test) => test(note, words));
      }
      case "not": {
        const test = this.compile(value, depth);
        return (note, words) => !test(note, words);
      }
      case "attachmentSection": {
        const section = z.int().parse(value);
        return (_, words) => words().sections.includes(section);
      }
      case "creationDateRange":
      case "modificationDateRange":
        return dateWithin(name, storedRange(value));
      case "creationDateRelativeRange":
      case "modificationDateRelativeRange":
        return dateWithin(name, rangeBefore(this.now, value));
    }
    if (typeof value === "string") return this.#identifierTest(name, value);
    const [test, wanted] = [this.#flagTest(name), z.boolean().parse(value)];
    return (note, words) => test(note, words) === wanted;
  }

  #identifierTest(name: string, value: string): Test {
    const { library } = this;
    const folded = fold(value);
    if (name === "tag") return (_, words) => words().tags.some(({ token }) => fold(token) === folded);
    if (name === "mentionParticipant") return (_, words) => words().mentions.includes(value);
    if (name === "folder") {
      return (note) => library.folderOf(note).identifier?.toLowerCase() === value.toLowerCase();
    }
    if (name !== "sharedParticipant") throw new RangeError();
    return (note) => (this.#flagsOf(note).participants ?? this.unknown(name)).includes(value);
  }

  #flagsOf(note: Note): NoteFlags {
    return this.library.flagsOf(note) ?? this.unknown(this.lastRule);
  }

  #flagTest(name: string): Test {
    const { library } = this;
    const test = new Map<string, Test>([
      ["deleted", (note) => library.folderOf(note).isTrash],
      ["pinned", (note) => note.pinned],
      ["shared", (note) => library.isShared(note)],
      ["passwordProtected", (note) => note.locked],
      ["systemPaper", (note) => this.#flagsOf(note).quickNote],
      ["tagged", (_, words) => words().tags.length > 0],
      ["mention", (_, words) => words().mentions.length > 0],
      ["attachment", (_, words) => words().sections.length > 0],
      ["checklist", (note) => this.#flagsOf(note).checklist],
      ["checklistInProgress", (note) => this.#flagsOf(note).checklistInProgress],
      [
        "checklistCompleted",
        (note) => this.#flagsOf(note).checklist && !this.#flagsOf(note).checklistInProgress,
      ],
    ]).get(name);
    if (!test) throw new RangeError();
    return test;
  }
}

function allOf(tests: Test[]): Test {
  return (note, words) => tests.every((test) => test(note, words));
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

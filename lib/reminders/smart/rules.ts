// Which reminders a smart list shows. The forms of its rules are those that viticci/remctl documents.
// Every schema is strict, so that a rule with any unknown part selects nothing rather than too much or too little.
import * as z from "zod";
import { ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { dueStarts, idKey, type Reminder } from "../model.ts";
import type { SmartList } from "../store/smart_lists.ts";

type Test = (reminder: Reminder) => boolean;
type Day = Temporal.PlainDate;

export interface SmartFilter {
  /** The extras that `test` reads. */
  needs: ("flagged" | "tags")[];
  test: Test;
}

/** The app shows 1 to 4 as high, and 6 to 9 as low. */
const PRIORITIES = { high: [1, 2, 3, 4], medium: [5], low: [6, 7, 8, 9] };

const chosen = z.literal("");
const operation = z.enum(["and", "or"]).optional();
const names = z.array(z.string()).default([]);
const choice = z.strictObject({ operation, include: names, exclude: names })
  .refine(({ include, exclude }) => include.length + exclude.length > 0);
const day = z.string().transform((text) => text.replace(/^(\d\d)-(\d\d)-(\d{4})$/, "$3-$2-$1"))
  .pipe(z.iso.date()).transform((text) => Temporal.PlainDate.from(text));

const tagRule = z.union([
  z.strictObject({ any: chosen }),
  z.strictObject({ untagged: chosen }),
  z.strictObject({ hashtags: choice.refine((tags) => tags.operation !== undefined) }),
]);

const dateRule = z.union([
  z.strictObject({ any: chosen }),
  z.strictObject({ noDate: chosen }),
  /** True includes what is overdue. */
  z.strictObject({ today: z.boolean() }),
  z.strictObject({ onDate: day }),
  z.strictObject({ beforeDate: day }),
  z.strictObject({ afterDate: day }),
  z.strictObject({ dateRange: z.tuple([day, day]) }),
  z.strictObject({
    relativeRange: z.strictObject({
      direction: z.enum(["inNext", "inPast"]),
      magnitude: z.string().regex(/^[1-9]\d{0,3}$/).transform(Number),
      units: z.enum(["day", "week", "month", "year"]),
      includePastDue: z.boolean().optional(),
    }).refine(({ direction, includePastDue }) => direction === "inNext" || !includePastDue),
  }),
]);

// Left out, because nothing tells what they select: the hours of "morning" and its like, a range of hours or
// minutes, how near a `location` must be, and the car, which EventKit does not show.
const rulesSchema = z.strictObject({
  operation,
  flagged: z.literal(true).optional(),
  priorities: z.array(z.enum(["high", "medium", "low"])).min(1).optional(),
  hashtags: tagRule.optional(),
  date: dateRule.optional(),
  time: z.strictObject({ noTime: chosen }).optional(),
  lists: choice.refine(({ operation, include }) => operation !== "and" || include.length < 2).optional(),
});

/** One whose rules name a hidden list is hidden too, since its name may tell of that list. */
export function visibleSmartLists(
  all: SmartList[],
  hidden: { hasId(listId: string): boolean; wouldHide(list: { name: string }): boolean },
): SmartList[] {
  return all.filter(({ id, name, listKeys }) =>
    !listKeys.some((key) => hidden.hasId(key)) && ![name, id].some((name) => hidden.wouldHide({ name }))
  );
}

export function smartFilter({ name, rules }: SmartList, now: Temporal.ZonedDateTime): SmartFilter {
  const { data } = rulesSchema.safeParse(rules);
  if (!data) {
    throw new ToolError(
      "unsupported",
      `The smart list "${name}" has a rule that this server does not understand, such as a place or a time of ` +
        "day, so it cannot tell which reminders are in it. Open it in Reminders, or use reminders_query_where.",
    );
  }
  const { operation, flagged, priorities, hashtags, date, time, lists } = data;
  const wanted = priorities?.flatMap((priority) => PRIORITIES[priority]);
  const given: (Test | undefined)[] = [
    flagged && (({ extras }) => extras.flagged === true),
    wanted && (({ priority }) => wanted.includes(priority)),
    hashtags && tagTest(hashtags),
    date && dateTest(date, now),
    time && (({ due }) => typeof due !== "number"),
    lists && listTest(lists),
  ];
  const tests = given.filter((test) => test !== undefined);
  return {
    needs: [...flagged ? ["flagged" as const] : [], ...hashtags ? ["tags" as const] : []],
    test: operation === "or" && tests.length > 0
      ? (one) => tests.some((test) => test(one))
      : (one) => tests.every((test) => test(one)),
  };
}

function tagTest(rule: z.output<typeof tagRule>): Test {
  if (!("hashtags" in rule)) return ({ extras }) => Boolean(extras.tags?.length) === ("any" in rule);
  const [include, exclude] = [rule.hashtags.include.map(nameKey), rule.hashtags.exclude.map(nameKey)];
  const keys = new Map<string, string>();
  return ({ extras: { tags = [] } }) => {
    const has = (key: string): boolean => tags.some((tag) => keys.getOrInsertComputed(tag, nameKey) === key);
    const needsAll = rule.hashtags.operation === "and" || include.length === 0;
    return !exclude.some(has) && (needsAll ? include.every(has) : include.some(has));
  };
}

function listTest(rule: z.output<typeof choice>): Test {
  const [include, exclude] = [rule.include.map(idKey), rule.exclude.map(idKey)];
  return ({ listId }) => {
    const key = listId.toUpperCase();
    return !exclude.includes(key) && (include.length === 0 || include.includes(key));
  };
}

function dateTest(rule: z.output<typeof dateRule>, now: Temporal.ZonedDateTime): Test {
  if ("noDate" in rule) return ({ due }) => due === undefined;
  const startOf = dueStarts(now.timeZoneId);
  const [first, last] = daysOf(rule, now.toPlainDate());
  const start = first ? startOf(first.toString()) : -Infinity;
  const end = last ? startOf(last.add({ days: 1 }).toString()) : Infinity;
  return ({ due }) => due !== undefined && startOf(due) >= start && startOf(due) < end;
}

/** The first and the last day, where there is one. */
function daysOf(rule: z.output<typeof dateRule>, today: Day): [Day?, Day?] {
  if ("today" in rule) return [rule.today ? undefined : today, today];
  if ("onDate" in rule) return [rule.onDate, rule.onDate];
  if ("beforeDate" in rule) return [undefined, rule.beforeDate.subtract({ days: 1 })];
  if ("afterDate" in rule) return [rule.afterDate.add({ days: 1 })];
  if ("dateRange" in rule) return rule.dateRange;
  if (!("relativeRange" in rule)) return [];
  const { direction, magnitude, units, includePastDue } = rule.relativeRange;
  const span = { [`${units}s`]: magnitude };
  if (direction === "inPast") return [today.subtract(span), today];
  return [includePastDue ? undefined : today, today.add(span)];
}

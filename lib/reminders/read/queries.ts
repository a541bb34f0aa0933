import { compareNames } from "../../common/names.ts";
import { Listing, type Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { formatFamily } from "../format/family.ts";
import { formatFilterDates, formatList, formatReminder, withWarnings } from "../format/reminder.ts";
import { fetchList, findFamily } from "../library/lookup.ts";
import { type Order, sorted } from "../library/order.ts";
import { type FilterDates, select } from "../library/selection.ts";
import { dueStarts, type Filter, type Query, type Reminder } from "../model.ts";

const BUILT_IN_VIEWS = {
  // With the overdue ones, which are only counted.
  today: { completed: false, due_before: "tomorrow" },
  planned: { completed: false, due_after: "today" },
  overdue: { completed: false, due_before: "today" },
  urgent: { completed: false, priority_at_most: 4 },
  flagged: { completed: false, flagged: true },
  completed: { completed: true },
} satisfies Record<string, Filter>;

export async function listLists({ source }: ReadContext): Promise<Listing> {
  const { lists, problem } = await source.listsWithExtras();
  lists.sort((a, b) => compareNames(a.account, b.account) || compareNames(a.name, b.name));
  const warnings = problem && [`Not shown: groups, sections, sharing. ${problem.message}`];
  return Listing.of(lists, formatList, { warnings });
}

export async function getReminder(
  { call, source, shown }: ReadContext,
  { identifier, offset }: { identifier: string; offset?: number },
): Promise<Reply> {
  const { reminder, library } = await findFamily(source, identifier, "open");
  const subtasks = library.subtasksOf([reminder]);
  const advice = "This is only a part. For the rest, pass nextOffset to reminders_get as offset. " +
    "Read a truncated subtask by its own id.";
  const page = formatFamily([reminder, ...subtasks], call.now.timeZoneId, {
    offset,
    warnings: library.warnings(),
    advice,
  });
  shown.addFrom([page], [reminder], offset);
  shown.addFrom(page.subtasks ?? [], subtasks);
  return page;
}

export async function listReminders(
  context: ReadContext,
  { list, include_completed, sort }: { list?: string; include_completed?: boolean; sort: Order },
): Promise<Listing> {
  const library = await fetchList(context.source, list, !include_completed);
  context.warn(...library.warnings());
  return listingOf(context, sorted(library.reminders, sort, context.call.now.timeZoneId));
}

export async function showBuiltInView(
  context: ReadContext,
  { view, list }: { view: keyof typeof BUILT_IN_VIEWS; list?: string },
): Promise<Listing> {
  const { matches, warnings } = await select(context.source, { ...BUILT_IN_VIEWS[view], list });
  context.warn(...warnings);
  const { now } = context.call;
  const all = sorted(matches, view === "completed" ? "completed_desc" : "due_asc", now.timeZoneId);
  if (view !== "today") return listingOf(context, all);
  const startOf = dueStarts(now.timeZoneId);
  const midnight = now.startOfDay().epochMilliseconds;
  const today = all.filter(({ due = 0 }) => startOf(due) >= midnight);
  return listingOf(context, today, { overdue: all.length - today.length });
}

export async function queryWhere(
  context: ReadContext,
  { count_only, sort = "due_asc", ...filter }: Query & { count_only?: boolean; sort?: Order },
): Promise<Listing | Reply> {
  const { matches, dates, unchecked, warnings } = await select(context.source, filter);
  context.warn(...count_only ? unchecked : warnings);
  if (count_only) {
    return withWarnings({ count: matches.length, ...formatFilterDates(dates) }, context.warnings);
  }
  return listingOf(context, sorted(matches, sort, context.call.now.timeZoneId), { dates });
}

export function listingOf(
  { call, warnings, shown }: ReadContext,
  reminders: Reminder[],
  { dates = {}, overdue, similar = [] }: { dates?: FilterDates; overdue?: number; similar?: Reminder[] } = {},
): Listing {
  const format = (reminder: Reminder): Reply => formatReminder(reminder, call.now.timeZoneId);
  const fields = { ...formatFilterDates(dates), overdue, warnings };
  return Listing.of(reminders, format, fields, (sent) => shown.addFrom(sent, [...reminders, ...similar]))
    .withSimilar(similar.map(format));
}

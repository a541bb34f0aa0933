import { ToolError } from "../../common/errors.ts";
import { compareNames } from "../../common/names.ts";
import { Illustrated, Listing, type Reply, withoutEmpty } from "../../common/replies.ts";
import { loadPicture } from "../../system/pictures.ts";
import type { ReadContext } from "../context.ts";
import { formatFamily } from "../format/family.ts";
import { formatFilterDates, formatList, formatReminder, withWarnings } from "../format/reminder.ts";
import { findFamily } from "../library/lookup.ts";
import { inManualOrder, type Order, sorted } from "../library/order.ts";
import { type FilterDates, select, type Selection } from "../library/selection.ts";
import { dueStarts, type Filter, type Reminder } from "../model.ts";

type Sort = Order | "manual";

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
  const { smartLists } = await source.smartLists();
  const smart = smartLists.toSorted((a, b) => compareNames(a.name, b.name))
    .map(({ id, name, group }) => withoutEmpty({ id, name, group, isSmart: true }));
  const warnings = problem && [`Not shown: groups, sections, sharing, smart lists. ${problem.message}`];
  return Listing.of([...lists.map(formatList), ...smart], (list) => list, { warnings });
}

export async function getReminder(
  { call, source, shown }: ReadContext,
  { identifier, offset, picture: pictureId }: { identifier: string; offset?: number; picture?: string },
): Promise<Reply | Illustrated> {
  const { reminder, library } = await findFamily(source, identifier, "open");
  const picture = pictureId === undefined
    ? undefined
    : await loadPicture(await source.pictureFile(reminder, pictureId), call.expired);
  if (picture && "whyNot" in picture) {
    throw new ToolError(
      "unsupported",
      `That picture cannot be shown: ${picture.whyNot}. Open it in Reminders.`,
    );
  }
  const subtasks = library.subtasksOf([reminder]);
  const advice = "This is only a part. For the rest, pass nextOffset to reminders_get as offset. " +
    "Read a truncated subtask by its own id.";
  const page = formatFamily([reminder, ...subtasks], call.now.timeZoneId, {
    offset,
    warnings: library.warnings(),
    advice,
    link: `x-apple-reminderkit://REMCDReminder/${reminder.id}`,
  });
  shown.addFrom([page], [reminder], offset);
  shown.addFrom(page.subtasks ?? [], subtasks);
  return picture ? new Illustrated(page, picture) : page;
}

export async function listReminders(
  context: ReadContext,
  { list, include_completed, sort }: { list?: string; include_completed?: boolean; sort: Sort },
): Promise<Listing> {
  const selection = await select(context.source, { list, completed: include_completed ? undefined : false });
  context.warn(...selection.warnings);
  return listingOf(context, await inOrder(context, selection, sort));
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
  { count_only, sort = "due_asc", ...filter }: Filter & { count_only?: boolean; sort?: Sort },
): Promise<Listing | Reply> {
  const selection = await select(context.source, filter);
  const { matches, dates, unchecked, warnings } = selection;
  context.warn(...count_only ? unchecked : warnings);
  if (count_only) {
    return withWarnings({ count: matches.length, ...formatFilterDates(dates) }, context.warnings);
  }
  return listingOf(context, await inOrder(context, selection, sort), { dates });
}

async function inOrder(
  { call, source, warn }: ReadContext,
  { library, matches }: Selection,
  sort: Sort,
): Promise<Reminder[]> {
  if (sort !== "manual") return sorted(matches, sort, call.now.timeZoneId);
  const { reminders, warnings } = await inManualOrder(source, library, matches);
  warn(...warnings);
  return reminders;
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

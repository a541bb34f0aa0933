import { readDue } from "../../common/dates/due.ts";
import { invalid, ToolError } from "../../common/errors.ts";
import type { ReadContext, WriteContext } from "../context.ts";
import { compileFilter } from "../library/selection.ts";
import { type Fields, type Filter, isNone, type NewFields } from "../model.ts";
import { withOrigin } from "../saved/entries.ts";
import { fieldsOf, templateOf } from "../saved/templates.ts";
import { viewOf } from "../saved/views.ts";
import type { Written } from "../written.ts";
import { createReminder } from "./create.ts";
import { parseUrl } from "./link.ts";
import { planFields } from "./plan.ts";
import { parseRecurrence } from "./recurrence.ts";

export async function saveTemplate(
  { call, source, templates, warn }: ReadContext,
  { template_name, force, ...fields }: NewFields & { template_name: string; force?: boolean },
): Promise<Written> {
  const due_date = isNone(fields.due_date) ? undefined : fields.due_date;
  const dateWarnings = due_date === undefined ? [] : readDue(due_date, call.now, "due_date").warnings;
  const url = parseUrl(fields.url ?? "", "url") || undefined;
  const repeats = fields.recurrence && parseRecurrence(fields.recurrence, call.now, dateWarnings);
  const parent = isNone(fields.parent) ? undefined : fields.parent;
  if (parent && fields.subtasks?.length) {
    throw invalid("parent and subtasks exclude each other: Reminders has only one level.");
  }
  // A bad tag is refused now, rather than at each use.
  planFields({ tags: fields.tags }, {}, call.now);
  const template = templateOf({ ...fields, parent, due_date, url, recurrence: repeats && fields.recurrence });
  const { entry, warnings } = await templates.save(source, template_name, template, force);
  warn(...warnings, ...dateWarnings);
  return { kind: "entry", entry };
}

export async function deleteTemplate(
  context: ReadContext,
  args: { template_name: string },
): Promise<Written> {
  const entry = await context.templates.delete(context.source, args.template_name);
  return { kind: "entry", entry };
}

export async function createFromTemplate(
  context: WriteContext,
  { template_name, ...overrides }: Fields & { template_name: string },
): Promise<Written> {
  const { value, origin, warnings } = await context.templates.get(context.source, template_name);
  context.warn(...warnings);
  const withoutDue = isNone(overrides.due_date) && { recurrence: undefined, early_reminders: undefined };
  // A parent that is given decides the list.
  const hasParent = overrides.parent !== undefined && !isNone(overrides.parent);
  const fields = { ...fieldsOf(value), ...withoutDue, ...hasParent && { list: undefined }, ...overrides };
  try {
    // The template's own fields are tried first, so that a fault in an override is not put down to it.
    const own = Object.entries(fields).filter(([name]) => !Object.hasOwn(overrides, name));
    planFields(
      { ...Object.fromEntries(own), ...overrides.due_date && { due_date: "today" } },
      {},
      context.call.now,
    );
  } catch (error) {
    throw withOrigin(origin, error);
  }
  const isPlacedByIt = overrides.list === undefined && !hasParent &&
    (fields.list ?? fields.parent) !== undefined;
  return createReminder(context, fields).catch((error) => {
    throw isPlacedByIt && error instanceof ToolError && error.code !== "invalid_argument"
      ? withOrigin(origin, error)
      : error;
  });
}

export async function saveView(
  { call, source, views, warn }: ReadContext,
  { view_name, ...filter }: Filter & { view_name: string },
): Promise<Written> {
  compileFilter(filter, call.now);
  const { entry, warnings } = await views.save(source, view_name, viewOf(filter));
  warn(...warnings);
  return { kind: "entry", entry };
}

export async function deleteView(
  { source, views }: ReadContext,
  args: { view_name: string },
): Promise<Written> {
  return { kind: "entry", entry: await views.delete(source, args.view_name) };
}

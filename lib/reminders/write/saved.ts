import { readDue } from "../../common/dates/due.ts";
import { messageOf, type ToolError } from "../../common/errors.ts";
import type { ReadContext, WriteContext } from "../context.ts";
import { mayBeCut } from "../library/long_bodies.ts";
import { compileFilter } from "../library/selection.ts";
import { type Fields, type Filter, isNone, type NewFields } from "../model.ts";
import { blaming, type Entry } from "../saved/shelf.ts";
import { fieldsOf, templateOf } from "../saved/templates.ts";
import { viewOf } from "../saved/views.ts";
import type { Written } from "../written.ts";
import { createReminder } from "./create.ts";
import { parseUrl } from "./link.ts";
import { planFields } from "./plan.ts";
import { parseRecurrence } from "./recurrence.ts";

export async function saveTemplate(
  { call, templates, longBodies, warn }: ReadContext,
  { template_name, ...fields }: NewFields & { template_name: string },
): Promise<Written> {
  const due_date = isNone(fields.due_date) ? undefined : fields.due_date;
  const dateWarnings = due_date === undefined ? [] : readDue(due_date, call.now, "due_date").warnings;
  const url = parseUrl(fields.url ?? "", "url") || undefined;
  const repeats = fields.recurrence && parseRecurrence(fields.recurrence, call.now, dateWarnings);
  const template = templateOf({ ...fields, due_date, url, recurrence: repeats && fields.recurrence });
  const wayOut = `Edit the body in ${templates.path}, or delete the template first.`;
  let unread: Entry | undefined;
  const { entry, warnings } = await templates.save(template_name, template, call, (old) => {
    if (mayBeCut(old) && longBodies.checkReplacing(old, fields.body ?? "", wayOut)) unread = old;
  });
  warn(...warnings, ...dateWarnings);
  return { kind: "entry", entry, unread, changes: [] };
}

export async function deleteTemplate(
  context: ReadContext,
  args: { template_name: string },
): Promise<Written> {
  const entry = await context.templates.delete(args.template_name, context.call);
  return { kind: "entry", entry, unread: mayBeCut(entry) ? entry : undefined, changes: [] };
}

export async function createFromTemplate(
  context: WriteContext,
  { template_name, ...overrides }: Fields & { template_name: string },
): Promise<Written> {
  const { value, origin, warnings } = await context.templates.get(template_name);
  context.warn(...warnings);
  const withoutDue = isNone(overrides.due_date) && { recurrence: undefined, early_reminders: undefined };
  const fields = { ...fieldsOf(value), ...withoutDue, ...overrides };
  const itsOwn = Object.fromEntries(
    Object.entries(fields).filter(([name]) => !Object.hasOwn(overrides, name)),
  );
  const isItsFault = (error: ToolError): boolean =>
    error.code === "invalid_argument"
      ? problemOf(itsOwn, context.call.now) === error.message
      : overrides.list === undefined && value.listName !== undefined;
  return blaming(origin, () => createReminder(context, fields), isItsFault);
}

export async function saveView(
  { call, views, warn }: ReadContext,
  { view_name, ...filter }: Filter & { view_name: string },
): Promise<Written> {
  compileFilter(filter, call.now);
  const { entry, warnings } = await views.save(view_name, viewOf(filter), call);
  warn(...warnings);
  return { kind: "entry", entry, changes: [] };
}

export async function deleteView(
  { call, views }: ReadContext,
  args: { view_name: string },
): Promise<Written> {
  return { kind: "entry", entry: await views.delete(args.view_name, call), changes: [] };
}

function problemOf(fields: Fields, now: Temporal.ZonedDateTime): string | undefined {
  try {
    planFields(fields, {}, now);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

import { z } from "zod";
import type { Call } from "../../common/call.ts";
import { readDue } from "../../common/dates/due.ts";
import { messageOf, type ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import { parseRecurrence, planChange } from "../edit/change.ts";
import type { Editor } from "../edit/editor.ts";
import { parseUrl } from "../edit/link.ts";
import { mayBeCut } from "../family.ts";
import type { LongBodies } from "../long_bodies.ts";
import { type Fields, isNone, type NewFields, WEEKDAYS } from "../model.ts";
import { numeric, unset } from "./file.ts";
import { blaming, type Remarks, Shelf } from "./shelf.ts";

const positive = numeric(z.int().min(1).max(2 ** 31 - 1));
const choice = <const Words extends readonly string[]>(words: Words) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));

/** The original's format, with `recurrence.weekdays` added. */
const schema = z.object({
  name: z.string().regex(/\S/, "is blank"),
  body: unset(z.string()),
  listName: unset(z.string()),
  dueDateInput: unset(z.string()),
  // The original let fractions in.
  priority: unset(numeric(z.number().min(0).max(9).transform(Math.round))),
  url: unset(z.string()),
  flagged: unset(z.boolean()),
  recurrence: unset(z.object({
    frequency: choice(["daily", "weekly", "monthly", "yearly"]),
    interval: unset(positive),
    count: unset(positive),
    until: unset(z.string()),
    weekdays: unset(z.array(choice(WEEKDAYS))),
  })),
  earlyAlarmMinutes: unset(z.array(positive)),
  locationAlarm: unset(z.object({
    latitude: numeric(z.number().min(-90).max(90)),
    longitude: numeric(z.number().min(-180).max(180)),
    radius: unset(numeric(z.number().min(0))),
    proximity: unset(choice(["arrive", "leave"])),
    title: unset(z.string()),
  })),
});

/** Reminders to make again and again. Their date words are stored as typed and read at each use. */
export class Templates {
  readonly shelf: Shelf<typeof schema.shape>;

  constructor(dataDir: string, private readonly editor: Editor, private readonly longBodies: LongBodies) {
    this.shelf = new Shelf({ noun: "template", fileName: "reminder-templates.json", schema }, dataDir);
  }

  save(name: string, fields: NewFields, call: Call): Promise<Reply> {
    const dueDateInput = isNone(fields.due_date) ? undefined : fields.due_date;
    const warnings = dueDateInput === undefined ? [] : readDue(dueDateInput, call.now, "due_date").warnings;
    const template = {
      name: fields.name,
      body: fields.body,
      listName: fields.list,
      dueDateInput,
      priority: fields.priority,
      url: parseUrl(fields.url ?? "", "url") || undefined,
      flagged: fields.flagged,
      recurrence: fields.recurrence && parseRecurrence(fields.recurrence, call.now, warnings) &&
        fields.recurrence,
      earlyAlarmMinutes: fields.early_reminders,
      locationAlarm: fields.location_alarm,
    };
    return this.shelf.save(name, template, call, (old) => {
      const wayOut = `Edit the body in ${this.shelf.path}, or delete the template first.`;
      const dropsUnseen = old && this.longBodies.checkReplacing(old, fields.body ?? "", wayOut);
      return dropsUnseen ? this.#keep(old, "The replaced template", warnings) : { warnings };
    });
  }

  async delete(name: string, call: Call): Promise<Reply> {
    const old = await this.shelf.delete(name, call);
    return mayBeCut(old) ? { ...old, ...this.#keep(old, "The deleted template") } : old;
  }

  async create(name: string, overrides: Fields, call: Call): Promise<Reply> {
    const { value, origin, warnings } = await this.shelf.get(name);
    const withoutDue = isNone(overrides.due_date) && { recurrence: undefined, early_reminders: undefined };
    const fields = { ...fieldsOf(value), ...withoutDue, ...overrides };
    const isItsFault = (error: ToolError): boolean =>
      error.code === "invalid_argument"
        ? problemOf(withoutFields(fields, overrides), call) === error.message
        : overrides.list === undefined && value.listName !== undefined;
    return blaming(origin, () => this.editor.create(fields, call, warnings), isItsFault);
  }

  #keep(shown: Reply, what: string, warnings: string[] = []): Remarks {
    const { previousVersion, warning } = this.longBodies.keep({ shown, subtasks: [] }, what);
    return { previousVersion, warnings: [warning, ...warnings] };
  }
}

function withoutFields(fields: Fields, others: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !Object.hasOwn(others, name)));
}

function problemOf(fields: Fields, call: Call): string | undefined {
  try {
    planChange(fields, {}, call.now);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

export function fieldsOf(template: z.output<typeof schema>): NewFields {
  const { listName, dueDateInput, earlyAlarmMinutes, locationAlarm, ...same } = template;
  return {
    ...same,
    list: listName,
    due_date: dueDateInput,
    early_reminders: earlyAlarmMinutes,
    location_alarm: locationAlarm,
  };
}

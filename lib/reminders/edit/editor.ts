import type { Call } from "../../common/call.ts";
import { counted, messageOf, ToolError } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import type { List } from "../app/protocol.ts";
import { familyOf, familyPage } from "../family.ts";
import type { Flags } from "../flags.ts";
import { type Found, type Library, listNamed, writableList } from "../library.ts";
import type { LongBodies } from "../long_bodies.ts";
import { type Fields, inList, type NewFields, type Reminder } from "../model.ts";
import { showDue, showReminder, withWarnings } from "../show.ts";
import { planChange } from "./change.ts";
import { CopyCheck, extrasOf, movesByCopy } from "./move.ts";
import { nextTimeWarnings, reopeningWarnings } from "./series.ts";
import { readBack, type Writer } from "./writer.ts";

const MAX_BATCH_WARNINGS = 20;
const HOW_TO_REPLACE = "Read all of it with reminders_get and offset, and send it whole. " +
  'To drop the rest unread, first set body to "".';

/** The tools that make, change and delete single reminders. */
export class Editor {
  readonly #library: Library;

  constructor(
    private readonly writer: Writer,
    private readonly flags: Flags,
    private readonly longBodies: LongBodies,
  ) {
    this.#library = writer.library;
  }

  create(fields: NewFields, call: Call, remarks: string[] = []): Promise<Reply> {
    const plan = planChange(fields, {}, call.now);
    return this.writer.exclusively(call, async () => {
      const list = writableList(await this.#library.lists(call), fields.list);
      const changes = [{ ...plan.change, listId: list.id }];
      const saved = readBack((await this.writer.send({ op: "create", changes }, call)).reminders);
      const reminder = inList(saved, list, this.writer.noteCreated(saved.id));
      const warnings = [...remarks, ...plan.warnings, ...plan.surprises(saved)];
      if (fields.flagged) await this.#flag(reminder, true, call).catch(warnOfFlag(warnings));
      return withWarnings(showReminder(reminder, call.now.timeZoneId), warnings);
    });
  }

  createBatch(listName: string, items: NewFields[], call: Call): Promise<Reply> {
    const plans = items.map((item, index) => planChange(item, {}, call.now, `items[${index}].`));
    return this.writer.exclusively(call, async () => {
      const listId = writableList(await this.#library.lists(call), listName).id;
      const changes = plans.map(({ change }) => ({ ...change, listId }));
      const { reminders } = await this.writer.send({ op: "create", changes }, call);
      const ids = reminders.map(({ id }) => id);
      for (const id of ids) this.writer.noteCreated(id);
      const warnings = reminders.flatMap((saved, index) => {
        const plan = plans[index];
        return plan ? [...plan.warnings, ...plan.surprises(saved)] : [];
      });
      const distinct = [...new Set(warnings)];
      // Hundreds of warnings would push the ids out of the reply.
      const more = distinct.splice(MAX_BATCH_WARNINGS).length;
      if (more > 0) distinct.push(`Not shown: ${counted(more, "more warning")}.`);
      return withWarnings({ created: ids.length, ids }, distinct);
    });
  }

  update(identifier: string, fields: Fields, call: Call): Promise<Reply> {
    if (Object.keys(fields).length === 0) {
      throw new ToolError("invalid_argument", "There is nothing to change. Give a field, such as due_date.");
    }
    return this.writer.exclusively(call, async () => {
      const { reminder: old, reading } = await this.#library.find(identifier, "open", call);
      const { change, warnings, surprises } = planChange(fields, old, call.now);
      const before = showReminder(old, call.now.timeZoneId);
      const dropsUnseen = fields.body !== undefined &&
        this.longBodies.checkReplacing(before, fields.body, HOW_TO_REPLACE);
      const target = fields.list === undefined ? undefined : listNamed(reading.lists, fields.list);
      if (target && movesByCopy(old, target, reading.lists)) {
        const wholeList = await this.#library.read({ listId: old.listId }, call);
        const latest = wholeList.reminders.find(({ id }) => id === old.id) ?? old;
        const loss = new CopyCheck(wholeList, target).loss(latest, fields.flagged !== undefined);
        if (loss) throw loss;
      }
      // The move goes first: it is the step most likely to be refused, and then nothing has changed.
      let reminder = target && target.id !== old.listId
        ? await this.#move(old, target, fields, call, warnings)
        : old;
      if (Object.values(change).some((value) => value !== undefined)) {
        const saved = await this.writer.update({ ...change, id: reminder.id }, call).catch((error) => {
          throw reminder === old ? error : afterMove(error, reminder);
        });
        reminder = { ...saved, listName: reminder.listName, extras: reminder.extras };
        warnings.push(...surprises(saved));
      }
      if (fields.flagged !== undefined) {
        const flagging = this.#flag(reminder, fields.flagged, call);
        await (reminder === old ? flagging : flagging.catch(warnOfFlag(warnings)));
      }
      const missing = fields.flagged === undefined ? reading.warnings() : reading.warnings("flagged");
      const shown = showReminder(reminder, call.now.timeZoneId);
      if (!dropsUnseen) return withWarnings(shown, [...warnings, ...missing]);
      const what = `The replaced body, of ${old.notes?.length} characters,`;
      const { previousVersion, warning } = this.longBodies.keep({ shown: before, subtasks: [] }, what);
      return withWarnings({ ...shown, previousVersion }, [warning, ...warnings, ...missing]);
    });
  }

  complete(identifier: string, completed: boolean, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const found = await (completed
        ? this.#library.find(identifier, "open", call)
        : this.#library.findWithFamily(identifier, "completed", call));
      return setCompleted(this.writer, found, completed, call);
    });
  }

  delete(identifier: string, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const found = await this.#library.findWithFamily(identifier, "none", call);
      await this.writer.sendOne({ op: "remove", ids: [found.reminder.id] }, call);
      const family = familyOf(found, call.now.timeZoneId);
      const { length } = family.subtasks;
      const warnings = found.reading.warnings();
      if (length > 0) warnings.unshift(`${counted(length, "subtask")} went with it.`);
      const whole = familyPage(family, 0, warnings);
      if (!whole.truncated) return whole;
      const { previousVersion, warning } = this.longBodies.keep(family, "The deleted reminder");
      return { ...familyPage(family, 0, [...warnings, warning]), previousVersion };
    });
  }

  async #move(
    old: Reminder,
    target: List,
    fields: Fields,
    call: Call,
    warnings: string[],
  ): Promise<Reminder> {
    const moved = await this.writer.update({ id: old.id, listId: target.id }, call);
    if (old.extras.parentId) warnings.push("It is no longer a subtask, since its parent is in another list.");
    if (moved.id !== old.id) {
      const lost = old.extras.tags === undefined
        ? ["flag or tags, if it had any"]
        : extrasOf(old, fields.flagged !== undefined);
      const without = lost.length > 0 ? `, and not the old one's ${lost.join(" and ")}` : "";
      warnings.push(`The move copied it, so it has a new id${without}. Check it in the app.`);
    }
    return inList(moved, target, this.writer.noteMoved(old, moved.id));
  }

  async #flag(reminder: Reminder, flagged: boolean, call: Call): Promise<void> {
    await this.flags.set(reminder.id, flagged, call);
    this.#library.remember(reminder.id, { flagged });
    reminder.extras = { ...reminder.extras, flagged };
  }
}

/** Completing a repeating reminder moves it on, so the same id reads back open, with the next date. */
export async function setCompleted(
  writer: Writer,
  found: Found,
  completed: boolean,
  call: Call,
): Promise<Reply> {
  const { reminder: old, reading } = found;
  const zone = call.now.timeZoneId;
  const saved = old.completed === completed ? old : await writer.update({ id: old.id, completed }, call);
  const shown = showReminder({ ...saved, listName: old.listName, extras: old.extras }, zone);
  if (saved.completed === completed) {
    const warnings = completed || saved === old ? [] : reopeningWarnings([old], reading.reminders);
    if (!completed && saved === old && old.rule) {
      warnings.push("It repeats and is open already, so nothing changed. To step it back, set its due_date.");
    }
    return withWarnings(shown, [...warnings, ...reading.warnings()]);
  }
  if (!old.rule || saved.due === old.due) {
    throw new ToolError(
      "unavailable",
      "Reminders saved the reminder, but it reads back unchanged. Check the app.",
    );
  }
  const occurrence = {
    isCompleted: true,
    dueDate: showDue(old.due, zone),
    nextDueDate: showDue(saved.due, zone),
  };
  return withWarnings({ ...shown, ...occurrence }, [
    ...nextTimeWarnings(old, saved, zone),
    ...reading.warnings(),
  ]);
}

/** Once the rest is saved, an error would invite a second try, and so a duplicate. */
function warnOfFlag(warnings: string[]): (error: unknown) => void {
  return (error) =>
    void warnings.push(`The reminder was saved, but setting its flag failed: ${messageOf(error)}`);
}

function afterMove(error: unknown, { id, listName }: Reminder): ToolError {
  return new ToolError(
    error instanceof ToolError ? error.code : "internal",
    `The reminder was moved to "${listName}" and has the id ${id}. The other changes failed: ${
      messageOf(error)
    }`,
  );
}

import { bulkGate, type BulkOutcome, type Confirmation, requireCondition } from "../../common/bulk.ts";
import type { Call } from "../../common/call.ts";
import { counted } from "../../common/errors.ts";
import type { Reply } from "../../common/replies.ts";
import type { List } from "../app/protocol.ts";
import type { Selection, Selector } from "../filter.ts";
import { writableList } from "../library.ts";
import type { Filter, Reminder } from "../model.ts";
import { sorted } from "../order.ts";
import { showBriefly } from "../show.ts";
import { inSteps } from "./in_steps.ts";
import { CopyCheck, movesByCopy } from "./move.ts";
import { nextTimeWarnings, reopeningWarnings } from "./series.ts";
import type { Writer } from "./writer.ts";

const MAX_NEW_IDS_SHOWN = 50;
const MAX_SHIFTS_SHOWN = 20;
const LEFT_BEHIND = { code: "unsupported", message: "It moves only with its parent." };
const GONE = { code: "not_found", message: "Its id is gone. Look under its parent." };
const NO_CONDITIONS: Required<Record<keyof Filter, undefined>> = {
  list: undefined,
  completed: undefined,
  search: undefined,
  due_before: undefined,
  due_after: undefined,
  priority: undefined,
  priority_at_most: undefined,
  priority_at_least: undefined,
  has_due_date: undefined,
  flagged: undefined,
  tag: undefined,
  completed_after: undefined,
  ids: undefined,
};

/** What a bulk write will do to a selection. `facts` and `warnings` go into the preview and the report. */
interface Work {
  matches: Reminder[];
  facts?: Reply;
  warnings: (string | false)[];
  apply(): Promise<BulkOutcome>;
}

/** The tools that change every reminder that a filter selects. */
export class Bulk {
  constructor(private readonly writer: Writer, private readonly selector: Selector) {}

  deleteWhere(filter: Filter, asked: Confirmation, call: Call): Promise<Reply> {
    requireCondition({ ...NO_CONDITIONS, ...filter });
    return this.#run(
      filter,
      call,
      (selection) => [asked, this.#deletion(selection.matches, selection, call)],
    );
  }

  deleteCompleted(list: string | undefined, asked: Confirmation, call: Call): Promise<Reply> {
    return this.#run({ list, completed: true }, call, (selection) => {
      const { reading } = selection;
      const open = reading.reminders.filter(({ completed }) => !completed);
      const parentsOfOpen = new Set(open.map(({ extras }) => extras.parentId));
      const matches = selection.matches.filter(({ id }) => !parentsOfOpen.has(id.toUpperCase()));
      const kept = selection.matches.length - matches.length;
      const work = this.#deletion(matches, selection, call);
      work.warnings.push(kept > 0 && `Kept: ${counted(kept, "completed reminder")} with an open subtask.`);
      return [{ ...asked, confirm: asked.confirm ?? (list !== undefined && reading.knowsParents) }, work];
    });
  }

  completeWhere(filter: Filter, completed: boolean, asked: Confirmation, call: Call): Promise<Reply> {
    return this.#run(filter, call, (selection) => {
      const matches = selection.matches.filter((reminder) => reminder.completed !== completed);
      const repeating = completed ? matches.filter(({ rule }) => rule).length : 0;
      const send = (ids: string[]) =>
        this.writer.send({ op: "update", changes: ids.map((id) => ({ id, completed })) }, call);
      const warning = `${counted(repeating, "repeating reminder")}: completing moves each on to its next ` +
        "date, where it is open again. Do not repeat this for them.";
      return [asked, {
        matches,
        warnings: completed
          ? [repeating > 0 && warning]
          : reopeningWarnings(matches, selection.reading.reminders),
        async apply() {
          const outcome = await inSteps(matches, call, send);
          const shifted = outcome.saved.flatMap(([old, saved]) =>
            nextTimeWarnings(old, saved, call.now.timeZoneId)
          );
          return { ...outcome, warnings: [...outcome.warnings ?? [], ...shifted.slice(0, MAX_SHIFTS_SHOWN)] };
        },
      }];
    });
  }

  moveWhere(filter: Filter, destination: string, asked: Confirmation, call: Call): Promise<Reply> {
    return this.#run(filter, call, ({ reading, matches: all }) => {
      const target = writableList(reading.lists, destination);
      const matches = all.filter(({ listId }) => listId !== target.id);
      // Moving these first would tear them from a parent that may then refuse to follow.
      const withParent = new Set(reading.subtasksOf(matches).map(({ id }) => id));
      const followers = matches.filter(({ id }) => withParent.has(id));
      const copied = matches.filter((one) =>
        !withParent.has(one.id) && movesByCopy(one, target, reading.lists)
      );
      const check = new CopyCheck(reading, target);
      const refused = copied.flatMap((reminder) => {
        const loss = check.loss(reminder);
        return loss ? [{ id: reminder.id, code: loss.code, message: loss.message }] : [];
      });
      const staying = new Set(refused.map(({ id }) => id));
      const leaders = matches.filter(({ id }) => !withParent.has(id) && !staying.has(id));
      const detached = leaders.filter(({ extras }) => extras.parentId).length;
      const warnings = [
        detached > 0 && `Moving takes ${counted(detached, "subtask")} away from a parent that stays.`,
        !reading.knowsParents && "Subtasks cannot be read; moving one takes it away from its parent.",
        refused.length > 0 &&
        `Not moved: ${
          counted(refused.length, "reminder")
        } whose subtasks, flag, tags or link a copy could lose. ${refused[0]?.message}`,
        copied.some(({ extras }) => extras.flagged === undefined || extras.tags === undefined) &&
        "Flags and tags cannot be read, and a move to another account drops them.",
      ];
      const apply = async (): Promise<BulkOutcome> => {
        const outcome = await this.#move(leaders, followers, target, call);
        return { ...outcome, failed: [...refused, ...outcome.failed] };
      };
      return [asked, { matches, warnings, apply }];
    });
  }

  #run(filter: Filter, call: Call, plan: (selection: Selection) => [Confirmation, Work]): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const selection = await this.selector.select(filter, call, "write");
      const [asked, work] = plan(selection);
      const facts = { ...selection.dates, ...work.facts };
      const warnings = [...selection.doubts, ...work.warnings.filter((warning) => warning !== false)];
      return bulkGate(asked, {
        matches: sorted(work.matches, "due_asc", call.now.timeZoneId),
        show: (reminder) => showBriefly(reminder, call.now.timeZoneId),
        preview: { ...facts, warnings },
        async apply() {
          const { extra, warnings: later = [], ...outcome } = await work.apply();
          return { ...outcome, extra: { ...facts, ...extra }, warnings: [...warnings, ...later] };
        },
      });
    });
  }

  #deletion(matches: Reminder[], { reading }: Selection, call: Call): Work {
    const matched = new Set(matches.map(({ id }) => id));
    const subtasks = reading.subtasksOf(matches).filter(({ id }) => !matched.has(id)).length;
    return {
      matches,
      facts: { subtasks: subtasks || undefined },
      warnings: [
        subtasks > 0 &&
        `Deleted along with their parents: ${counted(subtasks, "subtask")} that did not match.`,
        !reading.knowsParents &&
        "Subtasks cannot be read, so they are not counted. A deleted reminder takes them along, open ones too.",
      ],
      apply: () => inSteps(matches, call, (ids) => this.writer.send({ op: "remove", ids }, call)),
    };
  }

  async #move(leaders: Reminder[], followers: Reminder[], target: List, call: Call): Promise<BulkOutcome> {
    const { saved, warnings = [], ...outcome } = await inSteps(
      leaders,
      call,
      (ids) =>
        this.writer.send({ op: "update", changes: ids.map((id) => ({ id, listId: target.id })) }, call),
    );
    if (followers.length > 0) await this.#countFollowers(followers, target, outcome, call);
    for (const [old, { id }] of saved) this.writer.noteMoved(old, id);
    const renamed = saved.map(([old, { id }]) => [old.id, id]).filter(([before, after]) => before !== after);
    if (renamed.length === 0) return { ...outcome, warnings };
    warnings.push(`Moved by copying, under new ids: ${counted(renamed.length, "reminder")}.`);
    return {
      ...outcome,
      warnings,
      extra: { newIds: Object.fromEntries(renamed.slice(0, MAX_NEW_IDS_SHOWN)) },
    };
  }

  /** Subtasks can only move with their parent, so they are read back to see whether they did. */
  async #countFollowers(
    followers: Reminder[],
    target: List,
    outcome: BulkOutcome,
    call: Call,
  ): Promise<void> {
    const ids = followers.map(({ id }) => id);
    const reading = await this.writer.library.read({ ids }, call).catch(() => undefined);
    const listIds = new Map(reading?.reminders.map(({ id, listId }) => [id, listId]));
    for (const id of ids) {
      if (listIds.get(id) === target.id) outcome.done++;
      else if (!reading || outcome.remaining.length > 0) outcome.remaining.push(id);
      else outcome.failed.push({ id, ...(listIds.has(id) ? LEFT_BEHIND : GONE) });
    }
  }
}

import { counted, ToolError } from "../../common/errors.ts";
import { compareNames } from "../../common/names.ts";
import type { Details, Inspection, ListDetails } from "../app/kit_protocol.ts";
import { type Extras, idKey, type List, type ListExtras, type Reminder } from "../model.ts";
import type { StoreView } from "../store/stores.ts";
import { withDetails } from "./details.ts";
import { type PendingWrites, ROUNDING_MS } from "./pending.ts";

const TOPICS = { flagged: "flags", parentId: "subtasks", section: "sections", tags: "tags" } as const;
export type Topic = keyof typeof TOPICS;

/** `can` is absent unless ReminderKit was asked, and answered. */
export type KnownList = List & ListExtras & Partial<Pick<ListDetails, "can">>;

/** How a reminder stands just before a write. */
export interface Baseline {
  /** Without the extras that may be out of date. */
  before: Reminder;
  list?: KnownList;
  /** The reminder above it in the app, or "" if it is the first. */
  previousId?: string;
  isCurrent: boolean;
  isStored: boolean;
  storedSection?: Extras["section"];
}

/** The lists and some or all reminders at one moment, and how far the database and ReminderKit add to them. */
export class Library {
  #unknowns?: Record<Topic, number>;
  #byId?: Map<string, Reminder>;
  #byParent?: Map<unknown, Reminder[]>;
  #outdated?: Map<string, Reminder[]>;

  constructor(
    readonly lists: List[],
    readonly reminders: Reminder[],
    private readonly store: StoreView,
    private readonly pending: PendingWrites,
    private readonly details = new Map<string, Details>(),
    private readonly listDetails = new Map<string, ListDetails>(),
  ) {}

  /** The same library, with what ReminderKit told. */
  with({ reminders, lists }: Pick<Inspection, "reminders" | "lists">): Library {
    const told = new Map(reminders.map((one) => [one.id, one]));
    return new Library(
      this.lists,
      this.reminders.map((one) => withDetails(one, told.get(one.id.toUpperCase()))),
      this.store,
      this.pending,
      new Map([...this.details, ...told]),
      new Map([...this.listDetails, ...lists.map((list) => [list.id, list] as const)]),
    );
  }

  /** The same library, with each reminder still below the one that was above it in `earlier`. */
  placedAsIn(earlier: Library): Library {
    const reminders = [...this.details.values()].map((one) => ({
      ...one,
      previousId: earlier.detailsOf(one.id)?.previousId ?? one.previousId,
    }));
    return this.with({ reminders, lists: [] });
  }

  get(id: string): Reminder | undefined {
    this.#byId ??= new Map(this.reminders.map((one) => [one.id.toUpperCase(), one]));
    return this.#byId.get(idKey(id));
  }

  /** These reminders as this library has them. */
  versionsOf(reminders: readonly Reminder[]): Reminder[] {
    return reminders.flatMap(({ id }) => this.get(id) ?? []);
  }

  list(id: string): KnownList | undefined {
    const list = this.lists.find((one) => one.id === id);
    const [stored, told] = [this.store.list(idKey(id)), this.listDetails.get(idKey(id))];
    // ReminderKit tells only of grocery lists.
    return list && { ...stored, ...told, ...list, sortsItself: stored?.sortsItself || told?.sortsItself };
  }

  detailsOf(id: string): Details | undefined {
    return this.details.get(idKey(id));
  }

  /** Those of each parent come in the app's order. */
  subtasksOf(parents: readonly Reminder[]): Reminder[] {
    const byParent = this.#byParent ??= Map.groupBy(this.reminders, ({ extras }) => extras.parentId);
    const place = ({ extras }: Reminder): number => extras.position ?? Number.MAX_SAFE_INTEGER;
    const inOrder = (a: Reminder, b: Reminder): number =>
      place(a) - place(b) || compareNames(a.title, b.title) || (a.id < b.id ? -1 : 1);
    return parents.flatMap(({ id }) => byParent.get(idKey(id))?.toSorted(inOrder) ?? []);
  }

  /** The reminders that may be its subtasks without that being known. The library must hold its whole list. */
  possibleSubtasksOf(reminder: Reminder): Reminder[] {
    const kind = this.list(reminder.listId)?.accountKind;
    const isSubtask = reminder.extras.parentId && this.isCurrent(reminder);
    if (kind === "local" || kind === "exchange" || isSubtask || this.detailsOf(reminder.id)?.subtaskIds) {
      return [];
    }
    this.#outdated ??= Map.groupBy(this.reminders.filter((one) => !this.isCurrent(one)), (one) => one.listId);
    return this.#outdated.get(reminder.listId)?.filter(({ id }) => id !== reminder.id) ?? [];
  }

  /** Whether what is known of its parent, flag, tags and links is as new as its last change in EventKit. */
  isCurrent(reminder: Reminder): boolean {
    if (reminder.extras.parentId === undefined) return false;
    return this.details.has(reminder.id.toUpperCase()) || this.isStored(reminder) ||
      Boolean(this.pending.lastWrite(reminder)?.isCurrent);
  }

  /** The same for what only the database tells. */
  isStored(reminder: Reminder): boolean {
    if (this.pending.lastWrite(reminder)?.isStored) return true;
    const row = this.store.row(reminder.id.toUpperCase());
    if (!row?.modifiedAt) return row !== undefined && !this.store.stale;
    return (reminder.modifiedAt ?? 0) <= row.modifiedAt + ROUNDING_MS;
  }

  baseline(reminder: Reminder): Baseline {
    const [list, isCurrent] = [this.list(reminder.listId), this.isCurrent(reminder)];
    // A new section leaves no modification date, so an old one is as good a guess as any.
    let { section } = reminder.extras;
    if (list?.can && !list.sections?.length) section ??= null;
    return {
      before: {
        ...reminder,
        extras: { ...isCurrent && reminder.extras, ...section !== undefined && { section } },
      },
      list,
      previousId: this.detailsOf(reminder.id)?.previousId,
      isCurrent,
      isStored: this.isStored(reminder),
      storedSection: this.store.row(idKey(reminder.id))?.extras.section,
    };
  }

  /** Why nothing can be read from the database. */
  get databaseProblem(): ToolError | undefined {
    return this.store.isEmpty ? this.store.problem : undefined;
  }

  /** A topic is still readable if the database only lacks a few reminders so far. */
  whyUnreadable(topic: Topic): ToolError | undefined {
    const unknown = this.#unknown(topic);
    const { problem, isEmpty } = this.store;
    if (problem && (isEmpty || unknown > 0)) return problem;
    if (unknown === 0 || unknown < this.reminders.length) return undefined;
    return new ToolError(
      "unavailable",
      "The Reminders database does not hold these reminders. Try again in a moment, or run doctor.",
    );
  }

  /** What the replies leave out, apart from topics that were read in another way. */
  warnings(...known: Topic[]): string[] {
    const topics = (["flagged", "parentId", "section", "tags"] as const).filter((t) => !known.includes(t));
    const unreadable = topics.filter((topic) => this.whyUnreadable(topic));
    const problem = unreadable[0] && this.whyUnreadable(unreadable[0]);
    if (problem) {
      const more = this.databaseProblem ? ["pictures, assignees, urgent, the app's Early Reminders"] : [];
      return [
        `Not shown: ${[...unreadable.map((topic) => TOPICS[topic]), ...more].join(", ")}. ${problem.message}`,
      ];
    }
    if (this.store.stale) {
      return ["The Reminders database is busy; flags, subtasks and tags may be out of date."];
    }
    const unknown = this.#unknown("tags");
    const lacking = `The Reminders database does not hold ${counted(unknown, "reminder")} yet`;
    return unknown === 0 ? [] : [`${lacking}, so their flags and tags are not shown.`];
  }

  #unknown(topic: Topic): number {
    this.#unknowns ??= countUnknowns(this.reminders);
    return this.#unknowns[topic];
  }
}

function countUnknowns(reminders: Reminder[]): Record<Topic, number> {
  const counts = { flagged: 0, parentId: 0, section: 0, tags: 0 };
  for (const { extras: { flagged, parentId, section, tags } } of reminders) {
    if (flagged === undefined) counts.flagged++;
    if (parentId === undefined) counts.parentId++;
    if (section === undefined) counts.section++;
    if (tags === undefined) counts.tags++;
  }
  return counts;
}

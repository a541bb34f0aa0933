import { counted, ToolError } from "../../common/errors.ts";
import type { Details } from "../app/kit_protocol.ts";
import { idKey, type List, type Reminder } from "../model.ts";
import type { StoreView } from "../store/stores.ts";
import { withDetails } from "./details.ts";
import { type PendingWrites, ROUNDING_MS } from "./pending.ts";

const TOPICS = { flagged: "flags", parentId: "subtasks", section: "sections", tags: "tags" } as const;
type Topic = keyof typeof TOPICS;

/** The lists and some or all reminders at one moment, and how far the database could add to them. */
export class Library {
  #unknowns?: Record<Topic, number>;

  constructor(
    readonly lists: List[],
    readonly reminders: Reminder[],
    private readonly store: StoreView,
    private readonly pending: PendingWrites,
  ) {}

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

  /** Whether it is certain, for every reminder, whose subtask it is. */
  get knowsParents(): boolean {
    return !this.whyUnreadable("parentId") && this.#unknown("parentId") === 0 && !this.store.stale;
  }

  get isStale(): boolean {
    return this.store.stale;
  }

  /** Whether what is known of its parent, flag and tags is as new as its last change in EventKit. */
  isCurrent({ id, modifiedAt = 0, extras }: Reminder): boolean {
    if (extras.parentId === undefined) return false;
    const key = idKey(id);
    const row = this.store.row(key);
    if (row?.modifiedAt === 0) return !this.store.stale;
    return modifiedAt <= Math.max(row?.modifiedAt ?? 0, this.pending.placedAt(key) ?? 0) + ROUNDING_MS;
  }

  /** Whether the database has seen its last change. In a list with sections that cannot be told, as they leave no date. */
  isStored({ id, listId, modifiedAt = Infinity }: Reminder): boolean {
    const storedAt = this.store.row(idKey(id))?.modifiedAt ?? 0;
    return modifiedAt <= storedAt + ROUNDING_MS && !this.store.list(idKey(listId))?.sections?.length;
  }

  /** The same library, with what ReminderKit told of some reminders. */
  with(details: Details[]): Library {
    const byId = new Map(details.map((one) => [one.id, one]));
    const reminders = this.reminders.map((one) => withDetails(one, byId.get(idKey(one.id))));
    return new Library(this.lists, reminders, this.store, this.pending);
  }

  /** These reminders as this library has them. */
  versionsOf(reminders: readonly Reminder[]): Reminder[] {
    const byId = new Map(this.reminders.map((one) => [one.id, one]));
    return reminders.map((one) => byId.get(one.id) ?? one);
  }

  subtasksOf(parents: readonly Reminder[]): Reminder[] {
    const keys = new Set(parents.map(({ id }) => idKey(id)));
    return this.reminders.filter(({ extras }) => extras.parentId && keys.has(extras.parentId));
  }

  /** What the replies leave out, apart from topics that were read in another way. */
  warnings(...known: Topic[]): string[] {
    const topics = (["flagged", "parentId", "section", "tags"] as const).filter((t) => !known.includes(t));
    const unreadable = topics.filter((topic) => this.whyUnreadable(topic));
    const problem = unreadable[0] && this.whyUnreadable(unreadable[0]);
    if (problem) {
      return [`Not shown: ${unreadable.map((topic) => TOPICS[topic]).join(", ")}. ${problem.message}`];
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

import { isDeepStrictEqual } from "node:util";
import { type Call, notStarted } from "../../common/call.ts";
import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import type { EarlyReminder } from "../model.ts";
import type { Daemon } from "./daemon.ts";
import { explain } from "./failures.ts";
import type {
  Details,
  DetailsEdit,
  Inspected,
  Inspection,
  KitWrite,
  Nesting,
  NewSubtask,
  Ordering,
  Placing,
  Restoring,
} from "./kit_protocol.ts";
import type { Outcome } from "./protocol.ts";

/**
 * What became of one edit. After any error but `outcome_unknown`, nothing has changed: `unsupported` if
 * ReminderKit or the feature is missing, and `unavailable` if it crashed before it saved.
 */
export type KitResult =
  | { before?: Details; after: Details; error?: undefined }
  | { error: ToolError; before?: undefined; after?: undefined };

// A write can do without an inspection, so it must not spend its time waiting for one.
const SHARE_FOR_INSPECTING = 0.25;

type Shows<Edit> = (edit: Edit, after: Details, before?: Details) => boolean;

/**
 * What only Apple's private ReminderKit can do. It can crash, so each batch gets a short-lived daemon of
 * its own. A write gives a result for each edit, in order, and a success is one that was read back.
 */
export class ReminderKit {
  readonly #running = new Set<Daemon>();
  #isClosed = false;

  constructor(private readonly newDaemon: () => Daemon) {}

  /** Needs no Full Disk Access, and does not lag. Throws if ReminderKit cannot be asked. */
  async inspect(wanted: Inspected, call: Call): Promise<Inspection> {
    const { inspection } = await this.#ask((daemon) => daemon.read({ op: "inspect", ...wanted }, call));
    if (!inspection) throw new ToolError("unavailable", "The Reminders daemon gave no answer. Run doctor.");
    return inspection;
  }

  /** Nothing if there are no ids, or ReminderKit fails or is slow. */
  async inspectIfPossible(wanted: Inspected, call: Call): Promise<Inspection | undefined> {
    if (!wanted.ids?.length && !wanted.listIds?.length) return undefined;
    const soon = AbortSignal.timeout(Math.floor(call.msUntilStopping() * SHARE_FOR_INSPECTING));
    try {
      return await this.inspect(wanted, { ...call, expired: AbortSignal.any([call.expired, soon]) });
    } catch (error) {
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  }

  /** Each edit is made whole or not at all. For parts that may fail apart, give a reminder several edits. */
  setDetails(edits: DetailsEdit[], call: Call): Promise<KitResult[]> {
    return this.#write({ op: "setDetails", edits }, call, showsDetails);
  }

  addSubtasks(edits: NewSubtask[], call: Call): Promise<KitResult[]> {
    return this.#write({ op: "addSubtasks", edits }, call, showsParent);
  }

  /** Within one list. */
  nest(edits: Nesting[], call: Call): Promise<KitResult[]> {
    return this.#write({ op: "nest", edits }, call, showsParent);
  }

  /** Among the subtasks of its parent, or among the reminders of its list that have none. */
  reorder(edits: Ordering[], call: Call): Promise<KitResult[]> {
    return this.#write(
      { op: "reorder", edits },
      call,
      ({ afterId = "" }, after) => same(afterId, after.previousId),
    );
  }

  /** With its subtasks, in their order and under their ids, between unshared lists of one account. */
  moveFamily(edits: Placing[], call: Call): Promise<KitResult[]> {
    return this.#write(
      { op: "moveFamily", edits },
      call,
      ({ listId }, after, before) =>
        same(listId, after.listId) &&
        isDeepStrictEqual(new Set(after.subtaskIds), new Set(before?.subtaskIds)),
    );
  }

  /**
   * Give the list that it was deleted from, and parents before their subtasks. One that exists is left as it
   * is. Its section, the order of its subtasks and the parent of a subtask may not come back: compare `after`.
   */
  restore(edits: Restoring[], call: Call): Promise<KitResult[]> {
    return this.#write(
      { op: "restore", edits },
      call,
      ({ listId }, after, before) => before !== undefined || same(listId, after.listId),
    );
  }

  /** It comes last: Reminders does not save another order of sections. */
  async addSection(listId: string, title: string, call: Call): Promise<void> {
    await this.#ask((daemon) => daemon.write({ op: "addSection", listId, title }, call));
  }

  /** It keeps its place and its reminders. */
  async renameSection(listId: string, title: string, newTitle: string, call: Call): Promise<void> {
    await this.#ask((daemon) => daemon.write({ op: "renameSection", listId, title, newTitle }, call));
  }

  /** Its reminders stay in the list. */
  async removeSection(listId: string, title: string, call: Call): Promise<void> {
    await this.#ask((daemon) => daemon.write({ op: "removeSection", listId, title }, call));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#running].map((daemon) => daemon.close()));
  }

  async #write<Edit>(
    request: KitWrite & { edits: Edit[] },
    call: Call,
    shows: Shows<Edit>,
  ): Promise<KitResult[]> {
    const edits: Edit[] = request.edits;
    if (edits.length === 0) return [];
    let outcome: Outcome;
    try {
      outcome = await this.#ask((daemon) => daemon.write(request, call));
    } catch (error) {
      if (error instanceof ToolError) return edits.map(() => ({ error }));
      throw error;
    }
    const failures = new Map(outcome.failures.map((failure) => [failure.index, failure]));
    const edited = new Map(outcome.edited?.map((result) => [result.index, result]));
    return edits.map((edit, index): KitResult => {
      const failure = failures.get(index);
      if (failure) return { error: explain(failure) };
      const { before, after } = edited.get(index) ?? {};
      if (after && shows(edit, after, before)) return { before, after };
      return { error: after && isDeepStrictEqual(before, after) ? ignored() : notAsAsked() };
    });
  }

  async #ask(ask: (daemon: Daemon) => Promise<Outcome>): Promise<Outcome> {
    if (this.#isClosed) throw notStarted();
    const daemon = this.newDaemon();
    this.#running.add(daemon);
    try {
      return await ask(daemon);
    } finally {
      await daemon.close();
      this.#running.delete(daemon);
    }
  }
}

function showsDetails(
  { flagged, urgent, earlyReminders, addTags = [], removeTags = [], link, section }: DetailsEdit,
  after: Details,
): boolean {
  const hasTag = (name: string): boolean => after.tags?.some((tag) => same(tag, name)) === true;
  const sorted = (all?: EarlyReminder[]) => all?.map(({ unit, count }) => `${count} ${unit}`).sort();
  return (flagged === undefined || after.flagged === flagged) &&
    (urgent === undefined || after.urgent === urgent) &&
    (!earlyReminders || isDeepStrictEqual(sorted(earlyReminders), sorted(after.earlyReminders))) &&
    addTags.every(hasTag) && !removeTags.some(hasTag) &&
    (link === undefined || (link ? after.links?.includes(link) : after.links?.length === 0) === true) &&
    // Not every macOS tells a reminder's section.
    (section === undefined || after.section === undefined || same(section, after.section));
}

function showsParent({ parentId }: Nesting | NewSubtask, after: Details): boolean {
  return same(parentId, after.parentId);
}

/** As the daemon compares: in any letter case, and however an accent is composed. */
function same(one?: string, other?: string): boolean {
  return one?.normalize().toLowerCase() === other?.normalize().toLowerCase();
}

function ignored(): ToolError {
  return explain({ kind: "unsupported", message: "Reminders accepted the change, but did not make it." });
}

function notAsAsked(): ToolError {
  return outcomeUnknown("Reminders", "What was saved does not read back as it was written.");
}

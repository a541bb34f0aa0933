// What every change through the shortcut goes through: single the note out, run, and read it back by id.
import { setTimeout as sleep } from "node:timers/promises";
import { outcomeUnknown, ToolError } from "../../../common/errors.ts";
import { type Expected, type ExpectedFolder, type NoteState, RESULTS } from "../../app/protocol.ts";
import { refusalError, subjectOf } from "../../app/refusals.ts";
import type { Address, Operation, Request } from "../../app/shortcut/request.ts";
import type { WriteContext } from "../../context.ts";
import type { Document } from "../../document/model.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { noteWithId } from "../../library/lookup.ts";
import { versionOf } from "../../library/revisions.ts";
import { addressOf, isCurrent, trashIdsOf } from "../../library/rivals.ts";
import type { Content, Note } from "../../model.ts";
import { bare } from "../text/draft.ts";
import { effectOn, shows } from "../guards/effect.ts";
import { expectation } from "../guards/expectation.ts";
import { requireNoHold, whileHeld } from "../guards/holds.ts";
import { awaitingStore, learnFrom, learnPlace } from "../guards/learn.ts";

// Notes' search takes a moment to learn a new title, and a write may take one to show.
const SEARCH_PAUSES_MS = [500, 1_500];
const READ_BACK_PAUSES_MS = [0, 150, 600];

/** What else must hold in Notes.app before a note is changed. */
export interface Conditions {
  expected?: Partial<Expected>;
  via?: ExpectedFolder[];
  /** This call has just made or rewritten it. */
  isFresh?: boolean;
}

/** A note as Notes.app has just shown it. */
export interface Sighting {
  note: Note;
  /** Only the plain text, if the store is behind. */
  content: Content;
  state: NoteState;
  /** Absent if it cannot be singled out. */
  address?: Address;
  isFresh?: boolean;
}

/** Nothing was written. */
export class NotSingledOut extends ToolError {
  constructor(note: Note, cause: string) {
    super("ambiguous", `Shortcuts finds a note by its words, and cannot single out "${note.name}": ${cause}`);
  }
}

/** Why these operations cannot be used on this note at all, if so. */
export async function whyNotInPlace(
  context: WriteContext,
  note: Note,
  operations: Operation[],
): Promise<ToolError | undefined> {
  return (await context.shortcut()).obstacle("This", operations) ??
    (note.locked ? refusalError({ refused: "locked" }, subjectOf(note)) : undefined);
}

/** The note with what this call has done to it. */
export function latest(context: WriteContext, note: Note): Note {
  return noteWithId(context.libraryWithWrites(), note.id) ?? note;
}

/** With `future`, the address is for the title and text that the note is about to get. */
export async function sight(
  context: WriteContext,
  aimedAt: Note,
  { expected, via, isFresh }: Conditions,
  future?: Pick<NoteState, "name" | "plaintext">,
): Promise<Sighting> {
  const [library, note] = [context.libraryWithWrites(), latest(context, aimedAt)];
  if (note.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
  await requireNoHold(context, note);
  const search = { trashIds: trashIdsOf(library), title: future?.name };
  const request = {
    op: "survey",
    note: { ...expectation(library, note), ...expected },
    via,
    ...search,
  } as const;
  const seen = await context.app.read(request, RESULTS.survey, context.call);
  if ("refused" in seen) throw learnFrom(context, note, seen);
  const state = seen.note;
  learnPlace(context, note, state.folderId);
  const known = library.contentOf(note);
  const content = isCurrent(note, known, state) ? known : awaitingStore(state);
  return {
    note,
    content,
    state,
    address: addressOf(library, { ...state, ...future }, seen.namesakes),
    isFresh,
  };
}

export function requireAddress({ note, address }: Sighting): Address {
  if (address?.title.trim()) return address;
  throw new NotSingledOut(
    note,
    "its title and text may also fit another note. Ask the user to give it a title of its own.",
  );
}

/** Returns once the workflow has said "done". */
export async function runOn(
  context: WriteContext,
  sighting: Sighting,
  request: (note: Address) => Request,
): Promise<void> {
  const shortcut = await context.shortcut();
  const address = requireAddress(sighting);
  for (const pause of [0, ...sighting.isFresh ? SEARCH_PAUSES_MS : []]) {
    await sleep(pause);
    const result = await shortcut.run(request(address));
    if (result.outcome === "done") return;
    if (result.outcome !== "refused") throw result.error;
  }
  throw new NotSingledOut(
    sighting.note,
    "it found none, or several. If the note is new or was just renamed, try again in a moment; " +
      "otherwise ask the user to give it a title that is no part of another note's, or a line of its own.",
  );
}

/** What a run adds to the plain text, and how it leaves the document. */
export interface Addition {
  text: string;
  marks: number;
  document: Document;
}

/** Runs a write that changes a note's content, and returns the note with that content as `pending`. */
export async function changeInPlace(
  context: WriteContext,
  sighting: Sighting,
  request: (note: Address) => Request,
  { text, marks, document }: Addition,
): Promise<Note & { pending: Content }> {
  const { note, content: before, state: old } = sighting;
  requireAddress(sighting);
  const effect = effectOn(old.plaintext, text, marks);
  const isDone = ({ plaintext }: NoteState): boolean =>
    shows(plaintext, effect) && bare(plaintext) === bare(old.plaintext + text);
  const state = await whileHeld(context, note, effect, async () => {
    await runOn(context, sighting, request);
    return readBack(async () => [await stateOf(context, note)].find((state) => state && isDone(state)));
  });
  const isKnown = before.state !== "awaiting_store";
  const after: Content = isKnown
    ? { ...before, document, text: state.plaintext, expected: true }
    : awaitingStore(state);
  // The store may yet pass through the edit that this was added to.
  if (!isKnown) context.pending.noteRewritten(note, old, before);
  const base = { note, version: versionOf(old, before, toMarkdown(before.document)) };
  context.revisions.noteWritten(note.id, versionOf(state, after, toMarkdown(after.document)), base);
  return { ...context.pending.noteRewritten(note, state, after), pending: after };
}

/** Looks until `look` finds what a run should have done. The run is over, so any failure leaves its outcome unknown. */
export async function readBack<T>(look: () => Promise<T | undefined>): Promise<T> {
  for (const pause of READ_BACK_PAUSES_MS) {
    await sleep(pause);
    const found = await look().catch((error) => {
      if (!(error instanceof ToolError)) throw error;
    });
    if (found) return found;
  }
  throw outcomeUnknown(
    "Notes",
    "The shortcut said that it was done, but Notes.app does not show what was asked for.",
  );
}

export async function stateOf(context: WriteContext, note: Note): Promise<NoteState | undefined> {
  const seen = await context.app.readBack(
    { op: "check", note: expectation(context.library, note) },
    RESULTS.check,
    context.call,
  );
  return "refused" in seen ? undefined : seen.note;
}

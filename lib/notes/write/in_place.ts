// What every change through the shortcut goes through: single the note out, run, and read it back by id.
import { clock } from "../../common/clock.ts";
import { asToolError, outcomeUnknown, ToolError } from "../../common/errors.ts";
import { type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { Address, ShortcutRequest } from "../app/shortcut/request.ts";
import type { WriteContext } from "../context.ts";
import { oldLinesAtTop } from "../document/added_lines.ts";
import { isDivider } from "../document/markdown/write_blocks.ts";
import type { Document } from "../document/model.ts";
import { bare } from "../document/plain_text.ts";
import { noteWithId } from "../library/lookup.ts";
import type { Content, Note } from "../model.ts";
import { addressOf, isCurrent, trashIdsOf } from "./address.ts";
import { type Conditions, expectation } from "./guards.ts";
import { hasMarks, requireNoHold, textSign, whileHeld } from "./holds.ts";
import { awaitingStore } from "./journal.ts";

// Notes' search takes a moment to learn a new title, and a write may take one to show.
const SEARCH_PAUSES_MS = [500, 1_500];
const READ_BACK_PAUSES_MS = [0, 150, 600];

type WithoutNote<Each> = Each extends { note: Address } ? Omit<Each, "note"> : never;
type NoteRequest = WithoutNote<ShortcutRequest>;

/** A note as Notes.app has just shown it. */
export interface NoteInApp {
  note: Note;
  /** Only the plain text, if the store is behind. */
  content: Content;
  state: NoteState;
  /** Absent if it cannot be singled out. */
  address?: Address;
  /** After each of these, a run that did not find it is tried again. */
  pauses?: number[];
}

/** Nothing was written. */
export class NotSingledOut extends ToolError {
  constructor(note: Note, cause: string) {
    super("ambiguous", `Shortcuts finds a note by its words, and cannot single out "${note.name}": ${cause}`);
  }
}

/** The note with what this call has done to it. */
export function latest(context: WriteContext, note: Note): Note {
  return noteWithId(context.libraryWithWrites(), note.id) ?? note;
}

/** With `future`, the address is for the title and text that the note is about to get. */
export async function findInApp(
  context: WriteContext,
  wanted: Note,
  { expected, via, isFresh }: Conditions,
  future?: Pick<NoteState, "name" | "plaintext">,
): Promise<NoteInApp> {
  const [library, note] = [context.libraryWithWrites(), latest(context, wanted)];
  if (note.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
  await requireNoHold(context, note);
  const guard = { note: { ...expectation(library, note), ...expected }, via };
  const request = { op: "survey", ...guard, trashIds: trashIdsOf(library), title: future?.name } as const;
  const seen = await context.app.read(request, RESULTS.survey, context.call);
  if ("refused" in seen) throw context.journal.refused(note, seen);
  const state = seen.note;
  context.journal.saw(note, state);
  const known = library.contentOf(note);
  const content = isCurrent(note, known, state) ? known : awaitingStore(state);
  return {
    note,
    content,
    state,
    address: addressOf(library, { ...state, ...future }, seen.namesakes),
    pauses: isFresh ? SEARCH_PAUSES_MS : [],
  };
}

export function requireAddress({ note, address }: NoteInApp): Address {
  if (address?.title.trim()) return address;
  throw new NotSingledOut(note, "another note has the same title. Ask the user to rename one of the two.");
}

/** Returns once the workflow has said "done". */
export async function runOn(context: WriteContext, found: NoteInApp, request: NoteRequest): Promise<void> {
  const shortcut = await context.shortcut();
  const note = requireAddress(found);
  for (const pause of [0, ...found.pauses ?? []]) {
    await clock.wait(pause, context.call.stopping);
    const result = await shortcut.run({ ...request, note });
    if (result.outcome === "done") return;
    if (result.outcome !== "refused") throw result.error;
  }
  throw new NotSingledOut(
    found.note,
    "its search found no note, or several. If the note is new or was just renamed, try again in a moment. " +
      "Otherwise another note's title probably contains this one's: ask the user to make this title more specific.",
  );
}

/** What a write does. It adds `text` and `marks` to the plain text, and leaves `document`. */
interface Effect {
  text: string;
  marks: number;
  document: Document;
  /** Whether it shows, where the user has typed at the same time. */
  isAmongOthers?(state: NoteState): boolean;
}

/** Runs a write that changes a note's content. */
export async function changeInPlace(
  context: WriteContext,
  found: NoteInApp,
  request: Exclude<NoteRequest, { operation: "find" | "pin" | "unpin" }>,
  { text, marks, document, isAmongOthers }: Effect,
): Promise<void> {
  const { library, journal } = context;
  const { note, content: held, state: before } = found;
  requireAddress(found);
  const sign = textSign(library, note, before.plaintext, text, marks);
  const isDone = (state: NoteState | undefined): boolean =>
    state !== undefined && hasMarks(state.plaintext, sign) &&
    bare(state.plaintext) === bare(before.plaintext + text);
  const after = await whileHeld(context, note, sign, async () => {
    await runOn(context, found, request);
    return readBack(
      context,
      async () =>
        [await stateOf(context, note)].find((state) => isDone(state) || (state && isAmongOthers?.(state))),
    );
  });
  const isKnown = held.state !== "awaiting_store";
  // The store may yet pass through the edit that this was added to.
  if (!isKnown) journal.saw(note, { edit: before });
  const content: Content = isKnown && isDone(after)
    ? { ...held, document, text: after.plaintext, expected: true }
    : awaitingStore(after);
  const tags = "tags" in request ? request.tags : undefined;
  const oldLines = request.operation === "append" ? oldLinesAtTop(held.document) : undefined;
  await journal.did({ kind: request.operation, note, before, after, held, content, tags, oldLines });
}

/** Looks until `look` finds what a run should have done. The run is over, so any failure leaves its outcome unknown. */
export async function readBack<T>({ call }: WriteContext, look: () => Promise<T | undefined>): Promise<T> {
  for (const pause of READ_BACK_PAUSES_MS) {
    await clock.wait(pause, call.expired);
    const found = await look().catch((error) => void asToolError(error));
    if (found) return found;
  }
  throw outcomeUnknown(
    "Notes",
    "The shortcut said that it was done, but Notes.app does not show what was asked for.",
  );
}

export async function stateOf(
  { app, library, call }: WriteContext,
  note: Note,
): Promise<NoteState | undefined> {
  const seen = await app.readBack({ op: "check", note: expectation(library, note) }, RESULTS.check, call);
  return "refused" in seen ? undefined : seen.note;
}

/** The marks that Notes makes in the plain text for this Markdown. */
export function marksFor({ blocks }: Document): number {
  return blocks.filter((block) => block.kind === "table" || block.spans.some(isDivider)).length;
}

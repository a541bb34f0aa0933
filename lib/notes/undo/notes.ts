import { notStarted } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { WriteContext } from "../context.ts";
import type { Document } from "../document/model.ts";
import { noteWithId } from "../library/lookup.ts";
import { currentFolderId, type NoteItem } from "../library/recorded.ts";
import type { Folder, Note } from "../model.ts";
import { Draft } from "../write/text/draft.ts";
import { expectation, unedited } from "../write/guards/expectation.ts";
import { requireNoHold } from "../write/guards/holds.ts";
import type { Conditions } from "../write/in_place/change.ts";
import { setPin, setTags } from "../write/in_place/extras.ts";
import { moveBatch, warnOfSharing } from "../write/move.ts";
import { overwrite } from "../write/text/overwrite.ts";
import { targetOf } from "../write/text/rewrite.ts";
import { inOrder, type Part } from "../write/in_order.ts";
import type { Change } from "../written.ts";
import { type Current, notSavedYet, requireAsLeft, requireNothingNew, requireUnlocked } from "./current.ts";
import { type Kept, noteOf } from "./record.ts";

/** Undoes moves out of one folder and into one other, all in one run of the script. */
export async function undoMoves(
  context: WriteContext,
  records: ItemRecords,
  items: NoteItem[],
): Promise<(Change[] | ToolError)[]> {
  const found = await requireAsLeft(context, records, items);
  const ready = found.filter((one): one is Current => !(one instanceof ToolError));
  const moved = ready.length > 0 ? await moveTo(context, records, ready, items[0]?.from) : [];
  // It ends before the first note for which the script had no time.
  const outcomes = found.map((one) => one instanceof ToolError ? one : moved.shift());
  const untried = outcomes.indexOf(undefined);
  return outcomes.slice(0, untried < 0 ? undefined : untried).filter((outcome) => outcome !== undefined);
}

/** Undoes whatever else was done to one note. All is checked before the first write. */
export async function undoEdit(
  context: WriteContext,
  records: ItemRecords,
  item: NoteItem,
  kept?: Kept,
): Promise<Change[]> {
  const found = await requireAsLeft(context, records, item.previous ? [item, item.previous] : [item]);
  const [current, previous] = found.map(orThrow);
  if (!current) throw notStarted();
  for (const one of [current, previous]) if (one) requireUnlocked(one);
  await requireNoHold(context, current.note);
  await requireNothingNew(context, current, item);
  const movePart = (name: string, one: (done: readonly Change[]) => Current, folderId?: string): Part => ({
    name,
    run: async (done) => orThrow((await moveTo(context, records, [one(done)], folderId))[0]),
  });
  if (item.created) {
    return inOrder([
      ...previous ? [movePart("restoring the original", () => previous, item.previous?.from)] : [],
      movePart("trashing the new note", () => current),
    ]);
  }

  const document = previous ? documentOf(context, previous) : kept?.document;
  if (document) documentOf(context, current);
  if (item.from) orThrow(originOf(context, records, item.from));
  const { wasPinned } = item;
  const { tags } = kept ?? {};
  const conditions = (done: readonly Change[]): Conditions =>
    done.length === 0 ? { expected: current.expected } : {};
  const noteAfter = (done: readonly Change[]): Note => ({
    ...current.note,
    modifiedAt: done.filter((change) => change.kind !== "folder").map(noteOf).at(-1)?.modifiedAt ??
      current.note.modifiedAt,
  });
  const parts: Part[] = [];
  // The shortcut is the likeliest to refuse, so it goes first.
  if (wasPinned !== undefined) {
    parts.push({
      name: "the pin",
      run: (done) => setPin(context, current.note, wasPinned, conditions(done)),
    });
  }
  if (tags) {
    const back = { add: tags.removed, remove: tags.added };
    parts.push({ name: "the tags", run: (done) => setTags(context, current.note, back, conditions(done)) });
  }
  if (document) parts.push({ name: "the text", run: (done) => putBack(context, noteAfter(done), document) });
  if (item.from) {
    const expected = { folderId: current.note.folderId };
    parts.push(movePart("the move", (done) => ({ ...current, note: noteAfter(done), expected }), item.from));
  }
  const changes = await inOrder(parts);
  if (tags?.removed.length) {
    context.warn("A tag that was removed comes back where Notes puts it, usually at the end.");
  }
  return changes;
}

/**
 * Rewrites a note, as Notes.app has just shown it, to what it said before. That builds on nothing that the note
 * holds now, so it need not wait for the store, and all that it takes out was put there by the change.
 */
async function putBack(context: WriteContext, note: Note, document: Document): Promise<Change[]> {
  const { library } = context;
  // A pending write knows by the store's own dates when the store has moved on.
  const target = targetOf(context, noteWithId(library, note.id) ?? note);
  const expected = {
    ...expectation(library, note),
    ...unedited(note, target.content),
    folderId: note.folderId,
  };
  return (await overwrite(context, target, { note: expected, via: [] }, new Draft(document))).changes;
}

/** Without `folderId`, to the trash. The notes are all in one folder. */
function moveTo(
  context: WriteContext,
  records: ItemRecords,
  notes: Current[],
  folderId: string | undefined,
): Promise<(Change[] | ToolError)[]> {
  const { folders } = context.library;
  const to = folderId === undefined ? undefined : originOf(context, records, folderId);
  if (to instanceof ToolError) return Promise.resolve(notes.map(() => to));
  const expected = new Map(notes.map(({ note, expected }) => [note, expected]));
  const restoring = folders.withId(notes[0]?.note.folderId)?.isTrash;
  const expect = (note: Note) => expected.get(note) ?? {};
  const destination = to?.isTrash ? undefined : to;
  warnOfSharing(context, [...expected.keys()], destination);
  return moveBatch(context, [...expected.keys()], { to: destination, restoring, expect });
}

function originOf({ library }: WriteContext, records: ItemRecords, folderId: string): Folder | ToolError {
  return library.folders.withId(currentFolderId(records, folderId)) ??
    new ToolError(
      "conflict",
      "The folder that it came from is gone. notes_restore_note or notes_move can put it in another.",
    );
}

function documentOf({ library }: WriteContext, { note, isInLibrary }: Current): Document {
  if (!isInLibrary) throw notSavedYet();
  return library.contentOf(note).document;
}

function orThrow<T>(outcome: T | ToolError | undefined): T {
  if (outcome === undefined || outcome instanceof ToolError) throw outcome ?? notStarted();
  return outcome;
}

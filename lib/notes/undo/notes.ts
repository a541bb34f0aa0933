import { notStarted } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import type { Trails } from "../../history/history.ts";
import { changedSince } from "../../history/obstacles.ts";
import type { WriteContext } from "../context.ts";
import type { Document } from "../document/model.ts";
import { currentFolderId, type NoteItem } from "../library/recorded.ts";
import { deepHash } from "../library/revisions.ts";
import type { Folder, Note } from "../model.ts";
import { requireNoHold } from "../write/holds.ts";
import type { Conditions } from "../write/in_place.ts";
import { setPin, setTags } from "../write/marks.ts";
import { moveBatch } from "../write/move.ts";
import type { Change } from "../written.ts";
import { type Current, notSavedYet, requireAsLeft, requireUnlocked } from "./current.ts";
import { putBack } from "./put_back.ts";
import { type Kept, noteOf } from "./record.ts";

/** Undoes moves out of one folder and into one other, all in one run of the script. */
export async function undoMoves(
  context: WriteContext,
  trails: Trails,
  items: NoteItem[],
): Promise<(Change[] | ToolError)[]> {
  const found = await requireAsLeft(context, trails, items);
  const ready = found.filter((one): one is Current => !(one instanceof ToolError));
  const moved = ready.length > 0 ? await moveTo(context, trails, ready, items[0]?.from) : [];
  // It ends before the first note for which the script had no time.
  const outcomes = found.map((one) => one instanceof ToolError ? one : moved.shift());
  const untried = outcomes.indexOf(undefined);
  return outcomes.slice(0, untried < 0 ? undefined : untried).filter((outcome) => outcome !== undefined);
}

/** Undoes whatever else was done to one note. All is checked before the first write. */
export async function undoEdit(
  context: WriteContext,
  trails: Trails,
  item: NoteItem,
  kept?: Kept,
): Promise<Change[]> {
  const found = await requireAsLeft(context, trails, item.previous ? [item, item.previous] : [item]);
  const [current, previous] = found.map(orThrow);
  if (!current) throw notStarted();
  for (const one of [current, previous]) if (one) requireUnlocked(one);
  await requireNoHold(context, current.note);
  if (
    current.isInLibrary && item.deepHash &&
    item.deepHash !== deepHash(context.library.contentOf(current.note))
  ) {
    throw changedSince("The note", "has been edited");
  }
  const move = async (one: Current, folderId?: string) =>
    orThrow((await moveTo(context, trails, [one], folderId))[0]);
  if (item.created) {
    return [...previous ? await move(previous, item.previous?.from) : [], ...await move(current)];
  }

  const document = previous ? documentOf(context, previous) : kept?.document;
  if (document) documentOf(context, current);
  if (item.from) orThrow(originOf(context, trails, item.from));
  // The old text has none of the tags that were added to it.
  const tags = document ? undefined : kept?.tags;
  const changes: Change[] = [];
  const conditions = (): Conditions => changes.length === 0 ? { expected: current.expected } : {};
  // The shortcut is the likeliest to refuse, so it goes first.
  if (item.wasPinned !== undefined) {
    changes.push(...await setPin(context, current.note, item.wasPinned, conditions()));
  }
  if (tags) {
    changes.push(
      ...await setTags(context, current.note, { add: tags.removed, remove: tags.added }, conditions()),
    );
  }
  if (tags?.removed.length) {
    context.warn("A tag that was removed comes back where Notes puts it, usually at the end.");
  }
  const noteNow = (): Note => ({
    ...current.note,
    modifiedAt: changes.filter((change) => change.kind !== "folder").map(noteOf).at(-1)?.modifiedAt ??
      current.note.modifiedAt,
  });
  if (document) changes.push(...await putBack(context, noteNow(), document));
  if (item.from) {
    changes.push(
      ...await move(
        { ...current, note: noteNow(), expected: { folderId: current.note.folderId } },
        item.from,
      ),
    );
  }
  return changes;
}

/** Without `folderId`, to the trash. The notes are all in one folder. */
function moveTo(
  context: WriteContext,
  trails: Trails,
  notes: Current[],
  folderId: string | undefined,
): Promise<(Change[] | ToolError)[]> {
  const { folders } = context.library;
  const to = folderId === undefined ? undefined : originOf(context, trails, folderId);
  if (to instanceof ToolError) return Promise.resolve(notes.map(() => to));
  const expected = new Map(notes.map(({ note, expected }) => [note, expected]));
  const restoring = folders.withId(notes[0]?.note.folderId)?.isTrash;
  const expect = (note: Note) => expected.get(note) ?? {};
  return moveBatch(context, [...expected.keys()], { to: to?.isTrash ? undefined : to, restoring, expect });
}

function originOf({ library }: WriteContext, trails: Trails, folderId: string): Folder | ToolError {
  return library.folders.withId(currentFolderId(trails, folderId)) ??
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

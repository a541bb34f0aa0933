import { notStarted } from "../../common/call.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import type { ItemRecords } from "../../history/history.ts";
import { cannotUndo, changedSince } from "../../history/obstacles.ts";
import { type Expected, type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { onlyOldLines } from "../document/added_lines.ts";
import type { Document } from "../document/model.ts";
import { withoutLabel, withoutRealTags } from "../document/refill.ts";
import { paragraph } from "../document/spans.ts";
import { hasMoreStyling } from "../document/style_counts.ts";
import { tagsIn, withoutTagWords } from "../document/tags.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { noteWithId } from "../library/lookup.ts";
import { unsavedNote } from "../library/pending.ts";
import { currentFolderId, type NoteItem, type Placed } from "../library/recorded.ts";
import type { Content, Folder, Note } from "../model.ts";
import { isCurrent } from "../write/address.ts";
import { detailSteps, readDetails } from "../write/details.ts";
import { cellsOf, expectation } from "../write/guards.ts";
import { requireNoHold } from "../write/holds.ts";
import { inOrder, type Step } from "../write/journal.ts";
import { moveBatch, warnOfSharing } from "../write/move.ts";
import type { OldText } from "../write/record.ts";
import { routeBack } from "../write/route.ts";
import { situationOf } from "../write/situation.ts";
import { hasText, isAsStamped, Salt } from "../write/stamps.ts";
import { follow } from "../write/text.ts";
import { gone } from "./present.ts";

/** How a change left a note, and where its undo takes it: back, or for a created note to the trash. */
type Left = Placed & Pick<NoteItem, "from" | "fromShared" | "created">;

/** That note as Notes.app shows it. */
interface Current {
  left: Left;
  note: Note;
  state: NoteState;
  locked: boolean;
  shared: boolean;
  /** Given if the library has the very text that Notes.app does. */
  content?: Content;
  isUnedited: boolean;
  /** It is where the undo would take it: an earlier undo may have been cut short. */
  isBack: boolean;
  /** What the script must still find when it writes. */
  expected: Partial<Expected>;
}

/** Undoes moves out of one folder and into one other, all in one run of the script. */
export async function undoMoves(
  context: WriteContext,
  records: ItemRecords,
  items: NoteItem[],
): Promise<(Note | ToolError)[]> {
  const found = (await lookUp(context, records, items)).map((one, at) =>
    one instanceof ToolError || one.isUnedited || (one.isBack && items[at]?.unconfirmed) ? one : edited()
  );
  const away = found.filter((one): one is Current => !(one instanceof ToolError || one.isBack));
  const moved = await moveBack(context, records, away);
  // It ends before the first note for which the script had no time.
  const outcomes = found.map((one) => one instanceof ToolError ? one : one.isBack ? one.note : moved.shift());
  const untried = outcomes.indexOf(undefined);
  return outcomes.slice(0, untried < 0 ? undefined : untried).filter((outcome) => outcome !== undefined);
}

/** Undoes whatever else was done to one note, and returns it as it was found. All is checked before the first write. */
export async function undoEdit(
  context: WriteContext,
  records: ItemRecords,
  item: NoteItem,
  old?: OldText,
): Promise<Pick<Current, "note" | "state">> {
  const { library, journal } = context;
  const [current, previous] = (await lookUp(context, records, item.previous ? [item, item.previous] : [item]))
    .map(orThrow);
  if (!current) throw notStarted();
  const { note, state } = current;
  const hasOldText = !item.created && Boolean(previous ?? old ?? item.oldLines);
  const isTextBack = !current.isUnedited &&
    (hasOldText
      ? hasText(library, item.stampBefore ?? "", state) &&
        (isAsCopied(current, previous) ?? !hasText(library, item.stamp, state))
      : item.wasPinned === note.pinned && hasText(library, item.stamp, state));
  if (!(current.isUnedited || isTextBack) || previous?.isUnedited === false) throw edited();
  if (current.locked || previous?.locked) throw refusalError({ refused: "locked" }, subjectOf(note));
  await requireNoHold(context, note);
  if (!isTextBack) await requireNothingNew(context, current, item);
  const move = (name: string, one: Current | undefined): Step[] => {
    if (!one || one.isBack || !(one.left.from || one.left.created)) return [];
    orThrow(destinationOf(context, records, one.left) ?? true);
    const run = async (isFirst: boolean): Promise<unknown> => {
      const expected = isFirst || item.created ? one.expected : { folderId: one.note.folderId };
      return orThrow((await moveBack(context, records, [{ ...one, expected }]))[0]);
    };
    return [{ name, run }];
  };
  if (item.created) {
    await inOrder(journal, [
      ...move("restoring the original", previous),
      ...move("trashing the new note", current),
    ]);
    return current;
  }

  const { document, addedTags, removedTags } = isTextBack
    ? {}
    : oldText(context, item, current, previous) ?? old ?? {};
  const details = await readDetails(context, {
    pinned: item.wasPinned,
    add_tags: removedTags,
    remove_tags: addedTags,
  });
  const moves = move("the move", current);
  // Text that was taken out of a private note must not come back where others can read it.
  const isPrivate = !item.wasShared;
  const movesFirst = current.shared && isPrivate;
  if ((document || removedTags) && movesFirst && (moves.length === 0 || note.shared || removedTags)) {
    throw refusalError({ refused: "now_shared" }, subjectOf(note));
  }
  const { content } = current;
  if (document && !content) throw notSavedYet();
  // It may be about to leave a shared folder.
  const home = movesFirst
    ? orThrow(destinationOf(context, records, item) ?? library.folderOf(note))
    : undefined;
  const situation = content &&
    await situationOf(context, { ...note, folderId: home?.id ?? note.folderId }, content);
  const route = document && situation && routeBack(situation, document);
  const notExact = cannotUndo(
    `the old text cannot be written back just as it was. ${
      previous ? `It is in the note ${previous.note.id}.` : "Change it in Notes."
    }`,
  );
  if (document && !route) throw notExact;
  // No script wrote this note, so it is not known whether one would change the size of its text.
  if (route?.kind === "rewrite" && item.oldLines?.inPlace && situation?.canKeepCopy) {
    Object.assign(route, { copied: document, isProbe: true });
  }
  // That builds on nothing that the note holds now, and all that it takes out was put there by the change.
  const text = route && content && {
    name: "the text",
    async run() {
      const modifiedAt = journal.changes.findLast((change) => "after" in change)?.after.modifiedAt ??
        state.modifiedAt;
      const expected = { modifiedAt, isPrivate, folderId: movesFirst ? undefined : note.folderId };
      // A pending write knows by the store's own dates when the store has moved on.
      const target = {
        note: noteWithId(context.libraryWithWrites(), note.id) ?? note,
        content,
        conditions: { expected },
      };
      const closed = await follow(context, target, route);
      if (closed) throw notExact.adding(closed.whyNoRefill?.([]) ?? "");
    },
  };
  await inOrder(journal, [
    // The shortcut is the likeliest to refuse, so it goes first.
    ...detailSteps(context, details, (isFirst) => [note, isFirst ? { expected: current.expected } : {}]),
    ...movesFirst ? [...moves, text ?? []].flat() : [text ?? [], ...moves].flat(),
  ]);
  return current;
}

/** Asks Notes.app, since the store can lag behind both the change and whatever the user did next. */
async function lookUp(
  context: WriteContext,
  records: ItemRecords,
  all: Left[],
): Promise<(Current | ToolError)[]> {
  const { library, library: { folders } } = context;
  const places = all.map(({ id, folder }) => {
    const homeId = currentFolderId(records, folder);
    const home = folders.withId(homeId);
    return { id, homeId, trashId: home && folders.trashOf(home.account)?.id };
  });
  const states = await context.app.read({ op: "states", notes: places }, RESULTS.states, context.call);
  if ("refused" in states) throw refusalError(states, "The undo");
  return all.map((left, index) => {
    const [found, place] = [states[index], places[index]];
    if (!found || "refused" in found) return gone();
    const { note: state, locked, shared } = found;
    const { folderId, modifiedAt, plaintext } = state;
    const isBack =
      folderId === (left.created ? place?.trashId : left.from && currentFolderId(records, left.from));
    // It may now be somewhere hidden, so it is not named.
    if (!folderId || (folderId !== place?.homeId && !isBack)) {
      return changedSince("The note", "has been moved");
    }
    if (!folders.withId(folderId)) return notSavedYet();
    const known = noteWithId(library, left.id);
    const content = known && library.contentOf(known);
    const note = { ...known ?? unsavedNote(state, folderId), folderId, modifiedAt };
    if (!known) context.journal.saw(note, { edit: state });
    return {
      left,
      note,
      state,
      locked,
      shared,
      content: known && content?.state === "whole" && isCurrent(known, content, state) ? content : undefined,
      isUnedited: isAsStamped(library, records, left.stamp, state),
      isBack,
      expected: { folderId, modifiedAt, text: locked ? undefined : plaintext.replace(/\s/g, "") },
    };
  });
}

/** What leaves a note's plain text alone, and its date too if it was done within the second. */
async function requireNothingNew(
  context: WriteContext,
  { note, content, isBack }: Current,
  item: NoteItem,
): Promise<void> {
  if (item.created && isBack) return;
  if (item.created && note.pinned && !item.isPinned) throw changedSince("The note", "has been pinned");
  if (item.created && note.shared) throw changedSince("The note", "has been shared");
  if (!content || !item.deepHash) return;
  const { library, app, call } = context;
  const salt = Salt.of(library, item.stamp);
  const cells = cellsOf(content.document);
  const check = { op: "check", note: { ...expectation(library, note), cells } } as const;
  const isEdited = item.deepHash !== (salt.deepHash(content) ?? item.deepHash) ||
    (item.styles && hasMoreStyling(salt.styles(content) ?? {}, item.styles)) ||
    (item.created && cells && "refused" in await app.read(check, RESULTS.check, call));
  if (isEdited) throw edited();
}

/** The notes were all left in one folder, and all go to one other. */
async function moveBack(
  context: WriteContext,
  records: ItemRecords,
  all: Current[],
): Promise<(Note | ToolError)[]> {
  const [first] = all;
  if (!first) return [];
  const origin = destinationOf(context, records, first.left);
  if (origin instanceof ToolError) return all.map(() => origin);
  const expected = new Map(all.map(({ note, expected }) => [note, expected]));
  const [notes, to] = [[...expected.keys()], origin?.isTrash ? undefined : origin];
  warnOfSharing(context, notes, to);
  const restoring = context.library.folders.withId(first.note.folderId)?.isTrash;
  const via = to && [{ id: to.id, isPrivate: !first.left.fromShared }];
  return await moveBatch(context, notes, { to, restoring, via, expect: (note) => expected.get(note) ?? {} })
    .catch((error) => asToolError(error).code === "conflict" ? all.map(() => error) : Promise.reject(error));
}

/** Nothing for the trash. */
function destinationOf(
  { library: { folders } }: WriteContext,
  records: ItemRecords,
  left: Left,
): Folder | ToolError | undefined {
  if (left.created || !left.from) return undefined;
  const folder = folders.withId(currentFolderId(records, left.from));
  if (folder && folders.isShared(folder) && !left.fromShared) {
    return refusalError({ refused: "now_shared" }, "The note");
  }
  return folder ??
    new ToolError(
      "conflict",
      "The folder that it came from is gone. notes_restore_note or notes_move can put it in another.",
    );
}

/** From the copy in the trash, or from the note itself if lines were only added. */
function oldText(
  { library }: WriteContext,
  { oldLines, title, stamp }: NoteItem,
  current: Current,
  previous: Current | undefined,
): Partial<OldText> | undefined {
  if (!previous && !oldLines) return undefined;
  const { content } = previous ?? current;
  if (!content) throw notSavedYet();
  if (oldLines && !previous) {
    const document = onlyOldLines(content.document, oldLines.runs);
    const hash = Salt.of(library, stamp).wordsHash(document);
    if (hash && oldLines.hash && hash !== oldLines.hash) throw edited();
    return { document };
  }
  const [first, ...rest] = title ? withoutLabel(content.document).blocks : [];
  if (!title || first?.kind !== "paragraph") return { document: content.document };
  const line = title.isPlain
    ? paragraph(first.spans)
    : { ...first, ...title.size && { headingSize: title.size } };
  return { document: { blocks: [line, ...rest] } };
}

/** For a tick or a table cell, which leaves the plain text as it is. Nothing if that cannot be told. */
function isAsCopied({ content }: Current, previous: Current | undefined): boolean | undefined {
  const body = (document: Document): string =>
    withoutTagWords(toMarkdown({ blocks: withoutRealTags(document).blocks.slice(1) }), tagsIn(document))
      .trimEnd();
  return content && previous?.content &&
    body(content.document) === body(withoutLabel(previous.content.document));
}

function edited(): ToolError {
  return changedSince("The note", "has been edited");
}

function notSavedYet(): ToolError {
  return new ToolError(
    "unavailable",
    "Notes has not saved that change to its store yet. Try again in a few minutes.",
  );
}

function orThrow<T>(outcome: T | ToolError | undefined): T {
  if (outcome === undefined || outcome instanceof ToolError) throw outcome ?? notStarted();
  return outcome;
}

// Clears up after a refill that failed, or whose server was killed, so that no line is only in the trash.
import { asToolError, ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError, stepError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { bare, marksIn } from "../document/plain_text.ts";
import { tagsIn, withTags } from "../document/tags.ts";
import { noteWithId } from "../library/lookup.ts";
import { unsavedNote } from "../library/pending.ts";
import type { Note } from "../model.ts";
import { trashIdsOf } from "./address.ts";
import { HOLD_MS } from "./holds.ts";
import { changeInPlace, findInApp } from "./in_place.ts";
import { awaitingStore } from "./journal.ts";
import { moveOne } from "./move.ts";
import { forgetRefill, readRefills, saveRefill, type UnfinishedRefill } from "./refills.ts";
import { Salt } from "./stamps.ts";

/** A script can outlive its server by this long. */
const LATE_CUT_MS = 60_000;
const MARK = "\ufffc";
/** Names nothing, since the note may be locked or hidden. */
const UNNAMED =
  "An earlier edit of a note was cut short. If that note now lacks text, the user finds a copy " +
  "of it in Notes, in Recently Deleted.";

export interface Recovered {
  /** What the caller must hear. */
  message?: string;
  /** The note has all of the new text. */
  isEdited?: boolean;
}

/** Returns what the caller must hear. It never fails: what cannot be done now is tried at the next call. */
export async function recoverRefills(context: WriteContext, mayWrite: boolean): Promise<string[]> {
  const messages: (string | undefined)[] = [];
  for (const refill of await readRefills(context)) {
    messages.push((await recover(context, refill, mayWrite)).message);
  }
  return messages.filter((message) => message !== undefined);
}

export function recover(
  context: WriteContext,
  refill: UnfinishedRefill,
  mayWrite = true,
): Promise<Recovered> {
  return clearUp(context, refill, mayWrite).catch((error) => {
    asToolError(error);
    return refill.cut ? { message: `${UNNAMED} The next call tries again to bring it back.` } : {};
  });
}

/** One for each line that has words, and one for each tag, table and divider. */
export function lineHashes(salt: Salt, plaintext: string): string[] {
  const lines = [...plaintext.split("\n").map(bare).filter(Boolean), ...MARK.repeat(marksIn(plaintext))];
  return lines.map((line) => salt.hash(line) ?? "");
}

export function hasLines(salt: Salt, plaintext: string, wanted: string[]): boolean {
  const present = Map.groupBy(lineHashes(salt, plaintext), (hash) => hash);
  return wanted.every((hash) => present.get(hash)?.pop());
}

async function clearUp(
  context: WriteContext,
  refill: UnfinishedRefill,
  mayWrite: boolean,
): Promise<Recovered> {
  const { id, cut, copy, since } = refill;
  const library = context.libraryWithWrites();
  // The data folder can also serve another store.
  if (library.keyOf(id) === undefined) return {};
  const end = async (message?: string): Promise<Recovered> => {
    if (mayWrite) await forgetRefill(context, id);
    return { message };
  };
  const isHidden = library.hidden?.notes.some((note) => note.id === id);
  const found = isHidden ? "hidden" : await lookAt(context, refill, id);
  // It is left to a server that does not hide it.
  if (found === "hidden") return { message: cut && UNNAMED };
  if (!found) return end(cut && UNNAMED);
  const { note, state } = found;
  const [salt, age] = [Salt.withKey(library, refill.salt), Math.abs(Date.now() - since)];
  const subject = `An edit of "${note.name}", ${id},`;

  if (!cut) {
    const stray = mayWrite && await strayCopy(context, refill, salt);
    if (!stray) return copy.id || age > HOLD_MS ? end() : {};
    // The shortcut may have made it only just now.
    if (Date.now() - stray.modifiedAt < 10_000) await context.coolDown.start(stray.id);
    const madeIn = stray.folderId ?? refill.folderId;
    const trashed = await trashCopy(context, stray, refill.trashId);
    const content = awaitingStore(trashed);
    await context.journal.did({
      kind: "copy",
      note,
      before: state,
      after: state,
      copy: trashed,
      madeIn,
      content,
    });
    return end(
      `${subject} stopped before it changed the note. The copy that it had made is now in the trash.`,
    );
  }

  const has = (lines: string[]): boolean => hasLines(salt, state.plaintext, lines);
  const tagMarks = lineHashes(salt, MARK.repeat(cut.tags.length));
  if (has([...cut.after, ...tagMarks]) || has(cut.before)) {
    const mayBeUncut = has(cut.before) && lineHashes(salt, state.plaintext).length === cut.before.length;
    if (mayWrite && mayBeUncut && age < LATE_CUT_MS) {
      await saveRefill(context, { ...refill, cut: { ...cut, isLate: true } });
    } else await end();
    return cut.isLate ? {} : {
      message: `${subject} was interrupted, but no text is missing. Read it to see if the edit was made.`,
    };
  }
  const standby = copy.id
    ? await lookAt(context, { ...refill, folderId: refill.trashId }, copy.id)
    : undefined;
  if (standby === "hidden") return { message: UNNAMED };
  if (!standby) return end(`${subject} was cut short, and the copy of its text is gone.`);
  const cutShort = `${subject} was cut short, so that note lacks ${has(cut.after) ? "its tags" : "text"}. ` +
    `All that it held before is in the note ${standby.note.id}`;
  if (standby.note.folderId !== refill.trashId) return end(`${cutShort}.`);
  if (!mayWrite) return { message: `${cutShort}, in the trash. Ask the user to bring that back in Notes.` };

  if (has(cut.after)) {
    const tags = tagsIn(library.contentOf(standby.note).document)
      .filter((tag) => cut.tags.includes(salt.hash(nameKey(tag)) ?? ""));
    const addAll = async (): Promise<void> => {
      const found = await findInApp(context, note, { isFresh: true });
      const document = withTags(found.content.document, tags);
      await changeInPlace(context, found, { operation: "addTags", tags }, {
        text: "",
        marks: tags.length,
        document,
      });
    };
    // A script does not see which tags a note has, only that it has none.
    const hasNone = !has([...cut.after, ...tagMarks.slice(0, 1)]);
    const failure = !hasNone || tags.length < cut.tags.length || !(await context.shortcut()).can("addTags") ||
      await addAll().catch(asToolError);
    if (!failure) {
      return { ...await end(`${subject} was interrupted, and has now been finished.`), isEdited: true };
    }
  }
  const { folders } = library;
  const trash = folders.withId(refill.trashId);
  // Not into the trash again, and not where other people would read it.
  const to = [
    folders.withId(note.folderId),
    folders.withId(refill.folderId),
    trash && folders.defaultOf(trash.account),
  ]
    .find((folder) => folder && !folder.isTrash && !folders.isShared(folder));
  if (!to) return { message: UNNAMED };
  await moveOne(context, standby.note, { to, restoring: true, isRescue: true });
  return end(
    `${cutShort}, which was brought back from the trash to "${to.name}". The rest of the edit may still arrive if ` +
      "Shortcuts is asking something. Ask the user which of the two to keep.",
  );
}

/** As Notes.app shows it now. Nothing if it is locked or gone. */
async function lookAt(
  context: WriteContext,
  { folderId: homeId, trashId }: UnfinishedRefill,
  id: string,
): Promise<{ note: Note; state: NoteState } | "hidden" | undefined> {
  const { app, call, journal } = context;
  const states = await app.read({ op: "states", notes: [{ id, homeId, trashId }] }, RESULTS.states, call);
  if ("refused" in states) throw refusalError(states, "The note");
  const [seen] = states;
  if (seen && "refused" in seen && seen.refused !== "no_note") throw refusalError(seen, "The note");
  if (!seen || "refused" in seen) return seen?.hiddenIn ? "hidden" : undefined;
  if (seen.locked) return undefined;
  const state = seen.note;
  const known = noteWithId(context.libraryWithWrites(), id);
  const folderId = state.folderId ?? known?.folderId ?? homeId;
  const note = known ?? { ...unsavedNote(state, folderId), pending: awaitingStore(state) };
  if (known) journal.saw(known, { folderId });
  return { note: { ...note, folderId }, state };
}

/** The copy, if it is outside the trash and nobody has changed it. */
async function strayCopy(
  { app, call, library }: WriteContext,
  { id, folderId, copy }: UnfinishedRefill,
  salt: Salt,
): Promise<NoteState | undefined> {
  const request = { op: "survey", note: { id, homeId: folderId }, trashIds: trashIdsOf(library) } as const;
  const seen = await app.read(request, RESULTS.survey, call);
  if ("refused" in seen) throw refusalError(seen, "The note");
  return seen.namesakes.find(({ id, state }) =>
    state && (copy.id ? id === copy.id : !copy.knownIds.includes(id)) && copy.hash !== undefined &&
    salt.hash(bare(state.plaintext)) === copy.hash
  )?.state;
}

/** Returns it as it is there. */
export async function trashCopy(
  { app, call }: WriteContext,
  copy: NoteState,
  trashId: string,
): Promise<NoteState> {
  const { id, folderId: homeId, plaintext } = copy;
  const notes = [{ id, homeId, trashId, text: plaintext.replace(/\s/g, "") }];
  const result = await app.write({ op: "move", notes }, RESULTS.move, call);
  const [step] = "refused" in result ? [result] : result.steps;
  const error = step && stepError(step, "The copy");
  if (!error && step && "moved" in result) return { ...result.moved[id]?.note ?? copy, folderId: trashId };
  throw new ToolError(
    "unavailable",
    `The note was left as it is, because its copy could not be put in the trash first. ${
      error?.message ?? ""
    }`,
  );
}

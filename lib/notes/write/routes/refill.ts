// The script cuts the note down to its top, and the shortcut appends the rest. Meanwhile a copy lies in the trash,
// and a record on disk tells recovery.ts of it.
import { type Call, startCall } from "../../../common/call.ts";
import { asToolError, outcomeUnknown, ToolError } from "../../../common/errors.ts";
import { nameKey } from "../../../common/names.ts";
import { type Namesake, type NoteState, RESULTS } from "../../app/protocol.ts";
import type { Address } from "../../app/shortcut/request.ts";
import type { WriteContext } from "../../context.ts";
import { lossesBetween } from "../../document/losses.ts";
import type { Document } from "../../document/model.ts";
import { bare, marksIn } from "../../document/plain_text.ts";
import { newLabel, withLabel, withoutRealTags } from "../../document/refill.ts";
import { isBlankLine } from "../../document/spans.ts";
import { hashWordsIn, isAmong, tagsIn, withTags } from "../../document/tags.ts";
import {
  type ShortcutMarkdown,
  toShortcutMarkdown,
  toShortcutNote,
} from "../../document/to_shortcut_markdown.ts";
import { EMPTY } from "../../document/markdown/write_commonmark.ts";
import { WARNINGS } from "../../document/writable/changes.ts";
import { noteWithId } from "../../library/lookup.ts";
import { unsavedNote } from "../../library/pending.ts";
import type { Content, Folder } from "../../model.ts";
import { sureAddressOf, trashIdsOf } from "../address.ts";
import { bodyOf, contentOf } from "../create.ts";
import { cellsOf, guardFor, type Target } from "../guards.ts";
import { whileHeld } from "../holds.ts";
import {
  changeInPlace,
  findInApp,
  latest,
  marksFor,
  type NoteInApp,
  NotSingledOut,
  readBack,
  runOn,
} from "../in_place.ts";
import { awaitingStore } from "../journal.ts";
import { hasLines, lineHashes, recover, trashCopy } from "../recovery.ts";
import { forgetRefill, saveRefill, type UnfinishedRefill } from "../refills.ts";
import { NOT_SINGLED_OUT, type Refill, type Situation } from "../route.ts";
import { cutDown, landingFor } from "../situation.ts";
import { Salt } from "../stamps.ts";
import { isResized } from "./rewrite.ts";

/** Notes' search can take seconds to find a note that was just made or cut down. */
const SEARCH_PAUSES_MS = [500, 1_000, 1_500, 2_000, 3_000, 4_000, 4_000, 4_000];
/** With less time left, the note is not cut. */
const TIME_TO_FILL_MS = 10_000;

type Closed = Pick<Situation, "whyNoRefill">;

/** What the steps of one refill share. */
interface Job {
  context: WriteContext;
  target: Target;
  route: Refill;
  salt: Salt;
  record: UnfinishedRefill;
}

export async function refill(context: WriteContext, target: Target, route: Refill): Promise<Closed | void> {
  const start = await survey(context, target, route);
  if (typeof start === "string") return { whyNoRefill: () => start };
  const { landing, ...place } = start;
  const salt = Salt.for(context.library, target.note);
  const record: UnfinishedRefill = { id: target.note.id, since: Date.now(), salt: salt.key, ...place };
  const job = { context, target, route, salt, record };
  /** Throws, unless the edit could be finished after all. */
  const giveUp = async (error: unknown): Promise<true> => {
    const failure = asToolError(error);
    const { call } = context;
    // Only a run with no answer can still make a copy.
    if (!record.copy.id && failure.code !== "outcome_unknown") record.since = 0;
    const { message, isEdited } = await recover(
      await during(context, { ...call, cancelled: call.expired, stopping: call.expired }),
      record,
    );
    if (!isEdited) throw message ? failure.adding(message) : failure;
    return true;
  };

  const flaw = await makeCopy(job, landing).catch(giveUp);
  if (typeof flaw === "string") {
    await forgetRefill(context, record.id);
    return { whyNoRefill: () => flaw };
  }
  const refusal = await cut(job).catch(giveUp);
  if (refusal === true) return;
  if (refusal) {
    await forgetRefill(context, record.id);
    throw refusal;
  }
  // No cancelling stops this, and it ends early enough to bring the copy back.
  using call = startCall({ ...context.call, cancelled: undefined, limitMs: context.call.msUntilStopping() });
  await fill({ ...job, context: await during(context, call) }).then(
    () => forgetRefill(context, record.id),
    giveUp,
  );
}

async function during(context: WriteContext, call: Call): Promise<WriteContext> {
  const shortcut = (await context.shortcut()).during(call);
  return { ...context, call, shortcut: () => Promise.resolve(shortcut) };
}

/** What only Notes.app and Shortcuts can tell. A string says why there can be no refill. */
async function survey(
  context: WriteContext,
  target: Target,
  { top }: Refill,
): Promise<string | Pick<UnfinishedRefill, "folderId" | "trashId" | "copy"> & { landing: Folder }> {
  const { library, app, call, journal } = context;
  const { note, content } = target;
  const [guard, trashIds, future] = [
    guardFor(library, target),
    trashIdsOf(library),
    cutDown(note, content, top),
  ];
  const seen = await app.read({ op: "survey", ...guard, trashIds, title: future.name }, RESULTS.survey, call);
  if ("refused" in seen) throw journal.refused(note, seen);
  journal.saw(note, seen.note);
  const alike = await app.read({ op: "namesakes", title: seen.note.name, trashIds }, RESULTS.namesakes, call);
  if ("refused" in alike) throw journal.refused(note, alike);
  const folder = library.folders.withId(seen.note.folderId ?? note.folderId);
  const [landing, { trashId }] = [folder && landingFor(library, folder), guard.note];
  if (seen.shared || (folder && library.folders.isShared(folder))) return "It is shared.";
  // On macOS 26 the action takes no folder, so it uses the default account's.
  const landsElsewhere = (await context.shortcut()).setup.copy?.form === 26 &&
    landing?.id !== alike.defaultFolderId;
  if (!folder || !landing || !trashId || landsElsewhere) {
    return "The shortcut cannot make a copy first. On macOS 26, iCloud must be the default account in Notes.";
  }
  const address = sureAddressOf(context.libraryWithWrites(), future, seen.namesakes);
  if (!address) return NOT_SINGLED_OUT;
  if (address.title === seen.note.name && seen.note.plaintext.includes(address.phrase ?? "")) {
    const found = { note, content, state: seen.note, address, pauses: SEARCH_PAUSES_MS.slice(0, 5) };
    const error = await runOn(context, found, { operation: "find" }).catch(asToolError);
    if (error instanceof NotSingledOut) return NOT_SINGLED_OUT;
    if (error) throw error;
  }
  return { folderId: folder.id, trashId, landing, copy: { knownIds: alike.namesakes.map(({ id }) => id) } };
}

/** Makes the copy, reads it back and trashes it. Returns what is wrong with it. */
async function makeCopy(job: Job, landing: Folder): Promise<string | undefined> {
  const { context, target: { note, content: held }, route, salt, record } = job;
  const { app, call, journal, library } = context;
  const [tags, label, plain] = [tagsIn(route.copied), newLabel(), withoutRealTags(route.copied)];
  const wanted = toShortcutNote(tags.length > 0 ? withLabel(plain, label) : plain);
  record.copy.hash = salt.hash(bare(wanted.title + wanted.text));
  await saveRefill(context, record);

  const { knownIds } = record.copy;
  const search = { op: "namesakes", title: wanted.title, trashIds: trashIdsOf(library), knownIds } as const;
  const isNew = ({ id, state }: Namesake): boolean => state !== undefined && !library.hasSaved(id);
  const shortcut = await context.shortcut();
  let copy = await whileHeld(context, note, { kind: "copy", knownIds }, async () => {
    // An action with no text would ask the user for some.
    const request = { operation: "create", title: wanted.title, markdown: wanted.markdown || EMPTY } as const;
    const result = await context.coolDown.after(() => shortcut.run(request));
    if (result.outcome === "refused") {
      throw new ToolError("unavailable", `No copy could be made. ${shortcut.advice}`);
    }
    if (result.outcome !== "done") throw result.error;
    return readBack(context, async () => {
      const seen = await app.readBack(search, RESULTS.namesakes, call);
      const made = "refused" in seen ? [] : seen.namesakes.filter(isNew);
      return made.length === 1 ? made[0]?.state : undefined;
    });
  });
  record.copy = { ...record.copy, id: copy.id, hash: salt.hash(bare(copy.plaintext)) };
  await saveRefill(context, record);
  const before = { modifiedAt: note.modifiedAt ?? 0, plaintext: held.text };
  const [title] = plain.blocks;
  const tell = (copy: NoteState, document: Document): Promise<void> => {
    const content: Content = { ...contentOf({ document }, copy), expected: true };
    return journal.did({
      kind: "copy",
      note,
      before,
      after: before,
      copy,
      madeIn: landing.id,
      content,
      title,
    });
  };
  await tell(copy, wanted.document);

  const check = async (): Promise<NoteState | undefined> => {
    const expected = { id: copy.id, homeId: landing.id, cells: cellsOf(wanted.document) };
    const seen = await app.readBack({ op: "check", note: expected }, RESULTS.check, call);
    return "refused" in seen ? undefined : seen.note;
  };
  const isTrue = saysJust(copy, wanted) && (!cellsOf(wanted.document) || await check() !== undefined);
  if (isTrue && tags.length > 0) {
    const [address, marks] = [{ title: copy.name, phrase: label }, marksIn(copy.plaintext) + tags.length];
    const found = {
      note: unsavedNote(copy, landing.id),
      content: held,
      state: copy,
      address,
      pauses: SEARCH_PAUSES_MS,
    };
    const error = await context.coolDown.after(
      () => runOn(context, found, { operation: "addTags", tags }),
      copy.id,
    )
      .catch(asToolError);
    if (error instanceof NotSingledOut) {
      await tell(await trashCopy(context, copy, record.trashId), wanted.document);
      return "Shortcuts did not find the copy that it had just made, which is now in the trash. Try again in a moment.";
    }
    if (error) throw error;
    copy = await readBack(
      context,
      async () => [await check()].find((it) => it && marksIn(it.plaintext) >= marks),
    );
  }
  const whole = withTags(wanted.document, isTrue ? tags : []);
  await tell(await trashCopy(context, copy, record.trashId), whole);

  // A script sees no ticks, styles or links. By now the store may.
  const saved = await context.reopen();
  const stored = noteWithId(saved, copy.id);
  const content = stored && saved.contentOf(stored);
  const losses = content?.state === "whole" && bare(content.text) === bare(copy.plaintext) &&
      marksIn(content.text) === marksIn(copy.plaintext)
    ? lossesBetween(whole, content.document)
    : [];
  if (isTrue && losses.length === 0) return undefined;
  return `A copy that the shortcut made first ${
    losses.length > 0 ? `lacked ${losses.join("; ")}` : "did not have the same lines"
  }; it is in the trash.`;
}

/** Line by line, the empty ones too. One of those may appear or go below the title. */
function saysJust({ plaintext }: NoteState, { document: { blocks } }: ShortcutMarkdown): boolean {
  const normal = (lines: string[]): string =>
    lines.map((line) => line.replace(/\s/g, "")).join("\n").replace(/\n+/, "\n").trim();
  const expected = blocks.map((block) =>
    block.kind === "table" ? "\ufffc" : block.spans.map(({ text, embed }) => embed ? "\ufffc" : text).join("")
  );
  return normal(plaintext.split("\n")) === normal(expected);
}

/** Returns why the note was left as it is. */
async function cut(job: Job): Promise<ToolError | void> {
  const { context, target, route: { top, rest, tags, isReplace }, salt, record } = job;
  const { app, call, journal, library } = context;
  if (call.stopping.aborted || call.msUntilStopping() < TIME_TO_FILL_MS) {
    return new ToolError(
      "unavailable",
      "The request was cancelled, or had too little time left, so the note was left as it is.",
    );
  }
  const [note, held] = [latest(context, target.note), target.content];
  const { text, document } = toShortcutMarkdown(rest);
  const filled = [cutDown(note, held, top).plaintext, text, "\ufffc".repeat(marksFor(document))].join("\n");
  record.since = Date.now();
  record.cut = {
    before: lineHashes(salt, held.text),
    after: lineHashes(salt, filled),
    tags: tags.map((tag) => salt.hash(nameKey(tag)) ?? ""),
  };
  await saveRefill(context, record);
  const guard = guardFor(library, target);
  const request = {
    op: "rewrite",
    ...guard,
    note: { ...guard.note, isPrivate: true },
    body: bodyOf(top),
  } as const;
  const result = await app.write(request, RESULTS.rewrite, call);
  if ("refused" in result) {
    if (result.refused === "no_effect" || result.refused === "unconfirmed") {
      throw outcomeUnknown("Notes", "Notes did not confirm the change.");
    }
    return journal.refused(note, result.refused === "now_shared" ? { refused: "shared" } : result);
  }
  const after = result.note;
  // The user may have typed between the script's write and its look.
  const isOurs = bare(after.plaintext) === request.body.text;
  await journal.did({
    kind: isReplace ? "replace" : "rewrite",
    note,
    before: { modifiedAt: guard.note.modifiedAt ?? 0, plaintext: held.text },
    after,
    held,
    content: isOurs ? contentOf(top, after) : awaitingStore(after),
    isResized: isResized(result, top.document.blocks),
  });
}

/** Adds the rest, and the tags. Whatever the user has typed meanwhile stays. */
async function fill(
  { context, target: { note }, route: { top, rest, tags, copied }, salt, record }: Job,
): Promise<void> {
  let known: Address | undefined;
  const find = async (): Promise<NoteInApp> => {
    const found = await findInApp(context, note, {});
    // Notes' search has had the longest to learn the words at the top.
    const isKnown = known?.title === found.state.name && found.state.plaintext.includes(known.phrase ?? "");
    known = isKnown && found.address ? known : found.address;
    return { ...found, address: known, pauses: SEARCH_PAUSES_MS };
  };
  const [first, ...others] = rest.blocks;
  if (first) {
    const found = await find();
    const addsGap = (await context.shortcut()).setup.features.seam === false ||
      found.state.plaintext.endsWith("\n");
    const { markdown, document, text, warnings } = toShortcutMarkdown(
      addsGap && isBlankLine(first) ? { blocks: others } : rest,
    );
    if (markdown) {
      await changeInPlace(context, found, { operation: "append", markdown }, {
        text,
        marks: marksFor(document),
        document: { blocks: [...found.content.document.blocks, ...document.blocks] },
        isAmongOthers: ({ plaintext }) => hasLines(salt, plaintext, record.cut?.after ?? []),
      });
    }
    const hasNoNewTag = hashWordsIn(rest).every(isAmong(hashWordsIn(copied)));
    context.warn(...warnings.filter((warning) => !(hasNoNewTag && warning === WARNINGS.typedTag)));
  }
  context.warn(...top.warnings.filter((warning) => warning !== WARNINGS.tag));
  if (tags.length === 0) return;
  const found = await find();
  await changeInPlace(context, found, { operation: "addTags", tags }, {
    text: "",
    marks: tags.length,
    document: withTags(found.content.document, tags),
    isAmongOthers: ({ plaintext }) => marksIn(plaintext) >= marksIn(found.state.plaintext) + tags.length,
  });
}

import { clock } from "../../common/clock.ts";
import { asToolError, ToolError } from "../../common/errors.ts";
import { type Body, type ExpectedFolder, type Namesake, type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import { featuresIn } from "../app/shortcut/features.ts";
import { ICLOUD_DEFAULT_FOLDER } from "../app/shortcut/workflow.ts";
import type { WriteContext } from "../context.ts";
import { withTitle } from "../document/edit.ts";
import type { Document } from "../document/model.ts";
import { bare, marksIn, plainText, titleOf } from "../document/plain_text.ts";
import { toNotesHtml } from "../document/to_html.ts";
import { needsShortcut, toShortcutNote } from "../document/to_shortcut_markdown.ts";
import { toWritable, type Writable } from "../document/writable.ts";
import { unsavedNote } from "../library/pending.ts";
import type { Content, Folder, Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { addressOf, canSingleOut, trashIdsOf } from "./address.ts";
import { addTags, readDetails } from "./details.ts";
import { type BodyArgs, parseBody } from "./edits.ts";
import { findDestination, viaName } from "./guards.ts";
import { whileHeld } from "./holds.ts";
import { marksFor, NotSingledOut, readBack } from "./in_place.ts";
import { moveBatch } from "./move.ts";
import { landingFor } from "./situation.ts";

type Creation = Extract<Change, { kind: "create" }>;

/** Between tries at tagging a new note, which Shortcuts does not find at once. */
const SEARCH_PAUSES_MS = [2_000, 5_000, 10_000];

/** Without a folder or tags this does not ask for the library, and so needs no Full Disk Access. */
export async function createNote(
  context: WriteContext,
  args: BodyArgs & { name: string; folder?: string; tags?: string[] },
): Promise<NoteWritten> {
  const wanted = withTitle(args.name, parseBody(args, context.warn));
  const folder = args.folder === undefined ? undefined : findDestination(context.library, args.folder);
  const { add: tags } = await readDetails(context, { add_tags: args.tags });
  if (tags.length > 0) await requireTaggable(context, wanted, folder);
  const made = await makeNote(context, wanted, folder, folder && viaName(context.library, args.folder));
  if (tags.length > 0) {
    await tagNew(context, made.note, tags).catch((error) => {
      const { code, message } = asToolError(error);
      throw new ToolError(
        code,
        `The note was made, so do not repeat the call: its id is ${made.note.id}. Then its tags failed, which ` +
          `add_tags in notes_update can set: ${message}`,
      );
    });
  }
  return made;
}

async function requireTaggable(context: WriteContext, wanted: Document, folder?: Folder): Promise<void> {
  const { library, app, call } = context;
  await (await context.shortcut()).requireInstalled();
  const note = { id: "", name: titleOf(wanted), plaintext: plainText(wanted) };
  const search = { op: "namesakes", title: note.name, trashIds: trashIdsOf(library) } as const;
  const seen = await app.read(search, RESULTS.namesakes, call);
  if ("refused" in seen) throw refusalError(seen, "The new note");
  const { folders } = library.unfiltered;
  const account = (folder ?? folders.find(({ id }) => id === seen.defaultFolderId))?.account;
  if (
    !folders.some((each) => each.identifier === ICLOUD_DEFAULT_FOLDER && each.account.key === account?.key)
  ) {
    throw new ToolError(
      "unsupported",
      "Tags are only known to work in iCloud. Name a folder there, or leave tags out and then try add_tags in notes_update.",
    );
  }
  if (addressOf(library, note, seen.namesakes) && canSingleOut(library, note, () => note.plaintext)) return;
  throw new ToolError(
    "ambiguous",
    `Shortcuts, which sets the tags, finds a note by its words, and could not single out "${note.name}". ` +
      "Give it a title with a word that similar titles lack, or leave tags out.",
  );
}

async function tagNew(context: WriteContext, note: Note, tags: string[]): Promise<void> {
  for (const pause of [...SEARCH_PAUSES_MS, undefined]) {
    try {
      return await addTags(context, note, tags, { isFresh: true });
    } catch (error) {
      if (!(error instanceof NotSingledOut) || pause === undefined) throw error;
      await clock.wait(pause, context.call.stopping);
    }
  }
}

async function makeNote(
  context: WriteContext,
  wanted: Document,
  folder?: Folder,
  via?: ExpectedFolder[],
): Promise<NoteWritten> {
  const written = toWritable(wanted);
  // A script makes all else as well or better: underlines and colours, for one.
  const made = wanted.blocks.slice(1).some(needsShortcut) &&
    await shouldUseShortcut(context, wanted).catch(asToolError) === true &&
    await createByShortcut(context, wanted, { folder, via });
  if (made) {
    const { name, account } = context.library.folderOf(made.note);
    context.warn(...made.warnings);
    return { kind: "note", note: made.note, isEdit: true, madeIn: { folder: name, account: account.name } };
  }
  const request = { op: "create", body: bodyOf(written), folderId: folder?.id, via } as const;
  const result = await context.app.write(request, RESULTS.create, context.call);
  if ("refused" in result) throw refusalError(result, "The new note");
  const change = created(result.note, result.folderId, contentOf(written, result.note));
  await context.journal.did(change);
  context.warn(...warningsFor(written, result.note));
  const madeIn = { folder: result.folderName, account: result.accountName };
  return { kind: "note", note: change.note, isEdit: true, madeIn };
}

async function shouldUseShortcut(context: WriteContext, { blocks }: Document): Promise<boolean> {
  const shortcut = await context.shortcut();
  // Real links and tables are worth more than real headings, but not than boxes that can be ticked.
  const isWorthIt = featuresIn(blocks).includes("checklists") ||
    shortcut.makeable({ blocks: blocks.slice(1) }).warnings.length === 0;
  // Only the store tells which folders are in iCloud.
  return isWorthIt && shortcut.can("create") && context.library.accounts.length > 0;
}

/** `folder` is by default that of Notes.app. Nothing if the shortcut cannot make this note there. */
export async function createByShortcut(
  context: WriteContext,
  wanted: Document,
  { folder, via = [], ...origin }:
    & { folder?: Folder; via?: ExpectedFolder[] }
    & Pick<Creation, "replaces" | "base">,
): Promise<{ note: Note; warnings: string[] } | undefined> {
  const { library, app, call } = context;
  const shortcut = await context.shortcut();
  const asked = toShortcutNote(wanted);
  const simpler = shortcut.makeable({ blocks: asked.document.blocks.slice(1) });
  const { title, markdown, document, text } = simpler.warnings.length === 0
    ? asked
    : toShortcutNote({ blocks: [...asked.document.blocks.slice(0, 1), ...simpler.document.blocks] });
  const warnings = [...asked.warnings, ...simpler.warnings];
  if (!markdown) return undefined;

  const search = { op: "namesakes", title, trashIds: trashIdsOf(library) } as const;
  const before = await app.read(
    { ...search, via: [...via, ...folder ? [{ id: folder.id }] : []] },
    RESULTS.namesakes,
    call,
  );
  if ("refused" in before) throw refusalError(before, "The new note");
  const home = folder ?? library.folders.withId(before.defaultFolderId);
  const landing = home && landingFor(library, home);
  // On macOS 26 the action takes no folder, so it uses the default account's.
  if (!home || !landing || (shortcut.setup.copy?.form === 26 && landing.id !== before.defaultFolderId)) {
    return undefined;
  }

  const knownIds = before.namesakes.map(({ id }) => id);
  const isMade = ({ id, state }: Namesake): boolean =>
    state !== undefined && !library.hasSaved(id) &&
    bare(state.plaintext) === bare(title + text) && marksIn(state.plaintext) >= marksFor(document);
  const make = async (): Promise<NoteState | undefined> => {
    const result = await context.coolDown.after(() => shortcut.run({ operation: "create", title, markdown }));
    if (result.outcome === "refused") return undefined;
    if (result.outcome !== "done") throw result.error;
    return readBack(context, async () => {
      const after = await app.readBack({ ...search, knownIds }, RESULTS.namesakes, call);
      const made = "refused" in after ? [] : after.namesakes.filter(isMade);
      return made.length === 1 ? made[0]?.state : undefined;
    });
  };
  const { replaces } = origin;
  const sign = {
    kind: "copy",
    knownIds: replaces && knownIds.includes(replaces.id) ? knownIds : undefined,
  } as const;
  const state = await (replaces ? whileHeld(context, replaces, sign, make) : make());
  if (!state) return undefined;

  const content: Content = { ...contentOf({ document }, state), expected: true };
  const change = created(state, (library.folders.withId(state.folderId) ?? landing).id, content);
  await context.journal.did({ ...change, ...origin });
  const { note } = change;
  const [moved] = note.folderId === home.id ? [true] : await moveBatch(context, [note], { to: home })
    .catch((error) => [asToolError(error)]);
  if (moved !== undefined && !(moved instanceof ToolError)) {
    return { note: { ...note, folderId: home.id }, warnings };
  }
  const where = library.folderOf(note).name;
  context.warn(
    `The note was made in "${where}", but moving it to "${home.name}" failed. ${moved?.message ?? ""}`,
  );
  return { note, warnings };
}

export function created(after: NoteState, folderId: string, content: Content): Creation {
  return { kind: "create", note: { ...unsavedNote(after, folderId), pending: content }, after, content };
}

export function bodyOf({ document }: Writable): Body {
  return { html: toNotesHtml(document), text: textIn(document) };
}

/** How Notes is expected to store what was written. */
export function contentOf({ document }: { document: Document }, { plaintext }: NoteState): Content {
  return { document, text: plaintext, state: "whole", warnings: [], attachments: [] };
}

/** What came out other than asked, given the note as read back. */
export function warningsFor({ document, warnings }: Writable, { plaintext }: NoteState): string[] {
  if (bare(plaintext) === textIn(document)) return warnings;
  return [...warnings, "The text in Notes differs from what was sent. Check the note in Notes."];
}

function textIn({ blocks }: Document): string {
  return bare(plainText({ blocks: blocks.filter(({ kind }) => kind === "paragraph") }));
}

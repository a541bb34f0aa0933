import { asToolError, ToolError } from "../../common/errors.ts";
import { type Body, type ExpectedFolder, type Namesake, type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { withTitle } from "../document/edit.ts";
import type { Document } from "../document/model.ts";
import { bare, marksIn, plainText } from "../document/plain_text.ts";
import { toNotesHtml } from "../document/to_html.ts";
import { needsShortcut, toShortcutNote } from "../document/to_shortcut_markdown.ts";
import { toWritable, type Writable } from "../document/writable.ts";
import { unsavedNote } from "../library/pending.ts";
import type { Content, Folder, Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { trashIdsOf } from "./address.ts";
import { type BodyArgs, parseBody } from "./edits.ts";
import { findDestination, viaName } from "./guards.ts";
import { whileHeld } from "./holds.ts";
import { marksFor, readBack } from "./in_place.ts";
import { moveBatch } from "./move.ts";
import { landingFor } from "./situation.ts";

type Creation = Extract<Change, { kind: "create" }>;

/** Without a folder this does not ask for the library, and so needs no Full Disk Access. */
export async function createNote(
  context: WriteContext,
  args: BodyArgs & { name: string; folder?: string },
): Promise<NoteWritten> {
  const wanted = withTitle(args.name, parseBody(args, context.warn));
  const written = toWritable(wanted);
  const folder = args.folder === undefined ? undefined : findDestination(context.library, args.folder);
  const via = folder && viaName(context.library, args.folder);
  // A script makes all else as well or better: underlines and colours, for one.
  const made = wanted.blocks.slice(1).some(needsShortcut) &&
    await canUseShortcut(context).catch(asToolError) === true &&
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

/** Only the store tells which folders are in iCloud. */
async function canUseShortcut(context: WriteContext): Promise<boolean> {
  return (await context.shortcut()).can("create") && context.library.accounts.length > 0;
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
  const { title, markdown, document, text, warnings } = toShortcutNote(wanted);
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

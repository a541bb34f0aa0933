import { ToolError } from "../../../common/errors.ts";
import { type ExpectedFolder, type Namesake, RESULTS } from "../../app/protocol.ts";
import { refusalError } from "../../app/refusals.ts";
import { ICLOUD_DEFAULT_FOLDER } from "../../app/shortcut/workflow.ts";
import type { WriteContext } from "../../context.ts";
import { withTitle } from "../../document/edit.ts";
import type { Document } from "../../document/model.ts";
import { titleOf } from "../../document/plain_text.ts";
import { paragraph, plainSpans } from "../../document/spans.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { toShortcutMarkdown } from "../../document/to_shortcut_markdown.ts";
import { type Version, versionOf } from "../../library/revisions.ts";
import { trashIdsOf } from "../../library/rivals.ts";
import type { Content, Folder, Note } from "../../model.ts";
import { bare } from "../text/draft.ts";
import { marksFor, marksIn } from "../guards/effect.ts";
import { whileHeld } from "../guards/holds.ts";
import { readBack } from "./change.ts";
import { moveBatch } from "../move.ts";

export interface Created {
  note: Note & { pending: Content };
  version: Version;
  warnings: string[];
  /** It was made, but could not be moved to its folder. A warning says so. */
  isAstray: boolean;
}

export interface Destination {
  /** By default, the default folder of Notes.app. */
  folder?: Folder;
  via?: ExpectedFolder[];
  /** The note that it is to replace. */
  original?: Note;
}

/** Where a note that the shortcut makes lands first. Nothing if it cannot make one for `destination`. */
export async function landingFor(context: WriteContext, destination: Folder): Promise<Folder | undefined> {
  if (!(await context.shortcut()).can("create")) return undefined;
  const landing = context.library.folders.defaultOf(destination.account);
  return landing?.identifier === ICLOUD_DEFAULT_FOLDER ? landing : undefined;
}

/** Nothing if the shortcut cannot make this note here; then nothing was changed. */
export async function createByShortcut(
  context: WriteContext,
  wanted: Document,
  { folder, via = [], original }: Destination,
): Promise<Created | undefined> {
  const { library, app, call } = context;
  const shortcut = await context.shortcut();
  const title = titleOf(wanted);
  if (!title) return undefined;
  const heading = paragraph(plainSpans(title), "title");
  const { markdown, document, text, warnings } = toShortcutMarkdown(bodyOf(title, wanted));
  if (!markdown) return undefined;

  const search = { op: "namesakes", title, trashIds: trashIdsOf(library) } as const;
  const before = await app.read(
    { ...search, via: [...via, ...folder ? [{ id: folder.id }] : []] },
    RESULTS.namesakes,
    call,
  );
  if ("refused" in before) throw refusalError(before, "The new note");
  const home = folder ?? library.folders.withId(before.defaultFolderId);
  const landing = home && await landingFor(context, home);
  // On macOS 26 the action takes no folder, so it uses the default account's.
  if (!home || !landing || (shortcut.setup.copy?.form === 26 && landing.id !== before.defaultFolderId)) {
    return undefined;
  }

  const knownIds = before.namesakes.map(({ id }) => id);
  const isMade = ({ id, state }: Namesake): boolean =>
    state !== undefined && !library.store.hasRow(id) &&
    bare(state.plaintext) === bare(title + text) && marksIn(state.plaintext) >= marksFor(document);
  const make = async (): Promise<Namesake["state"]> => {
    const result = await shortcut.run({ operation: "create", title, markdown });
    if (result.outcome === "refused") return undefined;
    if (result.outcome !== "done") throw result.error;
    return readBack(async () => {
      const after = await app.readBack({ ...search, knownIds }, RESULTS.namesakes, call);
      const made = "refused" in after ? [] : after.namesakes.filter(isMade);
      return made.length === 1 ? made[0]?.state : undefined;
    });
  };
  const copy = {
    kind: "copy",
    knownIds: original && knownIds.includes(original.id) ? knownIds : undefined,
  } as const;
  const state = await (original ? whileHeld(context, original, copy, make) : make());
  if (!state) return undefined;

  const pending: Content = {
    document: { blocks: [heading, ...document.blocks] },
    text: state.plaintext,
    state: "whole",
    warnings: [],
    attachments: [],
    expected: true,
  };
  const version = versionOf(state, pending, toMarkdown(pending.document));
  context.revisions.noteWritten(state.id, version);
  const made = context.pending.noteCreated(
    state,
    (library.folders.withId(state.folderId) ?? landing).id,
    pending,
  );
  const note = await moveHome(context, made, home);
  return { note: { ...note, pending }, version, warnings, isAstray: note.folderId !== home.id };
}

/** The shortcut takes the title as plain text, so a first line that is more than that stays below it. */
function bodyOf(title: string, wanted: Document): Document {
  const [first, ...rest] = withTitle(title, wanted).blocks;
  const hasLink = first?.kind === "paragraph" && first.spans.some(({ link }) => link);
  return { blocks: hasLink ? [paragraph(first.spans), ...rest] : rest };
}

async function moveHome(context: WriteContext, note: Note, to: Folder): Promise<Note> {
  if (note.folderId === to.id) return note;
  const [outcome] = await moveBatch(context, [note], { to }).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    return [error];
  });
  if (Array.isArray(outcome)) {
    return outcome[0]?.kind === "note" ? outcome[0].after : { ...note, folderId: to.id };
  }
  const where = context.library.folderOf(note).name;
  context.warn(
    `The note was made in "${where}", but moving it to "${to.name}" failed. ${outcome?.message ?? ""}`,
  );
  return note;
}

import { ToolError } from "../../common/errors.ts";
import { type NoteState, RESULTS } from "../app/protocol.ts";
import { refusalError } from "../app/refusals.ts";
import type { WriteContext } from "../context.ts";
import { withTitle } from "../document/edit.ts";
import type { Note } from "../model.ts";
import type { Change, NoteWritten } from "../written.ts";
import { confirmInStore, needsShortcut } from "./in_place/confirm_in_store.ts";
import { createByShortcut, type Created } from "./in_place/create.ts";
import { findDestination } from "./guards/destination.ts";
import { Draft } from "./text/draft.ts";
import { type BodyArgs, parseBody } from "./text/edits.ts";
import { viaName } from "./guards/expectation.ts";

export interface CreateArgs extends BodyArgs {
  name: string;
  folder?: string;
}

/** Without a folder this does not ask for the library, and so needs no Full Disk Access. */
export async function createNote(context: WriteContext, args: CreateArgs): Promise<NoteWritten> {
  const { name, folder } = args;
  const wanted = withTitle(name, parseBody(args, context.warn));
  const draft = new Draft(wanted);
  const home = folder === undefined ? undefined : findDestination(context.library, folder);
  const place = home ? { folderId: home.id, via: viaName(context.library, folder) } : {};
  // A script makes all else as well or better: underlines and colours, for one.
  if (wanted.blocks.slice(1).some(needsShortcut) && await canUseShortcut(context)) {
    const created = await createByShortcut(context, wanted, { folder: home, via: place.via });
    if (created) return shortcutWritten(context, created);
  }
  const made = await context.app.write(
    { op: "create", body: draft.body, ...place },
    RESULTS.create,
    context.call,
  );
  if ("refused" in made) throw refusalError(made, "The new note");
  const note = rememberNew(context, made.note, made.folderId, draft);
  context.warn(...draft.warningsFor(made.note));
  const madeIn = { folder: made.folderName, account: made.accountName };
  return { kind: "note", changes: [{ kind: "note", after: note }], note, revision: draft.revision, madeIn };
}

/** Only the store tells which folders are in iCloud. */
async function canUseShortcut(context: WriteContext): Promise<boolean> {
  try {
    return (await context.shortcut()).can("create") && context.library.accounts.length > 0;
  } catch (error) {
    if (error instanceof ToolError) return false;
    throw error;
  }
}

async function shortcutWritten(
  context: WriteContext,
  { note, version, warnings }: Created,
): Promise<NoteWritten> {
  const changes: Change[] = [{ kind: "note", after: note }];
  const { name, account } = context.library.folderOf(note);
  context.warn(...warnings);
  const revision = await confirmInStore(context, changes) ?? version.revision;
  return { kind: "note", changes, note, revision, madeIn: { folder: name, account: account.name } };
}

export function rememberNew(
  { pending, revisions }: WriteContext,
  state: NoteState,
  folderId: string,
  draft: Draft,
): Note {
  revisions.noteWritten(state.id, draft.versionFor(state));
  return pending.noteCreated(state, folderId, draft.contentFor(state));
}

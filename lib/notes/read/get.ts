import { ToolError } from "../../common/errors.ts";
import { type Reply, withoutEmpty } from "../../common/replies.ts";
import { RESULTS } from "../app/protocol.ts";
import { refusalError, subjectOf } from "../app/refusals.ts";
import type { ReadContext } from "../context.ts";
import { type BodyWindow, formatWholeNote } from "../format/body.ts";
import { successorsOf } from "../library/copies.ts";
import { findNote, noteWithId } from "../library/lookup.ts";
import type { Content, Note } from "../model.ts";
import { addressOf } from "../write/address.ts";
import { editsAllowed } from "../write/route.ts";
import { situationOf } from "../write/situation.ts";
import { recordShown } from "./shown.ts";

export async function getNote(
  context: ReadContext,
  args: { identifier: string } & BodyWindow,
): Promise<Reply> {
  const note = findNote(context.library, args.identifier);
  const stored = context.library.contentOf(note);
  const isInApp = stored.state === "undecodable" || (note.partial && !note.locked && !context.unaskedMail);
  const content = !isInApp ? stored : await readInApp(context, note).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    return { ...stored, warnings: [`Notes.app could not be asked for it instead. ${error.message}`] };
  });
  const reply = formatWholeNote(context, note, content, args, {
    edits: await editsPossible(context, note, content),
    ...withoutEmpty({ replacedBy: await replacedBy(context, note) }),
  });
  recordShown(context, note, content, reply, args.offset);
  return reply;
}

/** An old link still leads to the original, in the trash. */
async function replacedBy({ library, history }: ReadContext, note: Note): Promise<string | undefined> {
  if (!library.folderOf(note).isTrash) return undefined;
  const ids = await history.records().then((records) => successorsOf(records, note.id), () => []);
  return ids.map((id) => noteWithId(library, id)).findLast((each) => each && !library.folderOf(each).isTrash)
    ?.id;
}

/** What notes_update can do to a note's text without `force`. */
async function editsPossible(context: ReadContext, note: Note, content: Content): Promise<string> {
  const { library, app } = context;
  if (!app.isInUse || note.partial || library.folderOf(note).isTrash) return "none";
  const allowed = editsAllowed(await situationOf(context, note, content));
  return allowed === "append" && !addressOf(library, { ...note, plaintext: content.text }) ? "none" : allowed;
}

/** A note as Notes.app gives it to scripts. */
async function readInApp({ app, call }: ReadContext, note: Note): Promise<Content> {
  const result = await app.read({ op: "read", id: note.id }, RESULTS.read, call);
  if ("refused" in result) throw refusalError(result, subjectOf(note));
  const { fromHtml } = await import("../document/from_html.ts");
  return {
    document: fromHtml(result.html),
    text: result.plaintext,
    state: "partial",
    warnings: note.partial ? [] : [
      "This note's stored body could not be decoded, so it was read through Notes.app, " +
      "which leaves out attachments, ticks, tags and link targets.",
    ],
    attachments: [],
  };
}

import { ToolError } from "../../common/errors.ts";
import { Illustrated, type Reply } from "../../common/replies.ts";
import { readFileText } from "../../system/file_text.ts";
import { loadPicture } from "../../system/pictures.ts";
import type { ReadContext } from "../context.ts";
import { formatAttachment } from "../format/attachment.ts";
import { type Note, parseScriptId } from "../model.ts";
import { Attachment } from "../store/attachment.ts";
import { type AttachmentRow, INLINE_UTI_PREFIX, TABLE_UTI } from "../store/attachment_rows.ts";
import type { AttachmentFiles } from "../store/files.ts";

export async function getAttachment(
  context: ReadContext,
  { id, offset = 0 }: { id: string; offset?: number },
): Promise<Reply | Illustrated> {
  const rows = context.library.store.attachments();
  const row = findRow(context, id);
  const note = row && await ownerOf(context, row);
  if (!row || !note) {
    throw new ToolError(
      "not_found",
      `No note has an attachment with the id "${id}". notes_get lists the attachments of a note.`,
    );
  }
  if (row.uti === TABLE_UTI || row.uti.startsWith(INLINE_UTI_PREFIX)) {
    throw new ToolError(
      "invalid_argument",
      `That is part of a note's body. Read it with notes_get of ${note.id}.`,
    );
  }
  const attachment = new Attachment(row, rows);
  if (note.locked || attachment.details.locked) {
    throw new ToolError("locked", "This attachment is in a locked note. It can only be opened in Notes.");
  }
  const files = context.library.filesOf(note);
  const path = offset === 0 ? picturePath(context, attachment, files) : undefined;
  const picture = path === undefined ? undefined : await loadPicture(path, context.call.expired);
  if (picture && "whyNot" in picture) context.warn(`The picture at ${path} is not shown: ${picture.whyNot}.`);
  const filePath = files.fileOf(attachment);
  const file = filePath === undefined ? undefined : await readFileText(filePath, row.uti, context.call);
  const reply = formatAttachment(context, note, attachment, file, offset);
  return picture && "bytes" in picture ? new Illustrated(reply, picture) : reply;
}

function picturePath(
  context: ReadContext,
  attachment: Attachment,
  files: AttachmentFiles,
): string | undefined {
  const { kind, row } = attachment;
  const cropped = row.parentKey === undefined ? undefined : files.croppedPageOf(attachment);
  const own = kind === "picture" || kind === "drawing" ? cropped ?? files.fileOf(attachment) : undefined;
  return own ?? files.firstPreview(context.library.store.attachments().previewsOf(row));
}

function findRow({ library: { store } }: ReadContext, id: string): AttachmentRow | undefined {
  const scriptId = parseScriptId(id);
  if (!scriptId) return store.attachments().find(id.trim().replace(/^attachment:/i, ""));
  const isOurs = scriptId.store === store.schema.uuid.toUpperCase() && scriptId.entity === "icattachment";
  return isOurs ? store.attachments().withKey(scriptId.key) : undefined;
}

/** Rows outlive their removal from a note, and the locking of it, so a body must still name this one. */
async function ownerOf(context: ReadContext, row: AttachmentRow): Promise<Note | undefined> {
  const { library } = context;
  const rows = library.store.attachments();
  const names = (identifiers: readonly string[] = []): boolean =>
    identifiers.some((id) => rows.find(id) === row);
  const recorded = library.noteWithKey(row.noteKey ?? rows.withKey(row.parentKey)?.noteKey);
  if (recorded && (recorded.locked || names(library.digestOf(recorded).identifiers))) return recorded;
  const notes = [...library.live, ...library.trashed];
  const digests = await library.digestsOf(notes, context.call);
  return notes.find((_, index) => names(digests[index]?.identifiers));
}

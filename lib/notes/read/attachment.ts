import { ToolError } from "../../common/errors.ts";
import { Illustrated, type Reply } from "../../common/replies.ts";
import { readFileText } from "../../system/file_text.ts";
import { loadPicture } from "../../system/pictures.ts";
import type { ReadContext } from "../context.ts";
import { formatAttachment } from "../format/attachment.ts";

export async function getAttachment(
  context: ReadContext,
  { id, offset = 0, encoding }: { id: string; offset?: number; encoding?: string },
): Promise<Reply | Illustrated> {
  const { library, call } = context;
  const found = await library.findAttachment(id, call);
  if (!found) {
    throw new ToolError(
      "not_found",
      `No note has an attachment with the id "${id}". notes_get lists the attachments of a note.`,
    );
  }
  const { note, attachment } = found;
  if (attachment.isInBody) {
    throw new ToolError(
      "invalid_argument",
      `That is part of a note's body. Read it with notes_get of ${note.id}.`,
    );
  }
  if (note.locked || attachment.details.locked) {
    throw new ToolError("locked", "This attachment is in a locked note. It can only be opened in Notes.");
  }
  const files = library.filesOf(note);
  const filePath = files.fileOf(attachment);
  const isPicture = attachment.kind === "picture" || attachment.kind === "drawing";
  const cropped = attachment.isPart ? files.croppedPageOf(attachment) : undefined;
  const shown = (isPicture ? cropped ?? filePath : undefined) ?? files.previewOf(attachment);
  const picture = shown && offset === 0 ? await loadPicture(shown, call.expired) : undefined;
  if (picture && "whyNot" in picture) {
    context.warn(`The picture at ${shown} is not shown: ${picture.whyNot}.`);
  }
  const isReadByNotes = isPicture || Boolean(attachment.recording()?.transcript);
  const file = filePath && !isReadByNotes
    ? await readFileText(filePath, attachment.uti, call, encoding)
    : undefined;
  const reply = formatAttachment(context, note, attachment, file, offset);
  return picture && "bytes" in picture ? new Illustrated(reply, picture) : reply;
}

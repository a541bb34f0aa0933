import { counted } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { cut, cutToFit, firstToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import type { FileText } from "../../system/file_text.ts";
import type { ReadContext } from "../context.ts";
import type { Note } from "../model.ts";
import type { Attachment, AttachmentFiles } from "../source.ts";

// Each is tried until the list fits its half of the reply.
const TEXT_PREVIEWS = [2_000, 500, 100, 0];
const ROOM_FOR_LIST = LIMITS.replyChars / 2;
const ROOM_FOR_TEXT = 30_000;

/** The attachments of a note as `notes_get` lists them; a scan's pages follow it. */
export function formatAttachments(context: ReadContext, note: Note, identifiers: string[]): Reply[] {
  const files = context.library.filesOf(note);
  const described = identifiers.flatMap((id): Described[] => {
    const attachment = context.library.attachmentOf(note, id);
    if (!attachment) return [{ facts: { id, missing: true }, texts: {} }];
    const pages = pagesOf(attachment).map((page, index) => {
      const { facts, texts } = describe(context, page, files);
      return { facts: { ...facts, page: index + 1, pageOf: id }, texts };
    });
    return [describe(context, attachment, files), ...pages];
  });
  for (const length of TEXT_PREVIEWS) {
    const list = described.map(({ facts, texts }) => ({
      ...facts,
      ...mapTexts(texts, (text) => cut(text, length)),
    }));
    if (JSON.stringify(list).length <= ROOM_FOR_LIST) return list;
    context.warn(
      "There are many attachments, so less of their text is shown. notes_get_attachment has it all.",
    );
  }
  const list = firstToFit(described.map(({ facts }) => facts), ROOM_FOR_LIST);
  context.warn(
    `${counted(described.length - list.length, "more attachment")} are not listed; the body has their ids.`,
  );
  return list;
}

/** The reply of notes_get_attachment, but for its picture. */
export function formatAttachment(
  context: ReadContext,
  note: Note,
  attachment: Attachment,
  file: FileText | undefined,
  offset: number,
): Reply {
  const { facts, texts } = describe(context, attachment, context.library.filesOf(note));
  if (facts.missing) context.warn("Its file is not on this Mac. Opening the note in Notes may download it.");
  if (file?.warning) context.warn(file.warning);
  const pageIds = pagesOf(attachment).map((page) => page.id);
  const { summary, labels, duration } = attachment.details;
  return withoutEmpty({
    ...facts,
    noteId: note.id,
    durationSeconds: duration || attachment.parts().reduce((sum, part) =>
      sum + (part.details.duration ?? 0), 0) ||
      undefined,
    pages: pageIds.length > 0 ? pageIds : file?.pages,
    ...windowOf({
      summary: (attachment.kind === "link" ? summary : attachment.recording()?.summary) ?? "",
      labels: labels ?? "",
      ...withPageText(attachment, texts),
      text: file?.text ?? "",
    }, offset),
    warnings: context.warnings,
  });
}

type Texts = Record<string, string>;

interface Described {
  facts: Reply;
  texts: Texts;
}

function describe(context: ReadContext, attachment: Attachment, files: AttachmentFiles): Described {
  const { id, uti, details, kind } = attachment;
  if (details.locked) return { facts: { id, type: uti, locked: true }, texts: {} };
  const hasNoFile = kind === "gallery" || (kind === "link" && !details.media);
  // A recording's file belongs to one of its fragments.
  const holders = hasNoFile ? [] : [attachment, ...attachment.parts()];
  const filePath = holders.values().map((holder) => files.fileOf(holder)).find(Boolean);
  const filename = holders.map((holder) => holder.details.media?.filename).find(Boolean);
  const recording = attachment.recording();
  if (!recording) context.warn(`The transcript of "${attachment.name}" is damaged, and is left out.`);
  return {
    facts: withoutEmpty({
      id,
      filename: filename ?? (hasNoFile ? undefined : filePath?.split("/").at(-1)),
      title: details.title === filename ? undefined : details.title,
      type: uti,
      filePath,
      missing: !hasNoFile && !filePath,
      url: details.url,
    }),
    texts: { ocrText: attachment.recognisedText(), transcript: recording?.transcript ?? "" },
  };
}

function pagesOf(attachment: Attachment): Attachment[] {
  return attachment.kind === "audio" ? [] : attachment.parts();
}

function withPageText(attachment: Attachment, texts: Texts): Texts {
  const pages = pagesOf(attachment).filter((page) => !page.details.locked).map((page) =>
    page.recognisedText()
  );
  return { ...texts, ocrText: [texts.ocrText, ...pages].filter(Boolean).join("\n\n") };
}

/** The same stretch of each text, so that one `offset` pages through them all. */
function windowOf(texts: Texts, offset: number): Reply {
  const rests = Object.values(texts).map((text) => text.slice(offset)).filter(Boolean);
  const ends = rests.map((rest) => {
    const { length } = cutToFit(rest, Math.floor(ROOM_FOR_TEXT / rests.length));
    return length < rest.length ? offset + length : Infinity;
  });
  const end = Math.min(...ends);
  return {
    ...mapTexts(texts, (text) => text.slice(offset, end)),
    ...(end < Infinity && { truncated: true, nextOffset: end }),
  };
}

function mapTexts(texts: Texts, change: (text: string) => string): Reply {
  return withoutEmpty(Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, change(text)])));
}

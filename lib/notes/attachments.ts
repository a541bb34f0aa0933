import { counted, ToolError } from "../common/errors.ts";
import { LIMITS } from "../common/limits.ts";
import { cut, cutToFit, firstToFit, Illustrated, type Reply, withoutEmpty } from "../common/replies.ts";
import { loadPicture } from "../system/pictures.ts";
import { type Note, parseScriptId } from "./model.ts";
import type { Session } from "./session.ts";
import { Attachment } from "./store/attachment.ts";
import { type AttachmentRow, INLINE_UTI_PREFIX, TABLE_UTI } from "./store/attachment_rows.ts";
import { AttachmentFiles } from "./store/files.ts";

// Each is tried until the list fits its half of the reply.
const TEXT_PREVIEWS = [2_000, 500, 100, 0];
const ROOM_FOR_LIST = LIMITS.replyChars / 2;
const ROOM_FOR_SUMMARY = 4_000;
const ROOM_FOR_TEXT = 28_000;

/** The attachments of a note as `notes_get` lists them; a scan's pages follow it. */
export function listAttachments(session: Session, note: Note, identifiers: string[]): Reply[] {
  const rows = session.library.store.attachments();
  const files = filesOf(session, note);
  const described = identifiers.flatMap((id): Described[] => {
    const row = rows.find(id);
    if (!row) return [{ facts: { id, missing: true }, texts: {} }];
    const attachment = new Attachment(row, rows);
    const pages = pagesOf(attachment).map((page, index) => {
      const { facts, texts } = describe(session, page, files);
      return { facts: { ...facts, page: index + 1, pageOf: id }, texts };
    });
    return [describe(session, attachment, files), ...pages];
  });
  for (const length of TEXT_PREVIEWS) {
    const list = described.map(({ facts, texts }) => ({
      ...facts,
      ...mapTexts(texts, (text) => cut(text, length)),
    }));
    if (JSON.stringify(list).length <= ROOM_FOR_LIST) return list;
    session.warn(
      "There are many attachments, so less of their text is shown. notes_get_attachment has it all.",
    );
  }
  const list = firstToFit(described.map(({ facts }) => facts), ROOM_FOR_LIST);
  session.warn(
    `${counted(described.length - list.length, "more attachment")} are not listed; the body has their ids.`,
  );
  return list;
}

export async function getAttachment(session: Session, id: string, offset = 0): Promise<Reply | Illustrated> {
  const rows = session.library.store.attachments();
  const row = findRow(session, id);
  const note = row && await ownerOf(session, row);
  if (!row || !note) {
    throw new ToolError(
      "not_found",
      `No note has an attachment with the id "${id}". notes_get lists a note's.`,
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
  const files = filesOf(session, note);
  const { facts, texts } = describe(session, attachment, files);
  const path = offset === 0 ? picturePath(session, attachment, files) : undefined;
  const picture = path === undefined ? undefined : await loadPicture(path, session.call.expired);
  if (picture && "whyNot" in picture) session.warn(`The picture at ${path} is not shown: ${picture.whyNot}.`);
  if (facts.missing) session.warn("Its file is not on this Mac. Opening the note in Notes may download it.");
  const { summary, labels, duration } = attachment.details;
  const reply = withoutEmpty({
    ...facts,
    noteId: note.id,
    durationSeconds: duration || attachment.parts().reduce((sum, part) =>
      sum + (part.details.duration ?? 0), 0) ||
      undefined,
    summary: cutToFit(
      (attachment.kind === "link" ? summary : attachment.recording()?.summary) ?? "",
      ROOM_FOR_SUMMARY,
    ),
    labels: cutToFit(labels ?? "", ROOM_FOR_SUMMARY / 4),
    pages: pagesOf(attachment).map((page) => page.row.identifier),
    ...windowOf(withPageText(attachment, texts), offset),
    warnings: session.warnings,
  });
  return picture && "bytes" in picture ? new Illustrated(reply, picture) : reply;
}

type Texts = Record<string, string>;

interface Described {
  facts: Reply;
  texts: Texts;
}

function describe(session: Session, attachment: Attachment, files: AttachmentFiles): Described {
  const { row, details, kind } = attachment;
  if (details.locked) return { facts: { id: row.identifier, type: row.uti, locked: true }, texts: {} };
  const hasNoFile = kind === "gallery" || (kind === "link" && !details.media);
  // A recording's file belongs to one of its fragments.
  const holders = hasNoFile ? [] : [attachment, ...attachment.parts()];
  const filePath = holders.values().map((holder) => files.fileOf(holder)).find(Boolean);
  const filename = holders.map((holder) => holder.details.media?.filename).find(Boolean);
  const recording = attachment.recording();
  if (!recording) session.warn(`The transcript of "${attachment.name}" is damaged, and is left out.`);
  return {
    facts: withoutEmpty({
      id: row.identifier,
      filename: filename ?? (hasNoFile ? undefined : filePath?.split("/").at(-1)),
      title: details.title === filename ? undefined : details.title,
      type: row.uti,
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

function picturePath(session: Session, attachment: Attachment, files: AttachmentFiles): string | undefined {
  const { kind, row } = attachment;
  const cropped = row.parentKey === undefined ? undefined : files.croppedPageOf(attachment);
  const own = kind === "picture" || kind === "drawing" ? cropped ?? files.fileOf(attachment) : undefined;
  return own ?? files.firstPreview(session.library.store.attachments().previewsOf(row));
}

function filesOf({ library }: Session, note: Note): AttachmentFiles {
  return new AttachmentFiles(library.store.dir, library.folderOf(note).account);
}

function findRow({ library: { store } }: Session, id: string): AttachmentRow | undefined {
  const scriptId = parseScriptId(id);
  if (!scriptId) return store.attachments().find(id.trim().replace(/^attachment:/i, ""));
  const isOurs = scriptId.store === store.schema.uuid.toUpperCase() && scriptId.entity === "icattachment";
  return isOurs ? store.attachments().withKey(scriptId.key) : undefined;
}

/** Rows outlive their removal from a note, and the locking of it, so a body must still name this one. */
async function ownerOf(session: Session, row: AttachmentRow): Promise<Note | undefined> {
  const { library } = session;
  const rows = library.store.attachments();
  const names = (identifiers: readonly string[] = []): boolean =>
    identifiers.some((id) => rows.find(id) === row);
  const recorded = library.noteWithKey(row.noteKey ?? rows.withKey(row.parentKey)?.noteKey);
  if (recorded && (recorded.locked || names(session.digestOf(recorded).identifiers))) return recorded;
  const notes = [...library.live, ...library.trashed];
  const digests = await session.digestsOf(notes);
  return notes.find((_, index) => names(digests[index]?.identifiers));
}

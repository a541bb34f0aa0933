import { decoded, FieldCursor, firstBytes, Message, textOf } from "./protobuf.ts";
import { type AttachmentPointer, readAttributes, readReference, type RunAttributes } from "./run.ts";

const [TEXT, RUN] = [2, 5];
const [RUN_LENGTH, RUN_LINK, RUN_ATTACHMENT] = [1, 9, 12];

/** Stands in the text for each attachment. */
export const ATTACHMENT_MARK = "\ufffc";

export interface Run extends RunAttributes {
  text: string;
}

/** The rich text of a note or a table cell. The runs always cover all of the text. */
export interface TextObject {
  text: string;
  runs: Run[];
  /** False if the runs were damaged, so that some styles or attachments are unknown. */
  complete: boolean;
}

export function readText(textObject: Uint8Array): string {
  return textOf(firstBytes(textObject, TEXT));
}

export function readTextObject(bytes: Uint8Array): TextObject {
  const text = readText(bytes);
  const runs: Run[] = [];
  let end = 0;
  const readAll = decoded(() => {
    for (const run of new Message(bytes).messages(RUN)) {
      // Lengths count UTF-16 units, as JavaScript does.
      const length = Math.max(0, Math.trunc(run.number(RUN_LENGTH) || 0));
      if (length > 0 && end < text.length) {
        const { layout, marks, reference } = readAttributes(run);
        runs.push({ layout, marks, reference, text: text.slice(end, end + length) });
      }
      end += length;
    }
    return true;
  });
  if (end < text.length) runs.push({ ...readAttributes(new Message()), text: text.slice(end) });
  return { text, runs, complete: readAll === true && end === text.length };
}

/** The attachments by their place in the text. Much quicker than reading every run's styles. */
export function readReferences(bytes: Uint8Array, text: string): Map<number, AttachmentPointer> {
  const references = new Map<number, AttachmentPointer>();
  let mark = text.indexOf(ATTACHMENT_MARK);
  let end = 0;
  for (const cursor = new FieldCursor(bytes); mark >= 0 && cursor.next();) {
    if (cursor.field !== RUN || cursor.number !== undefined) continue;
    end += lengthOf(cursor.inner());
    const reference = mark < end
      ? readReference(new Message(cursor.bytes()).message(RUN_ATTACHMENT))
      : undefined;
    for (; mark >= 0 && mark < end; mark = text.indexOf(ATTACHMENT_MARK, mark + 1)) {
      if (reference) references.set(mark, reference);
    }
  }
  return references;
}

/** The targets of the links, as far as the runs can be read. */
export function readLinks(bytes: Uint8Array): string[] {
  const links: string[] = [];
  decoded(() => {
    for (const cursor = new FieldCursor(bytes); cursor.next();) {
      if (cursor.field !== RUN || cursor.number !== undefined) continue;
      for (const run = cursor.inner(); run.next();) {
        if (run.field !== RUN_LINK) continue;
        // A change of style inside a link starts a new run.
        const link = textOf(run.bytes());
        if (link !== links.at(-1)) links.push(link);
      }
    }
  });
  return links;
}

function lengthOf(run: FieldCursor): number {
  while (run.next()) if (run.field === RUN_LENGTH) return run.number ?? 0;
  return 0;
}

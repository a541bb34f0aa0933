// A body may be replaced only once it has been shown, and only what a reply really holds counts.
import type { Reply } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { noteWithId } from "../library/lookup.ts";
import type { Content, Note } from "../model.ts";

export function recordShown(
  { revisions }: ReadContext,
  note: Note,
  content: Content,
  { body }: Reply,
  offset = 0,
): void {
  if (typeof body !== "string") return;
  revisions.noteShown(note, content, toMarkdown(content.document), [offset, offset + body.length]);
}

/** For a page of listed notes. */
export function recordPage(context: ReadContext): (sent: Reply[]) => void {
  return (sent) => {
    for (const reply of sent) {
      const note = "body" in reply && noteWithId(context.library, String(reply.id));
      if (note) recordShown(context, note, context.library.contentOf(note), reply);
    }
  };
}

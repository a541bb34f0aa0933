import { counted, ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import { cut, cutToFit, firstToFit, type Reply, withoutEmpty } from "../../common/replies.ts";
import type { ReadContext } from "../context.ts";
import { toMarkdown } from "../document/to_markdown.ts";
import { partial, revisionOf } from "../library/revisions.ts";
import type { Content, Note } from "../model.ts";
import { formatAttachments } from "./attachment.ts";
import { formatMatches, formatOutline } from "./long_body.ts";
import { formatNote } from "./note.ts";

// For `truncated`, `nextOffset`, and the page and warnings round a listed note.
const MARGIN_CHARS = 1_000;
// Attachments, tags and names are bounded too, so that a reply always has room for some of the body.
const ROOM_FOR_WARNINGS = 2_000;
const LOCKED = "This note is locked, so its text is encrypted. It can only be read in Notes.";
const NOT_GIVEN = "Notes.app has not given this note's text.";
const UNDECODABLE = "This note's stored body could not be decoded.";

export interface BodyWindow {
  offset?: number;
  max_chars?: number;
  /** Asks for the passages that hold this, in place of the body. */
  find?: string;
}

/** The reply of notes_get. */
export function formatWholeNote(
  context: ReadContext,
  note: Note,
  content: Content,
  window: BodyWindow,
  fields: Reply,
): Reply {
  const attachments = content.attachments.length > 0
    ? formatAttachments(context, note, content.attachments)
    : [];
  const link = note.identifier && `notes://showNote?identifier=${note.identifier}`;
  const shown = { ...formatNote(context, note), ...withoutEmpty({ link, attachments }), ...fields };
  return withBody(shown, content, { ...window, withOutline: true }, context.warnings);
}

export interface ListedBodies {
  with_body?: boolean;
  max_chars?: number;
}

/** A note in a list. `original` is the note that it duplicates. */
export function formatListed(
  context: ReadContext,
  note: Note,
  { with_body, max_chars }: ListedBodies,
  { snippet, original }: { snippet?: string; original?: Note },
): Reply {
  const shown = { ...formatNote(context, note, snippet), duplicateOf: original?.id };
  if (!with_body) return shown;
  const reply = withBody(shown, context.library.contentOf(note), { max_chars }, []);
  // A glimpse of a note is no ground for replacing it.
  return reply.truncated ? { ...reply, revision: undefined } : reply;
}

/** Adds as much of the body as was asked for and fits one reply. */
function withBody(
  shown: Reply,
  content: Content,
  window: BodyWindow & { withOutline?: boolean },
  otherWarnings: readonly string[],
): Reply {
  const all = [...otherWarnings, ...content.warnings].map((warning) =>
    cutToFit(warning, ROOM_FOR_WARNINGS / 4)
  );
  const warnings = firstToFit(all, ROOM_FOR_WARNINGS);
  if (warnings.length < all.length) {
    warnings.push(`${counted(all.length - warnings.length, "more warning")} did not fit.`);
  }
  if (content.state === "locked") return { ...shown, locked: true, warnings: [...warnings, LOCKED] };
  if (content.state === "undecodable") {
    return { ...shown, warnings: [shown.partial ? NOT_GIVEN : UNDECODABLE, ...warnings] };
  }
  const markdown = toMarkdown(content.document);
  const { offset = 0, max_chars = Infinity, find, withOutline } = window;
  if (offset > markdown.length) {
    throw new ToolError(
      "invalid_argument",
      `offset is past the end: the body has ${markdown.length} characters.`,
    );
  }
  const roomBeside = (fields: Reply): number =>
    LIMITS.replyChars - MARGIN_CHARS - JSON.stringify({ ...shown, warnings, ...fields }).length;
  if (find !== undefined) {
    const matches = formatMatches(markdown, find, offset, Math.min(max_chars, roomBeside({})));
    // Without a revision, since passages are no ground for replacing a note.
    return { ...shown, ...matches, ...withoutEmpty({ warnings }) };
  }
  const whole = revisionOf(markdown);
  // Two units at the least, so that an emoji cannot stall the paging.
  const wanted = cut(markdown.slice(offset), max_chars) || cut(markdown.slice(offset), 2);
  const room = roomBeside({ revision: partial(whole) });
  const isLast = offset + cutToFit(wanted, room).length === markdown.length;
  const revision = offset === 0 && isLast ? whole : partial(whole);
  const { outline, warning } = withOutline && !isLast ? formatOutline(markdown, offset, room) : {};
  if (warning) warnings.push(warning);
  const body = cutToFit(wanted, roomBeside({ revision, outline }));
  const more = !isLast && { truncated: true, nextOffset: offset + body.length };
  return { ...shown, body, ...more, revision, ...withoutEmpty({ outline, warnings }) };
}

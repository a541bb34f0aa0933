import { ToolError } from "../../common/errors.ts";
import { cut } from "../../common/replies.ts";
import type { Patch } from "../app/protocol.ts";
import { type Fields, isNone, type Reminder } from "../model.ts";

// What a strict parser, such as Foundation's URL on macOS 13, does not accept.
const NEEDS_ESCAPE = /[^\w\-.~:/?#@!$&'()*+,;=%]|%(?![\da-f]{2})|#(?<=#.*?#)/gi;
// The URL parser would join two lines into one link, and take the "Note:" of a sentence for a scheme.
const IS_PROSE = /[\t\n\r]|^\w+: /;
const BARE_DOMAIN = /^[^\s/:@]+\.\p{L}{2,}(?::\d+)?(?:[/?#]|$)/u;

/** The link as EventKit will take it: as typed where possible. Empty if it is to be cleared. */
export function parseUrl(text: string, field: string): string {
  const typed = text.trim();
  if (typed === "" || isNone(typed)) return "";
  const full = BARE_DOMAIN.test(typed) ? `https://${typed}` : typed;
  const url = IS_PROSE.test(typed) ? null : URL.parse(full);
  if (!url) {
    throw new ToolError(
      "invalid_argument",
      `${field}: ${JSON.stringify(cut(text, 100))} is not a link. Give one such as https://example.com.`,
    );
  }
  if (full.search(NEEDS_ESCAPE) < 0) return full;
  // The brackets of an IPv6 host must stay.
  const hostEnd = url.host.startsWith("[") ? url.href.indexOf("]") + 1 : 0;
  return url.href.slice(0, hostEnd) + url.href.slice(hostEnd).replace(NEEDS_ESCAPE, encodeURIComponent);
}

/**
 * The notes and link to write. Where the app could not be made to show a link, it is on a last line of the
 * notes. That line outlasts a new body, and goes when the link changes.
 */
export function planLink(
  fields: Fields,
  old: Partial<Reminder>,
  field: string,
): Pick<Patch, "notes" | "url"> {
  const url = fields.url === undefined ? undefined : parseUrl(fields.url, field);
  const oldNotes = old.notes ?? "";
  let notes = fields.body ?? oldNotes;
  // Beside a link that the app shows, such a line is the user's.
  if (old.url && !old.extras?.links?.includes(old.url) && withoutLastLine(oldNotes, old.url) !== oldNotes) {
    if (url === undefined) notes = withLinkLine(notes, old.url);
    else if (url !== old.url) notes = withoutLastLine(notes, old.url);
  }
  return { notes: fields.body === undefined && notes === oldNotes ? undefined : notes, url };
}

export function withLinkLine(notes: string, url: string): string {
  if (mentions(notes, url)) return notes;
  return notes === "" ? url : `${notes}\n\n${url}`;
}

function withoutLastLine(notes: string, line: string): string {
  if (notes === line) return "";
  return notes.endsWith(`\n\n${line}`) ? notes.slice(0, -line.length - 2) : notes;
}

/** Whether the link is there whole, and not as the start of a longer one. */
function mentions(notes: string, url: string): boolean {
  return notes.split(url).slice(1).some((rest) => /^[/.,;:!?)>\]"']*(?:\s|$)/.test(rest));
}

import type { Embed } from "../document/model.ts";
import { type AttachmentRow, INLINE_UTI_PREFIX, TABLE_UTI } from "./attachment_rows.ts";
import type { AttachmentPointer } from "./blobs/run.ts";

export interface EmbeddedText {
  text: string;
  embed: Embed;
}

const NOUNS = new Map([
  ["hashtag", "tag"],
  ["mention", "mention"],
  ["link", "note link"],
  ["calculateresult", "calculation"],
  ["calculategraphexpression", "calculation"],
]);

/** Such as "hashtag"; nothing for an attachment that is not part of the text. */
export function inlineKindOf(uti: string): string | undefined {
  return uti.startsWith(INLINE_UTI_PREFIX) ? uti.slice(INLINE_UTI_PREFIX.length) : undefined;
}

/** A tag, mention, note link, calculation or divider. Its words are in its row, not in the body. */
export function inlineEmbed(kind: string, row: AttachmentRow | undefined): EmbeddedText {
  if (kind === "dividerline") return { text: "", embed: { kind: "divider" } };
  if (!row?.altText) return placeholder(NOUNS.get(kind) ?? "attachment");
  const text = row.altText.replaceAll("\n", " ");
  if (kind === "hashtag") return { text: text.startsWith("#") ? text : `#${text}`, embed: { kind: "tag" } };
  if (kind === "link") return { text, embed: { kind: "note_link", url: row.token ?? "" } };
  // A kind from a later release is shown, and guarded, like a calculation.
  return { text, embed: { kind: kind === "mention" ? "mention" : "calculation" } };
}

export function missingEmbed(reference: AttachmentPointer | undefined): EmbeddedText {
  return placeholder(reference?.uti === TABLE_UTI ? "table" : "attachment");
}

function placeholder(noun: string): EmbeddedText {
  return { text: `[missing ${noun}]`, embed: { kind: "missing" } };
}

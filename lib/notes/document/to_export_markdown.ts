import { joinEscapedForExport } from "./markdown/escape_for_export.ts";
import { depth, isDivider, isFenced, withFirmIndentation } from "./markdown/write_blocks.ts";
import { writeCommonMark } from "./markdown/write_commonmark.ts";
import { inlineTokens } from "./markdown/write_inline.ts";
import type { Block, Document, Span } from "./model.ts";
import { EM_SPACE, isBlank, isListItem, without } from "./spans.ts";
import { DIVIDER, placeholder } from "./writable/inline.ts";

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
// A bare `name.ending` could as well be a file's name, unless the ending is a well-known domain.
const WEBSITE = /^(\/\/\w|www\.|[\w-][\w.-]*\.(com|org|net|edu|gov|io)([/?#]|$))/i;
const PROSE = /^\p{L}[\p{L}\p{N} .,;?'’"()-]*$/u;
const EMAIL = /^[^\s/@]+@[^\s/@]+$/;

/** Where an exported note's attachments and links lead. Paths are relative to its file, with `/`, and not encoded. */
export interface ExportTargets {
  /** A file, or a link card's address; nothing if it is missing. */
  attachment(id: string): { path: string } | { url: string } | undefined;
  /** The file of the note that a link leads to. It is asked about every link; with no answer, the address stays. */
  note(url: string): string | undefined;
}

/** CommonMark with GFM's tables and checklists, which Obsidian too shows with the note's structure. */
export function toExportMarkdown({ blocks }: Document, targets: ExportTargets): string {
  return writeCommonMark(blocks.map((block) => exported(block, targets)), { inline });
}

function exported(block: Block, targets: ExportTargets): Block {
  // Only a divider on a line of its own can be a rule.
  const inner = (span: Span): Span => isDivider(span) ? { text: DIVIDER } : linked(span, targets);
  if (block.kind === "table") {
    return {
      ...block,
      rows: block.rows.map((row) => row.map((cell) => cell.map(inner))),
    };
  }
  const isAsItIs = block.indent === 0 && block.style !== "mono" &&
    block.spans.every(({ embed, link }) => !embed && !link);
  if (isAsItIs) return block;
  if (isListItem(block)) return { ...block, spans: block.spans.map(inner) };
  const line = { ...block, spans: block.spans.map((span) => linked(span, targets)) };
  if (isFenced(line)) return line;
  const spans = block.style === "mono" ? line.spans.map((span) => ({ ...span, code: true })) : line.spans;
  const indentation = block.indent > 0 ? [{ text: EM_SPACE.repeat(depth(block.indent)) }] : [];
  return { ...block, spans: [...indentation, ...spans] };
}

function linked(span: Span, targets: ExportTargets): Span {
  const { embed, text } = span;
  if (embed?.kind === "attachment") {
    const plain = without(span, "embed", "link");
    const target = targets.attachment(embed.id);
    if (!target) return { ...plain, text: placeholder("missing attachment", text) };
    if ("url" in target) return leadingOut({ ...plain, text: text.trim() || target.url }, target.url);
    const url = encodedPath(target.path);
    if (embed.picture) return { ...plain, embed: { kind: "image", url } };
    return { ...plain, text: text.trim() || target.path.replace(/.*\//, ""), link: url };
  }
  const url = embed?.kind === "note_link" ? embed.url : span.link;
  if (!url) return span;
  const path = targets.note(url);
  const label = embed?.kind === "note_link" ? { ...without(span, "embed"), text: text || url } : span;
  return path === undefined ? leadingOut(label, url) : { ...label, link: encodedPath(path) };
}

/** An address with no scheme would be looked for among the exported files, so it gets one or becomes text. */
function leadingOut(span: Span, address: string): Span {
  const url = address.trim();
  if (WEBSITE.test(url)) return { ...span, link: `https://${url.replace(/^\/\//, "")}` };
  if (SCHEME.test(url)) return { ...span, link: url };
  if (EMAIL.test(url)) return { ...span, link: `mailto:${url}` };
  const isShown = span.text.includes(url);
  return { ...without(span, "link"), text: isShown ? span.text : `${span.text} (${url})` };
}

/** Letters stay as they are, so that the file can still be read. */
function encodedPath(path: string): string {
  return path.replace(
    /[^\w./\u0080-\uffff-]|\s/g,
    (char) =>
      char < "\u0080"
        ? `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`
        : encodeURIComponent(char),
  );
}

function inline(spans: Span[]): string {
  // Most lines are prose with nothing to mark or escape, and an export writes very many.
  const only = spans.length === 1 ? spans[0] : undefined;
  if (only && Object.keys(only).length === 1 && PROSE.test(only.text) && !/www\./i.test(only.text)) {
    return only.text.trimEnd();
  }
  if (spans.every((span) => isBlank(span) && !span.link)) return "";
  const tags = spans.filter(({ embed }) => embed?.kind === "tag").map(({ text }) => text);
  return withFirmIndentation(joinEscapedForExport(inlineTokens(spans), tags));
}

import { joinEscapedForExport } from "./markdown/escape_for_export.ts";
import { depth, isDivider, isFenced, withFirmIndentation } from "./markdown/write_blocks.ts";
import { writeCommonMark } from "./markdown/write_commonmark.ts";
import { writeInline } from "./markdown/write_inline.ts";
import type { Block, Document, Span } from "./model.ts";
import { EM_SPACE, isBlank, isListItem, without } from "./spans.ts";
import { DIVIDER, placeholder } from "./writable/inline.ts";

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
    if ("url" in target) return { ...plain, text: text.trim() || target.url, link: target.url };
    const url = encodedPath(target.path);
    if (embed.picture) return { ...plain, embed: { kind: "image", url } };
    return { ...plain, text: text.trim() || target.path.replace(/.*\//, ""), link: url };
  }
  const url = embed?.kind === "note_link" ? embed.url : span.link;
  if (!url) return span;
  const path = targets.note(url);
  // An address with no scheme would be looked for among the exported files.
  const link = path !== undefined ? encodedPath(path) : /^www\./i.test(url) ? `https://${url}` : url;
  return embed?.kind === "note_link"
    ? { ...without(span, "embed"), text: text || url, link }
    : { ...span, link };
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
  if (spans.every((span) => isBlank(span) && !span.link)) return "";
  const tags = spans.filter(({ embed }) => embed?.kind === "tag").map(({ text }) => text);
  return withFirmIndentation(
    writeInline(spans, (tokens) => joinEscapedForExport(tokens, tags)),
  );
}

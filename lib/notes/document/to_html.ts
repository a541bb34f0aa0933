import type { Block, Cell, Document, ParagraphStyle, Span, Table } from "./model.ts";
import { isListItem, splitAtSoftBreaks } from "./spans.ts";

const LINE_TAGS: Partial<Record<ParagraphStyle, string>> = { title: "h1", heading: "h2", mono: "tt" };
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\u00a0": "&#160;",
};

/** The `body` to give Notes for a document that `toWritable` made. */
export function toNotesHtml({ blocks }: Document): string {
  let html = "";
  // The closing tags of each open level's last item and list.
  const open: string[] = [];
  const closeTo = (depth: number): string => open.splice(depth).reverse().join("");
  for (const block of blocks) {
    if (block.kind === "table" || !isListItem(block)) {
      html += closeTo(0) + blockHtml(block);
      continue;
    }
    html += closeTo(block.indent + 1);
    if (open.length > block.indent) html += "</li>";
    else {
      const tag = block.style === "number" ? "ol" : "ul";
      html += block.style === "dash" ? '<ul class="Apple-dash-list">' : `<${tag}>`;
      open.push(`</li></${tag}>`);
    }
    html += `<li>${lineHtml(block.spans)}`;
  }
  return html + closeTo(0) || "<div><br></div>";
}

function blockHtml(block: Block): string {
  if (block.kind === "table") return tableHtml(block);
  const style = block.align ? ` style="text-align: ${block.align}"` : "";
  return `<div${style}>${
    wrap(sized(lineHtml(block.spans), block.headingSize), LINE_TAGS[block.style])
  }</div>`;
}

function tableHtml({ rows }: Table): string {
  const body = rows.map((row) => wrap(row.map(cellHtml).join(""), "tr")).join("");
  return `<div><object><table><tbody>${body}</tbody></table></object></div>`;
}

function cellHtml(cell: Cell): string {
  return wrap(splitAtSoftBreaks(cell).map((line) => wrap(lineHtml(line), "div")).join(""), "td");
}

function lineHtml(spans: Span[]): string {
  return spans.map(spanHtml).join("") || "<br>";
}

function spanHtml(span: Span): string {
  let html = escaped(span.text);
  if (span.font) html = `<font face="${escaped(span.font)}">${html}</font>`;
  if (span.code) html = wrap(html, "tt");
  if (span.bold) html = wrap(html, "b");
  if (span.italic) html = wrap(html, "i");
  if (span.underline) html = wrap(html, "u");
  if (span.strike) html = wrap(html, "strike");
  if (span.baseline) html = wrap(html, span.baseline === "super" ? "sup" : "sub");
  html = sized(html, span.size);
  if (span.color) html = `<font color="${escaped(span.color)}">${html}</font>`;
  return span.link ? `<a href="${escaped(span.link)}">${html}</a>` : html;
}

function sized(html: string, size: number | undefined): string {
  return size ? `<span style="font-size: ${size}px">${html}</span>` : html;
}

function wrap(html: string, tag: string | undefined): string {
  return tag ? `<${tag}>${html}</${tag}>` : html;
}

function escaped(text: string): string {
  return text.replace(/[&<>"\u00a0\p{Cc}]/gu, (char) => ESCAPES[char] ?? "");
}

import { Parser } from "htmlparser2";
import { alignmentOf, type Attributes, marksInside } from "./html/marks.ts";
import { type HtmlContext, Page } from "./html/page.ts";
import { checkNesting, TableMaker } from "./input.ts";
import type { Cell, Document, ParagraphStyle } from "./model.ts";
import { paragraph } from "./spans.ts";

const HIDDEN = new Set(["script", "style", "title", "template"]);
const BLOCKS = new Set(
  ("address article aside blockquote caption center dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 " +
    "header hr li main nav ol p pre section summary table td th tr ul").split(" "),
);

const MEDIA = new Set(["audio", "embed", "iframe", "source", "video"]);

const WIDEST_SPAN = 20;

interface Element extends HtmlContext {
  tag: string;
  hidden?: boolean;
  list?: { style: ParagraphStyle; level: number; start: number; count: number };
  rows?: Cell[][];
  /** For each column of the table, the last row that a cell above reaches down to. */
  reach?: number[];
}

/** Reads a person's HTML, or a note's `body`. That can be of any length, as it holds its pictures. */
export function fromHtml(html: string): Document {
  const reader = new HtmlReader();
  const cleaned = html.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")
    .replace(/(\bsrc=["']data:image\/[\w.+-]{1,20};base64,)[\w+/=]+/g, "$1");
  new Parser({
    onopentag: (tag, attributes) => reader.open(tag, attributes),
    onclosetag: () => reader.close(),
    ontext: (text) => reader.text(text),
  }).end(cleaned);
  return { blocks: reader.page.finish() };
}

class HtmlReader {
  readonly page = new Page();
  private tables = new TableMaker();
  private outer: Element[] = [];
  private here: Element = { tag: "", marks: {}, line: { style: "body", indent: 0, quote: 0 } };
  private atStartOfPre = false;

  open(tag: string, attributes: Attributes): void {
    const outside = this.here;
    checkNesting(this.outer.push(outside), "HTML elements");
    const here = this.here = { ...outside, tag, marks: marksInside(outside.marks, tag, attributes) };
    if (HIDDEN.has(tag)) here.hidden = true;
    if (here.hidden) return;
    if (tag === "br") this.page.addBreak(here);
    else if (tag === "img") this.addImage(attributes);
    else if (MEDIA.has(tag)) this.addMedia(attributes);
    else if (tag === "input" && attributes.type?.toLowerCase() === "checkbox") this.addCheckbox(attributes);
    else if (BLOCKS.has(tag)) this.openBlock(tag, attributes);
  }

  close(): void {
    const { tag, rows, hidden } = this.here;
    this.here = this.outer.pop() ?? this.here;
    if (hidden || !BLOCKS.has(tag)) return;
    this.page.endLine();
    const filled = tag === "table" && !this.here.cell ? rows?.filter((row) => row.length > 0) : undefined;
    if (filled?.length) this.page.addBlock(this.tables.make(filled));
  }

  text(text: string): void {
    if (!this.here.hidden) this.page.addText(this.atStartOfPre ? text.replace(/^\n/, "") : text, this.here);
    this.atStartOfPre = false;
  }

  private openBlock(tag: string, attributes: Attributes): void {
    const { here, page } = this;
    const line = here.line = { ...here.line };
    const align = tag === "center" ? tag : alignmentOf(attributes);
    page.endLine();
    if (align) line.align = align;
    if (tag === "blockquote") line.quote++;
    if (/^h\d$/.test(tag)) line.style = tag === "h1" ? "title" : tag === "h2" ? "heading" : "subheading";
    if (tag === "pre") {
      line.style = "mono";
      here.item = undefined;
      here.preformatted = this.atStartOfPre = true;
    }
    if (tag === "hr") {
      page.addSpan({ text: "", embed: { kind: "divider" } }, here);
      page.endLine();
    }
    // A cell holds only lines of text.
    if (here.cell) return;
    if (tag === "ul" || tag === "ol") this.openList(tag, attributes);
    if (tag === "li") this.openItem();
    if (tag === "table") [here.rows, here.reach] = [[], []];
    if (tag === "tr") here.rows?.push([]);
    if (tag === "td" || tag === "th") this.openCell(attributes);
  }

  private openList(tag: string, attributes: Attributes): void {
    const level = (this.here.list?.level ?? -1) + 1;
    const style = tag === "ol" ? "number" : attributes.class?.includes("Apple-dash-list") ? "dash" : "bullet";
    const start = tag === "ol" && /^\d{1,9}$/.test(attributes.start ?? "") ? Number(attributes.start) : 1;
    this.here.list = { style, level, start, count: 0 };
  }

  private openItem(): void {
    const { here } = this;
    const list = here.list ?? { style: "bullet", level: 0, start: 1, count: 0 };
    here.item = { ...paragraph([]), ...here.line, style: list.style, indent: list.level };
    const number = list.start + list.count++;
    // Notes would count afresh below a line that is no item, such as code inside the item above.
    const opens = list.count === 1 || !this.page.endsInItem();
    if (list.style === "number" && opens && number !== 1) here.item.start = number;
    here.line.indent = list.level + 1;
    this.page.addBlock(here.item);
  }

  private openCell({ colspan, rowspan }: Attributes): void {
    const { rows, reach } = this.here;
    if (rows?.length === 0) rows.push([]);
    const row = rows?.at(-1);
    if (!rows || !row || !reach) return;
    while ((reach[row.length] ?? 0) >= rows.length) row.push([]);
    const column = row.length;
    row.push(this.here.cell = []);
    for (let spare = Math.min(Number(colspan), WIDEST_SPAN); spare > 1; spare--) row.push([]);
    this.tables.checkSize(rows.length * row.length);
    const lastRow = rows.length + (Number(rowspan) || 1) - 1;
    for (let each = column; each < row.length; each++) reach[each] = lastRow;
  }

  private addImage({ alt = "", src = "" }: Attributes): void {
    const text = alt.replace(/\s+/g, " ");
    this.page.addSpan({ ...this.here.marks, text, embed: { kind: "image", url: src.trim() } }, this.here);
  }

  /** A player cannot be put in a note, but its address can. */
  private addMedia({ src = "" }: Attributes): void {
    const link = src.trim();
    if (/^https?:/i.test(link)) this.page.addSpan({ ...this.here.marks, text: link, link }, this.here);
  }

  private addCheckbox({ checked }: Attributes): void {
    const { item, cell } = this.here;
    const done = checked !== undefined;
    if (!item || cell || item.spans.length > 0) return this.page.addText(done ? "☑ " : "☐ ", this.here);
    item.style = "checklist";
    if (done) item.done = true;
  }
}

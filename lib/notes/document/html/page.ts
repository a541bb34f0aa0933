import { type Block, type Cell, type Marks, type Paragraph, SOFT_BREAK, type Span } from "../model.ts";
import { isListItem, merged, paragraph } from "../spans.ts";

/** Where in the HTML some text stands. */
export interface HtmlContext {
  marks: Marks;
  /** What a line that starts here looks like. */
  line: Pick<Paragraph, "style" | "indent" | "quote" | "align">;
  item?: Paragraph;
  cell?: Cell;
  preformatted?: boolean;
}

/** Lays text out in lines, collapsing white space as a browser does. */
export class Page {
  private blocks: Block[] = [];
  /** The spans that text goes on to, unless the line has ended. */
  private open?: Span[];
  /** White space that counts only if more text follows on its line. */
  private space?: Span;
  /** The line breaks that a list item or cell gets if more text follows in it. */
  private breaks = 0;
  private afterTable = false;

  addBlock(block: Block): void {
    this.endLine();
    this.blocks.push(block);
    this.afterTable = block.kind === "table";
  }

  addText(text: string, place: HtmlContext): void {
    if (place.preformatted) {
      text.split("\n").forEach((line, index) => {
        if (index > 0) this.addBreak(place);
        if (line) this.addSpan({ ...place.marks, text: line }, place);
      });
      return;
    }
    const collapsed = text.replace(/[ \t\n\f]+/g, " ");
    const words = collapsed.replace(/^ | $/g, "");
    if (collapsed.startsWith(" ") && this.open) this.space ??= { ...place.marks, text: " " };
    if (!words) return;
    this.addSpan({ ...place.marks, text: words }, place);
    if (collapsed.endsWith(" ")) this.space = { ...place.marks, text: " " };
  }

  addSpan(span: Span, place: HtmlContext): void {
    const spans = this.open ?? this.startLine(place);
    if (this.space) spans.push(this.space);
    this.space = undefined;
    spans.push(span);
  }

  addBreak(place: HtmlContext): void {
    if (this.container(place)) this.breaks++;
    // Notes ends the line that a table stands on with a <br>.
    else if (!this.open && !this.afterTable) this.startLine(place);
    this.endLine();
  }

  endLine(): void {
    this.open = this.space = undefined;
    this.afterTable = false;
  }

  endsInItem(): boolean {
    const last = this.blocks.at(-1);
    return last?.kind === "paragraph" && isListItem(last);
  }

  finish(): Block[] {
    for (const block of this.blocks) {
      if (block.kind === "table") block.rows = block.rows.map((row) => row.map(merged));
      else block.spans = merged(block.spans);
    }
    return this.blocks;
  }

  /** Below a nested list, an item's text can no longer join its first line. */
  private container({ cell, item }: HtmlContext): Span[] | undefined {
    return cell ?? (item === this.blocks.at(-1) ? item?.spans : undefined);
  }

  private startLine(place: HtmlContext): Span[] {
    let spans = this.container(place);
    if (spans?.length) spans.push({ text: SOFT_BREAK.repeat(Math.max(1, this.breaks)) });
    if (!spans) this.addBlock({ ...paragraph(spans = []), ...place.line });
    this.breaks = 0;
    return this.open = spans;
  }
}

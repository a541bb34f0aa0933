import { checkNesting } from "../input.ts";
import type { Paragraph } from "../model.ts";
import { paragraph } from "../spans.ts";
import { CHECKBOX, type Line, LIST_MARKER, widthOf } from "./syntax.ts";

/** An item is nested when it is this much further in, so two, three or four spaces and tabs all work. */
const STEP = 2;

/** Reads list items, finding each one's level from those above it. */
export class ListReader {
  /** For each open level, where its last marker stood, where that item's text started, and its number. */
  private levels: { column: number; margin: number; number?: number }[] = [];

  /** The column at which the text of the last item starts; 0 outside a list. */
  get margin(): number {
    return this.levels.at(-1)?.margin ?? 0;
  }

  end(): void {
    this.levels = [];
  }

  /** Notes starts again at 1 below any line that is no item. */
  countAfresh(): void {
    for (const level of this.levels) level.number = undefined;
  }

  /** Takes a line that is no item. Nesting goes on below a blank one, and below one that is indented under an item. */
  passOver({ indentation, text }: Line): boolean {
    this.countAfresh();
    if (text && widthOf(indentation) < STEP) this.end();
    return this.levels.length > 0;
  }

  /** For a line that starts with a list marker: the empty item, and the Markdown of its text. */
  item({ indentation, text }: Line): { item: Paragraph; text: string } {
    let column = widthOf(indentation);
    let typed = "";
    let number: number | undefined;
    let previous: number | undefined;
    // "- - x" is an item of the second level that has no parent.
    for (
      let marker = LIST_MARKER.exec(text);
      marker && number === undefined;
      marker = LIST_MARKER.exec(text)
    ) {
      typed = marker[0].trim();
      number = marker[1] === undefined ? undefined : Number(marker[1]);
      const margin = Math.max(column + STEP, widthOf(marker[0], column));
      previous = this.enter(column, margin, number);
      column = margin;
      text = text.slice(marker[0].length);
    }

    const box = number === undefined ? CHECKBOX.exec(text) : null;
    const style = box ? "checklist" : number === undefined ? "bullet" : "number";
    const item: Paragraph = { ...paragraph([], style), indent: this.levels.length - 1, typed };
    if (box?.[1]?.trim()) item.done = true;
    if (number !== undefined && number !== previous && number !== (previous ?? 0) + 1) item.start = number;
    return { item, text: text.slice(box?.[0].length) };
  }

  /** Returns the number of the item before it at the same level. */
  private enter(column: number, margin: number, number: number | undefined): number | undefined {
    const { levels } = this;
    while ((levels.at(-1)?.column ?? 0) >= column + STEP) levels.pop();
    if (levels.length === 0) levels.push({ column: 0, margin: 0 });
    const sibling = column < (levels.at(-1)?.column ?? 0) + STEP ? levels.pop() : undefined;
    checkNesting(levels.push({ column, margin, number }), "lists");
    return sibling?.number;
  }
}

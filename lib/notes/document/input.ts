/** What the readers of Markdown, text and HTML share. */
import { ToolError } from "../../common/errors.ts";
import { LIMITS } from "../../common/limits.ts";
import type { Cell, Table } from "./model.ts";

// Short rows are filled up, so a small input could otherwise ask for billions of cells.
const MAX_CELLS = 250_000;

/** The lines of a body, whatever ends them. A final line break makes no extra line. */
export function linesOf(text: string): string[] {
  if (text.length > LIMITS.bodyChars) {
    throw new ToolError(
      "invalid_argument",
      `The body has ${text.length} characters; the limit is ${LIMITS.bodyChars}. Split it over several notes.`,
    );
  }
  const lines = text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function checkNesting(depth: number, what: string): void {
  if (depth <= LIMITS.nesting) return;
  throw new ToolError(
    "invalid_argument",
    `The body has ${what} nested more than ${LIMITS.nesting} levels deep. Use fewer levels.`,
  );
}

/** Makes the tables of one body. */
export class TableMaker {
  private cells = 0;

  /** Every row becomes as long as the longest. */
  make(rows: Cell[][]): Table {
    const length = rows.reduce((longest, row) => Math.max(longest, row.length), 0);
    this.checkSize(length * rows.length);
    this.cells += length * rows.length;
    return { kind: "table", rows: rows.map((row) => Array.from({ length }, (_, index) => row[index] ?? [])) };
  }

  /** Refuses a further table of this many cells, if that is too many. */
  checkSize(cells: number): void {
    if (this.cells + cells <= MAX_CELLS) return;
    throw new ToolError(
      "invalid_argument",
      `The body's tables have more than ${MAX_CELLS} cells. Split them over several notes.`,
    );
  }
}

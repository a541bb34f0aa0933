import { fromMarkdown } from "./from_markdown.ts";
import { linesOf } from "./input.ts";
import type { Cell, Document, Table } from "./model.ts";
import { isBlankLine } from "./spans.ts";

const ROW = /^\s*\|.*\|\s*$/;
const DELIMITER = /^[\s|:]*--[\s|:-]*$/;

/** The table that a note ends in. */
export function finalTable({ blocks }: Document): Table | undefined {
  const last = blocks.findLast((block) => !isBlankLine(block));
  return last?.kind === "table" ? last : undefined;
}

/** The table rows, without a header of their own, that some Markdown starts with, and what follows them. */
export function leadingRows(markdown: string): { rows: Cell[][]; rest: Document } | undefined {
  const lines = linesOf(markdown.trimStart());
  const end = [...lines, ""].findIndex((line) => !ROW.test(line));
  const rows = lines.slice(0, end);
  if (end === 0 || rows.some((line) => DELIMITER.test(line))) return undefined;
  const [table, ...others] = fromMarkdown(["| a |", "| --- |", ...rows].join("\n")).blocks;
  if (table?.kind !== "table" || others.length > 0) return undefined;
  return { rows: table.rows.slice(1), rest: fromMarkdown(lines.slice(end).join("\n")) };
}

/** Adds to the final table. Short rows are filled up. */
export function addRows(document: Document, rows: Cell[][]): Document {
  const table = finalTable(document);
  if (!table) return document;
  const filled = rows.map((row) => (table.rows[0] ?? []).map((_, column) => row[column] ?? []));
  const longer = { ...table, rows: [...table.rows, ...filled] };
  return { blocks: document.blocks.map((block) => block === table ? longer : block) };
}

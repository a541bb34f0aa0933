/** Table rows that are added to a note without a header of their own. */
import { ToolError } from "../../common/errors.ts";
import { fromMarkdown } from "./from_markdown.ts";
import { linesOf } from "./input.ts";
import { isDelimiterRow } from "./markdown/syntax.ts";
import type { Block, Cell, Document } from "./model.ts";
import { isBlankLine, textOf } from "./spans.ts";

const ROW = /^\s*\|.*\|/;
const WAY_OUT = "To put a row elsewhere, use patch. " +
  'To start a new table, give a header row and a row of "---". To add the line as text, give format: "text".';

/**
 * The rows that some Markdown adds to the note's table, and what follows them. Nothing if it has no such rows.
 * A row that would end up as a line of pipes is refused.
 */
export function rowsToAdd(
  document: Document,
  markdown: string,
  mode: "append" | "prepend",
): { rows: Cell[][]; rest: Document } | undefined {
  const tables = document.blocks.filter((block) => block.kind === "table");
  const table = tables.at(-1);
  if (!table || !markdown.includes("|")) return undefined;
  const columns = table.rows[0]?.length ?? 0;
  const endsNote = table === document.blocks.findLast((block) => !isBlankLine(block));
  const lines = linesOf(markdown.trimStart().replace(/^\p{Cf}+(?=\|)/gmu, ""));
  // Dashes without a header above them only say that rows follow.
  if (startsTable(lines[0]) && ROW.test(lines[1] ?? "")) lines.shift();
  // Without outer pipes, a line is a row only directly below a table that it fits exactly.
  const isRow = (line: string): boolean =>
    ROW.test(line) || (endsNote && columns > 1 && line.split("|").length === columns && isText(line));
  const end = [...lines, ""].findIndex((line, at) => !isRow(line) || startsTable(lines[at + 1]));
  const count = mode === "append" ? end : 0;
  const rest = fromMarkdown(lines.slice(count).join("\n"));
  if (rest.blocks.some(isStrayRow)) {
    throw refusal("A table row can only be added at the start of a body, with mode append.");
  }
  if (count === 0) return undefined;
  if (!endsNote && tables.length > 1) {
    throw refusal(
      `The note has ${tables.length} tables and ends in none, so it is unclear which gets the row.`,
    );
  }
  const header = ["|".repeat(columns + 1), "|---".repeat(columns)];
  const piped = lines.slice(0, count).map((line) => line.trim().replace(/^\|?/, "|"));
  const [read] = fromMarkdown([...header, ...piped].join("\n")).blocks;
  const rows = read?.kind === "table" ? read.rows.slice(1) : [];
  if (rows.some((row) => row.slice(columns).some((cell) => cell.length > 0))) {
    throw refusal(
      `A row has more cells than the table's ${columns} columns. Write a | inside a cell as \\|.`,
    );
  }
  return { rows, rest };
}

/** Adds to the last table. Short rows are filled up. */
export function addRows(document: Document, rows: Cell[][]): Document {
  const table = document.blocks.findLast((block) => block.kind === "table");
  if (!table) return document;
  const filled = rows.map((row) => (table.rows[0] ?? []).map((_, column) => row[column] ?? []));
  const longer = { ...table, rows: [...table.rows, ...filled] };
  return { blocks: document.blocks.map((block) => block === table ? longer : block) };
}

/** A row of single dashes is data. */
function startsTable(lineBelow = ""): boolean {
  return isDelimiterRow(lineBelow.trim()) && (lineBelow.includes("--") || !/\s/.test(lineBelow.trim()));
}

function isText(line: string): boolean {
  const [block] = fromMarkdown(line).blocks;
  return block?.kind === "paragraph" && block.style === "body" && block.quote === 0 &&
    block.spans.some(({ text, code }) => !code && text.includes("|"));
}

export function isStrayRow(block: Block): boolean {
  return block.kind === "paragraph" && block.style === "body" && !block.spans[0]?.code &&
    /^\|[^|]*\|.*\|$/.test(textOf(block.spans).trim());
}

function refusal(cause: string): ToolError {
  return new ToolError("invalid_argument", `${cause} ${WAY_OUT}`);
}

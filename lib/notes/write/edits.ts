import { invalid } from "../../common/errors.ts";
import type { Warn } from "../../common/replies.ts";
import type { Edit } from "../document/apply_edits.ts";
import { fromHtml } from "../document/from_html.ts";
import { fromMarkdown } from "../document/from_markdown.ts";
import { fromText } from "../document/from_text.ts";
import type { Document } from "../document/model.ts";
import type { Patch } from "../document/patch_lines.ts";
import { rowsToAdd } from "../document/table_rows.ts";
import type { Ticks } from "../document/tick.ts";
import type { Note } from "../model.ts";
import type { DetailArgs } from "./details.ts";

const STARTS_AS_HTML = /^\s*<(?:!doctype|html|body|div|p|h[1-6]|ul|ol|table|a|span)[\s>]/i;

export interface BodyArgs {
  body?: string;
  format?: "markdown" | "html" | "text";
}

export interface UpdateArgs extends BodyArgs, DetailArgs, Ticks {
  identifier: string;
  name?: string;
  folder?: string;
  mode?: "replace" | "append" | "prepend";
  force?: boolean;
  patch?: Patch[];
  find?: string;
  replace_with?: string;
  if_revision?: string;
}

export function parseBody({ body = "", format }: BodyArgs, warn: Warn): Document {
  if (!format && STARTS_AS_HTML.test(body)) {
    warn(
      'The body was read as Markdown, so its HTML tags were written as text. For HTML, give format: "html".',
    );
  }
  return { markdown: fromMarkdown, html: fromHtml, text: fromText }[format ?? "markdown"](body);
}

/** What an update does to a note's content, in order; nothing if it only moves the note. */
export function editsOf(args: UpdateArgs, note: Note, held: Document, warn: Warn): Edit[] {
  const { name, body, patch, find, replace_with = "", mode = "replace", check, uncheck } = args;
  const edits: Edit[] = [];
  if (patch) edits.push({ kind: "patch", patches: patch });
  if (find !== undefined) edits.push({ kind: "passage", find, replacement: replace_with });
  const isMarkdown = (args.format ?? "markdown") === "markdown";
  const table = body && mode !== "replace" && isMarkdown ? rowsToAdd(held, body, mode) : undefined;
  if (table) edits.push({ kind: "rows", rows: table.rows }, { kind: "append", body: table.rest });
  else if (body !== undefined) edits.push({ kind: mode, body: parseBody(args, warn) });
  if (check || uncheck) edits.push({ kind: "tick", check, uncheck });
  if (name !== undefined) edits.push({ kind: "rename", name, shownName: note.name });
  return edits;
}

export function requireCoherent(args: UpdateArgs): void {
  const { identifier: _, mode = "replace", format: _format, force: _force, if_revision: _if, ...changes } =
    args;
  const { body, find, replace_with, patch } = args;
  if (patch && (body !== undefined || find !== undefined)) {
    throw invalid("patch cannot be combined with body or find. Put the whole edit in patch.");
  }
  if ((find === undefined) !== (replace_with === undefined)) {
    throw invalid('find and replace_with go together. To remove a passage, give replace_with as "".');
  }
  if (find !== undefined && (body !== undefined || mode !== "replace")) {
    throw invalid("find cannot be combined with body or mode. Make two calls.");
  }
  if (mode !== "replace" && !body) throw invalid(`mode ${mode} needs a body to add.`);
  if (Object.values(changes).every((value) => value === undefined)) {
    throw invalid(
      "There is nothing to change. Give patch, body, name, folder, or another change.",
    );
  }
}

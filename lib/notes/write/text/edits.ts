import { ToolError } from "../../../common/errors.ts";
import type { Warn } from "../../../common/replies.ts";
import type { Edit } from "../../document/apply_edits.ts";
import { fromHtml } from "../../document/from_html.ts";
import { fromMarkdown } from "../../document/from_markdown.ts";
import { fromText } from "../../document/from_text.ts";
import type { Document } from "../../document/model.ts";
import type { Ticks } from "../../document/tick.ts";
import type { Note } from "../../model.ts";
import type { ExtraArgs } from "../in_place/extra_args.ts";

const STARTS_AS_HTML = /^\s*<(?:!doctype|html|body|div|p|h[1-6]|ul|ol|table|a|span)[\s>]/i;

export interface BodyArgs {
  body?: string;
  format?: "markdown" | "html" | "text";
}

export interface UpdateArgs extends BodyArgs, ExtraArgs, Ticks {
  identifier: string;
  name?: string;
  folder?: string;
  mode?: "replace" | "append" | "prepend";
  force?: boolean;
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
export function editsOf(args: UpdateArgs, note: Note, warn: Warn): Edit[] {
  const { name, body, find, replace_with = "", mode = "replace", check, uncheck } = args;
  const edits: Edit[] = [];
  if (find !== undefined) edits.push({ kind: "passage", find, replacement: replace_with });
  if (body !== undefined) edits.push({ kind: mode, body: parseBody(args, warn) });
  if (check || uncheck) edits.push({ kind: "tick", check, uncheck });
  if (name !== undefined) edits.push({ kind: "rename", name, shownName: note.name });
  return edits;
}

export function requireCoherent(
  args: UpdateArgs,
): void {
  const { name, body, folder, find, replace_with, mode = "replace" } = args;
  const { add_tags, remove_tags, pinned, attach, check, uncheck } = args;
  const refuse = (problem: string): never => {
    throw new ToolError("invalid_argument", problem);
  };
  // A blank replace_with on its own comes from a model that fills every field.
  if (find === undefined ? replace_with?.trim() : replace_with === undefined) {
    refuse('find and replace_with go together. To remove a passage, give replace_with as "".');
  }
  if (find !== undefined && (body !== undefined || mode !== "replace")) {
    refuse("find cannot be combined with body or mode. Make two calls.");
  }
  if (mode !== "replace" && !body) refuse(`mode ${mode} needs a body to add.`);
  if (
    [name, body, folder, find, add_tags, remove_tags, pinned, attach, check, uncheck].every((value) =>
      value === undefined
    )
  ) {
    refuse("There is nothing to change. Give name, body, folder, find with replace_with, or another change.");
  }
}

import { ToolError } from "../../common/errors.ts";
import {
  append,
  prepend,
  replaceBody,
  replacePassage,
  retitle,
  startsWithContent,
  titleAbove,
  withTitle,
} from "../document/edit.ts";
import type { Document } from "../document/model.ts";
import { titleOf } from "../document/plain_text.ts";
import { type Format, parseBody } from "./draft.ts";

export interface UpdateRequest {
  identifier: string;
  name?: string;
  body?: string;
  folder?: string;
  format?: Format;
  mode?: "replace" | "append" | "prepend";
  force?: boolean;
  find?: string;
  replace_with?: string;
  if_revision?: string;
}

type Warn = (warning: string) => void;

export interface Edit {
  /** `shownName` is the note's name, which Notes cuts short when the first line is long. */
  apply(document: Document, shownName: string, warn: Warn): Document;
  /** The old body is thrown away, not built on. */
  replacesBody: boolean;
}

/** What an update does to a note's content; nothing if it only moves the note. */
export function editOf(asked: UpdateRequest): Edit | undefined {
  // Some models fill every field.
  const request = asked.find === undefined && !asked.replace_with?.trim()
    ? { ...asked, replace_with: undefined }
    : asked;
  const { name, body, find, replace_with, mode = "replace" } = request;
  const problem = problemWith(request);
  if (problem) throw new ToolError("invalid_argument", problem);
  if (name === undefined && body === undefined && find === undefined) return undefined;
  const given = body === undefined ? undefined : parseBody(body, request.format);
  const change = (document: Document, warn: Warn): Document => {
    if (find !== undefined) return replacePassage(document, find, replace_with ?? "", warn);
    if (!given) return document;
    if (mode !== "replace") return { append, prepend }[mode](document, given);
    // The body may start with the new title or with the old one; neither is doubled.
    return name !== undefined && titleOf(given) === name.trim()
      ? withTitle(name, given)
      : replaceBody(document, given);
  };
  const replacesBody = given !== undefined && mode === "replace";
  const apply: Edit["apply"] = (document, shownName, warn) => {
    const changed = change(document, warn);
    if (name === undefined) return changed;
    const isCut = shownName.endsWith("…") && shownName !== titleOf(document);
    const hasName = name.trim() === titleOf(changed) || (isCut && name.trim() === shownName);
    if (hasName && name.trim()) return changed;
    // Only a replace keeps a copy of what it overwrites.
    if (replacesBody || !(isCut || startsWithContent(changed))) return retitle(changed, name);
    warn("The old first line was more than a title, so it was kept below the new one.");
    return titleAbove(changed, name);
  };
  return { apply, replacesBody };
}

function problemWith(
  { name, body, folder, find, replace_with, mode = "replace" }: UpdateRequest,
): string | undefined {
  if ((find === undefined) !== (replace_with === undefined)) {
    return 'find and replace_with go together. To remove a passage, give replace_with as "".';
  }
  if (find !== undefined && (body !== undefined || mode !== "replace")) {
    return "find cannot be combined with body or mode. Make two calls.";
  }
  if (mode !== "replace" && !body) return `mode ${mode} needs a body to add.`;
  if ([name, body, folder, find].every((value) => value === undefined)) {
    return "There is nothing to change. Give name, body, folder, or find with replace_with.";
  }
  return undefined;
}

import type { Warn } from "../../common/replies.ts";
import { append, prepend, replaceBody, retitle, startsWithContent, titleAbove, withTitle } from "./edit.ts";
import { keepStyles } from "./keep_styles.ts";
import type { Cell, Document } from "./model.ts";
import { replacePassage } from "./passage.ts";
import { applyPatches } from "./patch.ts";
import type { Patch } from "./patch_lines.ts";
import { titleOf } from "./plain_text.ts";
import { addRows } from "./table_rows.ts";
import { tick, type Ticks } from "./tick.ts";

/** One change of a note's content. It is data, so that a way to make it can be chosen afterwards. */
export type Edit =
  | { kind: "append" | "prepend" | "replace"; body: Document }
  | { kind: "rows"; rows: Cell[][] }
  | { kind: "tick" } & Ticks
  | { kind: "patch"; patches: Patch[] }
  | { kind: "passage"; find: string; replacement: string }
  /** `shownName` is the note's name now, which Notes cuts short when the first line is long. */
  | { kind: "rename"; name: string; shownName: string };

/** Whether the old body is thrown away, and not built on. */
export function replacesBody(edits: readonly Edit[]): boolean {
  return edits.some(({ kind }) => kind === "replace");
}

export function applyEdits(original: Document, edits: readonly Edit[], warn: Warn): Document {
  const newName = edits.find((edit) => edit.kind === "rename")?.name;
  const applyOne = (document: Document, edit: Edit): Document => {
    switch (edit.kind) {
      case "append":
        return append(document, edit.body);
      case "prepend":
        return prepend(document, edit.body);
      case "rows":
        return addRows(document, edit.rows);
      case "tick":
        return tick(document, edit);
      case "patch":
        return applyPatches(document, edit.patches);
      case "passage":
        return replacePassage(document, edit.find, edit.replacement, warn);
      case "replace":
        // The body may start with the new title or with the old one; neither is doubled.
        return keepStyles(
          document,
          newName !== undefined && titleOf(edit.body) === newName.trim()
            ? withTitle(newName, edit.body)
            : replaceBody(document, edit.body),
        );
      case "rename": {
        const { name, shownName } = edit;
        const isCut = shownName.endsWith("…") && shownName !== titleOf(original);
        if (name.trim() === titleOf(document) || (isCut && name.trim() === shownName)) return document;
        // Only a replace keeps a copy of what it overwrites.
        if (replacesBody(edits) || !(isCut || startsWithContent(document))) return retitle(document, name);
        warn("The old first line was more than a title, so it was kept below the new one.");
        return titleAbove(document, name);
      }
    }
  };
  return edits.reduce(applyOne, original);
}

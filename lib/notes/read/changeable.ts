import type { ReadContext } from "../context.ts";
import { whatARewriteDestroys } from "../document/losses.ts";
import { addressOf } from "../library/rivals.ts";
import type { Content, Note } from "../model.ts";

/** What notes_update can do to a note's text without `force`. */
export async function editsPossible(
  context: ReadContext,
  note: Note,
  content: Content,
): Promise<"any" | "append" | "none"> {
  const { library, app } = context;
  if (!app.isInUse || note.locked || library.folderOf(note).isTrash) return "none";
  if (content.state === "whole" && !content.expected && whatARewriteDestroys(content.document).length === 0) {
    return "any";
  }
  const canAppend = (await context.shortcut()).can("append");
  return canAppend && addressOf(library, { ...note, plaintext: content.text }) ? "append" : "none";
}

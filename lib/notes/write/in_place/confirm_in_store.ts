// A script sees only plain text. Styles, tags, attachments and the pin show in the store alone.
import { ToolError } from "../../../common/errors.ts";
import type { WriteContext } from "../../context.ts";
import { isDivider } from "../../document/markdown/write_blocks.ts";
import type { Block } from "../../document/model.ts";
import { isHeading } from "../../document/spans.ts";
import { isAmong, tagsIn } from "../../document/tags.ts";
import { toMarkdown } from "../../document/to_markdown.ts";
import { noteWithId } from "../../library/lookup.ts";
import { revisionOf } from "../../library/revisions.ts";
import type { Content, Note } from "../../model.ts";
import type { Change } from "../../written.ts";

interface Claim {
  note: Note;
  what: string;
  holds(stored: Note, content: Content): boolean;
}

/** Whether only the shortcut can make this as it is. */
export function needsShortcut(block: Block): boolean {
  return block.kind === "paragraph" &&
    (isHeading(block) || block.style === "checklist" || block.spans.some(isDivider));
}

/** Warns of what the store contradicts or does not show yet. Returns the revision of the last text that the shortcut wrote. */
export async function confirmInStore(context: WriteContext, changes: Change[]): Promise<string | undefined> {
  const claims = changes.flatMap(claimsOf);
  const last = changes.flatMap((change) =>
    change.kind === "folder" ? [] : change.kind !== "note" ? change.note : change.before ? [] : change.after
  )
    .findLast(({ pending }) => pending?.expected);
  if (claims.length === 0 && !last) return undefined;
  const library = await context.libraryNow().catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    return context.libraryWithWrites();
  });
  const unsaved = new Set<string>();
  for (const { note, what, holds } of claims) {
    const stored = noteWithId(library, note.id);
    if (!stored || context.pending.awaits(note.id)) unsaved.add(what);
    else if (!holds(stored, library.contentOf(stored))) {
      context.warn(`Notes saved "${note.name}", but not with ${what} as asked. Check it in Notes.`);
    }
  }
  if (unsaved.size > 0) {
    context.warn(
      `Not confirmed yet, since Notes has not saved the change: ${
        [...unsaved].join("; ")
      }. Do not repeat it.`,
    );
  }
  if (!last?.pending) return undefined;
  const saved = library.contentOf(noteWithId(library, last.id) ?? last);
  return revisionOf(toMarkdown((saved.text === last.pending.text ? saved : last.pending).document));
}

function claimsOf(change: Change): Claim[] {
  switch (change.kind) {
    case "tags": {
      const holds = (_: Note, { document }: Content): boolean => {
        const has = isAmong(tagsIn(document));
        return change.added.every(has) && !change.removed.some(has);
      };
      return [{ note: change.note, what: "the tags", holds }];
    }
    case "pin":
      return [{ note: change.note, what: "the pin", holds: ({ pinned }) => pinned === change.pinned }];
    case "attachment":
      return [{
        note: change.note,
        what: "the attachment",
        holds: (_, { attachments }) => attachments.length > 0,
      }];
    case "content":
      return change.inPlace ? styleClaims(change.note, stylesIn(change.before)) : [];
    case "note":
      return !change.before && change.after.pending?.expected ? styleClaims(change.after, 0) : [];
    case "folder":
      return [];
  }
}

function styleClaims(note: Note, before: number): Claim[] {
  const wanted = note.pending ? stylesIn(note.pending) : 0;
  const isKnown = note.pending?.state !== "awaiting_store";
  const holds = (_: Note, content: Content): boolean => stylesIn(content) >= wanted;
  return wanted > before || !isKnown
    ? [{ note, what: "the formatting (checklists, headings, tables)", holds }]
    : [];
}

function stylesIn({ document }: Content): number {
  return document.blocks.slice(1).filter((block) => block.kind === "table" || needsShortcut(block)).length;
}

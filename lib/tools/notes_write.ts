import * as z from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../notes/context.ts";
import { folderRef, noteFilter } from "../notes/library/filter.ts";
import type { Written } from "../notes/written.ts";
import { confirmation, flag, force, longText, setting, shortText, withRole } from "../common/fields.ts";
import { noteRef } from "./notes_fields.ts";

const ofBody = { isSetting: true, needs: "body" };
const format = withRole(z.enum(["markdown", "html", "text"]), ofBody).optional().describe(
  "How body is written; markdown by default",
);
const texts = z.array(shortText).min(1).max(100).optional();
const tagChanges = { add_tags: texts, remove_tags: texts };

const patchText = withRole(longText, { isMeant: () => true });
const patch = z.array(z.object({ old: patchText.min(1), new: patchText, all: setting(flag) })).min(1).max(
  100,
);

export const notesWriteTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "notes_create",
    title: "Create a note",
    description:
      "Create a note; name becomes its first line. In Markdown each line is a paragraph. Headings, emphasis, " +
      "links, lists, code and tables work; checklists (- [ ] item) are real only after the user has run setup. " +
      "A #word stays text: give real tags as tags, which needs setup.",
    effect: "add",
    input: { name: shortText, body: longText.optional(), folder: folderRef.optional(), format, tags: texts },
    operation: async () => (await import("../notes/write/create.ts")).createNote,
  }),
  defineTool({
    name: "notes_update",
    title: "Change a note",
    description:
      "Edit, rename or move a note. Prefer patch: it changes any lines or table cells, needs no full read, and keeps " +
      "the rest as it is. body appends, prepends, or replaces all below the title (read all of it first). Removed " +
      "text goes to the trash as previousVersion. Refused if it would destroy attachments, styles or the like; edits " +
      "in notes_get tells beforehand. After the user has run setup, notes with checklists, headings and tags can be " +
      "edited too, and append, tags, pinned and attach work on any unlocked note.",
    effect: "modify",
    input: {
      identifier: noteRef,
      name: shortText.optional().describe("New title"),
      patch: patch.optional().describe(
        "Edits of the Markdown that notes_get shows, in order, all or none. old must occur exactly once, unless all. " +
          'To insert, repeat a neighbour: old "## Dairy", new "## Dairy\\n- [ ] milk". To remove a line, include its \\n',
      ),
      body: withRole(longText, { clears: ({ mode = "replace" }) => mode === "replace" }).optional(),
      folder: folderRef.optional().describe("Move it to this folder"),
      format,
      mode: withRole(z.enum(["replace", "append", "prepend"]), ofBody).optional().describe(
        "What to do with body; by default it replaces the whole note",
      ),
      force: force.describe(
        "Only if the user agrees: replace unread text, or make a new note with what can be kept and trash this one",
      ),
      find: longText.min(1).optional().describe("Plain text, not Markdown, that occurs exactly once"),
      replace_with: withRole(longText, {
        isMeant: ({ find }) => typeof find === "string" && find.trim() !== "",
      }).optional().describe("Plain text to put in place of find"),
      if_revision: setting(shortText).optional().describe(
        "From notes_get; refuses if the note has changed since",
      ),
      ...tagChanges,
      pinned: flag,
      attach: z.array(shortText).min(1).max(20).optional().describe(
        "Full paths of files, in a folder that --attach-from allows",
      ),
      check: texts.describe(
        "Whole texts of checklist items to tick",
      ),
      uncheck: texts.describe("Like check, to untick"),
    },
    operation: async () => (await import("../notes/write/update.ts")).updateNote,
  }),
  defineTool({
    name: "notes_move",
    title: "Move a note",
    description: "Move a note to another folder of the same account.",
    effect: "modify",
    idempotent: true,
    input: { identifier: noteRef, folder: folderRef.describe("Destination: id, name or path") },
    operation: async () => (await import("../notes/write/move.ts")).moveNote,
  }),
  defineTool({
    name: "notes_delete",
    title: "Trash a note",
    description: "Move a note to the trash, where Notes keeps it for about 30 days.",
    effect: "delete",
    idempotent: true,
    input: { identifier: noteRef },
    operation: async () => (await import("../notes/write/move.ts")).trashNote,
  }),
  defineTool({
    name: "notes_restore_note",
    title: "Restore a note",
    description: "Bring a note back from the trash, by default to its account's default folder.",
    effect: "add",
    idempotent: true,
    input: { identifier: noteRef, destination_folder: folderRef.optional() },
    operation: async () => (await import("../notes/write/move.ts")).restoreNote,
  }),
  defineTool({
    name: "notes_create_folder",
    title: "Create a note folder",
    description:
      "Create a folder. A path (Work/2027, or Account/Work) makes a nested one, and any missing parents.",
    effect: "add",
    idempotent: true,
    input: { name: shortText },
    operation: async () => (await import("../notes/write/folders.ts")).createFolder,
  }),
  defineTool({
    name: "notes_rename_folder",
    title: "Rename a note folder",
    description: "Rename a folder. To move one, use notes_move_folder.",
    effect: "modify",
    idempotent: true,
    input: { identifier: folderRef, new_name: shortText },
    operation: async () => (await import("../notes/write/folders.ts")).renameFolder,
  }),
  defineTool({
    name: "notes_delete_folder",
    title: "Delete a note folder",
    description:
      "Delete a folder and its subfolders, moving their notes to the trash first. Needs confirm unless empty and not smart.",
    effect: "delete",
    input: { identifier: folderRef, ...confirmation },
    operation: async () => (await import("../notes/write/delete_folder.ts")).deleteFolder,
  }),
  defineTool({
    name: "notes_delete_where",
    title: "Trash notes by filter",
    description: "Move the notes that meet all the given conditions (at least one) to the trash.",
    effect: "delete",
    input: { ...noteFilter, ...confirmation },
    operation: async () => (await import("../notes/write/move_where.ts")).trashWhere,
  }),
  defineTool({
    name: "notes_update_where",
    title: "Tag or pin notes by filter",
    description:
      "Tag, untag, pin or unpin the notes that meet all the given conditions. The user must have run setup.",
    effect: "modify",
    input: { ...noteFilter, ...tagChanges, set_pinned: flag, ...confirmation },
    operation: async () => (await import("../notes/write/update_where.ts")).updateWhere,
  }),
  defineTool({
    name: "notes_move_where",
    title: "Move notes by filter",
    description: "Move the notes that meet all the given conditions to a folder of their account.",
    effect: "modify",
    input: { ...noteFilter, destination_folder: folderRef, ...confirmation },
    operation: async () => (await import("../notes/write/move_where.ts")).moveWhere,
  }),
];

import { z } from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { Writer } from "../notes/writing/writer.ts";
import { confirmation, flag, longText, shortText } from "./fields.ts";
import { folderRef, noteFilter, noteRef } from "./notes_fields.ts";

const format = z.enum(["markdown", "html", "text"]).optional().describe("Of body; markdown by default");
const conditions = Object.keys(noteFilter);

export const notesWriteTools: Tool<Writer>[] = [
  defineTool({
    name: "notes_create",
    title: "Create a note",
    description:
      "Create a note; name becomes its first line. In Markdown each line is a paragraph. Headings, emphasis, " +
      "links, lists, code and tables work; checklists and #tags become plain text.",
    effect: "add",
    input: { name: shortText, body: longText.optional(), folder: folderRef.optional(), format },
    run: (args, notes: Writer, call) => notes.create(args, call),
  }),
  defineTool({
    name: "notes_update",
    title: "Change a note",
    description:
      "Append or prepend to a note, replace one passage or the whole body (a copy of the old one goes to the " +
      "trash), rename or move it. The title line stays unless name is given. Refused if it would destroy attachments, " +
      "checklists, tags or the like.",
    effect: "modify",
    keptBlank: ["replace_with"],
    input: {
      identifier: noteRef,
      name: shortText.optional(),
      body: longText.optional(),
      folder: folderRef.optional(),
      format,
      mode: z.enum(["replace", "append", "prepend"]).optional().describe("replace by default"),
      force: flag.describe(
        "Only if the user agrees: make a new note without what would be lost, and trash the original",
      ),
      find: longText.min(1).optional().describe("Plain text, not Markdown, that occurs exactly once"),
      replace_with: longText.optional().describe("Plain text"),
      if_revision: shortText.optional().describe("From notes_get; refuses if the note has changed since"),
    },
    run: (args, notes: Writer, call) => notes.update(args, call),
  }),
  defineTool({
    name: "notes_move",
    title: "Move a note",
    description: "Move a note to another folder of the same account.",
    effect: "modify",
    idempotent: true,
    input: { identifier: noteRef, folder: folderRef },
    run: ({ identifier, folder }, notes: Writer, call) => notes.move(identifier, folder, call),
  }),
  defineTool({
    name: "notes_delete",
    title: "Trash a note",
    description: "Move a note to the trash. It is never erased for good.",
    effect: "delete",
    idempotent: true,
    input: { identifier: noteRef },
    run: ({ identifier }, notes: Writer, call) => notes.trash(identifier, call),
  }),
  defineTool({
    name: "notes_restore_note",
    title: "Restore a note",
    description: "Bring a note back from the trash, by default to its account's default folder.",
    effect: "add",
    idempotent: true,
    input: { identifier: noteRef, destination_folder: folderRef.optional() },
    run: ({ identifier, destination_folder }, notes: Writer, call) =>
      notes.restore(identifier, destination_folder, call),
  }),
  defineTool({
    name: "notes_create_folder",
    title: "Create a note folder",
    description:
      "Create a folder. A path (Work/2027, or Account/Work) makes a nested one, and any missing parents.",
    effect: "add",
    idempotent: true,
    input: { name: shortText },
    run: ({ name }, notes: Writer, call) => notes.createFolder(name, call),
  }),
  defineTool({
    name: "notes_rename_folder",
    title: "Rename a note folder",
    description: "Rename a folder. Folders cannot be moved.",
    effect: "modify",
    idempotent: true,
    input: { identifier: folderRef, new_name: shortText },
    run: ({ identifier, new_name }, notes: Writer, call) => notes.renameFolder(identifier, new_name, call),
  }),
  defineTool({
    name: "notes_delete_folder",
    title: "Delete a note folder",
    description:
      "Delete a folder and its subfolders, moving their notes to the trash first. Needs confirm unless empty.",
    effect: "delete",
    input: { identifier: folderRef, ...confirmation },
    run: ({ identifier, ...asked }, notes: Writer, call) => notes.deleteFolder(identifier, asked, call),
  }),
  defineTool({
    name: "notes_delete_where",
    title: "Trash notes by filter",
    description: "Move the notes that meet all the given conditions (at least one) to the trash.",
    effect: "delete",
    conditions,
    input: { ...noteFilter, ...confirmation },
    run: (args, notes: Writer, call) => notes.trashWhere(args, call),
  }),
  defineTool({
    name: "notes_move_where",
    title: "Move notes by filter",
    description: "Move the notes that meet all the given conditions to a folder of their account.",
    effect: "modify",
    conditions,
    input: { ...noteFilter, destination_folder: folderRef, ...confirmation },
    run: ({ destination_folder, ...args }, notes: Writer, call) =>
      notes.moveWhere(args, destination_folder, call),
  }),
];

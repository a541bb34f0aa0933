import * as z from "zod";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { ReadContext } from "../notes/context.ts";
import { flag, related, searchText, shortText } from "../common/fields.ts";
import { inFolder, noteFilter, queryFilter, SORTS } from "../notes/library/filter.ts";
import { noteRef } from "./notes_fields.ts";

const sort = z.enum(SORTS).optional();
const maxChars = z.int().min(1);
const offset = z.int().min(0).optional().describe("To read on: the nextOffset of the last reply");
const withBody = { with_body: flag, max_chars: maxChars.default(300).describe("Of each body") };

export const notesReadTools: Tool<ReadContext>[] = [
  defineTool({
    name: "notes_list_folders",
    title: "List note folders",
    description: "List the folders of all accounts, with paths and note counts.",
    effect: "read",
    pageSize: 500,
    input: {},
    operation: async () => (await import("../notes/read/overview.ts")).listFolders,
  }),
  defineTool({
    name: "notes_list",
    title: "List notes",
    description:
      "List notes without bodies, last modified first: all of them, or those in a folder or smart folder.",
    effect: "read",
    pageSize: 50,
    input: { ...inFolder, selected: flag.describe("Only those selected in Notes.app"), sort },
    operation: async () => (await import("../notes/read/list.ts")).listNotes,
  }),
  defineTool({
    name: "notes_get",
    title: "Read a note",
    description:
      "Read one note as Markdown, with its revision and its attachments' recognised text and transcripts. " +
      "A long body comes in parts, with an outline of its headings.",
    effect: "read",
    input: {
      identifier: noteRef,
      offset,
      max_chars: maxChars.optional(),
      find: searchText.optional().describe("Get only the passages with this text, and their offsets"),
    },
    operation: async () => (await import("../notes/read/get.ts")).getNote,
  }),
  defineTool({
    name: "notes_get_folder",
    title: "Read a folder's notes",
    description: "Read many notes with their Markdown bodies.",
    effect: "read",
    pageSize: 50,
    input: { ...inFolder, max_chars: maxChars.optional().describe("Of each body"), sort },
    operation: async () => (await import("../notes/read/list.ts")).listWithBodies,
  }),
  defineTool({
    name: "notes_search",
    title: "Search notes",
    description:
      'Find notes by words, "quoted phrases" or a plain question. results has the notes with every word, ' +
      "even inside a longer word, ignoring case and accents. With under 5 or with related, similar adds near " +
      "matches, allowing for typos and word forms. Covers titles, bodies, tables, tags, links, file names, " +
      "text in PDFs, text files, pictures and scans, handwriting and transcripts.",
    effect: "read",
    pageSize: 20,
    input: {
      query: searchText,
      related,
      ...withBody,
      sort: z.enum(["relevance", ...SORTS]).optional(),
      ...inFolder,
      tag: queryFilter.tag,
      modified_since: noteFilter.modified_since,
      created_since: noteFilter.created_since,
    },
    operation: async () => (await import("../notes/read/search.ts")).searchNotes,
  }),
  defineTool({
    name: "notes_get_attachment",
    title: "Read an attachment",
    description:
      "Get an attachment's file path and all its text: recognised, transcribed, or from a PDF or text file. " +
      "A picture, drawing, scanned page or PDF preview also comes as an image.",
    effect: "read",
    input: {
      id: shortText.describe("An attachment id from notes_get"),
      offset,
      encoding: shortText.optional().describe("Of a text file, if it was guessed wrongly"),
    },
    operation: async () => (await import("../notes/read/attachment.ts")).getAttachment,
  }),
  defineTool({
    name: "notes_list_tags",
    title: "List note tags",
    description: "List the tags in use, with note counts.",
    effect: "read",
    pageSize: 500,
    input: {},
    operation: async () => (await import("../notes/read/overview.ts")).listTags,
  }),
  defineTool({
    name: "notes_recently_deleted",
    title: "List trashed notes",
    description: "List the notes in the trash, which the other lists and searches leave out.",
    effect: "read",
    pageSize: 50,
    input: {},
    operation: async () => (await import("../notes/read/list.ts")).listTrashed,
  }),
  defineTool({
    name: "notes_query_where",
    title: "Filter notes",
    description: "List or count the notes that meet all the given conditions.",
    effect: "read",
    pageSize: 50,
    input: { ...queryFilter, ...withBody, count_only: flag, sort },
    operation: async () => (await import("../notes/read/list.ts")).listNotes,
  }),
];

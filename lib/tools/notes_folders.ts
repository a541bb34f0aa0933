import { confirmation } from "../common/fields.ts";
import { defineTool, type Tool } from "../mcp/tool.ts";
import type { WriteContext } from "../notes/context.ts";
import type { Written } from "../notes/written.ts";
import { folderRef } from "./notes_fields.ts";

export const notesFolderTools: Tool<WriteContext, Written>[] = [
  defineTool({
    name: "notes_move_folder",
    title: "Move a note folder",
    description:
      "Move a folder and all below it within its account; without a destination, to the top. The folders get new ids.",
    effect: "modify",
    input: { identifier: folderRef, destination_folder: folderRef.optional(), ...confirmation },
    operation: async () => (await import("../notes/write/move_folder.ts")).moveFolder,
  }),
];

import { ToolError } from "../../common/errors.ts";
import type { Item } from "../../history/file.ts";
import type { Present } from "../../history/app.ts";
import type { ItemRecords } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { recordedObstacle } from "../../history/obstacles.ts";
import type { Library } from "../library/library.ts";
import { noteWithId } from "../library/lookup.ts";
import { currentFolderId, parseItem } from "../library/recorded.ts";
import type { Irreversible, OldText } from "../write/record.ts";

const REASONS: Record<Irreversible, string> = {
  in_place:
    "writing the old text back would destroy or alter other things that the note holds. Change it in Notes.",
  tag_in_text:
    "a tag that stood inside a line, or in several places, cannot be put back there. Type it again in Notes.",
  pin_unknown:
    "Notes does not tell whether the user had just changed the pin, so what it was is not known. Set it with pinned.",
  edited_meanwhile:
    "the user changed the note at the same time, or a step gave no answer, so an undo might remove other work.",
  text_size:
    "Notes' default text size has been changed, so it wrote that size into the text, and would do so again.",
  only_copy: "it only made a copy of the note's text.",
  rescued:
    "it brought back a copy that may alone have all of the text. If it is not wanted, use notes_delete.",
  attachment: "no program can take an attachment out of a note. Remove it in Notes.",
  not_set_up: "the opposite change did not work when setup tried it on this Mac. Change it in Notes.",
  no_trash:
    "the note's account has no trash, or is not in the Notes store that can be read. Delete it in Notes.",
  shared_folder: "a shared folder is never deleted. Delete it in Notes.",
  smart_folder: "no program can make a smart folder. Make it again in Notes.",
};

/** How recorded items stand in a library, or why there is none, which may be only while nothing is excluded. */
export function presentIn(
  library: Library | ToolError,
  records: ItemRecords,
  memory: UndoMemory<OldText>,
): Present {
  if (library instanceof ToolError) {
    const warnings = [`The names of notes are not shown. ${library.message}`];
    return {
      isHidden: () => false,
      nameOf: () => undefined,
      obstacle: (item) => obstacleTo(item, memory),
      warnings,
    };
  }
  const isErased = (id: string): boolean => !noteWithId(library, id) && library.hasSaved(id);
  return {
    isHidden: (item) => library.hidden?.hasItem(item) ?? false,
    nameOf(raw) {
      const item = parseItem(raw);
      if (item?.kind !== "folder") return noteWithId(library, raw.id)?.name;
      return library.folders.withId(currentFolderId(records, item.id))?.name ?? item.name ?? item.nameBefore;
    },
    // A later record of it is that of its undo.
    tookEffect(raw) {
      const item = parseItem(raw);
      if (records.get(raw.id)?.at(-1) !== raw) return true;
      return item?.kind === "note"
        ? noteWithId(library, item.id)?.folderId === item.folder
        : !library.folders.withId(raw.id);
    },
    obstacle(raw) {
      const item = parseItem(raw);
      const isGone = item?.kind === "note" && [item, item.previous].some((note) => note && isErased(note.id));
      return isGone ? gone() : obstacleTo(raw, memory);
    },
    warnings: [],
  };
}

export function obstacleTo(raw: Item, memory: UndoMemory<OldText>): ToolError | undefined {
  return recordedObstacle(raw, parseItem(raw) !== undefined, REASONS, memory);
}

export function gone(): ToolError {
  return new ToolError(
    "not_found",
    "The note, or its previous version in the trash, has been erased or locked since.",
  );
}

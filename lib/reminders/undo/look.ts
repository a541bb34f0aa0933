import { ToolError } from "../../common/errors.ts";
import type { Item } from "../../history/file.ts";
import type { Present } from "../../history/app.ts";
import type { OUTCOME_UNKNOWN } from "../../history/history.ts";
import type { UndoMemory } from "../../history/memory.ts";
import { changedSince, recordedObstacle } from "../../history/obstacles.ts";
import { parseItem, type State } from "../library/recorded.ts";
import type { LibrarySource } from "../library/source.ts";
import type { Reason } from "../written.ts";

const REASONS: Record<string, string> = {
  list_deleted: "no program can bring back a deleted list.",
  namesake: "another list of its account has the old name too. Rename it in Reminders.",
  not_restorable: "its account keeps no deleted reminders, or this version of macOS cannot restore them.",
  no_reminder_kit: "that takes ReminderKit, which did not work when the change was made. Do it in Reminders.",
  repeating: "completing a repeating reminder moves its series on. Set its due_date instead.",
  copied: "the move replaced the reminder with a copy. Move the copy back instead.",
  not_known: "its flag, section or parent could not be read before the change. Run doctor to see why.",
  not_writable: "it had an alarm or a recurrence that only Reminders can make.",
} satisfies Record<Exclude<Reason, typeof OUTCOME_UNKNOWN>, string>;

/** How recorded items stand now. */
export async function presentIn(
  source: LibrarySource,
  memory: UndoMemory<State>,
): Promise<Omit<Present, "isHidden">> {
  const library = await source.fetch().catch((error) => {
    if (error instanceof ToolError) return error;
    throw error;
  });
  if (library instanceof ToolError) {
    return {
      nameOf: () => undefined,
      obstacle: (item) => obstacleTo(item, memory),
      warnings: [`The names of reminders are not shown. ${library.message}`],
    };
  }
  const names = new Map(library.reminders.map(({ id, title }) => [id, title]));
  for (const { id, name } of library.lists) names.set(id, name);
  return {
    nameOf(raw) {
      const item = parseItem(raw);
      return names.get(raw.id) ?? (item?.kind === "list" ? item.name ?? item.nameBefore : undefined);
    },
    obstacle(raw) {
      const item = parseItem(raw);
      const isGone = item && (item.kind === "list" || item.left) && !names.has(item.id);
      const isHomeless = item?.kind === "reminder" && !names.has(item.was?.listId ?? item.list);
      return obstacleTo(raw, memory) ??
        (isGone ? deletedSince(item.kind) : isHomeless ? listIsGone() : undefined);
    },
    warnings: [],
  };
}

/** What stands against an undo, whatever has become of the item since. */
export function obstacleTo(raw: Item, memory: UndoMemory<State>): ToolError | undefined {
  return recordedObstacle(raw, parseItem(raw) !== undefined, REASONS, memory);
}

export function listIsGone(): ToolError {
  return new ToolError("conflict", "The list that the reminder was in has been deleted since.");
}

export function deletedSince(noun: string): ToolError {
  return changedSince(`The ${noun}`, "has been deleted or moved");
}

import type { Details } from "../app/kit_protocol.ts";
import type { WriteContext } from "../context.ts";
import type { Library } from "../library/library.ts";
import { idKey, type Reminder } from "../model.ts";

/**
 * A library in which ReminderKit has filled in these reminders and their subtasks, since the database may be
 * absent or behind. If that fails, `library` itself, which must hold their whole lists.
 */
export async function withFamilies(
  { app, call, abilities }: WriteContext,
  library: Library,
  reminders: readonly Reminder[],
): Promise<Library> {
  const inspect = async (ids: Set<string>): Promise<Details[]> => {
    const inspection = await app.kit.inspectIfPossible({ ids: [...ids] }, call);
    for (const { id, can } of inspection?.lists ?? []) abilities.set(id, can);
    return inspection?.reminders ?? [];
  };
  const ids = new Set([...reminders, ...library.subtasksOf(reminders)].map(({ id }) => idKey(id)));
  const details = await inspect(ids);
  if (details.length === 0) return library;
  const others = new Set(details.flatMap(({ subtaskIds = [] }) => subtaskIds)).difference(ids);
  return library.with([...details, ...await inspect(others)]);
}

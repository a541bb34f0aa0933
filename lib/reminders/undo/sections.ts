import { ToolError } from "../../common/errors.ts";
import type { WriteContext } from "../context.ts";
import type { ReminderItem } from "../library/recorded.ts";
import { idKey } from "../model.ts";
import { hashOf } from "./state.ts";

/** Removes the sections that were made for these undone reminders, unless they hold others. */
export async function removeMadeSections(context: WriteContext, undone: ReminderItem[]): Promise<void> {
  const { call, app, pending, warn } = context;
  for (
    const [listId, items] of Map.groupBy(undone.filter(({ madeSection }) => madeSection), ({ list }) => list)
  ) {
    try {
      for (const title of await emptySections(context, listId)) {
        if (!items.some(({ id, left }) => left?.section === hashOf(id, title))) continue;
        await app.kit.removeSection(listId, title, call);
        pending.rememberSection(listId, title, "removed");
      }
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      warn(`A section that the change made may still be there: ${error.message}`);
    }
  }
}

async function emptySections({ call, app, source }: WriteContext, listId: string): Promise<string[]> {
  const ids = (await source.fetch({ listId })).reminders.map(({ id }) => id);
  const { reminders, lists } = await app.kit.inspect({ ids, listIds: [listId] }, call);
  const used = new Set(reminders.map(({ section }) => section));
  if (used.has(undefined)) throw new ToolError("unsupported", "this Mac does not tell whether it is empty.");
  return lists.find(({ id }) => id === idKey(listId))?.sections?.filter((name) => !used.has(name)) ?? [];
}

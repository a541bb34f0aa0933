import { outcomeUnknown, ToolError } from "../../common/errors.ts";
import type { WriteContext } from "../context.ts";
import type { ReminderItem } from "../library/recorded.ts";
import { idKey } from "../model.ts";
import { type Draft, record, setDetails } from "../write/details.ts";
import { hashOf } from "./state.ts";

/**
 * No call that takes a reminder out of its section is known to work, but a deleted section leaves its reminders
 * in none. So they pass through a section that is made for this.
 */
export async function takeOutOfSections(context: WriteContext, all: Draft[]): Promise<void> {
  const { call, app, pending } = context;
  const section = `Undo ${crypto.randomUUID().slice(0, 8)}`;
  await setDetails(context, all.map((draft) => [draft, { section }]));
  const inside = all.filter(({ failures }) => !failures.has("section"));
  for (const [listId, drafts] of Map.groupBy(inside, ({ after }) => after.listId)) {
    try {
      await app.kit.removeSection(listId, section, call);
      pending.rememberSection(listId, section, "removed");
      const { reminders } = await app.kit.inspect({ ids: drafts.map(({ after }) => after.id) }, call);
      const byId = new Map(reminders.map((one) => [one.id, { ...one, section: one.section ?? "" }]));
      for (const draft of drafts) {
        const after = byId.get(idKey(draft.after.id));
        record(context, draft, "section", after?.section === "" ? { after } : { error: notReadBack() });
      }
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      const message = `It may be in a section "${section}"; drag it out in Reminders. ${error.message}`;
      for (const { failures } of drafts) failures.set("section", new ToolError(error.code, message));
    }
  }
}

function notReadBack(): ToolError {
  return outcomeUnknown("Reminders", "It does not read back without a section. See Recently Deleted too.");
}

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

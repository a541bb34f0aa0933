import { ToolError } from "../../common/errors.ts";
import { changedSince, notInMemory } from "../../history/obstacles.ts";
import type { AppContext } from "../context.ts";
import { hashOf, type SectionItem } from "../library/recorded.ts";
import { applyEdits } from "../write/apply.ts";
import { editOf } from "../write/edit.ts";
import { readSections, requireFreeName, setSectionName } from "../write/sections.ts";
import { deletedSince } from "./present.ts";

/** Throws why it was left. */
export async function undoSection(
  context: AppContext,
  item: SectionItem,
  oldName: string | undefined,
): Promise<void> {
  const { call, app, source, pending } = context;
  const { id, section, members = [] } = item;
  if (oldName === undefined) throw notInMemory();
  if (!(await source.lists()).some((list) => list.id === id)) throw deletedSince("list");
  const library = await readSections(context, id);
  const { sections = [], shared } = library.list(id) ?? {};
  if (shared && !item.wasShared) throw changedSince("The list", "has been shared");
  if (section) {
    const name = sections.find((one) => hashOf(id, one) === section);
    if (!name && sections.includes(oldName)) return;
    if (!name) throw changedSince("The section", "has been renamed or deleted");
    requireFreeName(sections, name, oldName);
    return setSectionName(context, library, id, name, oldName);
  }
  const present = members.flatMap((member) => library.get(member) ?? []).map((one) => library.baseline(one));
  if (present.some(({ before }) => before.extras.section === undefined)) {
    throw new ToolError(
      "unavailable",
      "The sections of its reminders cannot be read now. Run doctor to see why.",
    );
  }
  // It is there already if an earlier undo was cut short.
  if (!sections.includes(oldName)) {
    requireFreeName(sections, oldName, oldName);
    await app.kit.addSection(id, oldName, call);
    pending.rememberSection(id, oldName);
  }
  // One that has been put into another section since stays there.
  const edits = present.filter(({ before }) => !before.extras.section)
    .map((baseline) => editOf(baseline, { details: { section: oldName } }));
  await applyEdits(context, edits, { isAfterSave: true, isExact: true });
  const [failure] = edits.flatMap(({ failures }) => [...failures.values()]);
  if (failure) {
    throw failure.adding("The section is back, but not all of its reminders are in it. Undo again.");
  }
}

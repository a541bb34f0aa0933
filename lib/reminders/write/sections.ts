import { invalid, ToolError } from "../../common/errors.ts";
import { nameKey, oneNamed } from "../../common/names.ts";
import type { AppContext, WriteContext } from "../context.ts";
import type { SectionChange } from "../library/journal.ts";
import type { Library } from "../library/library.ts";
import { findListToChange, findWritableList } from "../library/lookup.ts";
import { sectionKey } from "../library/pending.ts";
import { isNone, type Reminder } from "../model.ts";
import type { Written } from "../written.ts";
import { sectionName } from "./plan.ts";

export async function updateSection(
  context: WriteContext,
  args: { list: string; section: string; new_name?: string; delete?: boolean },
): Promise<Written> {
  const { source, journal } = context;
  const newName = args.new_name && sectionName(args.new_name);
  if (Boolean(args.delete) === (newName !== undefined)) {
    throw invalid("Give either new_name or delete: true, but not both.");
  }
  if (isNone(newName)) {
    throw invalid(
      '"none" means no section, so it cannot be a name. To remove the section, give delete: true.',
    );
  }
  const lists = await source.lists();
  const found = findWritableList(lists, (await findListToChange(source, lists, args.list)).id);
  const library = await readSections(context, found.id);
  const list = library.list(found.id);
  if (!list?.can?.sections || !list.sections) {
    const why = "Sections take macOS 14 or later, and a list in iCloud.";
    throw new ToolError("unsupported", `"${found.name}" has no sections that can be changed. ${why}`);
  }
  const { sections } = list;
  const oldName = oneNamed(sections, args.section, {
    noun: "section",
    names: (name) => [name],
    candidate: (name) => ({ name }),
    advice: `reminders_list_lists shows those of "${list.name}".`,
  });
  if (newName === oldName) return { kind: "list", list };
  const change: SectionChange = { list, oldName, newName };
  if (newName) requireFreeName(sections, oldName, newName);
  else if (oldName !== sections.at(-1)) change.irreversible = "not_last_section";
  else if (library.reminders.some(({ extras }) => extras.section === undefined)) {
    change.irreversible = "members_not_known";
  } else change.members = membersOf(library, oldName).map(({ id }) => id);
  await journal.expect([change]);
  await setSectionName(context, library, list.id, oldName, newName);
  await journal.did([change]);
  const left = sections.flatMap((name) => name === oldName ? newName ?? [] : name);
  return { kind: "list", list: { ...list, sections: left } };
}

/** A library of the list, with what ReminderKit tells of it and its reminders. Throws if that cannot be asked. */
export async function readSections({ call, app, source }: AppContext, listId: string): Promise<Library> {
  const stored = await source.fetch({ listId });
  return stored.with(
    await app.kit.inspect({ ids: stored.reminders.map(({ id }) => id), listIds: [listId] }, call),
  );
}

export function requireFreeName(sections: string[], oldName: string, newName: string): void {
  const taken = sections.find((name) => name !== oldName && nameKey(name) === nameKey(newName));
  if (taken === undefined) return;
  throw new ToolError("conflict", `The list has another section named "${taken}". Two cannot have one name.`);
}

/** Without `newName`, it removes the section. */
export async function setSectionName(
  { call, app, pending }: AppContext,
  library: Library,
  listId: string,
  oldName: string,
  newName?: string,
): Promise<void> {
  if (newName) {
    await app.kit.renameSection(listId, oldName, newName, call);
    pending.rememberRenaming(listId, oldName, newName);
  } else {
    await app.kit.removeSection(listId, oldName, call);
    pending.rememberSection(listId, oldName, "removed");
  }
  for (const member of membersOf(library, oldName)) {
    const { before, storedSection, ...known } = library.baseline(member);
    const formerSections = [storedSection, oldName].map((name) => sectionKey(listId, name));
    pending.remember(
      { ...before, extras: { ...before.extras, section: newName ?? null } },
      known,
      formerSections,
    );
  }
}

function membersOf({ reminders }: Library, section: string): Reminder[] {
  return reminders.filter(({ extras }) => extras.section === section);
}

import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { counted, ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { only } from "../app/app.ts";
import type { AppContext, WriteContext } from "../context.ts";
import { findListToChange } from "../library/lookup.ts";
import type { LibrarySource } from "../library/source.ts";
import type { List } from "../model.ts";
import type { Written } from "../written.ts";

export async function createList(
  { call, source, app, journal, warn }: WriteContext,
  { name }: { name: string },
): Promise<Written> {
  const lists = await source.lists();
  source.hidden.requireFree({ name });
  // With no default list, the daemon may pick any account.
  const existing = namesake(lists, name, lists.find(({ isDefault }) => isDefault));
  if (existing) {
    warn("A list of this name exists already, so no new one was made.");
    return { kind: "list", list: existing };
  }
  const list = only((await app.eventKit.write({ op: "createList", title: name.trim() }, call)).lists);
  await journal.did([{ newList: list }]);
  return { kind: "list", list };
}

export async function renameList(
  context: WriteContext,
  { name, new_name }: { name: string; new_name: string },
): Promise<Written> {
  const lists = await context.source.lists();
  const oldList = await findChangeableList(context.source, lists, name);
  const irreversible = namesake(lists.filter((other) => other !== oldList), oldList.name, oldList) &&
    "namesake";
  const library = await context.source.inspect(await context.source.fetch({ ids: [] }), [], [oldList.id]);
  const change = { oldList, wasPrivate: !library.list(oldList.id)?.shared, irreversible } as const;
  await context.journal.expect([{ ...change, newList: { ...oldList, name: new_name.trim() } }]);
  const newList = await setListName(context, lists, oldList, new_name.trim());
  await context.journal.did(newList.name === oldList.name ? [] : [{ ...change, newList }]);
  return { kind: "list", list: newList };
}

export async function setListName(
  { call, source, app }: AppContext,
  lists: List[],
  list: List,
  title: string,
): Promise<List> {
  source.hidden.requireFree({ name: title, account: list.account });
  if (namesake(lists.filter(({ id }) => id !== list.id), title, list)) {
    throw new ToolError("conflict", `${list.account} has a list named "${title}". Choose another name.`);
  }
  return only((await app.eventKit.write({ op: "renameList", listId: list.id, title }, call)).lists);
}

export async function deleteList(
  { call, source, app, journal, warn }: WriteContext,
  args: Confirmation & { name: string },
): Promise<Written> {
  const found = await findChangeableList(source, await source.lists(), args.name);
  const library = await source.inspect(await source.fetch({ listId: found.id }), [], [found.id]);
  const [list = found, { reminders }] = [library.list(found.id), library];
  const { sections = [], shared = false } = library.list(found.id) ?? {};
  const changes = [{ oldList: list }, ...reminders.map((before) => ({ before }))]
    .map((change) => ({ ...change, irreversible: "list_deleted" as const }));
  const along = [list.id, ...sections.map((section) => `section ${section}`), ...shared ? ["sharing"] : []];
  const bulk = await ifConfirmed(call, args, reminders, async () => {
    await journal.expect(changes);
    await app.eventKit.write({ op: "removeList", listId: list.id }, call);
    await journal.did(changes);
    return { done: reminders, failed: [], remaining: [], warnings: [] };
  }, { along, named: { name: list.id } });
  warn(
    !bulk.steps && shared && "The list is shared, so others may lose it too.",
    !bulk.steps && sections.length > 0 && `The list has ${counted(sections.length, "section")}.`,
  );
  return { kind: "bulk", ...bulk, list, outlook: journal.outlook(changes) };
}

async function findChangeableList(source: LibrarySource, lists: List[], name: string): Promise<List> {
  const list = await findListToChange(source, lists, name);
  if (!list.immutable) return list;
  throw new ToolError("unsupported", `The account does not let "${list.name}" be renamed or deleted.`);
}

/** Two lists of one name in one account could only be told apart by id. */
function namesake(lists: List[], name: string, neighbour: List | undefined): List | undefined {
  return lists.find((list) =>
    list.accountId === (neighbour ?? list).accountId && nameKey(list.name) === nameKey(name)
  );
}

import { type Confirmation, ifConfirmed } from "../../common/bulk.ts";
import { ToolError } from "../../common/errors.ts";
import { nameKey } from "../../common/names.ts";
import { only } from "../app/app.ts";
import type { WriteContext } from "../context.ts";
import { findList } from "../library/lookup.ts";
import { accountKey, type List } from "../model.ts";
import { type Change, deleted, type Written } from "../written.ts";

export async function createList(
  { call, source, app, warn }: WriteContext,
  { name }: { name: string },
): Promise<Written> {
  const lists = await source.lists();
  source.hidden.requireFree({ name });
  // With no default list, the daemon may pick any account.
  const existing = namesake(lists, name, lists.find(({ isDefault }) => isDefault));
  if (existing) {
    warn("A list of this name exists already, so no new one was made.");
    return { kind: "list", list: existing, changes: [] };
  }
  const list = only((await app.eventKit.write({ op: "createList", title: name.trim() }, call)).lists);
  return { kind: "list", list, changes: [{ kind: "list", after: list }] };
}

export async function renameList(
  { call, source, app }: WriteContext,
  { name, new_name }: { name: string; new_name: string },
): Promise<Written> {
  const lists = await source.lists();
  const before = findChangeableList(lists, name);
  source.hidden.requireFree({ name: new_name, account: before.account });
  const others = lists.filter((other) => other !== before);
  if (namesake(others, new_name, before)) {
    throw new ToolError("conflict", `${before.account} has a list named "${new_name}". Choose another name.`);
  }
  const request = { op: "renameList", listId: before.id, title: new_name.trim() } as const;
  const after = only((await app.eventKit.write(request, call)).lists);
  const irreversible = namesake(others, before.name, before) && "namesake";
  return {
    kind: "list",
    list: after,
    changes: after.name === before.name ? [] : [{ kind: "list", before, after, irreversible }],
  };
}

export async function deleteList(
  { call, source, app }: WriteContext,
  { name, confirm, expect_count }: Confirmation & { name: string },
): Promise<Written> {
  const list = findChangeableList(await source.lists(), name);
  const { reminders } = await source.fetch({ listId: list.id });
  const bulk = await ifConfirmed(
    call,
    { ...{ list: list.id }, confirm: confirm ?? reminders.length === 0, expect_count },
    reminders,
    async () => {
      await app.eventKit.write({ op: "removeList", listId: list.id }, call);
      return { done: reminders, failed: [], remaining: [], warnings: [] };
    },
  );
  const all: Change[] = [{ kind: "list", before: list }, ...reminders.map(deleted)];
  const foreseen = all.map((change): Change => ({ ...change, irreversible: "list_deleted" }));
  return { kind: "bulk", ...bulk, list, changes: bulk.steps ? foreseen : [], foreseen };
}

function findChangeableList(lists: List[], name: string): List {
  const list = findList(lists, name);
  if (!list.immutable) return list;
  throw new ToolError("unsupported", `The account does not let "${list.name}" be renamed or deleted.`);
}

/** Two lists of one name in one account could only be told apart by id. */
function namesake(lists: List[], name: string, neighbour: List | undefined): List | undefined {
  return lists.find((list) =>
    accountKey(list) === accountKey(neighbour ?? list) && nameKey(list.name) === nameKey(name)
  );
}

import { bulkGate, type Confirmation } from "../../common/bulk.ts";
import type { Call } from "../../common/call.ts";
import { ToolError } from "../../common/errors.ts";
import { compareNames, nameKey } from "../../common/names.ts";
import { Listing, type Reply } from "../../common/replies.ts";
import type { List } from "../app/protocol.ts";
import { listNamed } from "../library.ts";
import { accountKey } from "../model.ts";
import { showBriefly, showList, withWarnings } from "../show.ts";
import { readBack, type Writer } from "./writer.ts";

/** The tools for lists. */
export class Lists {
  constructor(private readonly writer: Writer) {}

  async all(call: Call): Promise<Listing> {
    const lists = await this.writer.library.lists(call);
    lists.sort((a, b) => compareNames(a.account, b.account) || compareNames(a.name, b.name));
    return Listing.of(lists, showList);
  }

  create(name: string, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const lists = await this.writer.library.lists(call);
      // With no default list, the daemon may pick any account.
      const twin = namesake(lists, name, lists.find(({ isDefault }) => isDefault));
      if (twin) {
        return withWarnings(showList(twin), ["A list of this name exists already; no second was made."]);
      }
      return showList(
        readBack((await this.writer.send({ op: "createList", title: name.trim() }, call)).lists),
      );
    });
  }

  rename(name: string, newName: string, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const lists = await this.writer.library.lists(call);
      const list = changeableList(lists, name);
      if (namesake(lists.filter((other) => other !== list), newName, list)) {
        throw new ToolError(
          "conflict",
          `${list.account} has a list named "${newName}". Choose another name.`,
        );
      }
      const request = { op: "renameList", listId: list.id, title: newName.trim() } as const;
      return showList(readBack((await this.writer.send(request, call)).lists));
    });
  }

  delete(name: string, asked: Confirmation, call: Call): Promise<Reply> {
    return this.writer.exclusively(call, async () => {
      const list = changeableList(await this.writer.library.lists(call), name);
      const { reminders } = await this.writer.library.read({ listId: list.id }, call);
      return bulkGate({ ...asked, confirm: asked.confirm ?? reminders.length === 0 }, {
        matches: reminders,
        show: (reminder) => showBriefly(reminder, call.now.timeZoneId),
        preview: { list: showList(list) },
        apply: async () => {
          await this.writer.send({ op: "removeList", listId: list.id }, call);
          return { done: reminders.length, failed: [], remaining: [], extra: { list: showList(list) } };
        },
      });
    });
  }
}

function changeableList(lists: List[], name: string): List {
  const list = listNamed(lists, name);
  if (list.immutable) {
    throw new ToolError("unsupported", `The account does not let "${list.name}" be renamed or deleted.`);
  }
  return list;
}

/** Two lists of one name in one account could only be told apart by id. */
function namesake(lists: List[], name: string, neighbour: List | undefined): List | undefined {
  return lists.find((list) =>
    accountKey(list) === accountKey(neighbour ?? list) && nameKey(list.name) === nameKey(name)
  );
}

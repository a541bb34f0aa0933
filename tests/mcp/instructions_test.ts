import assert from "node:assert/strict";
import { test } from "../reminders/support.ts";

const HOME = { library: { lists: ["Home", "Other"], reminders: [] } };

test(
  "the instructions say truly which bulk tools only preview",
  HOME,
  async ({ call, client, unchanged }) => {
    await call("reminders_create_batch", { list: "Home", items: [{ name: "Done" }, { name: "Open" }] });
    await call("reminders_complete", { identifier: "Done" });
    assert.match(client.getInstructions(), /_where tools that change things only preview/);
    const previews = [
      ["reminders_delete_where", { list: "Home" }],
      ["reminders_complete_where", { list: "Home" }],
      ["reminders_move_where", { list: "Home", destination_list: "Other" }],
      ["reminders_update_where", { list: "Home", set: { priority: 1 } }],
      ["reminders_delete_list", { name: "Home" }],
      ["reminders_delete_completed", { list: "Home" }],
    ];
    for (const [tool, args] of previews) {
      assert.equal((await unchanged(() => call(tool, args))).confirmed, false, tool);
    }
  },
);

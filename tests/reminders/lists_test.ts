import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { ACCOUNTS, testOnBoth, unrecorded } from "./support.ts";

testOnBoth("lists are made in the source that holds reminders, renamed and deleted", {
  library: { ...ACCOUNTS, reminders: [{ title: "Inside", list: "Other" }] },
}, async ({ call, fails, unchanged, world }) => {
  const made = await call("reminders_create_list", { name: "test" });
  assert.equal(world.state().lists.find(({ id }) => id === made.id).sourceId, "icloud");
  await unchanged(async () => {
    assert.equal((await call("reminders_create_list", { name: "Test" })).id, made.id);
    await fails("reminders_rename_list", { name: "test", new_name: "home" }, "conflict");
    await fails("reminders_rename_list", { name: "Fixed", new_name: "x" }, "unsupported");
    await fails("reminders_delete_list", { name: "Fixed", confirm: true }, "unsupported");
    const preview = await call("reminders_delete_list", { name: "Other" });
    assert.deepEqual([preview.confirmed, preview.matched, preview.sample[0].name], [false, 1, "Inside"]);
    await fails("reminders_delete_list", { name: "Other", confirm: true, expect_count: 0 }, "conflict");
  });
  assert.deepEqual(unrecorded(await call("reminders_rename_list", { name: "test", new_name: "Test" })), {
    ...unrecorded(made),
    name: "Test",
  });
  assert.equal((await call("reminders_delete_list", { name: "Test" })).confirmed, false);
  assert.equal((await call("reminders_delete_list", { name: "Test", confirm: true })).confirmed, true);
  assert.equal((await call("reminders_delete_list", { name: "Other", confirm: true })).done, 1);
  assert.deepEqual([world.state().lists.length, world.state().reminders], [4, []]);
  world.edit((state) => delete state.defaultListId);
  const { id, account } = await call("reminders_create_list", { name: "No default" });
  assert.deepEqual([account, (await call("reminders_create_list", { name: "No default" })).id], [
    "iCloud",
    id,
  ]);
});

testOnBoth("two servers that make one list at the same moment make it once", { library: {} }, async (s) => {
  await using other = await connect(s.args);
  await Promise.all([s, other].map(({ call }) => call("reminders_list_lists")));
  for (const name of ["A", "B", "C"]) {
    const [first, second] = await Promise.all(
      [s, other].map(({ call }) => call("reminders_create_list", { name })),
    );
    assert.equal(first.id, second.id);
  }
});

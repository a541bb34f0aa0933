import assert from "node:assert/strict";
import { openBoth } from "./support.ts";

const HIDE = ["--exclude-list", "private"];
const reminders = {
  sources: [{ id: "exchange", title: "Exchange" }],
  lists: ["Home", "Private", { title: "PRIVATE", sourceId: "exchange" }],
  reminders: ["Milk", { title: "Clinic", list: "Private", section: "Scans" }, {
    title: "Fast",
    list: "Private",
    parent: "Clinic",
  }],
};

function test(name, { args = HIDE, ...options }, body) {
  Deno.test(name, async () => {
    await using both = await openBoth(args, { reminders, ...options });
    await body(both);
  });
}

const rename = (world, title, to) =>
  world.edit(({ lists }) => lists.find((list) => list.title === title).title = to);

test("a name hides every list that it fits, and stays with it through a renaming", {}, async (s) => {
  const { checks } = await s.call("doctor");
  assert.equal(checks.find(({ name }) => name === "Hidden lists").detail, "2 lists, 2 reminders");
  await s.other.call("reminders_save_template", { template_name: "Visit", name: "Go", list: "Private" });
  rename(s.world, "Private", "Mine");
  rename(s.world, "PRIVATE", "Yours");
  assert.deepEqual(await s.names("reminders_list_lists"), ["Home"]);
  assert.deepEqual(await s.names("reminders_list"), ["Milk"]);
  assert.deepEqual(await s.all("reminders_list_templates"), []);
  for (const name of ["Private", "mine"]) {
    await s.fails("reminders_create_list", { name }, "permission_denied");
    await s.fails("reminders_rename_list", { name: "Home", new_name: name }, "permission_denied");
  }
  const restarted = await s.start(HIDE);
  for (const tool of ["reminders_list", "reminders_list_templates"]) {
    await restarted.fails(tool, {}, "unavailable", /--exclude-list "private" fits no list/);
  }
  await restarted.call("notes_list");
});

test("a hidden id answers exactly as one that never existed", {}, async ({ world, raw }) => {
  const { id, listId } = world.reminder("Clinic");
  const calls = [
    ["reminders_get", (identifier) => ({ identifier }), id],
    ["reminders_create", (parent) => ({ name: "Step", parent }), id],
    ["reminders_delete_where", (one) => ({ ids: [one], confirm: true }), id],
    ["reminders_save_view", (one) => ({ view_name: "View", ids: [one] }), id],
    ["reminders_save_template", (list) => ({ template_name: "Template", name: "Go", list }), listId],
    ["reminders_update", (list) => ({ identifier: "Milk", list }), listId],
  ];
  for (const [tool, argsFor, hidden] of calls) {
    const answer = async (one) => (await raw(tool, argsFor(one))).text.replaceAll(one, "ID");
    assert.equal(await answer(hidden), await answer(crypto.randomUUID().toUpperCase()));
  }
});

test("a hidden default list takes nothing", { args: ["--exclude-list", "Home"] }, async ({ fails, call }) => {
  await fails("reminders_create", { name: "Bread" }, "not_found", /Give a name in list/);
  await call("reminders_create", { name: "Bread", list: "iCloud/Private" });
});

test(
  "templates and views that name a hidden list or hold a hidden id are hidden, and are not overwritten",
  {},
  async (s) => {
    const [milk, clinic] = ["Milk", "Clinic"].map((title) => s.world.reminder(title).id);
    const views = {
      Mixed: { ids: [milk, clinic] },
      Gone: { ids: [clinic] },
      Named: { list: "iCloud/private" },
      Open: { ids: [milk] },
    };
    for (const [view_name, filter] of Object.entries(views)) {
      await s.other.call("reminders_save_view", {
        view_name,
        ...filter,
      });
    }
    const shown = async () => (await s.all("reminders_list_views")).map(({ viewName }) => viewName);
    assert.deepEqual(await shown(), ["Open"]);
    assert.equal(
      (await s.fails("reminders_delete_view", { view_name: "Name" }, "not_found")).candidates,
      undefined,
    );
    await s.fails("reminders_save_view", { view_name: "Named", flagged: true }, "permission_denied");
    assert.equal(
      (await s.call("reminders_save_view", { view_name: "named", flagged: true })).warnings,
      undefined,
    );
    assert.equal((await s.other.call("reminders_list_views")).total, 5);
    s.world.user.remove(clinic);
    assert.ok(!(await shown()).includes("Gone"));
  },
);

test("a template or view stays hidden when its list is excluded under a new name", {}, async (s) => {
  await s.other.call("reminders_save_template", {
    template_name: "Visit",
    name: "Go",
    list: "iCloud/Private",
  });
  await s.other.call("reminders_save_template", { template_name: "Shop", name: "Buy", list: "home" });
  await s.other.call("reminders_save_view", { view_name: "Scans", list: "iCloud/Private" });
  rename(s.world, "Private", "Mine");
  const later = await s.start(["--exclude-list", "Mine"]);
  assert.deepEqual((await later.all("reminders_list_templates")).map((one) => one.templateName), ["Shop"]);
  assert.deepEqual(await later.all("reminders_list_views"), []);
});

test("a damaged file of templates is not quoted", {}, async ({ mac, fails }) => {
  Deno.mkdirSync(mac.dataDir, { recursive: true });
  Deno.writeTextFileSync(
    `${mac.dataDir}/reminder-templates.json`,
    '{"a": {"name": Clinic, "listName": "Private"}}',
  );
  assert.doesNotMatch(
    (await fails("reminders_list_templates", {}, "unavailable", /damaged/)).message,
    /Clinic/,
  );
});

test(
  "a reminder that has just left a hidden list tells nothing of its place there",
  { lagging: true },
  async (s) => {
    const [home, clinic] = [s.world.reminder("Milk").listId, s.world.reminder("Clinic").id];
    s.world.user.edit("Fast", { listId: home, parentId: undefined });
    assert.doesNotMatch(
      (await s.raw("reminders_get", { identifier: "Fast" })).text,
      new RegExp(`${clinic}|Clinic|Scans`),
    );
    await s.call("reminders_complete", { identifier: "Fast" });
  },
);

test(
  "history and undo reach only what is visible, before the change and now",
  {},
  async ({ other, call, all, fails, world }) => {
    const { change: bulk } = await other.call("reminders_update_where", {
      completed: false,
      set: { priority: 1 },
      confirm: true,
    });
    assert.deepEqual(await call("undo", { change: bulk }), { matched: 1, done: 1 });
    assert.deepEqual([world.reminder("Milk").priority, world.reminder("Clinic").priority], [0, 1]);
    const { id } = await other.call("reminders_create", { name: "Bread" });
    world.user.edit(id, { listId: world.reminder("Clinic").listId });
    const hidden = [
      await other.call("reminders_delete", { identifier: "Fast" }),
      await other.call("reminders_update", { identifier: "Clinic", list: "Home" }),
      await other.call("reminders_create_list", { name: "Soon" }),
      await other.call("reminders_rename_list", { name: "Exchange/PRIVATE", new_name: "Job" }),
    ];
    world.edit(({ lists }) => lists.find(({ title }) => title === "Soon").title = "Private ");
    assert.deepEqual((await all("history")).map(({ change }) => change), [bulk]);
    for (const { change } of hidden) await fails("undo", { change }, "not_found");
  },
);

test("history keeps a deleted list only if it saw it go under a visible name", {}, async ({ other, all }) => {
  const { id } = await other.call("reminders_create", { name: "Bread" });
  await other.call("reminders_update", { identifier: id, list: "iCloud/Private" });
  await other.call("reminders_delete_list", { name: "iCloud/Private", confirm: true });
  await other.call("reminders_create_list", { name: "Soon" });
  await other.call("reminders_delete_list", { name: "Soon", confirm: true });
  assert.deepEqual((await all("history")).map(({ items }) => items[0].name), ["Soon", "Soon"]);
});

test("of two hidden lists of one name, one that is renamed stays hidden after a restart", {}, async (s) => {
  await s.call("reminders_list");
  rename(s.world, "Private", "Mine");
  const restarted = await s.start(HIDE);
  assert.deepEqual((await restarted.all("reminders_list")).map(({ name }) => name), ["Milk"]);
});

test("an undo does not bring back a reminder that has been in a hidden list since", {}, async (s) => {
  const { id, change } = await s.call("reminders_delete", { identifier: "Milk" });
  s.world.edit(({ deleted, lists }) => {
    Object.assign(deleted[0], { listId: lists[1].id, notes: "secret", modifiedAt: Date.now() + 1_000 });
  });
  assert.equal((await s.call("undo", { change })).failed[0].code, "conflict");
  await s.fails("reminders_get", { identifier: id }, "not_found");
});

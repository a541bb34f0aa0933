import assert from "node:assert/strict";
import { SETTINGS } from "../../lib/cli/settings.ts";
import { connect, runMain } from "../support/client.ts";
import { openBoth } from "./support.ts";

const TOOL_NAME = /\b(?:notes|reminders)_\w+/g;

async function configuredArgs(args, env) {
  const { args: all } =
    JSON.parse((await runMain([...args, "config"], { env })).stdout).mcpServers["apple-notes"];
  return all.slice(all.findIndex((arg) => arg.endsWith("main.ts")) + 1);
}

Deno.test("--tools core offers at most 24 tools of both halves in 22,000 bytes, and they point to no others", async () => {
  await using server = await connect(["--tools", "core"]);
  const { tools } = await server.client.listTools();
  const [names, text] = [tools.map(({ name }) => name), JSON.stringify(tools)];
  assert.ok(
    names.length <= 24 && new Blob([text]).size <= 22_000,
    `${names.length} in ${new Blob([text]).size} bytes`,
  );
  for (
    const name of [
      "notes_search",
      "notes_update",
      "reminders_view",
      "reminders_create",
      "history",
      "undo",
      "doctor",
    ]
  ) {
    assert.ok(names.includes(name), name);
  }
  assert.deepEqual(text.match(TOOL_NAME).filter((name) => !names.includes(name)), []);
  await server.fails("notes_delete_where", {}, "unsupported", /switched off by --tools core/);
});

Deno.test("the instructions name only tools that are offered", async () => {
  for (const args of [["--tools", "core"], ["--tools", "notes"], ["--tools", "reminders"], ["--read-only"]]) {
    await using server = await connect(args);
    const names = (await server.client.listTools()).tools.map(({ name }) => name);
    const named = server.client.getInstructions().match(/\b(?:notes|reminders)_\w+|\bundo\b/g) ?? [];
    assert.deepEqual(named.filter((name) => !names.includes(name)), [], args.join(" "));
  }
});

Deno.test("a message that points to a tool that is off says so", async () => {
  await using both = await openBoth(["--tools", "core"], {
    notes: { notes: [{ title: "Old", trashed: true }] },
  });
  const off = /notes_recently_deleted lists.* notes_recently_deleted is switched off by --tools core/;
  await both.fails("notes_list", { folder: "Recently Deleted" }, "invalid_argument", off);
  await both.fails("notes_get", { identifier: "Old" }, "not_found", /with notes_restore_note\.$/);
  const { warnings } = await (await both.start(["--tools", "notes", "--read-only"])).call(
    "notes_query_where",
    {
      modified_after: "today",
    },
  );
  assert.match(warnings[0], /use modified_since\.$/);
});

Deno.test("config passes on --tools core and each excluded name", async () => {
  const args = ["--tools", "core", "--exclude-folder", "A, B", "--exclude-folder=-x", "--exclude-list", "C"];
  assert.deepEqual(await configuredArgs(args), args);
});

Deno.test("the bundle's settings stand for options, and one without a value for none", async () => {
  const envOf = (valueOf) =>
    Object.fromEntries(Object.entries(SETTINGS).map(([name, key]) => [key, valueOf(name)]));
  const set = { exclude_folders: "Health, Work/HR,", exclude_lists: "Private", core_tools: "true" };
  assert.equal(
    (await configuredArgs([], envOf((name) => set[name]))).join(" "),
    "--tools core --exclude-folder Health --exclude-folder Work/HR --exclude-list Private",
  );
  assert.deepEqual(await configuredArgs([], envOf((name) => name === "core_tools" ? "false" : "")), []);
  assert.deepEqual(await configuredArgs([], envOf((name) => `\${user_config.${name}}`)), []);
});

import assert from "node:assert/strict";
import { join } from "node:path";
import TOOL_LIST from "../mcp/tool_list.json" with { type: "json" };
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, ROOT, RUN_MAIN, runMain, spawnServer } from "../support/client.ts";
import { outputOf } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";
import { until } from "../support/until.ts";
import { isLong } from "../support/random.ts";

const toolNames = async (server) => (await server.client.listTools()).tools.map(({ name }) => name);

/** Of the tools that a client without views is offered. */
const listedNames = (test) => TOOL_LIST.filter((tool) => !tool._meta && test(tool)).map(({ name }) => name);

Deno.test("call prints a reply, and exits 1 on an error reply", async () => {
  using mac = createMac();
  const found = await runMain([...mac.args, "call", "notes_search", '{"query":"lisbon"}']);
  assert.deepEqual([found.code, JSON.parse(found.stdout).results[0].name, found.stderr], [
    0,
    "Planning workshop",
    "",
  ]);
  const failed = await runMain(["call", "notes_get", ...mac.args]);
  assert.deepEqual([failed.code, JSON.parse(failed.stdout).error.code], [1, "invalid_argument"]);
});

Deno.test("wrong usage exits 2 with the cause on stderr", { ignore: !isLong }, async () => {
  const cases = [
    [["--nope"], /--nope/],
    [["--tools", "mail"], /notes or reminders/],
    [["--notes-dir", ""], /needs a value/],
    [["call"], /takes a tool/],
    [["call", "notes_list", "{oops"], /not JSON/],
    [["serve"], /Unknown command/],
    [["connect", "claude"], /Unknown client "claude". Name any of claude-desktop/],
    [["config", "--write"], /doctor only/],
    [["doctor", "--write", "--read-only"], /--read-only/],
  ];
  for (const [args, cause] of cases) {
    const { code, stdout, stderr } = await runMain(args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr.split("\n")[0], cause);
  }
});

Deno.test("--help and --version print and exit 0", async () => {
  assert.match((await runMain(["--help"])).stdout, /^Usage:[^]*--reminders-daemon/);
  assert.match((await runMain(["--version"])).stdout, /^apple-notes-reminders-mcp \d+\.\d+\.\d+\n$/);
});

Deno.test("--read-only and --tools offer fewer tools, and a switched-off tool says why", async () => {
  await using readOnly = await connect(["--read-only"]);
  await using notes = await connect(["--tools", "notes"]);
  await using reminders = await connect(["--tools=Reminders"]);
  assert.ok((await readOnly.client.listTools()).tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.deepEqual(await Promise.all([readOnly, notes, reminders].map(toolNames)), [
    listedNames(({ annotations }) => annotations.readOnlyHint),
    listedNames(({ name }) => !name.startsWith("reminders_")),
    listedNames(({ name }) => !name.startsWith("notes_")),
  ]);
  await readOnly.fails("notes_delete", { identifier: "A" }, "unsupported", /--read-only/);
  await notes.fails("reminders_list", {}, "unsupported", /--tools notes/);
  await notes.fails("notes_lst", {}, "not_found", /notes_list/);
});

Deno.test("what config prints starts a working server from any folder", async () => {
  using mac = createMac();
  const { stdout } = await runMain(["config", "--read-only", "--notes-dir", "~/notes"], {
    env: { HOME: mac.home, DENO_DIR: await denoDir() },
  });
  const { command, args } = JSON.parse(stdout).mcpServers["apple-notes"];
  assert.deepEqual(args.slice(-3), ["--read-only", "--notes-dir", mac.notesDir]);
  await using server = await spawnServer(args, { command: [command], cwd: mac.home });
  assert.equal((await server.call("notes_list")).total, 11);
});

Deno.test("config passes on --shortcuts and each --attach-from", async () => {
  const given = ["--attach-from", "/a", "--attach-from", "/b", "--shortcuts", "off"];
  const { stdout } = await runMain(["config", ...given]);
  assert.deepEqual(JSON.parse(stdout).mcpServers["apple-notes"].args.slice(-6), given);
});

Deno.test("deno task dev serves from source", async () => {
  using mac = createMac();
  await using server = await spawnServer(mac.args, {
    command: [Deno.execPath(), "task", "-q", "dev"],
    cwd: ROOT,
  });
  assert.equal((await server.call("notes_list")).total, 11);
});

async function denoDir() {
  return JSON.parse(await outputOf([Deno.execPath(), "info", "--json"])).denoDir;
}

Deno.test("starting touches no store and no app", async () => {
  using mac = createMac();
  const reminders = installReminders(mac.home);
  const command = [
    Deno.execPath(),
    ...RUN_MAIN.toSpliced(2, 0, `--deny-read=${mac.home}`, `--deny-write=${mac.home}`),
  ];
  await using server = await spawnServer([...mac.args, ...reminders.args], { command });
  assert.deepEqual(await toolNames(server), listedNames(() => true));
  assert.deepEqual([mac.runs, reminders.pids()], [[], []]);
});

Deno.test("when stdin closes, the server answers, exits, and leaves no child or file behind", async () => {
  using mac = createMac();
  using temp = tempDir();
  const reminders = installReminders(mac.home);
  const child = new Deno.Command(Deno.execPath(), {
    args: [...RUN_MAIN, ...mac.args, ...reminders.args],
    env: { TMPDIR: temp.path },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const stdin = child.stdin.getWriter();
  const send = (id, name, args) =>
    stdin.write(
      new TextEncoder().encode(
        `${
          JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } })
        }\n`,
      ),
    );
  mac.leavePromptUnanswered();
  await stdin.write(new TextEncoder().encode("not json\n"));
  await send(1, "notes_list", {});
  await send(2, "reminders_list_lists", {});
  await send(3, "notes_create", { name: "Never" });
  await until(() => mac.runs.length > 0 && reminders.pids().length > 0);
  await stdin.close();
  const { code, stdout, stderr } = await child.output();
  const answers = new TextDecoder().decode(stdout).trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([code, new TextDecoder().decode(stderr)], [0, ""]);
  assert.match(answers.find(({ id }) => id === 1).result.content[0].text, /^\{"total":11,/);
  assert.deepEqual([...Deno.readDirSync(temp.path)], []);
  assert.ok(!(await outputOf(["ps", "-A", "-o", "args="])).includes(join(mac.home, "")));
  assert.throws(() => Deno.kill(reminders.pids()[0], 0));
});

// Claude Code, Codex and Gemini CLI themselves. They get a scratch home, no variable of ours, made-up keys, and a
// network that has only loopback, where a mock model answers them.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { ROOT } from "../support/client.ts";
import { outputOf, runToEnd } from "../support/programs.ts";
import { freshClone, NAME } from "./clone.ts";

const PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0"];
const UNSHARE = ["unshare", "--net", ...Deno.uid() === 0 ? [] : ["--map-root-user"]];
const ISOLATED = [...UNSHARE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", "timeout", "120"];
const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";
const PORT = "8123";
const MODEL = `http://127.0.0.1:${PORT}`;
const ENV = {
  ANTHROPIC_BASE_URL: MODEL,
  ANTHROPIC_API_KEY: "made-up",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  GOOGLE_GEMINI_BASE_URL: MODEL,
  GEMINI_API_KEY: "made-up",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  DENO_NO_UPDATE_CHECK: "1",
};
const CODEX_SETTINGS = `# Mine
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false

[mcp_servers.other] # off for now
command = "other"
enabled = false

[model_providers.mock]
name = "Mock"
base_url = "${MODEL}/v1"

[analytics]
enabled = false
`;
const GEMINI_SETTINGS = `// Mine
{
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false }
}
`;
const CLIENTS = {
  "claude-code": { file: ".claude.json", ask: ["claude", "--allowedTools=mcp__apple-notes", "-p"] },
  codex: { file: ".codex/config.toml", ask: ["codex", "exec", "--skip-git-repo-check"] },
  gemini: {
    file: ".gemini/settings.json",
    ask: ["gemini", "--model=gemini-2.5-flash", "--allowed-tools=mcp_apple-notes_*", "-p"],
  },
};

const canIsolate = await runToEnd([...ISOLATED, "true"], { env: { PATH: SYSTEM_PATH } }).then(
  ({ code }) => code === 0,
  () => false,
);
if (!canIsolate) {
  console.log("Skipping the real clients: no network namespace can be made here, with unshare and ip.");
}

/** Returns the folders for the PATH. */
async function installClients(folder) {
  await outputOf([
    "npm",
    "install",
    "--silent",
    "--ignore-scripts",
    "--no-audit",
    "--prefix",
    folder,
    ...PACKAGES,
  ]);
  const [node, arch] = JSON.parse(
    await outputOf(["node", "-p", "JSON.stringify([process.execPath, process.arch])"]),
  );
  const modules = join(folder, "node_modules");
  // Without its install script, Claude Code's program stays in the package for the platform.
  return [join(modules, `@anthropic-ai/claude-code-linux-${arch}`), join(modules, ".bin"), dirname(node)];
}

Deno.test("real clients", { ignore: !canIsolate }, async (t) => {
  using clone = await freshClone();
  await clone.task(["bundle"]);
  const PATH = [...await installClients(join(clone.outside, "clients")), SYSTEM_PATH].join(":");
  const [HOME, cwd] = [join(clone.outside, "someone's home"), join(clone.outside, "empty")];
  for (const folder of [join(HOME, ".codex"), join(HOME, ".gemini"), cwd]) {
    Deno.mkdirSync(folder, { recursive: true });
  }
  const script = join(HOME, `${NAME}.js`);
  Deno.renameSync(clone.dist(`${NAME}.js`), script);
  const settings = { clearEnv: true, env: { ...ENV, HOME, PATH }, cwd };
  const run = (...command) => outputOf([...ISOLATED, ...command], settings);
  const ours = [Deno.execPath(), "run", ...DENO_FLAGS, script];
  const path = (client) => join(HOME, CLIENTS[client].file);
  const files = () =>
    Object.keys(CLIENTS).map(path).map((
      file,
    ) => [Deno.readTextFileSync(file), Deno.statSync(file).mode, Deno.lstatSync(file).isSymlink]);

  Deno.writeTextFileSync(join(HOME, "codex.toml"), CODEX_SETTINGS, { mode: 0o640 });
  Deno.symlinkSync(join(HOME, "codex.toml"), path("codex"));
  Deno.writeTextFileSync(path("gemini"), GEMINI_SETTINGS);
  await run("claude", "mcp", "list");

  const hidden = `Tom's "1e3" \\ plans`;
  const notes = ["Trip\nTo Lisbon", { folder: hidden, title: "Surprise", lines: ["Lisbon too"] }];
  using mac = createMac({ library: { folders: [hidden], notes } });
  const connect = [
    ...ours,
    ...mac.args,
    ...installReminders(mac.home).args,
    "--exclude-folder",
    hidden,
    "connect",
  ];

  await t.step("a second connect changes nothing, and disconnect leaves each file as it was", async () => {
    const before = files();
    await run(...connect);
    const connected = files();
    assert.equal((await run(...connect)).match(/already there/g).length, 3);
    assert.deepEqual(files(), connected);
    await run(...ours, "disconnect");
    assert.deepEqual(files(), before);
  });

  await run(...connect);
  for (const [client, { ask }] of Object.entries(CLIENTS)) {
    await t.step(`${client} searches and writes through its entry`, async () => {
      const calls = [["notes_search", { query: "lisbon" }], ["notes_create", {
        name: client,
        body: "Was here",
      }]];
      const model = [
        Deno.execPath(),
        "run",
        "-A",
        "--no-config",
        `${ROOT}tests/shipping/mock_model.ts`,
        PORT,
      ];
      const answer = await run(...model, JSON.stringify(calls), ...ask, "Find my trip, and make a note.");
      assert.match(answer, /To Lisbon/);
      assert.doesNotMatch(answer, /Surprise/);
      assert.equal(mac.note(client).text, `${client}\nWas here`);
    });
  }

  await t.step("Codex's entry is changed only while that loses nothing", async () => {
    await run(...ours, "--exclude-list", "Gifts", "connect", "codex");
    const { args } = JSON.parse(await run("codex", "mcp", "get", "apple-notes", "--json")).transport;
    assert.ok(args.includes(hidden) && args.includes("Gifts"));
    const plain = Deno.readTextFileSync(path("codex"));
    for (const own of ["required = true", 'disabled_tools = ["undo"]', "# Why I have it"]) {
      Deno.writeTextFileSync(path("codex"), plain.replace("[mcp_servers.apple-notes]\n", `$&${own}\n`));
      const before = files();
      await assert.rejects(run(...ours, "--read-only", "connect", "codex"), /would drop your own keys/);
      assert.deepEqual(files(), before);
    }
  });

  await t.step("Codex's file keeps its line endings, and one that does not parse is left alone", async () => {
    const windows = CODEX_SETTINGS.trimEnd().replaceAll("\n", "\r\n");
    Deno.writeTextFileSync(path("codex"), windows);
    await run(...ours, "connect", "codex");
    await run(...ours, "disconnect", "codex");
    assert.equal(Deno.readTextFileSync(path("codex")), windows);
    Deno.writeTextFileSync(path("codex"), "[oops");
    await assert.rejects(run(...ours, "connect", "codex"), /config\.toml/);
    assert.equal(Deno.readTextFileSync(path("codex")), "[oops");
  });
});

// `connect` with the clients whose files it edits itself. tests/shipping/clients_test.ts has the real commands.
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseFile } from "../../lib/cli/connect/json_file.ts";
import * as jsonc from "../../lib/cli/connect/jsonc.ts";
import { ROOT, runMain } from "../support/client.ts";
import { outputOf } from "../support/programs.ts";
import { isLong, runs } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";

const SUPPORT = "Library/Application Support";
const FILES = {
  "claude-desktop": `${SUPPORT}/Claude/claude_desktop_config.json`,
  "claude-code": ".claude.json",
  cursor: ".cursor/mcp.json",
  gemini: ".gemini/settings.json",
  vscode: `${SUPPORT}/Code/User/mcp.json`,
};
const GONE = "/gone/apple-notes-reminders-mcp";
const longTest = (name, fn) => Deno.test(name, { ignore: !isLong }, fn);
const servers = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);
let denoDir;

/** A home folder with these files, named by their client or their path, and with no client's command. */
async function homeWith(files) {
  const dir = tempDir();
  const path = (name) => join(dir.path, FILES[name] ?? name);
  function write(name, text, mode = 0o644) {
    Deno.mkdirSync(dirname(path(name)), { recursive: true });
    Deno.writeTextFileSync(path(name), text, { mode });
  }
  for (const [name, text] of Object.entries(files)) write(name, text);
  denoDir ??= JSON.parse(await outputOf([Deno.execPath(), "info", "--json"])).denoDir;
  const env = { HOME: dir.path, PATH: path("bin"), DENO_DIR: denoDir };
  const entry = (name, key = "apple-notes") => {
    const { mcpServers, servers } = parseFile(path(name));
    return (mcpServers ?? servers)?.[key];
  };
  return {
    ...dir,
    path,
    write,
    entry,
    options: (...at) => entry(...at).args.slice(entry(...at).args.indexOf(`${ROOT}main.ts`) + 1),
    run: (...args) => runMain(args, { env, clearEnv: true, cwd: dir.path }),
    /** Every file's text and mode, and whether it is a link. */
    files: () =>
      Object.fromEntries(
        globSync(["**", ".*", ".*/**"], { cwd: dir.path }).filter((name) => Deno.statSync(path(name)).isFile)
          .map((name) => [
            name,
            [
              Deno.readFileSync(path(name)),
              Deno.statSync(path(name)).mode,
              Deno.lstatSync(path(name)).isSymlink,
            ],
          ]),
      ),
  };
}

Deno.test("connect adds an entry to each client found, once, and disconnect leaves each file as it was", async () => {
  using home = await homeWith({
    "claude-desktop": '{"preferences":{"n":12345678901234567890}}',
    "claude-code": '{\n  "mcpServers": {}\n}',
    ".cursor/argv.json": "",
    "dotfiles/gemini.json":
      '\uFEFF// Mine\r\n{\r\n\t"mcpServers": { // all\r\n\t\t"x": { "command": "$X" }, /* x */\r\n\t},\r\n}\r\n',
    vscode: "// Nothing yet",
  });
  Deno.mkdirSync(home.path(".gemini"));
  Deno.symlinkSync("../dotfiles/gemini.json", home.path("gemini"));
  Deno.chmodSync(home.path("gemini"), 0o660);
  const before = home.files();
  const options = ["--read-only", "--exclude-folder", `Tom's "own" \\ 5$`, "--exclude-list=-1e3"];
  const { code, stdout, stderr } = await home.run(...options, "connect");
  assert.equal(code, 0, stderr);
  for (const client of Object.keys(FILES)) assert.deepEqual(home.options(client), options);
  assert.match(stdout, /offers \d+ tools[^]*Full Disk Access[^]*Restart Claude Desktop, Claude Code, Cursor/);
  const connected = home.files();
  assert.deepEqual(connected[FILES.gemini].slice(1), before[FILES.gemini].slice(1));
  assert.match((await home.run("connect")).stdout, /already there/);
  assert.deepEqual(home.files(), connected);
  assert.equal((await home.run("disconnect")).code, 0);
  assert.deepEqual(home.files(), before);
});

Deno.test("an entry keeps its restrictions, env, keys and comments, and a new one gets the restrictions", async () => {
  using home = await homeWith({
    cursor: `{ "mcpServers": { "notes": { "command": "${GONE}", "timeout": 5,
      "args": ["--read-only", // for now
        "--data-dir", "~/d", "--tools", "notes"],
      "env": { "APPLE_NOTES_MCP_EXCLUDE_LISTS": "Gifts" } } } }`,
    "claude-code": JSON.stringify({
      projects: { "/p": { mcpServers: { a: { command: GONE, args: ["--exclude-folder=Work"] } } } },
    }),
    [`${SUPPORT}/Claude/Claude Extensions/local.mcpb.ours/manifest.json`]:
      '{"name":"apple-notes-reminders-mcp"}',
    [`${SUPPORT}/Claude/Claude Extensions Settings/local.mcpb.ours.json`]:
      '{"userConfig":{"exclude_folders":"Diary, Tax"}}',
  });
  const { code, stderr } = await home.run("--exclude-list", "Gifts", "connect", "cursor", "Gemini");
  assert.equal(code, 0, stderr);
  assert.deepEqual(home.options("cursor", "notes"), ["--read-only", "--data-dir", "~/d", "--tools", "notes"]);
  const { command, timeout, env } = home.entry("cursor", "notes");
  assert.deepEqual([command, timeout, env.APPLE_NOTES_MCP_EXCLUDE_LISTS], [Deno.execPath(), 5, "Gifts"]);
  assert.match(Deno.readTextFileSync(home.path("cursor")), /\/\/ for now/);
  assert.equal(
    home.options("gemini").join(" "),
    "--read-only --tools notes --exclude-folder Work --exclude-folder Diary --exclude-folder Tax --exclude-list Gifts",
  );
});

longTest(
  "connect stops, and changes nothing, where it cannot keep what is there or pass on what was given",
  async () => {
    const ours = (...args) => servers({ "apple-notes": { command: GONE, args } });
    const cases = [
      [{ cursor: '{\n"mcpServers": {' }, ["cursor"], /mcp\.json is not valid JSON, at line 2/],
      [{ cursor: '{"mcpServers": null}' }, ["cursor"], /is not an object/],
      [{ cursor: '{"mcpServers": {}, "mcpServers": {}}' }, ["cursor"], /key twice/],
      [{ cursor: ours("--tools", "notes") }, ["cursor", "--tools", "core"], /has --tools notes/],
      [{ cursor: ours("--tools", "notes") }, ["gemini", "--tools", "core"], /only one app/],
      [{ cursor: ours("--data-dir", "/a") }, ["cursor", "--data-dir", "/b"], /has --data-dir \/a/],
      [
        { cursor: servers({ "apple-notes": { command: "npx", args: ["other"] } }) },
        ["cursor"],
        /something else/,
      ],
      [{ cursor: ours("--read-only").slice(0, -1) }, ["gemini"], /mcp\.json cannot be read/],
      [{ cursor: ours("--exclude-list", "${env:LIST}") }, ["claude-code"], /mcp\.json cannot be read/],
      [
        { cursor: servers({ a: { command: "sh", args: ["-c", `${GONE} --read-only`] } }) },
        ["gemini"],
        /cannot be read/,
      ],
      [
        { ".codex/config.toml": '[mcp_servers.apple-notes]\nargs = ["--read-only"]' },
        ["cursor"],
        /config\.toml/,
      ],
      [{}, ["gemini", "--exclude-list", "$HOME"], /for a variable/],
      [{}, ["vscode", "--data-dir", "/${x}"], /for a variable/],
      [{}, ["codex"], /not on the PATH/],
      [{}, [], /No client was found/],
      [{ "bin/pgrep": "#!/bin/sh" }, ["claude-desktop"], /Quit it/],
    ];
    for (const [files, args, cause] of cases) {
      using home = await homeWith(files);
      if (files["bin/pgrep"]) Deno.chmodSync(home.path("bin/pgrep"), 0o755);
      const before = home.files();
      const { code, stderr } = await home.run("connect", ...args);
      assert.match(stderr, cause);
      assert.deepEqual([code, home.files()], [1, before]);
    }
  },
);

longTest(
  "a broken file does not stop the other clients, and disconnect leaves another server of our name",
  async () => {
    const other = { command: "npx", args: ["-y", "apple-notes-mcp"] };
    using home = await homeWith({
      cursor: "{oops",
      gemini: "{}",
      "claude-desktop": servers({ "apple-notes": other }),
    });
    assert.equal((await home.run("connect")).code, 1);
    assert.deepEqual(home.options("gemini"), []);
    await home.run("--read-only", "connect", "gemini");
    assert.deepEqual(home.options("gemini"), ["--read-only"]);
    await home.run("disconnect");
    assert.equal(Deno.readTextFileSync(home.path("gemini")), "{}");
    assert.deepEqual(home.entry("claude-desktop"), other);
  },
);

longTest("the original's entry is replaced only on request, and keeps its name and keys", async () => {
  const original = { command: "node", args: ["/src/clone/dist/index.js"], env: { TZ: "UTC" }, trust: true };
  const text = servers({ "apple-notes-reminders": original });
  using home = await homeWith({ cursor: text, gemini: text });
  assert.match((await home.run("connect", "cursor")).stdout, /--replace-original/);
  assert.deepEqual(home.entry("cursor", "apple-notes-reminders"), original);
  await home.run("connect", "--replace-original");
  assert.deepEqual(Object.keys(parseFile(home.path("cursor")).mcpServers), ["apple-notes"]);
  const { command, env, trust } = home.entry("gemini", "apple-notes-reminders");
  assert.deepEqual([command, env.TZ, trust, home.entry("gemini")], [Deno.execPath(), "UTC", true, undefined]);
});

longTest("doctor reports an entry whose program or script is gone", async () => {
  using home = await homeWith({
    cursor: servers({ "apple-notes": { command: GONE } }),
    gemini: servers({ notes: { command: Deno.execPath(), args: ["run", `${GONE}.js`] } }),
    "claude-code": servers({ notes: { command: Deno.execPath(), args: ["run", `${ROOT}main.ts`] } }),
  });
  const { stdout } = await home.run("doctor", "--tools", "notes", "--notes-dir", "none");
  assert.match(
    stdout,
    /ok +Claude Code[^]*FAIL +Cursor\n.*gone\. Run "connect cursor"[^]*FAIL +Gemini CLI\n.*mcp\.js, which/,
  );
});

Deno.test("however a file is laid out, an entry goes in and comes out without touching the rest", () => {
  const gap = fc.array(fc.constantFrom(" ", "\n", "\r\n", "\t", "/* , */", "// }\n"), { maxLength: 2 }).map((
    all,
  ) => all.join(""));
  const layouts = [
    "",
    "{ }",
    '{ "a" : 1 }',
    '{ "s" : { } }',
    '{ "a" : [ ] , "s" : { "x" : 1 } , }',
    '{ "s" : { "x" : 1 , "y" : { } , } }',
  ];
  const text = fc.tuple(fc.constantFrom(...layouts), fc.array(gap, { minLength: 20, maxLength: 20 }))
    .map(([layout, gaps]) => ` ${layout} `.replaceAll(" ", () => gaps.pop() ?? ""));
  const comments = (text) => text.match(/\/\* , \*\/|\/\/ }/g)?.length;
  fc.assert(
    fc.property(text, (text) => {
      const { s = {}, ...rest } = parseFile("", text);
      const inserted = jsonc.insert(text, ["s", "new"], { args: [] });
      assert.deepEqual(parseFile("", inserted.text), { ...rest, s: { ...s, new: { args: [] } } });
      assert.equal(jsonc.uninsert(inserted, ["s", "new"]), text);
      for (const name of [...Object.keys(s), "new"]) {
        const { [name]: _, ...others } = parseFile("", inserted.text).s;
        const removed = jsonc.remove(inserted.text, ["s", name]);
        assert.deepEqual(parseFile("", removed), { ...rest, s: others });
        if (name === "new") assert.equal(comments(removed), comments(text));
        assert.ok(jsonc.parse(removed, false).errors.length <= jsonc.parse(text, false).errors.length);
      }
    }),
    { seed: 1, numRuns: runs(3000) },
  );
});

Deno.test("a restriction in a wrapper script or an env file is neither lost nor left out of a new entry", async () => {
  using home = await homeWith({
    "apple-notes-reminders-mcp-safe": `#!/bin/sh\nexec ${GONE} --read-only "$@"\n`,
    "bin/wrap": `#!/bin/sh\nexec ${GONE} --read-only\n`,
    env: "APPLE_NOTES_MCP_EXCLUDE_FOLDERS=Diary",
  });
  for (
    const [notes, ...clients] of [
      [{ command: home.path("apple-notes-reminders-mcp-safe") }, "cursor", "gemini"],
      [{ command: "wrap" }, "cursor"],
      [{ command: GONE, envFile: home.path("env") }, "gemini"],
    ]
  ) {
    home.write("cursor", servers({ notes }));
    const before = home.files();
    const { code, stderr } = await home.run("connect", ...clients);
    assert.match(stderr, /must hide what the others hide/);
    assert.deepEqual([code, home.files()], [1, before]);
  }
});

Deno.test("another server under our name is left alone, even if it takes our options", async () => {
  using home = await homeWith({ "bin/other": "", "src/main.ts": "" });
  home.write("cursor", servers({ "apple-notes": { command: "other", args: ["--read-only"] } }));
  home.write(
    "gemini",
    servers({ "apple-notes": { command: "deno", args: ["run", home.path("src/main.ts")] } }),
  );
  const before = home.files();
  for (const command of ["connect", "disconnect"]) await home.run(command);
  assert.deepEqual(home.files(), before);
});

Deno.test("an entry for one project is named, since neither command reaches it", async () => {
  const projects = { "/p": { mcpServers: { "apple-notes": { command: GONE } } } };
  using home = await homeWith({ "claude-code": JSON.stringify({ projects }) });
  for (const args of [["--read-only", "connect"], ["disconnect"]]) {
    assert.match((await home.run(...args)).stdout, /entry for \/p stays as it is/);
  }
});

Deno.test("a chain of links to a file that is not there yet stays a chain", async () => {
  using home = await homeWith({ ".cursor/argv.json": "" });
  Deno.symlinkSync("b", home.path("cursor"));
  Deno.symlinkSync("c", home.path(".cursor/b"));
  await home.run("connect");
  assert.ok(home.entry(".cursor/c"));
});

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { realHost } from "../../lib/cli/app.ts";
import { parseCommandLine } from "../../lib/cli/options.ts";
import { runSetup } from "../../lib/cli/setup/setup.ts";
import { lockFolder } from "../../lib/system/atomic_file.ts";
import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { connect, ROOT, RUN_MAIN, runMain } from "../support/client.ts";
import { UNPACED } from "../support/notes.ts";
import { until } from "../support/until.ts";

const ALL = ["append", "addTags", "removeTags", "pin", "unpin", "attach", "create"];
const allBut = (...off) => ALL.filter((operation) => !off.includes(operation));
const macWith = (shortcuts = {}, more = {}) => createMac({ rateLimit: false, shortcuts, ...more });
const recordPath = (mac) => join(mac.dataDir, "setup.json");
const passedOn = (mac) =>
  existsSync(recordPath(mac)) ? JSON.parse(Deno.readTextFileSync(recordPath(mac))).passed : undefined;
const shortcutCheck = async (server) =>
  (await server.call("doctor")).checks.find(({ name }) => name === "Notes shortcut");

function assertTidy(mac, before) {
  const { notes, folders } = mac.state();
  assert.deepEqual(notes.slice(0, before.notes.length), before.notes);
  assert.deepEqual(notes.slice(before.notes.length).filter(({ trashed }) => !trashed), []);
  assert.deepEqual(folders.filter(({ deleted }) => !deleted), before.folders);
}

/** In this process, and with little patience. */
async function setUp(mac, patience = {}, args = []) {
  const { options } = parseCommandLine([...mac.args, ...args]);
  const osascript = new Osascript(mac.launch, UNPACED);
  const host = { ...realHost(options), osascript, launchShortcuts: mac.shortcuts.launch };
  let printed = "";
  for (const stream of ["log", "error"]) mock.method(console, stream, (line) => printed += `${line}\n`);
  try {
    const waits = { lag: 60_000, consent: 0, settle: 0, ...patience };
    return { ok: await runSetup(options, host, new AbortController().signal, waits), printed };
  } finally {
    mock.restoreAll();
  }
}

for (const macOS of [26, 27]) {
  Deno.test(`on macOS ${macOS}, setup switches on all but what misbehaves, and a running server notices`, async () => {
    using mac = macWith({ macOS, searchLag: 300 }, { lagging: 200 });
    const before = mac.state();
    await using server = await connect([...mac.args, "--tools", "notes"]);
    assert.match((await shortcutCheck(server)).fix, /Run setup/);

    const lift = mac.shortcuts.fault({ operation: "attach", silent: true });
    const first = await runMain([...mac.args, "setup"]);
    assert.equal(first.code, 1, first.stderr);
    assert.match(first.stdout, /Click Add Shortcut.*Always Allow.*^FAIL +attach.*6 of 7.*To remove it all/ms);
    assert.match((await shortcutCheck(server)).detail, /^On: append, .*create\. Off: attach\.$/);

    lift();
    const second = await runMain([...mac.args, "setup"]);
    assert.equal(second.code, 0, second.stdout + second.stderr);
    assert.equal(second.stdout.match(/^ok /gm).length, 8);
    assert.deepEqual(passedOn(mac), ALL);
    assert.deepEqual((await server.call("history")).results, []);
    assert.deepEqual([mac.shortcuts.installed.length, mac.shortcuts.signings], [1, ["people-who-know-me"]]);
    assertTidy(mac, before);
    await server.call("notes_update", { identifier: "Groceries", mode: "append", body: "- [ ] Milk" });
    assert.equal(mac.note("Groceries").paragraphs.at(-1).style, "checklist");
  });
}

Deno.test("setup passes under the other readings of Notes, and with a default account outside iCloud", async () => {
  const readings = { softBreaks: "line", blankLines: "kept", conditions: "exact", otherAccounts: "notFound" };
  for (const more of [{ tags: "lastLine", search: "fuzzy" }, { tags: "belowTitle", search: "substring" }]) {
    const library = { accounts: ["local", "icloud"], notes: ["Notes MCP setup\nMy own"] };
    using mac = macWith({ readings: { ...readings, ...more } }, { library });
    const before = mac.state();
    const { ok, printed } = await setUp(mac);
    assert.ok(ok, printed);
    assertTidy(mac, before);
  }
});

Deno.test("an operation that says done and does nothing is switched off, with the one that depends on it", async () => {
  const dependent = { addTags: "removeTags", pin: "unpin" };
  for (const operation of ALL) {
    using mac = macWith({ setUp: true });
    const before = mac.state();
    mac.shortcuts.fault({ operation, ignore: true });
    const { ok, printed } = await setUp(mac);
    assert.deepEqual([ok, passedOn(mac)], [false, allBut(operation, dependent[operation])], printed);
    assertTidy(mac, before);
  }
});

Deno.test("Markdown that Notes reads otherwise switches append and create off", async () => {
  const misreadings = [["[x]", "[ ]"], ["&nbsp;", "\\&nbsp;"], ["&nbsp;", ""], ["\\*", "*"], ["](", "] ("], [
    "| ---",
    "| x",
  ]];
  for (const [sent, read] of misreadings) {
    using mac = macWith();
    const before = mac.state();
    const { launch } = mac.shortcuts;
    mac.shortcuts.launch = (program, args, settings) => {
      if (args[0] === "run") {
        const request = JSON.parse(Deno.readTextFileSync(args[3]));
        for (const key of ["markdown", "wholeMarkdown"]) request[key] = request[key].replaceAll(sent, read);
        Deno.writeTextFileSync(args[3], JSON.stringify(request));
      }
      return launch(program, args, settings);
    };
    const { printed } = await setUp(mac);
    assert.deepEqual(passedOn(mac), allBut("append", "create"), `${sent}\n${printed}`);
    assertTidy(mac, before);
  }
});

Deno.test("a store that is further behind than setup's patience fails nothing", async () => {
  using mac = macWith({}, { lagging: 100 });
  const { ok, printed } = await setUp(mac);
  assert.ok(ok, printed);
});

Deno.test("a note that was made without an answer is cleared away, though the store is behind", async () => {
  using mac = macWith({}, { lagging: 300 });
  const before = mac.state();
  mac.shortcuts.fault({ operation: "create", silent: true, after: true });
  await setUp(mac);
  assert.deepEqual(passedOn(mac), allBut("create"));
  assertTidy(mac, before);
});

Deno.test("without consent, or if Shortcuts finds no new note, all is off; a late Always Allow is waited for", async () => {
  const cases = [
    ...["silent", "deny", "early"].map((consent) => [/Always Allow.*stays off/, consent]),
    [/does not find new notes/, "allow", true],
  ];
  for (const [message, consent, searchLag = false] of cases) {
    using mac = macWith({ setUp: true, searchLag });
    const before = mac.state();
    mac.shortcuts.withdrawConsent(consent);
    const { ok, printed } = await setUp(mac, { lag: 0 });
    assert.deepEqual([ok, passedOn(mac)], [false, []]);
    assert.match(printed, message);
    mac.shortcuts.allow();
    assertTidy(mac, before);
  }
  using mac = macWith({ consent: "early" });
  mac.shortcuts.fault({ skip: 1, meanwhile: () => mac.shortcuts.allow() });
  assert.ok((await setUp(mac, { consent: 60_000 })).ok);
});

Deno.test("each obstacle gets its own error, and nothing is written", async () => {
  const cases = [
    [{ macOS: 15 }, [], 1, /needs macOS 26 or later, and this is macOS 15/],
    [{}, ["--shortcuts", "off"], 1, /--shortcuts off switches Shortcuts off/],
    [{}, ["--read-only"], 2, /cannot be used with --read-only/],
    [{ signedIn: false }, [], 1, /signed in to iCloud/],
    [{}, [], 1, /sign --mode anyone/, (mac) => mac.shortcuts.fault({ on: "sign", error: "No", times: 9 })],
    [{ setUp: true }, [], 1, /installed 2 times/, (mac) => mac.shortcuts.addAgain()],
    [{}, [], 1, /Automation, switch on Notes/, (mac) => mac.refuseAutomation()],
  ];
  for (const [shortcuts, args, exitCode, message, prepare] of cases) {
    using mac = macWith(shortcuts);
    prepare?.(mac);
    const [before, passed] = [mac.state(), passedOn(mac)];
    const { code, stderr } = await runMain([...mac.args, ...args, "setup"]);
    assert.match(stderr, message);
    assert.deepEqual([code, mac.state(), passedOn(mac)], [exitCode, before, passed]);
    assert.ok(!mac.shortcuts.signings.includes("anyone"));
  }
});

Deno.test("a shortcut that is deleted midway ends setup; doctor advises, and the next setup adds it anew", async () => {
  using mac = macWith();
  const before = mac.state();
  mac.fault({ on: "make note", meanwhile: () => mac.shortcuts.remove() });
  assert.match((await setUp(mac)).printed, /has been deleted or renamed/);
  assertTidy(mac, before);
  assert.ok((await setUp(mac)).ok);
  mac.shortcuts.remove();
  await using server = await connect([...mac.args, "--tools", "notes"]);
  const { ok, detail, fix } = await shortcutCheck(server);
  assert.match(`${ok} ${detail} ${fix}`, /^true Off.*deleted or renamed.*setup/);
});

Deno.test("Ctrl-C keeps what passed and tidies up, and the next setup tidies up after a kill", async () => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    using mac = macWith();
    const before = mac.state();
    mac.shortcuts.fault({ operation: "pin", hang: true });
    const args = [...RUN_MAIN, ...mac.args, "setup"];
    const child = new Deno.Command(Deno.execPath(), { args, stdout: "null", stderr: "null" }).spawn();
    await until(() => mac.shortcuts.runs.at(-1)?.request.operation === "pin");
    await assert.rejects(lockFolder(join(mac.dataDir, "locks", "notes"), AbortSignal.abort()));
    assert.match((await setUp(mac)).printed, /Another setup is running/);
    child.kill(signal);
    const { code } = await child.status;
    assert.deepEqual(passedOn(mac), ["addTags", "removeTags"]);
    if (signal === "SIGINT") assert.equal(code, 130);
    else assert.ok((await setUp(mac)).ok);
    assertTidy(mac, before);
  }
});

Deno.test("a note that the user puts in the scratch folder is kept, with the folder", async () => {
  using mac = macWith();
  const folder = () => mac.folders().at(-1);
  const meanwhile = () => mac.user.create({ title: "Mine", folder: folder().id });
  mac.shortcuts.fault({ operation: "pin", meanwhile });
  assert.match((await setUp(mac)).printed, /holds something that setup did not make/);
  assert.deepEqual([mac.note("Mine").trashed, folder().deleted], [false, false]);
});

Deno.test("a record of version 1 opens whole", async () => {
  using mac = macWith({ setUp: true });
  Deno.copyFileSync(`${ROOT}fixtures/notes/setup.json`, recordPath(mac));
  mac.shortcuts.installed[0].id = "6F1D2C3B-4A59-4E68-9B7A-0C1D2E3F4A5B";
  mac.shortcuts.upgrade(27);
  await using server = await connect([...mac.args, "--tools", "notes"]);
  assert.equal(
    (await shortcutCheck(server)).detail,
    "On: append, add tags, remove tags, pin, unpin, create. Off: attach.",
  );
});

Deno.test("setup makes no note in a hidden default folder, and leaves creating off", async () => {
  using mac = macWith({ macOS: 26 });
  const { printed } = await setUp(mac, {}, ["--exclude-folder", "Notes"]);
  assert.match(printed, /default folder, which is hidden/);
  assert.deepEqual(passedOn(mac), allBut("create"));
  assert.deepEqual(mac.notes().filter(({ name }) => /setup \w+ new/.test(name)), []);
});

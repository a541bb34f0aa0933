import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startCall } from "../../lib/common/call.ts";
import { writeLock } from "../../lib/notes/notes.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { connect, ROOT, RUN_MAIN, runMain } from "../support/client.ts";
import { runToEnd } from "../support/programs.ts";
import { isLong, sample } from "../support/random.ts";
import { until } from "../support/until.ts";
import { runHere } from "./support.ts";

const ALL = ["append", "addTags", "removeTags", "pin", "unpin", "attach", "create"];
const allBut = (...off) => ALL.filter((operation) => !off.includes(operation));
const LIBRARY = {
  notes: [{ title: "Groceries", lines: [{ done: false, text: "Eggs" }] }, { title: "Plan", folder: "Work" }],
};
const macWith = (shortcuts = {}, more = {}) => createMac({ library: LIBRARY, shortcuts, ...more });
const recordPath = (mac) => join(mac.dataDir, "setup.json");
const recordOn = (mac) => JSON.parse(Deno.readTextFileSync(recordPath(mac)));
const passedOn = (mac) => existsSync(recordPath(mac)) ? recordOn(mac).passed : undefined;
const featuresOff = (mac) =>
  Object.entries(recordOn(mac).features).flatMap(([name, isOn]) => isOn ? [] : name);
const shortcutCheck = async (server) =>
  (await server.call("doctor")).checks.find(({ name }) => name === "Notes shortcut");

function assertTidy(mac, before) {
  const { notes, folders } = mac.state();
  assert.deepEqual(notes.slice(0, before.notes.length), before.notes);
  assert.deepEqual(notes.slice(before.notes.length).filter(({ trashed }) => !trashed), []);
  assert.deepEqual(folders.filter(({ deleted }) => !deleted), before.folders);
}

const setUp = (mac, args = []) => runHere([...mac.args, ...args, "setup"]);

for (const macOS of sample([27, 26])) {
  Deno.test(`on macOS ${macOS}, setup switches on all but what misbehaves, and a running server notices`, async () => {
    using mac = macWith({ macOS, searchLag: 300 }, { lagging: 200 });
    const before = mac.state();
    await using server = await connect([...mac.args, "--tools", "notes"]);
    assert.match((await shortcutCheck(server)).fix, /has not been set up/);

    const lift = mac.shortcuts.fault({ operation: "attach", silent: true, times: Infinity });
    const first = await setUp(mac);
    assert.equal(first.ok, false);
    assert.match(first.printed, /needs iCloud, and may send Apple a copy of it. It holds none of your notes/);
    assert.match(
      first.printed,
      /Click Add Shortcut.*Always Allow.*^FAIL +attach.*7 of 8.*To remove it all/ms,
    );
    assert.match(
      (await shortcutCheck(server)).detail,
      /^On: append, .*create, edit in place\. Off: attach\. Works with: checklists, .*pins/,
    );

    lift();
    const second = await setUp(mac);
    assert.ok(second.ok, second.printed);
    assert.equal(second.printed.match(/^ok /gm).length, 9);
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
  for (
    const more of sample([{ tags: "lastLine", search: "fuzzy" }, { tags: "belowTitle", search: "substring" }])
  ) {
    const library = { accounts: ["local", "icloud"], notes: ["Notes MCP setup\nMy own"] };
    using mac = macWith({ readings: { ...readings, ...more }, setUp: true }, { library, finalNewline: true });
    const [before, simulated] = [mac.state(), recordOn(mac)];
    Deno.removeSync(recordPath(mac));
    const { ok, printed } = await setUp(mac);
    assert.ok(ok, printed);
    const off = ["spacing", "seam", ...more.tags === "lastLine" ? ["tagLine"] : []];
    assert.deepEqual([featuresOff(mac), recordOn(mac)], [off, simulated]);
    assertTidy(mac, before);
  }
});

Deno.test("an operation that says done and does nothing is switched off, with the one that depends on it", async () => {
  const dependent = { addTags: "removeTags", pin: "unpin" };
  for (const operation of sample(ALL)) {
    using mac = macWith({ setUp: true });
    const before = mac.state();
    mac.shortcuts.fault({ operation, ignore: true });
    const { ok, printed } = await setUp(mac);
    assert.deepEqual([ok, passedOn(mac)], [false, allBut(operation, dependent[operation])], printed);
    assertTidy(mac, before);
  }
});

Deno.test("Markdown that makes no links, tables or round bullets costs only those, as the simulated set-up has it", async () => {
  const readings = { links: "plain", tables: "plain", bullets: "dashed" };
  using mac = macWith({ macOS: 26, readings, cutLag: 8_000, setUp: true });
  const [before, simulated] = [mac.state(), recordOn(mac)];
  Deno.removeSync(recordPath(mac));
  const { ok, printed } = await setUp(mac);
  assert.ok(ok, printed);
  assert.match(printed, /^ok +edit in place.*checklists: on.*links: off, because the note has "link"/ms);
  assert.deepEqual(featuresOff(mac), ["bullets", "links", "tables"]);
  assert.deepEqual(recordOn(mac), simulated);
  assertTidy(mac, before);
  await using server = await connect(mac.args);
  const { id } = await server.call("notes_update", { identifier: "Groceries", check: ["Eggs"] });
  assert.deepEqual([id, mac.note(id).paragraphs.at(-1).done], [before.notes[0].id, true]);
});

Deno.test("a refill that loses the pin costs only pinned notes, and one that is never found is off", async () => {
  const unpin = (mac) => mac.shortcuts.fault({ operation: "pin", skip: 1, ignore: true });
  const lose = (mac) => mac.fault({ on: "set body", meanwhile: () => mac.shortcuts.cutLag = Infinity });
  for (const [prepare, refill, off] of sample([[unpin, true, ["pins"]], [lose, false, []]])) {
    using mac = macWith();
    const before = mac.state();
    prepare(mac);
    const { ok, printed } = await setUp(mac);
    assert.deepEqual(
      [ok, recordOn(mac).refill, featuresOff(mac), passedOn(mac)],
      [refill, refill, off, ALL],
      printed,
    );
    assertTidy(mac, before);
  }
});

Deno.test("Markdown that Notes reads otherwise switches off its feature or, if it is any text's, append and create", async () => {
  const misreadings = [
    ["[x]", "[ ]", ["checklists", "nesting"]],
    ["&nbsp;", "\\&nbsp;"],
    ["&nbsp;", ""],
    ["\\*", "*"],
    ["](", "] (", ["links"]],
    ["| ---", "| x", ["tables"]],
    ["### ", "## ", ["headings"]],
    ["```", "", ["code"]],
    ["    - ", "- ", ["nesting"]],
  ];
  for (const [sent, read, features] of sample(misreadings)) {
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
    const wanted = features ? [ALL, true, features] : [allBut("append", "create"), false, []];
    assert.deepEqual([passedOn(mac), recordOn(mac).refill, featuresOff(mac)], wanted, `${sent}\n${printed}`);
    assertTidy(mac, before);
  }
});

Deno.test("setup outlasts a store that is 20 minutes behind, and says how to go on sooner", {
  ignore: !isLong,
}, async () => {
  using mac = macWith({}, { lagging: 20 * 60_000 });
  const { ok, printed } = await setUp(mac);
  assert.ok(ok, printed);
  assert.match(printed, /To go on sooner, quit Notes and open it again/);
});

Deno.test("a store that is never saved ends setup with the way out, and the scratch notes go", async () => {
  using mac = macWith({}, { lagging: true });
  const before = mac.state();
  assert.match(
    (await setUp(mac)).printed,
    /not saving its notes.*quit Notes and open it again, then try again/,
  );
  assertTidy(mac, before);
});

Deno.test("a note that was made without an answer is cleared away, though the store is behind", async () => {
  using mac = macWith({}, { lagging: 300 });
  const before = mac.state();
  mac.shortcuts.fault({ operation: "create", silent: true, after: true, times: Infinity });
  await setUp(mac);
  assert.deepEqual(passedOn(mac), allBut("create"));
  assertTidy(mac, before);
});

Deno.test("prompts that show only in the foreground are raised there, for finding and for writing", async () => {
  for (const [macOS, silence] of sample([[26, "silent"], [27, "early"], [27, "timeOut"]])) {
    using mac = macWith({ macOS, consent: silence, writeConsent: silence }, { lagging: 300 });
    const before = mac.state();
    const { ok, printed } = await setUp(mac);
    assert.ok(ok, printed);
    const inForeground = mac.shortcuts.runs.filter((run) => run.inForeground);
    assert.deepEqual(inForeground.map(({ request }) => request.operation), ["find", "addTags"]);
    assertTidy(mac, before);
  }
});

Deno.test("an operation that wrote before its prompt was answered still passes", async () => {
  for (const operation of sample(["append", "attach", "create"])) {
    using mac = macWith({}, { lagging: 30_000 });
    const before = mac.state();
    mac.shortcuts.fault({ operation, silent: true, after: true });
    const { ok, printed } = await setUp(mac);
    assert.ok(ok, printed);
    assertTidy(mac, before);
  }
});

Deno.test(
  "without consent, or if Shortcuts finds no new note, all is off; a late Always Allow is waited for",
  { ignore: !isLong },
  async () => {
    const noConsent = /Always Allow.*Privacy in the shortcut's details.*stays off/;
    const cases = [
      [noConsent, "deny", {}],
      [noConsent, "silent", { allowsInForeground: false }],
      [noConsent, "early", { allowsInForeground: false }],
      [noConsent, "silent", { readsText: false }],
      [/does not find new notes/, "allow", { searchLag: true }],
    ];
    for (const [message, consent, options] of cases) {
      using mac = macWith({ setUp: true, ...options });
      const before = mac.state();
      mac.shortcuts.withdrawConsent(consent);
      const { ok, printed } = await setUp(mac);
      assert.deepEqual([ok, passedOn(mac)], [false, []]);
      assert.match(printed, message);
      mac.shortcuts.allow();
      assertTidy(mac, before);
    }
    using mac = macWith({ consent: "early", allowsInForeground: false });
    mac.shortcuts.fault({ skip: 5, meanwhile: () => mac.shortcuts.allow() });
    assert.ok((await setUp(mac)).ok);
  },
);

Deno.test("a refusal gives a command that sets the shortcut up for that server, and names nothing hidden", {
  ignore: !isLong,
}, async () => {
  using mac = macWith();
  const args = [...mac.args, "--data-dir", join(mac.home, "Jo's data"), "--exclude-folder", "Work"];
  const pin = () => runMain([...args, "call", "notes_update", '{"identifier":"Groceries","pinned":true}']);
  const { message } = JSON.parse((await pin()).stdout).error;
  assert.doesNotMatch(message, /Work/);
  const { code, stdout, stderr } = await runToEnd(["/bin/sh", "-c", /`(.*)`/.exec(message)[1]], {
    cwd: mac.home,
  });
  assert.equal(code, 0, stdout + stderr);
  assert.equal((await pin()).code, 0);
});

Deno.test("each obstacle gets its own error, and nothing is written", async () => {
  const cases = [
    [{ macOS: 15 }, [], /needs macOS 26 or later, and this is macOS 15/],
    [{}, ["--shortcuts", "off"], /--shortcuts off switches Shortcuts off/],
    [{ signedIn: false }, [], /signed in to iCloud/],
    [{}, [], /sign --mode anyone/, (mac) => mac.shortcuts.fault({ on: "sign", error: "No", times: 9 })],
    [{ setUp: true }, [], /installed 2 times/, (mac) => mac.shortcuts.addAgain()],
    [{}, [], /Automation, switch on Notes/, (mac) => mac.refuseAutomation()],
  ];
  const readOnly = await runMain(["--read-only", "setup"]);
  assert.match(`${readOnly.code} ${readOnly.stderr}`, /^2 .*cannot be used with --read-only/);
  const off = await runMain(["--shortcuts", "off", "setup"]);
  assert.match(`${off.code} ${off.stderr.trim()}`, /^1 --shortcuts off/);
  for (const [shortcuts, args, message, prepare] of cases) {
    using mac = macWith(shortcuts);
    prepare?.(mac);
    const [before, passed] = [mac.state(), passedOn(mac)];
    const { ok, printed } = await setUp(mac, args);
    assert.match(printed, message);
    assert.deepEqual([ok, mac.state(), passedOn(mac)], [false, before, passed]);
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

Deno.test("Ctrl-C keeps what passed and tidies up, and the next setup tidies up after a kill", {
  ignore: !isLong,
}, async () => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    using mac = macWith();
    const before = mac.state();
    mac.shortcuts.fault({ operation: "pin", hang: true });
    const args = [...RUN_MAIN, ...mac.args, "setup"];
    const child = new Deno.Command(Deno.execPath(), { args, stdout: "null", stderr: "null" }).spawn();
    await until(() => mac.shortcuts.runs.at(-1)?.request.operation === "pin");
    using call = startCall({ limitMs: 100 });
    await assert.rejects(writeLock(mac.notesDir).run(call, () => {}), /waited its turn/);
    for (const args of [[], ["--data-dir", join(mac.home, "other")]]) {
      assert.match((await setUp(mac, args)).printed, /Another setup is running/);
    }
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

Deno.test("a record of each version opens whole", async () => {
  using mac = macWith({ setUp: true });
  mac.shortcuts.installed[0].id = "6F1D2C3B-4A59-4E68-9B7A-0C1D2E3F4A5B";
  mac.shortcuts.upgrade(27);
  await using server = await connect([...mac.args, "--tools", "notes"]);
  const checkWith = (sample) => {
    Deno.copyFileSync(`${ROOT}fixtures/notes/${sample}`, recordPath(mac));
    return shortcutCheck(server);
  };
  const { detail, fix } = await checkWith("setup.json");
  assert.equal(detail, "On: append, add tags, remove tags, pin, unpin, create. Off: attach, edit in place.");
  assert.match(fix, /Run `.*--data-dir .* setup`/);
  assert.match(
    (await checkWith("setup_2.json")).detail,
    /^On: .*create, edit in place\. Works with: checklists, .*spacing\. Not with: links, tables\.$/,
  );
});

Deno.test("the first shortcut for macOS 26 stays in use where it passed, and setup adds the second beside it", async () => {
  using mac = macWith({ macOS: 26, setUp: true });
  const record = JSON.parse(Deno.readTextFileSync(recordPath(mac)));
  Deno.writeTextFileSync(recordPath(mac), JSON.stringify({ ...record, workflow: 1 }));
  mac.shortcuts.installed[0].name = "Notes MCP v1 for macOS 26";
  mac.shortcuts.upgrade(26);
  await using server = await connect([...mac.args, "--tools", "notes"]);
  await server.call("notes_update", { identifier: "Groceries", add_tags: ["food"] });
  assert.ok((await setUp(mac)).ok);
  assert.equal(mac.shortcuts.installed[1].name, "Notes MCP v2 for macOS 26");
});

Deno.test("setup makes no note in a hidden default folder, and leaves creating off", async () => {
  using mac = macWith({ macOS: 26 });
  const { printed } = await setUp(mac, ["--exclude-folder", "Notes"]);
  assert.match(printed, /default folder, which is hidden/);
  assert.deepEqual(passedOn(mac), allBut("create"));
  assert.deepEqual(mac.notes().filter(({ name }) => /setup \w+ new/.test(name)), []);
});
Deno.test("before macOS 26, doctor and each refusal say what to do instead, and never send the user to setup", async () => {
  const library = { notes: [{ title: "List", lines: [{ done: false, text: "Milk" }] }] };
  using mac = macWith({ macOS: 15 }, { library });
  await using server = await connect([...mac.args, "--tools", "notes"]);
  const messages = [(await shortcutCheck(server)).fix];
  for (const edit of [{ check: ["Milk"] }, { pinned: true }, { mode: "append", body: "- [ ] Eggs" }]) {
    messages.push((await server.raw("notes_update", { identifier: "List", ...edit })).reply.error.message);
  }
  for (const message of messages) {
    assert.match(message, /not available on this macOS.*macOS 15.*in the Notes app instead/);
    assert.doesNotMatch(message, /setup/);
  }
});

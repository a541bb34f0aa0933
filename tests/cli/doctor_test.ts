import assert from "node:assert/strict";
import { join } from "node:path";
import { createMac } from "../simulated_mac/mac.ts";
import { sampleLibrary } from "../simulated_mac/notes/store.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { connect, runMain } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { withoutRoot } from "../support/unprivileged.ts";
import { runHere } from "./support.ts";
import { isLong } from "../support/random.ts";

const failing = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);
const checkNamed = ({ checks }, name) => checks.find((check) => check.name === name);

Deno.test("with everything granted, doctor says so, and prints no note or reminder text", async () => {
  using mac = createMac();
  const reminders = installReminders(mac.home);
  const { code, stdout } = await runMain([...mac.args, ...reminders.args, "doctor"]);
  assert.equal(code, 0, stdout);
  assert.equal(stdout.match(/^ok /gm).length, 10);
  const titles = [
    ...mac.notes().map(({ name }) => name),
    ...reminders.state().reminders.map(({ title }) => title),
  ];
  assert.deepEqual(titles.filter((title) => stdout.includes(title)), []);
  assert.deepEqual(mac.changes(), []);
});

Deno.test("each refused permission fails its own check, with its fix", { ignore: !isLong }, async () => {
  const cases = [
    [
      "Notes store",
      /Full Disk Access.*restart/,
      (mac) => Deno.chmodSync(join(mac.notesDir, "NoteStore.sqlite"), 0),
    ],
    ["Automation for Notes", /Automation, switch on Notes/, (mac) => mac.refuseAutomation("Notes")],
    [
      "Automation for Reminders",
      /Automation, switch on Reminders/,
      (mac) => mac.refuseAutomation("Reminders"),
    ],
    ["Reminders access", /Privacy & Security/, () => {}, { access: "denied" }],
    ["Reminders store", /Full Disk Access/, () => {}, { database: "forbidden" }],
  ];
  for (const [name, fix, refuse, options] of cases) {
    using mac = createMac();
    const { args } = installReminders(mac.home, options);
    refuse(mac);
    await using server = await withoutRoot([...mac.args, ...args]);
    const report = await server.call("doctor");
    assert.deepEqual([report.ok, failing(report)], [false, [name]]);
    assert.match(checkNamed(report, name).fix, fix);
  }
});

Deno.test("doctor reports undecodable bodies and accounts that are not in the store", async () => {
  await using notes = await openNotes({
    accounts: ["icloud", "mail"],
    notes: [{ title: "Private", data: "garbage" }],
  });
  await using server = await connect([...notes.mac.args, "--tools", "notes"]);
  const report = await server.call("doctor");
  assert.deepEqual(failing(report), ["Note bodies"]);
  assert.ok(checkNamed(report, "Note bodies").detail.includes(notes.mac.note("Private").id));
  assert.match(checkNamed(report, "Notes accounts").detail, /: Gmail\.$/);
  assert.doesNotMatch(JSON.stringify(report), /Private/);
});

Deno.test("doctor names an old backup's missing columns, leaves Notes.app alone, and exits 1", async () => {
  using mac = createMac({ library: { ...sampleLibrary(), generation: "ios-14" } });
  const { code, stdout } = await runMain(["--notes-dir", mac.notesDir, "--tools", "notes", "doctor"]);
  assert.equal(code, 1);
  assert.match(stdout, /FAIL +Notes columns .*ZSMARTFOLDERQUERYJSON/);
  assert.match(stdout, /ok +Automation for Notes +Not needed/);
});

Deno.test("doctor --write passes every kind of write on a lagging store, and touches only what it made", async () => {
  using mac = createMac({ lagging: 300 });
  const reminders = installReminders(mac.home);
  const [before, remindersBefore] = [mac.state(), reminders.state()];
  const { ok, printed: stdout } = await runHere([...mac.args, ...reminders.args, "doctor", "--write"]);
  assert.ok(ok, stdout);
  assert.match(stdout, /^\d+ passed, 0 failed/m);
  assert.match(stdout, /^ok +Notes: move a folder$/m);
  assert.match(stdout, /^ok +Notes: undo an edit$[^]*^ok +Notes: undo a deletion$/m);
  assert.equal(
    JSON.parse((await runMain([...mac.args, ...reminders.args, "call", "history", "{}"])).stdout).total,
    0,
  );
  const after = mac.state();
  assert.deepEqual(after.notes.slice(0, before.notes.length), before.notes);
  assert.deepEqual(after.notes.slice(before.notes.length).map(({ trashed }) => trashed), Array(4).fill(true));
  assert.deepEqual(after.folders.filter(({ deleted }) => !deleted), before.folders);
  assert.deepEqual([reminders.state().lists, reminders.state().reminders], [
    remindersBefore.lists,
    remindersBefore.reminders,
  ]);
});

Deno.test("doctor --write fails, and changes nothing, when every permission is refused", async () => {
  using mac = createMac();
  const { args } = installReminders(mac.home, { access: "denied" });
  const before = mac.state();
  mac.refuseAutomation();
  const { code, stdout } = await runMain([...mac.args, ...args, "doctor", "--write"]);
  assert.equal(code, 1);
  assert.match(stdout, /^0 passed, 2 failed/m);
  assert.deepEqual(mac.state(), before);
});

Deno.test("doctor --write keeps its folder if someone has put a note in it", async () => {
  using mac = createMac();
  const scratch = () => mac.folders().find(({ name }) => name.includes("doctor"));
  mac.fault({ on: "set name", meanwhile: () => mac.user.create({ title: "Mine", folder: scratch().id }) });
  const { ok, printed: stdout } = await runHere([...mac.args, "--tools", "notes", "doctor", "--write"]);
  assert.equal(ok, false);
  assert.match(stdout, /FAIL +Notes: delete the folder/);
  assert.deepEqual([mac.note("Mine").trashed, scratch().deleted], [false, false]);
});

Deno.test("doctor --write passes with the default folder and list hidden, and writes in neither", {
  ignore: !isLong,
}, async () => {
  using mac = createMac({ library: { notes: ["Diary"] } });
  const reminders = installReminders(mac.home, {
    library: { lists: ["Mine", "Home"], reminders: ["Pills"] },
  });
  const hide = ["--exclude-folder", "Notes", "--exclude-list", "Mine"];
  const { ok, printed: stdout } = await runHere([
    ...mac.args,
    ...reminders.args,
    ...hide,
    "doctor",
    "--write",
  ]);
  assert.ok(ok, stdout);
  assert.match(stdout, /Hidden folders +1 folder, 1 note[^]*Hidden lists +1 list, 1 reminder/);
  assert.deepEqual(mac.changes().filter(({ target }) => target === mac.folder("Notes").id), []);
  assert.deepEqual(reminders.state().reminders.map(({ title }) => title), ["Pills"]);
});

Deno.test("doctor --write tries those operations of the shortcut that are on, and tidies up if one fails", async () => {
  const cases = [
    [{ macOS: 27, setUp: true, searchLag: 500 }, 7, []],
    [{ macOS: 26, setUp: ["append", "pin", "create"] }, 3, ["pin"]],
  ];
  for (const [shortcuts, count, broken] of cases) {
    using mac = createMac({ lagging: 100, shortcuts });
    const before = mac.state();
    for (const operation of broken) mac.shortcuts.fault({ operation, silent: true });
    const { ok, printed: stdout } = await runHere([...mac.args, "--tools", "notes", "doctor", "--write"]);
    assert.deepEqual([...stdout.matchAll(/^FAIL +Shortcut: (.*)/gm)].map((line) => line[1]), broken, stdout);
    assert.equal(ok, broken.length === 0, stdout);
    assert.equal(
      /^ok +Shortcut: tick an item\nok +Shortcut: add under a heading$/m.test(stdout),
      shortcuts.setUp === true,
    );
    const ran = new Set(mac.shortcuts.runs.map(({ request }) => request.operation));
    assert.equal(ran.difference(new Set(["find"])).size, count);
    const after = mac.state();
    assert.deepEqual(
      after.notes.filter(({ trashed }) => !trashed),
      before.notes.filter(({ trashed }) => !trashed),
    );
    assert.deepEqual(after.folders.filter(({ deleted }) => !deleted), before.folders);
  }
});

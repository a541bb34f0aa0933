import assert from "node:assert/strict";
import { join } from "node:path";
import { installShortcut } from "../../../lib/notes/app/shortcut/install.ts";
import { readSetup, saveSetup } from "../../../lib/notes/app/shortcut/record.ts";
import { ShortcutsApp } from "../../../lib/notes/app/shortcut/shortcuts_app.ts";
import { skipWaits } from "../../support/clock.ts";
import { outputOf } from "../../support/programs.ts";
import { macWith, NEVER, note } from "./support.ts";

const LOCAL = "people-who-know-me";
async function install(mac, more = {}) {
  using _ = skipWaits();
  return await installShortcut(mac.app, { dataDir: mac.dataDir, stopping: NEVER, onOpened() {}, ...more });
}
const setupOf = (mac, app = mac.app) => readSetup(app, mac.dataDir, NEVER);

for (const [macOS, form, workflow] of [[26, 26, 2], [27, 27, 1], [28, 27, 1]]) {
  Deno.test(`macOS ${macOS} gets the form for ${form}, signed for people who know the user, and only once`, async () => {
    using mac = macWith({ macOS, setUp: false, processes: true, addsShortcut: false });
    const copy = await install(mac, { onOpened: () => mac.shortcuts.clickAdd() });
    assert.deepEqual(copy, { id: mac.shortcuts.installed[0].id, form, workflow });
    assert.deepEqual(await install(mac, { onOpened: assert.fail }), copy);
    assert.deepEqual([mac.shortcuts.installed.length, mac.shortcuts.signings], [1, [LOCAL]]);

    assert.match((await setupOf(mac)).reason, /not been set up/);
    const setup = { copy, passed: ["pin"], refill: false, features: { links: false, code: true } };
    await saveSetup(mac.app, mac.dataDir, setup, NEVER);
    assert.deepEqual(await setupOf(mac), setup);
    assert.deepEqual([...Deno.readDirSync(mac.dataDir)].map(({ name }) => name), ["setup.json"]);
    assert.equal(Deno.statSync(join(mac.dataDir, "setup.json")).mode & 0o777, 0o600);
    assert.equal(await mac.outcome({ operation: "pin", note }), "done");
  });
}

Deno.test("signing is tried again, and judged by its file rather than its exit", async () => {
  using mac = macWith({ setUp: false });
  mac.shortcuts.fault({ on: "sign", error: "Failed to modify some records" });
  mac.shortcuts.fault({ on: "sign", silent: true });
  mac.shortcuts.fault({ on: "sign", error: "A warning", after: true });
  await install(mac);
  assert.deepEqual([mac.shortcuts.installed.length, mac.shortcuts.signings], [1, [LOCAL, LOCAL, LOCAL]]);
});

Deno.test("if signing fails, signing for anyone is left to the user, and the printed command works", async () => {
  using mac = macWith({ setUp: false });
  mac.shortcuts.fault({ on: "sign", error: "Failed to modify some records", times: 3 });
  const { message } = await install(mac, { dataDir: join(mac.home, "Jo's data") }).then(
    assert.fail,
    (e) => e,
  );
  assert.match(message, /Failed to modify some records.*sends Apple a copy/);
  assert.deepEqual([mac.shortcuts.installed, mac.shortcuts.signings], [[], [LOCAL, LOCAL, LOCAL]]);
  await outputOf(["/bin/sh", "-c", message.split("\n").at(-1)], { env: { PATH: join(mac.home, "usr/bin") } });
  assert.equal((await install(mac)).id, mac.shortcuts.installed[0].id);
  assert.deepEqual(mac.shortcuts.signings.slice(3), ["anyone"]);
});

Deno.test("each obstacle to installing has its own error, and adds nothing", async () => {
  const metadata = "System/Applications/Notes.app/Contents/Resources/Metadata.appintents/extract.actionsdata";
  const cases = [
    [{ signedIn: false }, /signed in to iCloud/],
    [{ macOS: 15 }, /macOS 26 or later, and this is macOS 15/],
    [{}, /did not open/, (mac) => mac.shortcuts.fault({ on: "open", error: "No desktop" })],
    [{}, /cannot be read/, (mac) => Deno.removeSync(join(mac.home, metadata))],
    [{}, /none of the Markdown/, (mac) => Deno.writeTextFileSync(join(mac.home, metadata), '{"actions":{}}')],
    [{ setUp: true }, /installed 2 times/, (mac) => mac.shortcuts.addAgain()],
  ];
  for (const [options, message, prepare] of cases) {
    using mac = macWith({ setUp: false, ...options });
    prepare?.(mac);
    const before = mac.shortcuts.installed.length;
    await assert.rejects(install(mac), message);
    assert.equal(mac.shortcuts.installed.length, before);
  }
});

Deno.test("an interrupted wait can be taken up again without a second copy", async () => {
  using mac = macWith({ setUp: false, addsShortcut: false });
  const stop = new AbortController();
  await assert.rejects(
    install(mac, { stopping: stop.signal, onOpened: () => stop.abort() }),
    /aborted/,
  );
  mac.shortcuts.clickAdd();
  await install(mac, { onOpened: assert.fail });
  assert.equal(mac.shortcuts.installed.length, 1);
});

Deno.test("a version 1 record opens, and any other switches everything off with its reason", async () => {
  using mac = macWith({ macOS: 26 });
  const id = "0B7E6C0A-1111-2222-3333-444455556666";
  const record = {
    version: 1,
    workflow: 1,
    form: 26,
    shortcutId: id,
    macOS: 26,
    passed: ["append", "later"],
  };
  const read = (stored) => {
    Deno.writeTextFileSync(join(mac.dataDir, "setup.json"), stored.text ?? JSON.stringify(stored));
    return setupOf(mac);
  };
  assert.deepEqual(await read(record), {
    copy: { id, form: 26, workflow: 1 },
    passed: ["append"],
    refill: undefined,
    features: {},
  });
  const cases = [
    [{ text: '{"version": 1, "pas' }, /damaged/],
    [{ text: "null" }, /damaged/],
    [{ ...record, shortcutId: "--help" }, /damaged/],
    [{ ...record, version: 3 }, /newer release/],
    [{ ...record, workflow: 0 }, /another version of the shortcut/],
    [{ ...record, workflow: 3 }, /another version of the shortcut/],
  ];
  for (const [stored, reason] of cases) {
    const setup = await read(stored);
    assert.deepEqual([setup.copy, setup.passed], [undefined, []]);
    assert.match(setup.reason, reason);
  }
});

Deno.test("a new major version of macOS switches everything off", async () => {
  using mac = macWith({ macOS: 26 });
  mac.shortcuts.upgrade(27);
  const { passed, reason } = await setupOf(mac, new ShortcutsApp(mac.shortcuts.path, mac.shortcuts.launch));
  assert.deepEqual(passed, []);
  assert.match(reason, /tried on macOS 26, and this is 27/);
});

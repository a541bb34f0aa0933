import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { ShortcutsApp } from "../../../lib/notes/app/shortcut/shortcuts_app.ts";
import { until } from "../../support/until.ts";
import { macWith, note } from "./support.ts";

const APPEND = { operation: "append", note, markdown: "Milk" };
const hasMilk = (mac) => mac.note("Groceries").text.includes("Milk");

async function assertNotStarted(mac, message, request = APPEND, overrides = {}) {
  const { outcome, error } = await mac.run(request, overrides);
  assert.equal(outcome, "not_started");
  assert.match(error.message, message);
  assert.deepEqual(mac.shortcuts.runs, []);
}

Deno.test("a run that hangs is killed at the deadline, and its private input is gone", async () => {
  using mac = macWith({ processes: true });
  const deadline = new AbortController();
  mac.shortcuts.fault({ hang: true, late: "write" });
  const running = mac.run(APPEND, { expired: deadline.signal });
  await until(() => mac.shortcuts.runs.length > 0);
  const [input] = mac.shortcuts.runs[0].inputs;
  assert.deepEqual([input, dirname(input)].map((path) => Deno.statSync(path).mode & 0o077), [0, 0]);
  deadline.abort();
  const { outcome, error } = await running;
  assert.deepEqual([outcome, error.code], ["unknown", "outcome_unknown"]);
  assert.match(error.message, /did not answer in time/);
  assert.equal(existsSync(dirname(input)), false);
  assert.equal(hasMilk(mac), false);
  mac.shortcuts.landLateWrites();
  assert.equal(hasMilk(mac), true);
});

Deno.test("anything but the workflow's own word is unknown, and is not repeated", async () => {
  const cases = [
    [{ silent: true }, false],
    [{ silent: true, after: true }, true],
    [{ silent: true, late: "run" }, false],
    [{ error: "“Secret” cannot be changed." }, false],
    [{ error: "Running was cancelled", after: true }, true],
  ];
  for (const [fault, isWritten] of cases) {
    using mac = macWith();
    mac.shortcuts.fault(fault);
    const { outcome, error } = await mac.run({ ...APPEND, note: { ...note, phrase: "Eggs" } });
    assert.deepEqual([outcome, mac.shortcuts.runs.length, hasMilk(mac)], ["unknown", 1, isWritten]);
    assert.doesNotMatch(error.message, /Secret/);
  }
});

Deno.test("a run without consent is unknown, and may write once it is given", async () => {
  for (const [consent, writesLater] of [["early", true], ["silent", false], ["deny", false]]) {
    using mac = macWith();
    mac.shortcuts.withdrawConsent(consent);
    assert.deepEqual([await mac.outcome(APPEND), hasMilk(mac)], ["unknown", false]);
    mac.shortcuts.allow();
    assert.equal(hasMilk(mac), writesLater);
  }
});

Deno.test("a failure after the program may have started is unknown", async () => {
  using mac = macWith();
  const { launch, path } = mac.shortcuts;
  const broken = new ShortcutsApp(
    path,
    (program, args, options) =>
      args[0] === "run" ? Promise.reject(new Error("A pipe broke")) : launch(program, args, options),
  );
  mac.app.command = (...args) => broken.command(...args);
  assert.equal(await mac.outcome(APPEND), "unknown");
});

Deno.test("cancelling does not kill a run that has begun", async () => {
  using mac = macWith({ processes: true });
  const cancel = new AbortController();
  mac.shortcuts.fault({ meanwhile: () => cancel.abort() });
  const { outcome } = await mac.run(APPEND, { cancelled: cancel.signal, stopping: cancel.signal });
  assert.equal(outcome, "done");
});

Deno.test("a note that is not found yet is refused until it is", async () => {
  using mac = macWith({ notes: [], searchLag: true });
  mac.user.create("Groceries\nRye bread");
  assert.equal(await mac.outcome(APPEND), "refused");
  mac.shortcuts.catchUp();
  assert.equal(await mac.outcome(APPEND), "done");
});

Deno.test("a shortcut that is doubled, replaced or deleted has its own error, before any run", async () => {
  using mac = macWith({ processes: true });
  mac.shortcuts.addAgain();
  await assertNotStarted(mac, /installed 2 times.*Delete all but one/);
  mac.shortcuts.remove();
  await assertNotStarted(mac, /not the copy that setup tried/);
  mac.shortcuts.remove();
  await assertNotStarted(mac, /deleted or renamed.*Run `.* setup`/);
  Deno.removeSync(mac.shortcuts.path);
  await assertNotStarted(mac, /cannot be run/);
});

Deno.test("nothing is started for a bad tag, a blank text or a cancelled call", async () => {
  using mac = macWith();
  for (const tag of ["two words", "2025", "#a", "a\n", ""]) {
    await assertNotStarted(mac, /cannot be a tag/, { operation: "addTags", note, tags: ["good", tag] });
  }
  await assertNotStarted(mac, /not blank/, { ...APPEND, markdown: " \n" });
  await assertNotStarted(mac, /not blank/, { ...APPEND, note: { title: "" } });
  await assertNotStarted(mac, /cancelled/, APPEND, { stopping: AbortSignal.abort() });
});

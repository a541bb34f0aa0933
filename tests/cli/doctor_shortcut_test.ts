import assert from "node:assert/strict";
import { createMac } from "../simulated_mac/mac.ts";
import { runMain } from "../support/client.ts";

Deno.test("doctor --write tries those operations of the shortcut that are on, and tidies up if one fails", async () => {
  const cases = [
    [{ macOS: 27, setUp: true, searchLag: 500 }, 7, []],
    [{ macOS: 26, setUp: ["append", "pin", "create"] }, 3, ["pin"]],
  ];
  for (const [shortcuts, count, broken] of cases) {
    using mac = createMac({ lagging: 100, shortcuts });
    const before = mac.state();
    for (const operation of broken) mac.shortcuts.fault({ operation, silent: true });
    const { code, stdout } = await runMain([...mac.args, "--tools", "notes", "doctor", "--write"]);
    assert.deepEqual([...stdout.matchAll(/^FAIL +Shortcut: (.*)/gm)].map((line) => line[1]), broken, stdout);
    assert.equal(code, broken.length, stdout);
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

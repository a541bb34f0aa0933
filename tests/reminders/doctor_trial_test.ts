import assert from "node:assert/strict";
import { runHere } from "../cli/support.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { swiftDaemon } from "../simulated_mac/reminders/swift_daemon.ts";
import { isLong } from "../support/random.ts";
import { swiftTest } from "./support.ts";

const NOT_TRIED = {
  13: ["urgent", "section", "undo a deletion", "undo a section"],
  14: ["urgent", "undo a deletion"],
  15: ["urgent"],
  27: [],
};

async function doctor(options) {
  using mac = createMac({ library: { notes: [] } });
  const world = installReminders(mac.home, options);
  const before = world.state();
  const { ok, printed } = await runHere([
    ...mac.args,
    ...world.args,
    "--tools",
    "reminders",
    "doctor",
    "--write",
  ]);
  assert.deepEqual([world.state().lists, world.state().reminders], [before.lists, before.reminders], printed);
  const named = (pattern) => Array.from(printed.matchAll(pattern), ([, name]) => name);
  return {
    ok,
    printed,
    notTried: named(/^ok +Reminders: (.*?) +Not tried/gm),
    failed: named(/^FAIL +Reminders: (.*)/gm),
  };
}

// The tests of the command line try macOS 26 in every run.
for (const [generation, expected] of Object.entries(NOT_TRIED)) {
  Deno.test(
    `doctor --write passes on macOS ${generation}, and says what it left out`,
    { ignore: !isLong },
    async () => {
      const { ok, printed, notTried } = await doctor({ generation: Number(generation) });
      assert.ok(ok, printed);
      assert.deepEqual(notTried, expected);
    },
  );
}

Deno.test("doctor --write fails a write whose selector has gone", { ignore: !isLong }, async () => {
  const withoutSelectors = ["setDisplayName:", "setIsUrgentStateEnabledForCurrentUser:"];
  assert.deepEqual((await doctor({ withoutSelectors })).failed, ["urgent", "rename a section"]);
});

swiftTest("doctor --write passes every write without the database", async () => {
  const { printed, failed, notTried } = await doctor({ daemon: [await swiftDaemon()], database: "missing" });
  assert.deepEqual([failed, notTried], [[], []], printed);
});

import assert from "node:assert/strict";
import { startCall } from "../../lib/common/call.ts";
import { History } from "../../lib/history/history.ts";
import { Reminders } from "../../lib/reminders/reminders.ts";
import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { openDatabase } from "../simulated_mac/reminders/database.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { NOW } from "./support.ts";

const [DAEMON, ACCESS, STORE, AUTOMATION] = [
  "Reminders daemon",
  "Reminders access",
  "Reminders store",
  "Automation for Reminders",
];

async function check({ limitMs = 50_000, prepare, ...options }) {
  using mac = createMac({ library: { notes: [] } });
  const world = installReminders(mac.home, options);
  prepare?.(mac, world);
  const before = world.state().reminders;
  const { storesDir, daemonPath } = world;
  const reminders = new Reminders({
    storesDir,
    daemonPath,
    dataDir: mac.dataDir,
    history: new History(mac.dataDir, true),
    osascript: new Osascript(mac.launch),
  });
  using call = startCall({ now: NOW, limitMs });
  const checks = await reminders.check(call).finally(() => reminders.close());
  assert.deepEqual(checks.map(({ name }) => name), [DAEMON, ACCESS, STORE, AUTOMATION]);
  assert.deepEqual(world.state().reminders, before);
  for (const { title } of before) assert.ok(!JSON.stringify(checks).includes(title));
  return checks;
}

const sql = (statement) => (_, world) => {
  const db = openDatabase(world.livePath, 26);
  db.exec(statement);
  db.close();
};

for (const generation of [13, 26]) {
  Deno.test(`with everything granted, all four checks pass (macOS ${generation})`, async () => {
    const checks = await check({ generation });
    assert.ok(checks.every(({ ok, fix }) => ok && !fix));
    assert.deepEqual([checks[1].detail, checks[2].detail], [
      "5 lists, 20 reminders",
      "It holds 20 of 20 reminders.",
    ]);
  });
}

for (
  const [fault, options, failing, fix] of [
    ["a daemon that does not run", { daemon: ["false"] }, [DAEMON, ACCESS], /exit code 1/],
    ["refused access", { access: "denied" }, [ACCESS], /Privacy & Security > Reminders/],
    ["no database", { database: "missing" }, [STORE], /There is no Reminders database/],
    ["a file that is no database", { database: "garbage" }, [STORE], /not a SQLite database/],
    ["no Full Disk Access", { database: "forbidden" }, [STORE], /Add .*deno.* Full Disk Access/],
    ["a missing column", { prepare: sql("ALTER TABLE ZREMCDREMINDER DROP ZFLAGGED") }, [STORE], /ZFLAGGED/],
    [
      "another library's database",
      { prepare: sql("DELETE FROM ZREMCDREMINDER") },
      [STORE],
      /--reminders-dir/,
    ],
    [
      "refused Automation",
      { prepare: (mac) => mac.refuseAutomation("Reminders") },
      [AUTOMATION],
      /Automation/,
    ],
    [
      "two prompts that nobody answers",
      { access: "unanswered", limitMs: 8_000, prepare: (mac) => mac.leavePromptUnanswered("Reminders") },
      [ACCESS, AUTOMATION],
      /click Allow/,
    ],
  ]
) {
  const ignore = options.database === "forbidden" && Deno.uid() === 0;
  Deno.test(`${fault}: only that check fails, with its fix`, { ignore }, async () => {
    const failed = (await check(options)).filter(({ ok }) => !ok);
    assert.deepEqual(failed.map(({ name }) => name), failing);
    assert.match(failed[0].fix, fix);
  });
}

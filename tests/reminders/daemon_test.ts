import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Connection } from "../../lib/reminders/app/connection.ts";
import { connect, spawnServer } from "../support/client.ts";
import { skip } from "../support/clock.ts";
import { tempDir } from "../support/temp.ts";
import { until } from "../support/until.ts";
import { isRunning, test, testOnBoth, testOnSwift } from "./support.ts";

const NEVER = new AbortController().signal;
const count = (world, title) => world.state().reminders.filter((reminder) => reminder.title === title).length;

testOnBoth(
  "the daemon starts on first use, serves every call, and is gone when the server closes",
  {},
  async (s) => {
    await s.call("reminders_list_templates");
    assert.deepEqual(s.world.pids(), []);
    await Promise.all([s.call("reminders_list"), s.call("reminders_list_lists")]);
    s.world.edit(({ lists }) => lists[0].title = "Renamed elsewhere");
    assert.ok((await s.names("reminders_list_lists")).includes("Renamed elsewhere"));
    assert.deepEqual(s.world.pids().map(isRunning), [true]);
    await s.close();
    assert.deepEqual(s.world.pids().map(isRunning), [false]);
  },
);

testOnBoth("a stuck daemon ends by itself when its server is killed", {}, async ({ args, world }) => {
  await using server = await spawnServer(args);
  world.fault("fetch", "hang");
  const stuck = assert.rejects(server.call("reminders_list"));
  await until(() => world.hasStruck("fetch"));
  Deno.kill(server.pid, "SIGKILL");
  await stuck;
  // An orphan that nobody reaps keeps its process id, but not its executable.
  const [pid] = world.pids();
  await until(() => !isRunning(pid) || (Deno.build.os === "linux" && !existsSync(`/proc/${pid}/exe`)));
});

testOnBoth(
  "a prompt that is allowed lets the same call go on",
  { access: "will_grant" },
  async ({ call }) => {
    assert.equal((await call("reminders_list_lists")).total, 5);
  },
);

for (const access of ["denied", "will_deny"]) {
  testOnBoth(
    `a refusal is an error that says what to do, never an empty list (${access})`,
    { access },
    async (s) => {
      await s.fails("reminders_list_lists", {}, "permission_denied", /Privacy & Security > Reminders/);
      await s.fails("reminders_create", { name: "x" }, "permission_denied");
      s.world.edit((state) => state.access = "granted");
      assert.equal((await s.call("reminders_list_lists")).total, 5);
      s.world.edit((state) => state.access = "denied");
      await s.fails("reminders_list", {}, "permission_denied");
    },
  );
}

testOnBoth("a refusal without a prompt is tried once more, in the name of the app that started the server", {
  access: "only_undisclaimed",
}, async ({ call, fails, world }) => {
  await call("reminders_create", { name: "Once" });
  await call("reminders_list");
  assert.deepEqual([count(world, "Once"), world.pids().map(isRunning)], [1, [false, true]]);
  world.edit((state) => state.access = "never_prompts");
  await fails("reminders_list", {}, "permission_denied", /Terminal/);
  assert.deepEqual(world.pids().map(isRunning), [false, false, false]);
});

testOnBoth(
  "a prompt that is never answered ends in time, and leaves no process",
  { limitMs: 6_000 },
  async (s) => {
    await s.call("reminders_list_lists");
    s.world.edit((state) => state.access = "unanswered");
    await s.fails("reminders_list", {}, "permission_denied", /not answered/);
    assert.deepEqual(s.world.pids().map(isRunning), [false]);
    s.world.edit((state) => state.access = "granted");
    assert.equal((await s.call("reminders_list")).total, 16);
  },
);

testOnBoth("a daemon killed mid-request gives a clear error, and the next call works", {}, async (s) => {
  async function killedAt(step, failing) {
    s.world.fault(step, "hang");
    const failed = failing();
    await until(() => s.world.hasStruck(step));
    Deno.kill(s.world.pids().at(-1), "SIGKILL");
    await failed;
  }
  await killedAt("fetch", () => s.fails("reminders_list", {}, "unavailable", /ended \(SIGKILL\)/));
  await killedAt(
    "committed",
    () => s.fails("reminders_create", { name: "Once" }, "outcome_unknown", /Look in/),
  );
  assert.equal((await s.call("reminders_list")).total, 17);

  // Killed while idle, it is simply started again.
  Deno.kill(s.world.pids().at(-1), "SIGKILL");
  await until(async () => !(await s.raw("reminders_list")).isError);
  assert.equal(count(s.world, "Once"), 1);
});

testOnBoth("garbage on the daemon's stdout gives a clear error, and the next call works", {}, async (s) => {
  s.world.fault("fetch", "garbage");
  await s.fails("reminders_list", {}, "unavailable", /not a reply/);
  s.world.fault("committed", "garbage");
  await s.fails("reminders_complete", { identifier: "Water the plants" }, "outcome_unknown", /not a reply/);
  assert.equal((await s.call("reminders_get", { identifier: "Water the plants" })).dueDate, "2027-01-16");
  assert.deepEqual(s.world.pids().filter(isRunning), [s.world.pids()[2]]);
});

test(
  "a daemon that hangs is killed, and a write that waited behind it never starts",
  {},
  async (s) => {
    await s.call("reminders_list_lists");
    s.world.fault("commit", "hang");
    await Promise.all([
      s.fails("reminders_create", { name: "First" }, "outcome_unknown", /in time/),
      s.fails("reminders_create", { name: "Second" }, "unavailable", /not started/),
      until(() => s.world.hasStruck("commit")).then(() => skip(60_000)),
    ]);
    assert.equal((await s.call("reminders_list")).total, 16);
    assert.deepEqual(s.world.pids().map(isRunning), [false, true]);
  },
);

testOnBoth(
  "an error after the commit never claims that nothing was changed",
  {},
  async ({ call, fails, world }) => {
    for (
      const write of [
        ["reminders_complete", { identifier: "Water the plants" }],
        ["reminders_create_list", { name: "New" }],
        ["reminders_rename_list", { name: "New", new_name: "Newer" }],
        ["reminders_delete_list", { name: "Newer", confirm: true }],
      ]
    ) {
      world.fault("commit", "error");
      await fails(...write, "unavailable", /Nothing was changed/);
      world.fault("committed", "error");
      await fails(...write, "outcome_unknown");
    }
    assert.equal((await call("reminders_get", { identifier: "Water the plants" })).dueDate, "2027-01-16");
  },
);

testOnBoth("a failed fetch is an error, not an empty list", {}, async ({ fails, world }) => {
  world.fault("fetch", "error");
  await fails("reminders_list", {}, "unavailable");
});

test("a reply to another request is never taken for the answer", {
  daemon: [
    "sh",
    "-c",
    `read line; echo '{"id":7,"result":{"lists":[],"reminders":[],"failures":[]}}'; read line`,
  ],
}, ({ fails }) => fails("reminders_list_lists", {}, "unavailable", /answered another request/));

test(
  "a daemon that keeps failing is started with a growing pause",
  { daemon: ["false"] },
  async ({ fails }) => {
    const began = performance.now();
    for (let tries = 0; tries < 4; tries++) await fails("reminders_list", {}, "unavailable", /exit code 1/);
    assert.ok(performance.now() - began >= 100 + 200 + 390);
  },
);

Deno.test("without a daemon, the error says why", async () => {
  using dir = tempDir();
  await using wrongPath = await connect([
    "--reminders-daemon",
    join(dir.path, "none"),
    "--reminders-dir",
    dir.path,
  ]);
  await wrongPath.fails("reminders_list", {}, "unavailable", /none cannot be started/);
  if (Deno.build.os === "darwin") return;
  await using notAMac = await connect(["--data-dir", dir.path, "--reminders-dir", dir.path]);
  await notAMac.fails("reminders_list", {}, "unsupported", /only be used on a Mac/);
});

testOnBoth(
  "the daemon refuses what would make EventKit raise, and lives on",
  { library: {} },
  async ({ world }) => {
    const connection = new Connection(world.daemonPath);
    const ask = (request) => connection.ask({ zone: "UTC", accessWaitMs: 0, ...request }, NEVER);
    const good = { listId: world.state().lists[0].id, title: "x", due: "2027-01-01" };
    for (
      const rule of [{ interval: 0 }, { count: 0 }, { weekdays: [{ day: 2, week: 1 }] }, {
        weekdays: [{ day: 8, week: 0 }],
      }]
    ) {
      const bad = { ...good, rule: { frequency: "weekly", interval: 1, ...rule } };
      const { error } = await ask({ op: "create", changes: [good, bad] });
      assert.deepEqual([error.kind, error.index], ["invalid", 1]);
    }
    assert.equal((await ask({ op: "dance" })).error.kind, "invalid");
    assert.equal((await ask({ op: "fetch", listId: "gone" })).error.kind, "missing");
    assert.equal((await ask({ op: "update", changes: [{ id: "gone" }] })).result.failures[0].kind, "missing");
    // What the failed batches staged must not slip into this commit.
    await ask({ op: "create", changes: [good] });
    assert.equal(count(world, "x"), 1);
    await connection.close();
  },
);

for (const [value, isDisclaimed] of [["", true], ["0", false]]) {
  testOnSwift(
    `the daemon ${
      isDisclaimed ? "restarts in place, to ask in its own name" : "can be told not to disclaim"
    }`,
    {
      env: { APPLE_NOTES_REMINDERS_MCP_DISCLAIM: value },
    },
    async ({ call, world }) => {
      assert.equal((await call("reminders_list_lists")).total, 5);
      assert.equal(existsSync(join(world.folder, `disclaimed-${world.pids()[0]}`)), isDisclaimed);
    },
  );
}

testOnBoth("200 calls at once all get their own answer, and no write is lost", {
  isSlow: true,
  library: { reminders: [{ title: "Shared target", due: "2027-02-01T09:00[Europe/Berlin]" }] },
}, async ({ call, world }) => {
  await Promise.all(Array.from({ length: 200 }, async (_, index) => {
    const name = `Item ${index}`;
    if (index % 4 === 0) assert.equal((await call("reminders_create", { name })).name, name);
    if (index % 4 === 1) {
      await call("reminders_update", { identifier: "Shared target", early_reminders: [index] });
    }
    if (index % 4 === 2) assert.equal((await call("reminders_search", { query: "target" })).total, 1);
    if (index % 4 === 3) await call("reminders_save_template", { template_name: name, name });
  }));
  assert.equal(new Set(world.state().reminders.map(({ title }) => title)).size, 51);
  const { alarms, earlyReminders } = world.reminder("Shared target");
  assert.deepEqual([earlyReminders.length, alarms.length], [1, 49]);
  assert.equal((await call("reminders_list_templates")).total, 50);
  // While the database is behind, an update also starts a short-lived process for ReminderKit.
  assert.deepEqual(world.pids().filter(isRunning), world.pids().slice(0, 1));
});

import assert from "node:assert/strict";
import { startCall } from "../../lib/common/call.ts";
import { History } from "../../lib/history/history.ts";
import { Reminders } from "../../lib/reminders/reminders.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { canSimulateEventKit, swiftDaemon } from "../simulated_mac/reminders/swift_daemon.ts";
import { connect } from "../support/client.ts";
import { tempDir } from "../support/temp.ts";
import { isLong } from "../support/random.ts";

/** A Wednesday. */
export const NOW = Temporal.ZonedDateTime.from("2027-01-13T10:00[Europe/Berlin]");

export const EXCHANGE = {
  id: "exchange",
  title: "Exchange",
  withoutPlaces: true,
  withoutSubtasks: true,
  maxAlarms: 1,
};

export const ACCOUNTS = {
  sources: [EXCHANGE],
  lists: ["Home", "Other", { title: "Job", sourceId: "exchange" }, { title: "Shared", shared: true }, {
    title: "Fixed",
    readOnly: true,
    immutable: true,
  }],
};

/** A client on a simulated Mac with Reminders. The options are `installReminders`', and `limitMs` and `engine`. */
export async function start({ now = NOW, limitMs, engine, ...options } = {}) {
  const mac = createMac({ library: { notes: [] }, engine });
  const world = installReminders(mac.home, { now, ...options });
  const args = [...mac.args, ...world.args];
  const clock = { now };
  const host = { now: () => clock.now, ...(limitMs && { limitMs }) };
  const server = await connect(args, host);
  return {
    ...server,
    mac,
    world,
    args,
    clock,
    names: async (tool, given) => (await server.all(tool, given)).map(({ name }) => name),
    /** Runs `work`, and checks that it committed nothing. */
    async unchanged(work) {
      const { reminders, lists } = world.state();
      const result = await work();
      assert.deepEqual([world.state().reminders, world.state().lists], [reminders, lists]);
      return result;
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      mac[Symbol.dispose]();
    },
  };
}

/** One test on the TypeScript daemon. With `isSlow`, only in a long run. */
export function test(name, { isSlow, ...options }, body) {
  Deno.test(name, { ignore: Boolean(isSlow) && !isLong }, async () => {
    await using session = await start(options);
    await body(session);
  });
}

/** Any test that needs Swift. Where Swift has a run of its own, that run picks its tests by the mark. */
export function swiftTest(name, body) {
  Deno.test(`${name} [Swift]`, { ignore: !canSimulateEventKit }, body);
}

/** One test on the real daemon, compiled against the stand-in EventKit. */
export function testOnSwift(name, options, body) {
  swiftTest(name, async () => {
    await using session = await start({ ...options, daemon: [await swiftDaemon()] });
    await body(session);
  });
}

export function testOnBoth(name, options, body) {
  test(name, options, body);
  testOnSwift(name, options, body);
}

/** One write on a new server, which remembers nothing, for what a client cannot see or time. */
export async function writeDirectly({ daemonPath, storesDir }, operation, args, progress) {
  using dataDir = tempDir();
  using call = startCall({ now: NOW, limitMs: 120_000, progress });
  const history = new History(dataDir.path, true);
  const reminders = new Reminders({ dataDir: dataDir.path, history, daemonPath, storesDir });
  let written;
  const reply = await reminders.write(call, async (context) => written = await operation(context, args))
    .finally(() => reminders.close());
  return { written, reply };
}

export function isRunning(pid) {
  try {
    Deno.kill(pid, 0);
    return true;
  } catch {
    return false;
  }
}

/** The reply of a write, without what it says of the history. */
export function unrecorded({ change, irreversible: _irreversible, ...rest }) {
  assert.ok(change);
  return rest;
}

/** A reply without the fields that differ from run to run. */
export function stable({ id: _id, modificationDate: _date, change: _change, ...rest }) {
  return rest;
}

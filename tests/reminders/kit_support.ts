import assert from "node:assert/strict";
import { startCall } from "../../lib/common/call.ts";
import { Daemon } from "../../lib/reminders/app/daemon.ts";
import { ReminderKit } from "../../lib/reminders/app/reminder_kit.ts";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { swiftDaemon } from "../simulated_mac/reminders/swift_daemon.ts";
import { tempDir } from "../support/temp.ts";
import { ACCOUNTS, NOW, swiftTest } from "./support.ts";

export const LIBRARY = {
  sources: [...ACCOUNTS.sources, { id: "twin", title: "iCloud" }],
  lists: [...ACCOUNTS.lists, { title: "Twin", sourceId: "twin" }, { title: "Grouped", group: "Personal" }],
  reminders: [
    { title: "Trip", flagged: true, tags: ["Travel"], section: "Soon" },
    { title: "Pack", parent: "Trip", tags: ["bags"] },
    { title: "Book", parent: "Trip", completedDaysAgo: 1, link: "https://example.com/train" },
    "Plain",
    "Spare",
    { title: "Away", list: "Other" },
    { title: "Task", list: "Job" },
    { title: "Ours", list: "Shared" },
    { title: "Locked", list: "Fixed" },
  ],
};

/** One test of the ReminderKit client on each daemon. The options are `installReminders`'. */
export function kitTest(name, options, body) {
  Deno.test(name, () => run(options, body));
  swiftTest(name, async () => run({ daemon: [await swiftDaemon()], ...options }, body));
}

async function run(options, body) {
  using home = tempDir();
  using call = startCall({ now: NOW, limitMs: 120_000 });
  const world = installReminders(home.path, { library: LIBRARY, now: NOW, ...options });
  const newDaemon = () => new Daemon(() => Promise.resolve(world.daemonPath));
  const kit = new ReminderKit(newDaemon);
  const { reminders, lists } = world.state();
  await body({
    world,
    kit,
    call,
    /** By title, of the reminders and lists that were there at the start. */
    ids: Object.fromEntries([...reminders, ...lists].map(({ title, id }) => [title, id])),
    async eventKit(request) {
      const daemon = newDaemon();
      return await daemon.write(request, call).finally(() => daemon.close());
    },
    /** Checks that each edit fails with the code and the words beside it, and that nothing changes. */
    async refuses(op, ...cases) {
      const before = world.state();
      const results = await kit[op](cases.map(([edit]) => edit), call);
      for (const [index, [edit, code, words]] of cases.entries()) {
        assert.equal(results[index].error?.code, code, `${JSON.stringify(edit)}: ${results[index].error}`);
        assert.match(results[index].error.message, words);
      }
      assert.deepEqual(world.state(), before);
    },
  });
}

export const codes = (results) => results.map(({ error }) => error?.code ?? "ok");

// 10,000 reminders through the real server over stdio, beside one bare fetch from the same daemon.
import assert from "node:assert/strict";
import { installReminders } from "../simulated_mac/reminders/setup.ts";
import { spawnServer } from "../support/client.ts";
import { tempDir } from "../support/temp.ts";
import { median, timed } from "./measure.ts";

const COUNT = 10_000;
const ROUNDS = 15;
const UPDATE_ROUNDS = 5;
const BATCH = 500;

function library() {
  const lists = Array.from({ length: 20 }, (_, index) => `List ${index}`);
  const reminders = Array.from({ length: COUNT }, (_, index) => ({
    title: `Reminder ${index}`,
    list: lists[index % lists.length],
    notes: index % 3 === 0 ? `A line or two about number ${index}, as people write them.` : undefined,
    inDays: index % 2 === 0 ? index % 365 : undefined,
    at: index % 8 === 0 ? "09:00" : undefined,
    completedDaysAgo: index % 5 === 0 ? 3 : undefined,
    flagged: index % 7 === 0,
    tags: index % 11 === 0 ? [`tag${index % 30}`] : undefined,
  }));
  return { lists, reminders };
}

/** The least that a client of the daemon can do: send one line, read one line, parse it. */
function bareClient(path) {
  const child = new Deno.Command(path, { stdin: "piped", stdout: "piped" }).spawn();
  const stdin = child.stdin.getWriter();
  const stdout = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  const common = { id: 1, zone: Temporal.Now.timeZoneId(), accessWaitMs: 0 };
  return {
    async ask(request, expected) {
      await stdin.write(new TextEncoder().encode(JSON.stringify({ ...common, ...request }) + "\n"));
      const parts = [];
      while (!parts.at(-1)?.endsWith("\n")) {
        parts.push((await stdout.read()).value ?? assert.fail("The daemon ended."));
      }
      assert.equal(JSON.parse(parts.join("")).result.reminders.length, expected);
    },
    [Symbol.asyncDispose]: () => stdin.close().then(() => child.status),
  };
}

/** In a library of its own, since the simulated daemon writes all of one for each commit. */
async function benchUpdateWhere() {
  using dir = tempDir();
  const reminders = Array.from(
    { length: BATCH },
    (_, index) => ({ title: `Late ${index}`, inDays: -1, at: "09:00" }),
  );
  const world = installReminders(dir.path, { library: { reminders }, lagging: true, logsRequests: true });
  await using server = await spawnServer([...world.args, "--data-dir", dir.path]);
  await using bare = bareClient(world.daemonPath);
  const changes = world.state().reminders.map(({ id }) => ({ id, due: Date.now() }));
  await Promise.all([bare.ask({ op: "fetch" }, BATCH), server.call("reminders_list")]);
  const times = { bare: [], ours: [] };
  let requests;
  for (let round = 0; round < UPDATE_ROUNDS; round++) {
    await timed(times.bare, () => bare.ask({ op: "update", changes }, BATCH));
    const before = world.requests().length;
    const args = { set: { shift_days: 1 }, confirm: true };
    assert.equal((await timed(times.ours, () => server.call("reminders_update_where", args))).done, BATCH);
    requests = world.requests().length - before;
  }
  return {
    measure: "shifting 500 by filter, against one bare update of 500",
    ms: median(times.ours),
    baselineMs: median(times.bare),
    note: `${requests} requests`,
  };
}

export async function benchReminders() {
  using dir = tempDir();
  const world = installReminders(dir.path, { library: library() });
  const flagged = new Set(world.state().reminders.filter(({ flagged }) => flagged).map(({ id }) => id));
  await using server = await spawnServer([...world.args, "--data-dir", dir.path]);
  await using bare = bareClient(world.daemonPath);

  const fetch = () => bare.ask({ op: "fetch" }, COUNT);

  async function filter() {
    const { total, results, warnings } = await server.call("reminders_query_where", { flagged: true });
    assert.deepEqual([total, results.length, warnings], [flagged.size, 50, undefined]);
    assert.ok(results.every(({ id }) => flagged.has(id)));
  }

  function flagAnother() {
    world.edit(({ reminders }) => {
      const reminder = reminders.find(({ flagged }) => !flagged);
      reminder.flagged = true;
      flagged.add(reminder.id);
    });
  }

  // In turns, so that a busy machine slows all alike.
  const times = { bare: [], same: [], changed: [], batch: [] };
  await Promise.all([fetch(), filter()]);
  for (let round = 0; round < ROUNDS; round++) {
    flagAnother();
    await timed(times.bare, fetch);
    await timed(times.changed, filter);
    await timed(times.same, filter);
  }
  const baselineMs = median(times.bare);
  const row = (measure, ms) => ({ measure, ms, baselineMs });

  const items = Array.from(
    { length: BATCH },
    (_, index) => ({ name: `New ${index}`, due_date: "tomorrow 9am" }),
  );
  await timed(times.batch, () => server.call("reminders_create_batch", { list: "List 0", items }));
  const { commits, reminders } = world.state();
  assert.deepEqual([commits, reminders.length], [1, COUNT + BATCH]);

  return [
    row("a filter with flagged", median(times.same)),
    row("the same, just after a flag changed", median(times.changed)),
    { measure: "a batch of 500", ms: times.batch[0], note: `${commits} commit` },
    await benchUpdateWhere(),
  ];
}

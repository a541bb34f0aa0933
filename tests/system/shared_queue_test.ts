// Servers that share a store.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Osascript } from "../../lib/system/osascript.ts";
import { sharedFolder } from "../../lib/system/shared_queue.ts";
import { createMac, hasJsc } from "../simulated_mac/mac.ts";
import { connect, runMain, spawnServer } from "../support/client.ts";
import { openNotes, UNPACED } from "../support/notes.ts";
import { outputOf } from "../support/programs.ts";
import { until } from "../support/until.ts";
import { isLong } from "../support/random.ts";

const library = { notes: ["Log\nfirst"] };
const appending = (body) => ["notes_update", { identifier: "Log", mode: "append", body }];
const storeOf = (mac) => mac.args[mac.args.indexOf("--notes-dir") + 1];
const linesOf = (mac) => mac.note("Log").text.trim().split("\n").slice(1);

/** Has all servers append at once. Returns the lines that were answered with success, and those of them that are gone. */
async function race(mac, servers, rounds) {
  const written = [];
  for (let round = 0; round < rounds; round++) {
    await Promise.all(servers.map(async (server, index) => {
      const line = `round ${round} of server ${index}`;
      const { isError, reply } = await server.raw(...appending(line));
      if (isError) assert.equal(reply.error.code, "conflict");
      else written.push(line);
    }));
    mac.flush();
  }
  return { written: written.length, lost: written.filter((line) => !linesOf(mac).includes(line)).length };
}

Deno.test("servers take turns whatever their data folders, and however the store's path is spelt", async () => {
  await using notes = await openNotes(library, { interleave: 1 });
  const link = join(notes.mac.home, "link");
  Deno.symlinkSync(storeOf(notes.mac), link);
  const args = [...notes.mac.args, "--data-dir", join(notes.mac.home, "other"), "--notes-dir", `${link}/`];
  await using other = await connect(args, { osascript: new Osascript(notes.mac.launch, UNPACED) });
  assert.deepEqual(await race(notes.mac, [notes, other], 10), { written: 20, lost: 0 });
});

for (const engine of hasJsc ? ["v8", "jsc"] : ["v8"]) {
  Deno.test(`${engine}: two servers that append at the same moment both succeed, and lose nothing`, async () => {
    await using notes = await openNotes(library, { interleave: 1, engine });
    await using other = await notes.newServer();
    assert.deepEqual(await race(notes.mac, [notes, other], 10), { written: 20, lost: 0 });
  });
}

Deno.test("while the store lags, the later of two appends is a conflict", async () => {
  await using notes = await openNotes(library, { interleave: 1, lagging: true });
  await using other = await notes.newServer();
  assert.deepEqual(await race(notes.mac, [notes, other], 5), { written: 5, lost: 0 });
});

Deno.test(
  "two server processes that append at the same moment lose nothing",
  { ignore: !isLong },
  async () => {
    using mac = createMac({ library, interleave: 2 });
    await using one = await spawnServer(mac.args);
    await using two = await spawnServer(mac.args);
    mac.slow(5);
    assert.deepEqual(await race(mac, [one, two], 6), { written: 12, lost: 0 });
  },
);

Deno.test("a killed server frees the lock, and its script does not write on", async () => {
  using mac = createMac({ library, interleave: 1 });
  await using killed = await spawnServer(mac.args);
  await using next = await spawnServer(mac.args);
  const held = mac.hold("set body");
  const unanswered = assert.rejects(killed.raw(...appending("never answered")));
  const letGo = await held;
  const waiting = next.call(...appending("second"));
  Deno.kill(killed.pid, "SIGKILL");
  await Promise.all([unanswered, waiting]);
  letGo();
  await until(async () => !(await outputOf(["ps", "-A", "-o", "args="])).includes(mac.socket));
  assert.deepEqual(linesOf(mac), ["first", "second"]);
});

Deno.test("a write that runs out of time or is cancelled behind another process never starts, and reads do not wait", async () => {
  using mac = createMac({ library, interleave: 1 });
  await using holder = await spawnServer(mac.args);
  await using hurried = await connect(mac.args, { limitMs: 2000 });
  await using patient = await connect(mac.args);
  const held = mac.hold("set body");
  const holding = holder.call(...appending("second"));
  const letGo = await held;
  const runs = mac.runs.length;

  const cancel = new AbortController();
  const cancelled = assert.rejects(patient.raw(...appending("cancelled"), { signal: cancel.signal }));
  await hurried.fails(...appending("late"), "unavailable", /waited its turn/);
  cancel.abort();
  await cancelled;
  assert.equal((await patient.call("notes_list")).total, 1);
  assert.equal(mac.runs.length, runs);

  letGo();
  await holding;
  await patient.call(...appending("third"));
  assert.deepEqual(linesOf(mac), ["first", "second", "third"]);
});

Deno.test("a server with many writes to make lets one that waits go next", async () => {
  await using notes = await openNotes(library, { interleave: 1 });
  await using other = await notes.newServer();
  const held = notes.mac.hold("set body");
  const many = Array.from({ length: 5 }, (_, n) => notes.call(...appending(`busy ${n}`)));
  const letGo = await held;
  const single = other.call(...appending("single"));
  const locks = await sharedFolder(storeOf(notes.mac));
  await until(() => {
    using next = Deno.openSync(join(locks, "notes/next"));
    return !next.tryLockSync(true);
  });
  letGo();
  await Promise.all([...many, single]);
  assert.deepEqual(linesOf(notes.mac).slice(1, 4), ["busy 0", "single", "busy 1"]);
});

Deno.test("with a data folder that cannot be made, writes work and still take turns", async () => {
  await using notes = await openNotes(library, { interleave: 1 });
  await using other = await notes.newServer();
  Deno.writeTextFileSync(notes.mac.dataDir, "a file");
  assert.deepEqual(await race(notes.mac, [notes, other], 10), { written: 20, lost: 0 });
});

Deno.test("starting and reading the store make no data folder", async () => {
  using mac = createMac({ library });
  await using server = await connect(mac.args);
  await server.call("notes_get", { identifier: "Log" });
  await server.call("notes_search", { query: "first" });
  assert.ok(!existsSync(mac.dataDir));
});

Deno.test(
  "a `call` process waits for the scripts that other servers have just run",
  { ignore: !isLong },
  async () => {
    using mac = createMac({ library });
    await using earlier = await connect(mac.args, {
      osascript: new Osascript(mac.launch, undefined, mac.args[mac.args.indexOf("--osascript") + 1]),
    });
    const startedAt = Date.now();
    while (mac.runs.length < 30) await earlier.call("notes_create", { name: "Earlier" });
    const { code } = await runMain([...mac.args, "call", "notes_create", '{"name":"Later"}']);
    assert.equal(code, 0);
    assert.ok(mac.note("Later").created - startedAt >= 10_000);
  },
);

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { Snapshots } from "../../lib/system/snapshot.ts";
import { ROOT } from "../support/client.ts";
import { runs } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";

function createBank(dir) {
  const path = join(dir.path, "bank.sqlite");
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance, round, padding);
    WITH RECURSIVE n(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM n WHERE id < 199)
    INSERT INTO accounts SELECT id, 0, 0, zeroblob(3000) FROM n;
    PRAGMA wal_checkpoint(TRUNCATE)`);
  const read = (copy) => ({
    ...copy.first("SELECT count(*) rows, sum(balance) sum, max(round) round FROM accounts"),
  });
  const snapshots = new Snapshots({ path, label: "bank", adviceIfMissing: "", read });
  return { path, db, snapshots, [Symbol.dispose]: () => [snapshots, db].forEach((each) => each.close()) };
}

Deno.test("beside a process that writes and checkpoints constantly, no snapshot is wrong", async () => {
  using dir = tempDir();
  using bank = createBank(dir);
  const args = ["run", "-A", "--no-config", `${ROOT}tests/system/busy_writer.ts`, bank.path];
  await using writer = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
  for await (const _ of writer.stdout) break;
  const rounds = [];
  while (rounds.length < runs(1_000)) {
    using lease = await bank.snapshots.open().catch((error) => void assert.match(error.message, /too fast/));
    if (!lease || lease.value.round === rounds.at(-1)) continue;
    const { rows, sum, round } = lease.value;
    assert.deepEqual([rows, sum, lease.stale], [200, 0, false]);
    assert.ok(round > (rounds.at(-1) ?? 0), "a snapshot went back in time");
    rounds.push(round);
  }
});

Deno.test("a snapshot is reused until the store changes, and every commit is seen at once", async () => {
  using dir = tempDir();
  using bank = createBank(dir);
  await sleep(50);
  using first = await bank.snapshots.open();
  using second = await bank.snapshots.open();
  assert.equal(second.value, first.value);
  for (let round = 1; round <= 60; round++) {
    bank.db.exec(`UPDATE accounts SET round = ${round} WHERE id = 0`);
    // The log is then written over in place, and keeps its size.
    if (round === 30) bank.db.exec("PRAGMA wal_checkpoint(RESTART)");
    using lease = await bank.snapshots.open();
    assert.equal(lease.value.round, round);
  }
});

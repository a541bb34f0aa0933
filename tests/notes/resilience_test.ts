import assert from "node:assert/strict";
import { join } from "node:path";
import { createMac } from "../simulated_mac/mac.ts";
import { buildStore } from "../simulated_mac/notes/store.ts";
import { RUN_MAIN, spawnServer } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { isLong, runs } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";
import { until } from "../support/until.ts";
import { withoutRoot } from "../support/unprivileged.ts";

const entries = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name);

Deno.test("many calls at once are all answered rightly, and no write is lost", async () => {
  await using notes = await openNotes({ notes: ["Log", "Fixed\nneedle"] });
  const calls = Array.from({ length: runs(200, 50) }, async (_, i) => {
    if (i % 5 === 0) return await notes.append("Log", `line ${i}`);
    assert.deepEqual(i % 2 ? await notes.found("needle") : [(await notes.get("Fixed")).name], ["Fixed"]);
  });
  await Promise.all(calls);
  assert.equal(new Set((await notes.body("Log")).split("\n")).size, calls.length / 5 + 1);
});

Deno.test("a store too busy to copy gives the last good snapshot with a warning, or an error; no write rests on it", async () => {
  await using notes = await openNotes({ notes: ["A"] });
  await using latecomer = await notes.newServer();
  await notes.append("A", "one");
  await notes.get("A");
  // The log starts over during every copy of this store.
  const copyFile = Deno.copyFile;
  Deno.copyFile = (from, to) => {
    if (from === join(notes.mac.notesDir, "NoteStore.sqlite")) {
      notes.mac.checkpoint();
      notes.mac.user.pin("A", !notes.mac.note("A").pinned);
    }
    return copyFile(from, to);
  };
  try {
    notes.mac.user.create("B");
    const { results, warnings } = await notes.call("notes_list");
    assert.deepEqual(results.map(({ name }) => name), ["A"]);
    assert.match(warnings[0], /too fast to copy/);
    await latecomer.fails("notes_list", {}, "unavailable", /too fast/);
    await notes.fails(
      "notes_update",
      { identifier: "A", mode: "append", body: "two" },
      "unavailable",
      /Nothing was changed/,
    );
    await notes.fails("notes_delete_where", { search: "A", confirm: true }, "unavailable");
    assert.equal(notes.mac.changes().length, 1);
  } finally {
    Deno.copyFile = copyFile;
  }
  assert.deepEqual(await notes.names("notes_list"), ["B", "A"]);
});

Deno.test("the live files are not opened by SQLite or changed, and no copy stays on disk", async () => {
  using dir = tempDir();
  using temp = tempDir();
  buildStore(dir.path, { notes: ["A\nprivate"] });
  const before = Deno.readFileSync(join(dir.path, "NoteStore.sqlite"));
  await using server = await spawnServer(["--notes-dir", dir.path], { env: { TMPDIR: temp.path } });
  assert.equal((await server.call("notes_search", { query: "private" })).total, 1);
  assert.deepEqual([entries(dir.path), entries(temp.path)], [["NoteStore.sqlite"], []]);
  assert.deepEqual(Deno.readFileSync(join(dir.path, "NoteStore.sqlite")), before);
});

Deno.test("a copy left by a killed server is private, and is removed by the next server but not before", async () => {
  using dir = tempDir();
  using temp = tempDir();
  buildStore(dir.path, { notes: ["A"] });
  const start = (args, options) => spawnServer(args, { env: { TMPDIR: temp.path }, ...options });
  const stall =
    "const copy = Deno.copyFile; Deno.copyFile = (...paths) => copy(...paths).then(() => new Promise(() => {}));";
  const command = [
    Deno.execPath(),
    ...RUN_MAIN.toSpliced(1, 0, `--preload=data:text/javascript;base64,${btoa(stall)}`),
  ];
  await using victim = await start(["--notes-dir", dir.path], { command });
  const call = victim.raw("notes_list").catch(() => "killed");
  await until(() => entries(temp.path).some((name) => entries(join(temp.path, name)).length > 0));
  const [left] = entries(temp.path);
  assert.equal(Deno.statSync(join(temp.path, left)).mode & 0o077, 0);
  await (await start([])).close();
  assert.deepEqual(entries(temp.path), [left]);
  Deno.kill(victim.pid, "SIGKILL");
  assert.equal(await call, "killed");
  await (await start([])).close();
  assert.deepEqual(entries(temp.path), []);
});

Deno.test("a read-only or full temporary folder gives a clear error, and leaves nothing", async () => {
  using mac = createMac();
  using temp = tempDir();
  const env = { TMPDIR: temp.path };
  await using readOnly = await withoutRoot(mac.args, { env });
  Deno.chmodSync(temp.path, 0o500);
  await readOnly.fails("notes_list", {}, "unavailable", /could not be copied.*TMPDIR/);
  Deno.chmodSync(temp.path, 0o700);
  assert.equal((await readOnly.call("notes_list")).total, 11);

  const command = ["sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", Deno.execPath(), ...RUN_MAIN];
  await using full = await spawnServer(mac.args, { env, command });
  await full.fails("notes_list", {}, "unavailable", /Free some disk space/);
  assert.deepEqual(entries(temp.path), []);
});

Deno.test("during a long first search the server answers pings, sends progress and can be cancelled", {
  ignore: !isLong,
}, async () => {
  using dir = tempDir();
  const long = "Längé wörter ".repeat(8_000);
  buildStore(dir.path, { notes: Array.from({ length: 600 }, (_, i) => `Note ${i}\n${long}`) });
  await using server = await spawnServer(["--notes-dir", dir.path]);
  const cancel = new AbortController();
  const started = Promise.withResolvers();
  const search = server.raw("notes_search", { query: "worter" }, {
    signal: cancel.signal,
    onprogress: started.resolve,
  });
  const { progress, total } = await started.promise;
  assert.ok(progress < total && total === 600);
  assert.equal(
    await Promise.race([server.client.ping().then(() => "ping"), search.then(() => "search")]),
    "ping",
  );
  cancel.abort();
  await assert.rejects(search);
  assert.equal((await server.call("notes_search", { query: "worter" })).total, 600);
});

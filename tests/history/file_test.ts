import assert from "node:assert/strict";
import { join } from "node:path";
import { spawnServer } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { until } from "../support/until.ts";

const DAY = { hours: 24 };

async function open() {
  const clock = { now: Temporal.Now.zonedDateTimeISO() };
  const notes = await openNotes({ folders: ["Work"], notes: ["Plan\nsecret"] }, {
    host: { now: () => clock.now },
  });
  const create = (name) => notes.call("notes_create", { name });
  const ids = async () => (await notes.all("history")).map(({ change }) => change);
  return { ...notes, clock, create, ids, path: join(notes.mac.dataDir, "history.jsonl") };
}

Deno.test("the history is its owner's alone, and a torn or unknown line costs only itself", async () => {
  await using notes = await open();
  const first = await notes.create("A");
  assert.equal(Deno.statSync(notes.path).mode & 0o077, 0);
  const line = Deno.readTextFileSync(notes.path);
  const newer = JSON.stringify({ ...JSON.parse(line), version: 2, change: "newer" });
  Deno.writeTextFileSync(notes.path, `\0\0junk\n[]\n${newer}\r\n${line.slice(0, 60)}`, { append: true });
  assert.deepEqual(await notes.ids(), [first.change]);
  const second = await notes.create("B");
  assert.deepEqual(await notes.ids(), [second.change, first.change]);
  assert.equal((await notes.call("undo", { change: ` ${first.change.toUpperCase()}` })).done, 1);
  await notes.refuses("undo", { change: "newer" }, "not_found", /history lists them/);
});

Deno.test("a change expires after 30 days, and the next write drops it from the file", async () => {
  await using notes = await open();
  const old = await notes.create("A");
  notes.clock.now = notes.clock.now.add({ hours: 29 * DAY.hours });
  const recent = await notes.create("B");
  const newer = JSON.stringify({ version: 2, time: notes.clock.now.epochMilliseconds });
  Deno.writeTextFileSync(notes.path, `${newer}\n`, { append: true });
  notes.clock.now = notes.clock.now.add({ hours: 2 * DAY.hours });
  assert.deepEqual(await notes.ids(), [recent.change]);
  await notes.refuses("undo", { change: old.change }, "not_found", /expired/);
  const last = await notes.create("C");
  const text = Deno.readTextFileSync(notes.path);
  assert.deepEqual([text.includes(old.change), text.includes(newer)], [false, true]);
  assert.deepEqual(await notes.ids(), [last.change, recent.change]);
  assert.equal(Deno.statSync(notes.path).mode & 0o077, 0);
});

Deno.test("a history that cannot be written stops no write", async () => {
  await using notes = await open();
  Deno.mkdirSync(notes.path, { recursive: true });
  const { change, irreversible, warnings } = await notes.create("A");
  assert.deepEqual([change, irreversible, notes.mac.note("A").trashed], [undefined, true, false]);
  assert.match(warnings[0], /could not be recorded/);
  await notes.fails("history", {}, "unavailable", /history\.jsonl cannot be read/);
});

Deno.test("two servers record side by side, and only one of them undoes a change", async () => {
  await using notes = await open();
  await using other = await notes.newServer();
  const made = await Promise.all(
    [0, 1, 2, 3, 4, 5].map((n) => [notes, other][n % 2].call("notes_create", { name: `N${n}` })),
  );
  assert.deepEqual((await notes.ids()).sort(), made.map(({ change }) => change).sort());
  const answers = await Promise.all(
    [notes, other].map((server) => server.raw("undo", { change: made[0].change })),
  );
  assert.deepEqual(answers.map(({ reply }) => reply.done ?? reply.error.code).sort(), [1, "conflict"]);
});

Deno.test("a write whose server is killed is listed once, with an unknown outcome", async () => {
  await using notes = await open();
  await using other = await notes.newServer();
  await using doomed = await spawnServer(notes.mac.args);
  notes.mac.fault({ on: "make note", hang: true, after: true });
  const cutShort = assert.rejects(doomed.call("notes_create", { name: "Perhaps" }));
  await until(() => notes.mac.notes().length === 2);
  assert.deepEqual(await notes.ids(), []);
  Deno.kill(doomed.pid, "SIGKILL");
  await cutShort;
  await until(async () => (await Promise.all([notes.ids(), other.all("history")]))[0].length > 0);
  const [entry, ...others] = await other.all("history");
  assert.deepEqual([entry.tool, entry.outcomeUnknown, others], ["notes_create", true, []]);
  assert.equal(Deno.readTextFileSync(notes.path).trim().split("\n").length, 1);
  await notes.refuses("undo", { change: entry.change }, "unsupported", /not known/);
});

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fold, foldInSteps } from "../../lib/common/fold.ts";
import { Digests } from "../../lib/notes/library/digests.ts";
import { Library } from "../../lib/notes/library/library.ts";
import { storeSnapshots } from "../../lib/notes/store/store.ts";
import { IdleWork } from "../../lib/system/idle_work.ts";
import { buildStore } from "../simulated_mac/notes/store.ts";
import { runToEnd } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";

Deno.test("ordinary notes are read ahead of time, and large ones when they are needed", async () => {
  using dir = tempDir();
  const table = (rows) => ({ table: Array.from({ length: rows }, (_, row) => [`cell ${row}`, "end"]) });
  buildStore(dir.path, {
    notes: [
      "Short\nend",
      ["Small table", table(2)],
      `Long\n${"word ".repeat(100_000)}end`,
      ["Large table", table(3_000)],
      ["Long scan", { image: "a.png", ocr: `${"word ".repeat(100_000)}end` }],
    ],
  });
  const snapshots = storeSnapshots(dir.path);
  using lease = await snapshots.open();
  snapshots.close();
  const [store, digests] = [lease.value, new Digests()];
  const library = new Library(store, store.catalog, digests);
  Array.from(digests.prepare(store, library.live));

  const [readLater, wordsOf] = [[], store.wordsOf.bind(store)];
  store.wordsOf = (note) => (readLater.push(note.name), wordsOf(note));
  for (const note of library.live) {
    const { body, attached, damaged } = library.digestOf(note);
    assert.ok(!damaged && `${body}${attached}`.includes("end"), note.name);
  }
  assert.deepEqual(readLater.sort(), ["Large table", "Long", "Long scan"]);
});

Deno.test("idle work waits for every hold, and stops when it is closed", async () => {
  const idle = new IdleWork();
  const ran = Promise.withResolvers();
  let steps = 0;
  const holds = [idle.hold(), idle.hold()];
  idle.replace({ next: () => (steps++, ran.resolve(), { done: false }) });
  holds[0][Symbol.dispose]();
  await sleep(60);
  assert.equal(steps, 0);

  holds[1][Symbol.dispose]();
  const keepAlive = setInterval(() => {}, 1_000);
  await ran.promise;
  clearInterval(keepAlive);
  idle.close();
  idle.hold()[Symbol.dispose]();
  const stepsAtClose = steps;
  await sleep(60);
  assert.equal(steps, stepsAtClose);
});

Deno.test("endless idle work does not keep a process alive", async () => {
  const script = `import { IdleWork } from "${import.meta.resolve("../../lib/system/idle_work.ts")}";
    new IdleWork().replace({ next: () => ({ done: false }) });
    setTimeout(() => {}, 100);`;
  const { code } = await runToEnd([Deno.execPath(), "eval", script], { signal: AbortSignal.timeout(30_000) });
  assert.equal(code, 0);
});

Deno.test("a long text is folded in steps to what it is folded to at once", () => {
  for (const unit of ["Straße e\u0301 ΟΔΟΣ `𝐀𝐁 ", "か\u3099한\u1100\u1161\n", "PLAIN `text` "]) {
    const [text, steps] = [unit.repeat(5_003), foldInSteps(unit.repeat(5_003))];
    let [step, count] = [steps.next(), 0];
    for (; !step.done; step = steps.next()) count++;
    assert.ok(count > 1);
    assert.equal(step.value, fold(unit).repeat(5_003));
    assert.equal(step.value, fold(text));
  }
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { bundle } from "../../.tasks/bundle.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { bodyBlob } from "../simulated_mac/notes/blobs.ts";
import { ROOT, spawnServer } from "../support/client.ts";
import { outputOf } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";
import { median, memoryOf, timed } from "./measure.ts";
import { plainSearch } from "./plain_search.ts";

const REPEATS = 3;
const EDITS_PER_RUN = 3;
const IDLE_MS = 2_000;
// An edit and the search for it are never within one tick of the file system's clock in real use.
const PAUSE_AFTER_EDIT_MS = 30;
const MEASURES = {
  first: "First search",
  prepared: "First search, 2 s after another Notes call",
  repeated: "Repeated search",
  firstQuestion: "A question with a typo, before the word index is built",
  question: "That question, once the server has been idle",
  afterEdit: "Search after one note was edited",
  list: "First notes_list",
  get: "notes_get, during the work in the background",
};

/** Measures the bundled server over stdio, on a copy of the store in `dir`. A wrong answer stops it. */
export async function benchNotes(dir, truth, { runs, edits }) {
  using copy = tempDir();
  Deno.copyFileSync(join(dir, "NoteStore.sqlite"), join(copy.path, "NoteStore.sqlite"));
  const oneTool = join(copy.path, "one_tool_server.js");
  await outputOf([Deno.execPath(), "bundle", "--minify", "-o", oneTool, "tests/bench/one_tool_server.ts"], {
    cwd: ROOT,
  });
  using bench = new NotesBench(copy.path, truth, { server: await bundle(), oneTool });
  // Each round takes its own baselines, so that a busy moment slows both sides.
  for (let run = 0; run < runs; run++) {
    await bench.baselines();
    await bench.browseThenSearch();
    await bench.searchAtOnce();
  }
  const soak = await bench.soak(edits);

  const { times, peaks } = bench;
  const row = (measure, ms, baseline) => ({ measure, ms: median(ms), baselineMs: median(baseline) });
  return [
    ...Object.entries(MEASURES).filter(([name]) => times[name].length > 0)
      .map(([name, measure]) => row(measure, times[name], times.plain)),
    row("Start to initialize", times.start, times.bareStart),
    { measure: "Slowest of those notes_get", ms: median(times.slowestGet) },
    { measure: "Peak memory", note: `${Math.round(median(peaks))} MiB` },
    { measure: `Memory over ${edits} edits`, note: soak },
  ];
}

class NotesBench {
  times = Object.fromEntries(
    [...Object.keys(MEASURES), "plain", "start", "bareStart", "slowestGet"].map((name) => [name, []]),
  );
  peaks = [];
  #edits = 0;
  #store;
  #db;
  #queries;
  #toEdit;

  constructor(private dir, private truth, private scripts) {
    this.#store = join(dir, "NoteStore.sqlite");
    this.#db = new DatabaseSync(this.#store);
    this.#queries = Object.keys(truth.searches);
  }

  [Symbol.dispose]() {
    this.#db.close();
  }

  async baselines() {
    const search = () => plainSearch(this.#store, this.#queries[0]);
    if (this.times.plain.length === 0) search();
    await timed(this.times.plain, search);
    await using _ = await timed(this.times.bareStart, () => this.#start(this.scripts.oneTool));
  }

  async browseThenSearch() {
    await using server = await timed(this.times.start, () => this.#start());
    const { results } = await timed(this.times.list, () => server.call("notes_list"));
    const idle = sleep(IDLE_MS);
    const gets = [];
    for (const { id, name } of results.slice(0, 20)) {
      const { body, locked } = await timed(gets, () => server.call("notes_get", { identifier: id }));
      assert.ok(locked || body.includes(name), `${id} does not hold its title`);
      await sleep(20);
    }
    this.times.get.push(...gets);
    this.times.slowestGet.push(Math.max(...gets));
    await idle;
    await this.#search(server, this.#queries[0], this.times.prepared);
    await sleep(IDLE_MS);
    await this.#ask(server, this.times.question);
    this.#toEdit ??= await this.#noteWithoutPlantedWords(server);
  }

  async searchAtOnce() {
    await using server = await timed(this.times.start, () => this.#start());
    await this.#search(server, this.#queries[0], this.times.first);
    for (let i = 0; i < REPEATS; i++) {
      for (const query of this.#queries) await this.#search(server, query, this.times.repeated);
    }
    await this.#ask(server, this.times.firstQuestion);
    for (let i = 0; i < EDITS_PER_RUN; i++) await this.#editAndSearch(server, this.times.afterEdit);
    this.peaks.push(memoryOf(server.pid).peak);
  }

  async soak(edits) {
    await using server = await this.#start();
    const samples = [];
    for (let i = 0; i < edits; i++) {
      await this.#editAndSearch(server, []);
      samples.push(memoryOf(server.pid).now);
    }
    const quarter = Math.ceil(edits / 4);
    const quarters = [0, 1, 2, 3].map((i) =>
      Math.round(median(samples.slice(i * quarter, (i + 1) * quarter)))
    );
    return `${quarters.join(", ")} MiB by quarter; peak ${Math.round(memoryOf(server.pid).peak)}`;
  }

  #start(script = this.scripts.server) {
    const command = [Deno.execPath(), "run", "--no-config", ...DENO_FLAGS, script];
    return spawnServer(["--notes-dir", this.dir, "--data-dir", join(this.dir, "data")], { command });
  }

  async #search(server, query, times) {
    const { total, results } = await timed(times, () => server.call("notes_search", { query }));
    assert.equal(total, this.truth.searches[query].total, `the total for ${query}`);
    const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    for (const { snippet } of results) {
      assert.ok(plain(snippet).includes(plain(query)), `${query} is not in ${snippet}`);
    }
  }

  async #ask(server, times) {
    const { question: query } = this.truth;
    if (!query) return;
    const { total, similar } = await timed(times, () => server.call("notes_search", { query }));
    assert.deepEqual([total, similar.length], [0, 10]);
  }

  /** Editing it leaves the planted totals as they are. */
  async #noteWithoutPlantedWords(server) {
    const planted = new Set();
    for (const query of this.#queries) {
      for (const { id } of await server.all("notes_search", { query, limit: 500 })) planted.add(id);
    }
    const { results } = await server.call("notes_list", { sort: "modified_asc" });
    return results.find(({ id, locked }) => !planted.has(id) && !locked).id;
  }

  /** As Notes saves an edit: the body and both counters, in the write-ahead log. */
  async #editAndSearch(server, times) {
    const [word, key] = [`edited${++this.#edits}q`, Number(/\d+$/.exec(this.#toEdit)[0])];
    this.#db.exec("BEGIN");
    this.#db.prepare("UPDATE ZICNOTEDATA SET ZDATA = ?, Z_OPT = Z_OPT + 1 WHERE ZNOTE = ?").run(
      bodyBlob(["Edited", word]),
      key,
    );
    this.#db.prepare("UPDATE ZICCLOUDSYNCINGOBJECT SET Z_OPT = Z_OPT + 1 WHERE Z_PK = ?").run(key);
    this.#db.exec("COMMIT");
    await sleep(PAUSE_AFTER_EDIT_MS);
    await this.#search(server, this.#queries[0], times);
    const { results } = await server.call("notes_search", { query: word });
    assert.deepEqual(results.map(({ id }) => id), [this.#toEdit]);
  }
}

// deno run -A tests/bench/files.ts [--files N] [--runs N] [PDF]
// With a PDF, each note gets a copy of it in place of a made-up one of nine pages.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { bundle } from "../../.tasks/bundle.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { buildStore } from "../simulated_mac/notes/store.ts";
import { ROOT, spawnServer } from "../support/client.ts";
import { pdfOf, searchFiles } from "../support/pdfs.ts";
import { outputOf } from "../support/programs.ts";
import { seededRandom } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";
import { median, memoryOf, timed } from "./measure.ts";

const PING_EVERY_MS = 50;

/** Times a new server until all its PDFs are searchable, against a new process that only gets their text. */
export async function benchFiles({ files = 200, runs = 3, pdf = undefined } = {}) {
  using dir = tempDir();
  const contents = Array.from({ length: files }, (_, index) => pdf ?? ninePages(index + 1));
  buildStore(dir.path, {
    notes: contents.map((content, index) => [`Note ${index}`, { file: "a.pdf", content }]),
  });
  const paths = readdirSync(dir.path, { recursive: true }).filter((name) => name.endsWith("a.pdf"))
    .map((name) => join(dir.path, name));
  assert.equal(paths.length, files);
  const loop = join(dir.path, "loop.js");
  await outputOf([Deno.execPath(), "bundle", "--minify", "-o", loop, "tests/bench/pdf_loop.ts"], {
    cwd: ROOT,
  });
  const run = [Deno.execPath(), "run", "--no-config"];
  const command = [...run, ...DENO_FLAGS, await bundle()];
  const [times, cpu, bare, bareCpu, pings, peaks] = [[], [], [], [], [], []];
  for (let round = 0; round < runs; round++) {
    bareCpu.push(Number(await timed(bare, () => outputOf([...run, "-A", loop, ...paths]))));
    const started = performance.now();
    await using server = await spawnServer(["--notes-dir", dir.path, "--data-dir", join(dir.path, "data")], {
      command,
    });
    await server.call("notes_list");
    const reading = searchFiles(server, "the").finally(() => times.push(performance.now() - started));
    while (times.length === round) {
      await timed(pings, () => server.client.ping()).then(() => sleep(PING_EVERY_MS));
    }
    const { total, results } = await reading;
    assert.ok(total === files && results.every(({ foundIn }) => foundIn.page > 0));
    if (Deno.build.os === "linux") cpu.push(await cpuOf(server.pid));
    peaks.push(memoryOf(server.pid).peak);
  }
  return [
    { measure: `${files} PDFs are searchable`, ms: median(times), baselineMs: median(bare) },
    { measure: "CPU time for that, in all processes", ms: median(cpu), baselineMs: median(bareCpu) },
    { measure: "A ping meanwhile", ms: median(pings), note: `at most ${Math.round(Math.max(...pings))} ms` },
    { measure: "The server's peak memory with them", note: `${Math.round(median(peaks))} MiB` },
  ];
}

function ninePages(seed) {
  const { below } = seededRandom(seed);
  const line = () => `the ${Array.from({ length: 12 }, () => below(20_000).toString(26)).join(" ")}`;
  return pdfOf(Array.from({ length: 9 }, () => Array.from({ length: 50 }, line).join("\n")));
}

/** Of a process and its children, living or ended, in ms. */
async function cpuOf(pid) {
  const children = (await outputOf(["sh", "-c", `pgrep -P ${pid} || true`])).split("\n").filter(Boolean);
  const stats = await outputOf(["cat", ...[pid, ...children].map((each) => `/proc/${each}/stat`)]);
  const ticks = stats.trim().split("\n").flatMap((line) => line.split(") ").at(-1).split(" ").slice(11, 15));
  return 10 * ticks.reduce((sum, each) => sum + Number(each), 0);
}

if (import.meta.main) {
  const { values, positionals: [path] } = parseArgs({
    options: { files: { type: "string", default: "200" }, runs: { type: "string", default: "3" } },
    allowPositionals: true,
  });
  const rows = await benchFiles({
    files: Number(values.files),
    runs: Number(values.runs),
    pdf: path && Deno.readFileSync(path),
  });
  for (const { measure, ms, baselineMs, note } of rows) {
    const against = baselineMs &&
      `${(ms / baselineMs).toFixed(2)} × the bare loop's ${Math.round(baselineMs)} ms`;
    console.log(`${measure}: ${[ms && `${Math.round(ms)} ms`, against, note].filter(Boolean).join(", ")}`);
  }
}

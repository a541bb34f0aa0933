import assert from "node:assert/strict";
import { join } from "node:path";
import { bundle } from "../../.tasks/bundle.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { runToEnd } from "../support/programs.ts";
import { tempDir } from "../support/temp.ts";
import { median, timed } from "./measure.ts";
import { plainSearch } from "./plain_search.ts";

/** Times the bundle's whole `export` of the store in `dir`, from the start of the process to its end. */
export async function benchExport(dir, { searches }, { runs }) {
  const plain = () => plainSearch(join(dir, "NoteStore.sqlite"), Object.keys(searches)[0]);
  plain();
  const preload = `--preload=${import.meta.resolve("./report_peak.ts")}`;
  const command = [Deno.execPath(), "run", preload, ...DENO_FLAGS, await bundle()];
  const [times, baselines, peaks] = [[], [], []];
  let notes;
  using out = tempDir();
  for (let run = 0; run < runs; run++) {
    await timed(baselines, plain);
    const target = join(out.path, String(run));
    const { code, stdout, stderr } = await timed(
      times,
      () => runToEnd([...command, "--notes-dir", dir, "export", target]),
    );
    assert.equal(code, 0, stderr);
    notes = Number(/^Exported (\d+)/.exec(stdout)[1]);
    assert.equal(markdownFilesIn(target), notes);
    peaks.push(Number(stderr));
  }
  return [
    { measure: "Export", ms: median(times), baselineMs: median(baselines), note: `${notes} notes` },
    { measure: "Peak memory of an export", note: `${Math.round(median(peaks))} MiB` },
  ];
}

function markdownFilesIn(dir) {
  return Array.from(Deno.readDirSync(dir)).reduce(
    (count, { name, isDirectory }) =>
      count + (isDirectory ? markdownFilesIn(join(dir, name)) : name.endsWith(".md")),
    0,
  );
}

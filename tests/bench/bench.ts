// deno task bench [--notes N] [--runs N] [--edits N] [--reminders] [--files] [--asking] [STORE_DIR ...]
// A STORE_DIR is measured in place of a made-up store. It holds a NoteStore.sqlite, which is only copied, and a
// truth.json with the right total for each search: {"searches": {"zurich": {"total": 104}}}.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { tempDir } from "../support/temp.ts";
import { benchAsking } from "./ask.ts";
import { benchExport } from "./export.ts";
import { benchFiles } from "./files.ts";
import { benchHistory } from "./history.ts";
import { benchNotes } from "./notes.ts";
import { benchReminders } from "./reminders.ts";
import { buildBenchStore } from "./store.ts";

const { values, positionals } = parseArgs({
  options: {
    notes: { type: "string", default: "10000" },
    runs: { type: "string", default: "7" },
    edits: { type: "string", default: "100" },
    reminders: { type: "boolean" },
    files: { type: "boolean" },
    asking: { type: "boolean" },
  },
  allowPositionals: true,
});
const [count, runs, edits] = [values.notes, values.runs, values.edits].map(Number);

function print(title, rows) {
  const figure = (value, unit) => value ? `${Number(value.toPrecision(3))} ${unit}` : "";
  console.log(`\n${title}\n\n| Measure | Median | Baseline | Ratio | |\n|---|---|---|---|---|`);
  for (const { measure, ms, baselineMs, note = "" } of rows) {
    const cells = [measure, figure(ms, "ms"), figure(baselineMs, "ms"), figure(ms / baselineMs, "×"), note];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

async function benchStore(dir, truth) {
  return [
    ...await benchNotes(dir, truth, { runs, edits }),
    ...await benchExport(dir, truth, { runs }),
    ...await benchHistory(dir, { runs }),
  ];
}

for (const dir of positionals) {
  const truth = JSON.parse(Deno.readTextFileSync(join(dir, "truth.json")));
  print(dir, await benchStore(dir, truth));
}
if (values.reminders) {
  print("10,000 reminders, against one bare fetch from the simulated daemon", await benchReminders());
} else if (values.asking) {
  print("Asking Notes.app, with published costs", await benchAsking(count));
} else if (values.files) {
  print("200 PDFs, against one process that only reads them", await benchFiles({ runs }));
} else if (positionals.length === 0) {
  using dir = tempDir();
  const truth = buildBenchStore(dir.path, count);
  const mebibytes = Math.round(Deno.statSync(join(dir.path, "NoteStore.sqlite")).size / 2 ** 20);
  print(`${count} notes, ${mebibytes} MiB`, await benchStore(dir.path, truth));
}

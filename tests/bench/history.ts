import assert from "node:assert/strict";
import { join } from "node:path";
import { bundle } from "../../.tasks/bundle.ts";
import { DENO_FLAGS } from "../../lib/cli/runtime.ts";
import { spawnServer } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { tempDir } from "../support/temp.ts";
import { median, timed } from "./measure.ts";

const CHANGES = 10_000;
const REPEATS = 10;

/** Times `history` with a full file against `notes_list`, each on a new server, on the store in `dir`. */
export async function benchHistory(dir, { runs }) {
  using data = tempDir();
  const command = [Deno.execPath(), "run", "--no-config", ...DENO_FLAGS, await bundle()];
  const start = () => spawnServer(["--notes-dir", dir, "--data-dir", data.path], { command });
  await using lister = await start();
  const ids = (await lister.call("notes_list", { limit: 100 })).results.map(({ id }) => id);
  await lister.close();
  Deno.writeTextFileSync(join(data.path, "history.jsonl"), await historyOf(ids));

  const times = { history: { first: [], later: [] }, notes_list: { first: [], later: [] } };
  for (let run = 0; run < runs; run++) {
    for (const [tool, { first, later }] of Object.entries(times)) {
      await using server = await start();
      for (let call = 0; call <= REPEATS; call++) {
        const { total, results } = await timed(call ? later : first, () => server.call(tool));
        if (tool === "history") assert.ok(total === CHANGES && results[0].items[0].name);
      }
    }
  }
  return Object.entries({ first: "First", later: "Repeated" }).map(([when, word]) => ({
    measure: `${word} history of ${CHANGES} changes`,
    ms: median(times.history[when]),
    baselineMs: median(times.notes_list[when]),
    note: "against notes_list",
  }));
}

/** The entries of real writes, repeated over the last weeks for these notes. */
async function historyOf(ids) {
  await using notes = await openNotes({ folders: ["Work"] });
  await notes.call("notes_create", { name: "Plan", body: "first" });
  for (const edit of [{ mode: "append", body: "more" }, { body: "new" }, { folder: "Work" }]) {
    await notes.update("Plan", edit);
  }
  const lines = Deno.readTextFileSync(join(notes.mac.dataDir, "history.jsonl")).trim().split("\n");
  return Array.from({ length: CHANGES }, (_, n) => {
    const entry = JSON.parse(lines[n % lines.length]);
    entry.items[0].id = ids[n % ids.length];
    const time = entry.time - (CHANGES - n) * 200_000;
    return `${JSON.stringify({ ...entry, time, change: `${time.toString(36)}-000000` })}\n`;
  }).join("");
}

// deno run -A tests/bench/ask.ts [NOTES]
// What asking Notes.app takes, on the simulated Mac. The counts are exact. The times only add up the costs that
// others have published for a script, an event and a column, and are no measurement.
import { setTimeout as sleep } from "node:timers/promises";
import { forbidStore, manyNotes, sentBy } from "../notes/asking/support.ts";
import { skip } from "../support/clock.ts";
import { openNotes } from "../support/notes.ts";

const MAIL_NOTES = 200;

/** Beside the store, scripts go on after a reply that could not wait for them. */
async function settled(reply) {
  await reply;
  for (let seconds = 0; seconds < 20; seconds++) await skip(1_000).then(() => sleep(20));
  return reply;
}

/** Rows for the benchmark's table. */
export async function benchAsking(count) {
  const rows = [];
  async function measure(notes, title, query) {
    const runsBefore = notes.mac.runs.length;
    const { result, scripts, events } = await sentBy(
      notes.mac,
      () => settled(notes.call("notes_search", { query })),
    );
    if (result.total !== 1) throw new Error(`${title}: ${result.total} notes were found, and not 1`);
    const ms = notes.mac.runs.slice(runsBefore).reduce((sum, { waitedMs }) => sum + waitedMs, 0);
    rows.push({ measure: title, ms, note: `${scripts} scripts, ${events.length} Apple events` });
  }
  for (const folders of [20, 200]) {
    const mail = Array.from(
      { length: MAIL_NOTES },
      (_, index) => ({ account: "mail", lines: `Letter ${index}` }),
    );
    const library = { accounts: ["icloud", "mail"], notes: [...manyNotes(count, folders), ...mail] };
    await using notes = await openNotes(library, { measuredCosts: true, lagging: true });
    if (folders === 20) {
      await settled(notes.call("notes_list"));
      await measure(notes, `Search with the store, and ${MAIL_NOTES} mail notes`, "word7x");
    }
    using _ = forbidStore(notes.mac);
    await measure(notes, `First search without the store, ${folders} folders`, "word7x");
    await measure(notes, "The next", "word8x");
    notes.mac.user.edit("Note 9", ["Note 9", "kumquat"]);
    await measure(notes, "After an edit", "kumquat");
  }
  return rows;
}

if (import.meta.main) console.table(await benchAsking(Number(Deno.args[0] ?? 10_000)));

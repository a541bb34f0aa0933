import assert from "node:assert/strict";
import { seeds } from "../support/random.ts";
import { Model } from "./model.ts";
import { openNotesApp } from "./notes/app.ts";
import { NOTES_WRITES } from "./notes/writes.ts";
import { openRemindersApp } from "./reminders/app.ts";
import { REMINDERS_WRITES } from "./reminders/writes.ts";

const LONG_RUN = 25;
const QUICK_RUN = 2;
const APPS = { Notes: [openNotesApp, NOTES_WRITES], Reminders: [openRemindersApp, REMINDERS_WRITES] };

for (const [app, [open, writes]] of Object.entries(APPS)) {
  Deno.test(`in ${app}, a write does only what was asked, an undo is exact, and each reply is true`, async (t) => {
    const unproven = new Set([
      ...Object.keys(writes),
      "an undo",
      "an irreversible write",
      "a fault",
      "a kill",
    ]);
    const all = seeds(LONG_RUN, QUICK_RUN);
    const steps = all.length === QUICK_RUN ? 15 : 40;
    for (const seed of all) {
      await t.step(`seed ${seed}`, async () => {
        await using model = new Model(seed, open);
        await model.play(writes, steps).finally(() => model.proven.forEach((name) => unproven.delete(name)));
      });
    }
    // A server that refused everything would be safe too.
    if (all.length >= LONG_RUN) assert.deepEqual([...unproven], [], "These never came to pass");
    else assert.ok(!unproven.has("an undo"), "Nothing was undone");
  });
}

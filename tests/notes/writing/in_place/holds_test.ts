import assert from "node:assert/strict";
import { join } from "node:path";
import { bare } from "../../../../lib/notes/document/plain_text.ts";
import { shortHash } from "../../../../lib/common/hash.ts";
import { connect } from "../../../support/client.ts";
import { LIBRARY, openSetUp } from "./library.ts";

const APPEND = { identifier: "Plain", mode: "append", body: "buttermilk" };
const EDITS = [APPEND, { identifier: "Plain", name: "Other" }, { identifier: "Plain", pinned: true }];
const FAULTS = [{ silent: true }, { error: "Running was cancelled" }, { timeOut: true }, { ignore: true }];

for (const fault of FAULTS) {
  Deno.test(`after ${JSON.stringify(fault)} no server edits the note for ten minutes`, async () => {
    let now = Temporal.Now.zonedDateTimeISO();
    await using notes = await openSetUp(LIBRARY, {
      host: { now: () => now },
    });
    notes.mac.shortcuts.fault(fault);
    await notes.refuses("notes_update", APPEND, "outcome_unknown");
    assert.equal(notes.mac.shortcuts.runs.length, 1);
    await using other = await notes.newServer();
    now = now.add({ minutes: 9 });
    for (const edit of EDITS) {
      await other.fails("notes_update", edit, "conflict", /unknown outcome.*1 minute\b/);
    }
    await notes.append("Trip", "Other notes are free");
    now = now.add({ minutes: 1 });
    await other.call("notes_update", APPEND);
  });
}

const LATE = {
  "an append": APPEND,
  "an append of words that the note ends in": { ...APPEND, body: "words" },
  "a tag": { identifier: "Plain", add_tags: ["late"] },
  "a pin": { identifier: "Plain", pinned: true },
};

for (const [name, args] of Object.entries(LATE)) {
  Deno.test(`the hold ends when ${name} lands late, and not at another edit`, async () => {
    await using notes = await openSetUp();
    notes.mac.shortcuts.fault({ silent: true, late: "write" });
    await notes.refuses("notes_update", args, "outcome_unknown");
    if (args.body !== "words") notes.mac.user.append("Plain", ["Typed by the user"]);
    await notes.refuses("notes_update", args, "conflict", /unknown outcome/);
    notes.mac.shortcuts.landLateWrites();
    await notes.append("Plain", "Free again");
    assert.equal(notes.mac.shortcuts.writes().length, 2);
  });
}

Deno.test("a write that landed without an answer is unknown, is not repeated, and holds nothing up", async () => {
  await using notes = await openSetUp();
  notes.mac.shortcuts.fault({ silent: true, after: true });
  await notes.fails("notes_update", APPEND, "outcome_unknown");
  await notes.append("Plain", "tea");
  assert.match(notes.mac.note("Plain").text, /words\nbuttermilk\ntea$/);
});

Deno.test("a call that is cancelled during the run still reads back, and leaves no hold", async () => {
  await using notes = await openSetUp();
  const cancel = new AbortController();
  notes.mac.shortcuts.fault({ meanwhile: () => cancel.abort() });
  await assert.rejects(notes.raw("notes_update", APPEND, { signal: cancel.signal }));
  await notes.append("Plain", "tea");
  assert.match(notes.mac.note("Plain").text, /words\nbuttermilk\ntea$/);
});

Deno.test("a hold binds a server with another data folder", async () => {
  await using notes = await openSetUp();
  notes.mac.shortcuts.fault({ silent: true });
  await notes.refuses("notes_update", APPEND, "outcome_unknown");
  await using other = await connect([...notes.mac.args, "--data-dir", join(notes.mac.home, "other")]);
  await other.fails("notes_update", APPEND, "conflict", /unknown outcome/);
});

Deno.test("a hold that an earlier release left in the data folder lasts until its write shows", async () => {
  await using notes = await openSetUp();
  const effect = { kind: "text", ending: { length: 8, hash: shortHash(bare("late line")) } };
  const holds = [{ id: notes.mac.note("Plain").id, since: Date.now(), effect }];
  Deno.writeTextFileSync(join(notes.mac.dataDir, "holds.json"), JSON.stringify({ version: 1, holds }));
  await notes.refuses("notes_update", APPEND, "conflict", /unknown outcome/);
  notes.mac.user.append("Plain", ["late line"]);
  await notes.call("notes_update", APPEND);
});

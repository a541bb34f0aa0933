import assert from "node:assert/strict";
import { createMac } from "../../simulated_mac/mac.ts";
import { READINGS } from "../../simulated_mac/shortcuts/options.ts";
import { connect } from "../../support/client.ts";

const CLEAR = [
  "2026-03-14",
  "14/03/2027",
  "[WIP]",
  "Q3/Q4—plan (v2.1)",
  "Jo's to-do",
  "Trip [Rome]\nBook it",
  "Trip [Oslo]\nBook it",
  // Each of these titles has all the words of the other, and their lines differ only in a time.
  "2025-01-02\nStand-up 9:15",
  "2025-02-01\nStand-up 10:30",
];
const UNCLEAR = ["???", "Ideas"];

for (const search of READINGS.search) {
  Deno.test(`titles with dates and signs are singled out by a search for ${search}, and a preview names those that may not be`, async () => {
    const notes = [...CLEAR, ...UNCLEAR, "Ideas 2026"];
    using mac = createMac({ library: { notes }, shortcuts: { setUp: true, readings: { search } } });
    await using server = await connect(mac.args);
    const args = { folder: "Notes", set_pinned: true };
    const { warnings } = await server.call("notes_update_where", args);
    assert.deepEqual([...warnings[0].matchAll(/"(.*?)"/g)].map(([, name]) => name).sort(), UNCLEAR);
    await server.call("notes_update_where", { ...args, confirm: true });
    const left = mac.notes().filter(({ pinned }) => !pinned).map(({ name }) => name);
    assert.deepEqual(left.filter((name) => !UNCLEAR.includes(name)), []);
  });
}

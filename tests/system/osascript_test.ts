import assert from "node:assert/strict";
import { Osascript } from "../../lib/system/osascript.ts";
import { createMac } from "../simulated_mac/mac.ts";
import { connect } from "../support/client.ts";

const pace = { runs: 3, perMs: 200 };

/** Has two servers write and read at once, each with the `Osascript` that `osascriptOf` gives. */
async function assertPaced(mac, osascriptOf) {
  const starts = [];
  let running = 0;
  const launch = async (source, kill) => {
    assert.equal(running++, 0);
    starts.push(performance.now());
    return await mac.launch(source, kill).finally(() => running--);
  };
  const args = [...mac.args, "--tools", "notes"];
  await using one = await connect(args, { osascript: osascriptOf(launch) });
  await using two = await connect(args, { osascript: osascriptOf(launch) });
  await Promise.all(
    [one, two, one, two].flatMap((
      server,
    ) => [server.call("notes_create", { name: "N" }), server.call("doctor")]),
  );
  assert.equal(mac.notes().length, 4);
  starts.slice(pace.runs).forEach((start, i) => assert.ok(start - starts[i] >= pace.perMs - 2));
}

Deno.test("scripts run one at a time, and no faster than their pace", async () => {
  using mac = createMac({ library: {} });
  let osascript;
  await assertPaced(mac, (launch) => osascript ??= new Osascript(launch, pace));
});

const RECORDS = {
  "no record": undefined,
  "a damaged record": '{"version":1,"ende',
  "a record from before the clock was set back": '{"version":1,"endedAt":[9e12,9.1e12,9.2e12]}',
};

for (const [name, record] of Object.entries(RECORDS)) {
  Deno.test(`servers with one data folder share the pace, starting from ${name}`, async () => {
    using mac = createMac({ library: {} });
    const folder = `${mac.dataDir}/locks/notes-scripts`;
    if (record) {
      Deno.mkdirSync(folder, { recursive: true });
      Deno.writeTextFileSync(`${folder}/runs.json`, record);
    }
    await assertPaced(mac, (launch) => new Osascript(launch, pace, mac.home));
  });
}

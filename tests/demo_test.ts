import assert from "node:assert/strict";
import { spawnServer } from "./support/client.ts";
import { outputOf } from "./support/programs.ts";
import { tempDir } from "./support/temp.ts";
import { demoCommand } from "../.tasks/demo/command.ts";

const namesIn = (dir) => [...Deno.readDirSync(dir.path)].map(({ name }) => name);
const serve = (args, dir) => spawnServer(args, { command: demoCommand("serve"), env: { TMPDIR: dir.path } });

Deno.test("the tour reads, searches, writes and is refused, and leaves nothing behind", async () => {
  using dir = tempDir();
  const printed = await outputOf(demoCommand("tour"), { env: { TMPDIR: dir.path } });
  for (
    const expected of [
      /iCloud\/Work\/Meetings \(2\)/,
      /Planning workshop.*LISBON/,
      /- \[x\] Book the train/,
      /\| Train +\| €64 +\|/,
      /- Who pays for the \*\*boiler\*\*\?\n +- Can we paint the hall\?/,
      /## To do\n +- \[ \] Pack a raincoat\n +- \[x\] Book the train\n +- \[x\] Renew the passport/,
      /would_lose_content: .*attachment/s,
      /2 notes are in the trash.*holds: nothing.*2 notes are back.*holds: [^\n]+, /s,
      /Buy coffee, in .*T09:00/,
    ]
  ) assert.match(printed, expected);
  assert.deepEqual(namesIn(dir), []);
});

Deno.test("demo:serve passes its options on, and removes its library when the client leaves", async () => {
  using dir = tempDir();
  {
    await using server = await serve(["--read-only"], dir);
    const { tools } = await server.client.listTools();
    assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
    assert.equal((await server.call("notes_get", { identifier: "Groceries" })).pinned, true);
    assert.notDeepEqual(namesIn(dir), []);
  }
  assert.deepEqual(namesIn(dir), []);
});

Deno.test("demo:serve removes its library on a signal", async () => {
  using dir = tempDir();
  await using server = await serve([], dir);
  const closed = new Promise((resolve) => server.client.onclose = resolve);
  Deno.kill(server.pid, "SIGTERM");
  await closed;
  assert.deepEqual(namesIn(dir), []);
});

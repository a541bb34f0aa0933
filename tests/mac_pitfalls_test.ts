// Mistakes that would show only on a Mac or in a release run, as far as the sources can tell.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./support/client.ts";
import { outputOf } from "./support/programs.ts";
import { tempDir } from "./support/temp.ts";

const read = (path) => Deno.readTextFileSync(ROOT + path);

Deno.test("no script for osascript reaches a property through Object.assign or Reflect", () => {
  const scripts = globSync("lib/**/*.js", { cwd: ROOT, exclude: ["lib/view/**"] });
  assert.ok(scripts.length > 0);
  for (const script of scripts) assert.doesNotMatch(read(script), /Object\.assign|Reflect\./, script);
});

Deno.test("the release uses no artifact action that still runs on Node 20", () => {
  const workflow = read(".github/workflows/release.yml");
  for (const [action, oldest] of [["upload", 7], ["download", 8]]) {
    assert.ok(Number(workflow.match(`${action}-artifact@v(\\d+)`)[1]) >= oldest, action);
  }
});

Deno.test("the simulated Mac's socket has a path that macOS allows, however long the temporary folder's is", async () => {
  using dir = tempDir();
  const TMPDIR = join(dir.path, "T".repeat(100));
  Deno.mkdirSync(TMPDIR);
  const script = `import { createMac } from "${import.meta.resolve("./simulated_mac/mac.ts")}";
    using mac = createMac({ library: { notes: [] } });
    console.log(mac.socket);`;
  const path = await outputOf([Deno.execPath(), "eval", script], { cwd: ROOT, env: { TMPDIR } });
  assert.match(path, /^\/.{1,102}\n$/);
});

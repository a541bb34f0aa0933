// Mistakes that would show only on a Mac or in a release run, as far as the sources can tell.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { ROOT } from "./support/client.ts";

const read = (path) => Deno.readTextFileSync(ROOT + path);

Deno.test("no script reaches a property through Object.assign or Reflect", () => {
  const scripts = globSync("lib/**/*.js", { cwd: ROOT });
  assert.ok(scripts.length > 0);
  for (const script of scripts) assert.doesNotMatch(read(script), /Object\.assign|Reflect\./, script);
});

Deno.test("the release uses no artifact action that still runs on Node 20", () => {
  const workflow = read(".github/workflows/release.yml");
  for (const [action, oldest] of [["upload", 7], ["download", 8]]) {
    assert.ok(Number(workflow.match(`${action}-artifact@v(\\d+)`)[1]) >= oldest, action);
  }
});

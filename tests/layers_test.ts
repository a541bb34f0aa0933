import assert from "node:assert/strict";
import { importCycles, wrongImports } from "../.tasks/layers.ts";

const isRefused = (path, specifier) =>
  [
    `import { a } from "${specifier}";`,
    `import type { A } from "${specifier}";`,
    `await import("${specifier}")`,
  ]
    .map((source) => wrongImports(path, source).length > 0);

Deno.test("an import that runs upwards or sideways fails the check, however it is written", () => {
  const wrong = [
    ["common/names.ts", "../system/sqlite.ts"],
    ["notes/write/move.ts", "../../reminders/model.ts"],
    ["notes/write/move.ts", "../format/note.ts"],
    ["notes/store/store.ts", "../library/library.ts"],
    ["notes/read/get.ts", "../store/store.ts"],
    ["notes/notes.ts", "../mcp/tool.ts"],
    ["notes/loose.ts", "./model.ts"],
    ["tools/doctor.ts", "@modelcontextprotocol/sdk/types.js"],
    ["cli/run.ts", "../../tests/support/client.ts"],
  ];
  for (const pair of wrong) assert.deepEqual(isRefused(...pair), [true, true, true], pair.join(" "));
  assert.deepEqual(isRefused("notes/read/get.ts", "../library/lookup.ts"), [false, false, false]);
});

Deno.test("an import cycle fails the check, through types too, and a shared import does not", () => {
  const cyclesWith = (last) =>
    importCycles(
      new Map([
        ["a.ts", 'import { b } from "./in/b.ts"; import { c } from "./c.ts";'],
        ["in/b.ts", 'export { c } from "../c.ts";'],
        ["c.ts", last],
      ]),
    );
  assert.deepEqual(cyclesWith('import { z } from "zod";'), []);
  for (const last of ['import type { A } from "./a.ts";', 'let a: import("./a.ts").A;', 'import "./a.ts";']) {
    assert.deepEqual(cyclesWith(last), ["Import cycle: a.ts → in/b.ts → c.ts → a.ts"]);
  }
});

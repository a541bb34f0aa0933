import assert from "node:assert/strict";
import { wrongImports } from "../.tasks/layers.ts";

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
    ["notes/notes.ts", "../mcp/tool.ts"],
    ["notes/loose.ts", "./model.ts"],
    ["tools/doctor.ts", "@modelcontextprotocol/sdk/types.js"],
    ["cli/run.ts", "../../tests/support/client.ts"],
  ];
  for (const pair of wrong) assert.deepEqual(isRefused(...pair), [true, true, true], pair.join(" "));
  assert.deepEqual(isRefused("notes/read/get.ts", "../library/lookup.ts"), [false, false, false]);
});

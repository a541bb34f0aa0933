import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { Directory } from "../../../lib/notes/export/layout.ts";
import { splitExtension } from "../../../lib/notes/export/names.ts";
import { runs } from "../../support/random.ts";
import { workplace } from "./support.ts";

const AWKWARD = [
  ...[
    "CON",
    "nul.txt",
    "Com1 ",
    "LPT²",
    "aux .",
    "conin$",
    "LONGNA~1",
    ".",
    "..",
    "../../up",
    "/",
    "a\\b",
    ".git",
  ],
  ...[
    "a.",
    "a ",
    " a",
    "a",
    "A",
    "a (2)",
    "a.md",
    "attachments",
    "UNFINISHED EXPORT",
    '<>:"|?*',
    "#^[]",
    "\x07\x7f",
  ],
  ...["\u202egpj.exe", "é", "e\u0301", "É", "ß", "ẞ", "SS", "ς", "Σ", "a\u200d", "\uffff", "%41"],
  ...["x".repeat(300), "한".repeat(100), "😀".repeat(100), `${"x".repeat(96)}. . .y`],
];

function assertPortable(paths) {
  for (const path of paths) {
    assert.ok(path.length <= 220, path);
    for (const name of path.split("/")) {
      assert.doesNotMatch(
        name,
        /^$|^[. ]|[. ]$|[<>:"\\|?*#^[\]\p{Cc}\p{Cn}\p{Cs}\u202a-\u202e\u2066-\u2069]/u,
      );
      assert.doesNotMatch(name, /^(CON|PRN|AUX|NUL|COM[\d¹²³]|LPT[\d¹²³]|CONIN\$|CONOUT\$) *(\.|$)/i);
      for (const form of ["NFC", "NFD"]) assert.ok(Buffer.byteLength(name.normalize(form)) <= 255, name);
    }
  }
  const folded = (path) =>
    path.normalize("NFD").toLowerCase().replace(/ß/g, "ss").replace(/ς/g, "σ").replace(/\u200d/g, "");
  assert.equal(new Set(paths.map(folded)).size, paths.length);
}

Deno.test("any names, nested to any depth, give safe paths that never collide", () => {
  const piece = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary", maxLength: 3 }));
  const name = fc.array(piece, { maxLength: 2 }).map((pieces) => pieces.join(""));
  const steps = fc.array(fc.tuple(fc.constantFrom("folder", "note", "file"), name), {
    maxLength: 60,
    size: "max",
  });
  const property = fc.property(steps, (steps) => {
    let directory = new Directory("").newDirectory("Account");
    assertPortable(steps.map(([kind, name]) => {
      if (kind === "folder") return (directory = directory.newDirectory(name)).path;
      return kind === "note"
        ? directory.newFile(name, ".md")
        : directory.attachments.newFile(...splitExtension(name));
    }));
  });
  fc.assert(property, { seed: 1, numRuns: runs(300) });
});

Deno.test("awkward accounts, folders, titles and files all arrive, under the same names on every run", async () => {
  const accounts = ["..", "unfinished export", "Same", "same"];
  const attached = (name, content) => ({
    file: "f",
    content,
    mediaColumns: { ZFILENAME: name.replaceAll("/", "") },
  });
  using place = workplace({
    accounts: accounts.map((name) => ({ name })),
    notes: [
      ...accounts.map((account) => ({ title: "In", account })),
      ...AWKWARD.map((name, index) => ({
        lines: ["x", attached(name, `${index}`)],
        columns: { ZTITLE: name },
      })),
      ...AWKWARD.map((name) => ({ title: "In", folder: ["Notes", name] })),
      { title: "Deep", folder: Array(40).fill("A long name for a folder") },
    ],
  });
  const { paths, notes, read } = await place.export();
  assertPortable(paths.map((path) => path.replace(/\/$/, "")));
  const { library } = place;
  const byId = new Map(Object.values(notes).map((note) => [note.front.id, note]));
  assert.deepEqual([...byId.keys()].sort(), library.notes.map(({ id }) => id).sort());
  assert.deepEqual(
    library.notes.flatMap(({ id }) => byId.get(id).links.map(read)),
    AWKWARD.map((_, index) => `${index}`),
  );
  const again = await place.export("somewhere else/with a much longer name");
  assert.deepEqual(again.paths, paths);
  assert.deepEqual(Object.keys(notes).map(again.read), Object.keys(notes).map(read));
});

Deno.test("an everyday title stays readable, and of two alike the older keeps it", async () => {
  using place = workplace({
    notes: [
      { title: "plan", created: "2024-01-01", modified: "2024-01-01" },
      { title: "Plan", created: "2020-01-01", modified: "2025-01-01" },
      ...["Trip: what to pack?", "Q1/Q2 [draft]", "Café 👨‍👩‍👧", "Con", "???"],
    ],
  });
  assert.deepEqual(Object.keys((await place.export()).notes).map((path) => path.split("/")[2]), [
    "Café 👨‍👩‍👧.md",
    "Con_.md",
    "Plan.md",
    "Q1-Q2 (draft).md",
    "Trip - what to pack.md",
    "Untitled.md",
    "plan (2).md",
  ]);
});

Deno.test("a long first line is the file's name in whole, though Notes cuts it", async () => {
  const lines = [72, 150].map((length) => "Minutes of the meeting ".repeat(9).slice(0, length - 1) + "!");
  using place = workplace({
    notes: [
      ...lines.map((line) => ({ lines: [line, "More"], columns: { ZTITLE1: `${line.slice(0, 60)}…` } })),
      "Wait…",
    ],
  });
  assert.deepEqual(
    Object.keys((await place.export()).notes).map((path) => path.split("/")[2]),
    [...lines, "Wait…"].map((line) => `${line}.md`),
  );
});

import assert from "node:assert/strict";
import { patchLines } from "../../../lib/notes/document/patch_lines.ts";
import { openNotes } from "../../support/notes.ts";
import { openSetUp } from "./in_place/library.ts";

const red = (text) => ({ color: "#ff0000", text });
const patched = async (lines, ...patch) => {
  await using notes = await openNotes({ notes: [["Plan", ...lines]] });
  await notes.update("Plan", { patch });
  return {
    body: (await notes.body("Plan")).replace(/^.*\n/, ""),
    lines: notes.mac.note("Plan").paragraphs.slice(1),
  };
};
const reds = (lines) =>
  lines.map(({ spans }) => spans.filter(({ color }) => color).map(({ text }) => text).join("|"));

Deno.test("a patch changes one of two equal cells, adds a row, and replaces everywhere", async () => {
  const table = { table: [["Item", "Cost"], ["Rent", red("900")], ["Car", "900"]] };
  const { body, lines } = await patched([table, "cat and cat"], {
    old: "| Car | 900 |",
    new: "| Car | 300 |\n| Food | 1 |",
  }, { old: "cat", new: "dog", all: true });
  assert.equal(
    body,
    "| Item | Cost |\n| --- | --- |\n| Rent | 900 |\n| Car | 300 |\n| Food | 1 |\ndog and dog",
  );
  assert.deepEqual(reds(lines[0].spans[0].attachment.table.flat(2)), ["", "", "", "900", "", "", "", ""]);
});

Deno.test("what a patch does not touch keeps the styles that Markdown does not show", async () => {
  const cases = [
    [["milk", "x", red("milk")], { old: "milk\nx\n", new: "" }, ["milk"]],
    [[red("milk"), "x", "milk"], { old: "milk\nx\n", new: "" }, [""]],
    [[["one ", red("two"), " three four"]], { old: "one two three four", new: "1 two 3 4" }, ["two"]],
    [[["a ", red("typo"), " b"]], { old: "typo", new: "word" }, ["word"]],
    [[red("a"), "b"], { old: "a\nb", new: "b\na" }, ["", "a"]],
    [[red("milk")], { old: "milk", new: "tea\noat milk" }, ["", "oat milk"]],
  ];
  for (const [lines, patch, expected] of cases) {
    assert.deepEqual(reds((await patched(lines, patch)).lines), expected);
  }
  const { lines } = await patched([{ align: "center", text: "top" }, { style: "dash", text: "a" }], {
    old: "top\n- a",
    new: "head\n- a\n- b",
  });
  assert.deepEqual(lines.map(({ align, style }) => align ?? style), ["center", "dash", "dash"]);
});

Deno.test("a numbered list counts on around a patch, and code stays code", async () => {
  const items = ["a", "b", "c"].map((text) => ({ style: "numbered", text }));
  assert.equal(
    (await patched(items, { old: "1. a\n", new: "" }, { old: "2. b", new: "2. bb\n9. x" })).body,
    "1. bb\n2. x\n3. c",
  );
  const code = ["x = *a*", "y"].map((text) => ({ style: "monospaced", text }));
  assert.equal(
    (await patched(code, { old: "*a*\r\ny", new: "*b*\r\nz\r\ny" })).body,
    "```\nx = *b*\nz\ny\n```",
  );
});

Deno.test("each bad patch has its own error, and changes nothing", async () => {
  await using notes = await openNotes({
    notes: [["Plan", "buy cheddar cheese", "aaa", { image: "beach.png" }]],
  });
  const picture = (await notes.body("Plan")).split("\n").at(-1);
  const cases = [
    [
      [{ old: "buy", new: "get" }, { old: "chedar chese", new: "" }],
      "not_found",
      /patch\[1\].*nearest is "get cheddar cheese"/,
    ],
    [[{ old: "aa", new: "b" }], "ambiguous", /2 times/],
    [[{ old: picture, new: "" }], "invalid_argument", /attachment "beach.png"/],
    [[{ old: "Plan\n", new: "" }], "invalid_argument", /title/],
    [[{ old: "Plan", new: "" }], "invalid_argument", /title/],
    [[{ old: "a", new: "x".repeat(400_000), all: true }], "invalid_argument", /limit/],
    [[{ old: "", new: "x" }], "invalid_argument", /old/],
  ];
  for (const [patch, ...error] of cases) {
    await notes.refuses("notes_update", { identifier: "Plan", patch }, ...error);
  }
});

Deno.test("whatever only adds at the end is made in place, however it is asked", async () => {
  await using notes = await openSetUp({
    notes: [["Trip", { image: "beach.png" }, { done: false, text: "hat" }]],
  });
  await notes.update("Trip", { patch: [{ old: "hat", new: "hat\n- [ ] map" }] });
  await notes.update("Trip", { body: `${await notes.body("Trip")}\n- [ ] tent` });
  await notes.update("Trip", { find: "tent", replace_with: "tent\nrope" });
  assert.match(await notes.body("Trip"), /beach.png.*\n- \[ \] hat\n- \[ \] map\n- \[ \] tent\n.*rope$/);
  assert.deepEqual(notes.mac.changes(), []);
});

Deno.test("without setup, a checklist that was written as text can be ticked", async () => {
  await using notes = await openNotes({});
  await notes.call("notes_create", { name: "Jobs", body: "- [ ] sweep\n- [x] dust" });
  await notes.update("Jobs", { check: ["sweep"], uncheck: ["dust"] });
  assert.equal(notes.mac.note("Jobs").text, "Jobs\n☑ sweep\n☐ dust");
});

Deno.test("a patch that cuts a table or a numbered list in two is refused, unless it starts a new list", async () => {
  const items = ["mix", "bake", "serve"].map((text) => ({ style: "numbered", text }));
  await using notes = await openNotes({
    notes: [["Plan", ...items, "", { table: [["a", "b"], ["1", "2"], ["3", "4"]] }]],
  });
  const cases = [
    [{ old: "bake", new: "bake\n   for an hour" }, /"3. serve" would get the number 1/],
    [{ old: "bake", new: "bake\n\n3. cool" }, /"3. cool" would get the number 1/],
    [{ old: "| 1 | 2 |", new: "| 1 | 2 |\n\n| 5 | 6 |" }, /"\| 3 \| 4 \|" from a table row/],
    [{ old: "| a | b |\n", new: "" }, /from a table row/],
  ];
  for (const [one, message] of cases) {
    await notes.refuses("notes_update", { identifier: "Plan", patch: [one] }, "invalid_argument", message);
  }
  await notes.update("Plan", { patch: [{ old: "3. serve", new: "Later\n1. serve" }] });
  assert.match(await notes.body("Plan"), /2. bake\nLater\n1. serve/);
});

Deno.test("a patch cannot remove the title together with a line that it replaces", async () => {
  await using notes = await openNotes({ notes: [{ title: "Plan", lines: ["old"] }] });
  const patch = [{ old: "# Plan\nold", new: "fresh" }];
  await notes.refuses("notes_update", { identifier: "Plan", patch }, "invalid_argument", /title/);
});

Deno.test("removing a parent item says what its children need, and works with that", async () => {
  const items = [{ style: "bullet", text: "top" }, { style: "bullet", indent: 1, text: "inner" }];
  await using notes = await openNotes({ notes: [["Plan", ...items]] });
  const patch = [{ old: "- top\n", new: "" }];
  await notes.refuses(
    "notes_update",
    { identifier: "Plan", patch },
    "would_lose_content",
    /needs an item above/,
  );
  await notes.update("Plan", { patch: [{ old: "- top\n  ", new: "" }] });
  assert.equal(await notes.body("Plan"), "Plan\n- inner");
});

Deno.test("old is found as people type it, and what it only repeats stays as the note has it", async () => {
  const table = { table: [["Item", "Cost"], ["Car", ""]] };
  const header = "| Item | Cost |\n| --- | --- |\n";
  const items = ["milk", "egg"].map((text) => ({ style: "bullet", text }));
  const cases = [
    [["Kim’s old “car”"], `Kim's old "car"`, `Kim's new "car"`, "Kim’s new “car”"],
    [["it's old"], "it’s old", "it’s new", "it's new"],
    [["it’s", "it's"], "it's", "x", "it’s\nx"],
    [["it's"], "it's", "it’s", "it’s"],
    [["cafe\u0301 é 1"], "café é 1", "café é 2", "cafe\u0301 é 2"],
    [["한글 a".normalize("NFD")], "글", "국", `${"한".normalize("NFD")}국 a`],
    [["at 5\u202fPM"], "5 PM", "6 PM", "at 6\u202fPM"],
    [["x", "a\u00a0b"], "a b\n", "", "x"],
    [["follow\u2011up in\u200bside… 1"], "follow-up inside... 1", "x", "x"],
    [["I ❤️ it"], "❤", "💙", "I 💙 it"],
    [["one", "two"], "one  \r\ntwo", "three", "three"],
    [[table], "|Car||", "|Car|1|", `${header}| Car | 1 |`],
    [[table], "|:-----|----:|", "|:-----|----:|\n| Tea    | 2   |", `${header}| Tea | 2 |\n| Car |  |`],
    [items, "* milk\n* egg", "* milk\n* ham", "- milk\n- ham"],
  ];
  for (const [lines, old, fresh, expected] of cases) {
    assert.equal((await patched(lines, { old, new: fresh })).body, expected);
  }
});

Deno.test("all reaches every place that looks the same, and no other", () => {
  const cases = [
    ["café, cafe\u0301", "café", "x, x"],
    ["5\u00a0km, 5 km", "5 km", "x, x"],
    ["5\u00a0km, 5 km", "5\u00a0km", "x, 5 km"],
    ["cafe, cafe\u0301", "cafe", "x, cafe\u0301"],
    ["👩 👨‍👩‍👧 👩🏽", "👩", "x 👨‍👩‍👧 👩🏽"],
    ["aaaaa", "aa", "xxa"],
  ];
  for (const [line, old, expected] of cases) {
    assert.equal(patchLines([line], [{ old, new: "x", all: true }])[0].text, expected);
  }
  const misses = [["a b", "\u00a0"], ["5 - 3", "* 3"], ["😀", "\ud83d"], ["a-b", "a—b"]];
  for (const [line, old] of misses) {
    assert.throws(() => patchLines([line], [{ old, new: "", all: true }]), { code: "not_found" });
  }
  assert.throws(() => patchLines(["café", "cafe\u0301"], [{ old: "café", new: "" }]), { code: "ambiguous" });
});

Deno.test("a long old that nearly matches everywhere is missed in linear time", () => {
  const started = performance.now();
  const patch = { old: `ab${"a".repeat(50_000)}`, new: "" };
  assert.throws(() => patchLines(["a".repeat(500_000)], [patch]), /nearest/);
  assert.ok(performance.now() - started < 10_000);
});

Deno.test("a row that would be a line of pipes is refused, and a row of dashes is no data", async () => {
  await using notes = await openNotes({ notes: [["Plan", { table: [["a", "b"], ["1", "2"]] }, "end"]] });
  for (const [old, row] of [["end", "\n| 3 | 4 |"], ["| 1 | 2 |", "\n\n| 3 | 4 |"]]) {
    const patch = [{ old, new: old + row }];
    await notes.refuses("notes_update", { identifier: "Plan", patch }, "invalid_argument", /directly below/);
  }
  await notes.append("Plan", "|---|---|\n\u200f| 3 | 4 |");
  await notes.update("Plan", { patch: [{ old: "end", new: "end\n\\| x | y |" }] });
  await notes.update("Plan", { patch: [{ old: "y |", new: "z |" }] });
  assert.equal(
    await notes.body("Plan"),
    "Plan\n| a | b |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |\nend\n| x | z |",
  );
});

Deno.test("a space or sign after a coloured word keeps its own colour in a replace", async () => {
  await using notes = await openNotes({
    notes: [["Plan", ["one ", red("two"), ", three ", red("four"), " five"]]],
  });
  await notes.update("Plan", { body: (await notes.body("Plan")).replace("five", "six") });
  assert.deepEqual(reds(notes.mac.note("Plan").paragraphs.slice(1)), ["two|four"]);
});

Deno.test("a line that a patch adds last does not land below what the user has typed since", async () => {
  const lines = [{ style: "heading", text: "Dairy" }, { done: false, text: "milk" }];
  await using notes = await openSetUp({ notes: [{ title: "Shop", lines }] }, { lagging: true });
  notes.mac.user.append("Shop", [{ style: "heading", text: "Household" }]);
  const patch = [{ old: "milk", new: "milk\n- [ ] cheddar" }];
  await notes.refuses("notes_update", { identifier: "Shop", patch }, "conflict", /just edited/);
});

import assert from "node:assert/strict";
import { openNotes } from "../../support/notes.ts";

const item = (style) => (text, indent = 0) => ({ style, text, indent });
const [bullet, dash, numbered] = ["bullet", "dash", "numbered"].map(item);

/** Updates a note of these lines. Its title "T" is plain, so that every warning is about the rest. */
async function updated(lines, args, title = "T") {
  await using notes = await openNotes({ notes: [{ key: "it", lines: [title, ...lines] }] });
  const reply = await notes.update((await notes.get(notes.mac.note("it").id)).id, args);
  const { paragraphs } = notes.mac.note(reply.id);
  return {
    ...reply,
    paragraphs,
    body: await notes.body(reply.id),
    warning: reply.warnings?.join("\n") ?? "",
  };
}

Deno.test("a list that a script cannot make again stops a rewrite; force keeps the original", async () => {
  const lines = [bullet("a"), bullet("b", 1), numbered("c", 1)];
  await using notes = await openNotes({ notes: [["T", ...lines]] });
  const args = { identifier: "T", mode: "append", body: "x" };
  await notes.refuses("notes_update", args, "would_lose_content", /changes kind \(1 list item/);
  const { previousVersion } = await notes.call("notes_update", { ...args, force: true });
  assert.equal(await notes.body(previousVersion), "T\n- a\n  - b\n  1. c");
});

Deno.test("new text that would turn the list below it into plain text is refused", async () => {
  await using notes = await openNotes({ notes: [["T", numbered("a"), numbered("b")]] });
  const args = { identifier: "T", mode: "prepend", body: "1. x\nz\n2. y" };
  await notes.refuses("notes_update", args, "would_lose_content", /2 list items.*blank line/);
  await notes.call("notes_update", { ...args, body: `${args.body}\n\n` });
  assert.equal(await notes.body("T"), "T\n1. x\nz\n2\\. y\n\n1. a\n2. b");
});

Deno.test("a replace that would turn old list items into plain text is refused", async () => {
  await using notes = await openNotes({ notes: [["T", numbered("a"), numbered("b")]] });
  const body = (await notes.body("T")).replace("2.", "# Part\n2.");
  await notes.refuses("notes_update", { identifier: "T", body }, "would_lose_content", /1 list item/);
});

Deno.test("a spaced list, and code that opens on an item's line, are written as meant", async () => {
  const list = await updated(["a"], { mode: "append", body: "1. One\n\n2. Two\n   - detail" });
  assert.deepEqual([list.body, list.warning], ["T\na\n1. One\n2. Two\n   - detail", ""]);
  const code = await updated(["a"], { mode: "append", body: "- ```\n  a *b* c\n  ```\n- next" });
  assert.equal(code.body, "T\na\n-\n```\na *b* c\n```\n- next");
});

Deno.test("a new numbered list that starts again at 1 stays a list", async () => {
  const { body, warning } = await updated(["x"], { mode: "append", body: "1. a\n2. b\n1. c" });
  assert.equal(body, "T\nx\n1. a\n2. b\n\n1. c");
  assert.match(warning, /blank line/);
});

Deno.test("items added to a dashed list join it", async () => {
  for (const mode of ["append", "prepend"]) {
    const { paragraphs, warning } = await updated([dash("a")], { mode, body: "- b\n  - c" });
    assert.deepEqual([paragraphs.slice(1).map(({ style }) => style), warning], [
      ["dash", "dash", "dash"],
      "",
    ]);
  }
});

Deno.test("a nested list that mixes dashes and bullets stops a rewrite", async () => {
  await using notes = await openNotes({ notes: [["T", dash("a"), dash("b", 1), bullet("c", 1)]] });
  await notes.refuses("notes_update", { identifier: "T", name: "U" }, "would_lose_content", /changes kind/);
});

const SITE = { link: "https://example.com/a", text: "site" };

Deno.test("the words that only help to find a passage keep their links and styles", async () => {
  const lines = [{ bold: true, size: 18, text: "Plan" }, ["see ", SITE, " on ", {
    bold: true,
    text: "Monday",
  }]];
  const site = `[site](${SITE.link})`;
  const examples = [
    ["see site on Monday", "see site on Friday", `## Plan\nsee ${site} on **Friday**`],
    ["see site on", "check site on", `## Plan\ncheck ${site} on **Monday**`],
    ["site on", "site first on", `## Plan\nsee ${site} first on **Monday**`],
    ["site", "site, too,", `## Plan\nsee ${site}, too, on **Monday**`],
    ["Plan", "one\r\ntwo\r\nPlan", `one\ntwo\n## Plan\nsee ${site} on **Monday**`],
    ["Plan\nsee site", "Plan\nnew\nsee site", `## Plan\nnew\nsee ${site} on **Monday**`],
  ];
  for (const [find, replace_with, expected] of examples) {
    const { body, warning } = await updated(lines, { find, replace_with });
    assert.equal(body, `T\n${expected}`);
    assert.doesNotMatch(warning, /links went/);
  }
});

Deno.test("a line added by find continues the line above it, and leaves the one below as it is", async () => {
  const lines = [bullet({ bold: true, text: "a" }), { bold: true, size: 18, text: "Next" }];
  const { body } = await updated(lines, { find: "a\nNext", replace_with: "a\nb\nNext" });
  assert.equal(body, "T\n- **a**\n- b\n## Next");
});

Deno.test("a word in the middle of a passage keeps its link, which is named if the word goes", async () => {
  const change = (replace_with) =>
    updated([["see ", SITE, " today"]], { find: "see site today", replace_with });
  const kept = await change("read site tomorrow");
  assert.deepEqual([kept.body, kept.warning], [`T\nread [site](${SITE.link}) tomorrow`, ""]);
  assert.match((await change("read it tomorrow")).warning, /links went.*https:\/\/example\.com\/a/);
});

Deno.test("a passage is found in either Unicode form, and counted in both", async () => {
  const [composed, decomposed] = ["caf\u00e9", "cafe\u0301"];
  for (const [stored, find] of [[composed, decomposed], [decomposed, composed]]) {
    assert.equal((await updated([`a ${stored} b`], { find, replace_with: "bar" })).body, "T\na bar b");
  }
  await using notes = await openNotes({ notes: [["T", composed, decomposed]] });
  await notes.refuses("notes_update", { identifier: "T", find: composed, replace_with: "x" }, "ambiguous");
});

const LONG = "a long first paragraph ".repeat(10).trim();

Deno.test("a rename keeps a first line that is more than a title", async () => {
  const examples = [
    [LONG, LONG],
    [["see ", SITE], `see [site](${SITE.link})`],
    [bullet("milk"), "- milk"],
    [{ style: "monospaced", text: "ls" }, "```\nls\n```"],
  ];
  for (const [first, expected] of examples) {
    const { body, warning } = await updated(["x"], { name: "New" }, first);
    assert.equal(body, `# New\n${expected}\nx`);
    assert.match(warning, /kept below/);
  }
  assert.equal((await updated(["x"], { name: "New" }, "Wait…")).body, "New\nx");
});

Deno.test("a note's own shortened name, given back, does not cut its first line", async () => {
  await using notes = await openNotes({ notes: [[LONG, "x"]] });
  const [{ id, name }] = await notes.all("notes_list");
  await notes.update(id, { name, mode: "append", body: "y" });
  assert.equal(await notes.body(id), `${LONG}\nx\ny`);
  await notes.update(id, { name, body: `${LONG}\nz` });
  assert.equal(await notes.body(id), `${LONG}\nz`);
});

Deno.test("a line of code that reads like the title is not taken for it", async () => {
  assert.equal((await updated([], { body: "```\nT\nx\n```" })).body, "T\n```\nT\nx\n```");
});

Deno.test("a replace keeps the styling that Markdown does not show, on the words that stay", async () => {
  const red = (text) => ({ color: "#ff0000", text });
  const lines = [["a ", red("red wrod"), " here"], { align: "center", text: "mid" }, dash("a"), {
    size: 30,
    text: "big",
  }, {
    table: [[red("cell"), "x"]],
  }, ["in ", { font: "Menlo", text: "code" }]];
  const body = "a red wrod here\nmid\n- a\nbig\n| cell | x |\n| --- | --- |\nin `code`";
  assert.equal((await updated(lines, { body })).unchanged, true);
  const { paragraphs, warning } = await updated(lines, {
    body: body.replace("wrod", "word").replace("- a", "- a\n- b"),
  });
  const [, mended, centred, first, second, big, table, code] = paragraphs;
  assert.deepEqual(mended.spans.map(({ text, color }) => [text.trim(), color]), [
    ["a", undefined],
    ["red word", "#ff0000"],
    ["here", undefined],
  ]);
  assert.deepEqual([centred.align, first.style, second.style, big.spans[0].size], [
    "center",
    "dash",
    "dash",
    30,
  ]);
  assert.match(JSON.stringify(table), /#ff0000/);
  assert.deepEqual([code.spans[1].font, warning], ["Menlo", ""]);
  assert.doesNotMatch(
    JSON.stringify((await updated([red("the old plan is off")], { body: "the end" })).paragraphs),
    /ff0000/,
  );
});

Deno.test("a word that a replace puts in the place of another looks like it", async () => {
  const { paragraphs } = await updated([["one ", { size: 31, text: "two" }, " three"]], {
    body: "one 2 three",
  });
  assert.equal(paragraphs[1].spans.find(({ text }) => text.includes("2")).size, 31);
  assert.equal(paragraphs[1].spans.at(-1).size, undefined);
});

Deno.test("a replace leaves dashes and bullets as they were, also on an item that is reworded", async () => {
  const lines = [bullet("a"), dash("b"), dash("c"), bullet("d")];
  const { paragraphs } = await updated(lines, { body: "- x\n- b\n- y\n- d\n- e" });
  assert.deepEqual(paragraphs.flatMap(({ style }) => style ?? []), [
    "bullet",
    "dash",
    "dash",
    "bullet",
    "bullet",
  ]);
});

Deno.test("a replace that only adds a colour is written", async () => {
  const { paragraphs } = await updated(["a"], { body: '<font color="red">a</font>', format: "html" });
  assert.equal(paragraphs[1].spans[0].color, "#ff0000");
});

Deno.test("a replace that only asks for what a script cannot make says why nothing changed", async () => {
  const { unchanged, warning } = await updated(["a"], { body: "<mark>a</mark>" });
  assert.equal(unchanged, true);
  assert.match(warning, /highlight/);
});

Deno.test("HTML keeps its cells in their columns, its numbers and the addresses of its players", async () => {
  const examples = [
    [
      "<table><tr><td rowspan=2 colspan=2>a<td>b<tr><td>c<tr><td>d<td>e<td>f</table>",
      "| a |  | b |\n| --- | --- | --- |\n|  |  | c |\n| d | e | f |",
    ],
    ["<ol><li>a<ul><li>x</ul><li>b</ol>", "1. a\n   - x\n2. b"],
    ["<ol><li>a</li><p>x</p><li>b<li>c</ol>", "1. a\nx\n2\\. b\n3\\. c"],
    ['<video src="https://example.com/v"></video>', "<https://example.com/v>"],
  ];
  for (const [html, expected] of examples) {
    assert.equal((await updated([], { mode: "append", body: html, format: "html" })).body, `T\n${expected}`);
  }
});

Deno.test("HTML that is given without its format gives a warning", async () => {
  const body = "<p>a</p>";
  await using notes = await openNotes({});
  assert.match((await notes.call("notes_create", { name: "T", body })).warnings.join(), /format: "html"/);
  assert.match((await updated([], { body })).warning, /format: "html"/);
  assert.equal((await updated([], { body, format: "text" })).warning, "");
});

Deno.test("find takes straight quotation marks for curled ones, and prefers an exact match", async () => {
  await using notes = await openNotes({ notes: ["A\nIt’s “late” now\nit's\nit’s"] });
  await notes.update("A", { find: `It's "late"`, replace_with: "Early" });
  await notes.update("A", { find: "it's", replace_with: "straight" });
  assert.equal(notes.mac.note("A").text, "A\nEarly now\nstraight\nit’s");
});

Deno.test("a new note warns of headings only if its body has one", async () => {
  await using notes = await openNotes({});
  assert.equal((await notes.call("notes_create", { name: "A", body: "text" })).warnings, undefined);
  assert.match((await notes.call("notes_create", { name: "B", body: "## part" })).warnings[0], /large bold/);
});

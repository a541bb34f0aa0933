import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ToolError } from "../../../lib/common/errors.ts";
import { LIMITS } from "../../../lib/common/limits.ts";
import { fromHtml } from "../../../lib/notes/document/from_html.ts";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { fromText } from "../../../lib/notes/document/from_text.ts";
import { plainText } from "../../../lib/notes/document/plain_text.ts";
import { toNotesHtml } from "../../../lib/notes/document/to_html.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { toWritable } from "../../../lib/notes/document/writable.ts";
import { importHtml } from "../../simulated_mac/notes/html_import.ts";
import { openNotes } from "../../support/notes.ts";
import { check, doc, line } from "./samples.ts";
import { isLong } from "../../support/random.ts";

const REFUSED = { code: "invalid_argument" };

function assertReads(read, examples) {
  for (const [input, markdown] of examples) assert.equal(toMarkdown(read(input)), markdown, input);
}

Deno.test("other spellings of Markdown read as the usual one", () => {
  assertReads(fromMarkdown, [
    ["\ufeff# a\r\nb  \rc\n", "# a\nb\nc"],
    ["#### a ##\n###### b", "### a\n### b"],
    ["* a\n+ b\n-   [X] c", "- a\n- b\n- [x] c"],
    ["1) a\n1) b\n1) c\n7) d", "1. a\n2. b\n3. c\n7. d"],
    ...["  ", "   ", "    ", "\t"].map((step) => [
      `1. a\n${step}- b\n${step}${step}- c\n2. d`,
      "1. a\n   - b\n     - c\n2. d",
    ]),
    ["~~~js\n# a\n\n~~~\nb", "```\n# a\n\n```\nb"],
    ["- a\n  ```\n  b\n   c\n  ```", "- a\n```\nb\n c\n```"],
    ["```\nunclosed", "```\nunclosed\n```"],
    ["__a__ _b_ <STRONG>c</strong> <del>d</del><br/>&copy;&#65;", "**a** *b* **c** ~~d~~<br>©A"],
    ['[a](x:y "tip") <a@b.example> [](tel:1)', "[a](x:y) [a@b.example](mailto:a@b.example) <tel:1>"],
    ["a | b\n:-:|--\n1 | 2 | 3\n- | -x", "| a | b |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n- | -x"],
    ["|a|\n|-|\n|b|\n|-|", "| a |\n| --- |\n| b |\n| - |"],
    ["* * *\n___", "---\n---"],
  ]);
});

Deno.test("code loses no character, however Markdown writes it, and ends where it should", () => {
  const code = ["a *b* __c__ \\* [d](e) `f`", "", "  - g <b>h</b>", "# i", ">>> j"];
  const indented = (prefix) => code.map((text) => prefix + text).join("\n");
  const spellings = [
    ...["```", "~~~", "`````"].flatMap((fence) =>
      [
        ["", ""],
        ["- ", "  "],
        ["10. ", "    "],
        ["- [ ] ", "  "],
        ["-\t", "\t"],
        ["- x\n  1. ", "     "],
        ["> ", "> "],
        ["> - ", ">   "],
        ["- > ", "  > "],
        ["1. x\n\n   ", "   "],
        ["- x\n\t", "\t"],
        ["- ", ""],
        ["1. x\n   ", ""],
      ].map(([first, rest]) => `${first}${fence}js title="a b"\n${indented(rest)}\n${rest}${fence}`)
    ),
    `- \`\`\`\n${indented("  ")}`,
    `> ~~~\n${indented("> ")}`,
    indented("    "),
    `x\n\n${indented("\t")}`,
    `## x\n${indented("    ")}`,
    `- x\n\n${indented("      ")}`,
    indented(">     "),
    `<pre>\n${indented("")}\n</pre>`,
    `- <pre><code class="js">${indented("  ").trimStart().replaceAll("<", "&lt;")}</code></pre>`,
  ];
  for (const spelling of spellings) {
    const { blocks } = fromMarkdown(`${spelling}\n- *next*`);
    assert.equal(
      plainText({ blocks: blocks.filter(({ style }) => style === "mono") }),
      code.join("\n"),
      spelling,
    );
    assert.equal(toMarkdown({ blocks: blocks.slice(-1) }), "- *next*", spelling);
  }
});

Deno.test("code within a line or a cell loses no character", () => {
  assertReads(fromMarkdown, [
    ["x `` a`*b*` `` ```c *d*```", "x `` a`*b*` `` `c *d*`"],
    ['x <code class="y">*a* \\_ &lt;</code> <kbd>__b__</kbd>', "x `*a* \\_ <` `__b__`"],
    [
      "| `a|*b*` | `c\\|d` |\n|-|-|\n| <code>e||f</code> | g |",
      "| `a\\|*b*` | `c\\|d` |\n| --- | --- |\n| `e\\|\\|f` | g |",
    ],
    ["| it`s | it`s |\n|-|-|", "| it`s | it`s |\n| --- | --- |"],
    ["```a = *b*\nc\n```", "```\na = *b*\nc\n```"],
  ]);
});

Deno.test("a note's indented text is not taken for code", () => {
  const note = doc("a", "", "\tb", ["\t", { text: "c", bold: true }]);
  assert.equal(toMarkdown(note), "a\n\n\tb\n\u2003**c**");
  assert.ok(fromMarkdown(toMarkdown(note)).blocks.every(({ style }) => style === "body"));
});

Deno.test("a line never continues the one above it", () => {
  const { blocks } = fromMarkdown("- a\nb\n> c\nd\n---\n| e |\n|---|\nf | g");
  assert.deepEqual(
    blocks.map(({ kind, style = kind, quote = 0 }) => `${style} ${quote}`),
    ["bullet 0", "body 0", "body 1", "body 0", "body 0", "table 0", "body 0"],
  );
});

Deno.test("unknown or unpaired markup in Markdown stays visible", () => {
  for (
    const text of ["<script>a()</script>", "List<T> <b>", "<!-- a -->", "[a]: b", "**a", "&bogus; &ltx;", "#"]
  ) {
    assert.deepEqual(fromMarkdown(text), doc(text));
  }
});

Deno.test("text is taken line by line, with no markup", () => {
  assert.deepEqual(fromText("\ufeff# *a*\r\n\r <b>\n"), doc("# *a*", "", " <b>"));
});

Deno.test("people's HTML reads as a browser shows it", () => {
  assertReads(fromHtml, [
    ["<title>t</title><style>p{}</style><script>a<b</script><P>a\n <EM>b </EM> c<p>d<br>e", "a *b* c\nd\ne"],
    ["<h1>a</h1>\n<h2>b</h2><h5>c</h5><hr><blockquote>d</blockquote>", "# a\n## b\n### c\n---\n> d"],
    ["<ol start=3><li><p>a</p><p>b</p><ul><li>c</ul><li>d</ol>", "3. a<br>b\n   - c\n4. d"],
    ["<ul><li>a</li><ul><li><input type=checkbox checked> b</li></ul></ul>", "- a\n  - [x] b"],
    ["<pre><code>a\n\n  b\n</code></pre>", "```\na\n\n  b\n```"],
    [
      "<table><tr><th colspan=2>a<tr><td>b<br>c<td><ul><li>d<li>e</table>",
      "| a |  |\n| --- | --- |\n| b<br>c | d<br>e |",
    ],
    [
      '<a href="x:y">a</a> <span style="font-weight:700">b</span> <img alt=c src="x:z">',
      "[a](x:y) **b** ![c](x:z)",
    ],
  ]);
  assert.deepEqual(
    fromHtml('<p align=center style="color: rgb(255, 0, 16)">a'),
    doc(line({ text: "a", color: "#FF0010" }, { align: "center" })),
  );
});

Deno.test("a note's body reads with its odd entities, and without its pictures' data", () => {
  const body = "<div><h1>R&ampD &quotx&quot</h1></div>\n<div><br></div>\n" +
    "<div><object><table><tbody><tr><td><div>a</div>\n</td></tr></tbody></table></object><br></div>\n" +
    `<div><img style="max-width: 100%" src="data:image/png;base64,${"A".repeat(5_000_000)}"/><br></div>\n`;
  assertReads(fromHtml, [[body, '# R&D "x"\n\n| a |\n| --- |\n![](data:image/png;base64,)']]);
});

Deno.test("input at a limit is read, and input past it is refused", () => {
  const stairs = (depth) =>
    Array.from({ length: depth }, (_, level) => `${"  ".repeat(level)}- a`).join("\n");
  const grid = (rows) => `${"|a".repeat(500)}\n|-|${"\n|".repeat(rows - 1)}`;
  const limits = [
    [fromMarkdown, (size) => "a".repeat(size), LIMITS.bodyChars],
    [fromText, (size) => "a".repeat(size), LIMITS.bodyChars],
    [fromMarkdown, stairs, LIMITS.nesting],
    [fromMarkdown, (depth) => `${">".repeat(depth)}a`, LIMITS.nesting],
    [fromHtml, (depth) => `${"<div>".repeat(depth)}a`, LIMITS.nesting],
    [fromMarkdown, grid, 500],
  ];
  for (const [read, input, limit] of limits) {
    assert.ok(read(input(limit)).blocks.length > 0);
    assert.throws(() => read(input(limit + 1)), REFUSED);
  }
  assert.throws(() => toWritable(fromMarkdown(`[${"a<br>".repeat(5000)}](x:${"y".repeat(5000)})`)), REFUSED);
});

// Each of these takes a backtracking reader many minutes.
Deno.test("a long line of markup that never closes is read as text", { ignore: !isLong }, () => {
  for (
    const unit of ["*a ", "a_ ", "[", "[a](", "[a](<", '[a](b "', "<a:", "<b>", "<code>", "<!--", "https://"]
  ) {
    const text = `${unit.repeat(150_000 / unit.length)}.`;
    assert.equal(plainText(fromMarkdown(toMarkdown(fromMarkdown(text)))), text);
  }
});

// On these, `marked` takes hours, overflows the stack, or misses the link.
Deno.test("emphasis is found at the end of the longest line, at any depth, and a label can hold a backtick", () => {
  const open = "*a ".repeat(333_000);
  assert.deepEqual(fromMarkdown(`${open}b*`), doc([open.slice(3), { text: "a b", italic: true }]));
  assert.equal(plainText(fromMarkdown(`${"*".repeat(6000)}a${"*".repeat(6000)}`)), "a");
  assert.deepEqual(fromMarkdown("[it`s](x:y)"), doc([{ text: "it`s", link: "x:y" }]));
});

const SEEDS = [
  [
    fromMarkdown,
    "# T\n1. **a** [b](x:y)\n   - [x] `c`\n> ```\n> d\n> ```\n| e | ![f](x:z) |\n|---|---|\n| <u>g</u>&lt; |",
  ],
  [
    fromHtml,
    '<h1>T</h1><ol start="2"><li><b>a</b><ul><li><a href="x:y">b</a></ul></ol><pre>c\n</pre><hr>' +
    '<table><tr><td colspan="2"><font color="#f00">d&amp</font><br><img src="x:z"></td></tr></table>',
  ],
];

for (const [read, seed] of SEEDS) {
  Deno.test(`${read.name} turns 10,000 mutated or random inputs into HTML that Notes takes`, async () => {
    const place = fc.nat(seed.length);
    const junk = fc.string({ unit: "binary", maxLength: 3 });
    const copied = fc.tuple(place, fc.nat(30)).map(([at, length]) => seed.slice(at, at + length));
    const mutated = fc.array(fc.tuple(place, fc.nat(8), fc.oneof(junk, copied)), { maxLength: 6 }).map((
      edits,
    ) => edits.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), seed));
    await check(fc.oneof({ arbitrary: mutated, weight: 4 }, fc.string({ unit: "binary-ascii" })), (input) => {
      try {
        const { document } = toWritable(read(input));
        assert.equal(importHtml(toNotesHtml(document)).length, Math.max(1, document.blocks.length));
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
      }
    }, 10_000);
  });
}

const TABLE = { table: [["Item", "Cost"], ["Rent", "900"]] };
const LIBRARY = {
  notes: [
    ["Final", TABLE],
    ["Followed", TABLE, "Total: 900"],
    ["Two", TABLE, "and", TABLE, "End"],
    ["None", "text"],
  ],
};

Deno.test("an appended row joins the table, whatever follows that and however the row is typed", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.append("Followed", "\n| Food | 300 |\r\n|Gas|5\n| - | - |\nChecked");
  assert.match(
    await notes.body("Followed"),
    /900 \|\n\| Food \| 300 \|\n\| Gas \| 5 \|\n\| - \| - \|\n+Total: 900\nChecked$/,
  );
  await notes.append("Final", "Food | 300");
  assert.match(await notes.body("Final"), /900 \|\n\| Food \| 300 \|$/);
});

Deno.test("a row that cannot join a table is refused, with the ways to add it", async () => {
  await using notes = await openNotes(LIBRARY);
  const calls = [
    { identifier: "Final", mode: "append", body: "| a | b | c |" },
    { identifier: "Final", mode: "append", body: "New:\n| a | b |" },
    { identifier: "Final", mode: "prepend", body: "| a | b |" },
    { identifier: "Two", mode: "append", body: "| a | b |" },
  ];
  for (const args of calls) await notes.refuses("notes_update", args, "invalid_argument", /use patch/);
});

Deno.test("a whole table, and pipes that are text, are no rows", async () => {
  await using notes = await openNotes(LIBRARY);
  await notes.append("Two", "| a | b |\n| --- | --- |\n| 1 | 2 |");
  assert.match(await notes.body("Two"), /End\n+\| a \| b \|\n\| --- \| --- \|\n\| 1 \| 2 \|$/);
  for (
    const [name, body] of [["Followed", "this | that"], ["Final", "Run `ls | wc`"], ["None", "|x| is 3"]]
  ) {
    await notes.append(name, body);
    assert.ok((await notes.body(name)).endsWith(`\n${body}`), body);
  }
});

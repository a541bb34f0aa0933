import assert from "node:assert/strict";
import { marked } from "marked";
import { plainText, titleOf } from "../../../lib/notes/document/plain_text.ts";
import { recogniseStyles } from "../../../lib/notes/document/recognise_styles.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { doc, embed, line, table } from "./samples.ts";

const bold = (text) => ({ text, bold: true });
const italic = (text) => ({ text, italic: true });
const item = (style, text, indent = 0, rest = {}) => line(text, { style, indent, ...rest });

function assertLines(examples) {
  for (const [content, markdown] of examples) assert.equal(toMarkdown(doc(content)), markdown);
}

Deno.test("each paragraph style has its Markdown", () => {
  assertLines([
    [item("title", bold("Trip")), "# Trip"],
    [item("heading", [bold("Day "), italic("one")]), "## Day *one*"],
    [item("subheading", "C #"), "### C \\#"],
    [item("heading", "In", 1), "## \u2003In"],
    [item("body", "In", 2), "\u2003\u2003In"],
    [item("dash", "a"), "- a"],
    [item("checklist", "a"), "- [ ] a"],
    [item("checklist", "a", 0, { done: true }), "- [x] a"],
    [item("bullet", "[x] a"), "- \\[x] a"],
    [line("a", { quote: 2 }), "> > a"],
    [item("mono", "a *b*", 0, { quote: 1 }), "> ```\n> a *b*\n> ```"],
    [item("mono", "```\u2028\u00a0\u00a0b"), "````\n```\n  b\n````"],
    [item("mono", ["see ", { text: "this", link: "x:y" }]), "`see `[`this`](x:y)"],
    ["a\u2028b", "a<br>b"],
  ]);
});

Deno.test("numbers count per level, from their start, and afresh after other text", () => {
  const list = doc(
    item("number", "a", 0, { start: 9 }),
    item("number", "b", 1),
    item("number", "c"),
    item("number", "d", 1),
    item("number", "e", 1),
    "",
    item("number", "f"),
  );
  assert.equal(toMarkdown(list), "9. a\n   1. b\n10. c\n    1. d\n    2. e\n\n1. f");
});

Deno.test("a list that opens at a deeper level, or skips one, is a list in ordinary Markdown readers", () => {
  for (const above of [[], ["text", ""], [item("number", "parent")], [item("bullet", "parent"), ""]]) {
    for (const indent of [1, 2, 3, 8]) {
      const html = marked.parse(toMarkdown(doc(...above, item("dash", "deep", indent))));
      assert.match(html, /<li>deep<\/li>|<li><p>deep<\/p>/);
      assert.doesNotMatch(html, /<code>/);
    }
  }
});

Deno.test("emphasis keeps white space outside, and uses tags where markers would not be read", () => {
  assertLines([
    [[bold("Bold body "), "x"], "**Bold body** x"],
    [["💻", bold("a"), "b"], "💻**a**b"],
    [["a", bold(" \u2028"), "b"], "a <br>b"],
    [[bold("a "), { ...bold("b"), italic: true }], "**a *b***"],
    [[{ ...bold("a"), color: "#FF0000" }, { ...bold("b"), size: 13 }], "**ab**"],
    [[bold("Note:"), "x"], "<b>Note:</b>x"],
    [[bold("a"), italic("b")], "<b>a</b>*b*"],
    [[{ text: "a", underline: true, strike: true }], "<u>~~a~~</u>"],
    [[{ text: "a", highlight: true }, { text: "2", baseline: "super" }], "<mark>a</mark><sup>2</sup>"],
    [[{ text: "`a`", code: true }], "`` `a` ``"],
  ]);
});

Deno.test("links and embeds keep their targets", () => {
  assertLines([
    [[{ ...bold("a [1]"), link: "https://a.example/x_(y)" }], "**[a \\[1\\]](https://a.example/x_(y))**"],
    [[{ text: "]:", link: "x:y" }], "[\\]:](x:y)"],
    [[{ text: "a", link: "file:///a b)" }], "[a](<file:///a b)>)"],
    [[{ text: "https://a.example/", link: "https://a.example/" }], "<https://a.example/>"],
    [[embed("tag", "#travel"), " ", embed("mention", "Landlord")], "#travel Landlord"],
    [[embed("note_link", "Trip", { url: "applenotes:note/1" })], "[Trip](applenotes:note/1)"],
    [["2+2", embed("calculation", "\u2009=\u20094")], "2+2\u2009=\u20094"],
    [[embed("attachment", "a.png", { id: "A", picture: true })], "![a.png](attachment:A)"],
    [["Look!", embed("attachment", "a.pdf", { id: "B" })], "Look\\![a.pdf](attachment:B)"],
    [[embed("missing", "[missing tag]")], "[missing tag]"],
    [["a", embed("divider", ""), "b"], "a\n---\nb"],
  ]);
});

Deno.test("a line break or pipe in a cell stays in its row", () => {
  assertLines([[
    table(["a\u2028b|c", ""], ["d", bold("e")]),
    "| a<br>b\\|c |  |\n| --- | --- |\n| d | **e** |",
  ]]);
});

Deno.test("text that would not be misread is not escaped", () => {
  const texts = [
    "snake_case_name",
    "2 * 3 * 4",
    "2*3",
    "a < b > c",
    "#tag",
    "C:\\path\\",
    "R&D",
    "[1] and [2]",
  ];
  texts.push(
    "https://a.example/_x_/?_a=1&b_=2",
    "~5 to ~10",
    "*.txt or *.md",
    "-5",
    "1.5 l",
    "a | b",
    "it`s",
  );
  assertLines(texts.map((text) => [text, text]));
});

Deno.test("text that would be misread is escaped", () => {
  assertLines([
    ["*a* `b`", "\\*a\\* \\`b\\`"],
    ["__init__", "\\_\\_init\\_\\_"],
    ["[a](b)", "[a\\](b)"],
    ["<b> &amp; \\*", "\\<b> \\&amp; \\\\*"],
    ["1. a", "1\\. a"],
    ...["# a", "- a", "> a", "---", "~~~", "|---|"].map((text) => [text, `\\${text}`]),
  ]);
});

Deno.test("like spans merge, and Notes' imitations are read as the styles they stand for", () => {
  const big = (text, size) => ({ ...bold(text), size });
  const stored = (size) => ({ storedAs: "large bold", ...![24, 18].includes(size) && { headingSize: size } });
  const examples = [
    [[bold("a"), { text: "" }, bold("b"), embed("divider", "")], line([bold("ab"), embed("divider", "")])],
    [[{ text: "a", link: "x:y", underline: true }], line({ text: "a", link: "x:y" })],
    [[{ text: "a", code: true }], item("mono", "a")],
    ...[29, 24, 21].map((size) => [[big("a", size), " "], item("title", "a ", 0, stored(size))]),
    ...[22, 18, 15].map((size) => [[big("a", size)], item("heading", "a", 0, stored(size))]),
  ];
  for (const [content, expected] of examples) assert.deepEqual(recogniseStyles(doc(content)), doc(expected));
  const others = doc([big("a", 16)], [big("a", 24), "b"], item("bullet", big("a", 24)), [{
    text: "a",
    size: 24,
  }]);
  assert.deepEqual(recogniseStyles(others), others);
});

Deno.test("plain text has embeds and cells, and the title is the first line with text", () => {
  const note = doc(
    "\u00a0",
    [" Trip ", embed("tag", "#travel"), " \u2028soon"],
    table(["a", "b\u2028c"], ["d", ""]),
  );
  assert.equal(plainText(note), "\u00a0\n Trip #travel \nsoon\na\tb c\nd\t");
  assert.equal(titleOf(note), "Trip #travel");
  assert.equal(titleOf(doc("")), "");
});

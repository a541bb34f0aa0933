import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { fromText } from "../../../lib/notes/document/from_text.ts";
import { plainText } from "../../../lib/notes/document/plain_text.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { openNotes } from "../../support/notes.ts";
import { LIBRARY, openSetUp } from "../writing/in_place/library.ts";
import { check, doc, line } from "./samples.ts";

const LITERAL = String.raw`$2*3*4$
2*3*4 = 24, and 5 * 6 * 7
a*b + c*d
width*height*depth
größe*höhe und Lehrer*innen
(a+b)*c*(d+e)
(a+b)*(c+d)*(e+f)
x**2 + y**2
(a)**2 + b**2
2**3**4 and x**y**z
长2*宽3*高4
$x^{a}_{1} + y^{b}_{2}$
$a^* b^*$ and z^*+w^*
$\{a\,b\}$ or $$ x \\ y \% $$
\(a^2 \, b\) and \[ \frac{1}{2} \]
src/*.ts and lib/*.js
src/**/*.ts, lib/**/*.js
**/node_modules/**
dist/**,lib/**
*.* or *.env* or *test*.js
0 */2 * */3 *
/* a */ b /* c */
/*a*/
.*foo.*bar
|a|*|b|*|c|
user:*:1 and key:*
foo_*_bar and baz_*
*-dev and lib-*
**kwargs and 2**n
__post_init__
COUNT(*) and SUM(*)
use "*" or "*"
f(*args, **kwargs) gives x*y
snake_case_name and _private_name
__init__.py and __name__ == "__main__"
a.__wrapped__ and __lt__()
文件_(1)_副本
***-**-1234 and j***@g***.com
f**k this s**t
on __/__/____ (___)
-_- ^_^ -_- ^_^ ¯\_(ツ)_/¯
C:\Users\me\.ssh\_old and \\server\share and C:\*.txt
^\d+\.\d+\(a\)
3个*5元*2天
void *p = (void*)q;
__index__, __author__ and __mul__
___.___ €
C:\_temp\_a and D:\#archive\(old)
* * * * * backup.sh
* */2 * * 1 backup.sh
handlers[i](event)`.split("\n");

/** A line with its marks as tags, which no sign can be mistaken for. */
const tagged = (markdown) =>
  fromMarkdown(markdown).blocks[0].spans.map(({ text, bold, italic, strike }) =>
    [bold && "b", italic && "i", strike && "s"].reduce(
      (all, tag) => tag ? `<${tag}>${all}</${tag}>` : all,
      text,
    )
  ).join("");

Deno.test("the signs of formulas, globs, names in code, masks and paths stay", () => {
  for (const text of LITERAL) {
    assert.deepEqual(fromMarkdown(text), doc(text));
    assert.deepEqual(fromMarkdown(toMarkdown(doc(text))), doc(text));
    assert.equal(tagged(`**a** ${text} *b*`), `<b>a</b> ${text} <i>b</i>`);
  }
});

Deno.test("a formula on lines of its own is text", () => {
  for (const [start, end] of [["$$", "$$"], ["\\[", "\\]"]]) {
    const lines = [start, "a \\\\", "+ *b* \\,", end];
    assert.deepEqual(fromMarkdown(lines.join("\n")), doc(...lines));
    assert.deepEqual(fromMarkdown(toMarkdown(doc(...lines))), doc(...lines));
  }
});

Deno.test("emphasis and escapes that were meant still work", () => {
  const meant = {
    "*a*, _b_ (**c**) __d__. ***e***": "<i>a</i>, <i>b</i> (<b>c</b>) <b>d</b>. <i><b>e</b></i>",
    "**H**ello un**believ**able": "<b>H</b>ello un<b>believ</b>able",
    "*a*/*b* **c**/**d**": "<i>a</i>/<i>b</i> <b>c</b>/<b>d</b>",
    "**.env** **src/** **/help** **-**": "<b>.env</b> <b>src/</b> <b>/help</b> <b>-</b>",
    "*so 2*3 is 6*": "<i>so 2*3 is 6</i>",
    '"*Dune*"—*"a"* *...b*': '"<i>Dune</i>"—<i>"a"</i> <i>...b</i>',
    "**$5** or *$6*, not **7$**": "<b>$5</b> or <i>$6</i>, not <b>7$</b>",
    "**$HOME** and **$PATH**": "<b>$HOME</b> and <b>$PATH</b>",
    "**$a*b$**": "<b>$a*b$</b>",
    "ו**שלום עולם**": "ו<b>שלום עולם</b>",
    "$2\\*3\\*4$ \\(a\\) \\[1\\] \\$5 \\*a\\*": "$2*3*4$ (a) [1] $5 *a*",
  };
  for (const [markdown, read] of Object.entries(meant)) assert.equal(tagged(markdown), read);
});

Deno.test("emphasis in mid-word reads as a tag, never as the signs of a product", () => {
  assert.equal(toMarkdown(doc(["$2", { text: "3", italic: true }, "4$"])), "$2<i>3</i>4$");
  assert.equal(toMarkdown(doc("$2*3*4$")), "$2*3*4$");
});

Deno.test("any text with signs reads back as itself, and so does text with every sign escaped", async () => {
  const piece = fc.constantFrom(
    ..."$\\*_[]()=^/.:>|a2C字： ",
    "**",
    "$$",
    "\\(",
    "\\)",
    "\\a",
    "\u00a0",
    "\n",
  );
  await check(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
    const text = `${pieces.join("").replace(/ +\n/g, "\n")}.`;
    assert.deepEqual(fromMarkdown(toMarkdown(fromText(text))), fromText(text));
    const word = text.replace(/\s/g, "");
    assert.equal(plainText(fromMarkdown(word.replace(/[!-/:-@[-`{-~]/g, "\\$&"))), word);
  }, 5000);
});

Deno.test("a backslash beside code, a fence or a box changes nothing else on its line", () => {
  const lines = [
    "```\\",
    "<pre>\\a</pre>",
    line("[ ] =](b)*a*", { style: "bullet" }),
    [{ text: "\\d", code: true }, "*a*"],
  ];
  for (const each of lines) {
    assert.equal(plainText(fromMarkdown(toMarkdown(doc(each)))), plainText(doc(each)));
  }
});

Deno.test("emphasis beside punctuation needs no space in a script that writes none", () => {
  const lines = [
    ["", "时间：", "周五"],
    ["", "时间：", "Friday"],
    ["这是", "“重点”", "内容"],
    ["これは", "「大事」", "です"],
    ["コーヒー", "(hot)", "を"],
    ["", "마크다운(Markdown)", "은"],
    ["", "เวลา:", "วันศุกร์"],
    ["ທີ່", "(ເວລາ)", "ວັນ"],
    ["", "ម៉ោង៖", "ថ្ងៃ"],
    ["", "အချိန်။", "နေ့"],
    ["", "དུས་ཚོད།", "གཟའ"],
    ["𠮷", "(a)", "𠮷"],
  ];
  for (const [marker, tag] of [["**", "b"], ["__", "b"], ["*", "i"], ["~~", "s"]]) {
    for (const [before, inside, after] of lines) {
      const markdown = before + marker + inside + marker + after;
      assert.equal(tagged(markdown), `${before}<${tag}>${inside}</${tag}>${after}`);
      assert.deepEqual(fromMarkdown(toMarkdown(doc(markdown))), doc(markdown));
    }
  }
});

Deno.test("any kind of space sets a marker apart, and text that looks so stays text", () => {
  const markdown = "## Shop\n- [ ] Milk\n  - [x] Oat\n1. One\n> - Two\n| a | b |\n| --- | --- |\n| c | d |";
  for (const space of "\u00a0\u202f\u2007\u2009\u2002\u3000") {
    const typed = markdown.replaceAll(" ", space);
    assert.equal(toMarkdown(fromMarkdown(typed)), markdown);
    assert.equal(toMarkdown(fromMarkdown(`- ${space}[${space}] a`)), "- [ ] a");
    assert.deepEqual(fromMarkdown(toMarkdown(fromText(typed))), fromText(typed));
  }
});

Deno.test("a long line of formulas that never close is read as text", () => {
  for (const unit of ["$a ", "$$a", "\\a\\(", "\\a\\[", "a**b", "**/", "a[b](c)", "\\a\\."]) {
    const text = `${unit.repeat(60_000 / unit.length)}.`.replace("**/**", "");
    assert.equal(plainText(fromMarkdown(toMarkdown(fromText(text)))), text);
  }
});

for (const [route, open] of [["script", () => openNotes(LIBRARY)], ["shortcut", () => openSetUp()]]) {
  Deno.test(`a note that the ${route} writes holds those signs, and reads back with them`, async () => {
    await using notes = await open();
    await notes.append("Plain", [...LITERAL, "**时间：**周五"].join("\n"));
    assert.equal(notes.mac.changes().length > 0, route === "script");
    const lines = [...LITERAL, "时间：周五"];
    const { text, paragraphs } = notes.mac.note("Plain");
    assert.deepEqual(text.split("\n").slice(-lines.length), lines);
    assert.equal(paragraphs.at(-1).spans[0].bold, true);
    assert.ok(plainText(fromMarkdown(await notes.body("Plain"))).endsWith(lines.join("\n")));
  });
}

Deno.test("bold in a script without spaces ends at its punctuation, whatever follows", () => {
  assert.equal(tagged("**时间:**3点"), "<b>时间:</b>3点");
  assert.equal(tagged("用Go**“引用”**API"), "用Go<b>“引用”</b>API");
});

Deno.test("what cannot be seen before a marker, or after a fence or a row, changes nothing", () => {
  const typedAs = {
    "\u200f- [ ] a\n\u200b\u200e- b\n\u200f## c": "- [ ] a\n- b\n## c",
    "```\nx\n```\u00a0\ny": "```\nx\n```\ny",
    "| a |\u00a0\n| --- |\u00a0\n| b |\u00a0": "| a |\n| --- |\n| b |",
  };
  for (const [typed, clean] of Object.entries(typedAs)) {
    assert.equal(toMarkdown(fromMarkdown(typed)), clean);
    assert.deepEqual(fromMarkdown(toMarkdown(fromText(typed))), fromText(typed));
  }
});

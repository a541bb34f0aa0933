import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { fromText } from "../../../lib/notes/document/from_text.ts";
import { recogniseStyles } from "../../../lib/notes/document/recognise_styles.ts";
import { isBlankLine, spanGroups, textOf } from "../../../lib/notes/document/spans.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { toShortcutMarkdown } from "../../../lib/notes/document/to_shortcut_markdown.ts";
import { importMarkdown, MARKDOWN_READINGS } from "../../simulated_mac/shortcuts/markdown_import.ts";
import { awkwardDocument, awkwardMarkdown, check, doc, embed, line } from "./samples.ts";

const STYLES = { numbered: "number", monospaced: "mono" };
const anyDocument = fc.oneof(
  awkwardDocument,
  awkwardMarkdown.map(fromMarkdown),
  awkwardMarkdown.map(fromText),
);

/** What the simulated Notes makes of this Markdown, as a Document. */
function stored(markdown, readings) {
  const blocks = importMarkdown(markdown, readings).map(({ style = "body", indent = 0, done, text }) => {
    if (text[0]?.table) return { kind: "table", rows: text[0].table };
    if (text[0]?.divider) return line(embed("divider", ""));
    const isEmpty = textOf(text) === "\u00a0" && style !== "body";
    return line(isEmpty ? [] : text, { style: STYLES[style] ?? style, indent, ...done && { done } });
  });
  return recogniseStyles({ blocks });
}

function written(body, above) {
  const { markdown, warnings } = toShortcutMarkdown(fromMarkdown(body), above && fromMarkdown(above));
  return { body: toMarkdown(stored(markdown)), warnings };
}

Deno.test("headings, checklists, nesting, code, dividers and tables come out real, with no warning", () => {
  const body = [
    "# a\n## b\n### c\n**d** *e* ~~f~~ *[g](https://a.example/)*\nh\n\ni",
    "- [ ] j\n  - [x] k\n1. l\n   - m\n     1. n\n2. o\np\n---\n```\nq *r*\n\n\ts\n```",
    "| t | u\\|v |\n| --- | --- |\n| **w** |  |\nx",
  ].join("\n");
  assert.deepEqual(written(body), { body, warnings: [] });
});

Deno.test("the signs are those that Notes is known to read", () => {
  const list = doc(
    line("a", { style: "dash" }),
    line("b", { style: "bullet", indent: 1 }),
    line("c", { style: "checklist", done: true }),
  );
  assert.equal(toShortcutMarkdown(list).markdown, "- a\n    * b\n- [x] c");
  assert.equal(toShortcutMarkdown(fromMarkdown("Buy **milk** now")).markdown, "Buy **milk** now");
});

Deno.test("text stays text", () => {
  const text =
    "# a\n===\n1) _b_ ==c== &amp; \\* <b>\n    - [x] https://a.example/_d_\n> e | f\n|-|-|\n[g]: h";
  assert.deepEqual(stored(toShortcutMarkdown(fromText(text)).markdown), fromText(text));
});

Deno.test("what will not come out as asked stays visible, with one warning", () => {
  const examples = [
    ["- [x] a\n| b |\n|-|", "- [x] a\n\n| b |\n| --- |", /list and the table/],
    ["a `b`", "a b", /Code inside a line/],
    ["<u>a</u>", "a", /underline/],
    ["a<sup>2</sup>", "a2", /Raised/],
    ["<mark>a</mark>", "a", /highlight/],
    ["> a", "a", /quote/],
    ["[**a**](x:y)", "[a](x:y)", /inside a link/],
    ["#trip", "#trip", /add_tags/],
    ["| a<br>b |\n|-|", "| a b |\n| --- |", /table cell/],
    ["3. a", "3\\. a", /starts each list at 1/],
    ["  - a", "- a", /no parent/],
    ["![a](data:,b)", "[image: a]", /Pictures/],
  ];
  for (const [input, expected, warning] of examples) {
    const { body, warnings } = written(input);
    assert.deepEqual([body, warnings.length], [expected, 1], input);
    assert.match(warnings[0], warning);
  }
});

Deno.test("a spaced list is one list, and an addition joins the list above it", () => {
  assert.deepEqual(written("1. a\n\n2. b\n   - c"), { body: "1. a\n2. b\n   - c", warnings: [] });
  assert.deepEqual(written("3. c", "1. a\n2. b"), { body: "1. c", warnings: [] });
  assert.equal(toShortcutMarkdown(fromMarkdown("- b"), doc(line("a", { style: "dash" }))).markdown, "- b");
});

Deno.test("the expected text has no markers and no tables, and a blank body gives no Markdown", () => {
  assert.equal(toShortcutMarkdown(fromMarkdown("## a\n| b |\n|-|\n- [x] **c**")).text, "a\nc");
  assert.equal(toShortcutMarkdown(fromText(" \n\n")).markdown, "");
});

for (const softBreaks of MARKDOWN_READINGS.softBreaks) {
  for (const blankLines of MARKDOWN_READINGS.blankLines) {
    Deno.test(`any document is stored as expected, if a line ending is a ${softBreaks} and blank lines are ${blankLines}`, async () => {
      const compared = ({ blocks }) =>
        blocks.filter((block) => blankLines === "dropped" || !isBlankLine(block));
      await check(anyDocument, (wanted) => {
        const { markdown, document } = toShortcutMarkdown(wanted);
        assert.deepEqual(
          compared(stored(markdown, { softBreaks, blankLines })),
          compared(document),
          markdown,
        );
      }, 500);
    });
  }
}

Deno.test("every visible character is kept, in order", async () => {
  const ink = ({ blocks }) =>
    textOf(blocks.flatMap(spanGroups).flat().filter((span) => span.embed?.kind !== "divider")).replace(
      /\s/g,
      "",
    );
  await check(anyDocument, (wanted) => {
    const kept = ink(toShortcutMarkdown(wanted).document);
    let at = 0;
    for (const char of ink(wanted)) assert.ok(at = kept.indexOf(char, at) + 1, char);
  }, 500);
});

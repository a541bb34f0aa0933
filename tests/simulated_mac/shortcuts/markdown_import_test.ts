import assert from "node:assert/strict";
import { paragraphsOf } from "../notes/content.ts";
import { importMarkdown } from "./markdown_import.ts";

/** Each line as "style,marks: text". */
function stored(markdown, readings?) {
  return paragraphsOf(importMarkdown(markdown, readings)).map(({ spans, style, indent, done, quote }) => {
    const text = spans.map(({ text, attachment, link, ...marks }) => {
      const names = [...Object.keys(marks), ...link ? [link] : []];
      return attachment ? `(${attachment.kind})` : names.length > 0 ? `{${names} ${text}}` : text;
    }).join("");
    const kind = [style, indent, done && "done", quote && "quote"].filter(Boolean).join();
    return kind ? `${kind}: ${text}` : text;
  });
}

const CASES = {
  "three headings, and no deeper": ["# a\n## b\n### c\n#### d\ne\n===", [
    "title: a",
    "heading: b",
    "subheading: c",
    "subheading: d",
    "title: e",
  ]],
  "a checklist of dashes and a small x alone": ["- [ ] a\n- [x] b\n- [X] c\n\n* [x] d", [
    "checklist: a",
    "checklist,done: b",
    "dash: [X] c",
    "bullet: [x] d",
  ]],
  "a checklist with gaps": ["- [ ] a\n\n- [x] b", ["checklist: a", "checklist,done: b"]],
  "lists that nest by four spaces": ["- a\n    * b\n        1. c\n- d\n  - e\n\n1) f", [
    "dash: a",
    "bullet,1: b",
    "numbered,2: c",
    "dash: d",
    "dash: e",
    "numbered: f",
  ]],
  "marks, but no bold in a link": ["**a** _b_ ~~c~~ [**d**](https://e.example) https://f.example", [
    "{bold a} {italic b} {strike c} {https://e.example d} {https://f.example https://f.example}",
  ]],
  "fences, dividers and tables": ["```\n*a*\n\nb\n```\n\n---\n\n|a|b|\n|-|-|\n|c|d|", [
    "monospaced: *a*",
    "monospaced: ",
    "monospaced: b",
    "(divider)",
    "(table)",
  ]],
  "plain text of code, highlights and HTML": ["`a` ==b== <u>c</u>\uFFFC", ["a b <u>c</u>"]],
  "characters of escapes and references": ["\\*a\\* &amp; &#35; \\&amp; \\=\\=b\\=\\=", [
    "*a* & # &amp; ==b==",
  ]],
  "a paragraph of the item above a table": ["- a\n- [x] b\n\n|c|\n|-|\n\n- d\n\ne\n\n|f|\n|-|", [
    "dash: a",
    "b",
    "(table)",
    "dash: d",
    "e",
    "(table)",
  ]],
};

for (const [claim, [markdown, lines]] of Object.entries(CASES)) {
  Deno.test(`Notes' Markdown makes ${claim}`, () => assert.deepEqual(stored(markdown), lines));
}

Deno.test("quotes, line endings and empty lines can be read both ways", () => {
  const markdown = "# t\n\na\nb\n\n> c";
  assert.deepEqual(stored(markdown), ["title: t", "a b", "c"]);
  assert.deepEqual(
    stored(markdown, { quotes: "real", softBreaks: "line", blankLines: "kept" }),
    ["title: t", "", "a", "b", "", "quote: c"],
  );
});

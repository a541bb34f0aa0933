import assert from "node:assert/strict";
import * as fc from "fast-check";
import { append, prepend, replaceBody, retitle, withTitle } from "../../../lib/notes/document/edit.ts";
import { replacePassage } from "../../../lib/notes/document/passage.ts";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { plainText } from "../../../lib/notes/document/plain_text.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { toWritable } from "../../../lib/notes/document/writable.ts";
import { runs } from "../../support/random.ts";
import { awkwardDocument, awkwardText, check, doc, embed } from "./samples.ts";

Deno.test("a new note has its name as line 1, once", () => {
  const examples = [
    ["Trip", "a", "# Trip\na"],
    ["Trip", "Trip\na", "# Trip\na"],
    ["Trip", "\n## trip \na", "# Trip\na"],
    ["Trip", "Trip<br>a", "# Trip\na"],
    ["Trip", "[Trip](x:y)", "# [Trip](x:y)"],
    ["Trip", "Trips", "# Trip\nTrips"],
    ["Milk", "- [ ] Milk", "# Milk\n- [ ] Milk"],
    [" *a*\r\nb ", "", "# \\*a\\* b"],
  ];
  for (const [name, body, expected] of examples) {
    assert.equal(toMarkdown(withTitle(name, fromMarkdown(body))), expected);
  }
  assert.throws(() => withTitle(" \n", doc()), { code: "invalid_argument" });
});

Deno.test("retitle changes only the title", () => {
  const examples = [
    ["\n## Old\na", "## New\na"],
    ["**Old**<br>a", "**New**\na"],
    ["| Old |\n| --- |", "# New\n| Old |\n| --- |"],
    ["![a](attachment:A)", "# New\n![a](attachment:A)"],
    ["", "# New"],
  ];
  for (const [note, expected] of examples) {
    assert.equal(toMarkdown(retitle(fromMarkdown(note), "New")), expected);
  }
});

Deno.test("append, prepend and replaceBody keep the title on line 1, once", () => {
  const examples = [
    [append, "# T\n1. a", "1. b", "# T\n1. a\n2. b"],
    [prepend, "# T\na", "b", "# T\nb\na"],
    [prepend, "# T\na", "T\nb", "# T\nb\na"],
    [prepend, "", "b", "b"],
    [replaceBody, "# T\na", "b", "# T\nb"],
    [replaceBody, "T<br>a", "# T\n\nb", "T\n\nb"],
    [replaceBody, "# T\na", "", "# T"],
    [replaceBody, "| T |\n|-|\n| a |", "b", "# T\nb"],
  ];
  for (const [edit, note, addition, expected] of examples) {
    assert.equal(toMarkdown(edit(fromMarkdown(note), fromMarkdown(addition))), expected);
  }
});

Deno.test("replacing a written body with its own Markdown changes nothing", async () => {
  await check(awkwardDocument, (document) => {
    const note = toWritable(document).document;
    const markdown = toMarkdown(note);
    assert.equal(toMarkdown(toWritable(replaceBody(note, fromMarkdown(markdown))).document), markdown);
  });
});

Deno.test("a passage is replaced across spans and lines, in the marks of its start", () => {
  const examples = [
    ["a **bc** d", "c d", "*$&*!", "a **b\\*$&\\*!**"],
    ["[a b](x:y) c", "b", "z", "[a z](x:y) c"],
    ["- ab\n- cd\ne", "b\r\nc", "-", "- a-d\ne"],
    ["# ab\n- cd", "b\nc", "x\ny", "# ax\n- yd"],
    ["# a\n- b", "a\n", "", "- b"],
    ["# a", "a", "a\nb", "# a\nb"],
    ["- [x] a", "a", "a\nb", "- [x] a\n- [ ] b"],
    ["a\u00a0b<br>c", "a b\nc", "d", "d"],
    ["| a | b |\n|-|-|", "b", "c\nd", "| a | c<br>d |\n| --- | --- |"],
    ["![p](attachment:A) a<hr>b", "ab", "c", "![p](attachment:A) c\n---"],
  ];
  for (const [note, find, replacement, expected] of examples) {
    assert.equal(toMarkdown(replacePassage(fromMarkdown(note), find, replacement)), expected);
  }
});

Deno.test("a passage is found without the spaces that Markdown leaves off the ends of lines", () => {
  assert.deepEqual(replacePassage(doc("x ", "a b  ", "c d"), "b\nc", "-"), doc("x ", "a - d"));
});

Deno.test("only an embed that the passage touches becomes text", () => {
  const note = doc([embed("tag", "#travel"), " ", embed("tag", "#work")]);
  assert.deepEqual(replacePassage(note, "trav", "hot"), doc(["#hotel ", embed("tag", "#work")]));
});

Deno.test("a passage that does not occur exactly once is refused", () => {
  const note = fromMarkdown("**aaa**\n| b | c |\n|-|-|");
  assert.throws(() => replacePassage(note, "aa", ""), {
    code: "ambiguous",
    message: /2 times.*words around it/,
  });
  for (const find of ["**aaa**", "AAA", "b\nc", "a\nb", "b\0c"]) {
    assert.throws(() => replacePassage(note, find, ""), { code: "not_found", message: /plain text/ });
  }
  assert.throws(() => replacePassage(note, "", "x"), { code: "invalid_argument" });
});

Deno.test("replacing a passage changes the plain text just as replacing it in a string does", async () => {
  const notes = awkwardDocument.map(({ blocks }) => ({
    blocks: blocks.filter(({ kind }) => kind !== "table"),
  }));
  let replaced = 0;
  await check(fc.tuple(notes, fc.nat(), fc.nat(20), awkwardText), ([note, at, length, words]) => {
    const spaced = (text) => text.replaceAll("\u00a0", " ").replaceAll("\u2028", "\n");
    const text = spaced(plainText(note));
    const find = text.substr(at % (text.length || 1), length);
    if (!find || text.indexOf(find) !== text.lastIndexOf(find)) return;
    const replacement = spaced(words);
    assert.equal(
      spaced(plainText(replacePassage(note, find, replacement))),
      text.replace(find, () => replacement),
    );
    replaced++;
  });
  assert.ok(replaced > runs(500));
});

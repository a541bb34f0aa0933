import assert from "node:assert/strict";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { lossesBetween } from "../../../lib/notes/document/losses.ts";
import { recogniseStyles } from "../../../lib/notes/document/recognise_styles.ts";
import { toNotesHtml } from "../../../lib/notes/document/to_html.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { toWritable } from "../../../lib/notes/document/writable.ts";
import { doc, embed, line, table } from "./samples.ts";

const whatARewriteDestroys = (held) => lossesBetween(held, toWritable(held).document);

/** Writes Markdown below a title. In the result, `·` is a no-break space. */
function write(markdown) {
  const { document, warnings } = toWritable(fromMarkdown(`T\n${markdown}`));
  return { markdown: toMarkdown(document).slice(2).replaceAll("\u00a0", "·"), warnings };
}

const html = (document) => toNotesHtml(toWritable(document).document);

Deno.test("what Notes can hold is written as it is, with no warning", () => {
  const markdown =
    "**a** *b* ~~c~~ <u>d</u> `e` <sup>f</sup> [g](https://a.example/g)\n\n1. h\n   - i\n2. j\n" +
    "```\nif (k) {\n\n  #l\n```\n| m |\n| --- |\n| n<br>o |";
  assert.deepEqual(write(markdown), { markdown, warnings: [] });
});

Deno.test("spaces are kept, and an address is spelt as Notes spells it", () => {
  assert.equal(write("  a   b").markdown, "··a ··b");
  assert.equal(
    write("[a](https://a.example) [b](www.b.example)").markdown,
    "[a](https://a.example/) [b](https://www.b.example/)",
  );
  assert.deepEqual(toWritable(doc("", " \tT ", "a ", "")).document, doc("T", "a\u00a0"));
});

Deno.test("a list is one list however it is spaced, indented and numbered", () => {
  const list = "1. a\n2. b\n   - c\n   - d\n3. e";
  const spellings = ["  ", "   ", "    ", "\t", ""].flatMap((step) =>
    [["1.", "2.", "3."], ["1)", "2)", "3)"], ...step ? [["1.", "1.", "1."]] : []].flatMap((
      [one, two, three],
    ) =>
      ["\n", "\n\n", "\r\n \r\n\r\n"].map((gap) =>
        [`${one} a`, `${two} b`, `${step}- c`, `${step}* d`, `${three} e`].join(gap)
      )
    )
  );
  for (const input of spellings) assert.deepEqual(write(input), { markdown: list, warnings: [] }, input);
  assert.equal(write("- a\n\n  1. b\n\n  2. c\n\n- d\n\ne").markdown, "- a\n  1. b\n  2. c\n- d\n\ne");
});

Deno.test("text that is indented between numbered items joins its item, with a warning", () => {
  const { markdown, warnings } = write("1. **a**\n   b\n\n   c\n\n2. d\n\n    *e*\n\nf");
  assert.equal(markdown, "1. **a** b c\n2. d *e*\n\nf");
  assert.match(warnings.join(), /joined with spaces/);
});

Deno.test("lines stay apart where that costs a list nothing", () => {
  const bodies = [
    "- a\n\n- b",
    "1. a\n2. b\n\n1. c\n2. d",
    "1. a\n\n1) b",
    "1. a\n\n- b\n\n1. c",
    "1. a\n\nb",
  ];
  for (const markdown of bodies) assert.deepEqual(write(markdown), { markdown, warnings: [] });
  assert.equal(write("1. a\n\n1. b\n2. c").markdown, "1. a\n\n1) b\n2. c");
  assert.equal(write("- a\n  b\n- c").markdown, "- a\n··b\n- c");
  const stored = doc(line("a", { style: "bullet" }), "", line("b", { style: "bullet", indent: 1 }));
  assert.equal(toWritable(stored).document.blocks.length, 3);
});

Deno.test("an empty list item is kept, except as the last line", () => {
  assert.equal(write("-\n- a\n-\n").markdown, "-\n- a");
});

Deno.test("what Notes cannot make stays visible, with one warning", () => {
  const examples = [
    ["# a\n## b", "# a\n## b", /large bold/],
    ["### a", "**a**", /subheading/],
    ["- [ ] milk\n- [x] eggs", "☐ milk\n☑ eggs", /real checklist/],
    ["1. a\n   - [x] b\n2. c", "1. a\n   - ☑ b\n2. c", /real checklist/],
    ["#travel and #work", "#travel and #work", /real tags/],
    ["> a", "a", /quote/],
    ["<mark>a</mark>", "a", /highlight/],
    ["![a](https://a.example/p.png)", "[\\[image: a\\]](https://a.example/p.png)", /Pictures/],
    ["![a](data:image/png;base64,AAAA)", "[image: a]", /Pictures/],
    ["[a.pdf](attachment:A)", "[attachment: a.pdf]", /Attachments/],
    ["---", "──────────", /divider/],
    ["a<br>b\n- c<br>d", "a\nb\n- c d", /line break/],
    ["| [a](x:y) |\n|-|", "| a (x:y) |\n| --- |", /table cells/],
    [
      "[a](JavaScript:b()) [c](<java\tscript:d>) [e](data:,f)",
      "a (JavaScript:b()) c (java····script:d) e (data:,f)",
      /run code/,
    ],
    ["[a](page.html)", "a (page.html)", /incomplete/],
    ["\ta\n\u2003b", "····a\n····b", /indentation/],
    ["  - a", "- a", /no parent/],
    ["1. a\nb\n2. c", "1. a\nb\n2\\. c", /starts each list at 1/],
    ["- a\n1. b", "- a\n\n1. b", /between two lists/],
    ["a\0\x1b\ufffcb", "ab", /Control/],
  ];
  for (const [input, expected, warning] of examples) {
    const { markdown, warnings } = write(input);
    assert.equal(markdown, expected);
    const others = warnings.filter((text) => !warning.test(text));
    assert.equal(warnings.length - others.length, 1, input);
    assert.equal(others.length, input.includes("java\t") ? 1 : 0, input);
  }
});

Deno.test("styling that only a stored note has gives a warning when it is lost", () => {
  const note = doc([{ text: "a", font: "Georgia" }], line("b", { style: "bullet", align: "right" }), {
    ...table(["c"]),
    rightToLeft: true,
  });
  assert.match(toWritable(note).warnings.toSorted().join("\n"), /alignment.*\n.*right-to-left.*\n.*font/);
});

Deno.test("a note's own headings are a loss, and its title is not", () => {
  const lossesOf = (...lines) => whatARewriteDestroys(recogniseStyles(doc(...lines)));
  const title = line("Trip", { style: "title" });
  assert.deepEqual(lossesOf(title, "a", [{ text: "Imitated", bold: true, size: 18 }]), []);
  assert.deepEqual(
    lossesOf(title, line("Days", { style: "heading" }), line("Monday", { style: "subheading" })),
    [
      'the heading style of "Days", "Monday"',
    ],
  );
  assert.deepEqual(toWritable(toWritable(fromMarkdown("# a\n## b")).document).warnings, []);
});

Deno.test("each line is its own element, with no font size for body text", () => {
  assert.equal(html(fromMarkdown("a\nb\n\nc")), "<div>a</div><div>b</div><div><br></div><div>c</div>");
  assert.equal(html(doc()), "<div><br></div>");
});

Deno.test("text and link targets cannot become HTML", () => {
  assert.equal(
    html(doc([{ text: '<img src="x">&lt;', link: 'x:"><b>&lt;' }])),
    '<div><a href="x:&quot;&gt;&lt;b&gt;&amp;lt;">&lt;img src=&quot;x&quot;&gt;&amp;lt;</a></div>',
  );
});

Deno.test("a rewrite's losses are named, in cells too", () => {
  const note = doc(
    [embed("attachment", "photo.png", { id: "A" }), embed("tag", "#travel"), embed("divider", "")],
    ...[true, undefined, undefined].map((done) => line("a", { style: "checklist", done })),
    line("b", { quote: 1 }),
    line("c", { quote: 1 }),
    table([embed("tag", "#travel"), embed("mention", "Landlord"), { text: "d", highlight: true }]),
    [
      embed("note_link", "Trip", { url: "x:y" }),
      embed("calculation", "= 4"),
      embed("missing", "[missing tag]"),
    ],
  );
  assert.deepEqual(
    whatARewriteDestroys(note).sort(),
    [
      'the attachment "photo.png"',
      "the tag #travel",
      "1 divider",
      "the mention of Landlord",
      'the link to the note "Trip"',
      "1 calculation",
      "1 unreadable attachment",
      "a checklist (3 items, 1 ticked)",
      "a block quote (2 lines)",
      "1 highlight",
    ].sort(),
  );
});

Deno.test("a title, lists, links, tables and typed #words do not stop a rewrite", () => {
  assert.deepEqual(whatARewriteDestroys(fromMarkdown("# a\n1. [b](x:y) #c\n| d |\n|-|")), []);
});

Deno.test("the losses of a huge note make a short list", () => {
  const files = Array.from(
    { length: 1000 },
    (_, id) => embed("attachment", "a".repeat(500), { id: `${id}` }),
  );
  const losses = whatARewriteDestroys(doc(files));
  assert.equal(losses.at(-1), "995 more attachments");
  assert.ok(losses.join().length < 500);
});

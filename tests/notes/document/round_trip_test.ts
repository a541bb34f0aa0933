import assert from "node:assert/strict";
import * as fc from "fast-check";
import { marked } from "marked";
import { fromHtml } from "../../../lib/notes/document/from_html.ts";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { fromText } from "../../../lib/notes/document/from_text.ts";
import { plainText } from "../../../lib/notes/document/plain_text.ts";
import { spanGroups } from "../../../lib/notes/document/spans.ts";
import { recogniseStyles } from "../../../lib/notes/document/recognise_styles.ts";
import { toNotesHtml } from "../../../lib/notes/document/to_html.ts";
import { toMarkdown } from "../../../lib/notes/document/to_markdown.ts";
import { toWritable } from "../../../lib/notes/document/writable.ts";
import { importHtml } from "../../simulated_mac/notes/html_import.ts";
import { awkwardDocument, awkwardMarkdown, awkwardSpans, check, doc, line } from "./samples.ts";

const anyDocument = fc.oneof(
  awkwardDocument,
  awkwardMarkdown.map(fromMarkdown),
  awkwardMarkdown.map(fromText),
);
const written = (document) => toWritable(document).document;
const allSpans = ({ blocks }) => blocks.flatMap(spanGroups).flat();
const ink = (document) => plainText(document).replace(/\s/g, "");
const links = (document) => new Set(allSpans(document).flatMap((span) => span.link ?? []));

/** Each visible character, with the marks that Markdown can show. */
const markedCharacters = (document) =>
  allSpans(document).flatMap(({ text, bold, italic, strike, underline, highlight, baseline, code, link }) =>
    [...text.replace(/\s/g, "")].map((char) =>
      JSON.stringify({ char, bold, italic, strike, underline, highlight, baseline, code, link })
    )
  );
const oneLine = awkwardSpans.map((spans) => doc(line(spans.map((span) => ({ ...span, embed: undefined })))));

Deno.test("the Markdown of any document reads back as the same Markdown", async () => {
  await check(anyDocument, (document) => {
    const markdown = toMarkdown(document);
    assert.equal(toMarkdown(fromMarkdown(markdown)), markdown);
  });
});

Deno.test("every character keeps its marks through Markdown", async () => {
  await check(oneLine, (document) => {
    assert.deepEqual(markedCharacters(fromMarkdown(toMarkdown(document))), markedCharacters(document));
  });
});

Deno.test("an ordinary Markdown reader finds the same emphasis", async () => {
  const piece = fc.record({
    text: fc.constantFrom("a", "b c", " ", "a ", ".", "(x)", "字", "a*", "_"),
    ...Object.fromEntries(
      ["bold", "italic", "strike"].map((mark) => [mark, fc.constantFrom(true, undefined)]),
    ),
  });
  await check(fc.array(piece, { maxLength: 6 }).map((spans) => doc(line(spans))), (document) => {
    const html = marked.parseInline(toMarkdown(document));
    assert.deepEqual(markedCharacters(fromHtml(html)), markedCharacters(document));
  });
});

Deno.test("once written and read, a body is unchanged by writing it back", async () => {
  await check(anyDocument, (document) => {
    const first = written(document);
    const second = written(fromMarkdown(toMarkdown(first)));
    assert.equal(toMarkdown(second), toMarkdown(first));
    assert.equal(ink(second), ink(first));
    assert.deepEqual(links(second), links(first));
  });
});

Deno.test("toWritable changes nothing the second time", async () => {
  await check(anyDocument, (document) => assert.deepEqual(written(written(document)), written(document)));
});

Deno.test("a write keeps every visible character in order, and every address as a link or as text", async () => {
  await check(anyDocument, (document) => {
    const after = written(document);
    const kept = ink(after);
    const shown = allSpans(document).filter((span) => span.embed?.kind !== "divider").map((span) =>
      span.text
    );
    let at = 0;
    for (const char of shown.join("").replace(/\s/g, "")) assert.ok(at = kept.indexOf(char, at) + 1, char);
    for (const { text, link, embed } of allSpans(document)) {
      if (!link || !text || embed) continue;
      assert.ok(links(after).has(URL.parse(link)?.href) || kept.includes(link.replace(/\s/g, "")), link);
    }
  });
});

const STYLES = { numbered: "number", monospaced: "mono" };

/** The simulated Notes' lines, as the Document that reading them gives. */
function stored(lines) {
  const spansOf = ({ text }) =>
    text.map(({ font, color, ...run }) => ({ ...run, code: font && true, color: color?.toUpperCase() }));
  const cellOf = ({ lines }) => lines.flatMap((each) => [{ text: "\u2028" }, ...spansOf(each)]).slice(1);
  const blocks = lines.map((each) => {
    if (each.table) return { kind: "table", rows: each.table.map((row) => row.map(cellOf)) };
    const { style = "body", indent = 0, align } = each;
    return line(spansOf(each), { style: STYLES[style] ?? style, indent, align });
  });
  return JSON.parse(JSON.stringify(recogniseStyles({ blocks })));
}

for (const version of [15, 26]) {
  Deno.test(`toWritable predicts what the simulated Notes of macOS ${version} makes of the HTML`, async () => {
    await check(anyDocument.map(written).filter(({ blocks }) => blocks.length > 0), (document) => {
      assert.deepEqual(stored(importHtml(toNotesHtml(document), { version })), document);
    }, 700);
  });
}

Deno.test("headings read back at each of Notes' text sizes", () => {
  const markdown = "# Title\n## Heading\n**bold**\nbody";
  for (const textSize of [0, 1, 2]) {
    const lines = importHtml(toNotesHtml(written(fromMarkdown(markdown))), { textSize });
    assert.equal(toMarkdown(stored(lines)), markdown);
  }
});

Deno.test("the HTML for Notes reads back as the same Markdown", async () => {
  await check(anyDocument.map(written), (document) => {
    assert.equal(toMarkdown(recogniseStyles(fromHtml(toNotesHtml(document)))), toMarkdown(document));
  }, 700);
});

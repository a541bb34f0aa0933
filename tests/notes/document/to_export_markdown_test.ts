import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { fromMarkdown as parse } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { fromMarkdown } from "../../../lib/notes/document/from_markdown.ts";
import { fromText } from "../../../lib/notes/document/from_text.ts";
import { Numbering } from "../../../lib/notes/document/numbering.ts";
import { isHeading, isListItem, spanGroups, textOf } from "../../../lib/notes/document/spans.ts";
import { toExportMarkdown } from "../../../lib/notes/document/to_export_markdown.ts";
import { connect } from "../../support/client.ts";
import { readContent } from "../../../lib/notes/store/content.ts";
import { openNotes } from "../../support/notes.ts";
import { awkwardDocument, awkwardMarkdown, check, doc, embed, line } from "./samples.ts";

const NOWHERE = { attachment: () => undefined, note: () => undefined };
const exported = (document, targets = NOWHERE) => toExportMarkdown(document, targets);
const treeOf = (markdown) => parse(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const ink = (text) => text.replace(/\s/g, "");
const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const shown = (node) =>
  ink(
    nodesOf(node).map(({ type, value = "" }) => type === "html" && /^<\/?\w+>$/.test(value) ? "" : value)
      .join(""),
  );

/** What a GFM reader finds: one entry for each line that shows something. */
function found(node, quote = 0, level = 0) {
  const below = (children, ...place) => children.flatMap((child) => found(child, ...place));
  switch (node.type) {
    case "root":
    case "blockquote":
      return below(node.children, quote + (node.type === "root" ? 0 : 1), level);
    case "list":
      return node.children.flatMap(({ checked, children: [text, ...rest] }, index) => [
        { as: node.ordered ? node.start + index : checked ?? "bullet", quote, level, text: shown(text) },
        ...below(rest, quote, level + 1),
      ]);
    case "table":
      return [{ rows: node.children.map((row) => row.children.map(shown)) }];
    case "code":
      return node.value.split("\n").map(ink).filter(Boolean).map((text) => ({
        as: "code",
        quote,
        level,
        text,
      }));
    case "paragraph": {
      const lines = [[]];
      for (const child of node.children) child.type === "break" ? lines.push([]) : lines.at(-1).push(child);
      return lines.map((children) => ({ as: "text", quote, level, text: shown({ children }) })).filter((
        { text },
      ) => text);
    }
    default:
      return [{ as: node.depth ? `h${node.depth}` : node.type, quote, level, text: shown(node) }];
  }
}

/** The same entries, from the note. */
function expected({ blocks }) {
  const numbering = new Numbering();
  let open = [];
  return blocks.flatMap((block) => {
    const number = numbering.next(block);
    if (block.kind === "table") {
      open = [];
      return { rows: block.rows.map((row) => row.map((cell) => ink(textOf(cell)))) };
    }
    const { style, quote, indent, spans } = block;
    const text = ink(textOf(spans));
    if (isListItem(block)) {
      open = open.filter((item) => item.quote === quote && item.indent < indent);
      const as = number ?? (style === "checklist" ? Boolean(block.done) : "bullet");
      return { as, quote, level: open.push(block) - 1, text };
    }
    const hasLink = spans.some(({ link }) => link);
    if (text || hasLink || style === "mono") open = [];
    const as = isHeading(block)
      ? `h${["title", "heading", "subheading"].indexOf(style) + 1}`
      : style === "mono" && !hasLink
      ? "code"
      : "text";
    const lines = as === "code" ? textOf(spans).split("\u2028").map(ink) : [text];
    return lines.filter(Boolean).map((text) => ({ as, quote, level: 0, text }));
  });
}

function assertFound(document) {
  const markdown = exported(document);
  const tree = treeOf(markdown);
  assert.deepEqual(found(tree), expected(document), markdown);
  const links = nodesOf(tree).map(({ url }) => url);
  for (const { link } of document.blocks.flatMap(spanGroups).flat()) {
    if (link) assert.ok(links.includes(link), link);
  }
}

/** Embeds become words or links, which other tests cover. */
function withoutEmbeds({ blocks }) {
  const plain = (spans) =>
    spans.filter(({ embed }) => !embed).map(({ link, ...span }) =>
      link?.includes(":") && ink(span.text) ? { ...span, link } : span
    );
  return {
    blocks: blocks.map((block) =>
      block.rows
        ? { ...block, rows: block.rows.map((row) => row.map(plain)) }
        : { ...block, spans: plain(block.spans) }
    ),
  };
}

Deno.test("a GFM reader finds every line, heading, item, tick, table and link of any note", async () => {
  const anyDocument = fc.oneof(
    awkwardDocument,
    awkwardMarkdown.map(fromMarkdown),
    awkwardMarkdown.map(fromText),
  );
  await check(anyDocument.map(withoutEmbeds), assertFound, 1000);
});

Deno.test("an everyday note is plain to read", () => {
  const body =
    "# Trip\nBook **soon**, at https://a.example/a_b\nsnake_case\n\n1. a\n   - [x] b\nc\n---\n| d |\n|-|\ne";
  assert.equal(
    exported(fromMarkdown(body)),
    "# Trip\nBook **soon**, at https://a.example/a_b  \nsnake_case\n\n1. a\n    - [x] b\n\nc\n\n---\n\n| d |\n| --- |\n\ne",
  );
});

Deno.test("lists that only touch stay apart", () => {
  const tree = treeOf(exported(fromMarkdown("- a\n\n- b\n- [ ] c\n1. d\n2. e\n\n1. f")));
  assert.deepEqual(tree.children.map(({ children }) => children.length), [1, 1, 1, 2, 1]);
});

Deno.test("Obsidian's own markup stays text, and only a real tag is a tag", () => {
  assert.equal(
    exported(doc(["[[a]] ==b== %%c%% $d$ #e C# #1 ", embed("tag", "#trip"), " ^f"])),
    "\\[\\[a\\]\\] \\=\\=b\\=\\= \\%\\%c\\%\\% \\$d\\$ \\#e C# #1 #trip \\^f",
  );
});

Deno.test("attachments and links to notes lead to their files", () => {
  const files = {
    A: { path: "files/a (1) #é%.png" },
    B: { path: "files/b.pdf" },
    C: { url: "https://a.example/" },
  };
  const targets = {
    attachment: (id) => files[id],
    note: (url) => url === "notes:1" ? "../Work/a: b.md" : undefined,
  };
  const note = doc(
    line(embed("attachment", "a", { id: "A", picture: true }), { style: "mono" }),
    ...["B", "C", "D"].map((id) => [embed("attachment", "", { id })]),
    [embed("note_link", "Plan", { url: "notes:1" }), embed("note_link", "Gone", { url: "notes:2" })],
    [{ text: "typed", link: "notes:1" }],
  );
  const tree = treeOf(exported(note, targets));
  assert.deepEqual(
    nodesOf(tree).filter(({ url }) => url).map((
      node,
    ) => [node.alt ?? shown(node), decodeURIComponent(node.url)]),
    [["a", files.A.path], ["b.pdf", files.B.path], [files.C.url, files.C.url], ["Plan", "../Work/a: b.md"], [
      "Gone",
      "notes:2",
    ], ["typed", "../Work/a: b.md"]],
  );
  assert.match(shown(tree), /\[missingattachment\]/);
});

Deno.test("an address with no scheme never becomes a link among the exported files", () => {
  const addresses = ["www.a.example", "example.com/a", "me@a.example", "../page.html", "/etc/hosts", "#top"];
  assert.deepEqual(addresses.map((link) => exported(doc([{ text: "a", link }]))), [
    "[a](https://www.a.example)",
    "[a](https://example.com/a)",
    "[a](mailto:me@a.example)",
    "a (../page.html)",
    "a (/etc/hosts)",
    "a (\\#top)",
  ]);
});

const corpus = Deno.env.get("NOTES_CORPUS");

Deno.test(
  { name: "a GFM reader finds the structure of every real note and blob", ignore: !corpus },
  async () => {
    const facts = JSON.parse(Deno.readTextFileSync(join(corpus, "expected.json")));
    const blobs = (kind) =>
      Object.keys(facts.blobs).filter((name) => facts.blobs[name].kind === kind)
        .map((name) => Deno.readFileSync(join(corpus, "blobs", name)));
    const documents = blobs("body").map((blob) => readContent(blob, { find: () => undefined }).document);
    await using tables = await openNotes({
      notes: blobs("table").map((blob) => ["T", { table: [["a"]], blob }]),
    });
    const bodies = await tables.all("notes_get_folder");
    for (const store of Object.keys(facts.stores)) {
      await using server = await connect(["--notes-dir", join(corpus, "stores", store)]);
      bodies.push(...await server.all("notes_get_folder"));
    }
    documents.push(...bodies.flatMap(({ body }) => body ? fromMarkdown(body) : []));
    assert.ok(documents.length > 30);
    for (const document of documents) assertFound(withoutEmbeds(document));
  },
);

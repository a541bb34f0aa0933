import * as fc from "fast-check";
import assert from "node:assert/strict";
import { runs } from "../../support/random.ts";
import { openNotes } from "../../support/notes.ts";

const SEED = 20261225;
const pieces = (...choices) =>
  fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 14 }).map((parts) => parts.join(""));
const squeezed = (text) => text.replace(/\s/g, "");
const hostile = pieces(
  ...`"'\\\`$<>&;{}()/é東`,
  "💻",
  "\u2028",
  "\n",
  " ",
  "${1}",
  "</div>",
  "&amp;",
  "\\u0041",
  '");throw 1;//',
  "--",
);

Deno.test("any string reaches the script unchanged, and stays text", async () => {
  await using notes = await openNotes({ folders: ["F"] });
  const identifier = notes.mac.folder("F").id;
  const anyName = fc.oneof(hostile, fc.string({ unit: "binary" }), fc.constant('say "So" now \ud83d\0'))
    .map((name) => `<${name.replace(/[\r\n\u2028\u2029]/g, "")}>`);
  await fc.assert(
    fc.asyncProperty(anyName, hostile, async (name, body) => {
      await notes.call("notes_rename_folder", { identifier, new_name: name });
      assert.equal(notes.mac.folder(identifier).name, name);
      const { id } = await notes.call("notes_create", { name: 'say "So" now', body, format: "text" });
      assert.equal(squeezed(notes.mac.note(id).text), squeezed(`say "So" now${body}`));
    }),
    { seed: SEED, numRuns: runs(60) },
  );
  assert.ok(notes.mac.runs.every(({ source }) => /^[\n -~]*$/.test(source)));
});

const inline = pieces(
  "word",
  "é",
  " ",
  "  ",
  "**",
  "*",
  "_",
  "~~",
  "`",
  "<u>",
  "</u>",
  "<br>",
  "[a](https://example.com/a)",
  "[",
  "]",
  "|",
  "\\",
  "#",
  "&",
  "<",
);
const markdownLine = fc.oneof(
  fc.tuple(
    fc.constantFrom("", "", "# ", "## ", "### ", "- ", "  - ", "1. ", "   1. ", "- [x] ", "> ", "    "),
    inline,
  ).map((parts) => parts.join("")),
  fc.constantFrom(
    "",
    "---",
    "```\n  code\n\nmore\n```",
    "| a | [b](https://example.com/b) |\n|---|---|\n| | **c** |",
  ),
);

Deno.test("a body, once written and read, is unchanged by writing it back, and was foreseen exactly", async () => {
  await using notes = await openNotes({}, { lagging: true });
  await fc.assert(
    fc.asyncProperty(fc.array(markdownLine, { maxLength: 7 }), async (lines) => {
      const { id } = await notes.call("notes_create", { name: "T", body: lines.join("\n") });
      const foreseen = await notes.body(id);
      notes.mac.flush();
      const body = await notes.body(id);
      assert.equal(foreseen, body);
      assert.equal((await notes.update(id, { body })).unchanged, true);
      const copy = await notes.call("notes_create", { name: "T", body });
      notes.mac.flush();
      assert.equal(await notes.body(copy.id), body);
    }),
    { seed: SEED, numRuns: runs(100) },
  );
});

const link = fc.nat(99).map((n) => `https://example.com/${n}?a=1&b=%22&amp;`);
const sometimes = (value, freq = 4) => fc.oneof({ weight: freq, arbitrary: fc.constant(undefined) }, value);
const span = fc.record({
  text: pieces("word", "*", "<b>", "&", " ", "💻", "\t", "|", "\u2028"),
  bold: sometimes(fc.constant(true)),
  font: sometimes(fc.constantFrom("Menlo", "Georgia"), 9),
  link: sometimes(link),
  highlight: sometimes(fc.constant("pink"), 60),
}).filter(({ link, text }) => !link || text.trim() !== "");
const spans = fc.array(
  fc.oneof({ weight: 40, arbitrary: span }, fc.constantFrom({ tag: "t" }, { image: "a.png" })),
  { maxLength: 3 },
);
const storedLine = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      text: spans,
      style: sometimes(
        fc.constantFrom("title", "heading", "subheading", "monospaced", "bullet", "dash", "numbered"),
        1,
      ),
      indent: sometimes(fc.nat(3)),
    }),
  },
  fc.record({
    table: fc.array(fc.array(spans, { minLength: 2, maxLength: 2 }), { minLength: 1, maxLength: 2 }),
  }),
);

function inventory(paragraphs) {
  const all = paragraphs.flatMap((paragraph) => paragraph.spans);
  const tables = all.flatMap(({ attachment }) => attachment?.table ? [attachment.table] : []);
  return {
    text: squeezed(all.map(({ text }) => text).join("")),
    links: [...new Set(all.flatMap(({ link }) => link ?? []))],
    tables: tables.map((rows) => rows.map((row) => row.map(cellInventory))),
  };
}

/** Notes drops a link in a cell, so its target is kept there as text in brackets. */
function cellInventory(cell) {
  const { text, links } = inventory(cell);
  const shown = /\((https:[^)]*)\)/g;
  const targets = [...links, ...Array.from(text.matchAll(shown), ([, target]) => target)];
  return { text: text.replace(shown, ""), links: [...new Set(targets)] };
}

Deno.test("an append keeps all text, links and tables, or is refused", async () => {
  await using notes = await openNotes({});
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(storedLine, { maxLength: 5 }), async (lines) => {
      const id = notes.mac.user.create({ title: "T", lines });
      const before = notes.mac.note(id);
      const { reply } = await notes.raw("notes_update", { identifier: id, mode: "append", body: "END" });
      outcomes.add(reply.error?.code ?? "written");
      if (reply.error) return assert.deepEqual(notes.mac.note(id), before);
      const kept = inventory(before.paragraphs);
      assert.deepEqual(inventory(notes.mac.note(id).paragraphs), { ...kept, text: `${kept.text}END` });
    }),
    { seed: SEED, numRuns: runs(150) },
  );
  assert.deepEqual([...outcomes].sort(), ["would_lose_content", "written"]);
});

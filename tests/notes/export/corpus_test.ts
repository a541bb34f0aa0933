// Real stores and blobs, with their expected answers, from the folder named by NOTES_CORPUS.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { textOf, workplace } from "./support.ts";

const corpus = Deno.env.get("NOTES_CORPUS") && resolve(Deno.env.get("NOTES_CORPUS"));
const expected = corpus && JSON.parse(Deno.readTextFileSync(join(corpus, "expected.json")));
const NODE_OF_STYLE = { title: "heading", body: "paragraph", mono: "code" };

Deno.test(
  "every real store exports with the expected notes, structure and files",
  { ignore: !corpus },
  async () => {
    for (const [name, { sameNotesAs = name }] of Object.entries(expected.stores)) {
      using place = workplace(join(corpus, "stores", name));
      const { notes, summary } = await place.export();
      const { accounts: [account], notes: all } = expected.stores[sameNotesAs];
      const live = all.filter(({ trashed }) => !trashed);
      assert.equal(Object.keys(notes).length, live.length);
      for (const facts of live) {
        const { id, title, folder, created, modified, tags, pinned, attachments } = facts;
        const path = `${account.name}/${folder}/${title}.md`;
        const note = notes[path];
        assert.deepEqual(note.front, { id, created, modified, tags, pinned });
        assert.equal(Math.floor(note.modified / 1000), Date.parse(modified) / 1000);
        assert.equal(textOf(note.all("heading")[0]), title);
        for (const text of facts.contains) assert.ok(note.text.includes(text), `${path}: ${text}`);
        for (const text of facts.mustNotContain ?? []) assert.ok(!note.body.includes(text));
        assert.deepEqual(note.items, facts.checklist ?? []);
        assert.deepEqual(note.tables, attachments.filter(({ cells }) => cells).map(({ cells }) => cells));
        const files = attachments.filter(({ path }) => path);
        const present = files.filter(({ fileInCorpus }) => fileInCorpus && name === sameNotesAs);
        assert.deepEqual(
          note.links.map((link) => Deno.readFileSync(join(place.out, link))),
          present.map(({ path }) => Deno.readFileSync(join(place.store, path))),
        );
        assert.equal(summary.includes(path), facts.locked || present.length < files.length, path);
      }
    }
  },
);

Deno.test("every real blob exports with its headings, items, ticks, tables, links and words", {
  ignore: !corpus,
}, async () => {
  const blobs = Object.entries(expected.blobs);
  using place = workplace({
    notes: blobs.map(([title, { kind }]) => {
      const blob = Deno.readFileSync(join(corpus, "blobs", title));
      if (kind === "body") return { title, data: blob };
      return {
        title,
        lines: [kind === "table" ? { table: [["stand-in"]], blob } : { audio: "a.m4a", blob }],
      };
    }),
  });
  const { notes } = await place.export();
  for (const [name, facts] of blobs) {
    const note = notes[`iCloud/Notes/${name}.md`];
    for (const { text, style, done = null, quote } of facts.paragraphs ?? []) {
      const isFound = style in NODE_OF_STYLE
        ? note.all(NODE_OF_STYLE[style]).some((node) => textOf(node).includes(text))
        : note.items.some((item) => item.text.trim() === text && item.done === done);
      assert.ok(isFound, `${name}: ${text}`);
      if (quote) assert.ok(note.all("blockquote").some((node) => textOf(node).includes(text)), text);
    }
    for (const text of [facts.contains, facts.transcript, facts.summary].flat().filter(Boolean)) {
      assert.ok(note.text.replace(/\s/g, "").includes(text.replace(/\s/g, "")), `${name}: ${text}`);
    }
    for (const { link } of facts.spans ?? []) assert.ok(!link || note.links.includes(link), link);
    if (facts.linkCount) assert.equal(note.links.length, facts.linkCount);
    if (facts.cells) assert.deepEqual(note.tables, [facts.cells]);
  }
});

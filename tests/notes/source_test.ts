import assert from "node:assert/strict";
import { fromText } from "../../lib/notes/document/from_text.ts";
import { Digests } from "../../lib/notes/library/digests.ts";
import { Library } from "../../lib/notes/library/library.ts";
import { listNotes } from "../../lib/notes/read/list.ts";
import { searchNotes } from "../../lib/notes/read/search.ts";
import { wordsOfText } from "../../lib/notes/source.ts";

/** A source that is no database, and knows only each note's text. */
function sourceOf(texts) {
  const account = { key: 1, identifier: "mail", name: "Mail" };
  const folders = [
    { id: "inbox", name: "Notes", account },
    { id: "smart", name: "Lists", account, smartQuery: '{"type":{"checklist":true}}' },
  ];
  const notes = texts.map((text, key) => ({
    id: `mail-${key}`,
    key,
    name: text.split("\n")[0],
    folderId: "inbox",
  }));
  const source = {
    catalog: { accounts: [account], folders, notes },
    keyOf: (id) => notes.find((note) => note.id === id)?.key,
    hasSaved: (id) => source.keyOf(id) !== undefined,
    readerFor: () => source,
    contentOf: ({ key }) => ({
      document: fromText(texts[key]),
      text: texts[key],
      state: "partial",
      warnings: [],
      attachments: [],
    }),
    wordsOf: ({ key }) => wordsOfText(texts[key]),
    snippetOf: ({ key }) => texts[key].split("\n")[1],
    flagsOf: () => undefined,
  };
  return source;
}

Deno.test("notes are listed and searched from a source that is no database, and what it cannot tell fails", async () => {
  const source = sourceOf(["Rent\ncall the landlord", "Trip\npack the tent"]);
  const { signal } = new AbortController();
  const call = {
    now: Temporal.Now.zonedDateTimeISO(),
    cancelled: signal,
    stopping: signal,
    expired: signal,
    progress() {},
  };
  const context = { call, library: new Library(source, source.catalog, new Digests()), warnings: [] };
  const names = (notes) => Array.from(notes, ({ name }) => name);
  assert.deepEqual(names((await listNotes(context, { ids: ["mail-1"] })).show(0, 9)), ["Trip"]);
  assert.deepEqual(names((await searchNotes(context, { query: "tent" })).show(0, 9)), ["Trip"]);
  assert.deepEqual(names((await searchNotes(context, { query: "landlrod" })).similar), ["Rent"]);
  await assert.rejects(listNotes(context, { folder: "Lists" }), { code: "unsupported" });
});

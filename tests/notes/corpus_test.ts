// Real stores and blobs, with their expected answers, from the folder named by NOTES_CORPUS.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { readContent } from "../../lib/notes/store/content.ts";
import { readTable } from "../../lib/notes/store/blobs/table.ts";
import { connect, runMain } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { tempDir } from "../support/temp.ts";

const corpus = Deno.env.get("NOTES_CORPUS") && resolve(Deno.env.get("NOTES_CORPUS"));
const expected = corpus && JSON.parse(Deno.readTextFileSync(join(corpus, "expected.json")));
const test = (name, fn) => Deno.test({ name, ignore: !corpus, fn });
const blob = (name) => Deno.readFileSync(join(corpus, "blobs", name));
const blobsOf = (kind) => Object.entries(expected.blobs).filter(([, facts]) => facts.kind === kind);
const tableLines = (cells) => cells.map((row) => `| ${row.join(" | ")} |`);
const tableOf = ([header, ...rows]) => tableLines([header, header.map(() => "---"), ...rows]).join("\n");

for (const store of ["macos-12", "macos-13", "macos-14", "macos-15", "macos-26", "macos-26-wal"]) {
  test(`the real ${store} store gives the expected answers, and is left as it was`, async () => {
    const dir = join(corpus, "stores", store);
    const facts = expected.stores[expected.stores[store].sameNotesAs ?? store];
    const files = () =>
      [...Deno.readDirSync(dir)].map(({ name }) => [name, Deno.statSync(join(dir, name)).mtime]);
    const before = files();
    await using server = await connect(["--notes-dir", dir]);

    const folders = await server.all("notes_list_folders");
    assert.deepEqual(
      folders.map(({ path, isTrash = false, noteCount, account }) => [path, isTrash, noteCount, account]),
      facts.folders.map(({ path, trash, notes }) => [path, trash, notes, facts.accounts[0].name]),
    );
    const ids = (notes) => notes.map(({ id }) => id).sort();
    assert.deepEqual(ids(await server.all("notes_list")), ids(facts.notes.filter((note) => !note.trashed)));
    assert.deepEqual(
      ids(await server.all("notes_recently_deleted")),
      ids(facts.notes.filter((note) => note.trashed)),
    );
    assert.deepEqual(
      (await server.all("notes_list_tags")).map(({ tag }) => tag),
      facts.notes.flatMap(({ tags }) => tags),
    );
    for (const note of facts.notes) await checkNote(server, note, dir, store);
    for (const { pk, entity } of facts.hiddenRows) {
      const id = `x-coredata://${facts.storeUuid}/${entity}/p${pk}`;
      await server.fails("notes_get", { identifier: id }, "not_found");
      await server.fails("notes_list", { folder: id }, "not_found");
    }
    // The locked note has that word, and so has the attached PDF.
    const { results } = await server.call("notes_search", { query: "secret" });
    assert.deepEqual(results.filter(({ foundIn }) => foundIn?.filename !== "bitcoin.pdf"), []);
    assert.doesNotMatch(JSON.stringify(await server.all("notes_get_folder")), /secret/);
    assert.deepEqual(files(), before);
  });
}

async function checkNote(server, facts, dir, store) {
  const note = await server.call("notes_get", { identifier: facts.identifier });
  const { id, name, folder, trashed = false, locked = false, pinned = false, tags = [] } = note;
  assert.deepEqual(
    [id, name, folder, trashed, locked, pinned, tags],
    [facts.id, facts.title, facts.folder, facts.trashed, facts.locked, facts.pinned, facts.tags],
  );
  assert.equal(Date.parse(note.creationDate), Date.parse(facts.created));
  assert.equal(Date.parse(note.modificationDate), Date.parse(facts.modified));
  assert.equal(note.body === undefined, facts.locked);
  assert.equal(note.warnings === undefined, !facts.locked);
  const parts = [
    ...facts.contains,
    ...facts.tags.map((tag) => `#${tag}`),
    ...(facts.checklist ?? []).map(({ text, done }) => `- [${done ? "x" : " "}] ${text}`),
    ...(facts.boldUnderlined ?? []).map((text) => `<u>**${text}**</u>`),
    ...facts.attachments.filter(({ cells }) => cells).map(({ cells }) => tableOf(cells)),
  ];
  for (const part of parts) assert.ok(note.body.includes(part), `${part} is not in ${note.body}`);
  assert.deepEqual(
    note.attachments ?? [],
    facts.attachments.filter(({ path }) => path).map(({ identifier, filename, uti, path, fileInCorpus }) => ({
      id: identifier,
      filename,
      type: uti,
      ...(fileInCorpus && store !== "macos-26-wal" ? { filePath: join(dir, path) } : { missing: true }),
    })),
  );
}

test("the newest note of a real store is only in its log", async () => {
  using dir = tempDir();
  Deno.copyFileSync(join(corpus, "stores/macos-26-wal/NoteStore.sqlite"), join(dir.path, "NoteStore.sqlite"));
  await using server = await connect(["--notes-dir", dir.path]);
  assert.equal((await server.call("notes_list")).total, expected.stores["macos-26-wal"].withoutWal.liveNotes);
});

test("a real PDF comes with its stored preview", async () => {
  await using server = await connect(["--notes-dir", join(corpus, "stores/macos-26")]);
  const { attachments } = await server.call("notes_get", { identifier: "This note has an attachment" });
  const { content } = await server.raw("notes_get_attachment", { id: attachments[0].id });
  assert.equal(content[1].mimeType, "image/png");
});

test("the command line finds a note in a real store", async () => {
  const dir = join(corpus, "stores/macos-26");
  const { code, stdout } = await runMain(["--notes-dir", dir, "call", "notes_search", '{"query":"buried"}']);
  assert.equal(code, 0);
  assert.deepEqual(JSON.parse(stdout).results.map(({ name, foundIn }) => [name, foundIn?.filename]), [[
    "This is a deeply buried note",
    undefined,
  ], ["This note has an attachment", "bitcoin.pdf"]]);
});

function markdownOfSpan({ text, bold, italic, underline, strike, superscript, subscript, link, after = "" }) {
  const wraps = [[bold, "**"], [italic, "*"], [strike, "~~"], [underline, "<u>"], [superscript, "<sup>"], [
    subscript,
    "<sub>",
  ]];
  let markdown = link ? `[${text}](${link})` : text.trim();
  for (const [, open] of wraps.filter(([on]) => on)) markdown = open + markdown + open.replace("<", "</");
  return after + markdown;
}

function markdownOfParagraph({ text, style, done, quote }) {
  const marker =
    { title: "# ", bullet: "- ", dash: "- ", number: "1. ", checklist: done ? "- [x] " : "- [ ] " }[style];
  return (quote ? "> " : "") + (marker ?? "") + text.replaceAll("`", "\\`");
}

test("real bodies read as the expected Markdown", async () => {
  await using notes = await openNotes({
    notes: blobsOf("body").map(([name]) => ({ title: name, data: blob(name) })),
  });
  for (const [name, facts] of blobsOf("body")) {
    const body = await notes.body(name);
    const lines = body.split("\n").map((line) => line.trim());
    for (const line of (facts.paragraphs ?? []).map(markdownOfParagraph)) {
      assert.ok(lines.includes(line), `${name}: ${line}`);
    }
    for (const text of facts.contains ?? []) assert.ok(body.includes(text), `${name}: ${text}`);
    for (const span of (facts.spans ?? []).filter(({ color }) => !color)) {
      const markdown = markdownOfSpan(span);
      assert.ok(body.split(markdown).length - 1 >= (span.count ?? 1), `${name}: ${markdown}`);
    }
    if (facts.linkCount) assert.equal(body.match(/\]\(http/g).length, facts.linkCount);
    if (facts.attachments) assert.match(body, /\[missing tag\]/);
  }
});

test("real bodies keep their styles, levels and colours in the Document", () => {
  for (const [name, facts] of blobsOf("body")) {
    const { blocks } = readContent(blob(name), { find: () => undefined }).document;
    for (const { text, style, indent = 0, done = false } of facts.paragraphs ?? []) {
      const matches = (block) =>
        block.spans.map((span) => span.text).join("").trim() === text && block.style === style &&
        block.indent === indent && Boolean(block.done) === done;
      assert.ok(blocks.some(matches), `${name}: ${text}`);
    }
    const channels = (hex = "#") => Uint8Array.fromHex(hex.slice(1));
    for (const { text, color } of (facts.spans ?? []).filter((span) => span.color)) {
      const matches = (span) =>
        span.text.trim() === text &&
        channels(color).every((value, i) => Math.abs(value - channels(span.color)[i]) <= 1);
      assert.ok(blocks.flatMap(({ spans }) => spans).some(matches), `${name}: ${text} in ${color}`);
    }
  }
});

test("real tables read as the expected cells", async () => {
  const table = (name) => ({ table: [["stand-in"]], blob: blob(name) });
  await using notes = await openNotes({ notes: blobsOf("table").map(([name]) => [name, table(name)]) });
  for (const [name, { cells, rightToLeft }] of blobsOf("table")) {
    assert.ok((await notes.body(name)).endsWith(`\n${tableOf(cells)}`), name);
    assert.equal(readTable(blob(name)).rightToLeft, rightToLeft);
    assert.deepEqual(await notes.found(`"${cells[0][0]}"`), [name]);
  }
});

test("a real recording gives its transcript once", async () => {
  const [[name, { transcript, summary }]] = blobsOf("audio");
  await using notes = await openNotes({ notes: [["Memo", { audio: "memo.m4a", blob: blob(name) }]] });
  const [{ id, ...listed }] = (await notes.get("Memo")).attachments;
  assert.equal(listed.transcript, transcript);
  assert.equal((await notes.call("notes_get_attachment", { id })).summary, summary);
  assert.deepEqual(await notes.found("engineering"), ["Memo"]);
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import {
  bombStream,
  encryptedPdf,
  endlessPdf,
  FONT,
  loopingPdf,
  millionPagePdf,
  pdfOf,
  stream,
} from "../support/pdfs.ts";
import { tempDir } from "../support/temp.ts";

const corpus = Deno.env.get("NOTES_CORPUS");
const JAPANESE = `/Resources << /Font << /F << /Subtype /Type0 /Encoding /UniJIS-UCS2-H /DescendantFonts [
  << /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /FontDescriptor << /FontName /HeiseiMin-W3 >> >>] >> >> >>`;

/** A Mac with a note for each file, named like it. */
async function openFiles(files, options) {
  const notes = await openNotes({
    notes: Object.entries(files).map(([file, content]) => [file, { file, content }]),
  }, options);
  const listed = async (name) => (await notes.get(name)).attachments[0];
  const read = async (name, offset) =>
    notes.call("notes_get_attachment", { id: (await listed(name)).id, offset });
  async function whole(name) {
    const parts = [];
    for (let offset = 0; offset !== undefined;) {
      const reply = await read(name, offset);
      parts.push(reply.text);
      offset = reply.nextOffset;
    }
    return parts;
  }
  return { ...notes, listed, read, whole };
}

Deno.test("a long PDF is read whole by offset, is parsed once, and again when it has changed", async () => {
  const line = (page, index) => `Page ${page} line ${index} of a long report`;
  const pages = Array.from(
    { length: 30 },
    (_, page) => Array.from({ length: 90 }, (_, index) => line(page, index)).join("\n"),
  );
  await using notes = await openFiles({ "report.pdf": pdfOf(pages) });
  const first = await notes.read("report.pdf");
  assert.deepEqual([first.pages, first.truncated, first.warnings], [30, true, undefined]);
  const { open } = Deno;
  const opened = [];
  Deno.open = (path, options) => (opened.push(path), open(path, options));
  const parts = await notes.whole("report.pdf").finally(() => Deno.open = open);
  assert.ok(parts.length > 2 && !opened.includes(first.filePath));
  assert.equal(parts.join(""), pages.join("\n\n"));
  Deno.writeFileSync(first.filePath, pdfOf(["Signed"]));
  assert.equal((await notes.read("report.pdf")).text, "Signed");
});

Deno.test("a PDF without text says why", async () => {
  const cases = {
    "photo.pdf": [pdfOf([stream("0 0 9 9 re f")]), /no text layer/],
    "bank.pdf": [encryptedPdf(), /password/],
    "cut.pdf": [pdfOf(["Hello"]).slice(0, 200), /is damaged,/],
    "stream.pdf": [pdfOf([stream("no deflate", "/Filter /FlateDecode")]), /is damaged,/],
    "loop.pdf": [loopingPdf(), /is damaged,/],
    "japanese.pdf": [pdfOf([stream("BT /F 9 Tf <8acb6c42> Tj ET")], { resources: JAPANESE }), /a font/],
    "huge.pdf": [pdfOf(["Hello"]), /larger than 100 MB/],
  };
  await using notes = await openFiles(
    Object.fromEntries(Object.entries(cases).map(([name, [content]]) => [name, content])),
  );
  Deno.truncateSync((await notes.listed("huge.pdf")).filePath, 100e6 + 1);
  for (const [name, [, cause]] of Object.entries(cases)) {
    const { text, warnings, filePath } = await notes.read(name);
    assert.deepEqual([text, warnings.length, existsSync(filePath)], [undefined, 1, true], name);
    assert.match(warnings[0], cause, name);
  }
});

Deno.test("what was filled into a PDF's form, or typed onto it, follows the page's text", async () => {
  const annotations = [
    "/Widget /FT /Tx /T (f1) /TU (Tenant) /V (Erika Muster)",
    "/Widget /FT /Tx /T (Left blank)",
    "/Widget /FT /Tx /T (PIN) /Ff 8192 /V (1234)",
    "/Widget /FT /Btn /T (Pets) /V /Off",
    "/FreeText /Contents (Paid in May)",
  ].map((entries) => `<< /Rect [0 0 9 9] /Subtype ${entries} >>`);
  const resources = `${FONT} /Annots [${annotations.join(" ")}]`;
  await using notes = await openFiles({ "form.pdf": pdfOf(["Lease"], { resources }) });
  const { text, warnings } = await notes.read("form.pdf");
  assert.deepEqual([text.split("\n").sort(), warnings], [
    ["Lease", "Paid in May", "Tenant: Erika Muster"],
    undefined,
  ]);
});

Deno.test("a PDF that inflates without end is stopped at the memory limit, and keeps its earlier pages", async () => {
  await using notes = await openFiles({
    "bomb.pdf": pdfOf(["Before", bombStream()]),
    "good.pdf": pdfOf(["Fine"]),
  });
  const [bomb, good] = await Promise.all([notes.read("bomb.pdf"), notes.read("good.pdf")]);
  assert.deepEqual([bomb.text, bomb.pages, good.text], ["Before", 2, "Fine"]);
  assert.match(bomb.warnings[0], /more than 512 MB of memory/);
});

Deno.test("an endless page and a million pages are stopped within the call's time, and hold up no other call", async () => {
  await using notes = await openFiles({ "endless.pdf": endlessPdf(), "million.pdf": millionPagePdf() }, {
    host: { limitMs: 4_000 },
  });
  for (const name of ["endless.pdf", "million.pdf"]) {
    const { id } = await notes.listed(name);
    const reading = notes.call("notes_get_attachment", { id });
    assert.equal((await Promise.race([reading, notes.call("notes_list")])).total, 2);
    assert.match((await reading).warnings[0], /time for reading it/);
  }
});

Deno.test("a PDF's script and launch action are not run", async () => {
  using dir = tempDir();
  const proof = join(dir.path, "ran");
  const script = `console.log\\('{"text":"ran"}'\\); Deno.writeTextFileSync\\("${proof}", ""\\)`;
  const launch = `<< /S /Launch /F (/usr/bin/touch) /Unix << /F (/usr/bin/touch) /P (${proof}) >> >>`;
  const catalog = `/OpenAction << /S /JavaScript /JS (${script}) /Next ${launch} >>`;
  await using notes = await openFiles({ "form.pdf": pdfOf(["Only this"], { catalog }) });
  assert.equal((await notes.read("form.pdf")).text, "Only this");
  assert.ok(!existsSync(proof));
});

Deno.test("a text file is read whole by offset, and any other file is left alone", async () => {
  const long = 'Grüße 😀 "quoted"\n'.repeat(5_000);
  await using notes = await openFiles({
    "long.txt": long,
    "SHEET.CSV": "\ufeffa,b\r\n1,2",
    "old.txt": Buffer.from("café", "latin1"),
    "wide.txt": Buffer.from("\ufeffhello", "utf16le"),
    "archive.zip": "PK",
  });
  assert.equal((await notes.whole("long.txt")).join(""), long);
  assert.equal((await notes.read("SHEET.CSV")).text, "a,b\r\n1,2");
  const [old, wide, zip] = await Promise.all(
    ["old.txt", "wide.txt", "archive.zip"].map((name) => notes.read(name)),
  );
  assert.deepEqual([old.text, wide.text, zip.text, zip.warnings], [
    "caf\ufffd",
    undefined,
    undefined,
    undefined,
  ]);
  for (const { warnings } of [old, wide]) assert.match(warnings[0], /not UTF-8/);
});

Deno.test("the real PDF gives its words and its number of pages", { ignore: !corpus }, async () => {
  await using server = await connect(["--notes-dir", join(corpus, "stores", "macos-26")]);
  const [note] = await server.all("notes_query_where", { has: "pdf" });
  const { attachments } = await server.call("notes_get", { identifier: note.id });
  const { id } = attachments.find(({ type }) => type === "com.adobe.pdf");
  const { text, pages, warnings } = await server.call("notes_get_attachment", { id });
  assert.deepEqual([pages, warnings], [9, undefined]);
  assert.match(text, /^Bitcoin: A Peer-to-Peer Electronic Cash System\n[^]*References/);
});

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { connect } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import {
  bombStream,
  cjkPdf,
  encryptedPdf,
  endlessPdf,
  FONT,
  loopingPdf,
  millionPagePdf,
  pdfOf,
  picture,
  stream,
  typesetPdf,
} from "../support/pdfs.ts";
import { isLong } from "../support/random.ts";
import { tempDir } from "../support/temp.ts";

const corpus = Deno.env.get("NOTES_CORPUS");

/** A Mac with a note for each file, named like it. */
async function openFiles(files, options) {
  const notes = await openNotes({
    notes: Object.entries(files).map(([file, content]) => [file, { file, content }]),
  }, options);
  const listed = async (name) => (await notes.get(name)).attachments[0];
  const read = async (name, offset, encoding) =>
    notes.call("notes_get_attachment", { id: (await listed(name)).id, offset, ...encoding && { encoding } });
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

Deno.test("a PDF without text says why", { ignore: !isLong }, async () => {
  const cases = {
    "photo.pdf": [pdfOf([stream("0 0 9 9 re f")]), /no text layer/],
    "bank.pdf": [encryptedPdf(), /password/],
    "cut.pdf": [pdfOf(["Hello"]).slice(0, 200), /is damaged,/],
    "stream.pdf": [pdfOf([stream("no deflate", "/Filter /FlateDecode")]), /is damaged,/],
    "loop.pdf": [loopingPdf(), /is damaged,/],
    "japanese.pdf": [cjkPdf("No-Such-Map", "Japan1", "8acb6c42"), /a font/],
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
  assert.match(bomb.warnings[0], /more than 512 MB of memory.* from pages 1, 2\./);
});

Deno.test(
  "an endless page and a million pages are stopped within the call's time, and hold up no other call",
  { ignore: !isLong },
  async () => {
    await using notes = await openFiles({ "endless.pdf": endlessPdf(), "million.pdf": millionPagePdf() }, {
      host: { limitMs: 4_000 },
    });
    for (const name of ["endless.pdf", "million.pdf"]) {
      const { id } = await notes.listed(name);
      const reading = notes.call("notes_get_attachment", { id });
      assert.equal((await Promise.race([reading, notes.call("notes_list")])).total, 2);
      assert.match((await reading).warnings[0], /time for reading it/);
    }
  },
);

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

Deno.test("scanned pages are named, stamped or not, but no blank page and no page with a logo", async () => {
  const words = (text) => `BT /F 9 Tf 50 700 Td (${text}) Tj ET`;
  const [scan, stamped, drawn] = [picture(), picture() + words("Scanned with an app"), "0 0 9 9 re f"];
  const [logo, searchable] = [
    picture(90, 40) + words("Invoice"),
    picture() + `3 Tr ${words("word")} `.repeat(90),
  ];
  const pdf = (...pages) => pdfOf(pages.map((content) => stream(content)));
  await using notes = await openFiles({
    "two.pdf": pdf(words("Cover"), scan, scan),
    "many.pdf": pdf(scan, logo, "", stamped, drawn, scan, searchable),
    "one.pdf": pdf(logo, stamped),
    "none.pdf": pdf(logo, "", searchable),
  });
  const named = async (name) =>
    (await notes.read(name)).warnings?.map((warning) => /from (.*) \(scanned/.exec(warning)[1]);
  assert.deepEqual(await named("two.pdf"), ["pages 2, 3"]);
  assert.deepEqual(await named("many.pdf"), ["pages 1, 4-6"]);
  assert.deepEqual(await named("one.pdf"), ["page 2"]);
  assert.equal(await named("none.pdf"), undefined);
});

/** Each case is a page's runs and the text that they must give, upright and turned on their side. */
async function assertPagesRead(cases) {
  const pages = cases.map(([runs]) => runs);
  await using notes = await openFiles({
    "upright.pdf": typesetPdf(pages),
    "turned.pdf": typesetPdf(pages, { turn: "0 1 -1 0 600 0 cm" }),
  });
  for (const name of ["upright.pdf", "turned.pdf"]) {
    const { text, warnings } = await notes.read(name);
    assert.deepEqual(
      [text.split("\n\n"), warnings],
      [cases.map(([, expected]) => expected), undefined],
      name,
    );
  }
}

Deno.test("raised and lowered text is set apart, and a mere change of style is not", () =>
  assertPagesRead([
    [[["83,190,556", 50], ["2", 100, { size: 6, up: 4 }], [".", 103]], "83,190,556^2."],
    [[["83,190,556", 50], ["2", 100, { size: 6, rise: 4 }], ["people", 108]], "83,190,556^2 people"],
    [[["1200", 50], ["3", 70, { rise: 4 }]], "1200 3"],
    [[["1", 50, { size: 6, up: 4 }], ["1990 census", 53]], "1 1990 census"],
    [[["101", 50], ["2", 65, { size: 6, up: -1 }], ["7", 68]], "101 2 7"],
    [[["$19", 50, { size: 30 }], ["99", 95, { up: 12 }]], "$19^99"],
    [[["12", 50], ["34", 60, { bold: true }], ["56", 70, { size: 8 }]], "123456"],
    [[["T", 50, { size: 30, up: -12 }], ["he end", 65]], "The end"],
  ]));

Deno.test("a right-to-left line comes in reading order, however its styles were drawn", () => {
  const back = (text) => [...text].reverse().join("");
  const bold = { bold: true };
  const hebrew = [[back("יפה מאוד."), 50], [back("עולם"), 100, bold], [back("שלום לך"), 125]];
  return assertPagesRead([
    [hebrew, "שלום לך עולם יפה מאוד."],
    [hebrew.toReversed(), "שלום לך עולם יפה מאוד."],
    [[[back("עולם"), 50, bold], [back("שלום ה"), 70]], "שלום העולם"],
    [[[back("دينار"), 50], ["250", 80, bold], [back("المبلغ هو"), 100]], "المبلغ هو 250 دينار"],
    [[[`${back("היום")} New`, 50], ["York", 95, bold], [back("טסתי אל"), 120]], "טסתי אל New York היום"],
    [[["He said", 50], [back("עולם"), 90, bold], [`${back("שלום")} to me`, 115]], "He said שלום עולם to me"],
    [[["(", 50], [back("עולם"), 55, bold], [`) ${back("שלום")}`, 75]], "שלום (עולם)"],
    [[["2", 47, { size: 6, up: 3 }], [`556 ${back("מחיר")}`, 50]], "מחיר 556 2"],
  ]);
});

Deno.test("a font with a standard Chinese, Japanese or Korean character map gives its text", {
  ignore: !isLong,
}, async () => {
  const cases = [
    ["UniJIS-UCS2-H", "Japan1", "utf-16be", "請求書"],
    ["90ms-RKSJ-V", "Japan1", "cp932", "請求書"],
    ["GBK-EUC-H", "GB1", "gbk", "发票金额"],
    ["ETen-B5-H", "CNS1", "big5", "發票金額"],
    ["KSCms-UHC-H", "Korea1", "cp949", "청구서"],
  ];
  await using notes = await openFiles(Object.fromEntries(
    cases.map(([map, ordering, encoding, text]) => [
      `${map}.pdf`,
      cjkPdf(map, ordering, iconv.encode(text, encoding).toString("hex")),
    ]),
  ));
  for (const [map, , , expected] of cases) {
    const { text, warnings } = await notes.read(`${map}.pdf`);
    assert.deepEqual([text, warnings], [expected, undefined], map);
  }
});

Deno.test("a text file is read whole by offset", async () => {
  const long = 'Grüße 😀 "quoted"\n'.repeat(5_000);
  const late = `${"plain words\n".repeat(20_000)}café`;
  await using notes = await openFiles({ "long.txt": long, "late.txt": late, "empty.txt": "" });
  assert.equal((await notes.whole("long.txt")).join(""), long);
  assert.equal((await notes.whole("late.txt")).join(""), late);
  assert.equal((await notes.read("empty.txt")).warnings, undefined);
});

Deno.test("a text file gives its text in the encodings that Windows and spreadsheets save", async () => {
  const german =
    "Name;Straße;Betrag\r\nJürgen Müller;Königsallee 3;12,50 €\r\nKäthe Größer;Mühlenweg 1;8,00 €\r\n";
  const cases = [
    ...["utf-8", "utf-16le", "utf-16be", "utf-32le"].map((encoding) => [encoding, german, { addBOM: true }]),
    ...["utf-8", "utf-16le", "utf-16be", "cp1252"].map((encoding) => [encoding, german]),
    ["macroman", "Name,Straße\rJürgen Müller,Königsallee 3\rKäthe Größer,Mühlenweg 1\r"],
    ["cp1250", "Imię;Miasto\r\nŁukasz Wiśniewski;Łódź\r\nMałgorzata Dąbrowska;Gdańsk\r\n"],
    ["cp1251", "Имя;Город\r\nИван Петров;Москва\r\n"],
    ["cp1255", "שלום, החשבונית שולמה אתמול"],
    ["cp932", "名前,住所\r\n山田太郎,東京都①\r\n"],
    ["gbk", "姓名,城市\r\n张三,北京\r\n"],
    ["cp949", "이름,도시\r\n김철수,서울\r\n"],
  ];
  await using notes = await openFiles(Object.fromEntries(
    cases.map(([encoding, text, options], index) => [`${index}.CSV`, iconv.encode(text, encoding, options)]),
  ));
  for (const [index, [encoding, expected, options]] of cases.entries()) {
    const { text, warnings } = await notes.read(`${index}.CSV`);
    assert.equal(text, expected, encoding);
    if (encoding === "utf-8" || options) assert.equal(warnings, undefined, encoding);
  }
});

Deno.test("a text that starts like a picture, a program or a song is text, and a real one is not", async () => {
  const texts = ["BM", "MZ", "ID3", "OTTO", "GIF89a", "BZh", "8BPS", "PAR1"].flatMap((start) => [
    `${start}I,kg\n22,70\n`,
    `${start} Größe,€\n`,
  ]);
  const windows = "BMI;Größe;Straße\r\n22;groß;Königsallee 3\r\n";
  await using notes = await openFiles({
    ...Object.fromEntries(texts.map((text, index) => [`${index}.csv`, text])),
    "windows.csv": iconv.encode(windows, "cp1252"),
    "picture.txt": Buffer.from(
      `424d3a0000000000000036000000280000000100000001000000010018${"00".repeat(29)}`,
      "hex",
    ),
  });
  for (const [index, expected] of texts.entries()) {
    const { text, warnings } = await notes.read(`${index}.csv`);
    assert.deepEqual([text, warnings], [expected, undefined]);
  }
  assert.equal((await notes.read("windows.csv")).text, windows);
  assert.match((await notes.read("picture.txt")).warnings[0], /does not look like text/);
});

Deno.test("a doubtful encoding is named, and another can be asked for", async () => {
  await using notes = await openFiles({
    "tea.csv": Buffer.from("Tea,£3.50\r\n", "latin1"),
    "nul.csv": "item,price\nTea\0,£3.50\nCake,£2.00\nBus fare,£1.80\n",
  });
  for (const name of ["tea.csv", "nul.csv"]) {
    assert.match((await notes.read(name)).warnings[0], /was read as .* pass another encoding/);
  }
  const { id, text, warnings } = await notes.read("tea.csv", 0, "Windows-1252");
  assert.deepEqual([text, warnings], ["Tea,£3.50\r\n", undefined]);
  await notes.fails("notes_get_attachment", { id, encoding: "runes" }, "invalid_argument");
});

Deno.test("every file whose text is not read says so", async () => {
  const files = {
    "letter.rtf": "{\\rtf1 Hello}",
    "letter.docx": "PK",
    "sheet.xlsx": "PK",
    "talk.mp3": "ID3",
    "no extension": "?",
    "binary.txt": gzipSync("Hello"),
    "package.rtfd": "",
  };
  await using notes = await openFiles(files);
  const { filePath } = await notes.listed("package.rtfd");
  Deno.removeSync(filePath);
  Deno.mkdirSync(filePath);
  for (const name of Object.keys(files)) {
    const { text, warnings } = await notes.read(name);
    assert.equal(text, undefined, name);
    assert.match(warnings.join(), /no text was read from it/, name);
  }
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

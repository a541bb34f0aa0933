import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ROOT, spawnServer } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { tempDir } from "../support/temp.ts";
import { isLong } from "../support/random.ts";

const PNG_PATH = join(ROOT, "fixtures/notes/whiteboard.png");
const PNG = Deno.readFileSync(PNG_PATH);
const jpeg = (side) =>
  Uint8Array.of(255, 216, 255, 224, 0, 4, 0, 0, 255, 192, 0, 17, 8, 0, 9, side >> 8, side & 255);
const textOf = (path) => Deno.readTextFileSync(path);

async function firstAttachment(notes, name) {
  const [{ id }] = (await notes.get(name)).attachments;
  const { reply, content: [, image] } = await notes.raw("notes_get_attachment", { id });
  return { ...reply, image };
}

Deno.test("notes_get lists each attachment in order, with its file and its text", async () => {
  await using notes = await openNotes({
    notes: [[
      "All",
      { image: "sign.png", ocr: "OPEN\n\t0PEN\ndaily" },
      { drawing: true, handwriting: "by hand" },
      { url: "https://example.com/", title: "A page" },
      { audio: "memo.m4a", content: "sound", transcript: "Hello there.\n\nBye." },
      { file: "cloud.pdf", noFile: true },
    ]],
  });
  const { body, attachments: [picture, drawing, card, audio, pdf] } = await notes.get("All");
  assert.equal(body.split("\n")[1], `![sign.png](attachment:${picture.id})`);
  assert.equal(body.split("\n")[3], `[A page](attachment:${card.id})`);
  assert.deepEqual([picture.filename, picture.type, picture.ocrText], [
    "sign.png",
    "public.png",
    "OPEN\ndaily",
  ]);
  assert.deepEqual(Deno.readFileSync(picture.filePath), PNG);
  assert.deepEqual([drawing.ocrText, drawing.filename], ["by hand", "FallbackImage.png"]);
  assert.deepEqual([card.url, card.missing], ["https://example.com/", undefined]);
  assert.deepEqual([audio.transcript, textOf(audio.filePath)], ["Hello there.\n\nBye.", "sound"]);
  assert.deepEqual([pdf.missing, pdf.filePath], [true, undefined]);
});

Deno.test("a picture, a drawing and a PDF's preview come as image blocks", async () => {
  const previews = [{ width: 50, content: jpeg(50) }, { width: 900, dark: true, content: jpeg(1) }, {
    width: 400,
    content: jpeg(400),
  }];
  await using notes = await openNotes({
    notes: [["Picture", { image: "no extension", uti: "public.png" }], ["Drawing", {
      drawing: true,
      flat: true,
    }], ["PDF", { file: "a.pdf", previews }]],
  });
  for (const name of ["Picture", "Drawing"]) {
    assert.deepEqual((await firstAttachment(notes, name)).image, {
      type: "image",
      mimeType: "image/png",
      data: PNG.toBase64(),
    });
  }
  const { image, noteId } = await firstAttachment(notes, "PDF");
  assert.deepEqual([image.mimeType, image.data, noteId], [
    "image/jpeg",
    jpeg(400).toBase64(),
    notes.mac.note("PDF").id,
  ]);
});

Deno.test("a scan's file is found at the top level and under another account", async () => {
  await using notes = await openNotes({
    accounts: ["icloud", "local"],
    notes: [["Top", { scan: true, filesIn: "top", content: "top" }], ["Moved", {
      scan: true,
      filesIn: "local",
      content: "moved",
    }]],
  });
  assert.equal(textOf((await firstAttachment(notes, "Top")).filePath), "top");
  assert.equal(textOf((await firstAttachment(notes, "Moved")).filePath), "moved");
});

Deno.test("a scan's pages come in position order, from their media files, and are shown cropped", async () => {
  const gallery = ["one", "two", "three"].map((ocr) => ({ image: `${ocr}.jpg`, ocr, content: jpeg(9) }));
  Object.assign(gallery[1], { width: 30, height: 40, cropped: jpeg(30) });
  await using notes = await openNotes({ notes: [["Scan", { gallery }]] });
  const [scan, ...pages] = (await notes.get("Scan")).attachments;
  assert.deepEqual(
    pages.map(({ page, pageOf, filename }) => [page, pageOf, filename]),
    gallery.map(({ image }, i) => [i + 1, scan.id, image]),
  );
  assert.ok(pages.every(({ filePath }) => filePath.includes("/Media/")));
  assert.equal((await notes.call("notes_get_attachment", { id: scan.id })).ocrText, "one\n\ntwo\n\nthree");
  const { content } = await notes.raw("notes_get_attachment", {
    id: `attachment:${pages[1].id.toLowerCase()}`,
  });
  assert.equal(content[1].data, jpeg(30).toBase64());
});

Deno.test("a transcript names its speakers, and a stored repeat is read once", async () => {
  const said = ["Good", " morning", "all."].map((text, i) => ({ text, timestamp: i }));
  const call = [{ text: "Hi", speaker: "A" }, { text: "there", speaker: "A" }, {
    text: "Hello",
    speaker: "B",
  }];
  await using notes = await openNotes({
    notes: [["Twice", { audio: true, transcript: [...said, ...said] }], ["Call", {
      audio: true,
      transcript: call,
    }], ["Bad", { audio: true, blob: "\x07" }]],
  });
  assert.equal((await firstAttachment(notes, "Twice")).transcript, "Good morning all.");
  assert.equal((await firstAttachment(notes, "Call")).transcript, "A: Hi there\nB: Hello");
  assert.match((await notes.get("Bad")).warnings[0], /transcript .* is damaged/);
});

Deno.test("long text is previewed by notes_get and paged by notes_get_attachment", async () => {
  const ocr = "recognised 💻 text\n".repeat(5_000).trim();
  await using notes = await openNotes({ notes: [["Long", { image: "a.png", ocr }]] });
  const [{ id, ocrText }] = (await notes.get("Long")).attachments;
  assert.equal(ocrText, ocr.slice(0, 2_000));
  let text = "";
  for (let offset = 0; offset !== undefined;) {
    const page = await notes.call("notes_get_attachment", { id, offset });
    [text, offset] = [text + page.ocrText, page.nextOffset];
  }
  assert.equal(text, ocr);
});

Deno.test("a note with hundreds of attachments still fits a reply, and says what is left out", async () => {
  const pictures = Array.from(
    { length: 300 },
    (_, i) => ({ image: `${i}.png`, ocr: "text ".repeat(99), noFile: true }),
  );
  await using notes = await openNotes({ notes: [["Album", ...pictures]] });
  const { attachments, warnings, body } = await notes.get("Album");
  assert.match(warnings.at(-1), new RegExp(`^${300 - attachments.length} more attachments`));
  assert.match(body, /^Album\n!\[0\.png\]/);
});

Deno.test("a stored name or a symbolic link cannot lead outside the Notes folder", async () => {
  const named = (ZFILENAME, more) => ({ image: "a.png", mediaColumns: { ZFILENAME, ...more } });
  await using notes = await openNotes({
    notes: [
      ["Dots", named("../../../../../../outside.png")],
      ["Levels", named("outside.png", { ZIDENTIFIER: "..", ZGENERATION: ".." })],
      ["Absolute", named(PNG_PATH)],
      ["Link", { image: "link.png" }],
    ],
  });
  const outside = join(dirname(notes.mac.notesDir), "outside.png");
  Deno.writeFileSync(outside, PNG);
  const { filePath } = await firstAttachment(notes, "Link");
  Deno.removeSync(filePath);
  Deno.symlinkSync(outside, filePath);
  for (const name of ["Dots", "Levels", "Absolute", "Link"]) {
    const { missing, filePath, image } = await firstAttachment(notes, name);
    assert.deepEqual([missing, filePath, image], [true, undefined, undefined], name);
  }
});

Deno.test("an attachment that no note holds any more is not found", async () => {
  await using notes = await openNotes({ notes: [{ title: "A", attachments: [{ image: "removed.png" }] }] });
  await notes.fails(
    "notes_get_attachment",
    { id: notes.mac.library.attachment("removed.png").identifier },
    "not_found",
  );
  await notes.fails("notes_get_attachment", { id: "nonsense" }, "not_found");
});

Deno.test("sips converts HEIC, heavy and huge pictures; without it the reply gives the path and the reason", async () => {
  const heavy = new Uint8Array(800_000);
  heavy.set(PNG);
  const pictures = {
    HEIC: { image: "a.heic", content: "ftypheic" },
    Heavy: { image: "b.png", content: heavy },
    Huge: { image: "c.jpg", content: jpeg(9_000) },
  };
  await using notes = await openNotes({ notes: Object.entries(pictures) });
  using bin = tempDir();
  using temp = tempDir();
  await using server = await spawnServer(["--notes-dir", notes.mac.notesDir], {
    env: { PATH: bin.path, TMPDIR: temp.path },
  });
  const results = async () => {
    const ids = Object.values(pictures).map(({ image }) => notes.mac.library.attachment(image).identifier);
    return await Promise.all(ids.map((id) => server.raw("notes_get_attachment", { id })));
  };
  for (const { content, reply } of await results()) {
    assert.equal(content.length, 1);
    assert.ok(reply.warnings[0].includes(reply.filePath));
    assert.match(reply.warnings[0], /sips.*not available/);
  }
  Deno.writeFileSync(join(bin.path, "out.jpg"), jpeg(1_568));
  const sips =
    `#!/bin/sh\n[ "$1 $2 $3 $7 \${10}" = "-s format jpeg -Z --out" ] && [ -f "$9" ] && /bin/cp "${bin.path}/out.jpg" "\${11}"\n`;
  Deno.writeTextFileSync(join(bin.path, "sips"), sips, { mode: 0o755 });
  for (const { content } of await results()) assert.equal(content[1].data, jpeg(1_568).toBase64());
  assert.deepEqual([...Deno.readDirSync(temp.path)], []);
});

Deno.test("sips is never asked to enlarge a picture", async () => {
  const heavy = new Uint8Array(800_000);
  heavy.set(jpeg(700));
  const pictures = [{ image: "a.heic", content: "ftypheic" }, { image: "b.jpg", content: heavy }];
  await using notes = await openNotes({ notes: [["Small", ...pictures]] });
  using bin = tempDir();
  const sips = `#!/bin/sh
    if [ "$1" = -g ]; then printf '%s\\n  pixelWidth: 200\\n  pixelHeight: 300\\n' "$5"
    else echo "$7 $8" >> "${bin.path}/log"; /bin/cp "${PNG_PATH}" "\${11}"; fi`;
  Deno.writeTextFileSync(join(bin.path, "sips"), sips, { mode: 0o755 });
  await using server = await spawnServer(["--notes-dir", notes.mac.notesDir], { env: { PATH: bin.path } });
  for (const { id } of (await notes.get("Small")).attachments) {
    await server.raw("notes_get_attachment", { id });
  }
  assert.equal(textOf(join(bin.path, "log")), "-Z 300\n-Z 700\n");
});

Deno.test("whatever is on disk is found: a folder, another generation or account, another spelling", {
  ignore: !isLong,
}, async () => {
  const moves = {
    Package: [{ file: "Text.rtfd" }, (path) => join(path, "TXT.rtf"), dirname],
    Regenerated: [{ file: "a.pdf" }, (path) => join(path, "../../2_ABCD/a.pdf")],
    Flat: [{ file: "a.pdf" }, (path) => join(path, "../../a.pdf")],
    Decomposed: [{ file: "Café.pdf" }, (path) => path.normalize("NFD")],
    Renamed: [{ file: "a.pdf" }, (path) => join(path, "../b.pdf")],
    Slash: [{ file: "1:2.pdf", mediaColumns: { ZFILENAME: "1/2.pdf" } }, (path) => path],
    Account: [{ file: "a.pdf" }, (path) => path.replace(/Accounts\/[^/]+/, "Accounts/Former")],
    Jpeg: [{ drawing: true }, (path) => path.replace(/png$/, "jpeg")],
    Unrecorded: [{ scan: true, columns: { ZFALLBACKPDFGENERATION: null } }, (path) => path],
  };
  await using notes = await openNotes({ notes: Object.entries(moves).map(([name, [file]]) => [name, file]) });
  for (const [name, [, placeOf, shown = (path) => path]] of Object.entries(moves)) {
    const { filePath } = await firstAttachment(notes, name);
    const place = placeOf(filePath);
    Deno.removeSync(filePath);
    assert.equal((await firstAttachment(notes, name)).missing, true, name);
    Deno.mkdirSync(dirname(place), { recursive: true });
    Deno.writeTextFileSync(place, name);
    const found = await firstAttachment(notes, name);
    assert.deepEqual(
      [found.filePath.normalize(), found.missing],
      [shown(place).normalize(), undefined],
      name,
    );
  }
});

Deno.test("an object mark with nothing behind it is text and blocks no edit; one whose row is missing does", async () => {
  await using notes = await openNotes({
    notes: [
      "Pasted\nbefore \ufffc after",
      ["Real", { image: "a.png", noRow: true }],
    ],
  });
  const { body, warnings, attachments } = await notes.get("Pasted");
  assert.deepEqual([body, warnings, attachments], ["Pasted\nbefore \ufffc after", undefined, undefined]);
  await notes.append("Pasted", "more");
  assert.match(await notes.body("Pasted"), /^Pasted\nbefore\s+after\nmore$/);
  const { message } = await notes.refuses("notes_update", {
    identifier: "Real",
    body: "more",
    mode: "append",
  }, "would_lose_content");
  assert.match(message, /unreadable attachment/);
});

Deno.test("a recording's long summary is paged, and none of it is lost", async () => {
  const summary = "They agreed on it. ".repeat(2_000).trim();
  await using notes = await openNotes({ notes: [["Call", { audio: true, transcript: "Hi", summary }]] });
  const [{ id }] = (await notes.get("Call")).attachments;
  let text = "";
  for (let offset = 0; offset !== undefined;) {
    const page = await notes.call("notes_get_attachment", { id, offset });
    [text, offset] = [text + page.summary, page.nextOffset];
  }
  assert.equal(text, summary);
});

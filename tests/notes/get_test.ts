import assert from "node:assert/strict";
import { connect } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";
import { bodyBlob } from "../simulated_mac/notes/blobs.ts";

async function bodyOf(note) {
  await using notes = await openNotes({ notes: [{ key: "it", ...note }] });
  return await notes.body(notes.mac.note("it").id);
}

Deno.test("every paragraph style reads as Markdown", async () => {
  const lines = [
    { style: "title", text: "Title" },
    { style: "heading", bold: true, text: "Heading" },
    { style: "subheading", text: "Subheading" },
    { style: "body", text: "From the web app" },
    { style: -1, text: "one\u2028line" },
    "",
    { style: "numbered", start: 4, text: "four" },
    { style: "bullet", indent: 1, text: "below" },
    { style: "numbered", text: "five" },
    { done: true, text: "ticked" },
    { quote: 1, text: "quoted" },
    { style: "monospaced", text: "a *= b" },
    { style: "monospaced", text: "c" },
  ];
  assert.equal(
    await bodyOf({ lines }),
    "# Title\n## Heading\n### Subheading\nFrom the web app\none<br>line\n\n4. four\n   - below\n5. five\n- [x] ticked\n" +
      "> quoted\n```\na *= b\nc\n```",
  );
});

Deno.test("every mark and inline attachment reads as Markdown", async () => {
  const uuid = "0a0b0c0d-0000-4000-8000-000000000001";
  const lines = [
    [{ fontBits: 1, text: "bold" }, " ", { highlight: "mint", text: "lit" }, " H", {
      baseline: "sub",
      text: "2",
    }, "O"],
    [{ link: "https://example.com/a", text: "site" }, " ", { font: "Menlo", text: "code" }],
    [{ tag: "trip" }, " ", { mention: "@landlord" }, " 2+2", { calculation: "4" }],
    [{ noteLink: "Other", token: `applenotes:note/${uuid}` }],
    { divider: true },
  ];
  assert.equal(
    await bodyOf({ lines }),
    "**bold** <mark>lit</mark> H<sub>2</sub>O\n[site](https://example.com/a) `code`\n#trip @landlord 2+2\u2009=\u20094\n" +
      `[Other](applenotes:note/${uuid})\n---`,
  );
});

Deno.test("a zlib body reads the same as a gzip one", async () => {
  const lines = ["Old note", { bold: true, text: "untouched" }];
  assert.equal(await bodyOf({ lines, compression: "zlib" }), "Old note\n**untouched**");
});

Deno.test("styles do not slip after an emoji or a leading byte-order mark", async () => {
  assert.equal(
    await bodyOf({ runs: [{ text: "💻" }, { text: "a", bold: true }, { text: "b" }] }),
    "💻**a**b",
  );
  assert.match(
    await bodyOf({ runs: [{ text: "\ufeffx" }, { text: "a", bold: true }, { text: "b" }] }),
    /x(\*\*|<b>)a(\*\*|<\/b>)b$/,
  );
});

Deno.test("a line takes the style of its first character", async () => {
  const runs = [{ text: "Shop" }, { text: "\nMilk", paragraph: { style: "checklist" } }];
  assert.equal(await bodyOf({ runs }), "Shop\n- [ ] Milk");
});

Deno.test("a blank line is no item, though the next item's run starts on it", async () => {
  const runs = [{ text: "Shop\n" }, { text: "\nMilk", paragraph: { style: "checklist" } }];
  assert.equal(await bodyOf({ runs }), "Shop\n\n- [ ] Milk");
  const lines = ["Shop", { done: false }, { done: false, text: "Milk" }];
  assert.equal(await bodyOf({ lines }), "Shop\n- [ ]\n- [ ] Milk");
});

Deno.test("a list whose items all carry its start counts on", async () => {
  const lines = ["a", "b", "c"].map((text) => ({ style: "numbered", start: 4, text }));
  assert.equal(await bodyOf({ lines }), "4. a\n5. b\n6. c");
});

Deno.test("a line break and a pipe stay inside their cell", async () => {
  const table = [["a\nb|c", ""], [{ link: "https://example.com/", text: "x" }, { tag: "t" }]];
  assert.equal(
    await bodyOf({ lines: [{ table, deletedRows: [["gone", "gone"]] }, "after"] }),
    "| a<br>b\\|c |  |\n| --- | --- |\n| [x](https://example.com/) | #t |\nafter",
  );
});

Deno.test("a missing attachment row costs only that attachment, and the reply says so", async () => {
  const lines = ["Trip", ["before ", { tag: "x", noRow: true }, " after"], { image: "a.png", noRow: true }, {
    table: [["x"]],
    noRow: true,
  }];
  await using notes = await openNotes({ notes: [lines] });
  const { body, warnings, attachments } = await notes.get("Trip");
  assert.equal(body, "Trip\nbefore [missing tag] after\n[missing attachment]\n[missing table]");
  assert.match(warnings[0], /3 items/);
  assert.deepEqual(attachments.map(({ missing }) => missing), [true]);
});

Deno.test("a damaged table or damaged runs cost only their structure", async () => {
  await using notes = await openNotes({
    notes: [
      ["Table", { table: [["left", "right"]], blob: "garbage" }, "after"],
      { title: "Runs", runs: [{ text: "Runs\nall the text", length: 2, bold: true }] },
    ],
  });
  const table = await notes.get("Table");
  assert.equal(table.body, "Table\n[unreadable table]\nleft\nright\nafter");
  assert.match(table.warnings[0], /table is damaged/);
  assert.deepEqual(await notes.found("right"), ["Table"]);
  const runs = await notes.get("Runs");
  assert.equal(runs.body, "**Ru**ns\nall the text");
  assert.match(runs.warnings[0], /formatting is damaged/);
});

Deno.test("an undecodable body costs only that body, and every reply says so", async () => {
  const data = bodyBlob(["Broken", "word"]).subarray(0, 20);
  await using notes = await openNotes({ notes: [{ lines: ["Broken", "word"], data }, "Sound\nword"] });
  await using backup = await connect(["--notes-dir", notes.mac.notesDir]);
  const broken = await backup.call("notes_get", { identifier: "Broken" });
  assert.equal(broken.body, undefined);
  assert.match(broken.warnings[0], /could not be decoded/);
  const search = await backup.call("notes_search", { query: "word" });
  assert.equal(search.total, 2);
  assert.match(search.warnings[0], /1 note could not be decoded/);
  const [sound, listed] = await backup.all("notes_get_folder");
  assert.equal(sound.body, "Sound\nword");
  assert.match(listed.warnings[0], /could not be decoded/);
});

Deno.test("an undecodable body is read through Notes.app, with a warning", async () => {
  const lines = ["Broken", { bold: true, text: "fish & chips" }, {
    image: "big.png",
    content: new Uint8Array(2_000_000),
  }];
  await using notes = await openNotes({ notes: [{ lines, data: "garbage" }] });
  const { body, warnings } = await notes.get("Broken");
  assert.match(body, /^Broken\n\*\*fish & chips\*\*/);
  assert.match(warnings[0], /read through Notes\.app/);
  assert.deepEqual(notes.mac.changes(), []);
});

Deno.test("a note that has not been downloaded reads as empty, and says why", async () => {
  await using notes = await openNotes({
    notes: [{ title: "Cloud", notDownloaded: true }, { title: "Bare", noBodyRow: true }],
  });
  for (const name of ["Cloud", "Bare"]) {
    const { body, warnings } = await notes.get(name);
    assert.equal(body, "");
    assert.match(warnings[0], /not been downloaded/);
    assert.deepEqual(await notes.found(name), [name]);
  }
});

Deno.test("a locked note's text is in no reply, snippet or count, even once it has been indexed", async () => {
  const lines = ["Bank", ["marzipan ", { tag: "marzipan" }], { image: "marzipan.png", ocr: "marzipan" }];
  await using notes = await openNotes({
    notes: [lines, {
      title: "Leaky",
      locked: true,
      columns: { ZSNIPPET: "marzipan" },
      data: bodyBlob(["marzipan"]),
    }],
  });
  const open = await notes.get("Bank");
  assert.deepEqual(await notes.found("marzipan"), ["Bank"]);
  notes.mac.user.lock("Bank");
  const replies = [
    await notes.get("Bank"),
    await notes.get("Leaky"),
    await notes.call("notes_list"),
    await notes.call("notes_get_folder"),
    await notes.call("notes_list_tags"),
    await notes.call("notes_recently_deleted"),
    await notes.call("notes_search", { query: "bank", with_body: true }),
    await notes.fails("notes_get", { identifier: open.id }, "not_found"),
    await notes.fails("notes_get_attachment", { id: open.attachments[0].id }, "locked"),
  ];
  assert.doesNotMatch(JSON.stringify(replies), /marzipan/);
  assert.deepEqual([replies[0].locked, replies[0].body], [true, undefined]);
  assert.match(replies[0].warnings[0], /locked/);
  assert.deepEqual(await notes.found("marzipan"), []);
  assert.deepEqual(await notes.names("notes_query_where", { search: "marzipan" }), []);
});

Deno.test("a long body is paged without loss, under one revision", async () => {
  const text = `Long\n${'"quoted" 💻 text\n'.repeat(8_000)}end`;
  await using notes = await openNotes({ notes: [text] });
  const pages = [await notes.get("Long")];
  while (pages.at(-1).truncated) pages.push(await notes.get("Long", { offset: pages.at(-1).nextOffset }));
  assert.equal(pages.map(({ body }) => body).join(""), text);
  assert.ok(pages.every(({ body, revision }) => body.isWellFormed() && revision === pages[0].revision));
  const { body, nextOffset } = await notes.get("Long", { offset: 14, max_chars: 1 });
  assert.deepEqual([body, nextOffset], ["💻", 16]);
  await notes.fails("notes_get", { identifier: "Long", offset: 1e6 }, "invalid_argument", /past the end/);
});

Deno.test("notes_get_folder gives whole bodies, ends a page early, and cuts only what cannot fit", async () => {
  const note = (name, size) => `${name}\n${"x".repeat(size)}`;
  await using notes = await openNotes({
    notes: [note("Huge", 90_000), note("B", 25_000), note("A", 25_000)],
  });
  const first = await notes.call("notes_get_folder");
  assert.deepEqual([first.total, first.results.length, first.nextOffset], [3, 1, 1]);
  const [a, b, huge] = await notes.all("notes_get_folder");
  assert.deepEqual([a.body, b.body], [note("A", 25_000), note("B", 25_000)]);
  assert.deepEqual([huge.truncated, huge.nextOffset], [true, huge.body.length]);
  assert.deepEqual((await notes.all("notes_get_folder", { max_chars: 3 })).map(({ body }) => body), [
    "A\nx",
    "B\nx",
    "Hug",
  ]);
});

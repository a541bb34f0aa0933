import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { bodyBlob } from "../simulated_mac/notes/blobs.ts";
import { connect } from "../support/client.ts";
import { openNotes } from "../support/notes.ts";

Deno.test("a search ignores case, accents and typography, and matches inside words", async () => {
  await using notes = await openNotes({
    notes: [
      "Swiss\nZu\u0308rich, Hauptstraße",
      "Bill\nJahresabrechnung",
      "Japan\n明日は東京で会議です",
      "Quote\nit’s ΟΔΟΣ",
      "Kana\nはし",
    ],
  });
  const cases = {
    "ZURICH": "Swiss",
    "zürich strasse": "Swiss",
    "rechnung": "Bill",
    "東京": "Japan",
    "it's": "Quote",
    "οδος": "Quote",
  };
  for (const [query, name] of Object.entries(cases)) {
    assert.deepEqual(await notes.found(query), [name], query);
  }
  assert.deepEqual(await notes.found("ばし"), []);
});

Deno.test("every word must occur, and a quoted phrase in its order", async () => {
  await using notes = await openNotes({
    notes: ["One\nred\u00a0door", "Two\ndoor red", "Three\nred", "Four\n50% (a.b)"],
  });
  assert.deepEqual(await notes.found("red door"), ["Two", "One"]);
  assert.deepEqual(await notes.found('"red door"'), ["One"]);
  assert.deepEqual(await notes.found("“red door”"), ["One"]);
  assert.deepEqual(await notes.found('"% (a.b)"'), ["Four"]);
  assert.deepEqual(await notes.found("r.d"), []);
  await notes.fails("notes_search", { query: '""' }, "invalid_argument");
});

Deno.test("a search reaches tables, tags, file names, recognised text and transcripts, and shows the match", async () => {
  const places = {
    cell: { table: [["a", "xcell"]] },
    tag: { tag: "xtag" },
    file: { file: "xfile.pdf" },
    print: { image: "a.png", ocr: "sign\n\txprint" },
    hand: { drawing: true, handwriting: "xhand" },
    page: { gallery: [{ image: "p.jpg", ocr: "xpage" }] },
    audio: { audio: "a.m4a", transcript: "say xaudio now" },
    card: { url: "https://example.com/", title: "xcard" },
  };
  await using notes = await openNotes({
    notes: [...Object.entries(places), { title: "stray", attachments: [{ image: "a.png", ocr: "xprint" }] }, {
      title: "xcell",
      trashed: true,
    }],
  });
  for (const name of Object.keys(places)) {
    const { total, results } = await notes.call("notes_search", { query: `x${name}` });
    assert.deepEqual([total, results[0].name], [1, name]);
    assert.ok(results[0].snippet.includes(`x${name}`), results[0].snippet);
  }
});

Deno.test("a snippet shows a far match as it is written", async () => {
  const filler = "Straße ﬁn e\u0301 💻 ".repeat(300);
  await using notes = await openNotes({
    notes: [`Long\n${filler}\u2028${filler}meet in ZÜRICH today ${filler}`],
  });
  const [{ snippet }] = await notes.all("notes_search", { query: "zurich" });
  assert.match(snippet, /^….{20,60}meet in ZÜRICH today .*…$/u);
});

Deno.test("title matches rank first, and total counts past the page", async () => {
  const bodies = Array.from({ length: 25 }, (_, i) => `Note ${i}\nabout the rent`);
  await using notes = await openNotes({ notes: ["Rent", "Rent and bills", ...bodies] });
  const { total, results, nextOffset } = await notes.call("notes_search", { query: "rent" });
  assert.deepEqual([total, results.length, nextOffset], [27, 20, 20]);
  assert.deepEqual(results.slice(0, 3).map(({ name }) => name), ["Rent", "Rent and bills", "Note 24"]);
  assert.equal((await notes.found("rent", { sort: "modified_desc" }))[0], "Note 24");
});

Deno.test("a search narrows by folder and tag, and can bring bodies", async () => {
  await using notes = await openNotes({
    notes: [{ title: "A", folder: "Work/Sub", lines: ["word ".repeat(100)] }, ["B", ["word ", { tag: "t" }]]],
  });
  assert.deepEqual(await notes.found("word", { folder: "Work" }), []);
  assert.deepEqual(await notes.found("word", { tag: "t" }), ["B"]);
  const [a] = await notes.all("notes_search", {
    query: "word",
    folder: "Work",
    include_subfolders: true,
    with_body: true,
  });
  assert.deepEqual([a.body.length, a.truncated], [300, true]);
});

Deno.test("a search follows edits, deletions, and text that is recognised later", async () => {
  await using notes = await openNotes({ notes: ["A\nalpha", ["B", { image: "b.png" }], "C\ngamma"] });
  const { user } = notes.mac;
  assert.deepEqual(await notes.found("alpha"), ["A"]);
  user.edit("A", ["A", "omega"], { modified: "2020-01-01" });
  user.updateAttachment("b.png", { ocr: "beta" });
  user.trash("C");
  const found = await Promise.all(["alpha", "omega", "beta", "gamma"].map((word) => notes.found(word)));
  assert.deepEqual(found, [[], ["A"], ["B"], []]);
});

Deno.test("a search reaches link targets, and a filter's search does not", async () => {
  const link = (host) => ({ text: "here", link: `https://${host}/a` });
  await using notes = await openNotes({
    notes: [["Line", link("one.example")], ["Cell", { table: [[link("two.example")]] }]],
  }, { lagging: true });
  await notes.call("notes_create", { name: "New", body: "[here](https://three.example/a)" });
  for (const [query, name] of [["one.example", "Line"], ["two.example", "Cell"], ["three.example", "New"]]) {
    const found = await notes.all("notes_search", { query });
    assert.deepEqual(found.map(({ name, snippet }) => [name, snippet]), [[name, `https://${query}/a`]]);
    assert.deepEqual(await notes.names("notes_query_where", { search: query }), []);
  }
});

const similarNames = async (notes, query, args) =>
  (await notes.call("notes_search", { query, ...args })).similar?.map(({ name }) => name);

Deno.test("a question finds nothing exactly, and its note as similar, with the match in the snippet", async () => {
  await using notes = await openNotes({
    notes: [
      `Flat\n${"and so on ".repeat(30)}the Landlord sends a plumber`,
      "Trades\nplumber",
      "Where is the",
    ],
  });
  const query = "where is the landlrod with his plumbers?";
  const { total, results, similar } = await notes.call("notes_search", { query });
  assert.deepEqual([total, results, similar.map(({ name }) => name)], [0, [], ["Flat", "Trades"]]);
  assert.deepEqual(similar[0], (await notes.all("notes_search", { query: "landlord" }))[0]);
  assert.equal(await similarNames(notes, "where is the xyzzy"), undefined);
  assert.deepEqual(await notes.names("notes_query_where", { search: "landlrod" }), []);
});

Deno.test("similar notes are on the first page only, and folder and tag still bind", async () => {
  await using notes = await openNotes({
    notes: ["A\nred tent", "B\nred tent", { title: "C", folder: "Camp", lines: ["tents"] }, ["D", "red", {
      tag: "t",
    }]],
  });
  assert.deepEqual((await similarNames(notes, "red tent")).sort(), ["C", "D"]);
  assert.equal((await similarNames(notes, "red tent", { limit: 1 })).length, 1);
  assert.equal(await similarNames(notes, "red tent", { offset: 1 }), undefined);
  assert.deepEqual(await similarNames(notes, "red tent", { folder: "Camp" }), ["C"]);
  assert.deepEqual(await similarNames(notes, "red tent", { tag: "t" }), ["D"]);
});

Deno.test("similar notes take only the room that the results leave", async () => {
  const long = (title) => `${title}\n${"word ".repeat(3_000)}`;
  await using notes = await openNotes({ notes: [long("red tent"), ...["tent 1", "tent 2"].map(long)] });
  const reply = await notes.call("notes_search", { query: "red tent", with_body: true, max_chars: 20_000 });
  assert.deepEqual([reply.results[0].truncated, reply.similar.length], [undefined, 1]);
});

Deno.test("neither locked nor trashed text reaches similar notes or their corrections", async () => {
  await using notes = await openNotes({
    notes: ["Safe\nhorse combination", "Home\nhouse", { title: "combination", trashed: true }],
  });
  assert.deepEqual(await similarNames(notes, "horse combinaton"), ["Safe"]);
  notes.mac.user.lock("Safe");
  assert.equal(await similarNames(notes, "combinaton"), undefined);
  // Were "horse" still known, it would not be corrected.
  assert.deepEqual(await similarNames(notes, "horse"), ["Home"]);
});

Deno.test("related words rank similar notes below the query's own, and are neither results nor corrected", async () => {
  const cars = Array.from({ length: 5 }, (_, index) => `Car ${index}\ninsurance`);
  await using notes = await openNotes({
    notes: [
      "A\ndeductibles apply",
      "B\nexcess applies",
      "C\nSelbstbehalt",
      "D\n免責金額",
      "E\npolicy",
      ...cars,
    ],
  });
  const related = ["Excess", "", "Selbstbehalte", "免責", "polciy"];
  const names = await similarNames(notes, "my deductible", { related });
  assert.deepEqual([names[0], names.toSorted()], ["A", ["A", "B", "C", "D"]]);
  const { total, similar } = await notes.call("notes_search", { query: "insurance", related: ["excess"] });
  assert.deepEqual([total, similar.map(({ snippet }) => snippet)], [5, ["B excess applies"]]);
  assert.equal(await similarNames(notes, "insurance", { related: [] }), undefined);
  await notes.fails("notes_search", { query: "a", related: Array(21).fill("b") }, "invalid_argument", /20/);
});

Deno.test("a photo's labels count for similar only, and the snippet says what they are", async () => {
  await using notes = await openNotes({
    notes: [["Trip", { image: "a.png", labels: "Beach sand" }], ["Pet", { image: "b.png", summary: "dog" }]],
  });
  for (const [query, snippet] of [["beaches", "Photo labels: Beach sand"], ["dog", "Photo labels: dog"]]) {
    const { total, similar } = await notes.call("notes_search", { query });
    assert.deepEqual([total, similar.map((note) => note.snippet)], [0, [snippet]]);
  }
});

Deno.test("a search without results says where it did not look, and nothing of what is hidden", async () => {
  await using notes = await openNotes({
    notes: [
      "Open\ntent",
      { lines: "Old\nboiler tent", trashed: true },
      { lines: "Diary\nwords", locked: true },
      { lines: "Other diary\nwords", locked: true, folder: "Secret" },
      ["Policy", { file: "policy.pdf", noFile: true }],
    ],
  });
  const said = async (args, server = notes) =>
    (await server.call("notes_search", args)).warnings?.join(" ") ?? "";
  assert.match(await said({ query: "boiler" }), /trash.*1 note .*2 locked notes.*1 attached file.*related/);
  assert.match(await said({ query: "where is the bioler?" }), /trash.*a similar note/);
  assert.doesNotMatch(await said({ query: "xyzzy", related: ["plugh"] }), /trash|related/);
  assert.equal(await said({ query: "tent" }), "");

  await using hiding = await connect([...notes.mac.args, "--exclude-folder", "Secret"]);
  notes.mac.user.trash(notes.mac.user.create({ lines: "Plan\nxyzzy", folder: "Secret" }));
  const warnings = await said({ query: "xyzzy" }, hiding);
  assert.match(warnings, /1 locked note,/);
  assert.doesNotMatch(warnings, /trash/);
});

Deno.test("a search narrows by date, and says how it read the date", async () => {
  await using notes = await openNotes({
    notes: [
      { lines: "Old\ntent", created: "2020-01-01T12:00Z", modified: "2024-05-05T12:00Z" },
      { lines: "New\ntent", created: "2023-01-01T12:00Z", modified: "2023-01-01T12:00Z" },
    ],
  });
  assert.deepEqual(await notes.found("tent", { created_since: "2022-01-01" }), ["New"]);
  const reply = await notes.call("notes_search", { query: "tents", modified_since: "2024-05-05" });
  assert.deepEqual([reply.modifiedSince, reply.similar.map(({ name }) => name)], ["2024-05-05", ["Old"]]);
});

Deno.test("a query of 1,000 signs, function words or unknown words is answered", async () => {
  await using notes = await openNotes({ notes: ["A\nthe tent (a+)+", `B\n${"a".repeat(100_000)}`] });
  for (const unit of ["(.*)+[\\", "der of het ", "qzv xzzq "]) {
    const reply = await notes.call("notes_search", { query: unit.repeat(200).slice(0, 999) });
    assert.deepEqual([reply.total, reply.similar], [0, undefined], unit);
  }
});

Deno.test("bodies that are read together never get each other's text", async () => {
  const [one, two] = [bodyBlob(["Odd", "first"]), bodyBlob(["Odd", "second, and longer"])];
  const odd = {
    zlib: bodyBlob(["Odd"], { compression: "zlib" }),
    cut: one.subarray(0, -6),
    twoStreams: Buffer.concat([one, two]),
    padded: Buffer.concat([one, Buffer.alloc(8)]),
  };
  for (const [kind, data] of Object.entries(odd)) {
    await using notes = await openNotes({
      notes: ["A\nalpha", { title: "Odd", data }, "B\nbeta", "C\ngamma"],
    });
    const found = await Promise.all(["alpha", "beta", "gamma", "odd"].map((word) => notes.found(word)));
    assert.deepEqual(found, [["A"], ["B"], ["C"], ["Odd"]], kind);
  }
});

import assert from "node:assert/strict";
import { openNotes, testPromptAndLagging } from "../../support/notes.ts";

const PLAN = {
  title: "Plan",
  folder: "Work/2027",
  lines: [
    [{ link: "https://example.com/a", text: "site" }, " and ", { color: "#ff0000", text: "red" }],
    { style: "dash", text: "item" },
    { table: [["A", "B"], ["1", "2"]] },
    "end",
  ],
};
const PLAN_BODY = "[site](https://example.com/a) and red\n- item\n| A | B |\n| --- | --- |\n| 1 | 2 |\nend";

testPromptAndLagging(
  "append and prepend keep links, colours, lists and tables",
  { notes: [PLAN] },
  async (notes) => {
    const [{ id }] = await notes.all("notes_search", { query: "site" });
    await notes.get(id);
    await notes.append(id, "last");
    const { revision, previousVersion } = await notes.update(id, { mode: "prepend", body: "first" });
    assert.equal(previousVersion, undefined);
    for (const _ of ["before the store has it", "after"]) {
      const note = await notes.get(id);
      assert.deepEqual([note.body, note.revision], [`# Plan\nfirst\n${PLAN_BODY}\nlast`, revision]);
      notes.mac.flush();
    }
    const { paragraphs } = notes.mac.note(id);
    assert.equal(paragraphs[2].spans.at(-1).color.toLowerCase(), "#ff0000");
    assert.equal(paragraphs[3].style, "dash");
  },
);

testPromptAndLagging(
  "replace keeps the title, and puts the old text in the trash first",
  { notes: [PLAN] },
  async (notes) => {
    await notes.get("Plan");
    const { id, previousVersion, warnings } = await notes.update("Plan", { body: "new" });
    assert.equal(id, notes.mac.notes()[0].id);
    assert.equal(await notes.body("Plan"), "# Plan\nnew");
    assert.equal(await notes.body(previousVersion), `# Plan\n${PLAN_BODY}`);
    assert.deepEqual((await notes.all("notes_recently_deleted")).map((note) => note.id), [previousVersion]);
    assert.deepEqual(notes.mac.changes().map(({ name }) => name), ["make note", "move note", "set body"]);
    assert.match(warnings.join(), /More than half/);
    assert.doesNotMatch(
      (await notes.update("Plan", { body: "# Plan\nnew\nmore" })).warnings?.join() ?? "",
      /half/,
    );
    assert.equal(await notes.body("Plan"), "# Plan\nnew\nmore");
  },
);

testPromptAndLagging("a note is renamed and moved in one call", { notes: [PLAN] }, async (notes) => {
  const { name, folder } = await notes.update("Plan", { name: "Scheme", folder: "Work" });
  assert.deepEqual([name, folder, notes.mac.note("Scheme").folder], ["Scheme", "Work", "Work"]);
  assert.equal(await notes.body("Scheme"), `# Scheme\n${PLAN_BODY}`);
  for (const [name, body] of [["Two", "# Two\nx"], ["Three", "# Two\nx"]]) {
    assert.equal(
      await notes.body((await notes.update(notes.mac.notes()[0].id, { name, body })).id),
      `# ${name}\nx`,
    );
  }
});

Deno.test("writing back what was read changes nothing", async () => {
  await using notes = await openNotes({ notes: [PLAN] });
  const { unchanged } = await notes.update("Plan", { body: await notes.body("Plan") });
  assert.equal(unchanged, true);
  assert.deepEqual(notes.mac.changes(), []);
});

Deno.test("find replaces one passage, which must occur exactly once", async () => {
  await using notes = await openNotes({ notes: [PLAN] });
  await notes.refuses("notes_update", { identifier: "Plan", find: "nd", replace_with: "" }, "ambiguous");
  await notes.refuses("notes_update", { identifier: "Plan", find: "absent", replace_with: "" }, "not_found");
  await notes.update("Plan", { find: "site", replace_with: "<page>" });
  assert.equal(notes.mac.note("Plan").paragraphs[1].spans[0].text, "<page>");
  assert.equal(notes.mac.note("Plan").paragraphs[1].spans[0].link, "https://example.com/a");
});

Deno.test("arguments that do not add up are refused", async () => {
  await using notes = await openNotes({ notes: [PLAN] });
  const cases = [{}, { find: "a" }, { replace_with: "a" }, { find: "a", replace_with: "b", body: "c" }, {
    mode: "append",
  }, { name: " " }];
  for (const args of cases) {
    await notes.refuses("notes_update", { identifier: "Plan", ...args }, "invalid_argument");
  }
});

const PRECIOUS = [
  [{ done: true, text: "ticked" }, /checklist/],
  [{ image: "photo.png" }, /photo\.png/],
  [{ file: "lease.pdf" }, /lease\.pdf/],
  [{ tag: "home" }, /#home/],
  [{ mention: "@landlord" }, /mention/],
  [{ noteLink: "Other", token: "applenotes:note/1" }, /link/],
  [["2+2", { calculation: "4" }], /calculation/],
  [{ quote: 1, text: "said" }, /quote/],
  [{ highlight: "pink", text: "lit" }, /highlight/],
  [{ table: [[{ tag: "cell" }]] }, /#cell/],
  [{ image: "gone.png", noRow: true }, /unreadable attachment/],
  [{ style: "heading", text: "Costs" }, /heading style of "Costs"/],
  [{ style: "title", text: "Second" }, /heading style of "Second"/],
  [{ font: "Georgia", text: "serif" }, /font Georgia/],
  [{ font: "Monaco", text: "code" }, /font Monaco/],
  [{ table: [[{ link: "https://example.com/", text: "site" }]] }, /example\.com\/ in a table cell/],
  [{ table: [[{ lines: [{ align: "right", text: "1" }] }]] }, /alignment of table cells/],
  ["one\u2028two", /line breaks/],
  ["a\tb", /tabs/],
  ["\u2003wide", /wide spaces/],
  [{ style: 7, text: "new" }, /does not know/],
  [{ table: [[{ lines: [{ style: "bullet", text: "a" }] }]] }, /inside table cells/],
  [{ indent: 1, text: "set in" }, /indentation/],
  [{ style: "bullet", indent: 2, text: "orphan" }, /indentation/],
  [{ style: "bullet", align: "center", text: "item" }, /alignment/],
  [{ style: "numbered", start: 4, text: "four" }, /does not start at 1/],
];

Deno.test("whatever a rewrite would destroy stops it, in every mode, and is named", async () => {
  await using notes = await openNotes({
    notes: PRECIOUS.map(([line], i) => [`N${i}`, "word", line]),
  });
  const edits = [
    { mode: "append", body: "x" },
    { mode: "prepend", body: "x" },
    { body: "x" },
    { name: "x" },
    { find: "word", replace_with: "x" },
  ];
  for (const [i, [, named]] of PRECIOUS.entries()) {
    for (const edit of edits) {
      const { message } = await notes.refuses(
        "notes_update",
        { identifier: `N${i}`, ...edit },
        "would_lose_content",
        named,
      );
      assert.match(message, /Ask the user.*new note or a reminder.*force/);
    }
  }
  assert.deepEqual(notes.mac.changes(), []);
});

const SHOP = {
  title: "Shop",
  folder: "Home",
  pinned: true,
  lines: [{ done: true, text: "milk" }, { image: "photo.png" }],
};

testPromptAndLagging(
  "force makes a new note, and trashes the original whole",
  { notes: [SHOP] },
  async (notes) => {
    const original = notes.mac.note("Shop");
    const { id, previousVersion, folder, warnings } = await notes.append("Shop", "eggs", { force: true });
    assert.deepEqual([previousVersion, folder], [original.id, "Home"]);
    assert.match(notes.mac.note(id).text, /^Shop\n☑ milk\n.*photo\.png.*\neggs$/);
    assert.deepEqual([notes.mac.note(original.id).trashed, notes.mac.note(original.id).paragraphs], [
      true,
      original.paragraphs,
    ]);
    assert.equal((await notes.get("Shop")).id, id);
    assert.match(warnings.join(), /photo\.png"; the pin/);
  },
);

Deno.test("force is refused for a shared note, and for one shared since the store was saved", async () => {
  await using notes = await openNotes({ notes: [{ ...SHOP, shared: true }, { ...SHOP, title: "Late" }] }, {
    lagging: true,
  });
  notes.mac.user.share("Late");
  await notes.refuses(
    "notes_update",
    { identifier: "Shop", body: "x", force: true },
    "would_lose_content",
    /shared/,
  );
  await notes.refuses(
    "notes_update",
    { identifier: "Late", body: "x", force: true },
    "unsupported",
    /shared/,
  );
});

Deno.test("a locked, trashed, half-decoded or undownloaded note is never built on, even by force", async () => {
  const cases = [
    [{ locked: true }, "locked"],
    [{ trashed: true }, "not_found"],
    [{ data: "garbage" }, "would_lose_content"],
    [{ runs: [{ text: "text", length: 2 }] }, "would_lose_content"],
    [{ lines: [{ table: [["a"]], blob: "garbage" }] }, "would_lose_content"],
    [{ notDownloaded: true }, "would_lose_content"],
  ];
  await using notes = await openNotes({ notes: cases.map(([note], i) => ({ title: `N${i}`, ...note })) });
  for (const [i, [, code]] of cases.entries()) {
    for (const mode of ["append", "replace"]) {
      await notes.refuses("notes_update", {
        identifier: notes.mac.note(`N${i}`).id,
        body: "x",
        mode,
        force: true,
      }, code);
    }
  }
});

Deno.test("an edit since the note was read is a conflict, which force does not override", async () => {
  await using notes = await openNotes({ notes: ["A\none"] });
  const { revision } = await notes.get("A");
  notes.mac.user.append("A", ["two"]);
  await notes.refuses("notes_update", { identifier: "A", body: "x", force: true }, "conflict", /notes_get/);
  await notes.refuses(
    "notes_update",
    { identifier: "A", body: "x", mode: "append", if_revision: revision },
    "conflict",
  );
  await notes.call("notes_search", { query: "two", with_body: true, max_chars: 2 });
  await notes.refuses("notes_update", { identifier: "A", body: "x" }, "conflict");
  const appended = await notes.append("A", "three");
  await notes.refuses(
    "notes_update",
    { identifier: "A", body: "x", if_revision: appended.revision },
    "conflict",
  );
  await notes.get("A");
  await notes.update("A", { body: "x" });
  assert.equal(notes.mac.note(appended.id).text, "A\nx");
});

Deno.test("what Notes.app holds and the store does not have yet stops a write inside the script", async () => {
  await using notes = await openNotes({ notes: ["Edited\na", "Pasted\na", "Locked\na", "Trashed\na"] }, {
    lagging: true,
  });
  const { user } = notes.mac;
  const { modified } = notes.mac.note("Pasted");
  user.append("Edited", ["b"]);
  user.edit("Pasted", ["Pasted", ["a", { image: "a.png" }]], { modified });
  user.lock("Locked");
  user.trash("Trashed");
  const codes = { Edited: "conflict", Pasted: "conflict", Locked: "locked", Trashed: "not_found" };
  for (const [identifier, code] of Object.entries(codes)) {
    await notes.refuses("notes_update", { identifier, body: "x", force: true }, code);
  }
  assert.deepEqual(await notes.names("notes_recently_deleted"), ["Trashed"]);
  notes.mac.flush();
  await notes.append("Edited", "c");
  assert.equal(notes.mac.note("Edited").text, "Edited\na\nb\nc");
});

Deno.test("an edit that lands while the old text is being copied is not overwritten", async () => {
  await using notes = await openNotes({ notes: ["A\none"] });
  const { id } = notes.mac.note("A");
  notes.mac.fault({ on: "make note", meanwhile: () => notes.mac.user.append(id, ["two"]) });
  await notes.fails("notes_update", { identifier: id, body: "x", force: true }, "conflict");
  assert.equal(notes.mac.note(id).text, "A\none\ntwo");
});

Deno.test("a later edit in Notes.app wins over a pending write, even with an older date", async () => {
  await using notes = await openNotes({ notes: ["A\none", "B\none"] }, { lagging: true });
  const { user } = notes.mac;
  await notes.append("A", "ours");
  await notes.append("B", "ours");
  user.edit("A", ["A", "theirs"], { modified: "2020-01-01" });
  user.edit("B", ["B", { bold: true, text: "theirs" }]);
  await notes.refuses("notes_update", { identifier: "B", body: "x", mode: "append" }, "conflict");
  const early = await notes.get("B");
  assert.equal(early.body, "B\ntheirs");
  assert.match(early.warnings[0], /plain text/);
  await notes.refuses("notes_update", { identifier: "B", body: "x", mode: "append" }, "conflict");
  notes.mac.flush();
  assert.deepEqual([await notes.body("A"), await notes.body("B")], ["A\ntheirs", "B\n**theirs**"]);
});

Deno.test("a store that has caught up with only the first of two writes does not hide the second", async () => {
  await using notes = await openNotes({ notes: ["A"] }, { lagging: true });
  await notes.append("A", "one");
  notes.mac.fault({ on: "set body", meanwhile: notes.mac.flush });
  await notes.append("A", "two");
  await notes.append("A", "three");
  assert.equal(await notes.body("A"), "A\none\ntwo\nthree");
});

Deno.test("a note that is locked after a write takes its pending text with it", async () => {
  await using notes = await openNotes({}, { lagging: true });
  const { id } = await notes.call("notes_create", { name: "Bank", body: "marzipan" });
  notes.mac.user.lock(id);
  notes.mac.flush();
  assert.deepEqual(await notes.found("marzipan"), []);
  await notes.fails("notes_get", { identifier: id }, "not_found");
});

Deno.test("a new note's text goes when it is locked, even if its old row was purged unseen", async () => {
  await using notes = await openNotes({ notes: [{ title: "Older", locked: true }] }, { lagging: true });
  const { library, user, flush } = notes.mac;
  const { id } = await notes.call("notes_create", { name: "Bank", body: "marzipan" });
  assert.deepEqual(await notes.found("marzipan"), ["Bank"]);
  user.lock(id);
  library.notes.splice(library.notes.indexOf(library.note(id)), 1);
  flush();
  assert.deepEqual(await notes.found("marzipan"), []);
  await notes.fails("notes_get", { identifier: id }, "not_found");
  assert.equal((await notes.get("Bank")).locked, true);
});

testPromptAndLagging("appends made at once all arrive", { notes: ["Log"] }, async (notes) => {
  const lines = Array.from({ length: 12 }, (_, i) => `line ${i}`);
  await Promise.all(lines.map((line) => notes.append("Log", line)));
  assert.deepEqual(notes.mac.note("Log").text.split("\n").slice(1).sort(), lines.sort());
});

Deno.test("a revision that this server wrote holds even if Notes stores the write a little otherwise", async () => {
  await using notes = await openNotes({}, { lagging: true });
  const { id, revision } = await notes.call("notes_create", { name: "A", body: "one" });
  notes.mac.library.note(id).paragraphs[1].spans[0].italic = true;
  notes.mac.flush();
  await notes.append(id, "two", { if_revision: revision });
  assert.equal(await notes.body(id), "# A\n*one*\ntwo");
});

import assert from "node:assert/strict";
import { clockAt, openNotes, testPromptAndLagging } from "../support/notes.ts";

const where = async (notes, args) => (await notes.names("notes_query_where", args)).sort();

Deno.test("has goes by the body, not by flags or leftover rows, and never by a locked note's content", async () => {
  await using notes = await openNotes({
    notes: [
      {
        lines: ["Open", { done: true, text: "a" }, { done: false, text: "b" }],
        columns: { ZHASCHECKLISTINPROGRESS: 0 },
      },
      { lines: ["Done", { done: true, text: "a" }], columns: { ZHASCHECKLISTINPROGRESS: 1 } },
      {
        lines: ["Stale", "- [ ] typed"],
        columns: { ZHASCHECKLIST: 1 },
        attachments: [{ image: "gone.png" }],
      },
      { lines: ["Locked", { done: false, text: "a" }, { image: "a.png" }], locked: true },
      { lines: ["Trashed", { done: false, text: "a" }], trashed: true },
      ["Table", { table: [[{ text: "site", link: "https://example.com/" }]] }],
      ["Card", { url: "https://example.com/" }],
      ["Tagged", { tag: "travel" }],
      ["Picture", { image: "a.heic" }],
      ["PDF", { file: "a.pdf", noFile: true }],
      ["Scan", { scan: true }],
      ["Pages", { gallery: [{ image: "1.jpeg" }] }],
      ["Drawing", { drawing: true }],
      ["Audio", { audio: "a.m4a" }],
    ],
  });
  const expected = {
    checklist: ["Done", "Open"],
    open_checklist: ["Open"],
    table: ["Table"],
    link: ["Card", "Table"],
    attachment: ["Audio", "Card", "Drawing", "PDF", "Pages", "Picture", "Scan"],
    picture: ["Picture"],
    pdf: ["PDF"],
    scan: ["Pages", "Scan"],
    drawing: ["Drawing"],
    audio: ["Audio"],
  };
  for (const [has, names] of Object.entries(expected)) {
    assert.deepEqual(await where(notes, { has }), names, has);
  }
});

testPromptAndLagging(
  "has and duplicate follow a write at once",
  { notes: [["A", "text"]] },
  async (notes) => {
    assert.deepEqual(await where(notes, { has: "table" }), []);
    await notes.call("notes_create", { name: "B", body: "same" });
    await notes.call("notes_create", { name: "B", body: "same" });
    await notes.append("A", "| a | b |\n| --- | --- |\n| 1 | 2 |");
    assert.deepEqual(await where(notes, { has: "table" }), ["A"]);
    assert.deepEqual(await where(notes, { duplicate: true }), ["B"]);
  },
);

Deno.test("links_to finds every way of linking to a note", async () => {
  const [target, other] = ["A", "B"].map((digit) => `${digit.repeat(8)}-1111-2222-3333-444444444444`);
  const token = `applenotes:note/${target.toLowerCase()}?ownerIdentifier=_1`;
  await using notes = await openNotes({
    notes: [
      { lines: ["Hub"], identifier: target },
      ["Inline", { noteLink: "Hub", token }],
      ["Run", { text: "see", link: `applenotes://showNote?identifier=${target}&paragraphID=${other}` }],
      ["Cell", { table: [[{ text: "see", link: `notes://showNote?identifier=${target}` }]] }],
      ["Elsewhere", { noteLink: "Hub", token: `applenotes:note/${other}` }],
      ["Web", { text: "Hub", link: `https://example.com/${target}` }],
      { lines: ["Locked", { noteLink: "Hub", token }], locked: true },
    ],
  });
  for (const links_to of ["hub", target, notes.mac.note("Hub").id]) {
    assert.deepEqual(await where(notes, { links_to }), ["Cell", "Inline", "Run"]);
  }
  await notes.fails("notes_query_where", { links_to: "Nowhere" }, "not_found");
});

Deno.test("duplicate leaves out the oldest of each set, and whatever cannot be read whole", async () => {
  const twice = (note) => [note, note];
  await using notes = await openNotes({
    notes: [
      { key: "copy", lines: ["Soup", "leek"], created: "2024-02-01", folder: "Copies" },
      { key: "oldest", lines: ["Soup", "leek"], created: "2024-01-01", modified: "2025-06-01" },
      { key: "third", lines: ["Soup", "leek"], created: "2024-03-01" },
      { lines: ["Soup", "leek"], created: "2023-01-01", trashed: true },
      ["Soup", "Leek"],
      ["Soup", { text: "leek", bold: true }],
      ...[true, false].map((done) => ["List", { done, text: "milk" }]),
      ...twice(["Photo", { image: "a.png" }]),
      ...twice({ lines: ["Locked", "same"], locked: true }),
      ...twice({ lines: ["Waiting", "same"], notDownloaded: true }),
      ...twice({ lines: ["Broken", "same"], data: Uint8Array.of(1, 2, 3) }),
      ...twice(["Gap", { table: [["a"]], noRow: true }]),
    ],
  });
  const id = (key) => notes.mac.note(key).id;
  const pairs = async (args) =>
    (await notes.all("notes_query_where", { duplicate: true, ...args })).map((
      note,
    ) => [note.id, note.duplicateOf]);
  assert.deepEqual(await pairs(), [[id("third"), id("oldest")], [id("copy"), id("oldest")]]);
  assert.deepEqual(await pairs({ folder: "Copies" }), [[id("copy"), id("oldest")]]);
  const count = async (args) => (await notes.call("notes_query_where", { count_only: true, ...args })).count;
  assert.equal(await count({ duplicate: false }), await count() - 2);
});

Deno.test("since includes a bare day, after does not and warns of a bound in the future", async () => {
  await using notes = await openNotes({
    notes: [
      { lines: "Midnight", created: "2026-03-01T12:00+01:00", modified: "2026-03-10T00:00+01:00" },
      { lines: "Eve", created: "2026-03-02T00:00+01:00", modified: "2026-03-09T23:59+01:00" },
    ],
  }, { host: clockAt("2026-03-10T09:00[Europe/Amsterdam]") });
  const query = (args) => notes.call("notes_query_where", args);
  assert.deepEqual(await where(notes, { modified_since: "today" }), ["Midnight"]);
  assert.deepEqual(await where(notes, { created_since: "2026-03-02" }), ["Eve"]);
  assert.deepEqual(await where(notes, { created_before: "2026-03-02" }), ["Midnight"]);
  const { modifiedSince, createdBefore } = await query({ modified_since: "Monday", created_before: "today" });
  assert.deepEqual([modifiedSince, createdBefore], ["2026-03-09", "2026-03-10"]);
  const { total, warnings } = await query({ modified_after: "today" });
  assert.equal(total, 0);
  assert.match(warnings[0], /future.*modified_since/);
  assert.equal((await query({ modified_after: "yesterday" })).warnings, undefined);
  await notes.fails("notes_query_where", { created_since: "whenever" }, "invalid_argument", /created_since/);
});

Deno.test("shared counts a shared folder too, and with_body gives the start of each body", async () => {
  await using notes = await openNotes({
    folders: [{ path: "Family", shared: true }],
    notes: [{ lines: "Own", shared: true }, { lines: "Below", folder: "Family/Trips" }, [
      "Private",
      "x".repeat(400),
    ]],
  });
  assert.deepEqual(await where(notes, { shared: true }), ["Below", "Own"]);
  const only = async (args) => (await notes.all("notes_query_where", { shared: false, ...args }))[0];
  assert.equal((await only()).body, undefined);
  const [start, whole] = [await only({ with_body: true }), await only({ with_body: true, max_chars: 999 })];
  assert.deepEqual([start.body.length, start.truncated, start.revision], [300, true, undefined]);
  assert.equal(whole.body, await notes.body("Private"));
});

Deno.test("the bulk tools select by every condition that a query has", async () => {
  await using notes = await openNotes({
    folders: ["Archive"],
    notes: [
      { lines: "Same", created: "2020-01-01", modified: "2020-01-01" },
      { lines: "Same", created: "2021-01-01", modified: "2021-01-01" },
      { lines: ["List", { done: false, text: "milk" }], shared: true },
      ["Source", { text: "see", link: "notes://showNote?identifier=00000000-0000-4000-8000-00000000000A" }],
      { lines: "Target", identifier: "00000000-0000-4000-8000-00000000000A" },
    ],
  });
  const filters = [
    ...[{ has: "open_checklist" }, { links_to: "Target" }, { duplicate: true }, { shared: true }],
    ...[{ created_before: "2020-06-01" }, { created_since: "2020-06-01" }, { modified_since: "2021-06-01" }],
  ];
  const ids = (found) => found.map(({ id }) => id);
  for (const filter of filters) {
    const wanted = ids(await notes.all("notes_query_where", filter));
    assert.ok(wanted.length > 0 && wanted.length < 5, JSON.stringify(filter));
    assert.deepEqual(ids((await notes.call("notes_delete_where", filter)).sample), wanted);
    const move = await notes.call("notes_move_where", { ...filter, destination_folder: "Archive" });
    assert.deepEqual(ids(move.sample), wanted);
  }
  assert.equal((await notes.call("notes_delete_where", { duplicate: true, confirm: true })).done, 1);
  const left = await notes.all("notes_query_where", { search: "Same" });
  assert.deepEqual(left.map(({ creationDate }) => creationDate.slice(0, 4)), ["2020"]);
  assert.equal(
    (await notes.call("notes_delete_where", { shared: false, has: "link", confirm: true })).done,
    1,
  );
});

Deno.test("a bulk write leaves a note that no longer meets a condition in Notes.app", async () => {
  const identifier = "00000000-0000-4000-8000-00000000000A";
  const lines = ["List", { done: false, text: "milk" }, {
    text: "see",
    link: `notes://showNote?identifier=${identifier}`,
  }];
  const cases = [
    [{ duplicate: true }, (user, { original }) => user.trash(original)],
    [{ duplicate: true }, (user, { original }) => user.edit(original, ["List", "other"])],
    [{ duplicate: true }, (user, { note }) => user.append(note, ["more"])],
    [{ has: "open_checklist" }, (user, { note }) => user.edit(note, ["List"])],
    [{ links_to: "Target" }, (user) => user.edit("Target", ["Renamed"])],
    [{ shared: false }, (user, { note }) => user.share(note)],
    [{ shared: false }, (user) => user.shareFolder("Home")],
  ];
  for (const [filter, change] of cases) {
    await using notes = await openNotes({
      notes: [{ lines, created: "2020-01-01" }, { lines, folder: "Home/Lists" }, {
        lines: "Target",
        identifier,
      }],
    }, { lagging: true });
    const [note, original] = (await notes.all("notes_query_where", { search: "List", sort: "created_desc" }))
      .map(({ id }) => id);
    change(notes.mac.user, { note, original });
    const before = notes.mac.state();
    const { done, failed } = await notes.call("notes_delete_where", {
      ...filter,
      ids: [note],
      confirm: true,
    });
    assert.deepEqual([done, failed?.[0].code], [0, "conflict"], String(change));
    assert.deepEqual(notes.mac.state(), before);
  }
});

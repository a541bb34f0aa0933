import assert from "node:assert/strict";
import { plainText } from "../../simulated_mac/notes/content.ts";
import { READINGS } from "../../simulated_mac/shortcuts/options.ts";
import { connect } from "../../support/client.ts";
import { skip } from "../../support/clock.ts";
import { itemsOf, openSetUp, said, tagsOf, testBoth } from "./in_place/library.ts";

const heading = (text) => ({ style: "heading", text });
const open = (text) => ({ done: false, text });
const LIST = {
  title: "Groceries",
  folder: "Home",
  pinned: true,
  lines: [
    heading("Dairy"),
    open("milk"),
    { done: true, text: "butter" },
    heading("Household"),
    open("soap"),
    { tag: "food" },
  ],
};
const library = { accounts: ["icloud", "local"], notes: [LIST, "Other\nwords"] };
const TICK = { identifier: "Groceries", check: ["milk"] };

/** Its lines below the title, with their styles. */
const outline = ({ paragraphs }) =>
  paragraphs.slice(1).filter(({ spans }) => spans.some(({ attachment }) => !attachment?.tag))
    .map(({ style = "", done, ...line }) =>
      `${style}${done ? " x" : ""}: ${plainText([line]).replace(" \ufffc", "")}`
    );
const live = (mac) => mac.notes().filter(({ trashed, erased }) => !trashed && !erased);

testBoth(
  "a grocery list stays the same note through each edit, and another server undoes each",
  async (notes) => {
    const { mac } = notes;
    const first = mac.note("Groceries");
    const look = () => {
      const note = mac.note(first.id);
      assert.deepEqual([note.created, note.folder, note.pinned, tagsOf(note)], [first.created, "Home", true, [
        "food",
      ]]);
      assert.equal(live(mac).length, 2);
      return [note.name, ...outline(note)];
    };
    assert.equal((await notes.get("Groceries")).edits, "any");
    const steps = [
      [{ check: ["milk", "soap"] }, ["x milk", "x butter", "x soap"]],
      [{ patch: [{ old: "[x]", new: "[ ]", all: true }] }, ["o milk", "o butter", "o soap"]],
      [{ patch: [{ old: "- [ ] milk\n- [ ] butter", new: "- [ ] butter\n- [ ] milk" }] }, [
        "o butter",
        "o milk",
        "o soap",
      ]],
      [{ patch: [{ old: "## Dairy", new: "## Dairy\n- [ ] cheddar" }] }, [
        "o cheddar",
        "o butter",
        "o milk",
        "o soap",
      ]],
      [{ name: "Shopping" }, ["o cheddar", "o butter", "o milk", "o soap"]],
    ];
    const done = [];
    for (const [args, items] of steps) {
      const before = look();
      const reply = await notes.update(first.id, args);
      assert.deepEqual([reply.id, reply.irreversible, reply.undoEndsWithServer, reply.warnings], [
        first.id,
        undefined,
        undefined,
        undefined,
      ]);
      assert.deepEqual(itemsOf(mac.note(first.id)), items);
      const copy = mac.note(reply.previousVersion);
      assert.deepEqual([copy.trashed, tagsOf(copy), [copy.name, ...outline(copy).slice(0, -1)]], [true, [
        "food",
      ], before]);
      done.unshift([reply.change, before]);
    }
    assert.deepEqual(look().slice(0, 3), ["Shopping", "heading: Dairy", "checklist: cheddar"]);
    await using other = await notes.newServer();
    for (const [change, before] of done) {
      assert.equal((await other.call("undo", { change })).done, 1);
      assert.deepEqual(look(), before);
    }
    assert.doesNotMatch(Deno.readTextFileSync(`${mac.dataDir}/history.jsonl`), /milk|food|Dairy|Groceries/);
  },
  { library },
);

Deno.test("edits in a row, and their undo, work while the store lags and search is slow, wherever tags land", async () => {
  for (const tags of READINGS.tags) {
    await using notes = await openSetUp(library, {
      lagging: true,
      shortcuts: { cutLag: 6000, readings: { tags } },
    });
    await notes.call("notes_update", TICK);
    const { change } = await notes.update("Groceries", { check: ["soap"] });
    assert.deepEqual(
      itemsOf(notes.mac.note("Groceries")).join().replace(" ,", ","),
      "x milk,x butter,x soap",
    );
    await notes.call("undo", { change });
    notes.mac.flush();
    await notes.update("Groceries", { uncheck: ["milk"] });
    assert.deepEqual(outline(notes.mac.note("Groceries")), [
      "heading: Dairy",
      "checklist: milk",
      "checklist x: butter",
      "heading: Household",
      "checklist: soap",
    ]);
    assert.deepEqual(tagsOf(notes.mac.note("Groceries")), ["food"]);
  }
});

Deno.test("a note that a refill could harm is refused before anything is made", async () => {
  const link = { link: "https://example.com/", text: "site" };
  const cases = [
    [{ shared: true }, {}, /shared/],
    [{ account: "local" }, {}, /iCloud|shortcut/],
    ...[
      { image: "a.png" },
      { file: "a.pdf" },
      [{ mention: "Ana" }],
      [{ noteLink: "Other" }],
      { color: "#ff0000", text: "red" },
      { size: 16, text: "big" },
      { bold: true, size: 18, text: "big" },
    ]
      .map((line) => [{ lines: [open("milk"), line] }, {}, /could keep all but/]),
    [{ lines: [open("milk"), link] }, { readings: { links: "plain" } }, /did not keep its links/],
    [{}, { recordVersion: 1 }, /setup/],
    [{ title: "Other", lines: [open("milk")] }, {}, /single it out/],
    [{ title: "list", lines: [open("milk")] }, {}, /single it out/],
  ];
  for (const [note, shortcuts, message] of cases) {
    const spec = { title: "Groceries", lines: [open("milk")], ...note };
    await using notes = await openSetUp({ ...library, notes: [spec, "Other\nwords", "Old list\nwords"] }, {
      shortcuts,
    });
    const { id } = notes.mac.notes()[0];
    assert.notEqual((await notes.get(id)).edits, "any");
    await notes.refuses(
      "notes_update",
      { identifier: id, patch: [{ old: "milk", new: "tea" }] },
      "would_lose_content",
      message,
    );
  }
});

Deno.test("plain lines at the top single a note out, and keep their style through the undo", async () => {
  const spec = { lines: ["Groceries", "For the weekend trip", "", open("milk")] };
  await using notes = await openSetUp({ notes: [spec, "Groceries 2025\nwords"] });
  const before = notes.mac.note("Groceries");
  const { change } = await notes.update(before.id, { check: ["milk"] });
  assert.deepEqual(itemsOf(notes.mac.note(before.id)), ["x milk"]);
  await notes.call("undo", { change });
  const after = notes.mac.note(before.id);
  assert.deepEqual([after.paragraphs.slice(0, 2), after.paragraphs.length], [
    before.paragraphs.slice(0, 2),
    4,
  ]);
});

Deno.test("if the copy comes out otherwise than setup found, the note is not touched", async () => {
  for (
    const [line, reading] of [[{ link: "https://example.com/", text: "site" }, { links: "plain" }], [
      "words",
      { blankLines: "kept" },
    ]]
  ) {
    await using notes = await openSetUp({ notes: [["Groceries", open("milk"), line]] });
    Object.assign(notes.mac.shortcuts.readings, reading);
    const before = notes.mac.note("Groceries");
    await notes.fails("notes_update", TICK, "would_lose_content", /A copy that the shortcut made first/);
    assert.deepEqual(live(notes.mac), [before]);
  }
});

Deno.test("an edit that the user makes before the cut stops it, and one after it stays", async () => {
  for (const operation of ["create", "append"]) {
    await using notes = await openSetUp(library);
    const { mac } = notes, { id } = mac.note("Groceries");
    mac.shortcuts.fault({ operation, meanwhile: () => mac.user.append(id, ["typed"]) });
    if (operation === "create") await notes.fails("notes_update", TICK, "conflict");
    else assert.equal((await notes.call("notes_update", TICK)).irreversible, true);
    assert.match(mac.note(id).text, /typed/);
    assert.deepEqual([itemsOf(mac.note(id))[0], tagsOf(mac.note(id)), live(mac).length], [
      operation === "create" ? "o milk" : "x milk",
      ["food"],
      2,
    ]);
  }
});

Deno.test("if the append fails, the copy comes back to the note's present folder, and the note is held", async () => {
  for (const fault of [{ error: "Running was cancelled" }, { timeOut: true }]) {
    await using notes = await openSetUp({ ...library, folders: ["Work"] });
    const { mac } = notes, { id } = mac.note("Groceries");
    mac.shortcuts.fault({ operation: "append", ...fault, meanwhile: () => mac.user.move(id, "Work") });
    const { message } = await notes.fails(
      "notes_update",
      TICK,
      "outcome_unknown",
      /brought back from the trash/,
    );
    const copy = live(mac).at(-1);
    assert.ok(message.includes(id) && message.includes(copy.id));
    assert.deepEqual([copy.folder, itemsOf(copy), tagsOf(copy)], ["Work", ["o milk", "x butter", "o soap"], [
      "food",
    ]]);
    await notes.fails(
      "notes_update",
      { identifier: id, mode: "append", body: "more" },
      "conflict",
      /may still/,
    );
  }
});

/** Leaves things as a server does that is killed just after the cut. */
async function killedAfterCut(notes) {
  const { mac } = notes;
  const meanwhile = () => {
    mac.fault({ error: -600, times: Infinity });
  };
  mac.shortcuts.fault({ operation: "append", error: "Running was cancelled", meanwhile });
  await notes.fails("notes_update", TICK, "outcome_unknown", /next call tries again/);
  mac.clearFaults();
  await skip(2000);
}

Deno.test("the next server brings the copy back on any call, whatever its data folder, and tells once", async () => {
  for (const [tool, isElsewhere] of [["notes_list_folders", true], ["history", false]]) {
    await using notes = await openSetUp(library);
    await killedAfterCut(notes);
    const { mac } = notes;
    await using next = await connect(
      mac.args.map((arg) => isElsewhere && arg === mac.dataDir ? `${arg}2` : arg),
    );
    assert.match(said(await next.call(tool, {})), /"Groceries".*brought back/);
    assert.deepEqual(itemsOf(live(mac).at(-1)), ["o milk", "x butter", "o soap"]);
    assert.equal(said(await next.call(tool, {})), "");
  }
});

Deno.test("a server that may not write, or to which the note is hidden or locked, only tells", async () => {
  for (const args of [["--read-only"], ["--exclude-folder", "Home"], []]) {
    await using notes = await openSetUp(library);
    const { mac } = notes, { id } = mac.note("Groceries");
    await killedAfterCut(notes);
    if (args.length === 0) mac.user.lock(id);
    const before = mac.state();
    await using next = await connect([...mac.args, ...args]);
    const told = said(await next.call("notes_list_folders", {}));
    assert.match(told, /cut short/);
    assert.equal(/Groceries|x-coredata/.test(told), args[0] === "--read-only");
    assert.deepEqual(mac.state(), before);
    if (args.length > 0) assert.match(said(await notes.get("Other")), /brought back/);
  }
});

Deno.test("a replace keeps the tags, and a patch that takes one out removes it", async () => {
  await using notes = await openSetUp(library);
  await notes.get("Groceries");
  await notes.update("Groceries", { body: "- [ ] tea" });
  assert.deepEqual([itemsOf(notes.mac.note("Groceries")), tagsOf(notes.mac.note("Groceries"))], [["o tea"], [
    "food",
  ]]);
  await notes.update("Groceries", { patch: [{ old: "\n- [ ] tea\n#food", new: "" }] });
  assert.equal(notes.mac.note("Groceries").text, "Groceries");
});

Deno.test("another server undoes an append to a checklist, and added lines leave no copy", async () => {
  await using notes = await openSetUp({ notes: [LIST, "Plan\none\ntwo"] });
  await using other = await notes.newServer();
  const edits = [
    ["Groceries", { mode: "append", body: "- [ ] tea" }],
    ["Plan", { mode: "append", body: "three" }],
    ["Plan", { patch: [{ old: "one", new: "two\none" }, { old: "one\ntwo", new: "one\none\ntwo" }] }],
  ];
  for (const [name, args] of edits) {
    const before = notes.mac.note(name);
    const { change, previousVersion, undoEndsWithServer } = await notes.update(name, args);
    assert.deepEqual([previousVersion, undoEndsWithServer], [undefined, undefined]);
    await other.call("undo", { change });
    assert.deepEqual([outline(notes.mac.note(name)), tagsOf(notes.mac.note(name))], [
      outline(before),
      tagsOf(before),
    ]);
  }
});

Deno.test("the offer of force counts the notes that link here, and the original then names its successor", async () => {
  const identifier = "11111111-2222-4333-8444-555555555555";
  const link = { link: `notes://showNote?identifier=${identifier}`, text: "see" };
  await using notes = await openSetUp({
    notes: [{ title: "Trip", identifier, lines: ["words", { image: "a.png" }] }, ["A", link], ["B", link]],
  });
  const args = { identifier: "Trip", name: "Journey" };
  await notes.refuses("notes_update", args, "would_lose_content", /2 notes link to this one/);
  const { id, previousVersion } = await notes.call("notes_update", { ...args, force: true });
  assert.equal((await notes.get(previousVersion)).replacedBy, id);
});

Deno.test("a tag that ends the last line stays in it, once, wherever Notes puts tags", async () => {
  for (const tags of READINGS.tags) {
    const note = ["Jobs", open("sweep"), open("dust"), open(["call ", { tag: "mum" }])];
    await using notes = await openSetUp({ notes: [note] }, { shortcuts: { readings: { tags } } });
    const { change } = await notes.update("Jobs", { check: ["sweep"] });
    assert.match(await notes.body("Jobs"), /\] call #mum$/m);
    await notes.call("undo", { change });
    await notes.update("Jobs", { check: ["dust"] });
    assert.match(await notes.body("Jobs"), /\] call #mum$/m);
    assert.deepEqual(tagsOf(notes.mac.note("Jobs")), ["mum"]);
  }
});

Deno.test("a refill warns of tags only if one did not come out as asked", async () => {
  await using notes = await openSetUp(library);
  const swapped = await notes.call("notes_update", { ...TICK, add_tags: ["shop"], remove_tags: ["food"] });
  assert.deepEqual([said(swapped), tagsOf(notes.mac.note("Groceries"))], ["", ["shop"]]);
  const patch = [{ old: "#shop", new: "#market" }];
  assert.match(said(await notes.update("Groceries", { patch })), /plain text/);
});

Deno.test("an append is still undone after a later edit and its undo, though the tags have moved", async () => {
  for (
    const line of [{ tag: "food" }, open(["ask ", { tag: "mum" }, " first"]), open(["call ", { tag: "mum" }])]
  ) {
    await using notes = await openSetUp({ notes: [["Jobs", open("sweep"), line]] });
    const [before, tags] = [await notes.body("Jobs"), tagsOf(notes.mac.note("Jobs"))];
    const changes = [
      await notes.append("Jobs", "- [ ] dust"),
      await notes.update("Jobs", { check: ["dust"] }),
    ];
    for (const { change } of changes.reverse()) assert.equal((await notes.call("undo", { change })).done, 1);
    assert.deepEqual([(await notes.body("Jobs")).replace("\n#mum", ""), tagsOf(notes.mac.note("Jobs"))], [
      before,
      tags,
    ]);
  }
});

Deno.test("two lists that touch stay so through an edit and its undo, or no undo is offered", async () => {
  const lists = ["Jobs", { style: "bullet", text: "sweep" }, { style: "numbered", text: "dust" }];
  await using notes = await openSetUp({ notes: [lists] });
  const before = await notes.body("Jobs");
  const { change } = await notes.update("Jobs", { patch: [{ old: "dust", new: "mop" }] });
  await notes.call("undo", { change });
  assert.equal(await notes.body("Jobs"), before);
  // No refill can find a note by this title.
  assert.equal((await notes.update("Jobs", { name: "🧹" })).irreversible, true);
});

Deno.test("an undo is not done when the user has typed the old words but changed a tick", async () => {
  await using notes = await openSetUp({ notes: [["Jobs", open("sweep")]] });
  const { id, change } = await notes.update("Jobs", { patch: [{ old: "sweep", new: "mop" }] });
  await skip(5000);
  notes.mac.user.edit(id, ["Jobs", { done: true, text: "sweep" }]);
  assert.equal((await notes.call("undo", { change })).failed?.[0].code, "conflict");
});

Deno.test("no undo is offered from a copy that came out wrong", async () => {
  const link = { link: "https://example.com/", text: "site" };
  await using notes = await openSetUp({ notes: [["Jobs", link, open("sweep")]] });
  notes.mac.shortcuts.readings.links = "plain";
  const reply = await notes.update("Jobs", { patch: [{ old: "sweep", new: "sweep\n  - [ ] hall" }] });
  assert.deepEqual([itemsOf(notes.mac.note(reply.id)), reply.irreversible], [["o sweep", "o hall"], true]);
});

Deno.test("an undo never puts a rescued copy back in the trash", async () => {
  for (const isKilled of [false, true]) {
    await using notes = await openSetUp(library);
    if (isKilled) await killedAfterCut(notes);
    else {
      notes.mac.shortcuts.fault({ operation: "append", error: "Running was cancelled" });
      await notes.fails("notes_update", TICK, "outcome_unknown");
    }
    for (const { change } of await notes.all("history")) await notes.raw("undo", { change });
    assert.ok(live(notes.mac).some((note) => itemsOf(note).length === 3));
  }
});
